"""Selection by the order of fitness alone, so that neither its scale nor an offset matters."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .checks import check_number, check_whole
from .kernels import Array, comparable, from_each_row, random_below
from .selection import Selection


class OrdinalSelection(Selection):
    """A selection that looks only at the order of fitness. Tied individuals share their chances."""

    @abstractmethod
    def chance_by_rank(self, i: Array, size: int) -> Array:
        """p(i) for each rank i, from 1 for the worst to `size` for the best."""

    def probabilities(self, fitness: ArrayLike) -> Array:
        values = comparable(fitness)
        in_order = np.sort(values)
        worse, no_better = in_order.searchsorted(values, "left"), in_order.searchsorted(values, "right")
        cumulative = np.append(0, self.chance_by_rank(np.arange(1.0, len(values) + 1), len(values)).cumsum())
        return (cumulative[no_better] - cumulative[worse]) / (no_better - worse)


@dataclass(frozen=True)
class Rank(OrdinalSelection):
    """Linear ranking: the best expects `pressure` copies, the worst 2 - `pressure`, the rest in between.

    >>> Rank(1.5).probabilities([1, 2, 1000]) * 3
    array([0.5, 1. , 1.5])
    """

    pressure: float = 1.8

    def __post_init__(self) -> None:
        check_number("Rank's pressure", self.pressure, 1, 2)

    def chance_by_rank(self, i: Array, size: int) -> Array:
        if size == 1:
            return i
        return (2 - self.pressure + 2 * (self.pressure - 1) * (i - 1) / (size - 1)) / size


@dataclass(frozen=True)
class ExponentialRank(OrdinalSelection):
    """Exponential ranking: each individual is `base` times as likely as the next better one.

    >>> ExponentialRank(0.5).probabilities([1, 2, 3]) * 7
    array([1., 2., 4.])
    """

    base: float = 0.95

    def __post_init__(self) -> None:
        check_number("ExponentialRank's base", self.base, 0, 1)
        if self.base in (0, 1):
            raise ValueError("ExponentialRank's base must lie strictly between 0 and 1; 0.95 is usual.")

    def chance_by_rank(self, i: Array, size: int) -> Array:
        return self.base ** (size - i) * (1 - self.base) / (1 - self.base**size)


@dataclass(frozen=True)
class Truncation(OrdinalSelection):
    """Pick evenly from the best `share` of the population, which is never less than one individual.

    >>> Truncation(0.5).probabilities([4, 1, 3, 2])
    array([0.5, 0. , 0.5, 0. ])
    """

    share: float = 0.5

    def __post_init__(self) -> None:
        check_number("Truncation's share", self.share, 0, 1)

    def chance_by_rank(self, i: Array, size: int) -> Array:
        kept = max(1, round(self.share * size))
        return np.where(i > size - kept, 1 / kept, 0)


@dataclass(frozen=True)
class Tournament(OrdinalSelection):
    """Pick the fittest of `size` individuals drawn with replacement.

    The i-th worst of N wins with probability (i**size - (i-1)**size) / N**size,
    so a larger tournament means more selection pressure.

    >>> Tournament(2).probabilities([1.0, 5.0])
    array([0.25, 0.75])
    """

    size: int = 2

    def __post_init__(self) -> None:
        check_whole("A tournament's size", self.size, 1, 100_000)

    def chance_by_rank(self, i: Array, size: int) -> Array:
        return (i / size) ** self.size - ((i - 1) / size) ** self.size

    def draw(self, size: int, n: int, rng: np.random.Generator) -> Array:
        """For each pick, a row of contestants."""
        return random_below(size, (n, self.size), rng)

    def pick(self, fitness: ArrayLike, draws: Array) -> Array:
        winners = comparable(fitness)[draws].argmax(axis=1)
        return from_each_row(draws, winners)
