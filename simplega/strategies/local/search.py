"""`LocalSearch`: where searches start, and how they share a run with the GA."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...core.best import Solution
from ...core.checks import check_number, check_whole
from ...core.encoding import GeneSpace
from ...core.kernels import Array, fittest
from ...core.population import Population, join
from ...core.run import Learner, Run, new_state
from ...core.space import Space
from ..differential import coarse_genes
from ..parts import Improver
from .descent import Descent
from .slopes import Slice

#: The searches' evaluations for each of the GA's. At first they come first, since a smooth problem needs no more.
HIGHEST_RATIO = 8.0
#: A search that betters the best ever multiplies the ratio by the first, and earns at least an even share.
#: One that does not multiplies it by the second: five such in a row leave the run to the GA.
REWARD, FADE = 2.0, 0.4
#: As shares of the best value: a gain that earns the reward; one that is more than rounding; and a near miss.
GAIN, ROUNDING, NEAR = 1e-7, 1e-12, 1e-3
#: While nothing is feasible, a gain is this share of the violation.
VIOLATION_GAIN = 0.1
#: The most times that a result is polished, while each time gains.
POLISHES = 5
#: One set of slopes takes memory in the square of the genes.
MAX_REAL_GENES = 1000
#: The share of neighbours that differ in a coarse gene, where there is one: the search itself cannot change those.
COARSE_SHARE = 0.9
#: The chance that one more coarse gene changes too, as when one unit is switched off and another on.
ONE_MORE = 0.3


@dataclass
class Earnings:
    #: The GA's evaluations that searches have not yet been set against; negative after a long search.
    credit: float = 0.0
    ratio: float = HIGHEST_RATIO
    searches: int = 0
    #: The evaluation numbers of the latest results, from which there is no point in searching again.
    results: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class LocalSearch(Improver, Learner[Earnings]):
    """An improver that follows slopes in the real genes, by SciPy's SLSQP, and writes the result back as bits.

    Searches start in turn from the fittest, from a random solution, and from the best ever with a gene changed.
    Other genes are held. Its share of the evaluations rises when it betters the best ever, and otherwise
    fades to `least_share`.
    """

    least_share: float = 0.02
    state: Earnings = new_state(Earnings)
    works_on = GeneSpace
    survives_restart = True

    def __post_init__(self) -> None:
        check_number("LocalSearch's least_share", self.least_share, 0.001, 0.99)

    def check(self, space: Space) -> None:
        super().check(space)
        if not (count := real_genes(space)):
            raise ValueError("LocalSearch needs a Real variable of 12 bits or more, with no step. Leave it out.")
        check_whole("The Real variables of a LocalSearch", count, 1, MAX_REAL_GENES)

    def __call__(self, population: Population, run: Run[GeneSpace]) -> Population:
        self.state.credit += len(population)
        while self.state.credit > 0:
            population = self._searched(population, run)
        return population

    def _searched(self, population: Population, run: Run[GeneSpace]) -> Population:
        state = self.state
        record = run.best_ever.best
        leader = fittest(run.fitness_of(population), 1)
        turn = state.searches % 3
        state.searches += 1
        if turn == 0 and population.evaluation[leader[0]] not in state.results:
            return self._written_back(self._search(population.genomes[leader], run), population, run, leader)
        if turn == 1 or record is None:
            return self._written_back(self._search(run.space.random(1, run.rng), run), population, run)
        found = self._search(_neighbour(record.genomes, run), run)
        # Most of these come back to the best ever, and its copies would crowd the population.
        return population if run.best_ever.best is record else self._written_back(found, population, run)

    def _search(self, start: Array, run: Run[GeneSpace]) -> Population:
        record = run.best_ever.best
        region = Slice(start, run)
        is_sloped = Descent(region).run()
        if is_sloped and _is_worth_polishing(region.best(), record, run):
            _polish(region, run)
        self._settle(region.spent, _has_gained(run.best_ever.best, record, GAIN), is_sloped)
        return region.best()

    def _settle(self, spent: int, has_gained: bool, is_sloped: bool) -> None:
        state = self.state
        state.credit -= spent / state.ratio
        least_share = self.least_share if is_sloped else min(self.least_share, LocalSearch.least_share)
        ratio = min(max(state.ratio * REWARD, 1.0), HIGHEST_RATIO) if has_gained else state.ratio * FADE
        state.ratio = max(ratio, least_share / (1 - least_share))

    def _written_back(
        self, found: Population, population: Population, run: Run[GeneSpace], place: Array | None = None
    ) -> Population:
        """In its start's place, or else in that of the least fit; but only if it is fitter."""
        fitness = run.fitness_of(join([population, found]))
        place = fittest(-fitness[:-1], 1) if place is None else place
        if not fitness[-1] > fitness[place[0]]:
            return population
        self.state.results = [*self.state.results[-len(population) :], found.evaluation.item(0)]
        return population.replaced(place, found)


def real_genes(space: Space) -> int:
    return int((~coarse_genes(space.coding)).sum()) if isinstance(space, GeneSpace) else 0


def _polish(region: Slice, run: Run[GeneSpace]) -> None:
    for _ in range(POLISHES):
        before = Solution.of(best := region.best(), 0, run.goal.standing(best), run.generation)
        region.zoom_in()
        Descent(region, polish=True).run()
        after = Solution.of(best := region.best(), 0, run.goal.standing(best), run.generation)
        if not _has_gained(after, before, ROUNDING):
            return


def _is_worth_polishing(found: Population, record: Solution | None, run: Run[GeneSpace]) -> bool:
    """A gain is; and so is a near miss, unless it is so near that it is the best ever over again."""
    result = Solution.of(found, 0, run.goal.standing(found), run.generation)
    return _has_gained(result, record, GAIN) or (
        _has_gained(result, record, -NEAR) and not _has_gained(result, record, -GAIN)
    )


def _has_gained(now: Solution | None, before: Solution | None, share: float) -> bool:
    if now is None or before is None:
        return now is not None
    if not before.feasible:
        return now.violation < (1 - VIOLATION_GAIN) * before.violation
    return now.feasible and now.score > before.score + share * abs(before.score)


def _neighbour(genomes: Array, run: Run[GeneSpace]) -> Array:
    """One gene is drawn afresh; or, more often where there are any, a coarse gene takes the next value."""
    coding, rng = run.space.coding, run.rng
    numbers = coding.numbers(genomes)
    coarse = np.flatnonzero(coarse_genes(coding) & (coding.last > 0))
    if len(coarse) and rng.random() < COARSE_SHARE:
        for gene in rng.permutation(coarse)[: rng.geometric(1 - ONE_MORE)]:
            number = numbers[0, gene]
            numbers[0, gene] = rng.choice([each for each in (number - 1, number + 1) if 0 <= each <= coding.last[gene]])
    else:
        gene = rng.integers(len(coding.genes))
        numbers[0, gene] = coding.numbers(run.space.random(1, rng))[0, gene]
    return coding.genomes(numbers)
