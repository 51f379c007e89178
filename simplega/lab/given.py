"""Operators whose random choices have been made for them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.kernels import Array
from ..core.selection import Selection, spin
from ..core.variation import Operator, Step, Variation


@dataclass(frozen=True)
class GivenSelection(Selection):
    """Either the `picks`, or the `spins` of the wheel."""

    selection: Selection
    picks: Array | None = None
    spins: Array | None = None

    def probabilities(self, fitness: ArrayLike) -> Array:
        return self.selection.probabilities(fitness)

    def __call__(self, fitness: ArrayLike, n: int, rng: np.random.Generator) -> Array:
        chosen = self.picks if self.spins is None else spin(self.probabilities(fitness), self.spins)
        return np.resize(np.asarray(chosen), n)  # In an odd pool, the first is also the last one's mate.


@dataclass(frozen=True)
class Given(Variation):
    operator: Operator[Any]
    members: Array | slice
    choices: Array

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        return [Step(self.operator, self.members, self.choices)]

    def with_operators(self, change: Callable[[Any], Operator[Any]]) -> Variation:
        return replace(self, operator=change(self.operator))
