"""The statistics of a study. Infeasible runs rank below feasible ones, by their violation, and crashed runs last."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from statistics import mean
from types import ModuleType

import numpy as np

from ..core.kernels import Array, ranks
from .records import Record

LEVEL, HUGE = 0.05, 1e300
#: Tied runs are tested on every arrangement up to this many seeds, and on a sample of arrangements beyond that.
FEWEST_RUNS, RESAMPLES = 9, 9999
#: A sample cannot resolve a p below this, and with more runs than this the normal curve is close enough.
PLAIN_P, FEW_RUNS = 1e-3, 50


def scores(records: Sequence[Record], sign: float) -> Array:
    """Larger is better."""
    return np.array([sign * record.value if record.feasible else -np.inf for record in records])


def closeness(records: Sequence[Record]) -> Array:
    """Minus the violation. A crashed run is further off than any."""
    return np.array([-np.inf if record.error else -min(record.violation, HUGE) for record in records])


def median_run(records: Sequence[Record], sign: float) -> tuple[float, float]:
    """The median score; and if that is not feasible, the median closeness."""
    score = float(quartiles(scores(records, sign))[1])
    return score, 0.0 if score > -np.inf else float(quartiles(closeness(records))[1])


def quartiles(values: Array) -> Array:
    """Along the first axis. One that depends on an infinite value is infinite."""
    found = np.quantile(np.clip(values, -HUGE, HUGE), [0.25, 0.5, 0.75], axis=0)
    return np.where(np.abs(found) > HUGE / 10, np.copysign(np.inf, found), found)


def mean_and_deviation(values: Sequence[float]) -> tuple[float | None, float | None]:
    """The deviation divides by n - 1. The mean is exact, so that equal values have no deviation at all."""
    centre = float(mean(values)) if values else None
    if centre is None or len(values) < 2 or not math.isfinite(centre):
        return centre, None
    return centre, math.hypot(*(value - centre for value in values)) / math.sqrt(len(values) - 1)


@lru_cache(maxsize=1024)
def rate_with_interval(successes: int, trials: int) -> str:
    """With Wilson's 95% interval, which stays honest at rates of 0 and 1."""
    interval = _stats().binomtest(successes, trials).proportion_ci(method="wilson")
    return f"{successes / trials:.2f} ({interval.low:.2f} to {interval.high:.2f})"


def standings(groups: Sequence[Sequence[Record]], sign: float) -> list[Array]:
    """For each group, its runs' ranks among all. Later objectives break ties, if every run has kept them."""
    records = [record for group in groups for record in group]
    keys = [closeness(records), scores(records, sign)]
    later = [record.tie_breakers for record in records if record.feasible and record.front is None]
    if later and all(later):
        unused = [0.0] * len(later[0] or ())
        keys += list(np.array([record.tie_breakers if record.feasible else unused for record in records]).T)
    return np.split(ranks(*keys), np.cumsum([len(group) for group in groups])[:-1])


def rank_test(first: Array, second: Array) -> tuple[float, float]:
    """Mann and Whitney's two-sided p, and Vargha and Delaney's A: the chance that `first` wins, ties counting half.

    Both have a run for each seed.
    """
    seeds, distinct = len(first), len({*first, *second})
    if distinct == 1:
        return 1.0, 0.5
    test = _stats().mannwhitneyu(first, second)
    p = float(test.pvalue)
    # With ties SciPy falls back on the normal curve, which is far off for few runs or few distinct values.
    if distinct < 2 * seeds and (seeds <= FEWEST_RUNS or (p > PLAIN_P and seeds <= FEW_RUNS)):
        samples = np.sort(_stats().rankdata([first, second]).reshape(2, seeds))
        p = _permutation_p(*map(tuple, samples), math.inf if seeds <= FEWEST_RUNS else RESAMPLES)
    return p, float(test.statistic) / seeds**2


@lru_cache(maxsize=1024)
def _permutation_p(first: tuple[float, ...], second: tuple[float, ...], resamples: float) -> float:
    """Exact if there are at most `resamples` ways to deal the ranks into the two groups."""
    test = _stats().permutation_test(
        (first, second), lambda own, _, axis: own.sum(axis=axis), vectorized=True, n_resamples=resamples, random_state=0
    )
    return float(test.pvalue)


def omnibus_p(groups: Sequence[Array]) -> float:
    """Kruskal and Wallis's p that all the groups are alike. Two groups have no need of it."""
    if len(groups) < 3 or len(np.unique(np.concatenate(groups))) == 1:
        return 0.0
    return float(_stats().kruskal(*groups).pvalue)


def friedman(scores: Array) -> tuple[Array, float, float]:
    """From a row for each problem: each column's mean rank, Friedman's p, and Nemenyi's critical difference."""
    stats = _stats()
    problems, count = scores.shape
    places = stats.rankdata(-scores, axis=1)
    if (places == places[:, :1]).all():
        p = 1.0
    elif count == 2:  # Friedman's test is then the sign test.
        p = stats.binomtest(int((places[:, 0] == 1).sum()), int((places[:, 0] != 1.5).sum())).pvalue
    else:
        p = stats.friedmanchisquare(*places.T).pvalue
    return places.mean(axis=0), float(p), _range_of(count) * math.sqrt(count * (count + 1) / (12 * problems))


def nemenyi_p(gap: float, critical_difference: float, count: int) -> float:
    """That two of `count` mean ranks are so far apart by luck. At the critical difference, it is the level."""
    return float(_stats().studentized_range.sf(gap / critical_difference * _range_of(count), count, np.inf))


@lru_cache
def _range_of(count: int) -> float:
    return float(_stats().studentized_range.ppf(1 - LEVEL, count, np.inf))


def holm(p_values: Sequence[float]) -> Array:
    """Holm's correction for making many tests: the k-th smallest of m is multiplied by m - k + 1.

    >>> holm([0.01, 0.04, 0.03])
    array([0.03, 0.06, 0.06])
    """
    order = np.argsort(p_values)
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(corrected, 1)


def _stats() -> ModuleType:
    """It takes a second to load, and a study's workers never need it."""
    return import_module("scipy.stats")
