"""Constraints, and how far a solution breaks them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array
from .checks import check_number, name_of

EQUALITY_TOLERANCE = 1e-4
REMEDY = (
    "Return the quantity itself and state its limit: "
    "Constraint(weight, upper=10), Constraint(size, lower=0) or Constraint(total, equals=1)."
)


@dataclass(frozen=True, eq=False)
class Constraint:
    """`fn(x)` must be at least `lower`, at most `upper`, or equal to `equals`, give or take `tolerance`.

    `fn` may return one number or several, and each limit may be one number or one for each.
    The tolerance is 1e-4 for an equality and 0 otherwise, unless given.
    """

    fn: Callable[..., Any]
    lower: Any = None
    upper: Any = None
    equals: Any = None
    tolerance: float | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        if not callable(self.fn):
            raise TypeError(f"A Constraint takes a function first, not {self.fn!r}.")
        if (self.equals is None) == (self.lower is None and self.upper is None):
            raise ValueError(f"A Constraint needs either lower= and/or upper=, or equals=. {REMEDY}")
        if self.tolerance is not None:
            check_number("A constraint's tolerance", self.tolerance, 0)
        lower, upper = self.limits()
        if not np.all(lower <= upper):
            raise ValueError(f"A Constraint's limits must be numbers with lower <= upper: {lower}, {upper}.")

    def limits(self) -> tuple[Array, Array]:
        """The lowest and highest values allowed, tolerance included."""
        if self.equals is not None:
            lower, upper, slack = self.equals, self.equals, EQUALITY_TOLERANCE
        else:
            lower = -np.inf if self.lower is None else self.lower
            upper, slack = np.inf if self.upper is None else self.upper, 0.0
        slack = slack if self.tolerance is None else self.tolerance
        return np.asarray(lower, dtype=float) - slack, np.asarray(upper, dtype=float) + slack


def as_constraints(given: Any) -> tuple[Constraint, ...]:
    constraints = tuple(given) if isinstance(given, list | tuple) else () if given is None else (given,)
    for constraint in constraints:
        if not isinstance(constraint, Constraint):
            raise TypeError(
                f"{name_of(constraint)} is not a Constraint, so it does not say which side is allowed. {REMEDY}"
            )
    return constraints


def constraint_names(constraints: Sequence[Constraint]) -> list[str]:
    """A different name for each constraint: the given one, its function's, or its number."""
    names = [constraint.name or name_of(constraint.fn) for constraint in constraints]
    return [
        f"constraint {number}" if name == "<lambda>" else f"{name} ({number})" if names.count(name) > 1 else name
        for number, name in enumerate(names, start=1)
    ]


class Limits:
    """All the constraints side by side, with one column for each number that they return."""

    def __init__(self, constraints: Sequence[Constraint], widths: Sequence[int]) -> None:
        self.widths = list(widths)
        self.names: list[str] = []
        lower: list[float] = []
        upper: list[float] = []
        for constraint, name, width in zip(constraints, constraint_names(constraints), widths):
            low, high = constraint.limits()
            if {low.size, high.size} - {1, width}:
                raise ValueError(f"{name} returns {width} number(s) but has {max(low.size, high.size)} limits.")
            self.names += [name] if width == 1 else [f"{name}[{column}]" for column in range(width)]
            lower.extend(np.broadcast_to(low.ravel(), width))
            upper.extend(np.broadcast_to(high.ravel(), width))
        self.lower, self.upper = np.array(lower), np.array(upper)

    def violations(self, values: Array) -> Array:
        """The distance from each value to its allowed range; infinite for NaN."""
        with np.errstate(invalid="ignore"):
            excess = np.fmax(self.lower - values, values - self.upper)
        return np.fmin(np.maximum(excess, 0), np.inf)
