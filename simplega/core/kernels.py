"""Array routines that several parts of the course text use."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
#: As an array, which NumPy takes in half the time of a Python number.
MINUS_INFINITY = np.array(-np.inf)


def ranks(first: Array, *later: Array) -> Array:
    """1 plus the number of smaller entries. Later keys break ties, and what is still tied shares a rank.

    >>> ranks(np.array([5, 1, 5, 5]), np.array([2, 9, 0, 2]))
    array([3., 1., 2., 3.])
    """
    rank = np.sort(first).searchsorted(first) + 1.0
    for key in later:
        rank = ranks(rank * len(rank) + ranks(key))
    return rank


def fittest(fitness: Array, count: int) -> Array:
    """The indices of the `count` fittest, best first; among equals, the earlier comes first."""
    return (-fitness).argsort(kind="stable")[:count]


@lru_cache(maxsize=64)
def counting(start: int, stop: int, step: int = 1) -> Array:
    """`np.arange`, made once for all the generations that want the same."""
    numbers = np.arange(start, stop, step)
    numbers.flags.writeable = False
    return numbers


def row_sums(matrix: Array) -> Array:
    """On short rows this is several times quicker than `sum(axis=-1)`."""
    return np.einsum("...i->...", matrix)


def row_bytes(matrix: Array) -> list[bytes]:
    """Each row as bytes, which can be hashed."""
    matrix = np.ascontiguousarray(matrix)
    return matrix.view(f"V{matrix.shape[1] * matrix.itemsize}").ravel().tolist()


def as_floats(numbers: Array) -> Array:
    """Floats in the same strict order, even of exact numbers that differ only past a float's 16 digits.

    >>> floats = as_floats(np.array([10**30, 10**30 + 1]))
    >>> bool(floats[0] < floats[1])
    True
    """
    if numbers.dtype != object:
        return numbers.astype(float, copy=False)
    floats: dict[float, float] = {}
    least = -np.inf
    for number in sorted({number for number in numbers.tolist() if number == number}):
        floats[number] = max(float(number), least)
        least = math.nextafter(floats[number], np.inf)
    return np.array([floats.get(number, np.nan) for number in numbers.tolist()])
