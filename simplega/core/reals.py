"""Real numbers as genes: k counts the steps along a grid."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from .checks import check_number, is_number
from .encoding import Variable
from .kernels import Array

DEFAULT_REAL_BITS = 32


@dataclass(frozen=True)
class Real(Variable):
    """A real number on an even grid: gene k of m bits stands for low + k * (high - low) / (2**m - 1).

    m is `bits`; or the fewest that make the grid's step at most `precision`; or else 32.

    >>> x = Real(-1, 2, precision=1e-6)
    >>> x.length, x.decode("0" * 22), x.decode("1" * 22)
    (22, -1.0, 2.0)
    """

    low: float
    high: float
    precision: float | None = None
    bits: int | None = None
    gray: bool = False

    def __post_init__(self) -> None:
        check_number("Real's low", self.low)
        check_number("Real's high", self.high)
        if not 0 < self.high - self.low < math.inf:
            raise ValueError(f"Real needs low < high, a finite way apart; it got {self.low} and {self.high}.")
        if self.precision is None:
            return self._set_length(DEFAULT_REAL_BITS if self.bits is None else self.bits)
        check_number("Real's precision", self.precision)
        if self.precision <= 0 or self.bits is not None:
            raise ValueError("Give Real either a positive precision or its bits; each fixes the other.")
        # Decimal fractions, as they were typed: in binary, 0.7 / 0.1 is not quite 7.
        low, high, precision = (Fraction(str(number)) for number in (self.low, self.high, self.precision))
        self._set_length(math.ceil((high - low) / precision).bit_length())

    @property
    def last(self) -> int:
        return 2**self.length - 1

    @staticmethod
    def decoder(genes: Sequence[Real]) -> Callable[[Array], Array]:
        low, high, last = np.array([(gene.low, gene.high, gene.last) for gene in genes], dtype=float).T
        step = (high - low) / last
        return partial(_on_grid, low, step, None if (low + last * step == high).all() else (last, high))

    def number_of(self, value: Any) -> int | None:
        if not is_number(value) or not self.low <= value <= self.high:
            return None
        return min(round((float(value) - self.low) / (self.high - self.low) * self.last), self.last)


def _on_grid(low: Array, step: Array, top: tuple[Array, Array] | None, k: Array) -> Array:
    """`top` is the last number and its value, where rounding would otherwise miss that value or pass it."""
    k = k.astype(float)
    values = low + k * step
    return values if top is None else np.where(k == top[0], top[1], np.minimum(values, top[1]))
