"""The algorithm for a call that names none. It depends on the kind of problem, never on which one or on the budget."""

from __future__ import annotations

from ...core.best import Goal
from ...core.bits import BitSpace
from ...core.crossover import Uniform
from ...core.encoding import GeneSpace
from ...core.ordinal_selection import Tournament
from ...core.replacement import Plus
from ...core.space import Space
from ...core.variation import Variation
from ...programs.rates import ApplicationRates, Reproduction
from ..algorithm import GA, ImproverFunction
from ..constraint_methods import AdaptivePenalty
from ..differential import Differential
from ..flips import BalancedFlip, DensityShift
from ..genes.crossover import SimulatedBinary
from ..genes.mutation import Gaussian, Polynomial
from ..immigrants import Immigrants
from ..local.search import MAX_REAL_GENES, LocalSearch, real_genes
from ..mixing.optimal_mixing import OptimalMixing
from ..objectives import Pareto, SeveralGoals, Weighted
from ..one_to_one import Everyone, OneToOne
from ..restart import Restart

#: Past this many bits, one climb costs as much as twenty generations, and the GA needs its own selection pressure.
LONG_STRING = 2000
#: With a local search, the population begins with this many and one for each variable, and grows at each restart.
#: So an easy problem costs little, and a rugged one gets the breadth that it needs.
SMALLEST_POPULATION, GROWTH = 12, 1.6
#: Under constraints the search does nearly all of the early work, and a smaller population lets it start sooner.
SMALLEST_CONSTRAINED = 6
#: Past this many, one iteration of SLSQP takes longer than a thousand generations.
MOST_CONSTRAINED_REALS = 500


def strongest(space: Space, goal: Goal, *, constrained: bool, equalities: bool, noisy: bool) -> GA:
    holds_numbers = isinstance(space, GeneSpace) and bool((space.coding.last > 1).any())
    if isinstance(goal, SeveralGoals) and isinstance(goal.objectives, Pareto):
        return _for_trade_offs() if holds_numbers else GA(100, Tournament(2), replacement=Plus(distinct=True))
    if isinstance(space, GeneSpace) and holds_numbers:
        return _for_numbers(space, goal, constrained, equalities, noisy)
    if isinstance(space, BitSpace):
        return _for_bits(space, goal, constrained, noisy)
    from .programs import strongest_for_programs  # Loaded only here, so that a run on numbers does not wait for it.

    return strongest_for_programs(space)


def _for_trade_offs() -> GA:
    """NSGA-II's operators, on half of its population, since the front is kept apart from that.

    Differences follow variables that are linked. Wide jumps, which often end on a bound, find a front's lost pieces.
    """
    crossovers = ApplicationRates({SimulatedBinary(): 0.8, Differential(): 0.2})
    mutations = ApplicationRates({Polynomial(): 0.5, Gaussian(deviation=0.7): 0.3, Reproduction(): 0.2})
    return GA(50, Tournament(2), variation=[crossovers, mutations], replacement=Plus(distinct=True))


def _for_numbers(space: GeneSpace, goal: Goal, constrained: bool, equalities: bool, noisy: bool) -> GA:
    if noisy:
        # A generation costs twice as much, and its very best are only the luckiest. Restart would be misled too.
        return _differential(40, [Immigrants()], good_share=0.5)
    if isinstance(goal, SeveralGoals) and not isinstance(goal.objectives, Weighted):
        return _differential(100, [])  # The improvers would judge by the first objective alone.
    genes, reals = len(space.coding.genes), real_genes(space)
    if not 0 < reals <= (MOST_CONSTRAINED_REALS if constrained else MAX_REAL_GENES):
        return _differential(100, [Restart()])
    # Random steps seldom stay on an equality, or on the limits that a changed integer has moved.
    is_hard_for_the_ga = equalities or (constrained and reals < genes)
    search = LocalSearch(least_share=0.3 if is_hard_for_the_ga else 0.1) if constrained else LocalSearch()
    size = genes + (SMALLEST_CONSTRAINED if constrained else SMALLEST_POPULATION)
    return _differential(min(size, 100), [search, Restart(growth=GROWTH)])


def _differential(size: int, improvers: list[ImproverFunction], good_share: float = 0.2) -> GA:
    return GA(size, Everyone(), variation=Differential(good_share), replacement=OneToOne(), improver=improvers)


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
