"""Starting afresh when a population has nothing more to give."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import as_floats
from .checks import check_number, check_whole
from .population import Population
from .run import Run

LOOK_EVERY = 10
HUGE = 1e300


@dataclass(frozen=True)
class Restart:
    """An improver that replaces a spent population with a random one. The best ever is kept, as always.

    A population is spent when its best and its median agree to twelve digits, or so well that it cannot
    reach the best ever; or when its median has moved by less than `tolerance` in `patience` generations.
    """

    tolerance: float = 1e-5
    patience: int = 100

    def __post_init__(self) -> None:
        check_number("Restart's tolerance", self.tolerance, 0)
        check_whole("Restart's patience", self.patience, 1)

    def __call__(self, population: Population, run: Run) -> Population:
        if run.generation % LOOK_EVERY:
            return population
        scores = np.sort(np.fmax(as_floats(run.goal.scores(population)[0]), -HUGE).clip(max=HUGE)).tolist()
        violations = np.sort(population.violation.clip(max=HUGE)).tolist()
        middle = len(scores) // 2
        median = [scores[-1 - middle], violations[middle]]
        # Exact numbers past a float's reach can still differ in the digits that matter.
        is_exact = population.objective.dtype == object and scores[-1] > median[0]
        if not self._stagnant(median, run) and (is_exact or not _converged([scores[-1], violations[0]], median, run)):
            return population
        run.memory.clear()  # What the operators learned belongs to the place that is being left.
        return run.evaluate(run.space.random(len(population), run.rng))

    def _stagnant(self, median: list[float], run: Run) -> bool:
        first = run.memory.setdefault("first_median", median)
        # A move is measured against the value, or against the progress so far where a large offset hides it.
        if any(
            abs(now - before) > self.tolerance * min(abs(now), abs(now - start))
            for now, before, start in zip(median, run.memory.get("median", [np.inf] * 2), first)
        ):
            run.memory.update(median=median, median_since=run.generation)
        return run.generation - run.memory["median_since"] >= self.patience


def _converged(top: list[float], median: list[float], run: Run) -> bool:
    """`top` and `median` are each a score and a violation."""
    best = run.best_ever.best
    shortfall = best.score - top[0] if best and best.feasible else 0.0
    same_violation = median[1] - top[1] <= 1e-12 * median[1]
    return same_violation and top[0] - median[0] <= max(1e-12 * abs(top[0]), 1e-3 * shortfall)
