"""Real numbers as genes: k counts the steps along a grid."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from .checks import check_number, is_number
from .encoding import Formula, Variable
from .kernels import Array, in_steps, on_log_grid

#: As many as a float has, so that the grid never decides an answer.
DEFAULT_REAL_BITS = 52


def real_value(k: Array, low: Array, high: Array, last: Array) -> Array:
    k = k.astype(float)
    value = low + k * ((high - low) / last)
    return np.where(k == last, high, np.minimum(value, high))  # Rounding must neither miss the top nor pass it.


@dataclass(frozen=True)
class Real(Variable):
    """A real number on an even grid: gene k of m bits stands for low + k * (high - low) / (2**m - 1).

    m is `bits`; or the fewest that make the grid's step at most `precision`; or else 52.
    With `log`, the grid is even in the logarithm. With `step`, k stands for exactly low + k * step.

    >>> x = Real(-1, 2, precision=1e-6)
    >>> x.length, x.decode("0" * 22), x.decode("1" * 22)
    (22, -1.0, 2.0)
    >>> Real(0, 20, step=0.1).decode(f"{123:08b}")
    12.3
    """

    low: float
    high: float
    precision: float | None = None
    bits: int | None = None
    gray: bool = False
    log: bool = field(default=False, kw_only=True)
    step: float | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        check_number("Real's low", self.low)
        check_number("Real's high", self.high)
        if not 0 < self.high - self.low < math.inf:
            raise ValueError(f"Real needs low < high, a finite way apart; it got {self.low} and {self.high}.")
        spacings = [each for each in (self.precision, self.step) if each is not None]
        if self.log and (self.low <= 0 or spacings):
            raise ValueError("Real(log=True) needs a low above 0, and takes bits but no precision or step.")
        if not spacings:
            return self._set_length(DEFAULT_REAL_BITS if self.bits is None else self.bits)
        check_number("Real's precision or step", spacings[0])
        if spacings[0] <= 0 or self.bits is not None or len(spacings) > 1:
            raise ValueError("Give Real either a positive precision, a step or its bits; each fixes the others.")
        if self.step and not self.last:
            raise ValueError(f"A step of {self.step} does not fit between {self.low} and {self.high}. Make it smaller.")
        self._set_length((self.last if self.step else math.ceil(self._steps_to(self.high, spacings[0]))).bit_length())

    def _steps_to(self, value: float, step: float) -> Fraction:
        return (_as_typed(value) - _as_typed(self.low)) / _as_typed(step)

    @property
    def last(self) -> int:
        # A step such as 1 / 3 was itself rounded, and its last value should not be lost to that.
        return (
            math.floor(self._steps_to(self.high, self.step) + Fraction(1, 10**9)) if self.step else 2**self.length - 1
        )

    @cached_property
    def formula(self) -> Formula:
        if self.step:
            return in_steps, _in_whole_parts(_as_typed(self.low), _as_typed(self.step), float(self.high))
        return on_log_grid if self.log else real_value, [*np.array([[self.low], [self.high], [self.last]], dtype=float)]

    def number_of(self, value: Any) -> int | None:
        if not is_number(value) or not self.low <= value <= self.high:
            return None
        if self.step:
            return min(round(self._steps_to(float(value), self.step)), self.last)
        low, place, high = map(math.log if self.log else float, (self.low, value, self.high))
        return min(round((place - low) / (high - low) * self.last), self.last)

    def describe(self) -> dict[str, Any]:
        return {name: each for name, each in super().describe().items() if each or name not in ("log", "step")}


def _as_typed(number: float) -> Fraction:
    """A decimal fraction: in binary, 0.7 / 0.1 is not quite 7."""
    return Fraction(str(number))


def _in_whole_parts(low: Fraction, step: Fraction, high: float) -> list[Array]:
    unit = math.lcm(low.denominator, step.denominator)
    is_exact_in_floats = (abs(low) + abs(high) + 1) * unit < 2**53
    parts = np.array([[int(low * unit)], [int(step * unit)], [unit]], dtype=float if is_exact_in_floats else object)
    return [*parts, np.array([high])]
