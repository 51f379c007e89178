"""Pareto dominance. In every matrix here a row is an individual, and larger is better in each column."""

from __future__ import annotations

from bisect import bisect_right

import numpy as np

from ..core.kernels import Array, ranks


def front_numbers(scores: Array) -> Array:
    """0 for those whom nobody dominates, 1 for those dominated only by them, and so on.

    >>> front_numbers(np.array([[3, 1], [1, 3], [1, 1], [3, 1]]))
    array([0, 0, 1, 0])
    """
    # In this order, an individual can be dominated only by earlier ones.
    _, first, copies = np.unique(-ranks(*scores.T), return_index=True, return_inverse=True)
    distinct = scores[first]
    numbers = np.zeros(len(distinct), dtype=np.intp)
    if scores.shape[1] == 2:
        # A front dominates a newcomer exactly when its latest member does, so bisection finds the place.
        latest: list[float] = []
        for row, loss in enumerate((-distinct[:, 1]).tolist()):
            numbers[row] = number = bisect_right(latest, loss)
            latest[number : number + 1] = [loss]
    else:
        for row in range(len(distinct)):
            dominating = (distinct[:row] >= distinct[row]).all(axis=1)
            numbers[row] = numbers[:row].max(initial=-1, where=dominating) + 1
    return numbers[copies]


def crowding_distances(scores: Array, fronts: Array) -> Array:
    """Deb et al. (2002): the gap between each individual's neighbours on its front, summed over objectives.

    A gap is a share of the front's extent. The ends of a front are infinitely far from crowded.
    """
    distances = np.zeros(len(scores))
    for column in np.clip(scores, -1e300, 1e300).T:
        order = np.lexsort((column, fronts))
        values, front = column[order], fronts[order]
        first = front.searchsorted(front, "left")
        last = front.searchsorted(front, "right") - 1
        extent = values[last] - values[first]
        place = np.arange(len(order))
        gap = values[np.minimum(place + 1, last)] - values[np.maximum(place - 1, first)]
        distances[order] += np.where((place == first) | (place == last), np.inf, gap / np.where(extent, extent, 1))
    return distances
