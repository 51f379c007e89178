"""When a run with no stop rule ends."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ...core.best import Solution
from ...core.kernels import Array
from ...core.space import Space
from ..algorithm import Parts
from ..local.search import Descents
from ..parts import learners_among
from ..progress import AGREEING, WORTHWHILE, Starts, is_stuck, place_of
from ..search import Effort

#: A plain GA waits this many generations for progress for each position of a chromosome, within these bounds.
PATIENCE_PER_POSITION, LEAST_PATIENCE, MOST_PATIENCE = 4, 30, 500
#: It waits this many times as long for a target, and ends anyway after this many times its patience.
TARGET_PATIENCE, LONGEST_RUN = 10, 20
#: One that makes independent starts waits between these many evaluations: the first if all end at the best, the
#: second, which is a few seconds of a cheap objective, if few do.
SHORT_WAIT, LONG_WAIT = 2000, 300_000
#: Descents evaluate few points at a time, and so take this many times as long over each.
DESCENT_COST = 6
#: Asking for this many times as many solutions as there are leaves hardly any unseen.
TIMES_OVER = 20
#: Scores agree within this share of the way from a random solution's to the best.
SAME_SCORE = 1e-6


def stall_in_generations(space: Space, parts: Parts, has_target: bool) -> dict[str, int]:
    patience = min(max(PATIENCE_PER_POSITION * space.length, LEAST_PATIENCE), MOST_PATIENCE)
    # A steady-state step makes only a few children, so it takes many to match one generation.
    stall = patience * (TARGET_PATIENCE if has_target else 1) * math.ceil(parts.size / parts.child_count)
    return {"stall": stall, "generations": LONGEST_RUN * stall}


class Agreement:
    """How often the run's independent starts have ended at its best."""

    def __init__(self, islands: Sequence[Parts], points: float = math.inf) -> None:
        """The space has this many `points`."""
        states = [each.state for parts in islands for each in learners_among(parts.improvers)]
        self.starts, self.points = [each for each in states if isinstance(each, Starts)], points

    def _way_to(self, score: float) -> float:
        return abs(float(np.nan_to_num(score - self.starts[0].origin, posinf=0, neginf=0)))

    def count(self, best: Solution | None) -> tuple[int, int]:
        """Those that ended there, and all. The best may have been polished, so they are compared among themselves."""
        ends = [end for each in self.starts for end in each.ends]
        if not best or not ends:
            return 0, len(ends)
        score, code = place_of(best)
        way = self._way_to(score)
        near = [other for other, own in ends if own == code and other >= score - WORTHWHILE * way]
        highest = max(near, default=0)
        return int(sum(other >= highest - SAME_SCORE * way for other in near)), len(ends)

    def has_waited(self, evaluations: Array, scores: Array, best: Solution | None, has_target: bool) -> bool:
        """From the history's counts and best scores. The rarer the best, the likelier is a better one still unseen."""
        hits, starts = self.count(best)
        spent, found_at = evaluations.item(-1), 0
        if best and best.feasible:
            least = scores[-1] - SAME_SCORE * self._way_to(scores[-1])
            found_at = evaluations[(scores >= least).argmax()]
        descending = sum(each.spent for each in self.starts if isinstance(each, Descents)) / max(spent, 1)
        wait = min(LONG_WAIT / max(DESCENT_COST * min(descending, 1), 1), TIMES_OVER * self.points)
        if hits >= AGREEING and not has_target:
            # Each further start that ends at the best, and none beyond it, makes a better one less likely.
            wait = min(SHORT_WAIT * max((starts / hits) ** 2 * AGREEING / hits, 1), wait)
        # What a cache or a cheap constraint answers is no evaluation, but it is waiting all the same.
        unpaid = sum(each.spent for each in self.starts if isinstance(each, Effort)) - spent
        return is_stuck(spent - found_at + max(unpaid, 0), found_at, wait)
