"""The figures that are curves. A configuration has the same colour and dashes in all."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..core.kernels import Array
from ..plots.style import COLOURS
from .figures import label
from .meter import in_force, round_numbers
from .records import Record
from .statistics import quartiles
from .summaries import Contest

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: With more curves than this, only the leader gets a band: more would hide the lines.
MOST_BANDS = 4
#: The value axis leaves out this first share of the budget, whose random values would flatten the rest.
OPENING = 0.02
#: Values further apart than this factor get a logarithmic axis.
WIDE = 100
SHARES = (-0.03, 1.03)
DASHES = ("-", "--", "-.", ":")


class Curve(NamedTuple):
    across: Array
    line: Array
    #: Its lower and its upper edge.
    band: Array | None = None
    #: The runs that it cannot show, in words; and where it rests on only some runs.
    note: str = ""
    is_partial: Array = np.False_  # type: ignore[assignment]


def draw(axes: Axes, curves: Mapping[str, Curve], steps: bool = True, styles: Mapping[str, Any] | None = None) -> None:
    """A curve's place gives its style, unless `styles` does. Where it is partial, it is faint and has no band."""
    for place, (name, (across, line, band, note, is_partial)) in enumerate(curves.items()):
        usual = {"color": COLOURS[place % len(COLOURS)], "linestyle": DASHES[place % len(DASHES)]}
        style: dict[str, Any] = {"drawstyle": "steps-post" if steps else "default", "marker": "o" * (len(across) == 1)}
        style |= styles[name] if styles else usual
        if is_partial.any():
            axes.plot(across, line, **style)[0].set(alpha=0.5, linewidth=1)
            line = np.where(is_partial, np.nan, line)
        axes.plot(across, line, label=label(name, note=note), **style)
        if band is not None:
            shade = {"color": style["color"], "alpha": 0.15, "linewidth": 0}
            axes.fill_between(across, band[0], band[1], np.isfinite(line), step="post" if steps else None, **shade)


def zoom(axes: Axes, values: Array, logarithmic: bool = False) -> None:
    """Fit the value axis to these. A logarithmic one gets a place for 0 if that is among them."""
    if not len(values := values[np.isfinite(values)]):
        return
    low, high = values.min(), values.max()
    least = values.min(where=values > 0, initial=high if high > 0 else 1)
    if not logarithmic and (low < 0 or high <= WIDE * least):
        if low < high:
            axes.set_ylim(low - 0.08 * (high - low), high + 0.08 * (high - low))
    elif low > 0:
        axes.set(yscale="log", ylim=(low / 3, high * 3))
    else:
        axes.set_yscale("symlog", linthresh=(floor := 10 ** np.floor(np.log10(least))))
        axes.set_ylim(-floor / 2, 3 * max(high, least))


def _medians(contest: Contest, axes: Axes, quantity: str, values: Callable[[Record, Array], Array]) -> Array:
    """Draw the median and quartiles over all runs of their `values` at each count of evaluations."""
    across, curves, is_crowded = round_numbers(contest.budget), {}, len(contest.group) > MOST_BANDS
    for name, records in contest.group.items():
        found = quartiles(np.array([values(record, across) for record in records]))
        found[np.isinf(found)] = np.nan
        edges = None if is_crowded and name != contest.order[0] else found[::2]
        curves[name] = Curve(across, found[1], edges, contest.failures(name))
    draw(axes, curves)
    band = "the leader's quartiles" if is_crowded else "quartiles"
    axes.set(xlabel="evaluations", ylabel=f"{quantity}:\nmedian and {band}")
    return np.array([curve.line for curve in curves.values()])


def convergence(contest: Contest, axes: Axes, error: bool = False) -> None:
    """With `error`, a value that is better than the optimum counts as at it."""
    sign, optimum = contest.sign, contest.problem.optimum

    def values(record: Record, evaluations: Array) -> Array:
        best = in_force(record.curve, evaluations, -sign * np.inf)
        return np.maximum(sign * (optimum - best), 0) if error else best

    best = f"best {'feasible ' * bool(contest.problem.constraints)}value so far"
    lines = _medians(contest, axes, f"error of the {best}" if error else best, values)
    zoom(axes, lines if error else lines[:, round_numbers(contest.budget) >= OPENING * contest.budget], error)


def violation(contest: Contest, axes: Axes) -> None:
    lines = _medians(contest, axes, "least violation so far", lambda each, at: in_force(each.approach, at, np.inf))
    zoom(axes, lines, logarithmic=True)
    axes.set(xlim=(1, 1 + contest.budget), xscale="log")


def _shares(contest: Contest, axes: Axes, event: str, when: Callable[[Record], float]) -> None:
    """The share of all runs that have had some event. It happens at infinity in a run that never has it."""
    curves = {}
    for name, records in contest.group.items():
        times = np.sort([*map(when, records)])
        across = np.unique([1, *times[times <= contest.budget], contest.budget])
        curves[name] = Curve(across, times.searchsorted(across, side="right") / len(times))
    draw(axes, curves)
    axes.set(xlabel="evaluations", ylabel=f"share of all runs that {event}", ylim=SHARES)


def feasibility(contest: Contest, axes: Axes) -> None:
    def first_feasible(record: Record) -> float:
        return record.approach[0].min(where=record.approach[1] == 0, initial=np.inf)

    _shares(contest, axes, "have\nfound a feasible solution", first_feasible)
    axes.set_xscale("log")


def run_length(contest: Contest, axes: Axes) -> None:
    _shares(contest, axes, "reached the target", lambda record: record.evaluations_to_target or np.inf)


def targets(evaluations: Array, shares: Mapping[str, Array], axes: Axes) -> None:
    draw(axes, {name: Curve(evaluations, own) for name, own in shares.items()})
    axes.set(xscale="log", xlabel="evaluations", ylabel="share of targets reached", ylim=SHARES)
