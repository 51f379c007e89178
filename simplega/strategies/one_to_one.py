"""Selection and replacement for a population in which everyone competes only with their own child."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..core.kernels import Array, comparable
from ..core.replacement import Candidates, Replacement
from ..core.selection import Selection


@dataclass(frozen=True)
class Everyone(Selection):
    """Make each individual a parent in turn, which leaves all the selection pressure to replacement."""

    def probabilities(self, fitness: ArrayLike) -> Array:
        size = len(comparable(fitness))
        return np.full(size, 1 / size)

    def draw(self, size: int, n: int, rng: np.random.Generator) -> Array:
        first = 0 if n >= size else rng.integers(size)  # A small pool must not always be the same few.
        return np.arange(first, first + n) % size

    def pick(self, fitness: ArrayLike, draws: Array) -> Array:
        return draws


@dataclass(frozen=True)
class Shuffled(Everyone):
    """Everyone is a parent once, and mates at random."""

    def draw(self, size: int, n: int, rng: np.random.Generator) -> Array:
        return np.concatenate([rng.permutation(size) for _ in range(0, n, size)])[:n]


@dataclass(frozen=True)
class OneToOne(Replacement):
    """Each child replaces its own parent if it is no worse, so good genes spread slowly."""

    def survivors(self, candidates: Candidates, rng: np.random.Generator) -> Array:
        parents, children, mothers, _ = candidates
        survivors = np.arange(len(parents))
        winners = (children >= parents[mothers[: len(children)]]).nonzero()[0]
        # Where one parent has several such children, the fittest is written last.
        winners = winners[children[winners].argsort(kind="stable")]
        survivors[mothers[winners]] = len(parents) + winners
        return survivors
