"""The genetic algorithm. Bit strings, trees and GEP chromosomes all run on this one loop."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .arrays import Array
from .population import Population
from .run import Run
from .variation import Step, vary


class Breeding(NamedTuple):
    """How one generation came from the one before."""

    parents: Population
    #: The parents' fitness, as selection saw it.
    fitness: Array
    #: The mating pool, as indices into `parents`.
    picks: Array
    steps: list[Step]
    children: Population
    #: The next population, as indices into the parents followed by the children.
    survivors: Array


def canonical_loop(run: Run) -> Iterator[Breeding]:
    """Breed generation after generation from `run.population`. Whoever iterates decides when to stop."""
    while True:
        parents = run.population

        # Score: objective and violations become fitness.
        fitness = run.score(parents)

        # Select: the fitter are likelier to enter the mating pool.
        picks = run.select(fitness)
        pool = parents.genomes.take(picks, axis=0)

        # Vary: crossover and mutation turn the pool into children.
        steps = vary(pool, run)

        # Evaluate: the only step that costs calls of the objective.
        children = run.evaluate(pool[: run.child_count])

        # Replace: choose who lives on.
        population, survivors = run.replace(parents, children, picks)

        # Improve, if asked: restarts, gene mixing or fitting constants.
        for improver in run.improvers:
            population = improver(population, run)

        run.population = population
        yield Breeding(parents, fitness, picks, steps, children, survivors)
