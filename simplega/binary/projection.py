"""Landing on equality constraints, which random steps almost never hit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import check_whole
from ..core.population import Population
from ..core.run import Run
from ..core.space import Space
from .chromosome import Chromosome


@dataclass(frozen=True)
class Projection:
    """An improver that now and then walks a copy of the fittest to feasibility, by Newton's method.

    Under `EpsilonLevels` nobody is truly feasible until late. This gives the best-ever record a
    feasible answer whenever the run is stopped. The population is left as it is.
    """

    every: int = 20
    steps: int = 6

    def __post_init__(self) -> None:
        check_whole("Projection's every", self.every, 1)
        check_whole("Projection's steps", self.steps, 1)

    def check(self, space: Space) -> None:
        if not isinstance(space, Chromosome):
            raise ValueError("Projection moves Real variables, and this space has none. Leave it out.")

    def __call__(self, population: Population, run: Run) -> Population:
        if run.generation % self.every == 0:
            point = run.leader(population)
            for _ in range(self.steps):
                if not 0 < point.violation[0] < np.inf:
                    break
                point = _newton_step(point, run)
        return population


def _newton_step(point: Population, run: Run) -> Population:
    space: Any = run.space
    free = np.flatnonzero(~space.coarse)
    if not len(free):
        return point
    numbers, last = space.numbers(point.genomes), space.last[free]
    nudges = np.where(numbers[0, free] > last // 2, -1, 1) * (last // 2**24 + 1)
    probes = numbers.repeat(len(free), axis=0)
    probes[np.arange(len(free)), free] += nudges
    broken = point.violations[0] > 0
    changes = run.evaluate(space.from_numbers(probes)).violations[:, broken] - point.violations[0, broken]
    if not np.isfinite(changes).all():
        return point
    # Overshooting a little lands inside the allowed range, not on its edge.
    wanted = -point.violations[0, broken] * 1.001
    numbers[0, free] = _moved(numbers[0, free], _least_move(changes.T, wanted) * nudges, last)
    return run.evaluate(space.from_numbers(numbers))


def _least_move(slopes: Array, wanted: Array) -> Array:
    units = np.maximum(np.abs(slopes).max(axis=1), 1e-300)  # So that each constraint counts alike.
    with np.errstate(over="ignore"):
        return np.linalg.lstsq(slopes / units[:, None], np.clip(wanted / units, -1e12, 1e12), rcond=1e-9)[0]


def _moved(numbers: Array, moves: Array, last: Array) -> list[int]:
    return [min(max(int(number) + round(move), 0), int(top)) for number, move, top in zip(numbers, moves, last)]
