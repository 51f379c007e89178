"""The statistics of a study. A run that crashed or found nothing feasible counts as worse than any other."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Array
from ..core.checks import optional_module
from .runs import Record

HUGE = 1e300


def scores(records: Sequence[Record], sign: float) -> Array:
    """Larger is better."""
    return np.array([sign * record.value if record.feasible else -np.inf for record in records])


def quartiles(values: Array) -> Array:
    """Along the first axis. One that depends on an infinite value is infinite."""
    found = np.quantile(np.clip(values, -HUGE, HUGE), [0.25, 0.5, 0.75], axis=0)
    return np.where(np.abs(found) > HUGE / 10, np.copysign(np.inf, found), found)


def rate_with_interval(successes: int, trials: int) -> str:
    """With Wilson's 95% interval, which stays honest at rates of 0 and 1."""
    interval = optional_module("scipy.stats").binomtest(successes, trials).proportion_ci(method="wilson")
    return f"{successes / trials:.2f} ({interval.low:.2f} to {interval.high:.2f})"


def rank_test(first: Array, second: Array) -> tuple[float, float]:
    """Mann and Whitney's two-sided p, and Vargha and Delaney's A: the chance that `first` wins, ties counting half."""
    if len({*first, *second}) == 1:
        return 1.0, 0.5
    test = optional_module("scipy.stats").mannwhitneyu(np.clip(first, -HUGE, HUGE), np.clip(second, -HUGE, HUGE))
    return float(test.pvalue), float(test.statistic) / (len(first) * len(second))


def holm(p_values: Sequence[float]) -> Array:
    """Holm's correction for making many tests: the k-th smallest of m is multiplied by m - k + 1.

    >>> holm([0.01, 0.04, 0.03])
    array([0.03, 0.06, 0.06])
    """
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(corrected, 1)
