"""The selection of whom to replace."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..core.kernels import Array, comparable
from ..core.ordinal_selection import Tournament
from ..core.selection import Selection


@dataclass(frozen=True)
class InverseTournament(Selection):
    """Pick the least fit of `size` individuals: the one that a steady-state GA replaces.

    >>> InverseTournament(2).probabilities([1.0, 5.0])
    array([0.75, 0.25])
    """

    size: int = 2

    def __post_init__(self) -> None:
        Tournament(self.size)

    def probabilities(self, fitness: ArrayLike) -> Array:
        return Tournament(self.size).probabilities(-comparable(fitness))

    def draw(self, size: int, n: int, rng: np.random.Generator) -> Array:
        return Tournament(self.size).draw(size, n, rng)

    def pick(self, fitness: ArrayLike, draws: Array) -> Array:
        return Tournament(self.size).pick(-comparable(fitness), draws)
