"""Bit-flip mutation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, successes
from ..core.checks import check_probability
from ..core.run import Run
from ..core.variation import Operator
from .space import BitSpace


class Flips(Operator):
    """A mutation whose choices are the bits to flip, counting through the whole pool from 0."""

    works_on = BitSpace

    def apply(self, genomes: Array, choices: Array, space: BitSpace) -> Array:
        bits = genomes.ravel()
        bits[choices] ^= 1
        return bits.reshape(genomes.shape)

    def explain(self, choices: Array, index: int, space: BitSpace) -> str:
        own = choices[choices // space.length == index] % space.length + 1
        return "flip " + ", ".join(map(str, own)) if len(own) else ""


@dataclass(frozen=True)
class BitFlip(Flips):
    """Flip each bit on its own with probability `per_bit_rate`; by default 1/L, one bit per chromosome.

    A chromosome of L bits changes with probability 1 - (1 - per_bit_rate)**L.
    Above about 0.1, the GA is little better than random search.
    """

    per_bit_rate: float | None = None

    def __post_init__(self) -> None:
        if self.per_bit_rate is not None:
            check_probability("BitFlip's per_bit_rate", self.per_bit_rate)

    def draw(self, genomes: Array, run: Run) -> Array:
        rate = 1 / run.space.length if self.per_bit_rate is None else self.per_bit_rate
        return successes(genomes.size, rate, run.rng)


@dataclass(frozen=True)
class BalancedFlip(BitFlip):
    """As many flips as `BitFlip` makes, but half among the ones and half among the zeros.

    In a subset of 50 items out of 1,000, plain flips nearly always add an item. These drop one as often.
    """

    def draw(self, genomes: Array, run: Run) -> Array:
        length = run.space.length
        flips = 1 if self.per_bit_rate is None else self.per_bit_rate * length
        ones = genomes.sum(axis=1, dtype=np.uint32)
        # The floor keeps the last few of a kind from being flipped in every child.
        rates = flips / 2 / np.maximum(np.column_stack([length - ones, ones]), max(length / 200, 2))
        # Draw at the highest rate, then thin each candidate down to its own.
        highest = min(rates.max(), 1.0)
        candidates = successes(genomes.size, highest, run.rng)
        own = rates[candidates // length, genomes.ravel()[candidates]]
        return candidates[run.rng.random(len(candidates)) * highest < own]


@dataclass(frozen=True)
class DensityShift(Flips):
    """While nobody is feasible, flip many ones, or many zeros, in one child out of five.

    A random string is half ones. If only strings with 1% ones are feasible, single flips take too long.
    """

    def draw(self, genomes: Array, run: Run) -> Array:
        if run.population.feasible.any():
            return np.arange(0)
        rows = np.flatnonzero(run.rng.random(len(genomes)) < 0.2)
        kinds, shares = run.rng.random((2, len(rows), 1))
        flips = (genomes[rows] == (kinds < 0.5)) & (run.rng.random((len(rows), run.space.length)) < shares / 2)
        row, column = flips.nonzero()
        return rows[row] * run.space.length + column
