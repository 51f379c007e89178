"""A tour on its map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.kernels import Array
from ..permutations.space import Permutation
from ..problems.orders import Salesman
from ..running.result import Generation, Result
from .style import BLUE, ORANGE, axes_or_new, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: More labels than this would cover the map.
MOST_LABELS = 40
#: Room for the labels of the outermost cities, as a share of the map.
MARGIN = 0.1


def map_of(cities: ArrayLike | Salesman | None, count: int) -> Array:
    places = cities.cities if isinstance(cities, Salesman) else cities
    if places is None:
        raise ValueError("This problem has distances but no coordinates. Give a row (x, y) for each city.")
    places = np.asarray(places, dtype=float)
    if places.ndim != 2 or len(places) != count or places.shape[1] < 2:
        raise ValueError(f"A map has a row (x, y) for each of the {count} cities; this has the shape {places.shape}.")
    return places[:, :2]


def tour(result: Result | Generation | ArrayLike, cities: ArrayLike | Salesman, axes: Axes | None = None) -> Axes:
    """The best tour of a run, or an order of city numbers. `cities` is their coordinates, or the problem."""
    labels: list[Any] | None = None
    title = ""
    if isinstance(result, Result | Generation):
        best = result.best_ever.best if isinstance(result, Result) else result.best
        if best is None or not isinstance(best.space, Permutation):
            raise TypeError("A tour plot needs a run on a Permutation that has found a solution.")
        order, labels = best.genomes[0], best.space.items
        title = f"objective {np.ravel(best.value)[0]:.7g}"
    else:
        (order,) = Permutation(np.size(result)).from_editable([result])
    places = map_of(cities, len(order))
    axes = axes_or_new(axes)
    axes.plot(*places[[*order, order[0]]].T, color=BLUE, linewidth=1.4)
    axes.plot(*places.T, "o", color=ORANGE, markeredgecolor="black", markersize=6 if len(order) < 100 else 3)
    axes.set(title=title, xlabel="x", ylabel="y")
    axes.set_aspect("equal", adjustable="datalim")
    if len(order) <= MOST_LABELS:
        from .labels import Labels

        axes.margins(MARGIN)
        names = [literal(f"{label!s:.20}") for label in labels or range(len(order))]
        axes.add_artist(Labels(names, places, axes))
    return axes
