"""The user's table, made ready: checked, weighted, in safe units, and split into the rows for each purpose."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import check_name, check_whole
from ..core.kernels import Array
from ..programs.cases import Cases
from ..programs.primitives import DIVIDE, MULTIPLY
from ..programs.program import Program
from ..tables.counters import row_counters
from .calculus import Interval, Nodes, substituted, with_digits
from .fitting import Sample
from .simplifying import simplified

MAX_COLUMNS = 2000
#: Rows for the search, for validation, and for the last fit of the constants. More would be slower, and little better.
SEARCH_ROWS, VALIDATION_ROWS, FINAL_ROWS = 2000, 4000, 20_000
#: This share is kept from the search, in a table of at least this many rows. Fewer would judge by luck.
VALIDATION_SHARE, ROWS_TO_VALIDATE = 0.15, 80
#: In a table with fewer rows, copies of a row are merged: they are no further evidence.
SMALL_TABLE = 200
#: A column beyond this many decades from 1 is rescaled, so that its powers can neither overflow nor vanish.
SAFE_DECADES = 12
#: A target whose largest value is this many times its smallest may be better fitted by relative errors.
MANY_DECADES = 100


class Accuracy(NamedTuple):
    r_square: float
    root_mean_square: float
    median_relative_error: float


@np.errstate(all="ignore")
def accuracy(predicted: Array, y: Array, weights: Array) -> Accuracy:
    predicted, y, weights = (each[weights > 0] for each in (predicted, y, weights / weights.max()))
    unit = np.abs(y).max() or 1.0
    errors, y = (predicted - y) / unit, y / unit
    squared = float(np.average(errors**2, weights=weights))
    variance = float(np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)) if np.ptp(y) else 0.0
    r_square = 1 - squared / variance if variance else float(squared < 1e-20)
    return Accuracy(r_square, math.sqrt(squared) * unit, float(np.median(np.where(errors == 0, 0, np.abs(errors / y)))))


class Samples(NamedTuple):
    """Under one way of weighing errors."""

    train: Sample
    validation: Sample | None
    final: Sample
    is_relative: bool


class Data:
    def __init__(
        self, X: Any, y: Any, names: Sequence[str] | None, weights: Any, keep: Collection[str], rng: np.random.Generator
    ) -> None:
        self.cases = cases = Cases(X, y, names)
        check_whole("The number of rows", len(cases), 2)
        check_whole("The number of columns", cases.X.shape[1], 1, MAX_COLUMNS)
        self.all_names = cases.names or tuple(f"x{column}" for column in range(cases.X.shape[1]))
        self.weights = _checked_weights(weights, len(cases))
        for name in (keep := [keep] if isinstance(keep, str) else keep):
            check_name("column to keep", name, self.all_names)
        self.counters = row_counters(cases.X, self.all_names, keep)
        columns = [at for at, name in enumerate(self.all_names) if name not in self.counters]
        self.names = tuple(self.all_names[at] for at in columns)
        X, y, weights, ends = _working_rows(cases.X, cases.y, self.weights, columns, rng)
        self.units = dict(zip(self.names, map(_unit_of, ends.T)))
        self.target_unit = _unit_of(y)
        divisors = np.array([*self.units.values()])
        self._rows = (X / divisors, y / self.target_unit, weights)
        self.box = dict(zip(self.names, _widened_box(*ends / divisors)))
        self.size = len(y)

    def samples(self) -> list[Samples]:
        """For absolute errors; and before that for relative ones, if the target spans decades."""
        y = self._rows[1]
        spans_decades = (np.sign(y) == np.sign(y[0])).all() and 0 < MANY_DECADES * np.abs(y).min() <= np.abs(y).max()
        return [self._weighed(is_relative) for is_relative in ((True, False) if spans_decades else (False,))]

    def _weighed(self, is_relative: bool) -> Samples:
        X, y, weights = self._rows
        logs = np.log(weights) / 2 - (np.log(np.abs(y)) if is_relative else 0)
        emphasis = np.exp(logs - logs.mean())  # With a geometric mean of 1, both kinds' likelihoods can be compared.

        def sample(rows: slice) -> Sample:
            return Sample(X[rows], y[rows], self.names, self.box, emphasis[rows])

        held_out = min(int(VALIDATION_SHARE * len(y)), VALIDATION_ROWS) if len(y) >= ROWS_TO_VALIDATE else 0
        validation = sample(slice(held_out)) if held_out else None
        return Samples(sample(slice(held_out, held_out + SEARCH_ROWS)), validation, sample(slice(None)), is_relative)

    def program(self, nodes: Nodes) -> Program:
        """In the user's own units."""
        if self.target_unit == 1 and {*self.units.values()} == {1}:
            return Program(nodes, self.all_names)
        nodes = substituted(nodes, {name: (DIVIDE, name, unit) for name, unit in self.units.items()})
        scaling = () if self.target_unit == 1 else (MULTIPLY, self.target_unit)
        plain = Program((*scaling, *nodes), self.all_names)
        box = {name: (low * self.units[name], high * self.units[name]) for name, (low, high) in self.box.items()}
        short = Program(with_digits(simplified(plain.nodes, box), 14), self.all_names)
        some = self.cases.X[:SEARCH_ROWS]
        return short if np.allclose(short.predict(some), plain.predict(some), rtol=1e-9, atol=0) else plain


def _checked_weights(weights: Any, rows: int) -> Array:
    weights = np.ones(rows) if weights is None else np.asarray(weights, dtype=float)
    if weights.shape != (rows,):
        raise ValueError(f"Give one weight for each of the {rows} rows; these have the shape {weights.shape}.")
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise ValueError("Weights must be finite, not negative, and not all zero. A weight of zero leaves its row out.")
    return weights


def _working_rows(
    X: Array, y: Array, weights: Array, columns: list[int], rng: np.random.Generator
) -> tuple[Array, Array, Array, Array]:
    """Those that count, in random order, and no more than will be used; and the ends of each column among all."""
    counted = (weights > 0)[:, None]
    ends = np.array([X.min(axis=0, where=counted, initial=np.inf), X.max(axis=0, where=counted, initial=-np.inf)])
    rows = np.flatnonzero(weights)
    if len(rows) >= SMALL_TABLE:
        rows = rng.permutation(rows)[:FINAL_ROWS]
        return X[rows][:, columns], y[rows], weights[rows], ends[:, columns]
    table, copies = np.unique(np.column_stack([X[rows][:, columns], y[rows]]), axis=0, return_inverse=True)
    order = rng.permutation(len(table))
    return table[order, :-1], table[order, -1], np.bincount(copies.ravel(), weights[rows])[order], ends[:, columns]


def _unit_of(values: Array) -> float:
    decades = round(math.log10(np.abs(values).max() or 1))
    return float(f"1e{min(max(decades, -300), 300)}") if abs(decades) > SAFE_DECADES else 1.0


def _widened_box(low: Array, high: Array) -> list[Interval]:
    """Each column's range with a tenth added at both ends, since new rows stray outside. It keeps its sign."""
    margin = (high - low) / 10
    lower = np.where(low >= 0, np.maximum(low - margin, low / 2), low - margin)
    upper = np.where(high <= 0, np.minimum(high + margin, high / 2), high + margin)
    return list(zip(lower.tolist(), upper.tolist()))
