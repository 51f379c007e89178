"""Random immigrants, which let a population follow an optimum that moves."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..core.checks import check_probability
from ..core.kernels import fittest
from ..core.population import Population
from ..core.run import Run
from .parts import Improver


@dataclass(frozen=True)
class Immigrants(Improver):
    """An improver that replaces the least fit `share` of the population by random individuals (Grefenstette 1992).

    A population that has converged cannot leave its place, however the objective changes. One immigrant can.
    """

    share: float = 0.03

    def __post_init__(self) -> None:
        check_probability("Immigrants' share", self.share)

    def __call__(self, population: Population, run: Run) -> Population:
        if not (count := min(math.ceil(self.share * len(population)), len(population) - 1)):
            return population
        least_fit = fittest(-run.fitness_of(population), count)
        return population.replaced(least_fit, run.evaluate(run.space.random(count, run.rng)))
