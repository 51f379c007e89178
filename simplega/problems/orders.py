"""Problems whose solution is an order."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..core.checks import check_whole
from ..core.kernels import Array
from ..permutations.space import Permutation
from ..strategies.tours.distances import as_floats, checked_distances, refuse_headings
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
    """From the cities' coordinates, with straight lines between them; or from a matrix of `distances`.

    Where there is no road, the distance is infinite or huge. An infinite one counts as 1e100.
    """
    places = None if cities is None else _coordinates(cities)
    if distances is None and places is not None:
        _refuse_other_tables(places)
        matrix = straight_lines(places)
    else:
        matrix = checked_distances([] if distances is None else distances)
    if places is None and distances is not None:
        refuse_headings(distances)
    if places is not None and len(places) != len(matrix):
        raise ValueError(f"There are {len(places)} cities, and distances for {len(matrix)}. Give both for the same.")
    space = Permutation(len(matrix))
    return Salesman(
        name, TourLength(matrix, places), space, optimum=optimum, vectorized=True, distances=matrix, cities=places
    )


def _coordinates(cities: ArrayLike) -> Array:
    places = as_floats(cities)
    if places.ndim != 2 or places.shape[1] < 2 or not np.isfinite(places).all():
        raise ValueError(
            "cities has a row (x, y) of finite numbers for each city, and no names. For a matrix, write distances=."
        )
    check_whole("The number of cities", len(places), 2, MAX_CITIES)
    return places


def _refuse_other_tables(places: Array) -> None:
    """With more columns than x and y, it may be a matrix of distances, or have the cities' numbers in it."""
    rows, columns = places.shape
    if columns == 2:
        return
    otherwise = "If all its columns are coordinates, add distances=scipy.spatial.distance.cdist(cities, cities)."
    if columns >= rows:
        raise ValueError(
            f"cities is {rows} by {columns}, where a row (x, y) for each city was expected. "
            f"For a matrix of distances, write distances=. {otherwise}"
        )
    for column, values in enumerate(places.T):
        if not (values % 1).any() and len(np.unique(values)) == rows:
            raise ValueError(f"Column {column} of cities looks like the cities' ids. Leave it out. {otherwise}")


def straight_lines(cities: Array) -> Array:
    return np.sqrt(np.asarray(sum((axis[:, None] - axis) ** 2 for axis in cities.T)))
