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
    if probability < 1e-15:  # As good as never, and the gaps would overflow.
        return np.arange(0)
    expected = trials * probability
    batch = int(expected + 3 * expected**0.5) + 3
    gaps = rng.geometric(probability, batch)
    gaps[0] -= 1  # Trials count from 0.
    positions = np.add.accumulate(gaps)
    while positions[-1] < trials:
        positions = np.append(positions, positions[-1] + rng.geometric(probability, batch).cumsum())
    return positions[: positions.searchsorted(trials)]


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


def row_sums(matrix: Array) -> Array:
    """On short rows this is several times quicker than `sum(axis=-1)`."""
    return np.einsum("...i->...", matrix)


def row_bytes(matrix: Array) -> list[bytes]:
    """Each row as bytes, which can be hashed."""
    matrix = np.ascontiguousarray(matrix)
    return matrix.view(f"V{matrix.shape[1] * matrix.itemsize}").ravel().tolist()


def distinct_rows(matrix: Array) -> tuple[Array, Array]:
    """The different rows, and for each row of `matrix` its place among them."""
    places: dict[bytes, int] = {}
    copies = np.array([places.setdefault(row, len(places)) for row in row_bytes(matrix)])
    return np.frombuffer(b"".join(places), dtype=matrix.dtype).reshape(len(places), -1), copies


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
