"""A variable that is one of a list of options."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.encoding import Formula, Variable
from ..core.kernels import Array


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
        options = self.options.tolist() if isinstance(self.options, np.ndarray) else self.options
        object.__setattr__(self, "options", tuple(options))
        if not self.options:
            raise ValueError("Choice needs at least one option.")
        self._set_length(max(self.last.bit_length(), 1))

    @property
    def last(self) -> int:
        return len(self.options) - 1

    @property
    def is_ordered(self) -> bool:
        """Whether neighbouring options are neighbouring numbers."""
        values = self._as_array
        return values.dtype != object and bool((np.diff(values) > 0).all() or (np.diff(values) < 0).all())

    @property
    def formula(self) -> Formula:
        return self._looked_up, []

    def _looked_up(self, k: Array) -> Array:
        return self._as_array[k.astype(np.intp, copy=False)]

    @cached_property
    def _as_array(self) -> Array:
        return _option_array(self.options)

    def decode_each(self, genomes: Array) -> Iterable[Any]:
        return self.options_at(self.coding.numbers(genomes)[:, 0])

    def options_at(self, numbers: Array) -> list[Any]:
        return [self.options[number] for number in numbers.tolist()]

    def is_chromosome(self, given: Any) -> bool:
        return isinstance(given, str) and self.number_of(given) is None

    def number_of(self, value: Any) -> int | None:
        """1, 1.0 and True are equal, so an option of the value's own type comes first."""
        with suppress(ValueError):  # An array cannot be compared this way.
            if type(self.options[place := self.options.index(value)]) is type(value):
                return place
        places = [place for place, option in enumerate(self.options) if _are_equal(option, value)]
        return next(iter([place for place in places if type(self.options[place]) is type(value)] or places), None)


def _are_equal(option: Any, value: Any) -> bool:
    if isinstance(option, np.ndarray) or isinstance(value, np.ndarray):
        return np.array_equal(option, value)
    equal = option is value or option == value
    return isinstance(equal, bool | np.bool_) and bool(equal)


def _option_array(options: Sequence[Any]) -> Array:
    """Numbers make a numeric array, which arithmetic can use; anything else is kept as it is."""
    kinds = {np.dtype(type(each)).kind if isinstance(each, int | float | np.number) else "O" for each in options}
    if kinds <= set("iuf") and all(abs(each) < 2**53 for each in options) and not _has_twins(options):
        return np.array(options, dtype=float if "f" in kinds else np.int64)
    return np.fromiter(options, dtype=object, count=len(options))


def _has_twins(options: Sequence[Any]) -> bool:
    """1 and 1.0 are different options, as they are to scikit-learn, and a numeric array would make them one."""
    return len(set(options)) < len({(type(option), option) for option in options})
