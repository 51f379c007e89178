"""`noisy=True`. The best single measurement is mostly luck, so the answer comes from a contest after the search.

The finalists are measured in rounds, and the worse half leaves after each (successive halving). The winner's
mean would still flatter it, so its reported value comes from fresh measurements that decide nothing.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.best import BestEver, Goal, Solution
from ..core.kernels import Array
from ..core.population import Population, join
from ..core.replacement import Elitism
from ..core.run import Run
from ..strategies.algorithm import Parts
from .evaluating.evaluator import Evaluator
from .judge import Judge
from .records import HallOfFame, front_of, new_record, rows_best_first
from .result import Mean
from .stopping import Stopped, Stopping

#: The contest's share of the evaluations, or of the time; and the share of it that is kept for the reported value.
CONTEST_SHARE, REPORT_SHARE = 0.25, 0.25
#: A mean counts as within a limit, or past the target, only by this many standard errors.
MARGIN = 2.5
#: A lucky measurement must not end the run, so one that reaches the target is repeated this often.
CONFIRMATIONS = 12
#: Two workers that agree on this many measurements, which differ among themselves, draw the same noise.
COINCIDENCES = 16


class Means:
    """Repeated measurements, by solution, in the order that each first came. One that failed says nothing."""

    def __init__(self, measured: Population, judge: Judge) -> None:
        self.judge = judge
        groups: dict[bytes, list[int]] = {}
        for row, key in enumerate(measured.space.identities(measured.genomes)):
            groups.setdefault(key, []).append(row)
        self.population = means = measured.take(np.array([rows[0] for rows in groups.values()]))
        means.objective, self.errors = _means_and_errors(measured.objective, [*groups.values()])
        if judge.constraints:
            means.constraints, self.doubts = _means_and_errors(measured.constraints, [*groups.values()])
            means.violations = judge.violations(means.constraints)

    def cautious(self, margin: float) -> Population:
        """With each noisy constraint moved towards its limit by the doubt about it."""
        means = self.population
        if not self.judge.constraints or not (doubt := margin * np.nan_to_num(self.doubts).mean(axis=0)).any():
            return means
        shifted = [self.judge.violations(means.constraints.astype(float) + shift) for shift in (-doubt, doubt)]
        return replace(means, violations=np.maximum(*shifted))


@np.errstate(all="ignore")
def _means_and_errors(values: Array, groups: list[list[int]]) -> tuple[Array, Array]:
    """A value that never varies stays exactly as it is. One measurement has no standard error."""
    means, errors = [], []
    for rows in groups:
        own = values[rows]
        is_known = np.isfinite(floats := own.astype(float))
        count = is_known.sum(axis=0)
        mean = np.where(is_known, floats, 0).sum(axis=0) / count
        varies = (own != own[0]).any(axis=0)
        means.append(np.where(varies, mean, own[:1])[0])
        errors.append(np.sqrt(np.where(is_known & varies, (floats - mean) ** 2, 0).sum(axis=0) / count / (count - 1)))
    return np.array(means), np.array(errors)


def _best_first(population: Population, goal: Goal) -> Population:
    return population.take(rows_best_first(goal.standing(population)))


def measure_survivors_again(population: Population, run: Run[Any]) -> Population:
    """An improver. One lucky measurement would otherwise keep an individual alive for ever."""
    old = np.isin(population.evaluation, run.population.evaluation)
    return population.replaced(old, run.evaluate(population.genomes[old])) if old.any() else population


def measure_everyone_again(population: Population, run: Run[Any]) -> Population:
    """The same where children compete for places. A winner's luck would draw the search to where noise is wide."""
    return run.evaluate(population.genomes)


def rules_for_the_search(rules: Stopping) -> Stopping:
    """They leave the contest its share. A single measurement cannot reach the target."""
    evaluations = rules.max_evaluations and max(int(rules.max_evaluations * (1 - CONTEST_SHARE)), 1)
    seconds = rules.max_seconds and rules.max_seconds * (1 - CONTEST_SHARE)
    return replace(rules, max_evaluations=evaluations, max_seconds=seconds, target=None)


