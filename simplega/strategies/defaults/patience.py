"""When a run with no stop rule ends."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...core.best import Solution
from ...core.kernels import Array
from ...core.space import Space
from ..algorithm import Parts
from ..parts import learners_among
from ..progress import AGREEING, Starts, is_stuck, place_of

#: A plain GA waits this many generations for progress for each position of a chromosome, within these bounds.
PATIENCE_PER_POSITION, LEAST_PATIENCE, MOST_PATIENCE = 4, 30, 500
#: It waits this many times as long for a target, and ends anyway after this many times its patience.
TARGET_PATIENCE, LONGEST_RUN = 10, 20
#: One that makes independent starts waits between these many evaluations: the first if all end at the best, the
#: second, which is a few seconds of a cheap objective, if few do.
SHORT_WAIT, LONG_WAIT = 2000, 200_000
#: Scores agree within this share of the way from a random solution's to the best.
SAME_SCORE = 1e-6


def stall_in_generations(space: Space, parts: Parts, has_target: bool) -> dict[str, int]:
    patience = min(max(PATIENCE_PER_POSITION * space.length, LEAST_PATIENCE), MOST_PATIENCE)
    # A steady-state step makes only a few children, so it takes many to match one generation.
    stall = patience * (TARGET_PATIENCE if has_target else 1) * math.ceil(parts.size / parts.child_count)
    return {"stall": stall, "generations": LONGEST_RUN * stall}


class Agreement:
    """How often the run's independent starts have ended at its best."""

    def __init__(self, islands: Sequence[Parts]) -> None:
        states = [each.state for parts in islands for each in learners_among(parts.improvers)]
        self.starts = [each for each in states if isinstance(each, Starts)]

    def _tolerance(self, best: Solution) -> float:
        return SAME_SCORE * abs(np.nan_to_num(float(best.score) - self.starts[0].origin, posinf=0, neginf=0))

    def count(self, best: Solution | None) -> tuple[int, int]:
        """Those that ended there, and all."""
        ends = [end for each in self.starts for end in each.ends]
        if not best or not ends:
            return 0, len(ends)
        (score, code), tolerance = place_of(best), self._tolerance(best)
        return sum(own == code and other >= score - tolerance for other, own in ends), len(ends)

    def has_waited(self, evaluations: Array, scores: Array, best: Solution | None, has_target: bool) -> bool:
        """From the history's counts and best scores. The rarer the best, the likelier is a better one still unseen."""
        hits, starts = self.count(best)
        wait = LONG_WAIT if has_target or hits < AGREEING else min(SHORT_WAIT * (starts / hits) ** 2, LONG_WAIT)
        found_at = 0
        if best and best.feasible:
            found_at = evaluations[((scores == scores[-1]) | (scores >= scores[-1] - self._tolerance(best))).argmax()]
        return is_stuck(evaluations[-1] - found_at, found_at, wait)
