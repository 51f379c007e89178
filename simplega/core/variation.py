"""Variation: how the mating pool becomes children.

An operator first draws its random choices and then applies them. The choices are plain data,
so a trace can show them and a worked example can supply them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic

import numpy as np

from .checks import check_probability
from .kernels import Array
from .run import Run, SpaceT
from .space import Space


@dataclass(slots=True)
class Step:
    """One operator's turn: the members of the pool that it works on, and the choices that it made."""

    operator: Operator[Any]
    #: A crossover mates the first with the second, the third with the fourth, and so on.
    members: Array | slice  # A slice stands for the whole pool.
    choices: Any = None
    #: If the last member serves only as a mate, the count of the others.
    children: int | None = None
    #: Under a `Chance`, the random number that each individual, or pair, drew.
    draws: Array | None = None
    #: Its variation's place in the GA's list.
    turn: int = 0

    def parents(self, pool: Array) -> Array:
        return pool if isinstance(self.members, slice) else pool.take(self.members, axis=0)

    def apply(self, pool: Array, parents: Array, space: Space) -> None:
        children = self.operator.apply(parents, self.choices, space)
        if children is not pool:
            places = self.members if isinstance(self.members, slice) else self.members[: self.children]
            pool[places] = children[: self.children]


class Variation(ABC):
    """Says which members of the mating pool go through which operator."""

    @abstractmethod
    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]: ...

    @abstractmethod
    def with_operators(self, change: Callable[[Any], Operator[Any]]) -> Variation:
        """The same, with each of its operators changed by this function."""

    def in_generation(self, generation: int) -> Variation:
        return self


class Operator(Variation, Generic[SpaceT]):
    """A crossover or a mutation. Used alone, it acts on the whole pool."""

    #: 2 for a crossover, which mates rows 0 and 1, rows 2 and 3, and so on.
    parents: ClassVar[int] = 1
    works_on: ClassVar[type] = Space
    #: Whether it wants to be told who survived.
    learns: ClassVar[bool] = False

    @abstractmethod
    def draw(self, genomes: Array, run: Run[SpaceT]) -> Any:
        """Make the random choices."""

    @abstractmethod
    def apply(self, genomes: Array, choices: Any, space: SpaceT) -> Array:
        """Return the children. `genomes` are rows of the pool, which it may edit and must not keep."""

    def title(self) -> str:
        return type(self).__name__

    def explain(self, choices: Any, index: int, space: SpaceT) -> str:
        """In words, the choices made for row `index`."""
        return ""

    def learn(self, survived: Array) -> None:
        """After replacement: for each of its children, whether it lives on."""

    def check(self, space: Space) -> None:
        if not isinstance(space, self.works_on):
            raise ValueError(f"{self!r} does not work on {type(space).__name__}. Leave it out to get the space's own.")

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        return [Step(self, slice(None))]

    def with_operators(self, change: Callable[[Any], Operator[Any]]) -> Variation:
        return change(self)


@dataclass(frozen=True)
class AtRate(Variation):
    operator: Operator[Any]
    rate: float

    def __post_init__(self) -> None:
        check_probability("An operator's rate", self.rate)

    def with_operators(self, change: Callable[[Any], Operator[Any]]) -> Variation:
        return replace(self, operator=change(self.operator))


class Chance(AtRate):
    """Apply an operator to each individual, or each pair, with probability `rate`."""

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        draws = rng.random(pool_size // self.operator.parents)
        is_chosen = (draws < self.rate).repeat(self.operator.parents)
        return [Step(self.operator, is_chosen.nonzero()[0], draws=draws)]


def vary(pool: Array, variations: Sequence[Variation], run: Run[Any]) -> list[Step]:
    """Turn the mating pool into children, in place, and return what was done."""
    done = []
    for turn, variation in enumerate(variations):
        steps = variation.in_generation(run.generation).assign(len(pool), run.rng)
        # All parents are read before any child is written, so that a borrowed mate is still as it was selected.
        for step, parents in [(step, step.parents(pool)) for step in steps]:
            if len(parents):
                step.choices = step.operator.draw(parents, run) if step.choices is None else step.choices
                step.apply(pool, parents, run.space)
            step.turn = turn
            done.append(step)
    return done


def mates_of(steps: Sequence[Step], pool_size: int) -> Array:
    """For each member of the pool, the place of the last one that it was crossed with; -1 if none."""
    mates = np.full(pool_size, -1)
    for step in steps:
        if step.operator.parents == 2:
            members = np.arange(pool_size)[step.members]
            mates[members[: step.children]] = members.reshape(-1, 2)[:, ::-1].ravel()[: step.children]
    return mates


def tell_who_survived(steps: Sequence[Step], survivors: Array, pool_size: int) -> None:
    for step in steps:
        if step.operator.learns:
            survived = np.zeros(len(survivors) + pool_size, dtype=bool)
            survived[survivors] = True
            if len(own := survived[len(survivors) :][step.members]):
                step.operator.learn(own)
