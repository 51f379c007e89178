"""Constraints, and how far a solution breaks them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.checks import check_number
from ..core.kernels import Array
from ..core.population import Limits
from ..support.names import name_of
from .outputs import Output
from .returns import EXACT_IN_FLOATS, STATE_THE_LIMIT, as_typed, is_one_nan_each

#: An equality that is given no tolerance gets one that follows its scale, up to this.
LOOSEST_TOLERANCE = 1e-4
#: One number, or one for each that the function returns.
Limit = float | Sequence[float] | Array | None


@dataclass(frozen=True, eq=False)
class Constraint:
    """`fn(x)` must be at least `lower`, at most `upper`, or equal to `equals`, give or take `tolerance`.

    `fn` may return one number or several, and each limit may be one number or one for each.
    Unless it is given, the tolerance is a millionth of an equality's scale, at most 1e-4; and 0 for an inequality.
    In place of `fn` may stand a key of the dict that the objective returns.
    A `cheap` one is tried first, and a solution that breaks it costs no call of the other functions.
    """

    fn: Callable[..., Any] | str
    lower: Limit = None
    upper: Limit = None
    equals: Limit = None
    tolerance: float | None = None
    name: str | None = None
    cheap: bool = False

    def __post_init__(self) -> None:
        if not callable(self.fn) and not isinstance(self.fn, str):
            raise TypeError(f"A Constraint takes a function first, or the name of an output; not {self.fn!r}.")
        if (self.equals is None) == (self.lower is None and self.upper is None):
            raise ValueError(f"A Constraint needs either lower= and/or upper=, or equals=. {STATE_THE_LIMIT}")
        if self.tolerance is not None:
            check_number("A constraint's tolerance", self.tolerance, 0)
        lower, upper = self.limits()
        if not np.all(lower <= upper):
            raise ValueError(f"A Constraint's limits must be numbers with lower <= upper: {lower}, {upper}.")
        if self.cheap and isinstance(self.fn, str):
            raise ValueError(
                f"{self.fn!r} comes with the objective, so it cannot be cheap. Give a function of its own."
            )
        if self.cheap and self.open_tolerances().any():
            raise ValueError("Hardly any solution meets an equality, so a cheap one needs a tolerance. Give one.")

    @property
    def function(self) -> Callable[..., Any]:
        return Output(self.fn) if isinstance(self.fn, str) else self.fn

    def stated(self) -> tuple[Limit, Limit, float]:
        """The lower and the upper limit as they were given, and the tolerance."""
        if self.equals is not None:
            return self.equals, self.equals, LOOSEST_TOLERANCE if self.tolerance is None else self.tolerance
        lower = -math.inf if self.lower is None else self.lower
        upper = math.inf if self.upper is None else self.upper
        return lower, upper, self.tolerance or 0.0

    def equalities(self) -> Array:
        """For each pair of limits, whether they are the same."""
        lower, upper, _ = self.stated()
        return np.ravel(np.asarray(lower) == np.asarray(upper))

    def open_tolerances(self) -> Array:
        """For each pair of limits, whether the run sets its tolerance."""
        return self.equalities() & (self.tolerance is None)

    def widest_tolerance(self) -> Array:
        return np.where(self.open_tolerances(), LOOSEST_TOLERANCE, self.stated()[-1])

    def limits(self, tolerance: Array | float | None = None) -> tuple[Array, Array]:
        """The lowest and highest values allowed, tolerance included."""
        lower, upper, stated = self.stated()
        tolerance = stated if tolerance is None else tolerance
        return np.asarray(lower, dtype=float) - tolerance, np.asarray(upper, dtype=float) + tolerance

    def exact_limits(self, tolerance: Array | float) -> tuple[Array, Array]:
        """The same in Python's own numbers, with nothing rounded."""
        stated = (*self.stated()[:2], tolerance)
        lower, upper, tolerance = (_typed(np.array(each, dtype=object, ndmin=1)) for each in stated)
        return lower - tolerance, upper + tolerance


_typed = np.frompyfunc(as_typed, 1, 1)


