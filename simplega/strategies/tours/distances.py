"""A matrix of distances as people write it. What could be read two ways is refused."""

from __future__ import annotations

from typing import Any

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


def as_floats(table: ArrayLike) -> Array:
    """What is masked becomes NaN. What is no table of numbers becomes empty."""
    try:
        return np.array(np.ma.array(table, dtype=float).filled(np.nan))
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)


def _square_matrix(distances: ArrayLike) -> Array:
    matrix = as_floats(distances)
    if matrix.ndim != 2 or not 1 < len(matrix) == matrix.shape[1]:
        raise ValueError(
            "The distances must be a square matrix of numbers, with a full row for each of two or more cities "
            "and no names or ids. Write np.inf where there is no road."
        )
    return matrix[:, _columns_in_order(distances)] if hasattr(distances, "columns") else matrix


def _columns_in_order(table: Any) -> list[int]:
    """A DataFrame's labels say which column is which row's city."""
    rows, columns, places = ([*map(str, each)] for each in (table.index, table.columns, range(len(table))))
    if sorted(rows) == sorted(columns) and len(set(rows)) == len(rows):
        return [columns.index(row) for row in rows]
    if rows != columns and places not in (rows, columns):
        raise ValueError(
            "The rows and columns of the distances have different labels. If they are the same cities in the same "
            "order, give distances.to_numpy()."
        )
    return [*range(len(table))]


def refuse_headings(distances: ArrayLike) -> None:
    """A first row and column of ids would pass for one more city."""
    matrix = np.clip(_square_matrix(distances), -NO_ROAD, NO_ROAD)
    ids, rest = matrix[0, 1:], matrix[1:, 1:]
    is_whole = (np.abs(ids) < HUGE).all() and not (ids % 1).any()
    if len(ids) < 4 or not is_whole or len(set(ids)) < len(ids) or (ids != matrix[1:, 0]).any():
        return
    apart = np.abs(ids[:, None] - ids)
    count_up = (np.diff(ids) == 1).all() and (apart != rest).any()  # As do the distances of cities in a line.
    # Neighbours are about equally far from any third city.
    fit_no_map = (apart / 2 >= rest)[apart > 0].mean() > 0.5 and (rest[0] - rest[0, :, None] <= rest).all()
    if count_up or fit_no_map or (np.isnan(matrix[0, 0]) and not np.isnan(rest).any()):
        raise ValueError(
            "The first row and column of the distances look like the cities' ids. Leave them out, as in "
            "distances[1:, 1:]. If they are distances, put another city first."
        )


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
        raise ValueError(
            f"The distance [{row}, {column}] is {matrix[row, column]} or masked. Write np.inf for no road."
        )
    negative = np.unique(matrix[(matrix < 0) & ~np.eye(len(matrix), dtype=bool)])
    if len(negative) == 1:
        raise ValueError(
            f"Does the distance {negative[0]:g} mean that there is no road? If so, write np.inf. "
            f"If it is a gain, add {-negative[0]:g} to every distance."
        )
