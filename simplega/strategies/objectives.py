"""Several objectives, which are weighted, ordered or traded off."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.best import Goal
from ..core.checks import check_name, check_number
from ..core.kernels import Array, as_floats, ranks
from ..core.population import Population
from .pareto import crowding_distances, front_numbers

#: Whole numbers, so that multiplying by them keeps exact values exact.
SIGNS = {"maximize": 1, "minimize": -1}


class Objectives(ABC):
    """Several objectives. Each function returns one number, or several.

    All go in the run's direction unless `directions` gives "minimize" or "maximize" for each number.
    """

    def __init__(self, *functions: Callable[..., Any], directions: Sequence[str] | None = None) -> None:
        if not functions or not all(callable(function) for function in functions):
            raise TypeError(f"List the functions themselves, as in {type(self).__name__}(error, size).")
        for direction in directions or ():
            check_name("direction", direction, SIGNS)
        self.functions, self.directions = functions, directions

    def goal(self, direction: str) -> SeveralGoals:
        """The history and the stop rules follow the first objective, in its own direction."""
        leading = self.directions[0] if self.directions else direction
        return SeveralGoals(float(SIGNS[leading]), direction=direction, objectives=self._without_functions())

    def _without_functions(self) -> Objectives:
        """A result holds its goal, and must pickle whatever the functions are."""
        rules = copy.copy(self)
        rules.functions = ()
        return rules

    def combined(self, scores: Array) -> Array:
        """From a column of scores for each objective, the columns that decide in turn who is the best."""
        return scores

    @abstractmethod
    def merit(self, scores: Array, feasible: Array) -> Array:
        """One number for each individual; larger is better."""


class Weighted(Objectives):
    """Optimise the sum of weight * objective."""

    def __init__(
        self, *functions: Callable[..., Any], weights: Sequence[float], directions: Sequence[str] | None = None
    ) -> None:
        super().__init__(*functions, directions=directions)
        for weight in weights:
            check_number("An objective's weight", weight)
        self.weights = list(weights)

    def goal(self, direction: str) -> SeveralGoals:
        return SeveralGoals(float(SIGNS[direction]), direction=direction, objectives=self._without_functions())

    def combined(self, scores: Array) -> Array:
        _check_one_each("weights", self.weights, scores)
        with np.errstate(invalid="ignore", over="ignore"):
            return (scores * self.weights).sum(axis=1, keepdims=True)

    def merit(self, scores: Array, feasible: Array) -> Array:
        return scores[:, 0]


class Lexicographic(Objectives):
    """The first objective decides; each later one only breaks ties."""

    def merit(self, scores: Array, feasible: Array) -> Array:
        return ranks(*scores.T)


class Pareto(Objectives):
    """Prefer an earlier non-dominated front, then a less crowded place on it. The result has a `front`."""

    def merit(self, scores: Array, feasible: Array) -> Array:
        fronts = np.zeros(len(scores), dtype=np.intp)
        for group in (feasible, ~feasible):  # The infeasible must not push the feasible off the front.
            if group.any():
                fronts[group] = front_numbers(scores[group]) + (0 if group is feasible else len(scores))
        return ranks(-fronts, crowding_distances(scores, fronts))


def _check_one_each(name: str, given: Sequence[Any], scores: Array) -> None:
    if len(given) != scores.shape[1]:
        raise ValueError(f"There are {scores.shape[1]} objectives and {len(given)} {name}. Give one for each.")


@dataclass(frozen=True)
class SeveralGoals(Goal):
    """Several objectives, together with the run's direction."""

    direction: str = field(kw_only=True)
    objectives: Objectives = field(kw_only=True)

    def signs(self, count: int) -> Array:
        """For each objective. Directions or weights, where they are given, tell how many there are."""
        count = len(self.objectives.weights) if isinstance(self.objectives, Weighted) else count
        return np.array([SIGNS[direction] for direction in self.objectives.directions or [self.direction] * count])

    def scores(self, population: Population) -> list[Array]:
        """An individual with one undefined objective is undefined in all."""
        objective = population.objective
        signs = self.signs(objective.shape[1])
        if objective.shape[1] < len(signs) and (objective != objective).any(axis=1).all():
            objective = np.full((len(population), len(signs)), np.nan)
        _check_one_each("directions" if self.objectives.directions else "weights", signs.tolist(), objective)
        scores = self.objectives.combined(objective * signs)
        return list(np.where((scores != scores).any(axis=1, keepdims=True), np.nan, scores).T)

    def merit(self, population: Population) -> Array:
        scores = np.fmax(np.column_stack([as_floats(column) for column in self.scores(population)]), -np.inf)
        return np.where(scores[:, 0] == -np.inf, -np.inf, self.objectives.merit(scores, population.feasible))
