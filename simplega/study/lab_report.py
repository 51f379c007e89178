"""The figure and the table that a lab report asks for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..core.kernels import Array
from ..plots.runs import draw_average
from ..plots.style import find_fonts, whole_ticks
from ..tables.table import Table
from .figures import label
from .meter import in_force
from .records import Record
from .summaries import Contest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PANELS_ACROSS = 3


class LabReport(NamedTuple):
    figure: Figure
    table: Table

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table.to_html()  # A notebook shows the figure of its own accord.


def with_generations(contest: Contest) -> dict[str, list[Array]]:
    tables = {
        name: [each.generations for each in contest.group[name] if each.generations is not None]
        for name in contest.order
    }
    return {name: own for name, own in tables.items() if own}


def draw_generations(contest: Contest, figure: Figure) -> Figure:
    """A panel for each configuration, all on one scale."""
    if not (groups := with_generations(contest)):
        raise ValueError("No run here has kept its generations: outside optimisers and released journals have none.")
    across = min(len(groups), PANELS_ACROSS)
    down = math.ceil(len(groups) / across)
    figure.set_size_inches(max(3.7 * across, 6.4), 0.6 + (2.7 if across > 1 else 3.6) * down)
    panels = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes, (name, tables) in zip(panels, groups.items()):
        numbers = _shared_generations(tables)
        for row, line in enumerate(("best", "mean", "worst"), start=1):
            draw_average(
                axes, numbers, np.array([in_force(table[[0, row]], numbers, np.nan) for table in tables]), line
            )
        axes.set_title(label(name, 40), size="medium")
        axes.set_xlabel("generation")
        whole_ticks(axes.xaxis)
    for axes in panels[len(groups) :]:
        axes.set_visible(False)
    for axes in panels[::across]:
        axes.set_ylabel("objective")
    title = f"{label(contest.problem.name, 50)}: the mean over runs, \u00b1 one standard deviation"
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, title=title, frameon=False
    )
    find_fonts(figure)
    return figure


def _shared_generations(tables: Sequence[Array]) -> Array:
    """Those of the longest run, which every other has kept too or has ended before. An ended run counts as it ended."""
    return max((table[0] for table in tables), key=lambda numbers: numbers[-1])


def lab_table(contest: Contest) -> Table:
    rows = [_row(contest, name) for name in contest.order]
    note = "Best, mean, worst and deviation (n - 1) are of the runs' answers, among the runs that ended feasible."
    if contest.problem.optimum is not None:
        note += " The generation of success is the mean over the runs that succeeded."
    return Table.of_rows(f"{contest.problem.name}: final values", rows, note)


def _row(contest: Contest, name: str) -> dict[str, Any]:
    records: Sequence[Record] = contest.group[name]
    values = sorted((record.value for record in records if record.feasible), key=lambda value: contest.sign * value)
    cells: dict[str, Any] = {"configuration": name, "runs": len(records)}
    if any(record.error for record in contest.records):
        cells["crashed"] = sum(bool(record.error) for record in records)
    if contest.problem.constraints:
        cells["feasible"] = len(values)
    mean, deviation = _mean_and_deviation(values)
    cells |= {
        "best": values[-1] if values else None,
        "mean": mean,
        "worst": values[0] if values else None,
        "deviation": deviation,
    }
    if contest.problem.optimum is not None:
        cells["successes"] = sum(bool(record.evaluations_to_target) for record in records)
        hits = [record.generation_to_target for record in records if record.generation_to_target is not None]
        cells["generation of success"], cells["its deviation"] = _mean_and_deviation(hits)
    return cells


def _mean_and_deviation(values: Sequence[float]) -> tuple[float | None, float | None]:
    with np.errstate(invalid="ignore"):
        return float(np.mean(values)) if values else None, float(np.std(values, ddof=1)) if len(values) > 1 else None
