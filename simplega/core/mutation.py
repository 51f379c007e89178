"""Bit-flip mutation."""

from __future__ import annotations

from dataclasses import dataclass

from .bits import BitSpace
from .checks import check_probability
from .kernels import Array, successes
from .run import Run
from .variation import Operator


class Flips(Operator[BitSpace]):
    """A mutation whose choices are the bits to flip, counting through the whole pool from 0."""

    works_on = BitSpace

    def apply(self, genomes: Array, choices: Array, space: BitSpace) -> Array:
        bits = genomes.take(choices)
        genomes.put(choices, 1 - bits)
        return genomes

    def explain(self, choices: Array, index: int, space: BitSpace) -> str:
        own = choices[choices // space.length == index] % space.length + 1
        return "flip " + ", ".join(map(str, own)) if len(own) else ""


@dataclass(frozen=True)
class BitFlip(Flips):
    """Flip each bit on its own with probability p = `per_bit_rate`; by default 1/L, one bit per chromosome.

    A chromosome of L bits changes with probability 1 - (1 - p)**L. Above 0.1, the GA is little better than chance.

    >>> import numpy as np
    >>> from simplega.core.bits import Bits
    >>> BitFlip().apply(np.array([[1, 1, 0, 1, 1]]), choices=np.array([2]), space=Bits(5))
    array([[1, 1, 1, 1, 1]])
    """

    per_bit_rate: float | None = None

    def __post_init__(self) -> None:
        check_probability("BitFlip's per_bit_rate", 0 if self.per_bit_rate is None else self.per_bit_rate)

    def draw(self, genomes: Array, run: Run[BitSpace]) -> Array:
        """One trial for each bit: those for which `random() < p` are flipped."""
        p = 1 / run.space.length if self.per_bit_rate is None else self.per_bit_rate
        return successes(trials=genomes.size, probability=p, rng=run.rng)
