"""Landing inside constraints that are too thin for random steps to hit."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.checks import check_whole
from ...core.encoding import GeneSpace
from ...core.kernels import Array, fittest
from ...core.population import Population
from ...core.run import Run
from ...core.variation import Operator
from ..parts import Improver
from .slopes import Slice

#: Where one step of the grid would cross a whole band, this many points around the aim are weighed, unevaluated.
CANDIDATES = 300
#: They lie within this share of each gene's range, which is too little to change the objective.
SCATTER = 1e-12


@dataclass(frozen=True)
class Projection(Improver):
    """An improver that now and then walks a copy of the fittest to feasibility, by Newton's method.

    Under `EpsilonLevels` nobody is truly feasible until late. This gives the best-ever record a
    feasible answer whenever the run is stopped. The population is left as it is.
    """

    every: int = 20
    steps: int = 6
    works_on = GeneSpace

    def __post_init__(self) -> None:
        check_whole("Projection's every", self.every, 1)
        check_whole("Projection's steps", self.steps, 1)

    def __call__(self, population: Population, run: Run[GeneSpace]) -> Population:
        if run.generation % self.every == 0:
            landed(Slice(population.genomes[fittest(run.fitness_of(population), 1)], run), self.steps)
        return population


@dataclass(frozen=True)
class Landing(Operator[GeneSpace]):
    """A last step of variation that walks each child onto the constraints. Its evaluations count."""

    steps: int = 6

    works_on = GeneSpace

    def draw(self, genomes: Array, run: Run[GeneSpace]) -> Array:
        """The children. Each takes over the slopes of the last, so that few need to be measured."""
        children, slopes = genomes.copy(), None
        for row in range(len(children)):
            slopes = landed(region := Slice(children[row : row + 1], run), self.steps, slopes)
            children[row] = region.visited[-1].genomes[0]
        return children

    def apply(self, genomes: Array, choices: Array, space: GeneSpace) -> Array:
        return choices


def landed(region: Slice, steps: int, slopes: Array | None = None) -> Array | None:
    """Walk from the start until it is feasible, mending the slopes by Broyden's rule. Returns them, if they served."""
    place = region.start
    here = region.visit(place)
    for _ in range(steps):
        if not (0 < region.visited[-1].violation[0] < np.inf and np.isfinite(here).all() and len(place)):
            return slopes
        slopes = region.slopes(place, here) if slopes is None else slopes
        there = region.visit(aim := newton_step(region, place, here, slopes, overshoot=1e-3))
        if (move := (aim - place) / region.scale).any() and np.isfinite(there).all():
            slopes = slopes + np.outer(there - here - slopes @ move, move) / (move @ move)
        place, here = aim, there
    return None


def newton_step(region: Slice, place: Array, here: Array, slopes: Array, overshoot: float) -> Array:
    """The nearest place at which, if the constraints were straight, all would hold."""
    limits = region.limits
    values, per_step = here[1:], slopes[1:] / region.scale
    inside = np.clip(values, limits.lower, limits.upper)
    # Aiming past a limit lands inside it and not on its edge; but never past the middle of a band.
    width, rounding = limits.upper - limits.lower, np.abs(per_step).sum(axis=1)
    depth = np.minimum(overshoot * np.abs(inside - values) + rounding, width / 2)
    wanted = inside + np.sign(inside - values) * depth - values
    held = wanted != 0
    movable = np.ones(len(place), dtype=bool)
    while True:
        move = _least_move(per_step[held] * region.scale * movable, wanted[held]) * region.scale
        # What this move would break is held where it is, and a gene that would leave its range stays.
        predicted = values + per_step @ move
        broken = ~held & ((predicted < limits.lower) | (predicted > limits.upper))
        leaving = movable & ((place == 0) & (move < 0) | (place == region.last) & (move > 0))
        if not broken.any() and not leaving.any():
            break
        held |= broken
        movable &= ~leaving
    too_thin = width < rounding
    if too_thin.any():
        return _nearest_on_grid(region, place + move, per_step[too_thin], movable)
    return region.on_grid(place + move)


def _least_move(slopes: Array, wanted: Array) -> Array:
    units = np.maximum(np.abs(slopes).max(axis=1), 1e-300)  # So that each constraint counts alike.
    with np.errstate(over="ignore"):
        return np.linalg.lstsq(slopes / units[:, None], np.clip(wanted / units, -1e12, 1e12), rcond=1e-9)[0]


def _nearest_on_grid(region: Slice, aim: Array, per_step: Array, movable: Array) -> Array:
    """Of the grid points around the aim, the one that changes these constraints least."""
    slopes = per_step * movable
    slopes = slopes / np.maximum(np.abs(slopes).max(axis=1, keepdims=True), 1e-300)
    scatter = region.run.rng.uniform(-1, 1, (CANDIDATES, len(aim))) * np.maximum(SCATTER * region.last, 1) * movable
    along_the_limits = scatter - scatter @ slopes.T @ np.linalg.pinv(slopes).T
    candidates = region.on_grid(aim + along_the_limits)
    return candidates[np.abs((candidates - aim) @ slopes.T).max(axis=1, initial=0).argmin()]
