"""The numbers behind the page's landscape and curves. The page draws them itself, so that it needs no matplotlib."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.kernels import Array
from ...core.population import Population
from ...core.reals import Real
from ...plots.landscapes import Survey, heights_of, landscape_variables, names_of, places
from ...running.history import History
from .rows import plottable

#: Heights are shown in this many shades. Where there is no landscape, at most this many evaluated points stand in.
SHADES, MOST_POINTS = 15, 1500


def ground_of(survey: Survey | None, evaluated: Population) -> dict[str, Any]:
    variables = landscape_variables(evaluated.space)
    ground: dict[str, Any] = {
        "names": [*names_of(evaluated.space), "f"][:2],
        "ranges": [[float(each.low), float(each.high)] for each in variables],
        "logs": [isinstance(each, Real) and each.log for each in variables],
    }
    if not survey:
        some = evaluated.take(np.arange(0, len(evaluated), len(evaluated) // MOST_POINTS + 1))
        points = [plottable(row) for row in places(some)]
        return ground | {"points": points, "feasible": some.feasible.tolist(), **_shaded(heights_of(some))}
    ground |= {"feasible": survey.feasible.ravel().astype(int).tolist(), "counts": [*map(len, survey.ticks)]}
    if len(variables) == 1:
        return ground | {"curve": [plottable(survey.ticks[0]), plottable(survey.objective)]}
    return ground | _shaded(survey.objective.ravel())


def _shaded(heights: Array) -> dict[str, Any]:
    """Each shade covers an equal area, so that neither a steep wall nor a pole takes all the colours."""
    is_defined = np.isfinite(heights)
    defined = np.sort(heights[is_defined]) if is_defined.any() else np.zeros(1)
    shades = np.where(is_defined, defined.searchsorted(heights) * SHADES // len(defined), -1)
    return {"shades": shades.tolist(), "shadeCount": SHADES, "heights": plottable(defined[[0, len(defined) // 2, -1]])}


def curves_of(history: History, rows: Array | slice) -> dict[str, Any]:
    return {
        "best": plottable(history.best[rows]),
        "mean": plottable(history.mean[rows]),
        "feasible": (history.violation[rows] == 0).tolist(),
    }
