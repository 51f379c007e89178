"""Which constraints are nearest to their limits, whatever their units."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..core.kernels import Array
from ..core.population import Population

#: Slacks that agree to this many decimals of their scale are equally tight, and stay in the order given.
DECIMALS = 6


def rulers_from(population: Population) -> Array | None:
    """Rows of the lower limits, the upper ones, and how far this population typically is from the nearer.

    None if it does not show that.
    """
    lower, upper = population.limits.lower, population.limits.upper
    if not population.constraints.size or population.constraints.shape[1] != len(lower):
        return None
    distances = np.ma.masked_invalid(np.abs(slack_of(population.constraints.astype(float), lower, upper)))
    typical = np.ma.median(np.ma.masked_equal(distances, 0), axis=0)
    return None if distances.count() == 0 else np.array([lower, upper, typical.filled(1.0)])


@np.errstate(all="ignore")
def slack_of(values: Array, lower: Array, upper: Array) -> Array:
    """The distance to the nearer limit; negative beyond it."""
    return np.fmin(values - lower, upper - values)


@np.errstate(all="ignore")
def tightest_first(values: Mapping[str, float], violations: Mapping[str, float], rulers: Array | None) -> list[str]:
    """The broken ones lead. A checkpoint of an earlier release has no rulers, and tells no more than that."""
    room = np.zeros(len(values))
    if rulers is not None and rulers.shape[1] == len(values):
        lower, upper, typical = rulers
        room = np.round(slack_of(np.array([*values.values()], dtype=float), lower, upper) / typical, DECIMALS)
    names = [*values]
    return [names[place] for place in np.lexsort([room, np.array([not violations[name] for name in names])])]
