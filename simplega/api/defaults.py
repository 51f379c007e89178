"""What the library chooses when the user does not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..binary.chromosome import Chromosome
from ..binary.differential import Differential
from ..binary.mixing import OptimalMixing
from ..binary.mutation import BalancedFlip, DensityShift
from ..binary.projection import Projection
from ..binary.space import BitSpace
from ..core.algorithm import GA
from ..core.best import Goal
from ..core.checks import check_instance
from ..core.crossover import Uniform
from ..core.feasibility import EpsilonLevels
from ..core.immigrants import Immigrants
from ..core.islands import Islands
from ..core.objectives import Pareto, SeveralGoals
from ..core.penalties import AdaptivePenalty
from ..core.replacement import OneToOne, Plus
from ..core.restart import Restart
from ..core.run import Run
from ..core.selection import Everyone, Tournament
from ..core.space import Space
from ..support.functions import KnownFunction
from .constraints import Constraint
from .evaluation import Caller
from .options import Options
from .stopping import Stopping

LONG_STRING = 2000


def as_space(space: Any) -> Space:
    check_instance("space", space)
    return space if isinstance(space, Space) else Chromosome(space)


def algorithm_for(space: Space, goal: Goal, constraints: Sequence[Constraint], options: Options, supplied: int) -> GA:
    """The user's GA or else the strongest, with no setting left open. Under `Islands`, that of each island."""
    check_instance("algorithm", options.algorithm)
    given = options.algorithm.algorithm if isinstance(options.algorithm, Islands) else options.algorithm
    if not isinstance(given, GA | None):
        raise TypeError(f"algorithm must be GA(...), Islands(...) or left out; not {given!r}.")
    if given is not None:
        return given.completed(space)
    chosen = strongest(space, goal, constraints, options).completed(space)
    return replace(chosen, population_size=max(chosen.population_size or 0, supplied))


def stopping_for(caller: Caller, direction: str, goal: Goal, options: Options) -> Stopping:
    """The user's stop rules. An objective made by `Cases` knows its direction and its perfect score."""
    target = options.target
    for function, role, _ in caller.functions:
        if isinstance(function, KnownFunction):
            function.check(caller.space)
            perfect = function.perfect_value(direction) if role == "objective" else None
            target = perfect if target is None else target
    return Stopping(options.generations, options.max_evaluations, options.max_seconds, target, options.stall, goal.sign)


def strongest(space: Space, goal: Goal, constraints: Sequence[Constraint], options: Options) -> GA:
    """The algorithm for a call that names none. It depends on the kind of problem, never on which one."""
    if isinstance(goal, SeveralGoals) and isinstance(goal.objectives, Pareto):
        variation = {"variation": Differential()} if _holds_numbers(space) else {}
        return GA(100, Tournament(2), replacement=Plus(distinct=True), **variation)  # type: ignore[arg-type]
    if _holds_numbers(space):
        return _for_numbers(any(constraint.equals is not None for constraint in constraints), goal, options)
    if isinstance(space, BitSpace):
        return _for_bits(space, goal, bool(constraints), options.noisy)
    return GA(**space.strongest())


def _holds_numbers(space: Space) -> bool:
    return isinstance(space, Chromosome) and bool((space.last > 1).any())


def _for_numbers(equalities: bool, goal: Goal, options: Options) -> GA:
    """Differential variation on the genes. Nothing depends on the budget, so any run can be extended."""
    improvers: list[Any] = [Projection()] if equalities else []
    if options.noisy:  # Restart judges by single values, which noise would blur.
        improvers.append(Immigrants())
    elif not isinstance(goal, SeveralGoals):  # It also judges by the first objective alone.
        improvers.append(Restart())
    # Under noise a generation costs twice as much, and the very best of one are only the luckiest.
    size, differential = (40, Differential(good_share=0.5)) if options.noisy else (100, Differential())
    return GA(
        population_size=size,
        selection=Everyone(),
        variation=differential,
        replacement=OneToOne(),
        penalty=EpsilonLevels(generations=380, share=0.65) if equalities else None,
        improver=improvers,
    )


def _for_bits(space: BitSpace, goal: Goal, constrained: bool, noisy: bool) -> GA:
    """A GA that keeps its population varied, and linkage learning for when that is not enough."""
    is_long = space.length > LONG_STRING
    if constrained:  # On subsets under a limit the GA is the stronger, so mixing waits until it is stuck.
        mixing = OptimalMixing(patience=200, busy_share=0, ga_first=True)
    else:
        mixing = OptimalMixing(busy_share=0.05, ga_first=True) if is_long else OptimalMixing()
    # The best subsets lie on the edge of the feasible region, so the search is held on both sides of it.
    penalty = AdaptivePenalty(patience=1, increase=1.3, decrease=1.3, feasible_share=0.3)
    return GA(
        population_size=100,
        # Survival alone selects enough on a short string. A long one has too far to go for that.
        selection=Tournament(3 if is_long else 1),
        variation=[Uniform(), BalancedFlip(), *[DensityShift()] * constrained],
        replacement=Plus(distinct=True),
        penalty=penalty if constrained and not isinstance(goal, SeveralGoals) else None,
        improver=None if noisy else mixing,  # Mixing trusts single comparisons, which noise would spoil.
    )


def add_default_stop(stopping: Stopping, run: Run, aims: bool) -> None:
    """Make sure that the run ends by itself. A target alone does not, since it may be out of reach."""
    if any(
        rule is not None
        for rule in (stopping.generations, stopping.max_evaluations, stopping.max_seconds, stopping.stall)
    ):
        return
    patience = min(max(4 * run.space.length, 30), 500) * (10 if aims else 1)
    # A steady-state step makes only a few children, so it takes many to match one generation.
    stopping.stall = patience * -(-run.size // run.child_count)
    stopping.stall_evaluations = patience * run.size if run.improvers and not run.setup.constraints else None
    stopping.generations = 20 * stopping.stall
