"""When a run with a local search and no stop rule is done. Its generations differ too much in cost to be counted."""

from __future__ import annotations

import math

import numpy as np

from ..core.kernels import Array
from .history import History

#: A run waits this many evaluations for each variable, and for one more; or as many as it has needed so far.
EVALUATIONS_PER_VARIABLE = 1000
#: A whole number or a choice counts as this many variables, since each of its values needs a search of its own.
COARSE_WEIGHT = 10
#: It waits this many times as long for a feasible solution, or for a target.
UNMET_PATIENCE = 10
#: A smaller share of the value than this is no gain: last digits would keep a finished run going.
LEAST_GAIN = 1e-10


class Patience:
    def __init__(self, is_coarse: Array, has_target: bool, history: History) -> None:
        self.least = EVALUATIONS_PER_VARIABLE * (1 + int(np.where(is_coarse, COARSE_WEIGHT, 1).sum()))
        self.has_target = has_target
        self.score = math.nan
        self.gained_at = 0
        self.is_spent = False
        for evaluations, value in zip(history["evaluations"].tolist(), history["best_ever"].tolist()):
            self.note(evaluations, history.sign * value)

    def note(self, evaluations: int, score: float) -> None:
        """After each generation, with the best feasible score ever, or NaN."""
        if score > self.score + LEAST_GAIN * abs(self.score) or (score == score and not math.isfinite(self.score)):
            self.gained_at = evaluations if score != self.score else self.gained_at
            self.score = score
        is_unmet = self.has_target or math.isnan(self.score)
        wait = self.least * UNMET_PATIENCE if is_unmet else self.least
        self.is_spent = evaluations >= self.gained_at + max(wait, self.gained_at)
