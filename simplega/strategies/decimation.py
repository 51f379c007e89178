"""Decimation: start wide, then keep the few that are worth breeding from."""

from __future__ import annotations

from dataclasses import dataclass

from ..core.checks import check_whole
from ..core.kernels import fittest
from ..core.population import Population, join
from ..core.run import Run
from .parts import Improver


@dataclass(frozen=True)
class Decimation(Improver):
    """An improver that, in one `generation`, swells the population `factor` times with random individuals
    and then deletes all but the fittest. Koza used it where most random programs are hopeless.
    """

    factor: int = 10
    generation: int = 1

    def __post_init__(self) -> None:
        check_whole("Decimation's factor", self.factor, 2, 1000)
        check_whole("Decimation's generation", self.generation, 1)

    def __call__(self, population: Population, run: Run) -> Population:
        if run.generation != self.generation:
            return population
        crowd = join([population, run.evaluate(run.space.random((self.factor - 1) * len(population), run.rng))])
        return crowd.take(fittest(run.fitness_of(crowd), len(population)))
