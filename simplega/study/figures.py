"""The figures of a study. A configuration has the same colour and dashes in all."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.kernels import Array
from ..plots.style import BLUE, COLOURS, GREY, literal
from .across import Ranking
from .configurations import Configuration
from .meter import in_force, round_numbers
from .statistics import LEVEL, quartiles
from .summaries import Contest

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: With more configurations than this, only the leader gets a band: more would hide the lines.
MOST_BANDS = 4
LABEL_WIDTH = 36
#: The value axis leaves out this first share of the budget, whose random values would flatten the rest.
OPENING = 0.02


def label(name: str, width: int = LABEL_WIDTH) -> str:
    """In as many lines as it needs. A wide character counts twice."""
    is_wide = any(unicodedata.east_asian_width(character) in "WF" for character in name)
    return literal(textwrap.fill(name, width // 2 if is_wide else width))


def height_for(names: list[str]) -> float:
    """In inches, with room for a legend or a label of each name."""
    return max(4.0, 1.1 + sum(0.1 + 0.16 * len(label(name).splitlines()) for name in names))


def _style(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "linestyle": ["-", "--", "-.", ":"][number % 4]}


def _legend(axes: Axes) -> None:
    axes.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, borderaxespad=0)


def budget_of(contest: Contest) -> int:
    return max(1, *(record.evaluations for record in contest.records))


def convergence(contest: Contest, axes: Axes) -> None:
    evaluations = round_numbers(budget_of(contest))
    later = []
    for name in contest.order:
        curves = np.empty((len(contest.group[name]), len(evaluations)))
        for row, record in zip(curves, contest.group[name]):
            row[:] = in_force(record.curve, evaluations, -contest.sign * np.inf)
        bands = np.hstack([quartiles(some) for some in np.array_split(curves, 1 + curves.size // 50_000, axis=1)])
        low, median, high = np.where(np.isfinite(bands), bands, np.nan)
        style = _style(list(contest.group).index(name))
        axes.plot(evaluations, median, label=label(name), drawstyle="steps-post", **style)
        later.append(median[evaluations >= OPENING * evaluations[-1]])
        if len(contest.group) <= MOST_BANDS or name == contest.leader:
            axes.fill_between(evaluations, low, high, color=style["color"], alpha=0.15, linewidth=0, step="post")
    _zoom(axes, np.concatenate(later))
    band = "quartiles" if len(contest.group) <= MOST_BANDS else "the leader's quartiles"
    axes.set(
        xlabel="evaluations",
        ylabel=f"best {'feasible ' * bool(contest.problem.constraints)}value so far:\nmedian and {band}",
    )
    _legend(axes)


def _zoom(axes: Axes, values: Array) -> None:
    values = values[np.isfinite(values)]
    if not len(values) or (low := values.min()) == (high := values.max()):
        return
    if low > 0 and high > 1000 * low:
        axes.set(yscale="log", ylim=(low / 3, high * 3))
    else:
        axes.set_ylim(low - 0.08 * (high - low), high + 0.08 * (high - low))


def box(contest: Contest, axes: Axes) -> None:
    values, labels = [], []
    for name in reversed(contest.order):
        records = contest.group[name]
        values.append([record.value for record in records if record.feasible and np.isfinite(record.value)])
        crashed = sum(bool(record.error) for record in records)
        left_out = {"crashed": crashed, "not feasible": sum(not record.feasible for record in records) - crashed}
        counts = ", ".join(f"{count} {why}" for why, count in left_out.items() if count)
        labels.append(label(name) + f"\n({counts})" * bool(counts))
    axes.boxplot(values, tick_labels=labels, medianprops={"color": BLUE, "linewidth": 2}, orientation="horizontal")
    if (optimum := contest.problem.optimum) is not None:
        axes.axvline(optimum, color=GREY, linestyle=":", zorder=0)
    axes.set_xlabel(f"final {contest.quantity}" + ("" if optimum is None else " (dotted: the optimum)"))
    axes.tick_params(axis="y", labelsize="x-small" if sum(each.count("\n") for each in labels) > 5 else "small")
    axes.locator_params(axis="x", nbins=4)


def run_length(contest: Contest, axes: Axes) -> None:
    for name in contest.order:
        records = contest.group[name]
        costs = sorted(record.evaluations_to_target for record in records if record.evaluations_to_target)
        shares = np.array([*range(len(costs) + 1), len(costs)]) / len(records)
        style = _style(list(contest.group).index(name))
        axes.step([0, *costs, budget_of(contest)], shares, where="post", label=label(name), **style)
    axes.set(xlabel="evaluations", ylabel="share of all runs that reached the target", ylim=(-0.03, 1.03))
    _legend(axes)


def heat_map(contest: Contest, configurations: Mapping[str, Configuration], axes: Axes) -> None:
    """The setting of the grid with the fewest values runs across, and the combinations of the others run down."""
    grid = {name: each.parameters for name, each in configurations.items() if each.parameters}
    settings = list(dict.fromkeys(setting for parameters in grid.values() for setting in parameters))
    across, *down = sorted(settings, key=lambda setting: len({each.get(setting) for each in grid.values()}))
    if not down:
        across, down = "", [across]
    cells = {
        (", ".join(parameters.get(setting, "-") for setting in down), parameters.get(across, "")): contest.medians[
            name
        ][0]
        for name, parameters in grid.items()
    }
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*cells))
    medians = np.array([[cells.get((row, column), np.nan) for column in columns] for row in rows])
    image = axes.imshow(np.ma.masked_invalid(medians), cmap="Blues", aspect="auto")
    size = min(10, 42 / len(columns))
    for (row, column), median in np.ndenumerate(medians):
        text = f"{contest.sign * median:.5g}" if np.isfinite(median) else "none"
        dark = np.isfinite(median) and np.asarray(image.norm(np.array([median])))[0] > 0.6
        axes.text(column, row, text, ha="center", va="center", color="white" if dark else "black", size=size)
    slanted: dict[str, Any] = {"rotation": 30, "ha": "right"} if sum(map(len, columns)) > 40 else {}
    axes.set_xticks(range(len(columns)), map(label, columns), size="small", **slanted)
    axes.set_yticks(range(len(rows)), map(label, rows), size="small")
    axes.set(xlabel=f"{across}\nmedian final {contest.quantity}; darker is better", ylabel=label(", ".join(down), 50))


def targets(evaluations: Array, shares: Mapping[str, Array], axes: Axes) -> None:
    for name in sorted(shares, key=lambda name: -shares[name][-1]):
        axes.step(evaluations, shares[name], where="post", label=label(name), **_style(list(shares).index(name)))
    axes.set(xscale="log", xlabel="evaluations", ylabel="share of targets reached", ylim=(-0.03, 1.03))
    _legend(axes)


def critical_difference(ranking: Ranking, axes: Axes) -> None:
    """Each bar is one critical difference long, so two that do not overlap differ by more than luck (Demsar 2006)."""
    names, ranks = list(ranking.mean_ranks), np.array([*ranking.mean_ranks.values()])
    half = ranking.critical_difference / 2
    axes.axvspan(ranks[0] - half, ranks[0] + half, color=BLUE, alpha=0.12, linewidth=0)
    axes.errorbar(ranks, range(len(names)), xerr=half, fmt="o", color=BLUE, capsize=3)
    axes.set_yticks(range(len(names)), map(label, names), size="small")
    axes.set_ylim(len(names) - 0.5, -0.5)
    reading = "bars that do not overlap differ" if ranking.p < LEVEL else "the differences could be luck"
    axes.set_xlabel(f"mean rank; 1 is best\nFriedman p = {ranking.p:.2g}: {reading}")
    axes.set_title(f"Critical difference {ranking.critical_difference:.2f}")
