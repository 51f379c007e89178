"""Goldberg's x squared, from the course text alone: no options, no stop rules and no result object."""

import numpy as np

from simplega.core.best import BestEver
from simplega.core.crossover import NPoint
from simplega.core.encoding import Integer
from simplega.core.loop import genetic_algorithm
from simplega.core.mutation import BitFlip
from simplega.core.population import Population
from simplega.core.selection import Roulette
from simplega.core.variation import Chance

space = Integer(0, 31)


def evaluate(genomes):
    x = space.decode_all(genomes)
    return Population(space, genomes, objective=x**2)


best_ever = BestEver()
generations = genetic_algorithm(
    evaluate,
    space,
    np.random.default_rng(1),
    best_ever,
    size=4,
    selection=Roulette(),
    variation=[Chance(NPoint(1), 0.9), BitFlip(0.05)],
    generations=10,
)
for population, _ in generations:
    print(*population.bits)
print(best_ever.best)