def as_constraints(given: Constraint | Sequence[Constraint] | None) -> tuple[Constraint, ...]:
    constraints: Sequence[object] = given if isinstance(given, list | tuple) else () if given is None else (given,)
    for constraint in constraints:
        if not isinstance(constraint, Constraint):
            raise TypeError(
                f"{name_of(constraint)} is not a Constraint, so it does not say which side is allowed. "
                + STATE_THE_LIMIT
            )
    return tuple(each for each in constraints if isinstance(each, Constraint))


def constraint_names(constraints: Sequence[Constraint]) -> list[str]:
    """A different name for each constraint: the given one, its function's, or its number."""
    names = [each.name or (each.fn if isinstance(each.fn, str) else name_of(each.fn)) for each in constraints]
    return [
        f"constraint {number}" if name == "<lambda>" else f"{name} ({number})" if names.count(name) > 1 else name
        for number, name in enumerate(names, start=1)
    ]


class ConstraintSet:
    """All the constraints side by side, with one column for each number that they return."""

    def __init__(self, constraints: Sequence[Constraint]) -> None:
        self.constraints = constraints
        self.names = constraint_names(constraints)
        self.tolerances: Sequence[Array | float] = [constraint.stated()[-1] for constraint in constraints]
        self.set_widths([0] * len(constraints))

    def set_tolerances(self, tolerances: Sequence[Array | float]) -> None:
        self.tolerances = tolerances
        self.set_widths(self.widths)

    def __len__(self) -> int:
        return len(self.constraints)

    def set_widths(self, widths: Sequence[int]) -> None:
        """How many numbers each constraint returns; 0 for one that has not yet been defined anywhere."""
        self.widths = list(widths)
        names: list[str] = []
        owners: list[str] = []
        self.columns: list[int] = []
        for constraint, name, width in zip(self.constraints, self.names, widths, strict=True):
            sizes = {limit.size for limit in constraint.limits()}
            if width and sizes - {1, width}:
                raise ValueError(f"{name} returns {width} number(s) but has {max(sizes)} limits.")
            self.columns.append(count := width or max(sizes))
            names += [name] if count == 1 else [f"{name}[{column}]" for column in range(count)]
            owners += [name] * count
        pairs = list(zip(self.constraints, self.tolerances))
        self.limits = Limits(names, owners, *self._in_a_row([each.limits(within) for each, within in pairs]))
        self.exact_limits = self._in_a_row([each.exact_limits(within) for each, within in pairs])
        ends = np.abs([self.limits.lower, self.limits.upper])
        self.needs_exactness = bool(((ends >= EXACT_IN_FLOATS) & (ends < np.inf)).any())

    def _in_a_row(self, limits: Sequence[tuple[Array, Array]]) -> list[Array]:
        return [
            np.concatenate([np.broadcast_to(limit.ravel(), count) for limit, count in zip(side, self.columns)])
            for side in zip(*limits)
        ]

    def judged(self, returned: Sequence[Array]) -> tuple[Array, Array, Limits]:
        """From what each constraint returned: the violations, the values side by side, and the columns' limits."""
        blocks = [block.reshape(len(block), -1) for block in returned]
        if [block.shape[1] for block in blocks] != self.widths:
            self.set_widths([self._width(block, width) for block, width in zip(blocks, self.widths)])
            blocks = [np.broadcast_to(block, (len(block), count)) for block, count in zip(blocks, self.columns)]
        values = np.concatenate(blocks, axis=1)
        return self.violations(values), values, self.limits

    @staticmethod
    def _width(block: Array, known: int) -> int:
        if is_one_nan_each(block):
            return known
        if known not in (0, block.shape[1]):
            raise ValueError("Each constraint must return the same count of numbers every time.")
        return block.shape[1]

    def violations(self, values: Array) -> Array:
        """The distance from each value to its allowed range; infinite for NaN."""
        with np.errstate(invalid="ignore", over="ignore"):
            if self.needs_exactness or values.dtype == object:
                return _exact_violations(_typed(values.astype(object)), *self.exact_limits).astype(float)
            excess = np.fmax(self.limits.lower - values, values - self.limits.upper)
        return np.fmin(np.maximum(excess, 0), np.inf)


def _exact_violation(value: float, lower: float, upper: float) -> float:
    if lower <= value <= upper:
        return 0
    return lower - value if value < lower else value - upper if value > upper else math.inf


_exact_violations = np.frompyfunc(_exact_violation, 3, 1)
