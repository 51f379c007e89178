"""`TwoOpt`: the improver for a known matrix of distances."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ...core.checks import check_whole
from ...core.kernels import fittest
from ...core.population import Population, join
from ...core.run import Run
from ...core.space import Space
from ...permutations.space import Permutation
from ...support.functions import digest
from ..parts import Improver
from .distances import checked_distances, closed_roads
from .shortening import Tour


class TwoOpt(Improver):
    """An improver that shortens the fittest closed tour and one other, by 2-opt and Or-opt moves.

    Each is then kicked and shortened again `kicks` times; by default, once for each city.
    Only the two results are evaluated, and each takes its tour's place if it is no less fit.
    """

    works_on = Permutation

    def __init__(self, distances: ArrayLike, kicks: int | None = None) -> None:
        matrix = checked_distances(distances)
        if not np.allclose(matrix, matrix.T, atol=0):
            raise ValueError(
                "TwoOpt reverses parts of a tour, so each distance must be the same both ways. Leave it out."
            )
        self.kicks = len(matrix) if kicks is None else kicks
        check_whole("TwoOpt's kicks", self.kicks)
        self.distances = (matrix + matrix.T) / 2
        # Beside a huge number every gain would be lost in rounding. This still costs more than any open tour.
        closed = closed_roads(self.distances)
        self.tour = Tour(np.where(closed, 2 * len(matrix) * (np.abs(matrix[~closed]).max() or 1), self.distances))

    def __repr__(self) -> str:
        return f"TwoOpt(<distances {digest(self.distances)}>, kicks={self.kicks})"

    def check(self, space: Space) -> None:
        super().check(space)
        if space.length != self.tour.size:
            raise ValueError(f"TwoOpt has distances for {self.tour.size} cities, and the space has {space.length}.")

    def __call__(self, population: Population, run: Run[Permutation]) -> Population:
        places = np.unique([*fittest(run.fitness_of(population), 1), run.rng.integers(len(population))])
        tours = np.array([self.tour.shortened(order, self.kicks, run.rng) for order in population.genomes[places]])
        shortened = run.evaluate(tours)
        before, after = np.split(run.fitness_of(join([population.take(places), shortened])), 2)
        kept = np.flatnonzero(after >= before)
        return population.replaced(places[kept], shortened.take(kept)) if len(kept) else population
