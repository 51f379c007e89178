"""One local search: SciPy's SLSQP on a slice, in units that do not depend on the problem's own."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np

from ...core.kernels import Array
from .projection import newton_step
from .slopes import ON_THE_BOUND, Slice

#: A descent ends when gain and violation are below this. Forward differences resolve no more than the first.
ACCURACY, POLISHED_ACCURACY = 1e-7, 1e-12
#: A descent has levelled out when less than this share of its first slope is left.
LEVEL = 0.01
#: A band narrower than this share of the scale is first taken as an equality, which SLSQP follows more surely.
THIN = 1e-3
#: A descent that ends within this share of the scale from feasibility gets so many of Newton's steps to reach it.
NEARLY_FEASIBLE, LANDING_STEPS = 1e-4, 8
#: SLSQP's work grows with the cube of the genes. Past this many, L-BFGS-B takes a problem that has no constraints.
MANY_GENES = 100
#: What stands for an undefined objective, so that the line search backs away from it.
AWFUL = 1e20


class Lost(Exception):
    """There is no slope to follow."""


class Rows(NamedTuple):
    """Constraints as SLSQP takes them: (value - limit) / unit is to be zero, or at least zero."""

    columns: Array
    limits: Array
    units: Array


class Descent:
    """The variables are moves from the start in units of the scale, and each value is divided by its first slope.

    With `polish`, slopes are by central differences, and an equality may use the whole width of its tolerance.
    """

    def __init__(self, region: Slice, polish: bool = False) -> None:
        self.region, self.polish = region, polish
        self.accuracy = POLISHED_ACCURACY if polish else ACCURACY
        self.moves = np.zeros(len(region.start))
        self.place = region.start
        self.first = self.here = region.visit(self.place)
        #: The place whose slopes count, and its values.
        self.measured = (self.place, self.here)
        self.sloped_at: Array | None = None
        self.units = np.ones(len(self.here))
        #: The constraints' values that no real gene changes.
        self.flat: list[int] = []
        self.has_slopes, self.is_smooth = False, True

    def run(self) -> None:
        """It does not set out where most genes have no slope, or where a limit is broken that they cannot mend."""
        with suppress(Lost):
            slopes = np.abs(self._slopes(self.moves))
            steepest, is_broken = slopes.max(axis=1), self.region.visited[-1].violations.ravel() > 0
            self.is_flat, self.flat = steepest == 0, np.flatnonzero(steepest[1:] == 0).tolist()
            self.is_smooth = bool(2 * np.count_nonzero(slopes.any(axis=0)) >= slopes.shape[1])
            self.has_slopes = self.is_smooth and bool(steepest[0] or is_broken.any()) and not is_broken[self.flat].any()
        if self.has_slopes:
            self.units = np.where(self.is_flat, np.where(self.here, np.abs(self.here), 1.0), steepest)
            with suppress(Lost):
                self._minimize()
                self._land()
            self.is_smooth = self._has_levelled_out()

    def _has_levelled_out(self) -> bool:
        """At a smooth optimum, the limits that bind account for all of the slope. At a kink it stays steep."""
        region, limits, slopes = self.region, self.region.limits, _in_units(self.slopes, self.units[:, None])
        if not np.isfinite(self.here).all():
            return True
        room = np.minimum(self.here[1:] - limits.lower, limits.upper - self.here[1:]) / self.units[1:]
        is_free = np.minimum(self.place, region.last - self.place) > THIN * region.scale
        normals, slope = slopes[1:][room < THIN][:, is_free].T, slopes[0, is_free]
        left = slope - normals @ np.linalg.lstsq(normals, slope)[0]
        return bool(np.abs(left).max(initial=0) < LEVEL or (room < -THIN).any())

    def _minimize(self) -> None:
        from scipy.optimize import minimize  # Loaded only here, so that the textbook GA does not wait for it.

        region = self.region
        bounds = np.column_stack([-region.start, region.last - region.start]) / region.scale[:, None]
        constraints = [
            {"type": kind, "fun": self._room, "jac": self._room_slopes, "args": (rows,)}
            for kind, rows in zip(("eq", "ineq"), self._rows())
            if len(rows.columns)
        ]
        method = "SLSQP" if constraints or len(bounds) <= MANY_GENES else "L-BFGS-B"
        options = {"ftol": self.accuracy, "maxiter": 10**6}
        if method == "L-BFGS-B":
            options["gtol"] = 0  # As for SLSQP, the gain alone decides the end.
        settings = {"method": method, "bounds": bounds, "constraints": constraints, "options": options}
        with _unwarned_of_rounding():
            minimize(self._loss, self.moves, jac=self._loss_slopes, **settings)

    def _rows(self) -> tuple[Rows, Rows]:
        """The equalities and the inequalities."""
        lower, upper = self.region.limits.lower, self.region.limits.upper
        columns, units, has_slope = np.arange(1, len(self.here)), self.units[1:], ~self.is_flat[1:]
        thin = has_slope & (upper - lower < (8 * self.accuracy if self.polish else THIN) * units)
        # SLSQP refuses equalities that repeat each other, but takes them as bands.
        if thin.any() and np.linalg.matrix_rank(self.slopes[1:][thin] / units[thin, None], tol=1e-6) < thin.sum():
            thin[:] = False
        above, below = ~thin & (lower > -np.inf), ~thin & (upper < np.inf)
        return Rows(columns[thin], (lower[thin] + upper[thin]) / 2, units[thin]), Rows(
            np.concatenate([columns[above], columns[below]]),
            np.concatenate([lower[above], upper[below]]),
            np.concatenate([units[above], -units[below]]),
        )

    def _values(self, moves: Array) -> Array:
        """SciPy asks for the objective and the constraints apart, and one evaluation answers all."""
        if moves.tobytes() != self.moves.tobytes():
            if not np.isfinite(moves).all():
                raise Lost
            self.moves = moves.copy()
            self._go_to(self.region.inside(self.region.start + moves * self.region.scale))
        return self.here

    def _go_to(self, place: Array) -> None:
        if (place != self.place).any():
            self.place = place
            self.here = self.region.visit(place)
            self.measured = (place, self.here)
            if self.region.was_turned_away and self.sloped_at is not None:
                self._measure_nearby()

    def _measure_nearby(self) -> None:
        """SLSQP comes at a curved limit from outside. If that is a cheap one, a place just inside it stands in."""
        region, (place, values) = self.region, self.measured
        for step in range(LANDING_STEPS):
            unknown = np.clip(0, *(np.append(0, side) for side in (region.limits.lower, region.limits.upper)))
            is_known = np.isfinite(values)
            slopes = self.slopes * is_known[:, None]
            place = newton_step(region, place, np.where(is_known, values, unknown), slopes, overshoot=4.0**step)
            values = region.visit(place)
            if not region.was_turned_away:
                self.measured = (place, values)
                guess = values + self.slopes @ ((self.place - place) / region.scale)
                self.here = np.where(np.isfinite(self.here), self.here, guess)
                return

    def _slopes(self, moves: Array) -> Array:
        here = self._values(moves)
        if self.sloped_at is not self.place:
            if not np.isfinite(here).all() or self.region.run.spent >= self.region.limit:
                raise Lost
            self.slopes = self.region.slopes(*self.measured, central=self.polish)
            self.sloped_at = self.place
        return self.slopes

    def _loss(self, moves: Array) -> float:
        here = self._values(moves)
        if not np.isfinite(here).all():
            return AWFUL
        return min((self.first.item(0) - here.item(0)) / self.units.item(0), AWFUL)

    def _loss_slopes(self, moves: Array) -> Array:
        return _in_units(self._slopes(moves)[0], -self.units[:1])

    def _room(self, moves: Array, rows: Rows) -> Array:
        room = _in_units(self._values(moves)[rows.columns] - rows.limits, rows.units)
        return np.where(np.abs(room) < ON_THE_BOUND, 0.0, room)  # A limit that a bound just meets is no conflict.

    def _room_slopes(self, moves: Array, rows: Rows) -> Array:
        return _in_units(self._slopes(moves)[rows.columns], rows.units[:, None])

    def _land(self) -> None:
        """SLSQP may end a hair outside a limit, and only a feasible solution counts."""
        for step in range(LANDING_STEPS):
            outside = self.region.visited[-1].violations.ravel()
            if not outside.any() or not (outside < NEARLY_FEASIBLE * self.units[1:]).all():
                return
            self._go_to(newton_step(self.region, self.place, self.here, self.slopes, overshoot=4.0**step))


@contextmanager
def _unwarned_of_rounding() -> Iterator[None]:
    """Before 1.16, SciPy warns when SLSQP passes a bound by a rounding error, and Python 3.10 has no later SciPy.

    Only this one filter is taken out again, since the user may set their own while a descent waits for an answer.
    """
    import scipy

    added = None
    if np.lib.NumpyVersion(scipy.__version__) < "1.16.0":
        warnings.filterwarnings("ignore", "Values in x were outside bounds", RuntimeWarning)
        added = warnings.filters[0]
    try:
        yield
    finally:
        if added in warnings.filters:
            warnings.filters.remove(added)  # type: ignore[attr-defined]


@np.errstate(over="ignore")
def _in_units(values: Array, units: Array) -> Array:
    return np.fmin(np.fmax(values / units, -AWFUL), AWFUL)
