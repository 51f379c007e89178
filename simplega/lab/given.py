"""Random choices that are written down as they are made, or made in advance."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.kernels import Array
from ..core.run import Run
from ..core.selection import Selection
from ..core.space import Space
from ..core.variation import Operator, Step, Variation
from ..running.setup import Setup


@dataclass
class Observed(Selection):
    """A selection that keeps its latest `draws`. Either they or the picks themselves may be given."""

    selection: Selection
    given_draws: Array | None = field(default=None, repr=False)
    given_picks: Array | None = field(default=None, repr=False)
    draws: Array | None = field(default=None, repr=False)

    def probabilities(self, fitness: ArrayLike) -> Array:
        return self.selection.probabilities(fitness)

    def __call__(self, fitness: ArrayLike, n: int, rng: np.random.Generator) -> Array:
        if self.given_picks is not None:
            return np.resize(self.given_picks, n)  # In an odd pool, the first is also the last one's mate.
        if type(self.selection).__call__ is not Selection.__call__:
            return self.selection(np.asarray(fitness), n, rng)  # A user's subclass, which picks in a way of its own.
        if self.given_draws is None:
            self.draws = self.selection.draw(np.size(fitness), n, rng)
        else:
            self.draws = self.given_draws.take(np.arange(n), axis=0, mode="wrap")
        return self.selection.pick(fitness, self.draws)

    @property
    def spins_a_wheel(self) -> bool:
        kind = type(self.selection)
        return kind.pick is Selection.pick and kind.__call__ is Selection.__call__

    def told(self) -> dict[str, list[Any]]:
        """For each place in the pool, how it was filled: a column with its heading, if there is anything to tell."""
        if self.draws is None:
            return {}
        if self.spins_a_wheel:
            return {"spin": self.draws.round(6).tolist()}
        return {"contestants": [" v ".join(map(str, row)) for row in self.draws + 1]} if self.draws.ndim == 2 else {}


def observe_selection(setup: Setup) -> Observed | None:
    """The run stays the same, draw for draw. A plain function cannot be observed."""
    selection = setup.parts[0].selection
    if not isinstance(selection, Selection):
        return None
    observed = selection if isinstance(selection, Observed) else Observed(selection)
    setup.parts[0] = setup.parts[0]._replace(selection=observed)
    return observed


@dataclass(frozen=True, eq=False)
class Given(Variation):
    """With no `choices`, the operator draws its own."""

    operator: Operator[Any]
    members: Array | slice = field(repr=False)
    choices: Array | None = field(default=None, repr=False)
    draws: Array | None = field(default=None, repr=False)

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        return [Step(self.operator, self.members, self.choices, draws=self.draws)]

    def with_operators(self, change: Callable[[Any], Operator[Any]]) -> Variation:
        return replace(self, operator=change(self.operator))


@dataclass(frozen=True)
class Crossed(Operator[Space]):
    """A crossover whose choices are its children."""

    parents = 2

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        return genomes.copy()

    def apply(self, genomes: Array, choices: Array, space: Space) -> Array:
        return choices
