"""How well a formula fits a table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..programs.program import Program
from .style import BLUE, GREY, ORANGE, RED, axes_or_new, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_DOTS = 5000


def _dots(program: Program, X: Any, y: Any) -> tuple[Any, Any]:
    every = len(y) // MAX_DOTS + 1
    return program.predict(X)[::every], np.asarray(y, dtype=float)[::every]


def predicted_against_actual(program: Program, X: Any, y: Any, axes: Axes | None = None, name: str = "y") -> Axes:
    axes = axes_or_new(axes)
    (predicted, actual) = _dots(program, X, y)
    axes.scatter(actual, predicted, s=12, color=BLUE, alpha=0.6, linewidth=0)
    axes.axline((actual[0], actual[0]), slope=1, color=GREY, linewidth=1)
    axes.set(xlabel=literal(f"actual {name}"), ylabel="predicted")
    return axes


def residuals(program: Program, X: Any, y: Any, axes: Axes | None = None, name: str = "y") -> Axes:
    axes = axes_or_new(axes)
    (predicted, actual) = _dots(program, X, y)
    axes.scatter(predicted, actual - predicted, s=12, color=BLUE, alpha=0.6, linewidth=0)
    axes.axhline(0, color=GREY, linewidth=1)
    axes.set(xlabel=literal(f"predicted {name}"), ylabel="actual - predicted")
    return axes


def size_against_error(regression: Any, axes: Axes | None = None) -> Axes:
    """The front of a result of `regress`."""
    axes = axes_or_new(axes)
    sizes = [member.x.size for member in regression.front]
    errors = np.maximum([member[1:] for member in regression.front], 1e-24)
    axes.plot(sizes, errors[:, 0], "o-", color=BLUE, label="training rows")
    axes.plot(sizes, errors[:, 1], "s--", color=ORANGE, label="validation rows")
    axes.axvline(regression.x.size, color=RED, linestyle=":", label="the answer")
    axes.set(xlabel="nodes", ylabel="1 - R-square", yscale="log")
    axes.legend()
    return axes
