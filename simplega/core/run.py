"""The state of one run, and the steps that the loop takes with it."""

from __future__ import annotations

from typing import Any

import numpy as np

from .algorithm import GA
from .arrays import Array, fittest
from .best import BestEver
from .feasibility import FeasibilityRules
from .objectives import Lexicographic, Pareto
from .penalties import ConstraintMethod, DeathPenalty, OwnPenalty, PenaltyMethod
from .population import Population, join
from .replacement import checked_indices
from .scaling import Scaling
from .selection import Selection


class Run:
    """Operators hold settings and never change; all that changes is here, where a checkpoint finds it."""

    population: Population
    #: The population's fitness, as last scored.
    fitness: Array

    def __init__(self, algorithm: GA, setup: Any, evaluate: Any, best_ever: BestEver, rng: np.random.Generator) -> None:
        self.algorithm, self.setup, self.evaluate, self.best_ever, self.rng = algorithm, setup, evaluate, best_ever, rng
        self.space, self.goal, self.generation = setup.space, setup.goal, 0
        #: What adaptive operators have learned: numbers, lists and arrays, replaced but never edited.
        self.memory: dict[str, Any] = {}
        self.size = algorithm.population_size or 0
        self.variations = algorithm.variations()
        self.replacement = algorithm.replacement_rule()
        self.child_count = self.replacement.child_count(self.size)
        self.method = self._constraint_method(algorithm.penalty)
        self.improvers = algorithm.improvers()
        for part in (*self.variations, *self.improvers):
            if hasattr(part, "check"):
                part.check(self.space)

    def _constraint_method(self, penalty: Any) -> ConstraintMethod | None:
        if penalty is not None and not isinstance(penalty, ConstraintMethod):
            if not callable(penalty):
                raise TypeError(f'penalty must be such as Penalty("linear", weight=10), not {penalty!r}.')
            penalty = OwnPenalty(penalty)
        if not self.setup.constraints:
            return None
        charges = isinstance(penalty, PenaltyMethod) and not isinstance(penalty, DeathPenalty)
        if charges and isinstance(getattr(self.goal, "objectives", None), Pareto | Lexicographic):
            raise ValueError("Ranked objectives have no sum to add a penalty to. Use penalty=FeasibilityRules().")
        return penalty or FeasibilityRules()

    def fitness_of(self, population: Population) -> Array:
        """Objective and violation become fitness here and nowhere else. Larger is better."""
        merit = self.goal.merit(population)
        if self.method is None:
            return merit
        self.limits = population.limits
        return np.where(merit == -np.inf, merit, self.method.fitness(merit, population.violations, self))

    def leader(self, population: Population) -> Population:
        """The fittest member, as a population of one."""
        return population.take(fittest(self.fitness_of(population), 1))

    def score(self, population: Population) -> Array:
        """This generation's fitness, as selection sees it. Nothing is carried over, so nothing goes stale."""
        if self.method is not None:
            self.method.adapt(population, self)
        self.fitness, scaling = self.fitness_of(population), self.algorithm.scaling
        if scaling is None:
            return self.fitness
        if isinstance(scaling, Scaling):
            return scaling(self.fitness, self.memory)
        scaled = np.asarray(scaling(self.fitness.copy()), dtype=float)
        if scaled.shape != self.fitness.shape:
            raise ValueError(f"The scaling must return {len(population)} numbers, not shape {scaled.shape}.")
        return scaled

    def select(self, fitness: Array) -> Array:
        """The mating pool, as indices. It is made even, so that everyone has a mate."""
        selection: Any = self.algorithm.selection
        count = self.child_count + self.child_count % 2
        if isinstance(selection, Selection):
            return selection(fitness, count, self.rng)
        return checked_indices(selection, selection(fitness.copy(), count, self.rng), count, len(fitness))

    def replace(self, parents: Population, children: Population, picks: Array) -> tuple[Population, Array]:
        """The next population, and where each member came from among the parents followed by the children."""
        size, rule = len(parents), self.replacement
        if not rule.competitive:
            survivors = rule.survivors(self.fitness, self.fitness[:0], picks, self.rng)
            if len(children) == size:
                return children, survivors
            following = join([parents, children]).take(survivors)
        else:
            everyone = join([parents, children])
            fitness = self.fitness_of(everyone)
            if rule.distinct:
                fitness = np.where(_is_last_copy(self.space.to_bytes(everyone.genomes)), fitness, -np.inf)
            survivors = rule.survivors(fitness[:size], fitness[size:], picks, self.rng)
            following = everyone.take(survivors)
        return following, survivors


def _is_last_copy(keys: list[bytes]) -> Array:
    last = np.zeros(len(keys), dtype=bool)
    last[list({key: index for index, key in enumerate(keys)}.values())] = True
    return last
