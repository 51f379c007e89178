"""How the books on GP and GEP state their rates: as shares of the children, where a GA's are chances."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.checks import check_probability
from ..core.kernels import Array
from ..core.run import Run
from ..core.selection import StochasticUniversal
from ..core.space import Space
from ..core.variation import AtRate, Operator, Step, Variation


class Share(AtRate):
    """Apply an operator to a share of the pool: 0.7 picks 7 different members out of 10.

    A count that is not whole is rounded up or down at random, so the share is right on average.
    """

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        parents = self.operator.parents
        count = int(self.rate * pool_size / parents + rng.random()) * parents
        return [Step(self.operator, rng.random(pool_size).argsort()[:count])]


@dataclass(frozen=True)
class ApplicationRates(Variation):
    """Make each child with exactly one operator: rates of 0.5, 0.3 and 0.2 of 200 give 100, 60 and 40."""

    rates: Mapping[Any, float]

    def __post_init__(self) -> None:
        for rate in self.rates.values():
            check_probability("An application rate", rate)
        if abs(sum(self.rates.values()) - 1) > 1e-9:
            raise ValueError(
                f"Application rates must add up to 1, not {sum(self.rates.values()):g}. "
                "Give what is left over to Reproduction()."
            )

    def with_operators(self, change: Callable[[Any], Operator[Any]]) -> Variation:
        return ApplicationRates({change(operator): rate for operator, rate in self.rates.items()})

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        # Evenly spaced pointers give exact counts, and fair ones when the pool is too small for that.
        turns = StochasticUniversal()(list(self.rates.values()), pool_size, rng)
        return [_step(operator, np.flatnonzero(turns == turn), pool_size) for turn, operator in enumerate(self.rates)]


def _step(operator: Operator[Any], members: Array, pool_size: int) -> Step:
    """An odd one out borrows another member of the pool as its mate."""
    if len(members) % operator.parents == 0:
        return Step(operator, members)
    return Step(operator, np.append(members, (members[-1] + 1) % pool_size), children=len(members))


@dataclass(frozen=True)
class Reproduction(Operator[Space]):
    """Copy the parent unchanged."""

    def draw(self, genomes: Array, run: Run[Space]) -> None:
        return None

    def apply(self, genomes: Array, choices: None, space: Space) -> Array:
        return genomes
