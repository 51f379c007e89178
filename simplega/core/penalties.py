"""Constraints. A penalty makes fitness the objective less a charge for each violation; Deb's rules need no charge."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .checks import check_name, check_number
from .kernels import Array, comparable, ranks, row_sums
from .population import Population
from .run import ConstraintMethod, Learner, Run, new_state
from .units import Units, UnitsT


class PenaltyMethod(ConstraintMethod, Learner[UnitsT]):
    """Fitness is the objective less a charge."""

    @abstractmethod
    def charge(self, merit: Array, population: Population, generation: int) -> Array: ...

    def fitness(self, population: Population, run: Run[Any]) -> Array:
        merit = run.goal.merit(population)
        with np.errstate(over="ignore", invalid="ignore"):
            return comparable(merit - self.charge(merit, population, run.generation))


SHAPES: dict[str, Callable[[Array], Array]] = {
    "constant": np.sign,
    "logarithmic": np.log1p,
    "linear": np.positive,
    "quadratic": np.square,
    # It goes on as a straight line where e**v would overflow, so that worse is still worse.
    "exponential": lambda v: np.expm1(np.minimum(v, 300)) * np.maximum(v - 299, 1),
}
#: With no weight given, a typical violation costs this many times the objective's spread, so that it never pays.
AUTOMATIC_WEIGHT = 10


@dataclass(frozen=True)
class Penalty(PenaltyMethod[Units]):
    """A static penalty: the sum over constraints of weight * shape(violation).

    The shapes are "constant", "logarithmic" ln(1 + v), "linear", "quadratic" and "exponential" e**v - 1.
    `weight` is one number, a list with one for each constraint, or a dict by name. Left out, it is automatic.

    >>> SHAPES["quadratic"](np.array([0, 3])) * 10
    array([ 0, 90])
    """

    shape: str = "linear"
    weight: float | Sequence[float] | Mapping[str, float] | None = None
    state: Units = new_state(Units)

    def __post_init__(self) -> None:
        check_name("penalty shape", self.shape, SHAPES)
        weights = list(self.weight.values()) if isinstance(self.weight, Mapping) else self.weight
        for weight in [] if weights is None else np.ravel(weights).tolist():
            check_number("A penalty's weight", weight, 0)

    def charge(self, merit: Array, population: Population, generation: int) -> Array:
        shape = SHAPES[self.shape]
        violations = population.violations
        if self.weight is None:
            return AUTOMATIC_WEIGHT * self.state.spread(merit) * shape(self.state.common(violations)).sum(axis=1)
        return (shape(violations) * _by_column(self.weight, population.limits.owners)).sum(axis=1)


def _by_column(weight: float | Sequence[float] | Mapping[str, float], owners: Sequence[str]) -> Array:
    """A constraint that returns several numbers has a column for each, and they share its weight."""
    names = list(dict.fromkeys(owners))
    if isinstance(weight, Mapping):
        for name in weight:
            check_name("constraint", name, names)
        weight = [weight[name] for name in names if name in weight]
    weights = np.asarray(weight)
    if weights.ndim == 0 or not owners or len(weights) == len(owners):
        return weights
    if len(weights) != len(names):
        raise ValueError(f"The penalty has {len(weights)} weights for {len(names)} constraints. Give one each.")
    return weights[[names.index(owner) for owner in owners]]


@dataclass(frozen=True)
class DeathPenalty(PenaltyMethod[Units]):
    """Any violation is fatal. Until someone is feasible, the search has nothing to follow."""

    state: Units = new_state(Units)

    def charge(self, merit: Array, population: Population, generation: int) -> Array:
        return np.where(population.feasible, 0.0, np.inf)


@dataclass(frozen=True)
class FeasibilityRules(ConstraintMethod, Learner[Units]):
    """Deb (2000): feasible beats infeasible; then the better objective, or the smaller violation, wins."""

    state: Units = new_state(Units)

    def fitness(self, population: Population, run: Run[Any]) -> Array:
        return feasible_first(run.goal.merit(population), row_sums(self.state.common(population.violations)))


def feasible_first(merit: Array, violation: Array) -> Array:
    """The feasible keep their merit. The others queue below the worst of them, by violation.

    >>> feasible_first(np.array([10.0, 14.0, 99.0, 50.0]), np.array([0, 0, 7, 2]))
    array([10., 14.,  8.,  9.])
    """
    if not violation.any():
        return merit
    feasible = merit[(violation == 0) & np.isfinite(merit)]
    if not len(feasible):
        return np.where(merit == -np.inf, merit, ranks(-violation))
    # Places in the queue, and not the violations themselves, which a large objective would round away.
    places = ranks(violation) - np.count_nonzero(violation == 0)
    worst = feasible.min()
    step = max(np.ptp(feasible) / len(merit) or abs(worst) / len(merit) or 1.0, 2 * np.spacing(abs(worst)))
    return np.where((violation == 0) | (merit == -np.inf), merit, worst - step * places)
