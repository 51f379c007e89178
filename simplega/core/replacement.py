"""Replacement: who lives on. Survivors are named by their index among the parents followed by the children."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .checks import check_name, check_whole
from .kernels import Array, fittest
from .ordinal_selection import Tournament
from .population import Population, join
from .run import Run
from .selection import Selection
from .space import Space
from .variation import Step, mates_of


class Candidates(NamedTuple):
    """The fitness of the parents and of the children, and who descends from whom."""

    parents: Array
    children: Array
    #: For each child, the parent that it began as a copy of; and what was then done to it.
    mothers: Array
    steps: Sequence[Step] = ()

    @property
    def fathers(self) -> Array:
        """The parent that each child was crossed with. One that was not crossed has only its mother."""
        mates = mates_of(self.steps, len(self.mothers))
        return np.where(mates < 0, self.mothers, self.mothers[mates])


class Replacement(ABC):
    #: The selection that belongs with it, if the GA names none.
    usual_selection: ClassVar[Selection | None] = None

    def check(self, space: Space) -> None:  # noqa: B027
        """Refuse a space that it cannot work on."""

    def child_count(self, size: int) -> int:
        """How many children a population of this size makes in a generation."""
        return size

    def fitness(self, everyone: Population, run: Run[Any]) -> Array:
        """Parents and children are judged together, since a penalty may depend on the company."""
        return run.fitness_of(everyone)

    @abstractmethod
    def survivors(self, candidates: Candidates, rng: np.random.Generator) -> Array: ...

    def __call__(
        self, parents: Population, children: Population, picks: Array, steps: Sequence[Step], run: Run[Any]
    ) -> tuple[Population, Array]:
        everyone = join([parents, children])
        fitness = self.fitness(everyone, run)
        size = len(parents)
        survivors = self.survivors(Candidates(fitness[:size], fitness[size:], picks, steps), run.rng)
        return everyone.take(survivors), survivors


@dataclass(frozen=True)
class Elitism(Replacement):
    """The `elites` fittest parents live on, and children take all the other places.

    >>> Elitism(1).survivors(Candidates(np.array([3, 9, 5]), np.array([1, 2]), np.array([1, 2])), None)
    array([1, 3, 4])
    """

    elites: int

    def child_count(self, size: int) -> int:
        if self.elites >= size:
            raise ValueError(f"elitism={self.elites} leaves no room for children in a population of {size}.")
        return size - self.elites

    def fitness(self, everyone: Population, run: Run[Any]) -> Array:
        return run.fitness  # The children are compared with nobody.

    def survivors(self, candidates: Candidates, rng: np.random.Generator) -> Array:
        size = len(candidates.parents)
        return np.concatenate([fittest(candidates.parents, self.elites), np.arange(size, 2 * size - self.elites)])


@dataclass(frozen=True)
class Truncating(Replacement):
    """Keep the fittest. With `distinct`, a second copy of a chromosome ranks last, so none can crowd out the rest."""

    children: int | None = None
    distinct: bool = False

    def __post_init__(self) -> None:
        check_whole("The number of children", 1 if self.children is None else self.children, 1)

    def fitness(self, everyone: Population, run: Run[Any]) -> Array:
        fitness = run.fitness_of(everyone)
        if not self.distinct:
            return fitness
        last_copies = list({key: row for row, key in enumerate(run.space.to_bytes(everyone.genomes))}.values())
        distinct = np.full(len(fitness), -np.inf)
        distinct[last_copies] = fitness[last_copies]
        return distinct


class Plus(Truncating):
    """(mu + lambda): the fittest of parents and `children` together. A tie goes to the child.

    >>> Plus().survivors(Candidates(np.array([3, 9]), np.array([1, 5]), np.array([0, 1])), None)
    array([1, 3])
    """

    def child_count(self, size: int) -> int:
        return self.children or size

    def survivors(self, candidates: Candidates, rng: np.random.Generator) -> Array:
        youngest_first = np.concatenate([candidates.parents, candidates.children])[::-1]
        return len(youngest_first) - 1 - fittest(youngest_first, len(candidates.parents))


class Comma(Truncating):
    """(mu, lambda): the fittest of the `children` alone; by default there are two for each place.

    >>> Comma().survivors(Candidates(np.array([9]), np.array([1, 5]), np.array([0, 0])), None)
    array([2])
    """

    def child_count(self, size: int) -> int:
        if self.children is not None and self.children < size:
            raise ValueError(f"{self!r} cannot fill a population of {size}. Make more children, or use Plus.")
        return self.children or 2 * size

    def survivors(self, candidates: Candidates, rng: np.random.Generator) -> Array:
        return len(candidates.parents) + fittest(candidates.children, len(candidates.parents))


@dataclass(frozen=True)
class SteadyState(Replacement):
    """Each step makes a few `children`, and each child takes one individual's place.

    `replace` says whose: the "worst" of all, the worse "parent", or the loser of an inverse
    "tournament". With `only_if_better`, a child that is not fitter than that individual is dropped.

    >>> SteadyState().survivors(Candidates(np.array([3, 1, 9]), np.array([5]), np.array([2])), None)
    array([0, 3, 2])
    """

    replace: str = "worst"
    only_if_better: bool = False
    children: int = 2
    tournament_size: int = 2

    def __post_init__(self) -> None:
        check_name("individual to replace", self.replace, ["worst", "parent", "tournament"])
        check_whole("The number of children", self.children, 1)
        check_whole("tournament_size", self.tournament_size, 1)

    def child_count(self, size: int) -> int:
        return self.children

    def survivors(self, candidates: Candidates, rng: np.random.Generator) -> Array:
        fitness = candidates.parents.copy()
        survivors = np.arange(len(fitness))
        couples = zip(candidates.mothers, candidates.fathers if self.replace == "parent" else candidates.mothers)
        for child, (child_fitness, couple) in enumerate(zip(candidates.children, couples)):
            place = self._place(fitness, couple, rng)
            if child_fitness > fitness[place] or not self.only_if_better:
                fitness[place], survivors[place] = child_fitness, len(fitness) + child
        return survivors

    def _place(self, fitness: Array, couple: tuple[int, int], rng: np.random.Generator) -> int:
        if self.replace == "parent":
            return min(couple, key=fitness.__getitem__)
        if self.replace == "tournament":
            return int(Tournament(self.tournament_size)(-fitness, 1, rng)[0])
        return int(fitness.argmin())
