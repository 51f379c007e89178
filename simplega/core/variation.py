"""Variation: how the mating pool becomes children.

An operator first draws its random choices and then applies them. The choices are plain data,
so a trace can show them and a worked example can supply them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from .arrays import Array
from .checks import check_arguments, check_instance, check_probability, name_of
from .selection import StochasticUniversal
from .space import Space

if TYPE_CHECKING:
    from .run import Run

Assignments = Iterable[tuple["Operator", Array | slice]]


class Variation(ABC):
    """Says which members of the mating pool go through which operator."""

    @abstractmethod
    def assign(self, pool_size: int, rng: np.random.Generator) -> Assignments: ...

    @abstractmethod
    def check(self, space: Space) -> None:
        """Refuse, before the run, a space that this cannot work on."""


class Operator(Variation):
    """A crossover or a mutation. Used alone, it acts on the whole pool."""

    #: 2 for a crossover, which mates rows 0 and 1, rows 2 and 3, and so on.
    parents: ClassVar[int] = 1
    #: The kind of space that it works on.
    works_on: ClassVar[type] = Space

    @abstractmethod
    def draw(self, genomes: Array, run: Run) -> Any:
        """Make the random choices."""

    @abstractmethod
    def apply(self, genomes: Array, choices: Any, space: Any) -> Array:
        """Return the children. `genomes` is a copy of the parents, and may be edited."""

    def explain(self, choices: Any, index: int, space: Any) -> str:
        """In words, the choices made for row `index`."""
        return ""

    def assign(self, pool_size: int, rng: np.random.Generator) -> Assignments:
        return [(self, slice(None))]

    def check(self, space: Space) -> None:
        if not isinstance(space, self.works_on):
            raise ValueError(
                f"{self!r} does not work on {type(space).__name__}. Leave it out to get this space's own operators."
            )


@dataclass(frozen=True)
class OwnMutation(Operator):
    """A user's function `(chromosome, rng) -> chromosome`."""

    function: Callable[..., Any]

    def children(self, parents: list[Any], rng: np.random.Generator) -> list[Any]:
        return [self.function(parent, rng) for parent in parents]

    def draw(self, genomes: Array, run: Run) -> Array:
        # Its choices cannot be seen from outside, so the children stand in for them.
        children = self.children([run.space.editable(genome) for genome in genomes], run.rng)
        try:
            return run.space.from_editable(children)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name_of(self.function)} must return valid chromosomes. {error}") from None

    def apply(self, genomes: Array, choices: Array, space: Space) -> Array:
        return choices


@dataclass(frozen=True)
class OwnCrossover(OwnMutation):
    """A user's function `(mother, father, rng) -> (child, child)`."""

    parents = 2

    def children(self, parents: list[Any], rng: np.random.Generator) -> list[Any]:
        pairs = [self.function(mother, father, rng) for mother, father in zip(parents[::2], parents[1::2])]
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise ValueError(f"The crossover {name_of(self.function)} must return a pair of children.")
        return [child for pair in pairs for child in pair]


def as_variation(name: str, given: Any, wrapper: type[OwnMutation] = OwnMutation) -> Any:
    """Let a plain function stand wherever an operator does."""
    check_instance(name, given)
    if isinstance(given, Variation):
        return given
    if not callable(given):
        raise TypeError(f"{name} must be an operator, such as BitFlip(0.01), or a function; not {given!r}.")
    check_arguments(given, *(["mother", "father"] if wrapper.parents == 2 else ["chromosome"]), "rng")
    return wrapper(given)


@dataclass(frozen=True)
class Chance(Variation):
    """Apply an operator to each individual, or each pair, with probability `rate`."""

    operator: Operator
    rate: float

    def __post_init__(self) -> None:
        check_probability("An operator's rate", self.rate)
        object.__setattr__(self, "operator", as_variation("operator", self.operator))

    def check(self, space: Space) -> None:
        self.operator.check(space)

    def assign(self, pool_size: int, rng: np.random.Generator) -> Assignments:
        parents = self.operator.parents
        chosen = rng.random(pool_size // parents) < self.rate
        return [(self.operator, chosen.repeat(parents).nonzero()[0])]


@dataclass(frozen=True)
class Share(Chance):
    """Apply an operator to a share of the pool: 0.7 picks 7 different members out of 10.

    A count that is not whole is rounded up or down at random, so the share is right on average.
    """

    def assign(self, pool_size: int, rng: np.random.Generator) -> Assignments:
        parents = self.operator.parents
        count = int(self.rate * pool_size / parents + rng.random()) * parents
        return [(self.operator, rng.random(pool_size).argsort()[:count])]


@dataclass(frozen=True)
class ApplicationRates(Variation):
    """Make each child with exactly one operator: rates of 0.5, 0.3 and 0.2 of 200 give 100, 60 and 40."""

    rates: Mapping[Any, float]

    def __post_init__(self) -> None:
        for rate in self.rates.values():
            check_probability("An application rate", rate)
        if abs(sum(self.rates.values()) - 1) > 1e-9:
            raise ValueError(
                f"Application rates must add up to 1, not {sum(self.rates.values()):g}. "
                "Give what is left over to Reproduction()."
            )
        rates = {as_variation("operator", operator): rate for operator, rate in self.rates.items()}
        object.__setattr__(self, "rates", rates)

    def check(self, space: Space) -> None:
        for operator in self.rates:
            operator.check(space)

    def assign(self, pool_size: int, rng: np.random.Generator) -> Assignments:
        # Evenly spaced pointers give exact counts, and fair ones when the pool is too small for that.
        turns = StochasticUniversal()(list(self.rates.values()), pool_size, rng)
        return [(operator, np.flatnonzero(turns == turn)) for turn, operator in enumerate(self.rates)]


@dataclass(frozen=True)
class Reproduction(Operator):
    """Copy the parent unchanged."""

    def draw(self, genomes: Array, run: Run) -> None:
        return None

    def apply(self, genomes: Array, choices: None, space: Space) -> Array:
        return genomes


class Step(NamedTuple):
    """What one operator did to the mating pool."""

    operator: Operator
    members: Array | slice
    choices: Any

    def apply(self, pool: Array, parents: Array, space: Space) -> None:
        children = self.operator.apply(parents, self.choices, space)
        if isinstance(self.members, slice):
            pool[self.members] = children
        else:
            pool[self.members] = children[: len(self.members)]


def parents_of(operator: Operator, members: Array | slice, pool: Array) -> Array:
    """The genomes that an operator works on. An odd one out borrows its neighbour as a mate."""
    if isinstance(members, slice):
        return pool[members]
    if len(members) % operator.parents:
        members = np.append(members, members[-1] ^ 1)
    return pool.take(members, axis=0)


def vary(pool: Array, run: Run) -> list[Step]:
    """Turn the mating pool into children, in place, and return what was done."""
    steps = []
    for variation in run.variations:
        for operator, members in variation.assign(len(pool), run.rng):
            parents = parents_of(operator, members, pool)
            if len(parents):
                steps.append(Step(operator, members, operator.draw(parents, run)))
                steps[-1].apply(pool, parents, run.space)
    return steps
