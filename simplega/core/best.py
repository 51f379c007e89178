"""Which of two solutions is better, and the best ever evaluated.

The objective is what the user's function returned. A score is the objective, signed so that larger is better.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .kernels import Array, as_floats, comparable, index_of_best, row_sums
from .population import Population
from .space import Space


def standing(scores: Sequence[Array], violations: Array) -> list[Array]:
    """The one definition of "better": less violation, then a higher score. An undefined score is worst of all.

    The answer is a list of keys. In each, larger is better, and a later key only breaks the ties of an earlier.
    """
    violation = np.minimum(row_sums(violations), sys.float_info.max) if violations.size else 0.0
    undefined = scores[0] != scores[0]  # Only NaN differs from itself.
    return [np.where(undefined, -np.inf, key) for key in (-violation, *scores)]


@dataclass(frozen=True)
class Goal:
    """To maximise or to minimise. This is the one place where signs are changed."""

    sign: float = 1.0

    def scores(self, population: Population) -> list[Array]:
        """One array for each objective that has a say."""
        return [population.objective if self.sign > 0 else -population.objective]

    def standing(self, population: Population) -> list[Array]:
        return standing(self.scores(population), population.violations)

    def leader(self, population: Population) -> Population:
        """Its best member, as a population of one."""
        return population.take(index_of_best(self.standing(population))[None])

    def champion(self, population: Population, generation: int = 0) -> Solution:
        """Its best member, as a solution."""
        keys = self.standing(population)
        return Solution.of(population, int(index_of_best(keys)), keys, generation)

    def merit(self, population: Population) -> Array:
        """Fitness before constraints are counted: the score, with minus infinity where it is undefined."""
        (scores,) = self.scores(population)
        return comparable(as_floats(scores))


MAXIMIZE, MINIMIZE = Goal(1.0), Goal(-1.0)


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """One evaluated individual."""

    space: Space
    #: An array holding this one genome.
    genomes: Array
    #: What the objective returned: the user's own sign, and no penalty.
    value: Any
    #: Its keys from `standing`: of two solutions, the one with the larger tuple is better.
    standing: tuple[float, ...]
    #: Each constraint's value and violation, by name.
    constraints: dict[str, float] = field(default_factory=dict)
    violations: dict[str, float] = field(default_factory=dict)
    #: When it was found.
    generation: int = 0
    evaluation: int = 0

    @classmethod
    def of(cls, population: Population, row: int, keys: Sequence[Array], generation: int) -> Solution:
        names = population.limits.names
        return cls(
            population.space,
            population.genomes[row : row + 1].copy(),
            _reported(population.objective[row : row + 1].tolist()[0]),
            tuple(key.item(row) for key in keys),
            dict(zip(names, _reported(population.constraints[row].tolist()))) if names else {},
            dict(zip(names, population.violations[row].tolist())) if names else {},
            generation,
            population.evaluation.item(row) if population.evaluation.size else 0,
        )

    @property
    def x(self) -> Any:
        return next(iter(self.space.decode_each(self.genomes)))

    @property
    def bits(self) -> str:
        return self.space.text(self.genomes[0])

    @property
    def score(self) -> float:
        return self.standing[1]

    @property
    def is_defined(self) -> bool:
        return self.standing[0] > -np.inf

    @property
    def violation(self) -> float:
        return sum(self.violations.values(), 0.0)

    @property
    def feasible(self) -> bool:
        return not any(self.violations.values())

    def __repr__(self) -> str:
        return f"Solution(x={self.x}, value={self.value}, feasible={self.feasible})"


def _reported(value: Any) -> Any:
    """Whole numbers stay exact, however large. Several numbers make a tuple."""
    if isinstance(value, list):
        return tuple(map(_reported, value))
    return value if isinstance(value, int) else float(value)


@dataclass
class BestEver:
    """The best solution ever evaluated. It is kept outside the population, so elitism is a free choice."""

    goal: Goal = MAXIMIZE
    best: Solution | None = None

    @property
    def top(self) -> list[Solution]:
        return [self.best] if self.best else []

    def consider(self, newcomers: Population, generation: int) -> None:
        if self._is_out_of_reach(newcomers):
            return
        champion = self.goal.champion(newcomers, generation)
        if champion.is_defined and (self.best is None or champion.standing > self.best.standing):
            self.best = champion

    def _is_out_of_reach(self, newcomers: Population) -> bool:
        """Usually nobody's score even matches the best ever's, and then there is no need to rank them."""
        if self.best is None or not self.best.feasible:
            return False
        scores, *tie_breakers = self.goal.scores(newcomers)
        highest = scores.item(as_floats(scores).argmax())
        return highest < self.best.score if tie_breakers else highest <= self.best.score
