"""Small array helpers that several operators need."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


def random_below(limit: int | Array, shape: int | tuple[int, ...], rng: np.random.Generator) -> Array:
    """Uniform integers from 0 to `limit - 1`.

    `rng.integers` spends longer on its arguments than a small generation spends on selection.
    """
    return (rng.random(shape) * limit).astype(np.intp)


def coin_flips(shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Fair zeros and ones, 64 from each random word."""
    count = shape[0] * shape[1]
    words = np.asarray(rng.bit_generator.random_raw(count // 64 + 1), dtype="<u8")
    return np.unpackbits(words.view(np.uint8), count=count).reshape(shape)


def successes(trials: int, probability: float, rng: np.random.Generator) -> Array:
    """Which of many independent trials succeed, in order.

    The gaps between successes are geometric, so this draws one number a success, not one a trial.
    """
    if probability in (0, 1):
        return np.arange(trials if probability else 0)
    expected = trials * probability
    batch, mean_gap = int(expected + 4 * expected**0.5) + 4, -1 / math.log1p(-probability)
    found, last = [], -1
    while last < trials:
        gaps = np.minimum(rng.standard_exponential(batch) * mean_gap + 1, trials + 1).astype(np.intp)
        gaps[0] += last
        found.append(gaps.cumsum())
        last = int(found[-1][-1])
    positions = found[0] if len(found) == 1 else np.concatenate(found)
    return positions[: positions.searchsorted(trials)]


def ranks(*keys: Array) -> Array:
    """Rank from 1 for the smallest, by the first key, then the second, and so on. Ties share a rank.

    >>> ranks(np.array([5, 1, 5, 5]), np.array([2, 9, 0, 2]))
    array([3., 1., 2., 3.])
    """
    order = np.lexsort(keys[::-1])
    differs = np.zeros(len(order), dtype=bool)
    for key in keys:
        in_order = key[order]
        differs[1:] |= in_order[1:] != in_order[:-1]
    result = np.empty(len(order))
    result[order] = differs.cumsum() + 1
    return result


def fittest(fitness: Array, count: int) -> Array:
    """The indices of the `count` fittest, best first; among equals, the earlier comes first."""
    return np.argsort(-fitness, kind="stable")[:count]


def row_bytes(matrix: Array) -> list[bytes]:
    """Each row as bytes, which can be hashed."""
    matrix = np.ascontiguousarray(matrix)
    return matrix.view(f"V{matrix.shape[1] * matrix.itemsize}").ravel().tolist()
