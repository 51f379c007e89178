"""Selection: who becomes a parent. Larger fitness is better, and NaN is worst."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .kernels import Array, comparable, shares, shortfall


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

    def draw(self, size: int, n: int, rng: np.random.Generator) -> Array:
        """The random choices for n picks out of `size` individuals, a row for each."""
        return rng.random(n)

    def pick(self, fitness: ArrayLike, draws: Array) -> Array:
        return spin(self.probabilities(fitness), draws)

    def __call__(self, fitness: Sequence[float] | Array, n: int, rng: np.random.Generator) -> Array:
        return self.pick(fitness, self.draw(len(fitness), n, rng))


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

    def probabilities(self, fitness: ArrayLike) -> Array:
        fitness = comparable(fitness)
        return shares(fitness, self.shift(fitness))

    def shift(self, fitness: ArrayLike) -> float:
        """What is added to every fitness before the wheel is laid out."""
        return shortfall(np.asarray(fitness, dtype=float))


@dataclass(frozen=True)
class StochasticUniversal(Roulette):
    """The roulette wheel, spun once with n evenly spaced pointers (Baker 1987).

    Everyone gets their expected count, rounded up or down.

    >>> np.bincount(StochasticUniversal()([7, 2, 1], 10, np.random.default_rng()))
    array([7, 2, 1])
    """

    def draw(self, size: int, n: int, rng: np.random.Generator) -> Array:
        pointers = np.minimum((rng.random() + np.arange(n)) / n, 1 - 2**-53)
        rng.shuffle(pointers)  # Neighbours mate, and in wheel order they would be copies of each other.
        return pointers
