"""Replacement: who lives on into the next generation.

Survivors are named by their index among the parents followed by the children.
A plain function `(parent_fitness, child_fitness, rng) -> survivors` is a replacement too.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .arrays import Array, fittest
from .checks import check_name, check_whole, name_of
from .selection import InverseTournament


class Replacement(ABC):
    #: Whether children are compared with anyone. If so, they are scored together with the parents.
    competitive: ClassVar[bool] = True

    #: Whether copies of a chromosome rank last.
    distinct: bool = False

    def child_count(self, population_size: int) -> int:
        """How many children a generation makes."""
        return population_size

    @abstractmethod
    def survivors(self, parents: Array, children: Array, picks: Array, rng: np.random.Generator) -> Array:
        """Choose from the fitness of `parents` and `children`. `picks` is the mating pool."""


@dataclass(frozen=True)
class Generational(Replacement):
    """The children replace all their parents, except for the `elitism` fittest."""

    elitism: int = 0
    competitive = False

    def child_count(self, population_size: int) -> int:
        if self.elitism >= population_size:
            raise ValueError(
                f"elitism={self.elitism} leaves no room for children in a population of {population_size}."
            )
        return population_size - self.elitism

    def survivors(self, parents: Array, children: Array, picks: Array, rng: np.random.Generator) -> Array:
        young = np.arange(len(parents), 2 * len(parents) - self.elitism)
        return np.concatenate([fittest(parents, self.elitism), young]) if self.elitism else young


@dataclass(frozen=True)
class Plus(Replacement):
    """(mu + lambda): the fittest of parents and `children` together. A tie goes to the child.

    With `distinct`, a second copy of a chromosome ranks last, so the best cannot crowd out the rest.
    """

    children: int | None = None
    distinct: bool = False

    def __post_init__(self) -> None:
        if self.children is not None:
            check_whole("The number of children", self.children, 1)

    def child_count(self, population_size: int) -> int:
        return self.children or population_size

    def survivors(self, parents: Array, children: Array, picks: Array, rng: np.random.Generator) -> Array:
        youngest_first = np.concatenate([parents, children])[::-1]
        return len(youngest_first) - 1 - fittest(youngest_first, len(parents))


@dataclass(frozen=True)
class Comma(Plus):
    """(mu, lambda): the fittest of the `children` alone; by default there are two for each place."""

    def child_count(self, population_size: int) -> int:
        if self.children is not None and self.children < population_size:
            raise ValueError(
                f"{self!r} cannot fill a population of {population_size}. Make more children, or use Plus."
            )
        return self.children or 2 * population_size

    def survivors(self, parents: Array, children: Array, picks: Array, rng: np.random.Generator) -> Array:
        return len(parents) + fittest(children, len(parents))


@dataclass(frozen=True)
class SteadyState(Replacement):
    """Each step makes a few `children`, and each child takes one individual's place.

    `replace` says whose: the "worst" of all, the worse "parent", or the loser of an inverse
    "tournament". With `only_if_better`, a child that is not fitter than that individual is dropped.
    """

    replace: str = "worst"
    only_if_better: bool = False
    children: int = 2
    tournament_size: int = 2

    def __post_init__(self) -> None:
        check_name("individual to replace", self.replace, ["worst", "parent", "tournament"])
        check_whole("The number of children", self.children, 1)
        check_whole("tournament_size", self.tournament_size, 1)

    def child_count(self, population_size: int) -> int:
        return self.children

    def survivors(self, parents: Array, children: Array, picks: Array, rng: np.random.Generator) -> Array:
        fitness, survivors = parents.copy(), np.arange(len(parents))
        for child, child_fitness in enumerate(children):
            place = self._place(fitness, picks[[child, child ^ 1]], rng)
            if child_fitness > fitness[place] or not self.only_if_better:
                fitness[place], survivors[place] = child_fitness, len(parents) + child
        return survivors

    def _place(self, fitness: Array, couple: Array, rng: np.random.Generator) -> int:
        if self.replace == "parent":
            return int(couple[fitness[couple].argmin()])
        if self.replace == "tournament":
            return int(InverseTournament(self.tournament_size)(fitness, 1, rng)[0])
        return int(fitness.argmin())


@dataclass(frozen=True)
class OneToOne(Replacement):
    """Each child replaces its own parent if it is no worse, so good genes spread slowly."""

    def survivors(self, parents: Array, children: Array, picks: Array, rng: np.random.Generator) -> Array:
        survivors = np.arange(len(parents))
        winners = (children >= parents[picks[: len(children)]]).nonzero()[0]
        # Where one parent has several such children, the fittest is written last.
        winners = winners[children[winners].argsort(kind="stable")]
        survivors[picks[winners]] = len(parents) + winners
        return survivors


@dataclass(frozen=True)
class OwnReplacement(Replacement):
    """A user's function `(parent_fitness, child_fitness, rng) -> survivors`."""

    function: Callable[..., Any]

    def survivors(self, parents: Array, children: Array, picks: Array, rng: np.random.Generator) -> Array:
        chosen = self.function(parents.copy(), children.copy(), rng)
        return checked_indices(self.function, chosen, len(parents), len(parents) + len(children))


def checked_indices(function: Any, returned: Any, count: int, limit: int) -> Array:
    """What a user's function returned, provided that it is `count` indices below `limit`."""
    indices = np.asarray(returned)
    if indices.shape != (count,) or indices.dtype.kind not in "iu" or not 0 <= indices.min() <= indices.max() < limit:
        raise ValueError(
            f"{name_of(function)} must return {count} whole-number indices from 0 to {limit - 1}; "
            f"it returned {returned!r:.200}."
        )
    return indices
