"""Bit-flip mutation."""

from __future__ import annotations

from dataclasses import dataclass

from ..core.arrays import Array, successes
from ..core.checks import check_probability
from ..core.run import Run
from ..core.variation import Operator
from .space import BitSpace


@dataclass(frozen=True)
class BitFlip(Operator):
    """Flip each bit on its own with probability `per_bit_rate`; by default 1/L, one bit per chromosome.

    A chromosome of L bits changes with probability 1 - (1 - per_bit_rate)**L.
    Above about 0.1, the GA is little better than random search.
    """

    per_bit_rate: float | None = None
    works_on = BitSpace

    def __post_init__(self) -> None:
        if self.per_bit_rate is not None:
            check_probability("BitFlip's per_bit_rate", self.per_bit_rate)

    def draw(self, genomes: Array, run: Run) -> Array:
        """The bits to flip, counting through the whole pool from 0."""
        rate = 1 / run.space.length if self.per_bit_rate is None else self.per_bit_rate
        return successes(genomes.size, rate, run.rng)

    def apply(self, genomes: Array, choices: Array, space: BitSpace) -> Array:
        bits = genomes.ravel()
        bits[choices] ^= 1
        return bits.reshape(genomes.shape)

    def explain(self, choices: Array, index: int, space: BitSpace) -> str:
        own = choices[choices // space.length == index] % space.length + 1
        return "flip " + ", ".join(map(str, own)) if len(own) else ""
