"""The algorithm for a call that names none. It depends on the kind of problem, never on which one or on the budget."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ...chromosomes.chromosome import twins_in
from ...chromosomes.keys import keys_in
from ...core.best import Goal
from ...core.bits import BitSpace
from ...core.crossover import Uniform
from ...core.encoding import GeneCoding, GeneSpace
from ...core.ordinal_selection import Tournament
from ...core.replacement import Plus
from ...core.space import Space
from ...core.variation import Chance, Variation
from ...permutations.crossover import OrderCrossover
from ...permutations.mutation import InsertMutation, InversionMutation, SwapMutation
from ...permutations.space import Permutation
from ...programs.rates import ApplicationRates, Reproduction
from ..algorithm import GA, ImproverFunction
from ..annealing.annealing import Annealing
from ..annealing.moves import is_ordered
from ..constraint_methods import AdaptivePenalty, EpsilonLevels
from ..differential import Differential
from ..flips import BalancedFlip, DensityShift
from ..genes.crossover import GeneNPoint, GeneUniform, SimulatedBinary
from ..genes.mutation import Gaussian, GeneSwap, Polynomial, RandomReset
from ..immigrants import Immigrants
from ..local.covariance import CovarianceSearch
from ..local.projection import Landing, Projection
from ..local.search import MAX_REAL_GENES, LocalSearch, real_genes
from ..mixing.optimal_mixing import OptimalMixing
from ..objectives import Pareto, SeveralGoals, Weighted
from ..one_to_one import Everyone, OneToOne
from ..restart import Restart

if TYPE_CHECKING:
    from ...programs.cases import Cases

#: Past this many bits, one climb costs as much as twenty generations, and the GA needs its own selection pressure.
LONG_STRING = 2000
#: So many copies of a variable with so few values are decisions, as for each job its machine, even if numbered.
MANY_DECISIONS, MOST_LABELS = 8, 128
#: With a local search, the population begins with this many and one for each variable, and grows at each restart.
#: So an easy problem costs little, and a rugged one gets the breadth that it needs.
SMALLEST_POPULATION, GROWTH = 12, 1.6
#: Under constraints the search does nearly all of the early work, and a smaller population lets it start sooner.
SMALLEST_CONSTRAINED = 6
#: Past this many, one iteration of SLSQP takes longer than a thousand generations.
MOST_CONSTRAINED_REALS = 500


def strongest(
    space: Space, goal: Goal, *, constrained: bool, equalities: bool, noisy: bool, cases: Cases | None = None
) -> GA:
    """A GA for the kind of space, and the searches that it hosts."""
    genes, reals = space.coding.genes if isinstance(space, GeneSpace) else (), real_genes(space)
    has_values = any(gene.last > 1 for gene in genes)
    has_keys = isinstance(space, GeneSpace) and bool(keys_in(space.coding))
    objectives = goal.objectives if isinstance(goal, SeveralGoals) else None
    if isinstance(objectives, Pareto):
        return _for_trade_offs(has_values, lands=equalities and 0 < reals <= MOST_CONSTRAINED_REALS)
    # The searches compare single values of one objective, which noise or a second objective would spoil.
    can_search = not noisy and isinstance(objectives, Weighted | None)
    quantities = _quantities(space.coding) if isinstance(space, GeneSpace) else 0
    # The difference between two solutions of a linear equality leads to a third, so slack variables suit it too.
    suits_differences = 2 * quantities >= len(genes) or (quantities and equalities) or (noisy and has_values)
    if reals and can_search:
        return _for_reals(len(genes), reals, constrained, equalities, has_keys)
    if has_keys and not reals:
        return _for_orders(can_search, as_keys=True)
    if genes and (reals or suits_differences):
        return _for_amounts(can_search, equalities, noisy, has_reals=0 < reals <= MAX_REAL_GENES)
    if isinstance(space, BitSpace):
        return _for_symbols(space, can_search, constrained, noisy, has_one_objective=not objectives)
    if isinstance(space, Permutation):
        return _for_orders(can_search, as_keys=False)
    from .programs import strongest_for_programs  # Loaded only here, so that a run on numbers does not wait for it.

    return strongest_for_programs(space, None if noisy else cases)


def _quantities(coding: GeneCoding) -> int:
    """The genes whose values are amounts, which can be subtracted, and not labels."""
    groups = [(len(twins), coding.genes[twins[0]]) for twins in twins_in(coding)]
    return sum(
        count
        for count, gene in groups
        if gene.last > 1 and is_ordered(gene) and (count < MANY_DECISIONS or gene.last >= MOST_LABELS)
    )


def _for_reals(genes: int, reals: int, constrained: bool, equalities: bool, has_keys: bool) -> GA:
    """Random steps seldom stay on an equality, or on the limits that a changed integer has moved. Slopes do."""
    needs_slopes = equalities or (constrained and reals < genes)
    has_slopes = reals <= (MOST_CONSTRAINED_REALS if constrained else MAX_REAL_GENES)
    if equalities and not has_slopes:
        return _for_amounts(True, equalities, noisy=False, has_reals=reals <= MAX_REAL_GENES)
    table: list[tuple[bool, ImproverFunction]] = [
        (has_slopes, LocalSearch(0.8 if needs_slopes else 0.3) if constrained else LocalSearch()),
        (not equalities, CovarianceSearch()),
        (has_keys or genes - reals >= MANY_DECISIONS, Annealing(0.2) if constrained else Annealing()),
        (True, Restart(growth=GROWTH)),
    ]
    size = genes + (SMALLEST_CONSTRAINED if constrained else SMALLEST_POPULATION)
    return _differential(min(size, 100), [improver for applies, improver in table if applies])


def _for_amounts(can_search: bool, equalities: bool, noisy: bool, has_reals: bool) -> GA:
    """With no slopes to follow, an equality is reached by forgiving it at first."""
    improvers: list[ImproverFunction] = [Projection()] if equalities and has_reals else []
    if noisy:  # A generation costs twice as much, and its very best are only the luckiest.
        algorithm = _differential(40, [*improvers, Immigrants()], good_share=0.5)
    else:
        algorithm = _differential(100, [*improvers, Restart()] if can_search else improvers)
    return replace(algorithm, penalty=EpsilonLevels()) if equalities else algorithm


def _differential(size: int, improvers: list[ImproverFunction], good_share: float = 0.2) -> GA:
    return GA(size, Everyone(), variation=Differential(good_share), replacement=OneToOne(), improver=improvers)


def _for_symbols(space: BitSpace, can_search: bool, constrained: bool, noisy: bool, has_one_objective: bool) -> GA:
    """Bits, choices and their mixtures: a varied GA, annealing for plateaus, and linkage learning for traps."""
    is_long = space.length > LONG_STRING
    variation: list[Variation] = [Uniform(), BalancedFlip()]
    if isinstance(space, GeneSpace) and space.length > len(space.coding.genes):
        # Differences serve where the values turn out to be amounts after all.
        variation = [ApplicationRates({GeneUniform(): 0.3, Differential(): 0.5, RandomReset(): 0.2})]
    # On subsets under a limit, crossover is as strong as annealing, and both beat mixing.
    table: list[tuple[bool, ImproverFunction]] = [
        (can_search and not is_long, Annealing(most_share=0.8) if constrained else Annealing(0.6)),
        (not noisy and not constrained, OptimalMixing()),
    ]
    # The best subsets lie on the edge of the feasible region, so the search is held on both sides of it.
    penalty = AdaptivePenalty(patience=1, increase=1.3, decrease=1.3, feasible_share=0.3)
    return GA(
        population_size=100,
        # Survival alone selects enough on a short string. A long one has too far to go for that.
        selection=Tournament(3 if is_long else 1),
        variation=[*variation, DensityShift()] if constrained else variation,
        replacement=Plus(distinct=True),
        penalty=penalty if constrained and has_one_objective else None,
        improver=[improver for applies, improver in table if applies] or None,
    )


def _for_orders(can_search: bool, as_keys: bool) -> GA:
    """One walker does best on orders, and a small GA recombines what it finds."""
    mutations = ApplicationRates({InversionMutation(): 0.4, InsertMutation(): 0.3, SwapMutation(): 0.3})
    variation, walker = [Chance(OrderCrossover(), 0.5), mutations], Annealing(0.95) if can_search else None
    if as_keys:
        variation = [Chance(GeneNPoint(1), 0.5), ApplicationRates({GeneSwap(): 0.5, RandomReset(): 0.5})]
    return GA(30, Tournament(2), variation=variation, replacement=Plus(distinct=True), improver=walker)


def _for_trade_offs(has_values: bool, lands: bool) -> GA:
    """NSGA-II's operators, on half of its population, since the front is kept apart from that.

    Differences follow variables that are linked. Wide jumps, which often end on a bound, find a front's lost pieces.
    """
    if not has_values:
        return GA(100, Tournament(2), replacement=Plus(distinct=True))
    crossovers = ApplicationRates({SimulatedBinary(): 0.8, Differential(): 0.2})
    mutations = ApplicationRates({Polynomial(): 0.5, Gaussian(deviation=0.7): 0.3, Reproduction(): 0.2})
    variation = [crossovers, mutations, Landing()] if lands else [crossovers, mutations]
    return GA(50, Tournament(2), variation=variation, replacement=Plus(distinct=True))
