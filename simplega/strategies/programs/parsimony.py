"""Parsimony pressure, against programs that grow without getting better."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.checks import check_number
from ...core.kernels import Array, comparable, ranks
from ...core.run import Run
from ...core.scaling import Scaling
from ...core.space import Space
from ...programs.space import ProgramSpace


@dataclass(frozen=True)
class Parsimony(Scaling):
    """f' = f - `per_node` * size. Only selection sees it, so the reported value stays the objective's own.

    With `by_rank`, f is first replaced by the share of the population that is worse, so its units do not matter.
    """

    per_node: float = 0.01
    by_rank: bool = True

    def __post_init__(self) -> None:
        check_number("Parsimony's per_node", self.per_node, 0)

    def check(self, space: Space) -> None:
        if not isinstance(space, ProgramSpace):
            raise ValueError("Parsimony needs Trees or Karva. Leave it out.")

    def scale(self, fitness: Array) -> Array:
        return ranks(fitness) / len(fitness) if self.by_rank else fitness

    def __call__(self, fitness: ArrayLike, run: Run[Any] | None = None) -> Array:
        if run is None or not isinstance(run.space, ProgramSpace):
            raise ValueError("Parsimony needs the programs. Give it as GA(scaling=...) on Trees or Karva.")
        sizes = run.space.sizes(run.population.genomes)
        return np.subtract(super().__call__(comparable(fitness)), self.per_node * sizes)
