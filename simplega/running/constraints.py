"""A constraint, as the user states it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from ..core.checks import check_number
from ..core.kernels import Array
from ..support.names import name_of
from .calling.returns import STATE_THE_LIMIT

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
    _: KW_ONLY
    lower: Limit = None
    upper: Limit = None
    equals: Limit = None
    tolerance: float | None = None
    name: str | None = None
    cheap: bool = False

    def __new__(cls, *unnamed: object, **_: object) -> Constraint:
        if len(unnamed) > 1:
            raise TypeError(f"Is {unnamed[1]!r:.40} the least that is allowed, or the most? {STATE_THE_LIMIT}")
        return super().__new__(cls)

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

    def loosest_tolerance(self) -> Array:
        return np.where(self.open_tolerances(), LOOSEST_TOLERANCE, self.stated()[-1])

    def limits(self, tolerance: Array | float | None = None) -> tuple[Array, Array]:
        """The lowest and highest values allowed, tolerance included."""
        lower, upper, stated = self.stated()
        tolerance = stated if tolerance is None else tolerance
        return np.asarray(lower, dtype=float) - tolerance, np.asarray(upper, dtype=float) + tolerance


# Or help() and a notebook would show the signature of __new__, which only checks.
Constraint.__new__.__wrapped__ = Constraint.__init__  # type: ignore[attr-defined]


def as_constraints(given: Constraint | Sequence[Constraint] | None) -> tuple[Constraint, ...]:
    constraints: Sequence[Any] = given if isinstance(given, list | tuple) else () if given is None else (given,)
    for constraint in constraints:
        if not isinstance(constraint, Constraint):
            raise TypeError(
                f"{name_of(constraint)} is not a Constraint, so it does not say which side is allowed. "
                + STATE_THE_LIMIT
            )
    return tuple(constraints)


def constraint_names(constraints: Sequence[Constraint]) -> list[str]:
    """A different name for each constraint: the given one, its function's, or its number."""
    names = [each.name or (each.fn if isinstance(each.fn, str) else name_of(each.fn)) for each in constraints]
    return [
        f"constraint {number}" if name == "<lambda>" else f"{name} ({number})" if names.count(name) > 1 else name
        for number, name in enumerate(names, start=1)
    ]
