"""What the parts of a GA are told about the run, and where those that learn keep it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from .best import BestEver, Goal
from .kernels import Array
from .population import Population
from .space import Space

SpaceT = TypeVar("SpaceT", bound=Space)
StateT = TypeVar("StateT")


@dataclass
class Run(Generic[SpaceT]):
    """The generation that is being bred."""

    space: SpaceT
    rng: np.random.Generator
    generation: int
    #: The parents.
    population: Population
    measure: Callable[[Array], Population]
    best_ever: BestEver
    penalty: ConstraintMethod | None
    #: The GA's operators, scaling, penalty and improvers.
    parts: Sequence[object]
    #: The parents' fitness, before any scaling.
    fitness: Array = field(init=False)
    #: For a user's own part, a dict that is its alone and that checkpoints keep.
    memory: dict[str, Any] = field(default_factory=dict)
    #: The evaluations that improvers have asked for in this generation.
    spent: int = 0

    @property
    def goal(self) -> Goal:
        return self.best_ever.goal

    def evaluate(self, genomes: Array) -> Population:
        """For an improver. These evaluations count, and may become the best ever."""
        self.spent += len(genomes)
        population = self.measure(genomes)
        self.best_ever.consider(population, self.generation)
        return population

    def fitness_of(self, population: Population) -> Array:
        return self.penalty.fitness(population, self) if self.penalty else self.goal.merit(population)


class ConstraintMethod(ABC):
    """Turns the objective and the violations into fitness."""

    @abstractmethod
    def fitness(self, population: Population, run: Run[Any]) -> Array: ...

    def new_generation(self, parents: Population, run: Run[Any]) -> Array:
        """The parents' fitness. A method that adapts as the search goes on does so here."""
        return self.fitness(parents, run)


class Learner(Generic[StateT]):
    """A part whose `state` is a dataclass of numbers, lists and arrays. Each run gets a copy with a new state."""

    state: StateT


def new_state(kind: Callable[[], StateT]) -> StateT:
    """Declares a learner's `state`, which is no part of its settings."""
    return field(default_factory=kind, init=False, repr=False, compare=False)
