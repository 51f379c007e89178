"""Lagrange multipliers. At an optimum the score's slopes are a mix of those of the limits that bind:

    slopes of the score = the sum of multiplier * slopes of the limited quantity

with multipliers that are not negative for upper limits, and not positive for lower ones (Karush, Kuhn and Tucker).
Each multiplier is the gain in the best score for one more unit of its limit.
"""

from __future__ import annotations

import numpy as np

from ...core.kernels import Array
from .slopes import Slopes

#: A variable whose whole span changes a function by this share of what another's does, is lost in the rounding.
NEGLIGIBLE = 1e-6
#: Limits that meet at a smaller angle than this are parallel; and an error below this share of the score is none.
PARALLEL, ZERO = 1e-5, 1e-9
#: No multiplier is given that may be off by this many times the tolerance.
WORST = 10

UNDEFINED = "on both sides of the answer a function is undefined, or a bound or a cheap constraint forbids the call"
FLAT = "the objective is flat around the answer, as if it were rounded"
KINK = (
    "the slopes on either side of the answer disagree, as at a kink or a jump, under noise or rounding, "
    "or where a range is far wider than the problem"
)
NOT_STATIONARY = (
    "by the slopes, a small move would still improve the answer. Run for longer, or with the default algorithm"
)


class NoPrices(Exception):
    """Its text is the reason."""


def multipliers(slopes: Slopes, at_lower: Array, at_upper: Array, tolerance: float, reach: float, gap: float) -> Array:
    """One for each limit in `slopes`, which are those that bind; NaN for any that the slopes do not fix.

    They must balance to the share `tolerance`, or do so within `reach`. The farthest limit is `gap` away.
    """
    from scipy.optimize import lsq_linear

    if np.isnan(slopes.slope).any():
        raise NoPrices(UNDEFINED)
    if not np.any([each[:, 0] for each in slopes]):
        raise NoPrices(FLAT)
    # Rows and columns are scaled alike, so that no variable's or function's units decide anything.
    size = tolerance * np.abs(slopes.slope) + reach * slopes.curvature
    size += NEGLIGIBLE * size.max(axis=0)
    rows = (size / _or_one(size.max(axis=0))).max(axis=1, keepdims=True)
    units = _or_one((size / rows).max(axis=0)) / tolerance
    slope, disagreement, curvature, allowed = np.array([*slopes, size]) / rows / units

    score, limits = slope[:, 0], slope[:, 1:]
    signs = np.where(at_lower, -np.inf, 0), np.where(at_upper, np.inf, 0)
    found = lsq_linear(limits, score, signs, method="bvls", tol=1e-14).x if limits.size else np.empty(0)
    weights, rest = np.abs(np.append(1, found)), np.abs(score - limits @ found)
    if (disagreement @ weights > allowed @ weights).any():
        raise NoPrices(KINK)
    if (rest > allowed @ weights).any():
        raise NoPrices(NOT_STATIONARY)

    errors = np.abs(np.linalg.pinv(limits)) @ (rest + (disagreement + gap * curvature) @ weights)
    found[np.abs(found) < errors] = 0
    found[(errors > WORST * tolerance * np.abs(found) + ZERO) | _are_dependent(limits)] = np.nan
    return found * units[0] / units[1:]


def _or_one(units: Array) -> Array:
    return np.where(units > 0, units, 1.0)


def _are_dependent(limits: Array) -> Array:
    """Those whose slopes are a mix of the others', so that the multipliers could be shared out in other ways."""
    from scipy.linalg import null_space

    if not limits.size:
        return np.zeros(0, dtype=bool)
    return np.linalg.norm(null_space(limits, rcond=PARALLEL), axis=1) > 10 * PARALLEL
