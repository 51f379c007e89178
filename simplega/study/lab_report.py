"""The figure and the table that a lab report asks for."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..plots.style import find_fonts, whole_ticks
from ..tables.table import Table
from .curves import Curve, draw, zoom
from .figures import add_legend, height_for, label
from .meter import in_force
from .statistics import mean_and_deviation
from .summaries import Contest

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PANELS_ACROSS = 3
#: As they follow the numbers in `Record.generations`.
LINES = ("best", "mean", "worst")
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
    tables = [each.generations[[0, 1 + LINES.index(line)]] for each in records if each.generations is not None]
    numbers = max((table[0] for table in tables), key=max, default=np.zeros(1))
    values = np.ma.masked_invalid([in_force(table, numbers, np.nan) for table in tables] or [np.full(1, np.nan)])
    mean, deviation = values.mean(axis=0).filled(np.nan), values.std(axis=0, ddof=1).filled(np.nan)
    crashed = sum(bool(record.error) for record in records)
    why = f"{crashed} crashed" if crashed else "the rest kept no generations"
    note = f"{len(tables)} of {len(records)} runs; {why}" * (len(tables) < len(records))
    note = note or "none feasible" * (not values.count())
    return Curve(
        numbers, mean, np.array([mean - deviation, mean + deviation]), note, values.count(axis=0) < len(records)
    )


def _scale(axes: Axes, curves: Sequence[Curve]) -> None:
    zoom(axes, np.concatenate([curve.line for curve in curves]))
    lengths = [curve.across[-1] for curve in curves if curve.across[-1]] or [1]
    if max(lengths) > UNEVEN * min(lengths):
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        whole_ticks(axes.xaxis)
    axes.set_xlim(-0.2, 1.02 * max(lengths))


def _individuals(contest: Contest) -> str:
    if any(record.counts_infeasible for record in contest.records):
        return "individuals (infeasible ones too, in runs that an earlier release kept)"
    return "feasible individuals" if contest.problem.constraints else "individuals"


def generations(contest: Contest, axes: Axes) -> None:
    """The configurations overlaid."""
    curves = {name: _averaged(contest, name, "best") for name in contest.group}
    draw(axes, curves, [*curves], steps=False)
    _scale(axes, [*curves.values()])
    is_partial = any((curve.is_partial & np.isfinite(curve.line)).any() for curve in curves.values())
    axes.set(
        xlabel="generation" + "\nA faint line is the mean of only some of the runs." * is_partial,
        ylabel=label(f"best of the {_individuals(contest)}: mean over runs", 32),
    )


def draw_generations(contest: Contest, setting: str, figure: Figure) -> Figure:
    """A panel for each configuration, all on the same axes; and above them, their best lines under one legend."""
    names = [*contest.group]
    across = min(len(names), PANELS_ACROSS if len(names) != 4 else 2)
    down = math.ceil(len(names) / across)
    heights = [height_for(names), 1 + 2.5 * down] if names[1:] else [4.6]
    figure.set_size_inches(max(3.2 * across, 7.4), sum(heights))
    *above, below = figure.subfigures(len(heights), squeeze=False, height_ratios=heights).ravel()
    grid = below.add_gridspec(down, across)
    panels: list[Axes] = []
    fitted = []
    for place, name in enumerate(names):
        first = panels[0] if panels else None
        panels.append(axes := below.add_subplot(grid[place], sharex=first, sharey=first, xlabel="generation"))
        curves = {line: _averaged(contest, name, line) for line in LINES}
        draw(axes, {line: curve._replace(note="") for line, curve in curves.items()}, LINES, steps=False)
        axes.set_title(label(name, note=curves["best"].note), size="medium")
        axes.set_ylabel("" if place % across else "objective")
        fitted += [curves["best"], curves["mean"]]
    _scale(axes, fitted)
    reading = (
        f"Each generation's {_individuals(contest)}: the mean over runs, \u00b1 one standard deviation. "
        "A run that has ended counts as it ended. The worst may be off the scale."
    )
    below.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False,
        title=textwrap.fill(reading, 90), title_fontsize="small",
    )  # fmt: skip
    for part in above:
        generations(contest, overlay := part.subplots())
        add_legend(overlay, setting)
    figure.suptitle(label(contest.problem.name, 50))
    find_fonts(figure)
    return figure


def lab_table(contest: Contest) -> Table:
    note = "A run's answer is the best that it found. These are of the runs that ended feasible; deviations use n - 1."
    if contest.problem.optimum is not None:
        note += " The generation of success is the mean over the runs that succeeded."
    return Table.of_rows(f"{contest.problem.name}: answers", [_row(contest, name) for name in contest.order], note)


def _row(contest: Contest, name: str) -> dict[str, Any]:
    records, answers = contest.group[name], contest.answers(name)
    cells: dict[str, Any] = {"configuration": name, "runs": len(records), **contest.crashes(name)}
    if contest.problem.constraints:
        cells["feasible"] = len(answers)
    cells["best answer"], cells["worst answer"] = (answers[-1], answers[0]) if answers else (None, None)
    cells["average answer"], cells["deviation"] = mean_and_deviation(answers)
    if contest.problem.optimum is not None:
        cells["successes"] = sum(bool(record.evaluations_to_target) for record in records)
        hits = [record.generation_to_target for record in records if record.generation_to_target is not None]
        cells["generation of success"], cells["its deviation"] = mean_and_deviation(hits)
    return cells