class Noise:
    def __init__(self, evaluator: Evaluator, rules: Stopping) -> None:
        """`rules` are those of the search and the contest together."""
        self.evaluator, self.state, self.goal, self.rules = evaluator, evaluator.state, evaluator.setup.goal, rules
        self.confirmed: Population | None = None

    def measuring_again(self, parts: Parts) -> Parts:
        again = measure_survivors_again if isinstance(parts.replacement, Elitism | None) else measure_everyone_again
        return parts._replace(improvers=[again, *parts.improvers, self._stop_if_on_target])

    def refuse_repeated_noise(self) -> None:
        """A generator that did not travel with the function is made again in each worker, perhaps from one seed."""
        twice = self.evaluator.setup.space.random(1, np.random.default_rng(self.state.seed)).repeat(2, axis=0)
        seen = set()
        for made in range(1, COINCIDENCES + 1):
            pair = self.evaluator(twice, as_they_are=True)
            if not self.evaluator.setup.repair:
                self.state.best_ever.consider(pair, 0)
            first, second = (
                repr((pair.objective[row].tolist(), pair.constraints[row:][:1].tolist())) for row in (0, 1)
            )
            seen.add(first)
            if first != second or (made == 3 and len(seen) == 1):
                return
        raise ValueError(
            "Two workers made the very same noisy measurements, so each makes its own generator from one seed. "
            "Leave that seed out, give the function a generator of yours, or leave out n_jobs."
        )

    def _stop_if_on_target(self, population: Population, run: Run[Any]) -> Population:
        if self.rules.target is None:
            return population
        leader = run.goal.leader(population)
        if self._is_on_target(leader):
            measured = Means(self.evaluator(leader.genomes.repeat(CONFIRMATIONS, axis=0), True), self.state.judge)
            means, doubt = measured.cautious(MARGIN), MARGIN * np.nan_to_num(measured.errors)
            if all(self._is_on_target(replace(means, objective=means.objective + each)) for each in (-doubt, doubt)):
                self.confirmed = leader
                raise Stopped("target")
        return population

    def _is_on_target(self, one: Population) -> bool:
        return self.rules.on_target(self.goal.champion(one))

    def answer(self, reason: str, generation: int) -> BestEver | None:
        """None if nothing could be measured again."""
        state = self.state
        state.stopping = replace(self.rules, target=None, started=state.stopping.started)
        left = (self.rules.max_evaluations or math.inf) - state.evaluations
        share = math.ceil(state.evaluations * CONTEST_SHARE / (1 - CONTEST_SHARE))
        answer = new_record(self.evaluator.setup)
        finalists, size = self._finalists(), int(left if reason == "max_evaluations" else min(share, left))
        if size <= 0 or not len(finalists):
            return None
        for measured in self._contest(finalists, len(finalists) if answer.with_front else answer.keep, size):
            if answer.best is None:
                _report(Means(measured, state.judge), answer, generation)
        return answer if answer.best else None

    def _finalists(self) -> Array:
        """The best single measurements, then the last population from its best down. None breaks a cheap constraint."""
        seen, population = self.state.best_ever, self.state.population
        assert population is not None
        records = [solution.genomes for solution in (*seen.top, *front_of(seen)) if solution.evaluation]
        if self.confirmed and len(records) == 1:
            return self.confirmed.genomes
        ranked = _best_first(population, self.goal)
        genomes = np.concatenate([*records, ranked.genomes[ranked.evaluation > 0]])
        keys = population.space.identities(genomes) if len(genomes) else []
        return genomes[sorted({key: row for row, key in reversed(list(enumerate(keys)))}.values())]

    def _contest(self, finalists: Array, places: int, evaluations: int) -> list[Population]:
        """The winners' fresh measurements; and, should none of those be defined or made in time, the earlier ones."""
        choosing = int(evaluations * (1 - REPORT_SHARE))
        finalists = finalists[: _affordable(len(finalists), places, choosing)]
        rounds: list[Population] = []
        fresh: list[Population] = []
        try:
            for rounds_left in range(math.ceil(math.log2(max(len(finalists) / places, 1))), 0, -1):
                genomes = finalists.repeat(choosing // rounds_left // len(finalists), axis=0)
                rounds = [join([*rounds, self.evaluator(genomes, as_they_are=True)])]
                choosing, evaluations = choosing - len(genomes), evaluations - len(genomes)
                # Early rounds know little, and the full margin would throw out everyone near a limit.
                ranked = _best_first(Means(rounds[0], self.state.judge).cautious(MARGIN / rounds_left), self.goal)
                finalists = self._distinct_first(ranked)[: max(math.ceil(len(finalists) / 2), places)]
                rounds = [_only_of(finalists, rounds[0])]
            fresh = [self.evaluator(finalists[np.arange(evaluations) % len(finalists)], as_they_are=True)]
        except Stopped as stopped:
            fresh = [stopped.reached] if stopped.reached and (len(finalists) <= places or not rounds) else []
        return fresh + rounds

    def _distinct_first(self, ranked: Population) -> Array:
        """Otherwise near copies of the leader would take all the places that `keep` asks for."""
        (leaders := new_record(self.evaluator.setup)).consider(ranked, 0)
        is_leader = np.isin(ranked.evaluation, [each.evaluation for each in leaders.top])
        return ranked.genomes[np.argsort(~is_leader, kind="stable")]


def _only_of(genomes: Array, measured: Population) -> Population:
    wanted = set(measured.space.identities(genomes))
    return measured.take(np.flatnonzero([key in wanted for key in measured.space.identities(measured.genomes)]))


def _affordable(finalists: int, places: int, evaluations: int) -> int:
    """The most finalists that can each be measured twice in every round."""
    while finalists > places and 2 * finalists * math.ceil(math.log2(finalists / places)) > evaluations:
        finalists -= 1
    return finalists


def _report(means: Means, answer: HallOfFame, generation: int) -> None:
    answer.consider(means.population, generation)
    errors = dict(zip(means.population.evaluation.tolist(), means.errors.tolist()))

    def with_error(solution: Solution) -> Mean:
        error = errors[solution.evaluation]
        return Mean(**vars(solution), standard_error=tuple(error) if isinstance(error, list) else error)

    answer.restore([*map(with_error, answer.top)], [*map(with_error, answer.front)])
