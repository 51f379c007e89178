"""Fitness scaling: steady the roulette's pressure, which is fierce early in a run and feeble late."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import check_number, check_whole
from .kernels import Array, comparable
from .run import Learner, Run, new_state
from .space import Space


class Scaling(ABC):
    @abstractmethod
    def scale(self, fitness: Array) -> Array:
        """Scale finite values."""

    def check(self, space: Space) -> None:  # noqa: B027
        """Refuse a space that it cannot work on."""

    def __call__(self, fitness: ArrayLike, run: Run[Any] | None = None) -> Array:
        values = comparable(fitness)
        finite = np.isfinite(values)
        if finite.any():
            values[finite] = self.scale(values[finite])
        return values


def _standardised(fitness: Array) -> Array:
    """Distances from the mean, in standard deviations."""
    if fitness.min() == fitness.max():
        return np.zeros(len(fitness))
    fitness = fitness / np.abs(fitness).max()  # Squares of large values would overflow.
    return (fitness - fitness.mean()) / fitness.std()


@dataclass(frozen=True)
class LinearScaling(Scaling):
    """Goldberg's f' = a f + b: the mean expects one copy, and the best `multiple` copies.

    If that would make the worst negative, the line is tilted less, to put the worst at zero.

    >>> LinearScaling(2)([10, 10, 10, 14]).round(3)
    array([0.667, 0.667, 0.667, 2.   ])
    """

    multiple: float = 2.0

    def __post_init__(self) -> None:
        check_number("LinearScaling's multiple", self.multiple, 1)

    def scale(self, fitness: Array) -> Array:
        distance = _standardised(fitness)
        if not distance.min() < 0 < distance.max():
            return np.ones(len(fitness))
        slope = min((self.multiple - 1) / distance.max(), -1 / distance.min())
        return np.maximum(1 + slope * distance, 0)


@dataclass(frozen=True)
class SigmaScaling(Scaling):
    """f' = 1 + (f - mean) / (`deviations` * standard deviation), and never below zero.

    >>> SigmaScaling(2)([10, 30])
    array([0.5, 1.5])
    """

    deviations: float = 2.0

    def __post_init__(self) -> None:
        check_number("SigmaScaling's deviations", self.deviations, 0.01)

    def scale(self, fitness: Array) -> Array:
        return np.maximum(1 + _standardised(fitness) / self.deviations, 0)


@dataclass
class RecentWorst:
    window: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class WindowScaling(Scaling, Learner[RecentWorst]):
    """f' = f - the worst fitness of the last `generations` generations.

    >>> WindowScaling()([101, 102, 104])
    array([0., 1., 3.])
    """

    generations: int = 1
    state: RecentWorst = new_state(RecentWorst)

    def __post_init__(self) -> None:
        check_whole("WindowScaling's generations", self.generations, 1)

    def scale(self, fitness: Array) -> Array:
        self.state.window = [*self.state.window, float(fitness.min())][-self.generations :]
        with np.errstate(over="ignore"):
            return fitness - min(self.state.window)
