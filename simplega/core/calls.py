"""Calling the user's functions, and checking what they return."""

from __future__ import annotations

import numbers
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .checks import name_of
from .constraints import REMEDY
from .space import Space


class Returned(NamedTuple):
    """For each function, its value for each individual reached; and the error that ended the batch."""

    values: list[Any]
    error: BaseException | None = None


def takes_population(function: Callable[..., Any]) -> bool:
    """The objectives that `Cases` makes take a whole population, whether or not `vectorized` is set."""
    return getattr(function, "takes_population", False)


class Caller:
    """Calls functions on a batch of genomes. Each function gets its own decoded copy, free to edit."""

    def __init__(self, functions: Sequence[Callable[..., Any]], space: Space, vectorized: bool) -> None:
        self.functions, self.space, self.vectorized = functions, space, vectorized
        self.batched = [vectorized or takes_population(function) for function in functions]

    def one_by_one(self, function: Callable[..., Any], genomes: Array) -> Iterable[Any]:
        """The function's value for each genome. It is called as the values are read."""
        solutions = self.space.decode_each(genomes)
        return (function(**solution) for solution in solutions) if self.space.named else map(function, solutions)

    def all_at_once(self, function: Callable[..., Any], batch: Any, count: int) -> Any:
        values = function(**batch) if self.space.named else function(batch)
        if not hasattr(values, "__len__") or getattr(values, "ndim", 1) == 0 or len(values) != count:
            raise ValueError(
                f"With vectorized=True, {name_of(function)} gets {count} individuals, one per row, and "
                f"must return one row for each; it returned {_shape_of(values)}. Reduce with axis=1, "
                "join several results with np.column_stack, or leave vectorized out."
            )
        return values if isinstance(values, list) else np.array(values)

    def _columns(self, genomes: Array) -> list[Any]:
        batch = self.space.decode_all(genomes) if any(self.batched) else None
        # Copying is quicker than decoding again, and the last function can have the original.
        return [
            self.all_at_once(function, batch if number == len(self.functions) else _copy(batch), len(genomes))
            if batched
            else self.one_by_one(function, genomes)
            for number, (function, batched) in enumerate(zip(self.functions, self.batched), start=1)
        ]

    def __call__(self, genomes: Array, deadline: float | None = None) -> Returned:
        """Stops early at an error or the deadline, keeping the values of those who were finished."""
        rows: list[Any] = []
        error = None
        try:
            columns = self._columns(genomes)
            if all(self.batched):
                return Returned(columns)
            # Zipping calls all the functions on one individual before moving to the next.
            individuals = zip(*columns) if len(columns) > 1 else columns[0]
            rows.extend(individuals if deadline is None else _until(deadline, individuals))
            if len(rows) < len(genomes) and (deadline is None or time.time() < deadline):
                raise RuntimeError("The objective or a constraint raised StopIteration.")
        except (Exception, KeyboardInterrupt) as caught:
            error = caught
        if len(self.functions) == 1:
            return Returned([rows], error)
        return Returned([[row[number] for row in rows] for number in range(len(self.functions))], error)


def _copy(batch: Any) -> Any:
    if isinstance(batch, dict):
        return {name: column.copy() for name, column in batch.items()}
    return batch.copy() if isinstance(batch, np.ndarray) else batch  # Programs cannot be edited.


def _until(deadline: float, values: Iterable[Any]) -> Iterable[Any]:
    for value in values:
        yield value
        if time.time() >= deadline:
            return


def _shape_of(values: Any) -> str:
    if isinstance(values, list | tuple):
        return f"a {type(values).__name__} of length {len(values)}"
    return f"shape {values.shape}" if getattr(values, "ndim", 0) else f"the single value {values!r:.40}"


def as_numbers(values: Any, role: str, function: Any, genomes: Array, space: Space) -> Array:
    """What one function returned, as floats: a vector for an "objective", and otherwise a matrix."""
    try:
        array = np.asarray(values)
    except ValueError:  # The rows differ in length.
        array = np.empty(0, dtype=object)
    kinds, most_axes = "iuf" if role == "constraint" else "biuf", 1 if role == "objective" else 2
    if array.dtype.kind not in kinds or array.ndim > most_axes or not array.size:
        for value, solution in zip(values, space.decode_each(genomes)):
            if fault := _fault(value, values[0], role):
                raise TypeError(f"{name_of(function)} returned {value!r:.80} for x = {solution!s:.200}. {fault}")
    array = array.astype(float, copy=False)
    return array if role == "objective" else array.reshape(len(array), -1)


def _fault(value: Any, first: Any, role: str) -> str | None:
    several = isinstance(value, list | tuple | np.ndarray) and getattr(value, "ndim", 1) > 0
    if several and role == "objective":
        return "An objective must return one number. If you mean several objectives, wrap it: Pareto(function)."
    items = list(value) if several else [value]
    if role == "constraint" and any(isinstance(item, bool | np.bool_) for item in items):
        return f"True or False does not say how far off a solution is. {REMEDY}"
    if not items or not all(
        isinstance(item, numbers.Number) and not isinstance(item, complex | np.complexfloating) for item in items
    ):
        return "It must return a real number; return float('nan') where it is undefined."
    if np.shape(value) != np.shape(first):
        return "It must return the same count of numbers every time."
    if any(isinstance(item, int) and item.bit_length() > 1023 for item in items):
        return "That is too large for a float; return its logarithm."
    return None
