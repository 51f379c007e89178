"""Bit-flip mutations for sparse subsets, such as a knapsack's."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.bits import BitSpace
from ..core.checks import check_probability
from ..core.kernels import Array, successes
from ..core.mutation import Flips
from ..core.run import Run

#: The ones, or the zeros, count as at least this share of the string, or the last few would flip in every child.
RAREST_SHARE = 1 / 200
#: The share of children that `DensityShift` changes: enough to find the way, and few enough to cost little.
SHIFTED_SHARE = 0.2


@dataclass(frozen=True)
class BalancedFlip(Flips):
    """As many flips as `BitFlip` makes, but half among the ones and half among the zeros.

    In a subset of 50 items out of 1,000, plain flips nearly always add an item. These drop one as often.
    """

    per_bit_rate: float | None = None

    def __post_init__(self) -> None:
        check_probability("BalancedFlip's per_bit_rate", 0 if self.per_bit_rate is None else self.per_bit_rate)

    def draw(self, genomes: Array, run: Run[BitSpace]) -> Array:
        length = run.space.length
        flips = 1 if self.per_bit_rate is None else self.per_bit_rate * length
        ones = genomes.sum(axis=1, dtype=np.uint32)
        rates = flips / 2 / np.maximum(np.column_stack([length - ones, ones]), max(length * RAREST_SHARE, 2))
        # Draw at the highest rate, then thin each candidate down to its own.
        highest = min(rates.max(), 1.0)
        candidates = successes(genomes.size, highest, run.rng)
        own = rates[candidates // length, genomes.ravel()[candidates]]
        return candidates[run.rng.random(len(candidates)) * highest < own]


@dataclass(frozen=True)
class DensityShift(Flips):
    """While nobody is feasible, flip up to half of the ones, or of the zeros, in one child out of five.

    A random string is half ones. If only strings with 1% ones are feasible, single flips take too long.
    """

    def draw(self, genomes: Array, run: Run[BitSpace]) -> Array:
        if run.population.feasible.any():
            return np.arange(0)
        rows = np.flatnonzero(run.rng.random(len(genomes)) < SHIFTED_SHARE)
        kinds, shares = run.rng.random((2, len(rows), 1))
        flips = (genomes[rows] == (kinds < 0.5)) & (run.rng.random((len(rows), run.space.length)) < shares / 2)
        row, column = flips.nonzero()
        return rows[row] * run.space.length + column
