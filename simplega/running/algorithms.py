"""The algorithm of a run that names none, or has islands, or brings members of its first population."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..core.best import Goal
from ..core.checks import check_instance
from ..core.space import Space
from ..strategies.algorithm import GA, Default, Parts
from ..strategies.defaults.strongest import strongest
from ..strategies.defaults.textbook import amended, completed
from ..strategies.islands import Islands
from ..support.functions import KnownFunction
from .constraints import Constraint
from .initial import as_individuals


def chosen_algorithm(
    objective: object, space: Space, goal: Goal, constraints: Sequence[Constraint], options: dict[str, Any]
) -> tuple[GA | Islands, list[Parts]]:
    """It also turns the option `initial`, which may be a generator, into a list."""
    given = options.get("algorithm")
    check_instance("algorithm", given)
    islands = given if isinstance(given, Islands) else None
    algorithm = islands.algorithm if islands else given
    if not isinstance(algorithm, GA | None):
        raise TypeError(f"algorithm must be GA(...), Islands(...) or left out; not {given!r}.")
    if "initial" in options:
        options["initial"] = as_individuals(options["initial"], space)
    supplied = len(options.get("initial", ()))
    if algorithm is None or isinstance(algorithm, Default):
        changes = algorithm.given() if algorithm else {}
        equalities = any(constraint.equalities().any() for constraint in constraints)
        cases = getattr(objective, "cases", None) if isinstance(objective, KnownFunction) else None
        noisy = bool(options.get("noisy"))
        algorithm = strongest(
            space, goal, constrained=bool(constraints), equalities=equalities, noisy=noisy, cases=cases
        )
        algorithm = completed(algorithm, space, bool(constraints))
        algorithm = replace(algorithm, population_size=max(algorithm.population_size or 0, supplied))
        algorithm = GA(**amended(algorithm.given(), changes))
    algorithm = completed(algorithm, space, bool(constraints))
    parts = [algorithm.parts(space, bool(constraints)) for _ in range(islands.count if islands else 1)]
    if supplied > (size := sum(each.size for each in parts)):
        raise ValueError(
            f"initial has {supplied} individuals for a population of {size}. "
            f"Give fewer, or algorithm=GA(population_size={supplied})."
        )
    return islands.running(algorithm) if islands else algorithm, parts
