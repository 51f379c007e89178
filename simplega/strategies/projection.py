"""Landing on equality constraints, which random steps almost never hit."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.checks import check_whole
from ..core.encoding import GeneSpace
from ..core.kernels import Array, fittest
from ..core.population import Population
from ..core.run import Run
from .differential import coarse_genes
from .parts import Improver


@dataclass(frozen=True)
class Projection(Improver):
    """An improver that now and then walks a copy of the fittest to feasibility, by Newton's method.

    Under `EpsilonLevels` nobody is truly feasible until late. This gives the best-ever record a
    feasible answer whenever the run is stopped. The population is left as it is.
    """

    every: int = 20
    steps: int = 6
    works_on = GeneSpace

    def __post_init__(self) -> None:
        check_whole("Projection's every", self.every, 1)
        check_whole("Projection's steps", self.steps, 1)

    def __call__(self, population: Population, run: Run[GeneSpace]) -> Population:
        if run.generation % self.every == 0:
            point = population.take(fittest(run.fitness_of(population), 1))
            for _ in range(self.steps):
                if not 0 < point.violation[0] < np.inf:
                    break
                point = _newton_step(point, run)
        return population


def _newton_step(point: Population, run: Run[GeneSpace]) -> Population:
    coding = run.space.coding
    free = np.flatnonzero(~coarse_genes(coding))
    if not len(free):
        return point
    numbers = coding.numbers(point.genomes)
    last = coding.last[free]
    nudges = np.where(numbers[0, free] > last // 2, -1, 1) * (last // 2**24 + 1)
    probes = numbers.repeat(len(free), axis=0)
    probes[np.arange(len(free)), free] += nudges
    broken = point.violations[0] > 0
    changes = run.evaluate(coding.genomes(probes)).violations[:, broken] - point.violations[0, broken]
    if not np.isfinite(changes).all():
        return point
    # Overshooting a little lands inside the allowed range, not on its edge.
    wanted = -point.violations[0, broken] * 1.001
    numbers[0, free] = _moved(numbers[0, free], _least_move(changes.T, wanted) * nudges, last)
    return run.evaluate(coding.genomes(numbers))


def _least_move(slopes: Array, wanted: Array) -> Array:
    units = np.maximum(np.abs(slopes).max(axis=1), 1e-300)  # So that each constraint counts alike.
    with np.errstate(over="ignore"):
        return np.linalg.lstsq(slopes / units[:, None], np.clip(wanted / units, -1e12, 1e12), rcond=1e-9)[0]


def _moved(numbers: Array, moves: Array, last: Array) -> list[int]:
    return [min(max(int(number) + round(move), 0), int(top)) for number, move, top in zip(numbers, moves, last)]
