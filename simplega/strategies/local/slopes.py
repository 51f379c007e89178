"""A solution's real genes as a point that can be moved, with the slopes of its objective and constraints."""

from __future__ import annotations

import numpy as np

from ...core.encoding import GeneSpace
from ...core.kernels import Array, as_floats
from ...core.population import Limits, Population, join
from ...core.run import Run
from ..differential import coarse_genes
from ..genes.numbers import as_integers

#: A probe's distance, as a share of the scale. The root of a float's precision balances rounding against curvature.
PROBE = 2**-26
#: Nearer than this share of its range, a gene lies on its bound.
ON_THE_BOUND = 1e-13
#: A search keeps this share of the range away from each bound: a few times what rounding could undo.
HAIR = 2**-48


class Slice:
    """The solutions that differ from `start` only in their fine real genes. A place is those genes' numbers."""

    def __init__(self, start: Array, run: Run[GeneSpace], limit: float = np.inf) -> None:
        """A search in it ends when the improvers have spent `limit` evaluations in this generation."""
        self.run, self.limit = run, limit
        self.coding = run.space.coding
        self.numbers = self.coding.numbers(start)
        self.free = np.flatnonzero(~coarse_genes(self.coding))
        self.last = self.coding.last[self.free].astype(float)
        self.start = self.numbers[0, self.free].astype(float)
        #: A length for each gene, in steps of its grid.
        self.scale = self.last
        self.visited: list[Population] = []

    @property
    def limits(self) -> Limits:
        return self.visited[-1].limits

    @property
    def was_turned_away(self) -> bool:
        """Whether the last place visited broke a cheap constraint, so that nothing else was measured."""
        return not self.visited[-1].evaluation.all()

    def best(self) -> Population:
        self.visited = [self.run.goal.leader(join(self.visited))]
        return self.visited[0]

    def zoom_in(self) -> None:
        """Start again from the best, scaling each gene by its distance from a bound: a small value needs fine steps."""
        self.start = self.coding.numbers(self.best().genomes)[0, self.free].astype(float)
        distance = np.minimum(self.start, self.last - self.start)
        self.scale = np.where(distance > ON_THE_BOUND * self.last + 1, distance, self.last)

    def on_grid(self, places: Array) -> Array:
        return np.minimum(np.maximum(np.rint(places), 0), self.last)

    def inside(self, places: Array) -> Array:
        """A hair off the bounds, on which a formula such as 1 / x or log(1 - x) would raise an error."""
        hair = np.ceil(HAIR * self.last)
        return np.minimum(np.maximum(np.rint(places), hair), self.last - hair)

    def visit(self, place: Array) -> Array:
        """The values at a place: the score, then what the constraints returned."""
        self.visited.append(self.evaluated(place[None]))
        return self._values(self.visited[-1])[0]

    def slopes(self, place: Array, here: Array, central: bool = False) -> Array:
        """A row for each value, per `scale` of each gene. Where a probe is undefined, the slope counts as zero."""
        reach = np.maximum(np.ceil(PROBE * self.scale), np.spacing(place))
        if central:
            ahead, behind = self.inside(place + reach), self.inside(place - reach)
        else:
            ahead, behind = place + np.where(place + 2 * reach > self.last, -reach, reach), place
        ahead, after = self._probed_either_way(place, ahead, here)
        behind, before = self._probed_either_way(place, behind, here, turn=False) if central else (behind, here)
        with np.errstate(all="ignore"):
            slopes = (after - before).T * (self.scale / (ahead - behind))
        return np.where(np.isfinite(slopes), slopes, 0.0)

    def _probed_either_way(self, place: Array, moved: Array, here: Array, turn: bool = True) -> tuple[Array, Array]:
        """Each gene is moved in turn, as one batch. A probe that a cheap constraint turns away goes the other way."""
        each_gene = np.eye(len(place), dtype=bool)
        probed = self.evaluated(np.where(each_gene, moved, place))
        values = self._values(probed)
        if (away := probed.evaluation == 0).any():
            moved = np.where(away, self.inside(3 * place - 2 * moved) if turn else place, moved)
            values[away] = self._values(self.evaluated(np.where(each_gene, moved, place)[away])) if turn else here
        return moved, values

    def evaluated(self, places: Array) -> Population:
        return self.run.evaluate(self.genomes_at(places))

    def genomes_at(self, places: Array) -> Array:
        numbers = self.numbers.repeat(len(places), axis=0)
        numbers[:, self.free] = np.minimum(as_integers(places, numbers.dtype), self.coding.last[self.free])
        return self.coding.genomes(numbers)

    def _values(self, population: Population) -> Array:
        scores = as_floats(self.run.goal.scores(population)[0])[:, None]
        if not population.constraints.size:
            return scores
        return np.concatenate([scores, population.constraints.astype(float)], axis=1)
