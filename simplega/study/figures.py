"""The figures of a study, each for one problem."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.kernels import Array
from ..plots.style import COLOURS, GREY, axes_or_new, literal
from ..problems.problem import Problem
from ..strategies.objectives import SIGNS, Pareto
from .configurations import Configuration
from .runs import Record
from .statistics import quartiles, scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Group = Mapping[str, list[Record]]


def draw(
    kind: str, group: Group, problem: Problem, configurations: Mapping[str, Configuration], axes: Axes | None
) -> Axes:
    axes = axes_or_new(axes)
    if kind == "heat_map":
        _heat_map(group, problem, configurations, axes)
    else:
        {"convergence": _convergence, "box": _box, "run_length": _run_length}[kind](group, problem, axes)
    axes.set_title(literal(problem.name))
    return axes


def _style(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "linestyle": ["-", "--", "-.", ":"][number % 4]}


def _budget(group: Group) -> int:
    return max(1, *(record.evaluations for records in group.values() for record in records))


def _best_at(record: Record, evaluations: Array, sign: float) -> Array:
    times, values = record.curve
    return np.array([-sign * np.inf, *values])[np.searchsorted(times, evaluations, side="right")]


def _convergence(group: Group, problem: Problem, axes: Axes) -> None:
    evaluations = np.linspace(0, _budget(group), 201)[1:]
    sign = SIGNS[problem.direction]
    for number, (name, records) in enumerate(group.items()):
        bands = quartiles(np.array([_best_at(record, evaluations, sign) for record in records]))
        low, median, high = np.where(np.isfinite(bands), bands, np.nan)
        axes.plot(evaluations, median, label=literal(name), **_style(number))
        axes.fill_between(evaluations, low, high, color=_style(number)["color"], alpha=0.15, linewidth=0)
    axes.set(xlabel="evaluations", ylabel="best feasible value: median and quartiles")
    axes.legend(fontsize="small")


def _box(group: Group, problem: Problem, axes: Axes) -> None:
    values = [[record.value for record in records if record.feasible] for records in group.values()]
    left_out = [len(records) - len(shown) for records, shown in zip(group.values(), values)]
    labels = [
        textwrap.fill(literal(name), 32) + (f"\n({count} not feasible)" if count else "")
        for name, count in zip(group, left_out)
    ]
    axes.boxplot(
        values[::-1],
        tick_labels=labels[::-1],
        medianprops={"color": COLOURS[0], "linewidth": 2},
        orientation="horizontal",
    )
    if problem.optimum is not None:
        axes.axvline(problem.optimum, color=GREY, linestyle=":", zorder=0)
    quantity = "hypervolume of the front" if isinstance(problem.objective, Pareto) else "final value"
    axes.set_xlabel(quantity + ("" if problem.optimum is None else " (dotted: the optimum)"))
    axes.tick_params(axis="y", labelsize="small")
    axes.locator_params(axis="x", nbins=5)


def _run_length(group: Group, problem: Problem, axes: Axes) -> None:
    for number, (name, records) in enumerate(group.items()):
        costs = sorted(record.evaluations_to_target for record in records if record.evaluations_to_target)
        shares = np.array([*range(len(costs) + 1), len(costs)]) / len(records)
        axes.step([0, *costs, _budget(group)], shares, where="post", label=literal(name), **_style(number))
    axes.set(xlabel="evaluations", ylabel="share of all runs that reached the target", ylim=(-0.03, 1.03))
    axes.legend(fontsize="small")


def _heat_map(group: Group, problem: Problem, configurations: Mapping[str, Configuration], axes: Axes) -> None:
    """The first setting of the grid runs across, and the combinations of the others run down."""
    sign = SIGNS[problem.direction]
    cells = {}
    for name, records in group.items():
        if parameters := configurations[name].parameters:
            (across, *down) = parameters.values()
            settings = list(parameters)
            cells[", ".join(down), across] = quartiles(scores(records, sign))[1]
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*cells))
    medians = np.array([[cells.get((row, column), np.nan) for column in columns] for row in rows])
    image = axes.imshow(np.ma.masked_invalid(medians), cmap="Blues", aspect="auto")
    for (row, column), median in np.ndenumerate(medians):
        text = f"{sign * median:.5g}" if np.isfinite(median) else "none"
        dark = np.isfinite(median) and np.greater(image.norm(median), 0.6)
        axes.text(column, row, text, ha="center", va="center", color="white" if dark else "black")
    axes.set_xticks(
        range(len(columns)), [textwrap.fill(literal(label), 70 // len(columns) + 1) for label in columns], size="small"
    )
    axes.set_yticks(range(len(rows)), map(literal, rows), size="small")
    axes.set(xlabel=f"{settings[0]}\nmedian final value; darker is better", ylabel=", ".join(settings[1:]))
