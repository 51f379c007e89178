"""Constraint handling by ranking, which needs no weights. Fitness is a rank, from 1 for the worst."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Array, ranks, row_sums
from .checks import check_number, check_probability, check_whole
from .penalties import ConstraintMethod, in_common_units
from .population import Population

if TYPE_CHECKING:
    from .run import Run


def total_violation(violations: Array, run: Run) -> Array:
    return row_sums(in_common_units(violations, run))


@dataclass(frozen=True)
class FeasibilityRules(ConstraintMethod):
    """Deb (2000): feasible beats infeasible; then the better objective, or the smaller violation, wins."""

    def level(self, run: Run) -> float:
        """The violation that still counts as feasible."""
        return 0.0

    def fitness(self, merit: Array, violations: Array, run: Run) -> Array:
        violation = total_violation(violations, run)
        return ranks(np.where(violation <= self.level(run), ranks(merit), -violation))


@dataclass(frozen=True)
class EpsilonLevels(FeasibilityRules):
    """Takahama and Sakai (2006): feasibility rules that forgive a violation up to a shrinking level.

    The level starts at the violation that `share` of the first population stays within, and is
    that times (1 - t / generations)**power in generation t. The slack lets a population travel
    along an equality, which is otherwise too thin to move in.
    """

    generations: int = 100
    share: float = 0.2
    power: float = 5.0

    def __post_init__(self) -> None:
        check_whole("EpsilonLevels' generations", self.generations, 1)
        check_probability("EpsilonLevels' share", self.share)
        check_number("EpsilonLevels' power", self.power, 0)

    def adapt(self, population: Population, run: Run) -> None:
        if "first_level" not in run.memory:
            violation = np.sort(total_violation(population.violations, run))
            level = violation[int(self.share * (len(violation) - 1))]
            run.memory.update(first_level=float(level) if level < np.inf else 0.0, level_since=run.generation)

    def level(self, run: Run) -> float:
        left = 1 - (run.generation - run.memory.get("level_since", 0)) / self.generations
        return run.memory.get("first_level", 0.0) * left**self.power if left > 0 else 0.0


@dataclass(frozen=True)
class StochasticRanking(ConstraintMethod):
    """Runarsson and Yao (2000): a bubble sort that sometimes ignores the constraints.

    Neighbours are compared by objective if both are feasible, or with probability `objective_rate`;
    otherwise by violation. The time grows with the square of the population.
    """

    objective_rate: float = 0.45

    def __post_init__(self) -> None:
        check_probability("StochasticRanking's objective_rate", self.objective_rate)

    def fitness(self, merit: Array, violations: Array, run: Run) -> Array:
        size = len(merit)
        line = list(zip(merit.tolist(), total_violation(violations, run).tolist(), range(size)))
        for _ in range(size):
            if not _sweep(line, (run.rng.random(size - 1) < self.objective_rate).tolist()):
                break
        fitness = np.empty(size)
        fitness[[index for _, _, index in line]] = np.arange(size, 0, -1)
        return fitness


def _sweep(line: list[tuple[float, float, int]], by_objective: list[bool]) -> bool:
    """One pass over (merit, violation, index), moving the better forwards. Says whether anyone moved."""
    moved = False
    for place, ignore_violation in enumerate(by_objective):
        ahead, behind = line[place], line[place + 1]
        if ahead[0] < behind[0] if ignore_violation or ahead[1] == behind[1] == 0 else ahead[1] > behind[1]:
            line[place], line[place + 1], moved = behind, ahead, True
    return moved
