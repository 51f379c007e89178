"""The classic ways to give a roulette a cost. They scale the fitness of a run that minimises, which is -f."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..core.checks import check_number
from ..core.kernels import Array
from ..core.run import Learner, new_state
from ..core.scaling import Scaling


@dataclass
class LargestCost:
    largest: float = -math.inf


@dataclass(frozen=True)
class Ceiling(Scaling, Learner[LargestCost]):
    """f' = C - f, and never below zero (Goldberg 1989). Left out, C is the largest cost seen so far.

    >>> Ceiling(10)([-1, -4, -12])
    array([9., 6., 0.])
    """

    ceiling: float | None = None
    state: LargestCost = new_state(LargestCost)

    def __post_init__(self) -> None:
        check_number("The ceiling", 0 if self.ceiling is None else self.ceiling)

    def scale(self, fitness: Array) -> Array:
        self.state.largest = max(self.state.largest, float(-fitness.min()))
        return np.maximum((self.state.largest if self.ceiling is None else self.ceiling) + fitness, 0)


@dataclass(frozen=True)
class Reciprocal(Scaling):
    """f' = 1 / (1 + f). If any cost is negative, the least is first subtracted from all.

    >>> Reciprocal()([0, -1, -3])
    array([1.  , 0.5 , 0.25])
    """

    def scale(self, fitness: Array) -> Array:
        return 1 / (1 - fitness + max(fitness.max(), 0))
