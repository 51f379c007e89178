"""Ways of handling constraints that change as the search goes on, or by chance."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.checks import check_number, check_probability, check_whole
from ..core.kernels import Array, ranks, row_sums
from ..core.penalties import PenaltyMethod, feasible_first
from ..core.population import Population
from ..core.run import ConstraintMethod, Learner, Run, new_state
from ..core.units import Units
from .parts import Wrapper

#: An adaptive weight stays within these, so that it can come back in a few dozen generations.
LIGHTEST, HEAVIEST = 1e-9, 1e12


@dataclass(frozen=True)
class DynamicPenalty(PenaltyMethod[Units]):
    """Joines and Houck (1994): (c * t)**alpha * sum of violation**beta, in generation t.

    Violations are in common units and the charge in the objective's spread, unless `raw` is set.
    """

    c: float = 0.5
    alpha: float = 2.0
    beta: float = 2.0
    raw: bool = False
    state: Units = new_state(Units)

    def __post_init__(self) -> None:
        for name in ("c", "alpha", "beta"):
            check_number(f"DynamicPenalty's {name}", getattr(self, name), 1e-9)

    def charge(self, merit: Array, population: Population, generation: int) -> Array:
        weight = (self.c * generation) ** self.alpha
        if self.raw:
            return weight * (population.violations**self.beta).sum(axis=1)
        return weight * self.state.spread(merit) * (self.state.common(population.violations) ** self.beta).sum(axis=1)


@dataclass
class AdaptiveWeight(Units):
    penalty_weight: float = 1.0
    #: For each of the last few generations, whether the test was passed.
    feasible_enough: list[bool] = field(default_factory=list)


@dataclass(frozen=True)
class AdaptivePenalty(PenaltyMethod[AdaptiveWeight]):
    """After Bean and Hadj-Alouane: a linear penalty whose weight follows the search.

    When the fittest has been infeasible for `patience` generations the weight is multiplied
    by `increase`. When it has been feasible for as long, it is divided by `decrease`.
    With `feasible_share`, the test is whether that share of the population is feasible.
    """

    patience: int = 3
    increase: float = 2.0
    decrease: float = 1.5
    feasible_share: float | None = None
    state: AdaptiveWeight = new_state(AdaptiveWeight)

    def __post_init__(self) -> None:
        check_whole("AdaptivePenalty's patience", self.patience, 1)
        check_number("AdaptivePenalty's increase", self.increase, 1)
        check_number("AdaptivePenalty's decrease", self.decrease, 1)
        check_probability("AdaptivePenalty's feasible_share", 0 if self.feasible_share is None else self.feasible_share)

    def new_generation(self, parents: Population, run: Run[Any]) -> Array:
        if self.feasible_share is None:
            enough = parents.feasible[self.fitness(parents, run).argmax()]
        else:
            enough = parents.feasible.mean() >= self.feasible_share
        state = self.state
        recent = state.feasible_enough = [*state.feasible_enough, bool(enough)][-self.patience :]
        if len(recent) == self.patience and len(set(recent)) == 1:
            weight = state.penalty_weight / self.decrease if enough else state.penalty_weight * self.increase
            state.penalty_weight = min(max(weight, LIGHTEST), HEAVIEST)
        return self.fitness(parents, run)

    def charge(self, merit: Array, population: Population, generation: int) -> Array:
        state = self.state
        return state.penalty_weight * state.spread(merit) * state.common(population.violations).sum(axis=1)


@dataclass
class Level(Units):
    first_level: float | None = None
    level_since: int = 0


@dataclass(frozen=True)
class EpsilonLevels(ConstraintMethod, Learner[Level]):
    """Takahama and Sakai (2006): feasibility rules that forgive a violation up to a shrinking level.

    The level starts at the violation that `share` of the first population stays within, and is
    that times (1 - t / generations)**power in generation t. The slack lets a population travel
    along an equality, which is otherwise too thin to move in.
    """

    generations: int = 100
    share: float = 0.2
    power: float = 5.0
    state: Level = new_state(Level)

    def __post_init__(self) -> None:
        check_whole("EpsilonLevels' generations", self.generations, 1)
        check_probability("EpsilonLevels' share", self.share)
        check_number("EpsilonLevels' power", self.power, 0)

    def new_generation(self, parents: Population, run: Run[Any]) -> Array:
        if self.state.first_level is None:
            violation = np.sort(row_sums(self.state.common(parents.violations)))
            level = violation[int(self.share * (len(violation) - 1))]
            self.state.first_level = float(level) if level < np.inf else 0.0
            self.state.level_since = run.generation
        return self.fitness(parents, run)

    def level(self, generation: int) -> float:
        """The violation that still counts as feasible."""
        left = 1 - (generation - self.state.level_since) / self.generations
        return (self.state.first_level or 0.0) * left**self.power if left > 0 else 0.0

    def unforgiven(self, population: Population, run: Run[Any]) -> Array:
        violation = row_sums(self.state.common(population.violations))
        return np.where(violation <= self.level(run.generation), 0, violation)

    def fitness(self, population: Population, run: Run[Any]) -> Array:
        return feasible_first(run.goal.merit(population), self.unforgiven(population, run))


@dataclass(frozen=True)
class StochasticRanking(ConstraintMethod, Learner[Units]):
    """Runarsson and Yao (2000): a bubble sort that sometimes ignores the constraints. Fitness is the rank.

    Neighbours are compared by objective if both are feasible, or with probability `objective_rate`;
    otherwise by violation. The time grows with the square of the population.
    """

    objective_rate: float = 0.45
    state: Units = new_state(Units)

    def __post_init__(self) -> None:
        check_probability("StochasticRanking's objective_rate", self.objective_rate)

    def fitness(self, population: Population, run: Run[Any]) -> Array:
        size = len(population)
        merit = run.goal.merit(population)
        line = list(zip(merit.tolist(), row_sums(self.state.common(population.violations)).tolist(), range(size)))
        for _ in range(size):
            if not _sweep(line, (run.rng.random(size - 1) < self.objective_rate).tolist()):
                break
        fitness = np.empty(size)
        fitness[[index for _, _, index in line]] = np.arange(size, 0, -1)
        return np.where(merit == -np.inf, merit, fitness)


def _sweep(line: list[tuple[float, float, int]], by_objective: list[bool]) -> bool:
    """One pass over (merit, violation, index), moving the better forwards. Says whether anyone moved."""
    moved = False
    for place, ignore_violation in enumerate(by_objective):
        (merit, violation, _) = line[place]
        (next_merit, next_violation, _) = line[place + 1]
        if ignore_violation or violation == next_violation == 0:
            is_behind = merit < next_merit
        else:
            is_behind = violation > next_violation
        if is_behind:
            line[place], line[place + 1] = line[place + 1], line[place]
            moved = True
    return moved


@dataclass(frozen=True)
class TurnedAwayLast(ConstraintMethod, Wrapper):
    """Those who broke a cheap constraint queue below all who have a value, the nearest to passing first."""

    inner: ConstraintMethod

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


def chosen_method(run: Run[Any]) -> ConstraintMethod | None:
    """The constraint method as the user or the default chose it."""
    return run.penalty.inner if isinstance(run.penalty, TurnedAwayLast) else run.penalty
