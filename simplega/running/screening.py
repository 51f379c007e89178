"""`Constraint(cheap=True)`: a wrapper of `evaluate` that turns away whoever breaks one.

Nothing else is called for them, and they count as no evaluation. Their objective is the worst infinity.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.kernels import Array, ranks
from ..core.penalties import feasible_first
from ..core.population import Population
from ..core.run import ConstraintMethod, Run
from ..strategies.objectives import SIGNS, SeveralGoals
from ..strategies.parts import Wrapper
from .batches import Answers, Evaluate, Unfinished, attempt, gathered
from .constraints import ConstraintSet
from .evaluation import Caller, Evaluator
from .failures import Catching
from .setup import Setup


class Screening:
    """Making it also puts those who are turned away last in the GA's fitness."""

    def __init__(self, evaluate: Evaluate, setup: Setup, evaluator: Evaluator) -> None:
        self.evaluate, self.setup, self.evaluator = evaluate, setup, evaluator
        functions = setup.caller.functions[-len(setup.constraints) :]
        self.caller = Caller(setup.space, [own for own, each in zip(functions, setup.constraints) if each.cheap])
        if isinstance(setup.caller, Catching):
            self.caller = Catching.around(self.caller, setup.caller.caught)
        self.cheap = ConstraintSet([each for each in setup.constraints if each.cheap])
        setup.parts[:] = [
            parts._replace(penalty=parts.penalty and TurnedAwayLast(parts.penalty)) for parts in setup.parts
        ]

    def __call__(self, genomes: Array) -> Population:
        columns, halt, _ = self.caller(genomes)
        if halt is not None:
            raise Unfinished(halt)
        is_broken = self.cheap.judged(columns)[0].any(axis=1)
        passed, broken = np.flatnonzero(~is_broken), np.flatnonzero(is_broken)
        answers, halt = attempt(passed, lambda: self.evaluate(genomes[passed]))
        if len(broken):
            answers.append(Answers(broken, self._turned_away(genomes[broken], [column[broken] for column in columns])))
        return gathered(answers, halt)

    def _turned_away(self, genomes: Array, columns: list[Array]) -> Population:
        known, unknown = iter(columns), np.full(len(genomes), np.nan)
        assert self.evaluator.constraints
        violations, values, limits = self.evaluator.constraints.judged(
            [next(known) if each.cheap else unknown for each in self.setup.constraints]
        )
        uncounted = np.zeros(len(genomes), dtype=int)
        return Population(self.setup.space, genomes, self._worst(len(genomes)), violations, values, uncounted, limits)

    def _worst(self, count: int) -> Array:
        goal = self.setup.goal
        if not isinstance(goal, SeveralGoals):
            return np.full(count, -goal.sign * np.inf)
        directions = goal.objectives.directions or [goal.direction] * self.evaluator.width
        return np.tile([-SIGNS[direction] * np.inf for direction in directions], (count, 1))


@dataclass(frozen=True)
class TurnedAwayLast(ConstraintMethod, Wrapper):
    """They queue below all who have a value, the nearest to passing first."""

    inner: ConstraintMethod
    reads_genomes = True  # It may hold one that does.

    def fitness(self, population: Population, run: Run[Any]) -> Array:
        return self._queued(self.inner.fitness(population, run), population)

    def new_generation(self, parents: Population, run: Run[Any]) -> Array:
        return self._queued(self.inner.new_generation(parents, run), parents)

    @staticmethod
    def _queued(fitness: Array, population: Population) -> Array:
        is_away = population.evaluation == 0
        violation = np.nan_to_num(population.violations, posinf=0).sum(axis=1)
        places = np.where(is_away, ranks(np.where(violation > 0, violation, np.inf)), 0)
        return feasible_first(np.where(is_away, 0, fitness), places)
