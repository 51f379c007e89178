"""The figures of a study that are not curves, and the labels of all."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..plots.style import BLUE, GREY, literal
from .across import Ranking
from .configurations import Configuration
from .statistics import HUGE, LEVEL, scores
from .summaries import Contest

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABEL_WIDTH = 36
#: In a box plot, the strip for runs without a feasible value is this wide, as a share of the range of values.
STRIP = 0.12


def label(name: str, width: int = LABEL_WIDTH, note: str = "") -> str:
    """In as many lines as it needs. A wide character counts twice."""
    is_wide = any(unicodedata.east_asian_width(character) in "WF" for character in name)
    return literal(textwrap.fill(name, width // 2 if is_wide else width)) + f"\n({textwrap.fill(note, width)})" * bool(
        note
    )


def height_for(names: list[str]) -> float:
    """In inches, with room for a legend or a label of each name, and a note on it."""
    return max(4.0, 1.1 + sum(0.18 + 0.16 * len(label(name).splitlines()) for name in names))


def add_legend(axes: Axes, title: str) -> None:
    if axes.get_legend_handles_labels()[0]:
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "borderaxespad": 0}
        axes.legend(title=label(title), fontsize="small", frameon=False, alignment="left", **place)


def box(contest: Contest, axes: Axes) -> None:
    """Of all runs, as in the tables. What falls on a run without a feasible value is drawn in a strip at the side."""
    from matplotlib.cbook import boxplot_stats

    optimum, names = contest.problem.optimum, contest.order[::-1]
    values = [np.clip(contest.sign * scores(contest.group[name], contest.sign), -HUGE, HUGE) for name in names]
    known = np.concatenate([*values, [] if optimum is None else [optimum]])
    finite = known[abs(known) < HUGE] if (abs(known) < HUGE).any() else np.zeros(1)
    width = STRIP * (np.ptp(finite) or abs(finite[0]) or 1)
    low, high = finite.min() - width, finite.max() + width
    boxes = [{part: np.clip(each, low, high) for part, each in own.items()} for own in boxplot_stats(values)]
    axes.bxp(boxes, medianprops={"color": BLUE, "linewidth": 2}, orientation="horizontal")
    axes.set_yticklabels([label(name, note=contest.failures(name)) for name in names], size="small")
    axes.locator_params(axis="x", nbins=4)
    keys = []
    if optimum is not None:
        axes.axvline(optimum, color=GREY, linestyle=":", zorder=0)
        keys.append("dotted: the optimum")
    if (known == -contest.sign * HUGE).any():
        edge = low if contest.sign > 0 else high
        axes.axvspan(edge - width / 2, edge + width / 2, color=GREY, alpha=0.2, linewidth=0)
        axes.set_xticks([tick for tick in axes.get_xticks() if low + width / 2 < tick < high - width / 2])
        keys.append("grey: no feasible value")
    axes.set_xlabel(label(f"final {contest.quantity}", note="; ".join(keys)))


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
    axes.imshow(medians, cmap="Blues", aspect="auto", alpha=0.5)  # Pale enough for black text.
    size = min(10, 42 / len(columns))
    for (row, column), median in np.ndenumerate(medians):
        text = f"{contest.sign * median:.5g}" if np.isfinite(median) else "none"
        axes.text(column, row, text, ha="center", va="center", size=size)
    slanted: dict[str, Any] = {"rotation": 30, "ha": "right"} if sum(map(len, columns)) > 40 else {}
    axes.set_xticks(range(len(columns)), map(label, columns), size="small", **slanted)
    axes.set_yticks(range(len(rows)), map(label, rows), size="small")
    axes.set(xlabel=f"{across}\nmedian final {contest.quantity}; darker is better", ylabel=label(", ".join(down), 50))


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
