"""`LocalSearch`: slopes in the real genes, and a climb in the others."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from ...core.checks import check_whole
from ...core.encoding import GeneSpace
from ...core.kernels import Array
from ...core.population import Population
from ...core.run import Run, new_state
from ...core.space import Space
from ..differential import coarse_genes
from ..progress import AGREEING, WORTHWHILE, discrete_code, gain_of
from ..search import Effort, Search
from .descent import POLISHED_ACCURACY, Descent
from .slopes import Slice

#: One set of slopes takes memory in the square of the genes.
MAX_REAL_GENES = 1000
#: A descent cannot pause, so it may overrun its allowance by this many slopes, or by as much as all before it spent.
LONGEST_DESCENT = 150
#: So many settings of the coarse genes are remembered, so that they are not solved for again.
REMEMBERED = 1000


@dataclass
class Descents(Effort):
    turns: int = 0
    #: The evaluation number of the last polished result.
    polished: int = 0
    tried: list[int] = field(default_factory=list)
    #: What the last descent found out: whether there were slopes, and whether they levelled out as on smooth ground;
    #: and which of the constraints' values no real gene changes.
    has_slopes: bool = True
    is_smooth: bool = True
    unmendable: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class LocalSearch(Search[Descents]):
    """A search that follows slopes in the real genes, by SciPy's SLSQP, and writes the result back as bits.

    In each round it descends from neighbours of the fittest, polishes the fittest, and descends from a random solution.
    A neighbour differs in the other genes, where there are any, so the search climbs among those.
    """

    least_share: float = 0.02
    state: Descents = new_state(Descents)

    works_on = GeneSpace

    def check(self, space: Space) -> None:
        super().check(space)
        check_whole("The Real variables of a LocalSearch", check_reals(self, space), 1, MAX_REAL_GENES)

    def credit_for(self, gain: float) -> float:
        """Kinks and steps are another search's. On smooth ground it goes on until its starts can agree."""
        return 0 if not self.state.is_smooth else gain if len(self.state.ends) >= AGREEING else math.inf

    def search(self, start: Population, allowance: int, run: Run[GeneSpace]) -> Population:
        state, is_first = self.state, not self.state.turns
        left_in_round = -state.turns % (3 + int(coarse_genes(run.space.coding).sum()))
        state.turns += 1
        limit = run.spent + max(allowance, state.spent, LONGEST_DESCENT * (real_genes(run.space) + 1))
        if left_in_round == 2 and state.has_slopes and start.evaluation[0] != state.polished:
            return self._polished(Slice(start.genomes, run, limit), run)
        if left_in_round not in (1, 2) and not is_first:
            return self._descended(self._untried(start.genomes, run), limit, run)
        found = self._descended(start.genomes if is_first else run.space.random(1, run.rng), limit, run)
        if state.is_smooth:  # Where a descent sticks on a kink says nothing about the optima.
            state.end_at(found, run)
        return found

    def _descended(self, genomes: Array, limit: int, run: Run[GeneSpace]) -> Population:
        state, knew = self.state, self.state.unmendable
        descent = Descent(region := Slice(self._mended(genomes, run), run, limit))
        descent.run()
        state.has_slopes, state.is_smooth, state.unmendable = descent.has_slopes, descent.is_smooth, descent.flat
        has_learned = state.unmendable and not knew and not descent.has_slopes
        return self._descended(genomes, limit, run) if has_learned else region.best()

    def _untried(self, genomes: Array, run: Run[GeneSpace]) -> Array:
        for _ in range(1 + int(coarse_genes(run.space.coding).sum())):
            if (code := discrete_code(neighbour := _neighbour(genomes, run), run.space)) not in self.state.tried:
                break
        self.state.tried = [*self.state.tried[-REMEMBERED:], code]
        return neighbour

    def _mended(self, genomes: Array, run: Run[GeneSpace]) -> Array:
        """The coarse genes first climb to where they meet the constraints that are theirs alone."""
        columns, count = self.state.unmendable, int(coarse_genes(run.space.coding).sum())

        def violation(genomes: Array) -> float:
            violations = run.evaluate(genomes).violations[0]
            return violations[columns].sum() if len(violations) > max(columns) else np.inf

        least, idle = violation(genomes) if columns and count else 0, 0
        while least > 0 and idle < 2 * count:
            tried = violation(trial := _neighbour(genomes, run))
            idle = 0 if tried < least else idle + 1
            if tried <= least:
                genomes, least = trial, tried
        return genomes

    def _polished(self, region: Slice, run: Run[GeneSpace]) -> Population:
        least_gain, gain = POLISHED_ACCURACY if self.state.is_smooth else WORTHWHILE, math.inf
        region.visit(region.start)
        while gain > least_gain and run.spent < region.limit:
            before = run.goal.champion(region.best())
            region.zoom_in()
            Descent(region, polish=True).run()
            gain = gain_of(run.goal.champion(region.best()), before, self.state.origin)
        self.state.polished = region.best().evaluation.item(0)
        return region.best()


def real_genes(space: Space) -> int:
    return int((~coarse_genes(space.coding)).sum()) if isinstance(space, GeneSpace) else 0


def check_reals(search: object, space: Space) -> int:
    if not (count := real_genes(space)):
        raise ValueError(
            f"{type(search).__name__} needs a Real variable of 12 bits or more, with no step. Leave it out."
        )
    return count


def _neighbour(genomes: Array, run: Run[GeneSpace]) -> Array:
    """A coarse gene takes the next value; or, if there is none, one real is drawn afresh.

    Half of the time one more changes that has another value, as when one unit is switched off and another on.
    """
    coding, rng = run.space.coding, run.rng
    (numbers,) = rows = coding.numbers(genomes)
    if len(coarse := np.flatnonzero(coarse_genes(coding) & (coding.last > 0))):
        first = rng.choice(coarse)
        for gene in [first, *rng.permutation(coarse[numbers[coarse] != numbers[first]])[: rng.geometric(0.5) - 1]]:
            numbers[gene] += (
                1 if numbers[gene] == 0 or (numbers[gene] < coding.last[gene] and rng.random() < 0.5) else -1
            )
    else:
        gene = rng.integers(len(numbers))
        numbers[gene] = coding.numbers(run.space.random(1, rng))[0, gene]
    return coding.genomes(rows)
