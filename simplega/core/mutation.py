"""Bit-flip mutation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .bits import BitSpace
from .checks import check_probability
from .kernels import Array
from .run import Run
from .variation import Operator


class Flips(Operator[BitSpace]):
    """A mutation whose choices are the bits to flip, counting through the whole pool from 0."""

    works_on = BitSpace

    def apply(self, genomes: Array, choices: Array, space: BitSpace) -> Array:
        genomes.put(choices, genomes.take(choices) ^ 1)
        return genomes

    def explain(self, choices: Array, index: int, space: BitSpace) -> str:
        own = choices[choices // space.length == index] % space.length + 1
        return "flip " + ", ".join(map(str, own)) if len(own) else ""


@dataclass(frozen=True)
class BitFlip(Flips):
    """Flip each bit on its own with probability p = `per_bit_rate`; by default 1/L, one bit per chromosome.

    A chromosome of L bits changes with probability 1 - (1 - p)**L. Above 0.1, the GA is little better than chance.

    >>> from simplega.core.bits import Bits
    >>> BitFlip().apply(np.array([[1, 1, 0, 1, 1]]), choices=np.array([2]), space=Bits(5))
    array([[1, 1, 1, 1, 1]])
    """

    per_bit_rate: float | None = None

    def __post_init__(self) -> None:
        check_probability("BitFlip's per_bit_rate", 0 if self.per_bit_rate is None else self.per_bit_rate)

    def draw(self, genomes: Array, run: Run[BitSpace]) -> Array:
        rate = 1 / run.space.length if self.per_bit_rate is None else self.per_bit_rate
        return successes(genomes.size, rate, run.rng)


def successes(trials: int, probability: float, rng: np.random.Generator) -> Array:
    """Which of many independent trials succeed. The gaps between successes are geometric, so it draws only those."""
    if probability < 1e-15:  # As good as never, and the gaps would overflow.
        return np.arange(0)
    expected = trials * probability
    enough = int(expected + 3 * expected**0.5) + 3  # Three standard deviations over, so one batch nearly always does.
    gaps = rng.geometric(probability, enough)
    gaps[0] -= 1  # Trials count from 0.
    positions = np.add.accumulate(gaps)
    while positions.item(-1) < trials:
        positions = np.append(positions, positions[-1] + rng.geometric(probability, enough).cumsum())
    return positions[: positions.searchsorted(trials)]
