"""Plots of one run. They take a `Result`, a loaded one too, or a `Generation`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.best import standing
from ..core.bits import BitSpace
from ..core.kernels import Array, as_floats
from ..running.result import Generation, Result
from ..strategies.mixing.optimal_mixing import OptimalMixing
from .style import BLUE, COLOURS, GREEN, GREY, ORANGE, axes_or_new, literal, whole_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LINES: dict[str, dict[str, Any]] = {
    "best_ever": {"color": GREEN, "linewidth": 3.5, "alpha": 0.6, "drawstyle": "steps-post"},
    "best": {"color": BLUE},
    "mean": {"color": ORANGE, "linestyle": "--"},
    "worst": {"color": GREY, "linestyle": ":"},
}


Run = Result | Generation


def convergence(
    result: Run | Sequence[Run] | Mapping[str, Run | Sequence[Run]],
    axes: Axes | None = None,
    lines: Sequence[str] | None = None,
    against: str = "generation",
) -> Axes:
    """Columns of the history, against "generation" or "evaluations".

    A list of runs is averaged, with a band of one standard deviation. A dict compares runs, or lists of them, by name.
    """
    axes = axes_or_new(axes)
    if isinstance(result, Mapping):
        for number, (name, runs) in enumerate(result.items()):
            for line in lines or ["best_ever"]:
                style = {
                    "color": COLOURS[number % len(COLOURS)],
                    "linestyle": LINES.get(line, {}).get("linestyle", "-"),
                }
                _draw_column(
                    axes, runs, against, line, label=literal(name) + f": {line}" * (len(lines or ()) > 1), **style
                )
    else:
        for line in lines or (("best_ever", "best", "mean") if isinstance(result, Run) else ("best", "mean", "worst")):
            _draw_column(axes, result, against, line)
    axes.set(xlabel=against, ylabel="objective")
    whole_ticks(axes.xaxis)
    axes.legend()
    return axes


def _draw_column(axes: Axes, runs: Run | Sequence[Run], against: str, line: str, **style: Any) -> None:
    """A run that has ended counts as it ended."""
    histories = [each.history for each in ([runs] if isinstance(runs, Run) else runs)]
    if not histories:
        raise ValueError("There is no run to draw. Give a result, or a list of them.")
    across = np.unique(np.concatenate([history[against] for history in histories]))
    values = [np.append(np.nan, each[line])[each[against].searchsorted(across, side="right")] for each in histories]
    draw_average(axes, across, np.array(values), line, **style)


def draw_average(axes: Axes, across: Array, values: Array, line: str, **style: Any) -> None:
    """`values` has a row for each run."""
    style = {
        "label": line.replace("_", " "),
        "marker": "o" if len(across) == 1 else None,
        **(style or LINES.get(line, {})),
    }
    values = np.where(np.isfinite(values), values, np.nan)
    (drawn,) = axes.plot(across, mean := values.mean(axis=0), **style)
    if len(values) > 1:
        deviation = values.std(axis=0, ddof=1)
        axes.fill_between(across, mean - deviation, mean + deviation, color=drawn.get_color(), alpha=0.15, linewidth=0)


def diversity(result: Result | Generation, axes: Axes | None = None) -> Axes:
    axes = axes_or_new(axes)
    axes.plot(result.history["generation"], result.history["diversity"], color=BLUE)
    axes.set(xlabel="generation", ylabel="diversity (0 when all are the same)", ylim=(0, 1.05))
    whole_ticks(axes.xaxis)
    return axes


def bit_matrix(result: Result | Generation, axes: Axes | None = None) -> Axes:
    """The population's bits, best individual on top. Ones are dark, so a converged position is a solid stripe."""
    population = result.population
    if not isinstance(population.space, BitSpace):
        raise TypeError("bit_matrix shows bit strings. For a program, use plots.tree; for a tour, plots.tour.")
    axes = axes_or_new(axes)
    objective = population.objective.reshape(len(population), -1)[:, 0]
    keys = standing([result.history.sign * as_floats(objective)], population.violations)
    order = np.lexsort([-key for key in reversed(keys)])
    extent = (0.5, population.space.length + 0.5, len(population) + 0.5, 0.5)
    axes.imshow(population.genomes[order], cmap="Blues", vmin=0, vmax=1.2, aspect="auto", extent=extent)
    axes.set(xlabel="bit (dark is 1)", ylabel="individual, best first")
    whole_ticks(axes.xaxis)
    whole_ticks(axes.yaxis)
    return axes


def objective_against_violation(result: Result | Generation, axes: Axes | None = None) -> Axes:
    """The path of each generation's best individual on its way to the feasible region."""
    axes = axes_or_new(axes)
    history = result.history
    violation = history["violation"]
    axes.plot(violation, history["best"], color="lightgrey", zorder=1)
    dots = axes.scatter(violation, history["best"], c=history["generation"], cmap="viridis", s=22, zorder=2)
    if len(broken := violation[(violation > 0) & np.isfinite(violation)]):
        floor = 10 ** np.floor(np.log10(max(broken.min(), broken.max() * 1e-6)))
        axes.set_xscale("symlog", linthresh=floor)
        axes.set_xlim(left=-floor / 4)
    axes.figure.colorbar(dots, ax=axes, label="generation")
    axes.set(xlabel="violation (0 is feasible)", ylabel="objective")
    return axes


def linkage(generation: Generation, axes: Axes | None = None, grouped: bool = True) -> Axes:
    """The dependence between bits that `OptimalMixing` has learned, from a `Generation` of `evolve`."""
    mixing = [each for each in generation.setup.parts[0].improvers if isinstance(each, OptimalMixing)]
    if not mixing or not mixing[0].state.pyramid:
        raise ValueError("This run has not mixed yet. Use the default algorithm on Bits, or improver=OptimalMixing().")
    dependence, order = mixing[0].learned_linkage(generation.setup.space.length)
    axes = axes_or_new(axes)
    image = axes.imshow(dependence[np.ix_(order, order)] if grouped else dependence, cmap="Blues", vmin=0, vmax=1)
    axes.figure.colorbar(image, ax=axes, label="dependence")
    label = "bits, in the tree's order" if grouped else "bit"
    axes.set(xlabel=label, ylabel=label)
    return axes


def front(result: Result, axes: Axes | None = None) -> Axes:
    """The first two objectives of the Pareto front."""
    if not result.front:
        raise ValueError("This result has no front. It needs a Pareto(...) objective and a feasible solution.")
    axes = axes_or_new(axes)
    values = np.array(sorted(solution.value for solution in result.front))
    axes.plot(values[:, 0], values[:, 1], "o:", color=BLUE)
    axes.set(xlabel="first objective", ylabel="second objective")
    return axes
