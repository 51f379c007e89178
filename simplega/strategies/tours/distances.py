"""A matrix of distances as people write it. What could be read two ways is refused."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ...core.kernels import Array

#: The most that a road counts. Were it infinite, a tour with one closed road would be no better than one with ten.
NO_ROAD = 1e100
#: Numbers this large stand for no road too, if they are also this many times all the others.
HUGE, GAP = 1e9, 1e6


def checked_distances(distances: ArrayLike) -> Array:
    """Distances whose sum along a tour neither wraps round nor overflows.

    >>> checked_distances([[0, 3, np.inf], [3, 0, 4], [np.inf, 4, 0]])[0].tolist()
    [0.0, 3.0, 1e+100]
    """
    matrix = np.minimum(_square_matrix(distances), NO_ROAD)
    matrix[np.eye(len(matrix), dtype=bool) & ~(matrix < HUGE)] = 0  # No tour goes from a city to itself.
    _refuse_gaps(matrix)
    is_whole = not (matrix % 1).any() and len(matrix) * np.abs(matrix).max() < 2**53
    return matrix.astype(np.int64) if is_whole else matrix


def closed_roads(matrix: Array) -> Array:
    is_huge = matrix >= HUGE
    stands_apart = is_huge.any() and 0 < GAP * matrix[matrix < HUGE].max() <= matrix[is_huge].min()
    return is_huge if stands_apart else matrix == NO_ROAD


def _square_matrix(distances: ArrayLike) -> Array:
    try:
        matrix = np.array(distances, dtype=float)
    except (TypeError, ValueError, OverflowError):
        matrix = np.empty(0)
    if matrix.ndim != 2 or not 1 < len(matrix) == matrix.shape[1]:
        raise ValueError(
            "The distances must be a square matrix of numbers, with a full row for each of two or more cities "
            "and no names or ids. Write np.inf where there is no road."
        )
    return matrix


def _refuse_gaps(matrix: Array) -> None:
    """Zeros, NaN or -1 may stand where a distance was left out."""
    is_given = (np.abs(matrix) > 0) & ~closed_roads(matrix)
    if (has_upper := np.triu(is_given, 1).any()) != np.tril(is_given, -1).any():
        half = "np.triu(distances, 1)" if has_upper else "np.tril(distances, -1)"
        raise ValueError(
            f"Only half of the matrix has distances. If they hold both ways, give {half} + {half}.T. "
            "If the other half's trips are really free, add 1 to every distance."
        )
    if not (matrix > -np.inf).all():
        row, column = np.argwhere(~(matrix > -np.inf))[0]
        raise ValueError(f"The distance [{row}, {column}] is {matrix[row, column]}. Write np.inf for no road.")
    negative = np.unique(matrix[(matrix < 0) & ~np.eye(len(matrix), dtype=bool)])
    if len(negative) == 1:
        raise ValueError(
            f"Does the distance {negative[0]:g} mean that there is no road? If so, write np.inf. "
            f"If it is a gain, add {-negative[0]:g} to every distance."
        )
