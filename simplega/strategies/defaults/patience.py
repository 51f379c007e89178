"""When a run with no stop rule ends."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...core.best import Solution
from ...core.encoding import GeneSpace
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
#: One that makes independent starts waits this many evaluations if they all end at the best.
SHORT_WAIT = 2000
#: If few do, it waits this many for each variable, up to what a cheap objective does in a few seconds.
WAIT_PER_VARIABLE, LONG_WAIT = 12_000, 300_000
#: Scores agree within this share of the way from a random solution's to the best.
SAME_SCORE = 1e-6
#: An end with the best score and other discrete values counts for this share of one at the best. It may be one of
#: many optima, but also one of many near misses.
TIE = 0.25


def stall_in_generations(space: Space, parts: Parts, has_target: bool) -> dict[str, int]:
    patience = min(max(PATIENCE_PER_POSITION * space.length, LEAST_PATIENCE), MOST_PATIENCE)
    # A steady-state step makes only a few children, so it takes many to match one generation.
    stall = patience * (TARGET_PATIENCE if has_target else 1) * math.ceil(parts.size / parts.child_count)
    return {"stall": stall, "generations": LONGEST_RUN * stall}


class Agreement:
    """How often the run's independent starts have ended at its best."""

    def __init__(self, islands: Sequence[Parts], space: Space) -> None:
        states = [each.state for parts in islands for each in learners_among(parts.improvers)]
        self.starts = [each for each in states if isinstance(each, Starts)]
        variables = len(space.coding.genes) if isinstance(space, GeneSpace) else space.length
        self.longest_wait = min(WAIT_PER_VARIABLE * variables, LONG_WAIT)

    def _way_to(self, score: float) -> float:
        return abs(float(np.nan_to_num(score - self.starts[0].origin, posinf=0, neginf=0)))

    def _codes_at(self, best: Solution | None) -> list[float]:
        """The discrete parts of the ends that are as good. The best may have been polished beyond them all."""
        if not best or not self.ends:
            return []
        score, _ = place_of(best)
        way = self._way_to(score)
        highest = max((other for other, _ in self.ends if other >= score - WORTHWHILE * way), default=math.inf)
        return [code for other, code in self.ends if other >= highest - SAME_SCORE * way]

    @property
    def ends(self) -> list[list[float]]:
        return [end for each in self.starts for end in each.ends]

    @property
    def asked(self) -> int:
        """The solutions that the searches have asked about, be they evaluated or not."""
        return sum(each.spent for each in self.starts if isinstance(each, Effort))

    def count(self, best: Solution | None) -> tuple[int, int]:
        """Those that ended with the best score, and all."""
        return len(self._codes_at(best)), len(self.ends)

    def _wait_at(self, best: Solution, codes: list[float]) -> float:
        """The rarer the best, the likelier is a better one still unseen. Each further hit makes that less likely."""
        same = max(Counter(codes).values())
        hits = same + TIE * (len(codes) - same)
        # A descent holds its discrete values, so one that began with others never could have agreed.
        descents = [code for each in self.starts if isinstance(each, Descents) for _, code in each.ends]
        starts = max(len(self.ends) - len(descents) + descents.count(place_of(best)[1]), len(codes))
        return min(SHORT_WAIT * max((starts / hits) ** 2 * AGREEING / hits, 1), self.longest_wait)

    def has_waited(self, evaluations: Array, scores: Array, best: Solution | None, has_target: bool) -> bool:
        """From the history's counts of evaluations and its best scores."""
        wait: float = self.longest_wait
        found_at = best.evaluation if best else 0
        if best and len(codes := self._codes_at(best)) >= AGREEING and not has_target:
            # Once starts agree, a gain in the last digits is no reason to wait again.
            found_at = evaluations[(scores >= scores[-1] - SAME_SCORE * self._way_to(scores[-1])).argmax()]
            wait = self._wait_at(best, codes)
        # What a cache or a cheap constraint answers is no evaluation, but it is waiting all the same.
        idle = max(evaluations.item(-1), self.asked) - found_at
        return is_stuck(idle, found_at, wait)
