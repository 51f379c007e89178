"""Plots of one run. They take a `Result`, a loaded one too, or a `Generation`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.best import standing
from ..core.bits import BitSpace
from ..core.checks import check_number
from ..core.kernels import Array, as_floats
from ..running.history import FITNESS_COLUMNS, History
from ..running.records import rows_best_first
from ..running.result import Generation, Result
from ..strategies.mixing.optimal_mixing import OptimalMixing
from .style import BLUE, COLOURS, GREEN, GREY, ORANGE, axes_or_new, literal, whole_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LINES: dict[str, dict[str, Any]] = {
    "best_ever": {"color": GREEN, "linewidth": 3.5, "alpha": 0.6},
    "best": {"color": BLUE},
    "mean": {"color": ORANGE, "linestyle": "--"},
    "worst": {"color": GREY, "linestyle": ":"},
    "best_fitness": {"color": BLUE},
    "mean_fitness": {"color": ORANGE, "linestyle": "--"},
    "mean_size": {"color": BLUE},
}
#: The columns that hold values of the objective. And what the others measure, where their name does not say it.
VALUES = ("best_ever", "best", "mean", "worst")
QUANTITIES = {**dict.fromkeys((*VALUES, "deviation"), "objective"), **dict.fromkeys(FITNESS_COLUMNS, "fitness")}

Run = Result | Generation
Runs = Run | Sequence[Run] | Mapping[str, Run | Sequence[Run]]


def convergence(
    result: Runs,
    axes: Axes | None = None,
    lines: Sequence[str] | None = None,
    against: str = "generation",
    optimum: float | None = None,
) -> Axes:
    """Columns of the history, against "generation" or "evaluations". Under a constant objective, those of `fitness=`.

    A list of runs is averaged, with a band of one standard deviation. A dict compares runs, or lists of them, by name.
    Given the `optimum`, it shows the error on a log scale; for a list, the median and the quartiles.
    """
    groups = {
        name: _histories(runs) for name, runs in (result if isinstance(result, Mapping) else {"": result}).items()
    }
    lines = lines or _usual_lines(result, [history for histories in groups.values() for history in histories])
    if optimum is not None:
        check_number("optimum", optimum)
        if not set(lines) <= set(VALUES):
            raise ValueError(f"An optimum goes with the objective's lines ({', '.join(VALUES)}), not with {lines}.")
    curves = []
    for number, (name, histories) in enumerate(groups.items()):
        for line in lines:
            style = {**LINES.get(line, {}), "label": _label(line, histories)}
            if isinstance(result, Mapping):
                label = literal(name) + f": {style['label']}" * (len(lines) > 1)
                style = {"color": COLOURS[number % len(COLOURS)], "linestyle": style.get("linestyle"), "label": label}
            curves.append((*_aligned(histories, against, line, optimum), line, style))
    axes = axes_or_new(axes)
    if optimum is None:
        for across, values, line, style in curves:
            draw_average(axes, across, values, line, **style)
        axes.set_ylabel(", ".join(dict.fromkeys(QUANTITIES.get(line, line.replace("_", " ")) for line in lines)))
    else:
        _draw_errors(axes, curves)
    axes.set_xlabel(against)
    whole_ticks(axes.xaxis)
    axes.legend()
    return axes


def mean_size(result: Runs, axes: Axes | None = None, against: str = "generation") -> Axes:
    """The mean size of the programs, which shows bloat. Lists and dicts of runs are as for `convergence`."""
    axes = convergence(result, axes, ["mean_size"], against)
    axes.set(ylabel="mean size (nodes)", ylim=(0, None))
    return axes


def _histories(runs: Run | Sequence[Run]) -> list[History]:
    if not (histories := [each.history for each in ([runs] if isinstance(runs, Run) else runs)]):
        raise ValueError("There is no run to draw. Give a result, or a list of them.")
    return histories


def _usual_lines(result: Runs, histories: Sequence[History]) -> Sequence[str]:
    if all(history.follows_fitness for history in histories):
        return FITNESS_COLUMNS[:1] if isinstance(result, Mapping) else FITNESS_COLUMNS
    return VALUES[:1] if isinstance(result, Mapping) else VALUES[:3] if isinstance(result, Run) else VALUES[1:]


def _counts_infeasible(history: History, line: str) -> Array:
    """For each generation. Only then can a line pass the best ever, or the optimum."""
    if line == "best":
        return history["violation"] > 0
    return (history["feasible_share"] < 1) & (line in ("mean", "worst"))


def _label(line: str, histories: Sequence[History]) -> str:
    is_mixed = any(_counts_infeasible(history, line).any() for history in histories)
    return line.replace("_", " ") + (", at times infeasible" if line == "best" else ", with the infeasible") * is_mixed


def _aligned(histories: Sequence[History], against: str, line: str, optimum: float | None) -> tuple[Array, Array]:
    """The places across, and a row of values or errors for each run. A run that has ended counts as it ended."""
    across, rows = np.unique(np.concatenate([history[against] for history in histories])), []
    for history in histories:
        values = history[line]
        if optimum is not None:
            # A published optimum is rounded, so it can be passed. But the infeasible cannot reach it.
            errors = history.sign * (optimum - values)
            is_void = _counts_infeasible(history, line) & ((errors < 0) | (line == "best"))
            values = np.where(is_void, np.nan, np.maximum(errors, 0))
        rows.append(np.append(np.nan, values)[history[against].searchsorted(across, side="right")])
    return across, np.array(rows)


def _draw_errors(axes: Axes, curves: Sequence[tuple[Array, Array, str, dict[str, Any]]]) -> None:
    """A log scale has no zero, so that is drawn a decade below the least error. A run with no value counts as last."""
    everything = np.concatenate([errors.ravel() for _, errors, *_ in curves])
    sizes = everything[(everything > 0) & (everything < np.inf)]
    zero, most = min(sizes, default=1) / 10, max(sizes, default=1)
    for across, errors, line, style in curves:
        ranked = np.where(np.isnan(errors), np.inf, np.maximum(errors, zero))
        low, median, high = np.percentile(ranked, [25, 50, 75], axis=0, method="nearest")
        style["label"] += " (too few feasible to draw)" * bool(np.isinf(median).all())
        draw_average(axes, across, median[None], line, **style)
        if len(errors) > 1:
            shade: dict[str, Any] = {"color": axes.lines[-1].get_color(), "alpha": 0.15, "linewidth": 0}
            axes.fill_between(across, low, np.minimum(high, most), where=median < np.inf, **shade)
    if (everything == 0).any():
        axes.axhline(zero, color="black", linewidth=0.6, zorder=1, label="optimum reached or passed")
    axes.set(yscale="log", ylabel="error (distance from the optimum)")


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
    order = rows_best_first(standing([result.history.sign * as_floats(objective)], population.violations))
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
