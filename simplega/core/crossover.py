"""Crossover for chromosomes of fixed length: two parents exchange some of their positions."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .bits import coin_flips
from .checks import check_probability, check_whole
from .kernels import Array
from .run import Run, SpaceT
from .selection import random_below
from .space import Space
from .variation import Operator


class MaskCrossover(Operator[SpaceT]):
    """Each child has its mate's symbol where a mask has 1, and its own parent's elsewhere."""

    parents = 2

    @abstractmethod
    def mask(self, choices: Array, space: SpaceT) -> Array:
        """One row for each pair."""

    def check(self, space: Space) -> None:
        super().check(space)
        if not space.has_free_positions:
            raise ValueError(f"{self!r} would lose items of an order. Use OrderCrossover() or PartiallyMapped().")
        if not space.length:
            raise ValueError(f"{self!r} needs chromosomes of fixed length. Leave it out to get this space's own.")

    def apply(self, genomes: Array, choices: Array, space: SpaceT) -> Array:
        mask = self.mask(choices, space)
        return exchange(genomes, mask if space.carriers is None else mask.take(space.carriers, axis=1))


@dataclass(frozen=True)
class NPoint(MaskCrossover[Space]):
    """Cut both parents at the same `points` places, and exchange every second piece.

    One point, cutting after position k, gives mother[:k] + father[k:] and father[:k] + mother[k:].

    >>> parents = np.array([[0, 1, 1, 0, 1], [1, 1, 0, 0, 0]])
    >>> exchange(parents, after_odd_cuts(np.array([[4]]), length=5))
    array([[0, 1, 1, 0, 0],
           [1, 1, 0, 0, 1]])
    """

    points: int = 1

    def __post_init__(self) -> None:
        check_whole("The number of crossover points", self.points, 1)

    def check(self, space: Space) -> None:
        super().check(space)
        if self.points >= space.length:
            raise ValueError(f"A length of {space.length} has no room for {self!r}. Use fewer points, or Uniform().")

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        return different_cuts(len(genomes) // 2, self.points, run.space.length, run.rng)

    def mask(self, choices: Array, space: Space) -> Array:
        return after_odd_cuts(choices, space.length)

    def explain(self, choices: Array, index: int, space: Space) -> str:
        return "cut after " + ", ".join(map(str, sorted(choices[index // 2])))


@dataclass(frozen=True)
class Uniform(MaskCrossover[Space]):
    """Exchange each position on its own, with probability `swap_rate`.

    >>> exchange(np.array([[0, 0, 0, 0], [1, 1, 1, 1]]), mask=np.array([[1, 0, 0, 1]]))
    array([[1, 0, 0, 1],
           [0, 1, 1, 0]])
    """

    swap_rate: float = 0.5

    def __post_init__(self) -> None:
        check_probability("Uniform's swap_rate", self.swap_rate)

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        shape = (len(genomes) // 2, run.space.length)
        if self.swap_rate == 0.5:
            return coin_flips(shape, run.rng)
        return (run.rng.random(shape, dtype=np.float32) < self.swap_rate).view(np.uint8)

    def mask(self, choices: Array, space: Space) -> Array:
        return choices

    def explain(self, choices: Array, index: int, space: Space) -> str:
        return "mask " + "".join(map(str, choices[index // 2]))


def exchange(pairs: Array, mask: Array) -> Array:
    """Rows 0 and 1, 2 and 3, ... swap what their mask marks, in place. It needs no branch, as a ^ (a ^ b) is b."""
    difference = pairs[0::2] ^ pairs[1::2]
    difference *= mask
    pairs[0::2] ^= difference
    pairs[1::2] ^= difference
    return pairs


def different_cuts(pairs: int, points: int, length: int, rng: np.random.Generator) -> Array:
    """For each pair, `points` different places from 1 to `length - 1`, all sets equally likely (Floyd's method)."""
    if points == 1:
        return random_below(length - 1, (pairs, 1), rng) + 1
    lasts = np.arange(length - points, length)
    cuts = random_below(lasts[:, None], (points, pairs), rng) + 1
    is_cut, starts = np.zeros(pairs * length, dtype=bool), np.arange(pairs) * length
    for cut, last in zip(cuts, lasts.tolist()):
        cut[is_cut.take(starts + cut)] = last
        is_cut.put(starts + cut, True)
    return cuts.T


def after_odd_cuts(cuts: Array, length: int) -> Array:
    """For each row of cuts, 1 at the positions that have an odd count of cuts before them."""
    if cuts.shape[1] == 1:
        return _tails(length)[cuts[:, 0]]
    pieces = np.diff(np.sort(cuts, axis=1), prepend=0, append=length)
    sides = np.broadcast_to(np.arange(pieces.shape[1]) % 2, pieces.shape).astype(np.uint8)
    return sides.repeat(pieces.ravel()).reshape(len(cuts), length)


@lru_cache(maxsize=16)
def _tails(length: int) -> Array:
    """Row k is k zeros followed by ones. The rows are views of one strip, so they cost no memory."""
    strip = np.repeat(np.array([0, 1], dtype=np.uint8), length)
    return np.lib.stride_tricks.sliding_window_view(strip, length)[::-1]
