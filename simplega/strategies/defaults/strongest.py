"""The algorithm for a call that names none. It depends on the kind of problem, never on which one or on the budget."""

from __future__ import annotations

from ...core.best import Goal
from ...core.bits import BitSpace
from ...core.crossover import Uniform
from ...core.encoding import GeneSpace
from ...core.replacement import Plus
from ...core.selection import Tournament
from ...core.space import Space
from ...core.variation import Variation
from ..algorithm import GA, ImproverFunction
from ..constraint_methods import AdaptivePenalty, EpsilonLevels
from ..differential import Differential
from ..flips import BalancedFlip, DensityShift
from ..immigrants import Immigrants
from ..mixing.optimal_mixing import OptimalMixing
from ..objectives import Pareto, SeveralGoals
from ..one_to_one import Everyone, OneToOne
from ..projection import Projection
from ..restart import Restart

#: Past this many bits, one climb costs as much as twenty generations, and the GA needs its own selection pressure.
LONG_STRING = 2000


def strongest(space: Space, goal: Goal, *, constrained: bool, equalities: bool, noisy: bool) -> GA:
    holds_numbers = isinstance(space, GeneSpace) and bool((space.coding.last > 1).any())
    if isinstance(goal, SeveralGoals) and isinstance(goal.objectives, Pareto):
        survival = Plus(distinct=True)
        if holds_numbers:
            return GA(100, Tournament(2), variation=Differential(), replacement=survival)
        return GA(100, Tournament(2), replacement=survival)
    if holds_numbers:
        return _for_numbers(goal, equalities, noisy)
    if isinstance(space, BitSpace):
        return _for_bits(space, goal, constrained, noisy)
    from .programs import strongest_for_programs  # Loaded only here, so that a run on numbers does not wait for it.

    return strongest_for_programs(space)


def _for_numbers(goal: Goal, equalities: bool, noisy: bool) -> GA:
    improvers: list[ImproverFunction] = [Projection()] if equalities else []
    if noisy:  # Restart judges by single values, which noise would blur.
        improvers.append(Immigrants())
    elif not isinstance(goal, SeveralGoals):  # It also judges by the first objective alone.
        improvers.append(Restart())
    # Under noise a generation costs twice as much, and the very best of one are only the luckiest.
    size, differential = (40, Differential(good_share=0.5)) if noisy else (100, Differential())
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
    variation: list[Variation] = [Uniform(), BalancedFlip()]
    mixing = OptimalMixing(busy_share=0.05, ga_first=True) if is_long else OptimalMixing()
    if constrained:  # On subsets under a limit the GA is the stronger, so mixing waits until it is stuck.
        variation.append(DensityShift())
        mixing = OptimalMixing(patience=200, busy_share=0, ga_first=True)
    # The best subsets lie on the edge of the feasible region, so the search is held on both sides of it.
    penalty = AdaptivePenalty(patience=1, increase=1.3, decrease=1.3, feasible_share=0.3)
    return GA(
        population_size=100,
        # Survival alone selects enough on a short string. A long one has too far to go for that.
        selection=Tournament(3 if is_long else 1),
        variation=variation,
        replacement=Plus(distinct=True),
        penalty=penalty if constrained and not isinstance(goal, SeveralGoals) else None,
        improver=None if noisy else mixing,  # Mixing trusts single comparisons, which noise would spoil.
    )
