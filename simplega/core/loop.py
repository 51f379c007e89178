"""The genetic algorithm. Bit strings, trees and GEP chromosomes all run on this one loop."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .best import BestEver
from .kernels import Array, counting
from .population import Population
from .replacement import Replacement
from .run import ConstraintMethod, Run
from .space import Space
from .variation import Step, Variation, tell_who_survived, vary


class Breeding(NamedTuple):
    """How one generation came from the one before."""

    parents: Population
    #: The parents' fitness, as selection saw it.
    fitness: Array
    #: The mating pool, as indices into `parents`, and what each operator did to it.
    picks: Array
    steps: list[Step]
    children: Population
    #: The next population, as indices into the parents followed by the children.
    survivors: Array
    run: Run[Any]


def genetic_algorithm(
    evaluate: Callable[[Array], Population],
    space: Space,
    rng: np.random.Generator,
    best_ever: BestEver,
    *,
    size: int,
    selection: Callable[[Array, int, np.random.Generator], Array],
    variation: Sequence[Variation],
    scaling: Callable[[Array, Run[Any]], Array] | None = None,
    penalty: ConstraintMethod | None = None,
    replacement: Replacement | None = None,
    improvers: Sequence[Callable[[Population, Run[Any]], Population]] = (),
    generations: float = math.inf,
    initial: Array | None = None,
    resume: tuple[int, Population] | None = None,
) -> Iterator[tuple[Population, Breeding | None]]:
    """Yield each population, with how it was bred. The answer is in `best_ever`.

    `initial` genomes begin the first population; or `resume` goes on from a generation's number and population.
    """
    generation, population = resume or (0, None)
    if population is None:
        # Initialise: the first population is random.
        genomes = space.random(size, rng)
        if initial is not None:
            genomes[: len(initial)] = initial
        population = evaluate(genomes)
        best_ever.consider(population, generation)
        yield population, None

    parts = (*variation, scaling, penalty, *improvers)
    while generation < generations:
        generation += 1
        parents = population
        size = len(population.genomes)
        child_count = replacement.child_count(size) if replacement else size
        run = Run(space, rng, generation, parents, measure=evaluate, best_ever=best_ever, penalty=penalty, parts=parts)

        # Fitness: the objective, less any penalty, and scaled.
        run.fitness = penalty.new_generation(parents, run) if penalty else best_ever.goal.merit(parents)
        fitness = scaling(run.fitness, run) if scaling else run.fitness

        # Select: the fitter are likelier to enter the mating pool. It is even, so that everyone has a mate.
        picks = selection(fitness, child_count + child_count % 2, rng)
        pool = parents.genomes.take(picks, axis=0)

        # Vary: crossover and mutation turn the pool into children.
        steps = vary(pool, variation, run)

        # Evaluate: the step that costs calls of the objective.
        children = evaluate(pool[:child_count])
        best_ever.consider(children, generation)

        # Replace: the children take their parents' place, unless there is another rule.
        if replacement:
            population, survivors = replacement(parents, children, picks, steps, run)
        else:
            population = children
            survivors = counting(size, 2 * size)
        tell_who_survived(steps, survivors, len(pool))

        # Improve, if asked: a local search, say, or a restart.
        for improver in improvers:
            population = improver(population, run)

        yield population, Breeding(parents, fitness, picks, steps, children, survivors, run)
