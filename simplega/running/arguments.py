"""From the user's arguments to a run's setup. Mistakes are refused here, before any work."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..chromosomes.chromosome import Chromosome, as_space
from ..core.best import Goal
from ..core.checks import check_instance, check_name, check_number, check_whole
from ..core.encoding import GeneSpace
from ..core.penalties import DeathPenalty, PenaltyMethod
from ..core.space import Space
from ..strategies.algorithm import GA, Default, Parts
from ..strategies.constraint_methods import TurnedAwayLast
from ..strategies.costs import Ceiling, Reciprocal
from ..strategies.defaults.strongest import strongest
from ..strategies.defaults.textbook import amended, completed
from ..strategies.islands import Islands
from ..strategies.objectives import SIGNS, Objectives, Weighted
from ..support.functions import KnownFunction, fingerprint_of
from .calling.caller import Caller
from .calling.returns import Function
from .constraints import Constraint, as_constraints
from .initial import as_individuals
from .setup import Setup, of_one_island

#: Individuals are decoded and handed over in blocks of about this many values, which stay in the processor's cache.
BLOCK_VALUES = 2**17
#: After a failure, the rest of its block is decoded again.
BLOCK_UNDER_CATCH = 32


def set_up(objective: Any, variables: Any, direction: str, options: dict[str, Any]) -> Setup:
    check_name("direction", direction, SIGNS)
    _check_options(options)
    space = as_space(variables)
    if "resume" in options:
        from .saving.old_formats import space_to_resume

        space = space_to_resume(options["resume"], space)
    if "initial" in options:
        options = options | {"initial": as_individuals(options["initial"], space)}
    goal = objective.goal(direction) if isinstance(objective, Objectives) else Goal(float(SIGNS[direction]))
    constraints = as_constraints(options.get("constraints"))
    caller = caller_for(objective, space, constraints, options)
    algorithm = _chosen_algorithm(objective, space, goal, constraints, options)
    parts = algorithm.populations(space, bool(constraints))
    _check_parts(parts, direction, objective, len(options.get("initial", ())))
    if isinstance(space, Chromosome) and "algorithm" in options:
        from ..strategies.own.operators import say_who_gets_bits

        say_who_gets_bits(parts[0].variation, space)
    if any(constraint.cheap for constraint in constraints):
        parts = [each._replace(penalty=each.penalty and TurnedAwayLast(each.penalty)) for each in parts]
    fingerprints = [fingerprint_of(function.call) for function in caller.functions]
    return Setup(space, direction, goal, caller, constraints, algorithm, parts, options, fingerprints)


def _check_options(options: dict[str, Any]) -> None:
    check_whole("keep", options.get("keep", 1), 1)
    check_whole("batch_size", options.get("batch_size", 1), 1)
    check_whole("cache", 0 if isinstance(size := options.get("cache", 0), bool) else size)
    check_number("timeout", options.get("timeout", 1), 0.001)
    check_whole("n_jobs", options.get("n_jobs", 1), -1024, 100_000)
    for name in options.keys() & {"checkpoint", "resume"}:
        if not isinstance(options[name], str | os.PathLike):
            raise TypeError(f'{name} is the name of a file, as in {name}="run.zip"; not {options[name]!r:.80}.')
    if options.get("n_jobs") == 0:
        raise ValueError("n_jobs=0 means no workers. Use 1 for none extra, or -1 for one on every core.")
    if options.get("cache") and options.get("noisy"):
        raise ValueError("A cache would repeat one noisy measurement for ever. Leave out cache or noisy.")
    if not callable(repair := options.get("repair", abs)) or isinstance(repair, type):
        raise TypeError(f"repair must be a function or an object to call, not {repair!r}.")


def caller_for(objective: Any, space: Space, constraints: Sequence[Constraint], options: dict[str, Any]) -> Caller:
    if isinstance(objective, Objectives):
        roles: list[tuple[Any, str]] = [(function, "objectives") for function in objective.functions]
    elif callable(objective):
        roles = [(objective, "objective")]
    else:
        raise TypeError(f"The objective must be a function, or such as Pareto(f, g); not {objective!r:.80}.")
    roles += [(constraint.fn, "constraint") for constraint in constraints]
    known = [call for call, _ in roles if isinstance(call, KnownFunction)]
    for call in known:
        call.check(space)
    vectorized = bool(options.get("vectorized"))
    functions = [Function(call, role, vectorized or (call in known and call.takes_population)) for call, role in roles]
    values = len(space.coding.genes) if isinstance(space, GeneSpace) and space.length < BLOCK_VALUES else space.length
    block = 1 + BLOCK_VALUES // (values or 1)
    if "timeout" in options or options.get("catch"):
        # A vectorised call does not say whom it failed on.
        block = 1 if vectorized or "timeout" in options else min(block, BLOCK_UNDER_CATCH)
    return Caller(space, functions, options.get("batch_size", block) if vectorized else block, _caught(options))


def _caught(options: dict[str, Any]) -> tuple[type[BaseException], ...]:
    """A simulator that calls `sys.exit` has failed, as one that raises or kills its worker has."""
    catch = options.get("catch") or ()
    caught = (Exception, SystemExit) if catch is True else catch if isinstance(catch, list | tuple) else (catch,)
    if not all(isinstance(each, type) and issubclass(each, Exception | SystemExit) for each in caught):
        raise TypeError(f"catch is True, or classes of exception such as (ValueError, OSError); not {catch!r}.")
    return (*caught, SystemExit) if "timeout" in options else tuple(caught)


def _chosen_algorithm(
    objective: object, space: Space, goal: Goal, constraints: Sequence[Constraint], options: dict[str, Any]
) -> GA | Islands:
    check_instance("algorithm", given := options.get("algorithm"))
    algorithm, constrained = of_one_island(given), bool(constraints)
    if not isinstance(algorithm, GA | None):
        raise TypeError(f"algorithm must be GA(...), Islands(...) or left out; not {given!r}.")
    if algorithm is None or isinstance(algorithm, Default):
        equalities = any(constraint.equalities().any() for constraint in constraints)
        cases = getattr(objective, "cases", None) if isinstance(objective, KnownFunction) else None
        noisy = bool(options.get("noisy"))
        usual = strongest(space, goal, constrained=constrained, equalities=equalities, noisy=noisy, cases=cases)
        settings = completed(usual, space, constrained).given()
        settings["population_size"] = max(settings["population_size"], len(options.get("initial", ())))
        algorithm = GA(**amended(settings, algorithm.given() if algorithm else {}))
    algorithm = completed(algorithm, space, constrained)
    return replace(given, algorithm=algorithm) if isinstance(given, Islands) else algorithm


def _check_parts(parts: Sequence[Parts], direction: str, objective: object, supplied: int) -> None:
    scaling, penalty = parts[0].scaling, parts[0].penalty
    if direction == "maximize" and isinstance(scaling, Ceiling | Reciprocal):
        raise ValueError(f"{scaling!r} turns a cost into fitness. Minimise, or leave it out.")
    is_ranked = isinstance(objective, Objectives) and not isinstance(objective, Weighted)
    if is_ranked and isinstance(penalty, PenaltyMethod) and not isinstance(penalty, DeathPenalty):
        raise ValueError("Ranked objectives have no sum to add a penalty to. Use penalty=FeasibilityRules().")
    if supplied > (size := sum(each.size for each in parts)):
        raise ValueError(
            f"initial has {supplied} individuals for a population of {size}. "
            f"Give fewer, or algorithm=GA(population_size={supplied})."
        )
