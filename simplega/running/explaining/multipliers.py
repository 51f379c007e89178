"""Lagrange multipliers. At an optimum the score's slopes are a mix of those of the limits that bind:

    slopes of the score = the sum of multiplier * slopes of the limited quantity

with multipliers that are not negative for upper limits, and not positive for lower ones (Karush, Kuhn and Tucker).
Each multiplier is the gain in the best score for one more unit of its limit.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.kernels import Array
from .slopes import Slopes

#: A variable whose whole span changes a function by this share of what another's does, is lost in the rounding.
NEGLIGIBLE = 1e-6
#: Limits that meet at a smaller angle than this are parallel; and a multiplier below this share of the score is zero.
PARALLEL, ZERO = 1e-5, 1e-9
#: No multiplier is given that may be off by this many times the tolerance.
WORST = 10

UNDEFINED = "on both sides of the answer a function is undefined, or a bound or a cheap constraint forbids the call"
KINK = "the slopes on either side of the answer disagree, as at a kink or a jump, or under noise or rounding"
NOT_STATIONARY = (
    "by the slopes, a small move would still improve the answer. Run for longer, or with the default algorithm"
)


class NoPrices(Exception):
    """Its text is the reason."""


class Margins(NamedTuple):
    """How far from a true optimum the answer may be. Distances are shares of each variable's span."""

    #: The slopes must balance to this share of the size that they have within `near` of the answer.
    tolerance: float
    near: Array
    #: The distance to the farthest limit that counts as binding.
    gap: float


def multipliers(slopes: Slopes, at_lower: Array, at_upper: Array, margins: Margins) -> tuple[Array, float]:
    """The multipliers, with NaN for any that is not fixed; and the share by which the slopes fail to balance.

    The score has the first column of `slopes`, and each binding limit another.
    """
    from scipy.optimize import lsq_linear

    if np.isnan(slopes.slope).any():
        raise NoPrices(UNDEFINED)
    (slope, disagreement, curvature), size, units = _without_units(slopes, margins.near)
    score, limits = slope[:, 0], slope[:, 1:]
    signs = np.where(at_lower, -np.inf, 0), np.where(at_upper, np.inf, 0)
    found = lsq_linear(limits, score, signs, method="bvls", tol=1e-14).x if limits.size else np.empty(0)

    weights, held = np.abs(np.append(1, found)), limits @ found
    doubt, rest = disagreement @ weights, np.abs(score - held)
    scale = size @ weights + NEGLIGIBLE
    allowed, worst = margins.tolerance * scale, WORST * margins.tolerance
    if (doubt > allowed).any():
        raise NoPrices(KINK)
    # A range far wider than the problem makes the margins too kind. So the errors must be small beside the prices too.
    errors, score_size = rest + margins.gap * curvature @ weights, size[:, 0].max()
    if (rest > allowed).any() or NEGLIGIBLE * score_size < np.abs(held).max() < errors.max() / worst:
        raise NoPrices(NOT_STATIONARY)

    is_vague = np.abs(np.linalg.pinv(limits)) @ doubt > worst * np.abs(found) + ZERO * score_size
    found[np.abs(found) < ZERO] = 0
    found[is_vague | _are_dependent(limits)] = np.nan
    return found * units[0] / units[1:], max((rest / scale).max(), NEGLIGIBLE)


def _without_units(slopes: Slopes, near: Array) -> tuple[Slopes, Array, Array]:
    """The slopes and their sizes `near` the answer, with rows and columns scaled alike; and each column's unit."""
    size = np.abs(slopes.slope) + slopes.curvature * near[:, None]
    size += NEGLIGIBLE * size.max(axis=0)
    rows = _or_one((size / _or_one(size.max(axis=0))).max(axis=1, keepdims=True))
    units = _or_one(np.abs(slopes.slope / rows).max(axis=0))
    return Slopes(*(each / rows / units for each in slopes)), size / rows / units, units


def _or_one(units: Array) -> Array:
    return np.where(units > 0, units, 1.0)


def _are_dependent(limits: Array) -> Array:
    """Those whose slopes are a mix of the others', so that the multipliers could be shared out in other ways."""
    from scipy.linalg import null_space

    if not limits.size:
        return np.zeros(0, dtype=bool)
    return np.linalg.norm(null_space(limits, rcond=PARALLEL), axis=1) > 10 * PARALLEL
