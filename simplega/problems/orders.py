"""Problems whose solution is an order."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..core.checks import check_whole
from ..core.kernels import Array
from ..permutations.space import Permutation
from ..strategies.tours.two_opt import TwoOpt
from ..support.functions import Fingerprinted
from .problem import Problem, ready_made

#: The matrix of distances then takes 200 MB.
MAX_CITIES = 5000


def queens(n: int = 8) -> Problem:
    """The pairs of queens that share a diagonal, where x[i] is the column of the queen in row i."""
    check_whole("The number of queens", n, 2)

    def attacks(columns: Array) -> Array:
        boards = np.atleast_2d(columns)
        rows = np.arange(n)
        diagonals = np.hstack([boards + rows, boards - rows + 3 * n]) + 4 * n * np.arange(len(boards))[:, None]
        counts = np.bincount(diagonals.ravel(), minlength=4 * n * len(boards)).reshape(*np.shape(columns)[:-1], -1)
        return (counts * (counts - 1) // 2).sum(axis=-1)

    return ready_made("queens", attacks, Permutation(n), optimum=1 if n < 4 else 0)


@dataclass(frozen=True)
class Salesman(Problem):
    """The length of a closed tour."""

    distances: Array = field(kw_only=True, repr=False)
    #: A row (x, y) for each city, if there is a map.
    cities: Array | None = field(kw_only=True, repr=False, default=None)

    def two_opt(self) -> TwoOpt:
        """For `Default(improver=...)` or `GA(improver=...)`."""
        return TwoOpt(self.distances)


class TourLength(Fingerprinted):
    """It carries its map, so that a replay can draw the tours."""

    def __init__(self, distances: Array, cities: Array | None) -> None:
        def tour_length(orders: Array) -> Array:
            orders = np.asarray(orders)
            following = np.concatenate([orders[..., 1:], orders[..., :1]], axis=-1)
            return distances.take(orders * len(distances) + following).sum(axis=-1)

        super().__init__(tour_length, "tour", distances)
        self.cities = cities


def salesman(
    cities: ArrayLike | None = None,
    distances: ArrayLike | None = None,
    name: str = "salesman",
    optimum: float | None = None,
) -> Salesman:
    """From the cities' coordinates, with straight lines between them; or from a matrix of `distances`."""
    places = None if cities is None else np.array(cities, dtype=float)
    if places is not None:
        if places.ndim != 2 or places.shape[1] < 2:
            raise ValueError("cities has a row (x, y) for each city. For a matrix, write distances=.")
        check_whole("The number of cities", len(places), 2, MAX_CITIES)
    matrix = np.array(straight_lines(places) if distances is None and places is not None else distances)
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1] or matrix.dtype.kind not in "iuf" or np.isnan(matrix).any():
        raise ValueError("Give the cities' coordinates, or distances as a square matrix of numbers.")
    space = Permutation(len(matrix))
    return Salesman(
        name, TourLength(matrix, places), space, optimum=optimum, vectorized=True, distances=matrix, cities=places
    )


def straight_lines(cities: Array) -> Array:
    return np.sqrt(np.asarray(sum((axis[:, None] - axis) ** 2 for axis in cities.T)))
