"""The figure and the table that a lab report asks for."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..plots.runs import LINES
from ..plots.style import find_fonts, whole_ticks
from ..tables.table import Table
from .curves import Curve, draw, zoom
from .figures import add_legend, height_for, label
from .meter import in_force
from .statistics import mean_and_deviation
from .summaries import CRASHED, Contest

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PANELS_ACROSS = 3
#: The rows of `Record.generations`.
ROWS = {"best": 1, "mean": 2, "worst": 3}
FAINT = "A faint line is the mean of only some of the runs."
#: If one configuration has this many times the generations of another, their common axis is logarithmic.
UNEVEN = 10


class LabReport(NamedTuple):
    figure: Figure
    table: Table

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table.to_html()  # A notebook shows the figure of its own accord.


def _averaged(contest: Contest, name: str, line: str) -> Curve:
    """Over the generations of the longest run, which every other has kept too or has ended before."""
    records = contest.group[name]
    tables = [each.generations[[0, ROWS[line]]] for each in records if each.generations is not None]
    numbers = max((table[0] for table in tables), key=max, default=np.empty(0))
    values = np.ma.masked_invalid([in_force(table, numbers, np.nan) for table in tables] or [numbers])
    mean, deviation = values.mean(axis=0).filled(np.nan), values.std(axis=0, ddof=1).filled(np.nan)
    band = np.array([mean - deviation, mean + deviation])
    counts = values.count(axis=0)
    last = counts[-1] if len(counts) else 0
    note = f"only {last} of {len(records)} runs at the end" if last < len(records) else ""
    if crashed := contest.failed[name][CRASHED]:
        note += f"; {crashed} crashed"
    return Curve(numbers, mean, band, note, counts < len(records))


def _scale(axes: Axes, curves: Sequence[Curve], worst: Sequence[float] = ()) -> None:
    """The `worst` values may widen the scale by only as much again, or they would flatten the curves."""
    values = np.ma.masked_invalid(np.concatenate([curve.line for curve in curves])).compressed()
    if len(values):
        zoom(axes, np.append(values, np.clip(worst, values.min() - np.ptp(values), values.max() + np.ptp(values))))
    lengths = [curve.across[-1] for curve in curves if curve.across.any()] or [1]
    if max(lengths) > UNEVEN * min(lengths):
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        whole_ticks(axes.xaxis)
    axes.set_xlim(-0.2, 1.02 * max(lengths))


def _quantity(contest: Contest) -> str:
    """Where the tables give a front's volume or a true value, a generation has neither."""
    return "first objective" if contest.has_fronts else "measured value" if contest.problem.noisy else "value"


def _individuals(contest: Contest) -> str:
    if any(record.counts_infeasible for record in contest.records):
        return "individuals (infeasible ones too, in runs that an earlier release kept)"
    return "feasible individuals" if contest.problem.constraints else "individuals"


def generations(contest: Contest, axes: Axes) -> None:
    """The configurations overlaid. Their bands would hide them."""
    curves = {name: _averaged(contest, name, "best")._replace(band=None) for name in contest.group}
    draw(axes, curves, steps=False)
    _scale(axes, [*curves.values()])
    axes.set(
        xlabel="generation" + f"\n{FAINT}" * any(curve.is_partial.any() for curve in curves.values()),
        ylabel=label(f"best {_quantity(contest)} of the {_individuals(contest)}", note="mean over runs"),
    )


def draw_generations(contest: Contest, setting: str, figure: Figure) -> None:
    """A panel for each configuration, all on the same axes; and above them, their best lines under one legend."""
    names = [*contest.group]
    across = min(len(names), PANELS_ACROSS if len(names) != 4 else 2)
    down = math.ceil(len(names) / across)
    heights = [height_for(names), 1 + 2.5 * down] if names[1:] else [4.6]
    figure.set_size_inches(max(3.2 * across, 7.4), sum(heights))
    *above, below = figure.subfigures(len(heights), squeeze=False, height_ratios=heights).ravel()
    panels = below.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    fitted, worst = [], []
    for axes, name in zip(panels, names):
        curves = {line: _averaged(contest, name, line) for line in ROWS}
        draw(axes, {line: curve._replace(note="") for line, curve in curves.items()}, steps=False, styles=LINES)
        axes.set_title(label(name, note=curves["best"].note), size="medium")
        axes.tick_params(labelbottom=True)
        fitted += [curves["best"], curves["mean"]]
        worst += [*curves["worst"].line]
    for unused in panels[len(names) :]:
        unused.remove()
    _scale(axes, fitted, worst)
    below.supxlabel("generation", size="medium")
    below.supylabel(_quantity(contest), size="medium")
    reading = (
        f"Of each generation's {_individuals(contest)}: the mean over runs, \u00b1 one standard deviation. "
        "A run that has ended counts as it ended. The worst may be off the scale. "
    ) + FAINT * any(curve.is_partial.any() for curve in fitted)
    below.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False,
        title=textwrap.fill(reading, 90), title_fontsize="small",
    )  # fmt: skip
    for part in above:
        generations(contest, overlay := part.subplots())
        add_legend(overlay, setting)
    figure.suptitle(label(contest.problem.name, 50))
    find_fonts(figure)


def lab_table(contest: Contest) -> Table:
    answer = "the hypervolume of its front" if contest.has_fronts else "the best that it found"
    note = f"A run's answer is {answer}. These are of the runs that ended feasible; deviations use n - 1."
    if contest.problem.optimum is not None:
        note += " The generation of success is the mean over the runs that succeeded."
    return Table.of_rows(f"{contest.problem.name}: answers", [_row(contest, name) for name in contest.order], note)


def _row(contest: Contest, name: str) -> dict[str, Any]:
    records, answers = contest.group[name], contest.answers(name)
    cells: dict[str, Any] = {"configuration": name, **contest.counts(name)}
    if contest.problem.constraints:
        cells["feasible"] = len(answers)
    cells["best answer"], cells["worst answer"] = (answers[-1], answers[0]) if answers else (None, None)
    cells["average answer"], cells["deviation"] = mean_and_deviation(answers)
    if contest.problem.optimum is not None:
        cells["successes"] = sum(bool(record.evaluations_to_target) for record in records)
        hits = [record.generation_to_target for record in records if record.generation_to_target is not None]
        cells["generation of success"], cells["its deviation"] = mean_and_deviation(hits)
    return cells
