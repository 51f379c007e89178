"""Starting afresh when a population has nothing more to give."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.checks import check_number, check_whole
from ..core.kernels import as_floats
from ..core.population import Population
from ..core.run import Learner, Run, new_state
from .parts import Improver, forget, learners_among
from .progress import Starts, gain, is_stuck

#: Looking takes two sorts, and a population does not collapse in fewer generations than this.
LOOK_EVERY = 10
#: A population grows no further than this, so that a long run needs no more memory than a short one.
LARGEST_GROWN = 1000
#: Values are held within this, so that their differences are finite.
HUGE = 1e300
#: The best and the median have converged when they differ by this share of their value, which is rounding;
#: or by this share of what they lack of the best ever, which they will then never make up.
AGREEMENT, HOPELESS = 1e-12, 1e-3


@dataclass
class Medians(Starts):
    """Each median is a score and a violation, signed so that larger is better."""

    first_median: list[float] | None = None
    median: list[float] | None = None
    median_since: int = 0


@dataclass(frozen=True)
class Restart(Improver, Learner[Medians]):
    """An improver that replaces a spent population with a random one. The best ever is kept, as always.

    A population is spent when its best and its median agree to twelve digits, or so well that it cannot
    reach the best ever; or when its median has moved by less than `tolerance` in `patience` generations.
    The parts of the GA then forget what they have learned, since that belongs to the place being left.
    Each new population is `growth` times as large, and so searches more widely.
    """

    tolerance: float = 1e-5
    patience: int = 100
    growth: float = 1.0
    state: Medians = new_state(Medians)

    survives_restart = True

    def __post_init__(self) -> None:
        check_number("Restart's tolerance", self.tolerance, 0)
        check_whole("Restart's patience", self.patience, 1)
        check_number("Restart's growth", self.growth, 1, 100)

    def __call__(self, population: Population, run: Run[Any]) -> Population:
        self.state.see(run)
        if run.generation % LOOK_EVERY or not self._is_spent(population, run):
            return population
        self.state.end_at(population, run)
        self.state.first_median = self.state.median = None
        for learner in learners_among(run.parts):
            if not (isinstance(learner, Improver) and learner.survives_restart):
                forget(learner)
        size = max(min(round(self.growth * len(population)), LARGEST_GROWN), len(population))
        return run.evaluate(run.space.random(size, run.rng))

    def has_restarted_in(self, generation: int) -> bool:
        """Asked just after that generation."""
        return generation % LOOK_EVERY == 0 and self.state.median is None

    def _is_spent(self, population: Population, run: Run[Any]) -> bool:
        scores = np.sort(np.fmax(as_floats(run.goal.scores(population)[0]), -HUGE).clip(max=HUGE)).tolist()
        violation = population.violation
        if np.isinf(violation).all():  # As when cheap constraints turn everyone away: they alone tell of progress.
            violation = np.nan_to_num(population.violations, posinf=0).sum(axis=1)
        violations = np.sort(violation.clip(max=HUGE)).tolist()
        middle = len(scores) // 2
        median_score = scores[-1 - middle]
        median_violation = violations[middle]
        if self._is_stagnant([median_score, -median_violation], run.generation):
            return True
        best = run.best_ever.best
        shortfall = best.score - scores[-1] if best and best.feasible else 0.0
        # Exact numbers past a float's reach can still differ in the digits that matter.
        allowed = 0 if population.objective.dtype == object else max(AGREEMENT * abs(scores[-1]), HOPELESS * shortfall)
        return median_violation - violations[0] <= AGREEMENT * median_violation and scores[-1] - median_score <= allowed

    def _is_stagnant(self, median: list[float], generation: int) -> bool:
        state = self.state
        state.first_median = state.first_median or median
        if state.median is None or max(map(gain, median, state.median, state.first_median)) > self.tolerance:
            state.median, state.median_since = median, generation
        return is_stuck(generation - state.median_since, 0, self.patience)
