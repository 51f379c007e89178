"""What is optimised: one function, or several that are weighted, ordered or traded off."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .arrays import Array, ranks
from .checks import check_name, check_number
from .pareto import crowding_distances, front_numbers
from .population import Population

SIGNS = {"maximize": 1.0, "minimize": -1.0}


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

    def keys(self, scores: Array) -> Array:
        """The columns that decide, in turn, which individual is the best."""
        return scores

    @abstractmethod
    def merit(self, keys: Array, feasible: Array) -> Array:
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

    def keys(self, scores: Array) -> Array:
        _check_one_each("weights", self.weights, scores)
        with np.errstate(invalid="ignore", over="ignore"):
            return (scores * self.weights).sum(axis=1, keepdims=True)

    def merit(self, keys: Array, feasible: Array) -> Array:
        return keys[:, 0]


class Lexicographic(Objectives):
    """The first objective decides; each later one only breaks ties."""

    def merit(self, keys: Array, feasible: Array) -> Array:
        return ranks(*keys.T)


class Pareto(Objectives):
    """Prefer an earlier non-dominated front, then a less crowded place on it. The result has a `front`."""

    def merit(self, keys: Array, feasible: Array) -> Array:
        fronts = np.zeros(len(keys), dtype=np.intp)
        for group in (feasible, ~feasible):  # The infeasible must not push the feasible off the front.
            if group.any():
                fronts[group] = front_numbers(keys[group]) + (0 if group is feasible else len(keys))
        return ranks(-fronts, crowding_distances(keys, fronts))


def _check_one_each(name: str, given: Sequence[Any], scores: Array) -> None:
    if len(given) != scores.shape[1]:
        raise ValueError(f"There are {scores.shape[1]} objectives and {len(given)} {name}. Give one for each.")


class Goal:
    """The objective with its direction. This is the one place where signs are changed."""

    def __init__(self, objective: Callable[..., Any] | Objectives, direction: str) -> None:
        check_name("direction", direction, SIGNS)
        if not isinstance(objective, Objectives) and not callable(objective):
            raise TypeError(
                f"The objective must be a function, not {objective!r:.80}. "
                "For several, write Pareto(f, g), Lexicographic(f, g) or Weighted(f, g, weights=[1, 2])."
            )
        self.direction = direction
        self.several = objective if isinstance(objective, Objectives) else None
        self.functions = objective.functions if isinstance(objective, Objectives) else (objective,)
        self.directions = self.several.directions if self.several else None
        leading = self.directions[0] if self.directions and not isinstance(objective, Weighted) else direction
        #: Multiplying by this turns the first key back into the user's own sign.
        self.sign = SIGNS[leading]

    def score(self, objective: Array) -> Array:
        """The leading objective, signed so that larger is better."""
        if self.several is not None:
            return self.keys(objective)[:, 0]
        return objective if self.sign > 0 else -objective

    def keys(self, objective: Array) -> Array:
        """Columns in which larger is better. A row with an undefined objective is all NaN."""
        if self.several is None:
            return self.score(objective)[:, None]
        directions = self.directions or [self.direction] * objective.shape[1]
        _check_one_each("directions", directions, objective)
        keys = self.several.keys(objective * [SIGNS[direction] for direction in directions])
        return np.where(np.isnan(keys).any(axis=1, keepdims=True), np.nan, keys)

    def merit(self, population: Population) -> Array:
        """Fitness before constraints are counted: larger is better, and undefined is minus infinity."""
        if self.several is None:
            return np.fmax(self.score(population.objective), -np.inf)
        keys = np.fmax(self.keys(population.objective), -np.inf)
        return np.where(keys[:, 0] == -np.inf, -np.inf, self.several.merit(keys, population.feasible))
