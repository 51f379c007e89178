"""The objective over one or two variables, with a population on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..chromosomes.chromosome import Chromosome
from ..core.encoding import GeneSpace, Integer
from ..core.kernels import Array
from ..core.population import Population
from ..core.reals import Real
from ..core.space import Space
from ..running.arguments import caller_for
from ..running.calling.caller import Caller
from ..running.constraints import Constraint, as_constraints
from ..running.judge import Judge, measured_apart
from ..running.result import Generation, Result
from .style import BLUE, GREY, ORANGE, RED, axes_or_new, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import PathCollection


class Survey(NamedTuple):
    """The objective on a grid. With two variables, the second runs down the rows."""

    names: list[str]
    ticks: list[Array]
    objective: Array
    feasible: Array
    variables: list[Real | Integer]


def landscape_variables(space: Space) -> list[Real | Integer]:
    """The one or two numbers that a landscape is drawn over; none, for any other space."""
    parts = space.parts if isinstance(space, Chromosome) else [space]
    numbers = [part for part in parts if isinstance(part, Real | Integer)]
    return numbers if len(numbers) == len(parts) <= 2 else []


def coordinates(space: Space, genomes: Array) -> Array:
    """A row of values for each variable."""
    values = space.decode_all(genomes)
    return np.array(list(values.values()) if space.named else values.reshape(len(genomes), -1).T, dtype=float)


def survey(caller: Caller, constraints: Sequence[Constraint], points: int, window: Any = None) -> Survey:
    """Evaluate at up to `points` values of each variable, apart from any run and its budget."""
    space = caller.space
    variables = landscape_variables(caller.space)
    if not variables or not isinstance(space, GeneSpace):
        raise ValueError("A landscape needs one or two Real or Integer variables. Try plots.bit_matrix.")
    numbers = []
    for gene, ends in zip(variables, window or [(gene.low, gene.high) for gene in variables]):
        first, last = gene.numbers_of(ends)
        steps = max(min(points - 1, last - first), 1)
        numbers.append(np.array([first + (last - first) * step // steps for step in range(steps + 1)], dtype=object))
    grid = np.meshgrid(*numbers)
    genomes = space.coding.genomes(np.column_stack([each.ravel() for each in grid]))
    with np.errstate(all="ignore"):
        measured = measured_apart(caller, Judge(caller, constraints), genomes)
    ticks = [
        values[:: len(numbers[0])] if axis else values[: len(numbers[0])]
        for axis, values in enumerate(coordinates(space, genomes))
    ]
    return Survey(
        names_of(space),
        ticks,
        heights_of(measured).reshape(grid[0].shape),
        measured.feasible.reshape(grid[0].shape),
        variables,
    )


def names_of(space: Space) -> list[str]:
    if isinstance(space, Chromosome) and space.names:
        return space.names
    return ["x"] if len(landscape_variables(space)) == 1 else ["x[0]", "x[1]"]


def heights_of(population: Population) -> Array:
    first = population.objective.reshape(len(population), -1)[:, 0].astype(float)
    return np.where(np.isfinite(first), first, np.nan)


def landscape(
    objective: Any,
    result: Result | Generation,
    axes: Axes | None = None,
    constraints: Any = (),
    vectorized: bool = False,
    window: Any = None,
) -> Any:
    """The curve or contours of `objective`, the infeasible region shaded, and the population of `result`.

    `window` is a (low, high) for each variable, to look at part of the space.
    Drawing calls the objective up to 1,000 times for one variable and 40,000 for two.
    """
    space = result.population.space
    points = 1000 if len(landscape_variables(space)) == 1 else 200
    constraints = as_constraints(constraints)
    ground = survey(caller_for(objective, space, constraints, {"vectorized": vectorized}), constraints, points, window)
    axes = draw_ground(ground, axes_or_new(axes))
    draw_population(result.population, axes)
    if best := result.best_ever.best if isinstance(result, Result) else result.best:
        place = [*coordinates(space, best.genomes)[:, 0], np.ravel(best.value)[0]][:2]
        axes.plot(
            *place,
            "*",
            color=RED,
            markeredgecolor="white",
            markersize=17,
            label="best ever",
            zorder=4,
            clip_on=bool(window),
        )
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return axes


def draw_evaluated(points: Population, axes: Axes) -> Axes:
    """In place of a landscape, the points at which the run itself has called the objective."""
    space = points.space
    variables = landscape_variables(points.space)
    (across, up) = places(points)
    feasible = points.feasible
    shades = {"color": BLUE} if len(variables) == 1 else {"c": heights_of(points)[feasible], "cmap": "viridis"}
    dots = axes.scatter(across[feasible], up[feasible], s=9, linewidth=0, label="evaluated", **shades)
    if not feasible.all():
        axes.scatter(across[~feasible], up[~feasible], s=12, marker="x", color=GREY, linewidth=0.7, label="infeasible")
    axes.update_datalim(_corners(variables), updatey=len(variables) == 2)
    if len(variables) == 2:
        axes.figure.colorbar(dots, ax=axes, label="objective", format="%.3g")
    _scale_axes(variables, axes)
    axes.autoscale_view()
    axes.set(xlabel=literal(names_of(space)[0]), ylabel=literal([*names_of(space), "objective"][1]))
    return axes


def _scale_axes(variables: Sequence[Real | Integer], axes: Axes) -> None:
    for variable, set_scale in zip(variables, (axes.set_xscale, axes.set_yscale)):
        if isinstance(variable, Real) and variable.log:
            set_scale("log")


def _corners(variables: Sequence[Real | Integer]) -> Array:
    across = variables[0]
    up = variables[-1]
    return np.array([(across.low, up.low), (across.high, up.high)], dtype=float)


def draw_ground(ground: Survey, axes: Axes) -> Axes:
    shade: dict[str, Any] = {"color": GREY, "alpha": 0.35, "linewidth": 0, "label": "infeasible"}
    if len(ground.ticks) == 1:
        axes.plot(ground.ticks[0], ground.objective, color=BLUE)
        if not ground.feasible.all():
            axes.fill_between(
                ground.ticks[0], 0, 1, where=~ground.feasible, transform=axes.get_xaxis_transform(), **shade
            )
    else:
        # A few extreme values, as beside a pole, would otherwise take all the colours.
        low, high = np.nanpercentile(ground.objective, [3, 97]) if np.isfinite(ground.objective).any() else (0, 0)
        levels = np.linspace(low, high, 15) if high - low > 1e-9 * abs(high) else 14
        filled = axes.contourf(*ground.ticks, ground.objective, levels=levels, cmap="Blues", extend="both")
        axes.figure.colorbar(filled, ax=axes, label="objective", format="%.3g")
        if not ground.feasible.all():
            axes.contourf(*ground.ticks, ~ground.feasible, levels=[0.5, 1.5], colors=[GREY], alpha=0.45, hatches=["/"])
            axes.fill([], [], hatch="//", **shade)
        axes.set(xlim=ground.ticks[0][[0, -1]], ylim=ground.ticks[1][[0, -1]])
    _scale_axes(ground.variables, axes)
    axes.set(xlabel=literal(ground.names[0]), ylabel=literal([*ground.names, "objective"][1]))
    return axes


def places(population: Population) -> Array:
    """Where to draw each individual: a row across and a row up."""
    return np.array([*coordinates(population.space, population.genomes), heights_of(population)][:2])


def draw_population(population: Population, axes: Axes) -> PathCollection:
    across, up = places(population)
    return axes.scatter(across, up, color=ORANGE, edgecolor="black", s=32, label="population", zorder=3)
