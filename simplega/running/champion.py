"""`GA(fitness=...)`: the history's fitness curve, and the answer of a run whose objective tells nobody apart.

Such a fitness holds only in its own company, so the answer is no best ever, but the champion of the last population.
"""

from __future__ import annotations

import copy
from collections.abc import Callable

import numpy as np

from ..core.kernels import Array, comparable
from ..core.population import Population
from ..core.run import Run
from ..strategies.constraint_methods import TurnedAwayLast
from ..strategies.islands import Islands
from ..strategies.own.hooks import OwnFitness
from .records import new_record, rows_best_first
from .setup import Setup
from .state import State


class Champion:
    """The loop asks for a population's fitness only when it breeds from it. This overhears it, a generation late."""

    def __init__(self, setup: Setup, state: State, measure: Callable[[Array], Population]) -> None:
        self.setup, self.state, self.measure = setup, state, measure
        methods = [
            each.penalty.inner if isinstance(each.penalty, TurnedAwayLast) else each.penalty for each in setup.parts
        ]
        #: One for each island.
        self.hooks = [method for method in methods if isinstance(method, OwnFitness)]

    def overhear(self) -> None:
        """Once the state's population has been bred from."""
        if all(hook.latest for hook in self.hooks):
            self._note(np.concatenate([hook.latest.pop() for hook in self.hooks]))

    def judge_the_last(self) -> None:
        """Nothing is bred from it, so it takes a call of its own. That must leave a resumed run as it would be."""
        setup, state, population = self.setup, self.state, self.state.population
        if population is None or state.generation < 0:
            return
        ends = setup.algorithm.state.ends if isinstance(setup.algorithm, Islands) else []
        rng, fitness = copy.deepcopy(state.rng), []
        for members, hook in zip(np.array_split(np.arange(len(population)), ends or len(self.hooks)), self.hooks):
            island = population.take(members)
            run = Run(setup.space, rng, state.generation + 1, island, self.measure, state.best_ever, hook, parts=())
            fitness.append(hook.numbers(island, run))
        self._note(np.concatenate(fitness))

    def _note(self, fitness: Array) -> None:
        setup, state, population = self.setup, self.state, self.state.population
        assert population is not None
        closeness, *_ = setup.goal.standing(population)
        fittest_first = rows_best_first([closeness, comparable(fitness)])
        state.history.add_fitness(fitness[fittest_first], state.generation)
        if state.history.follows_fitness:
            champions = new_record(setup)
            champions.consider(population.take(fittest_first), state.generation)
            state.answer = champions if champions.best else None
