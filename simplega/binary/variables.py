"""Variables. Each numbers its values 0, 1, ... `last`, and a gene holds that number in `length` bits."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import check_number, check_whole, is_number

DEFAULT_REAL_BITS = 32
MAX_VARIABLE_BITS = 1000


class Variable(ABC):
    gray: bool

    @property
    @abstractmethod
    def last(self) -> int:
        """The number of the last value."""

    @property
    def length(self) -> int:
        """Bits in the gene."""
        return max(self.last.bit_length(), 1)

    @abstractmethod
    def numbers_of(self, values: Sequence[Any]) -> Array:
        """The number of each value."""

    def encode(self, value: Any) -> str:
        """The gene for a value; for a real number, for the nearest that can be coded."""
        from .chromosome import Chromosome

        return Chromosome(self).encode(value)

    def decode(self, bits: str | Sequence[int] | Array) -> Any:
        """The value that a gene stands for."""
        from .chromosome import Chromosome

        return Chromosome(self).decode(bits)

    def _refuse(self, value: Any) -> ValueError:
        return ValueError(f"{value!r:.80} is not a value of {self!r:.200}.")


@dataclass(frozen=True)
class Integer(Variable):
    """A whole number from `low` to `high`, both included, coded as its distance from `low`.

    Where the bits have more codes than there are values, the spare codes count back down from `high`.

    >>> Integer(0, 31).encode(11), Integer(0, 31).decode("11001")
    ('01011', 25)
    >>> [Integer(1, 6).decode(bits) for bits in ("101", "110", "111")]
    [6, 6, 5]
    """

    low: int
    high: int
    gray: bool = False

    def __post_init__(self) -> None:
        check_whole("Integer's low", self.low, -math.inf)
        check_whole("Integer's high", self.high, self.low)
        check_whole("The bits of one Integer", self.length, 1, MAX_VARIABLE_BITS)

    @property
    def last(self) -> int:
        return int(self.high) - int(self.low)

    def numbers_of(self, values: Sequence[Any]) -> Array:
        for value in values:
            if not is_number(value) or not self.low <= value <= self.high or value % 1:
                raise self._refuse(value)
        return np.array([int(value) - int(self.low) for value in values], dtype=object)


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
        if self.precision is not None:
            check_number("Real's precision", self.precision)
            if self.precision <= 0 or self.bits is not None:
                raise ValueError("Give Real either a positive precision or its bits; each fixes the other.")
        check_whole("The bits of one Real", self.length, 1, MAX_VARIABLE_BITS)

    @property
    def length(self) -> int:
        if self.precision is None:
            return DEFAULT_REAL_BITS if self.bits is None else self.bits
        # Decimal fractions, as they were typed: in binary, 0.7 / 0.1 is not quite 7.
        low, high, precision = (Fraction(str(number)) for number in (self.low, self.high, self.precision))
        return math.ceil((high - low) / precision).bit_length()

    @property
    def last(self) -> int:
        return 2 ** int(self.length) - 1

    def numbers_of(self, values: Sequence[Any]) -> Array:
        for value in values:
            if not is_number(value) or not self.low <= value <= self.high:
                raise self._refuse(value)
        last, shares = self.last, (np.array(values, dtype=float) - self.low) / (self.high - self.low)
        return np.array([min(round(share * last), last) for share in shares.tolist()], dtype=object)


@dataclass(frozen=True)
class Choice(Variable):
    """One of the `options`, coded by its place in the list. Spare codes count back down from the last.

    >>> Choice(["red", "green", "blue"]).decode("10")
    'blue'
    """

    options: Sequence[Any]
    gray: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.options, set | frozenset):
            raise TypeError("A set's order changes from run to run. Give Choice a list, such as sorted(options).")
        options: Any = self.options
        object.__setattr__(self, "options", tuple(options.tolist() if isinstance(options, np.ndarray) else options))
        if not self.options:
            raise ValueError("Choice needs at least one option.")

    @property
    def last(self) -> int:
        return len(self.options) - 1

    def numbers_of(self, values: Sequence[Any]) -> Array:
        return np.array([self._place_of(value) for value in values], dtype=object)

    def _place_of(self, value: Any) -> int:
        """1, 1.0 and True are equal, so an option of the value's own type comes first."""
        with suppress(ValueError):  # An array cannot be compared this way.
            if type(self.options[place := self.options.index(value)]) is type(value):
                return place
        places = [place for place, option in enumerate(self.options) if _are_equal(option, value)]
        if not places:
            raise self._refuse(value)
        return next((place for place in places if type(self.options[place]) is type(value)), places[0])


def _are_equal(option: Any, value: Any) -> bool:
    if isinstance(option, np.ndarray) or isinstance(value, np.ndarray):
        return np.array_equal(option, value)
    return option is value or (option == value) is True or (option == value) is np.True_
