"""Crossover for chromosomes of fixed length: bit strings and GEP's."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from .arrays import Array, coin_flips, random_below
from .checks import check_probability, check_whole
from .space import Space
from .variation import Operator

if TYPE_CHECKING:
    from .run import Run


class MaskCrossover(Operator):
    """Two parents exchange the positions that a mask marks."""

    parents = 2

    @abstractmethod
    def mask(self, choices: Array, space: Any) -> Array:
        """One row for each pair, with 1 at the positions to exchange."""

    def check(self, space: Space) -> None:
        super().check(space)
        if not space.length:
            raise ValueError(f"{self!r} needs chromosomes of fixed length. Use SubtreeCrossover() on trees.")

    def apply(self, genomes: Array, choices: Array, space: Any) -> Array:
        # a ^ (a ^ b) is b, so this swaps the marked positions without a branch.
        difference = genomes[0::2] ^ genomes[1::2]
        difference *= space.exchanged(self.mask(choices, space))
        genomes ^= difference.repeat(2, axis=0)
        return genomes


@lru_cache(maxsize=16)
def _tail_masks(length: int) -> Array:
    """Row k is k zeros followed by ones. The rows are views of one strip, so they cost no memory."""
    strip = np.repeat(np.array([0, 1], dtype=np.uint8), length)
    return np.lib.stride_tricks.sliding_window_view(strip, length)[::-1]


@dataclass(frozen=True)
class NPoint(MaskCrossover):
    """Cut both parents at the same `points` places, and exchange every second piece.

    A cut at k falls after the k-th position. All sets of different cuts are equally likely.

    >>> parents = np.array([[0, 1, 1, 0, 1], [1, 1, 0, 0, 0]], dtype=np.uint8)
    >>> from simplega import Bits
    >>> NPoint(1).apply(parents, np.array([[4]]), Bits(5))
    array([[0, 1, 1, 0, 0],
           [1, 1, 0, 0, 1]], dtype=uint8)
    """

    points: int = 1

    def __post_init__(self) -> None:
        check_whole("The number of crossover points", self.points, 1)

    def check(self, space: Space) -> None:
        super().check(space)
        if self.points >= space.length:
            raise ValueError(
                f"{self!r} needs {self.points} places to cut, and a chromosome of length {space.length} "
                f"has {space.length - 1}. Use fewer points, or Uniform()."
            )

    def draw(self, genomes: Array, run: Run) -> Array:
        pairs, places = len(genomes) // 2, run.space.length - 1
        # Floyd's sampling without replacement: a draw that repeats becomes the last place allowed so far.
        cuts = random_below(places - self.points + 1, (pairs, 1), run.rng) + 1
        for last in range(places - self.points + 2, places + 1):
            cut = random_below(last, (pairs, 1), run.rng) + 1
            cut[(cuts == cut).any(axis=1)] = last
            cuts = np.concatenate([cuts, cut], axis=1)
        return cuts

    def mask(self, choices: Array, space: Space) -> Array:
        tails = _tail_masks(space.length)
        mask = tails[choices[:, 0]]
        for point in range(1, self.points):
            mask ^= tails[choices[:, point]]
        return mask

    def explain(self, choices: Array, index: int, space: Space) -> str:
        return "cut after " + ", ".join(map(str, sorted(choices[index // 2])))


@dataclass(frozen=True)
class Uniform(MaskCrossover):
    """Exchange each position on its own, with probability `swap_rate`."""

    swap_rate: float = 0.5

    def __post_init__(self) -> None:
        check_probability("Uniform's swap_rate", self.swap_rate)

    def draw(self, genomes: Array, run: Run) -> Array:
        shape = (len(genomes) // 2, run.space.length)
        if self.swap_rate == 0.5:
            return coin_flips(shape, run.rng)
        return (run.rng.random(shape, dtype=np.float32) < self.swap_rate).view(np.uint8)

    def mask(self, choices: Array, space: Space) -> Array:
        return choices

    def explain(self, choices: Array, index: int, space: Space) -> str:
        return "mask " + "".join(map(str, choices[index // 2]))
