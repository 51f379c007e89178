"""Choosing among noisy candidates by repeated measurement.

The finalists are measured in rounds, and the worse half leaves after each (successive halving). The winner's
mean would still flatter it, so its reported value comes from fresh measurements that decide nothing.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..core.best import BestEver, Goal, Solution
from ..core.kernels import Array
from ..core.population import Population, absent, join
from .batches import Evaluate, Unfinished, merged
from .constraints import ConstraintSet
from .records import HallOfFame

#: The share of the contest that is kept for the reported value.
REPORT_SHARE = 0.25
#: A mean counts as within a limit, or past the target, only by this many standard errors.
MARGIN = 2.5


def best_first(population: Population, goal: Goal) -> list[int]:
    standings = list(zip(*(key.tolist() for key in goal.standing(population))))
    return sorted(range(len(population)), key=standings.__getitem__, reverse=True)


class Measurements:
    """Repeated measurements of several candidates. `owners` says whose each one is."""

    def __init__(self, measured: Population, owners: Array, constraints: ConstraintSet | None) -> None:
        self.measured, self.owners, self.constraints = measured, owners, constraints

    def of(self, candidates: Array) -> tuple[Population, Array, Array]:
        """The candidates with their mean values; and the standard errors of the objective and of the constraints."""
        order = self.owners.argsort(kind="stable")
        starts = self.owners[order].searchsorted(candidates, "left")
        stops = self.owners[order].searchsorted(candidates, "right")
        groups = [order[start:stop] for start, stop in zip(starts, stops)]
        means = self.measured.take(order[starts])
        objective, objective_error = _means_and_errors(self.measured.objective, groups)
        if not self.constraints:
            return replace(means, objective=objective), objective_error, absent()
        values, errors = _means_and_errors(self.measured.constraints, groups)
        violations = self.constraints.violations(values)
        return replace(means, objective=objective, constraints=values, violations=violations), objective_error, errors

    def cautious(self, candidates: Array, margin: float = MARGIN) -> Population:
        """The means, with each noisy constraint moved towards its limit by the doubt about it."""
        means, _, errors = self.of(candidates)
        if not self.constraints or not (doubt := margin * np.nan_to_num(errors).mean(axis=0)).any():
            return means
        shifted = [self.constraints.violations(means.constraints.astype(float) + shift) for shift in (-doubt, doubt)]
        return replace(means, violations=np.maximum(*shifted))


def _means_and_errors(values: Array, groups: list[Array]) -> tuple[Array, Array]:
    """A value that never varies stays exactly as it is. One measurement has no standard error."""
    means, errors = [], []
    with np.errstate(all="ignore"):
        for group in groups:
            own = values[group]
            count = len(group)
            varies = (own != own[0]).any(axis=0)
            floats = own.astype(float)
            means.append(
                np.where(varies, floats.mean(axis=0), own[0]) if np.any(varies) else own[:1].reshape(own.shape[1:])
            )
            errors.append(np.where(varies, floats.std(axis=0), 0) / np.sqrt(count - 1))
    return np.array(means), np.array(errors)


@dataclass
class Contest:
    evaluate: Evaluate
    constraints: ConstraintSet | None
    #: What the search saw, whose answer this replaces.
    seen: BestEver
    rounds: list[tuple[Population, Array]] = field(default_factory=list)

    def answer(self, finalists: Array, evaluations: int, generation: int) -> BestEver:
        """`finalists` are different genomes, the likeliest first."""
        wanted = self._places(len(finalists))
        choosing = int(evaluations * (1 - REPORT_SHARE))
        contenders = np.arange(_affordable(len(finalists), wanted, choosing))
        rounds = math.ceil(math.log2(max(len(contenders) / wanted, 1)))
        try:
            for rounds_left in range(rounds, 0, -1):
                each = choosing // rounds_left // len(contenders)
                self._measure(finalists, contenders.repeat(each))
                choosing -= each * len(contenders)
                evaluations -= each * len(contenders)
                contenders = self._best_first(contenders, MARGIN / rounds_left)[
                    : max(math.ceil(len(contenders) / 2), wanted)
                ]
            self.rounds = []
            self._measure(finalists, np.resize(contenders, evaluations))
        except Unfinished as unfinished:
            unfinished.rule()  # Out of time, it goes by what it has measured.
        return self._reported(contenders, generation) if self.rounds else self.seen

    def _places(self, finalists: int) -> int:
        if isinstance(self.seen, HallOfFame):
            return finalists if self.seen.with_front else self.seen.keep
        return 1

    def _measure(self, finalists: Array, owners: Array) -> None:
        try:
            self.rounds.append((self.evaluate(finalists[owners]), owners))
        except Unfinished as unfinished:
            if unfinished.answers:
                rows, population = merged(unfinished.answers)
                self.rounds.append((population, owners[rows]))
            raise

    def _measurements(self) -> Measurements:
        populations, owners = zip(*self.rounds)
        return Measurements(join(populations), np.concatenate(owners), self.constraints)

    def _best_first(self, contenders: Array, margin: float) -> Array:
        """Early rounds know little, and the full margin would throw out everyone near a limit."""
        return contenders[best_first(self._measurements().cautious(contenders, margin), self.seen.goal)]

    def _reported(self, winners: Array, generation: int) -> BestEver:
        measurements = self._measurements()
        winners = winners[np.isin(winners, measurements.owners)]
        means, errors, _ = measurements.of(winners)
        with_front = isinstance(self.seen, HallOfFame) and self.seen.with_front
        keep = self.seen.keep if isinstance(self.seen, HallOfFame) else 1
        answer = HallOfFame(self.seen.goal, keep=keep, with_front=with_front)
        answer.consider(means, generation)
        by_evaluation = dict(zip(means.evaluation.tolist(), errors.tolist()))

        def with_error(solution: Solution) -> Solution:
            error = by_evaluation[solution.evaluation]
            return replace(solution, standard_error=tuple(error) if isinstance(error, list) else error)

        answer.ranked = {identity: with_error(solution) for identity, solution in answer.ranked.items()}
        answer.front = [with_error(solution) for solution in answer.front]
        answer.best = next(iter(answer.ranked.values()), None)
        return answer if answer.best else self.seen


def _affordable(finalists: int, places: int, evaluations: int) -> int:
    """The most finalists that can each be measured twice in every round."""
    while finalists > places and 2 * finalists * math.ceil(math.log2(finalists / places)) > evaluations:
        finalists -= 1
    return finalists
