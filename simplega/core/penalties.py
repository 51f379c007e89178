"""Constraint handling by penalty: fitness is the objective, made worse by a charge for each violation.

A plain function `(one individual's violations) -> charge` is a penalty too.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .arrays import Array
from .checks import check_name, check_number, check_probability, check_whole, name_of
from .population import Population

if TYPE_CHECKING:
    from .run import Run


class ConstraintMethod(ABC):
    """Turns merit (the objective, signed so that larger is better) and violations into fitness."""

    def adapt(self, population: Population, run: Run) -> None:  # noqa: B027 - most have nothing to learn
        """Look at the population, once in each generation."""

    @abstractmethod
    def fitness(self, merit: Array, violations: Array, run: Run) -> Array: ...


def in_common_units(violations: Array, run: Run) -> Array:
    """Violations as multiples of each constraint's typical one, so that pascals do not swamp metres.

    The typical violation is the median among those who break the constraint when it is first seen broken.
    """
    units = run.memory.get("violation_units")
    if units is None or len(units) != violations.shape[1]:
        units = np.zeros(violations.shape[1])
    if units.all():
        return violations / units
    for column in np.flatnonzero((units == 0) & violations.any(axis=0)):
        broken = violations[:, column][(violations[:, column] > 0) & (violations[:, column] < np.inf)]
        if len(broken):
            units = np.where(np.arange(len(units)) == column, np.median(broken), units)
    run.memory["violation_units"] = units
    return violations / (units + (units == 0))


def objective_spread(merit: Array, run: Run) -> float:
    """The range of the first population's objective: the unit of an automatic weight."""
    if "objective_spread" not in run.memory:
        finite = merit[np.isfinite(merit)]
        run.memory["objective_spread"] = float(np.ptp(finite) or 1.0) if len(finite) else 1.0
    return run.memory["objective_spread"]


class PenaltyMethod(ConstraintMethod):
    @abstractmethod
    def charge(self, merit: Array, violations: Array, run: Run) -> Array:
        """Each individual's penalty."""

    def fitness(self, merit: Array, violations: Array, run: Run) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.fmax(merit - self.charge(merit, violations, run), -np.inf)


SHAPES: dict[str, Callable[[Array], Array]] = {
    "constant": np.sign,
    "logarithmic": np.log1p,
    "linear": np.positive,
    "quadratic": np.square,
    # It goes on as a straight line where e**v would overflow, so that worse is still worse.
    "exponential": lambda v: np.expm1(np.minimum(v, 300)) * np.maximum(v - 299, 1),
}


@dataclass(frozen=True)
class Penalty(PenaltyMethod):
    """A static penalty: the sum over constraints of weight * shape(violation).

    The shapes are "constant", "logarithmic" ln(1 + v), "linear", "quadratic" and "exponential" e**v - 1.
    `weight` is one number, a list with one for each constraint, or a dict by name. Left out, it is
    ten times the objective's spread, and violations are measured in common units.
    """

    shape: str = "linear"
    weight: float | Sequence[float] | Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        check_name("penalty shape", self.shape, SHAPES)
        if self.weight is not None:
            weights: Any = list(self.weight.values()) if isinstance(self.weight, Mapping) else self.weight
            for weight in np.ravel(weights).tolist():
                check_number("A penalty's weight", weight, 0)

    def charge(self, merit: Array, violations: Array, run: Run) -> Array:
        shape = SHAPES[self.shape]
        if self.weight is None:
            return 10 * objective_spread(merit, run) * shape(in_common_units(violations, run)).sum(axis=1)
        return (shape(violations) * self._weights(run)).sum(axis=1)

    def _weights(self, run: Run) -> Any:
        weight: Any = self.weight
        owners = run.limits.owners
        names = list(dict.fromkeys(owners))
        if isinstance(weight, Mapping):
            for name in weight:
                check_name("constraint", name, names)
            weight = [weight[name] for name in names if name in weight]
        if np.ndim(weight) == 0 or len(weight) == len(owners):
            return weight
        if len(weight) != len(names):
            raise ValueError(f"The penalty has {len(weight)} weights for {len(names)} constraints. Give one each.")
        return [weight[names.index(owner)] for owner in owners]


@dataclass(frozen=True)
class DeathPenalty(PenaltyMethod):
    """Any violation is fatal. Until someone is feasible, the search has nothing to follow."""

    def charge(self, merit: Array, violations: Array, run: Run) -> Array:
        return np.where(violations.any(axis=1), np.inf, 0.0)


@dataclass(frozen=True)
class DynamicPenalty(PenaltyMethod):
    """Joines and Houck (1994): (c * t)**alpha * sum of violation**beta, in generation t.

    Violations are in common units and the charge in the objective's spread, unless `raw` is set.
    """

    c: float = 0.5
    alpha: float = 2.0
    beta: float = 2.0
    raw: bool = False

    def __post_init__(self) -> None:
        for name in ("c", "alpha", "beta"):
            check_number(f"DynamicPenalty's {name}", getattr(self, name), 1e-9)

    def charge(self, merit: Array, violations: Array, run: Run) -> Array:
        weight = (self.c * run.generation) ** self.alpha
        if not self.raw:
            weight, violations = weight * objective_spread(merit, run), in_common_units(violations, run)
        return weight * (violations**self.beta).sum(axis=1)


@dataclass(frozen=True)
class AdaptivePenalty(PenaltyMethod):
    """After Bean and Hadj-Alouane: a linear penalty whose weight follows the search.

    When the fittest has been infeasible for `patience` generations the weight is multiplied
    by `increase`. When it has been feasible for as long, it is divided by `decrease`.
    With `feasible_share`, the test is whether that share of the population is feasible.
    """

    patience: int = 3
    increase: float = 2.0
    decrease: float = 1.5
    feasible_share: float | None = None

    def __post_init__(self) -> None:
        check_whole("AdaptivePenalty's patience", self.patience, 1)
        check_number("AdaptivePenalty's increase", self.increase, 1)
        check_number("AdaptivePenalty's decrease", self.decrease, 1)
        check_probability("AdaptivePenalty's feasible_share", self.feasible_share or 0)

    def adapt(self, population: Population, run: Run) -> None:
        if self.feasible_share is None:
            enough = run.leader(population).feasible[0]
        else:
            enough = population.feasible.mean() >= self.feasible_share
        recent = [*run.memory.get("feasible_enough", []), bool(enough)][-self.patience :]
        weight = run.memory.get("penalty_weight", 1.0)
        if len(recent) == self.patience and len(set(recent)) == 1:
            weight = weight / self.decrease if recent[0] else weight * self.increase
        run.memory.update(feasible_enough=recent, penalty_weight=min(max(weight, 1e-9), 1e12))

    def charge(self, merit: Array, violations: Array, run: Run) -> Array:
        weight = run.memory.get("penalty_weight", 1.0) * objective_spread(merit, run)
        return weight * in_common_units(violations, run).sum(axis=1)


@dataclass(frozen=True)
class OwnPenalty(PenaltyMethod):
    """A user's function `violations -> charge`."""

    function: Callable[[Array], float]

    def charge(self, merit: Array, violations: Array, run: Run) -> Array:
        charges = np.array([self.function(row) for row in violations.copy()])
        if charges.shape != merit.shape or charges.dtype.kind not in "biuf":
            raise TypeError(f"The penalty {name_of(self.function)} must return one number.")
        return charges
