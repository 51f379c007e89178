"""Selection: who becomes a parent.

A selection is any callable `(fitness, n, rng) -> indices`. Larger fitness is better, and NaN is worst.
The built-in ones can also state their `probabilities`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Array, random_below
from .checks import check_number, check_whole

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def comparable(fitness: ArrayLike) -> Array:
    """Fitness as floats, with minus infinity in place of NaN so that it loses every comparison."""
    return np.fmax(fitness, -np.inf, dtype=float)


def spin(probabilities: Array, pointers: Array) -> Array:
    """The slice of the wheel that each pointer, a number in [0, 1), falls in.

    >>> spin(np.array([0.25, 0.75]), np.array([0.1, 0.3, 0.9]))
    array([0, 1, 1])
    """
    edges = probabilities.cumsum()
    return edges.searchsorted(pointers * edges[-1], side="right")


class Selection(ABC):
    """Unless it says otherwise, a selection spins a wheel once for every pick."""

    @abstractmethod
    def probabilities(self, fitness: ArrayLike) -> Array:
        """Each individual's chance of being any one pick."""

    def __call__(self, fitness: ArrayLike, n: int, rng: np.random.Generator) -> Array:
        return spin(self.probabilities(fitness), rng.random(n))


@dataclass(frozen=True)
class Roulette(Selection):
    """Pick in proportion to fitness: p(i) = f(i) / sum of f.

    A wheel has no negative slices, so if any fitness is negative, the lowest is first
    subtracted from all. Otherwise the values are used as they are.

    >>> Roulette().probabilities([1.0, 3.0])
    array([0.25, 0.75])
    >>> Roulette().probabilities([-4.0, -3.0, -1.0])
    array([0.  , 0.25, 0.75])
    """

    def shift(self, fitness: ArrayLike) -> float:
        """What is added to every fitness before the wheel is laid out."""
        values = np.asarray(fitness, dtype=float)
        return abs(float(values.min(initial=0.0, where=np.isfinite(values))))

    def probabilities(self, fitness: ArrayLike) -> Array:
        values = comparable(fitness)
        best, shift = values.max(), self.shift(values)
        if abs(best) == np.inf or best == -shift:
            slices = values == best  # Proportions mean nothing here, so the best share the wheel.
        else:
            unit = max(best, shift)  # Dividing first keeps the sum finite.
            slices = np.maximum(values / unit + shift / unit, 0)
        return slices / slices.sum()


@dataclass(frozen=True)
class StochasticUniversal(Roulette):
    """The roulette wheel, spun once with n evenly spaced pointers (Baker 1987).

    Everyone gets their expected count, rounded up or down.

    >>> np.bincount(StochasticUniversal()([7, 2, 1], 10, np.random.default_rng()))
    array([7, 2, 1])
    """

    def __call__(self, fitness: ArrayLike, n: int, rng: np.random.Generator) -> Array:
        pointers = np.minimum((rng.random() + np.arange(n)) / n, 1 - 2**-53)
        picks = spin(self.probabilities(fitness), pointers)
        rng.shuffle(picks)  # Neighbours mate, and in wheel order they would be copies of each other.
        return picks


class OrdinalSelection(Selection):
    """A selection that looks only at the order of fitness. Tied individuals share their chances."""

    @abstractmethod
    def chance_of_worst(self, k: Array, size: int) -> Array:
        """The chance that a pick is one of the k worst in a population of this size."""

    def probabilities(self, fitness: ArrayLike) -> Array:
        values = comparable(fitness)
        in_order = np.sort(values)
        worse, no_better = in_order.searchsorted(values, "left"), in_order.searchsorted(values, "right")
        cumulative = self.chance_of_worst(np.arange(len(values) + 1.0), len(values))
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

    def chance_of_worst(self, k: Array, size: int) -> Array:
        if size == 1:
            return k
        return k / size * (2 - self.pressure + (self.pressure - 1) * (k - 1) / (size - 1))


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

    def chance_of_worst(self, k: Array, size: int) -> Array:
        return (self.base ** (size - k) - self.base**size) / (1 - self.base**size)


@dataclass(frozen=True)
class Truncation(OrdinalSelection):
    """Pick evenly from the best `share` of the population, which is never less than one individual.

    >>> Truncation(0.5).probabilities([4, 1, 3, 2])
    array([0.5, 0. , 0.5, 0. ])
    """

    share: float = 0.5

    def __post_init__(self) -> None:
        check_number("Truncation's share", self.share, 0, 1)

    def chance_of_worst(self, k: Array, size: int) -> Array:
        kept = max(1, round(self.share * size))
        return np.maximum(k - (size - kept), 0) / kept


@dataclass(frozen=True)
class Tournament(OrdinalSelection):
    """Pick the fittest of `size` individuals drawn with replacement.

    The winner is one of the k worst of N with probability (k / N)**size,
    so a larger tournament means more selection pressure.

    >>> Tournament(2).probabilities([1.0, 5.0])
    array([0.25, 0.75])
    """

    size: int = 2

    def __post_init__(self) -> None:
        check_whole("A tournament's size", self.size, 1, 100_000)

    def chance_of_worst(self, k: Array, size: int) -> Array:
        return (k / size) ** self.size

    def __call__(self, fitness: ArrayLike, n: int, rng: np.random.Generator) -> Array:
        values = comparable(fitness)
        entrants = random_below(len(values), (n, self.size), rng)
        winners = values.take(entrants).argmax(axis=1)
        return entrants.take(winners + np.arange(0, entrants.size, self.size))


@dataclass(frozen=True)
class InverseTournament(Tournament):
    """Pick the least fit of `size` individuals: the one that a steady-state GA replaces.

    >>> InverseTournament(2).probabilities([1.0, 5.0])
    array([0.75, 0.25])
    """

    def probabilities(self, fitness: ArrayLike) -> Array:
        return super().probabilities(-comparable(fitness))

    def __call__(self, fitness: ArrayLike, n: int, rng: np.random.Generator) -> Array:
        return super().__call__(-comparable(fitness), n, rng)


@dataclass(frozen=True)
class Everyone(Selection):
    """Make each individual a parent in turn, which leaves all the selection pressure to replacement."""

    def probabilities(self, fitness: ArrayLike) -> Array:
        size = len(comparable(fitness))
        return np.full(size, 1 / size)

    def __call__(self, fitness: ArrayLike, n: int, rng: np.random.Generator) -> Array:
        size = len(comparable(fitness))
        first = 0 if n >= size else rng.integers(size)  # A small pool must not always be the same few.
        return np.arange(first, first + n) % size
