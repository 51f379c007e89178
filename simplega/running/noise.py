"""`noisy=True`. The best single measurement is mostly luck, so the answer comes from a contest after the search."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.best import BestEver, Solution, index_of_best
from ..core.kernels import Array
from ..core.population import Population
from ..core.replacement import Elitism
from ..core.run import Run
from .batches import Evaluate, Unfinished
from .budget import Budget, Measure
from .contest import MARGIN, Contest, Measurements, best_first
from .records import front_of
from .setup import Setup, State

#: The contest's share of the evaluations, or of the time.
CONTEST_SHARE = 0.25
#: A lucky measurement must not end the run, so one that reaches the target is repeated this often.
CONFIRMATIONS = 12


def measure_survivors_again(population: Population, run: Run) -> Population:
    """An improver. One lucky measurement would otherwise keep an individual alive for ever."""
    old = np.isin(population.evaluation, run.population.evaluation)
    return population.replaced(old, run.evaluate(population.genomes[old])) if old.any() else population


def measure_everyone_again(population: Population, run: Run) -> Population:
    """The same where children compete for places. A winner's luck would draw the search to where noise is wide."""
    return run.evaluate(population.genomes)


class Noise:
    """Making it keeps the contest's share from the search's stop rules, and adds to the GA's improvers."""

    def __init__(self, setup: Setup, state: State, measure: Measure) -> None:
        self.setup, self.state, self.measure = setup, state, measure
        self.rules = replace(state.stopping)
        self.confirmed: Array | None = None
        search = state.stopping
        search.max_evaluations = search.max_evaluations and max(int(search.max_evaluations * (1 - CONTEST_SHARE)), 1)
        search.max_seconds = search.max_seconds and search.max_seconds * (1 - CONTEST_SHARE)
        search.target = None
        for parts in setup.parts:
            children_compete = not isinstance(parts.replacement, Elitism | None)
            parts.improvers.insert(0, measure_everyone_again if children_compete else measure_survivors_again)
            if self.rules.target is not None:
                parts.improvers.append(self._stop_if_on_target)

    def _stop_if_on_target(self, population: Population, run: Run[Any]) -> Population:
        leader = population.take(index_of_best(run.goal.standing(population))[None])
        if not self._is_on_target(leader):
            return population
        repeats = run.evaluate(leader.genomes.repeat(CONFIRMATIONS, axis=0))
        measurements = Measurements(repeats, np.zeros(CONFIRMATIONS), self.state.evaluator.constraints)
        _, error, _ = measurements.of(np.zeros(1))
        means = measurements.cautious(np.zeros(1))
        doubt = MARGIN * np.nan_to_num(error)
        if all(self._is_on_target(replace(means, objective=means.objective + shift)) for shift in (-doubt, doubt)):
            self.confirmed = leader.genomes
            raise Unfinished("target")
        return population

    def _is_on_target(self, one: Population) -> bool:
        return self.rules.on_target(Solution.of(one, 0, self.setup.goal.standing(one), 0))

    def answer(
        self, reason: str, generation: int, journaled: Callable[[Evaluate, int], tuple[Evaluate, int]] | None
    ) -> BestEver:
        state = self.state
        spent = self.state.evaluator.count
        rules = replace(self.rules, target=None, started=state.stopping.started)
        evaluate: Evaluate = Budget(self.measure, rules, state.evaluator, state.best_ever)
        left = math.inf if rules.max_evaluations is None else max(rules.max_evaluations - spent, 0)
        wanted = left if reason == "max_evaluations" else math.ceil(spent * CONTEST_SHARE / (1 - CONTEST_SHARE))
        size = int(min(wanted, left))
        if journaled:
            evaluate, size = journaled(evaluate, size)
        contest = Contest(evaluate, state.evaluator.constraints, state.best_ever)
        return contest.answer(self._finalists(), size, generation) if size else state.best_ever

    def _finalists(self) -> Array:
        """The best single measurements, then the last population from its best down; each solution once."""
        seen, population = self.state.best_ever, self.state.population
        assert population is not None
        records = [solution.genomes for solution in (*seen.top, *front_of(seen))]
        if self.confirmed is not None and len(records) == 1:
            return self.confirmed
        genomes = np.concatenate([*records, population.genomes[best_first(population, seen.goal)]])
        first_rows = {key: row for row, key in reversed(list(enumerate(population.space.identities(genomes))))}
        return genomes[sorted(first_rows.values())]
