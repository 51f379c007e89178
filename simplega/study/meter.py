"""The meter of a study's run. It sees every evaluation in order, so its figures do not depend on batches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..core.best import Goal, Solution
from ..core.kernels import Array, as_floats
from ..core.population import Population, join
from ..running.records import HallOfFame

#: Batches wait until they hold this many evaluations, since reading many at once is far cheaper.
WAITING = 4000


@lru_cache
def round_numbers(most: int) -> Array:
    """Those with two significant digits, up to `most`, and `most` itself.

    >>> round_numbers(135)[-6:]
    array([ 99, 100, 110, 120, 130, 135])
    """
    every = np.outer(10 ** np.arange(len(str(most))), np.arange(1, 100)).ravel()
    return np.unique(np.append(every[every < most], most))


def milestones(most: int) -> list[int]:
    """1, 2, 5, 10, 20, ... below `most`."""
    return [step * 10**power for power in range(len(str(most))) for step in (1, 2, 5) if step * 10**power < most]


def in_force(steps: Array, evaluations: Array | int, before: float) -> Array:
    """`steps` has a row of evaluations, and a row of the values that hold from then on."""
    return np.append(before, steps[1])[steps[0].searchsorted(evaluations, side="right")]


def thinned(steps: Array, evaluations: int) -> Array:
    """Only the steps that are in force at round numbers, where it stays exact."""
    kept = np.unique(steps[0].searchsorted(round_numbers(evaluations), side="right")) - 1
    return steps[:, kept[kept >= 0]]


class Steps:
    """The evaluations at which something reached a new high, and the highs."""

    def __init__(self) -> None:
        self.blocks = [np.empty((2, 0))]
        self.highest = -np.inf

    def extend(self, numbers: Array, values: Array) -> None:
        highs = np.fmax.accumulate(np.append(self.highest, values))
        rows = np.flatnonzero(highs[1:] > highs[:-1])
        self.blocks.append(np.array([numbers[rows], values[rows]]))
        self.highest = highs[-1]

    def table(self, sign: float) -> Array:
        return np.concatenate(self.blocks, axis=1) * [[1], [sign]] + 0.0


class Meter:
    def __init__(self, goal: Goal, with_fronts: bool) -> None:
        self.goal = goal
        self.scores, self.approach = Steps(), Steps()
        self.hall = HallOfFame(goal, with_front=True) if with_fronts else None
        #: The scores of the Pareto front at each milestone.
        self.fronts: dict[int, Array] = {}
        self.waiting: list[Population] = []
        self.read = self.unread = 0

    def note(self, batch: Population) -> None:
        self.waiting.append(replace(batch, genomes=batch.evaluation))  # The genomes are large, and of no use here.
        self.unread += len(batch)
        if self.unread > WAITING:
            self.catch_up()

    def catch_up(self) -> None:
        if not self.waiting:
            return
        everyone, self.waiting, self.unread = join(self.waiting), [], 0
        # Those from the cache, and those that were turned away, cost no evaluation.
        numbers, rows = np.unique(everyone.evaluation, return_index=True)
        if not len(measured := everyone.take(rows[numbers > self.read])):
            return
        numbers, scores, violation = measured.evaluation, as_floats(self.goal.scores(measured)[0]), measured.violation
        self.scores.extend(numbers, np.where(violation == 0, scores, np.nan))
        if measured.violations.size:
            self.approach.extend(numbers, np.where(np.isnan(scores), np.nan, -violation))
        if self.hall:
            stops = [stop for stop in milestones(int(numbers[-1]) + 1) if stop > self.read]
            for stop, rows in zip(
                [*stops, None], np.split(np.arange(len(numbers)), numbers.searchsorted(stops, "right"))
            ):
                self.hall.extend_front(measured.take(rows), 0)
                self.fronts |= {stop: front_scores(self.hall.front)} if stop else {}
        self.read = int(numbers[-1])


def front_scores(front: Sequence[Solution]) -> Array:
    return np.array([member.standing[1:] for member in front], dtype=float)
