"""What stays the same throughout a run."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..chromosomes.chromosome import Chromosome
from ..chromosomes.keys import RandomKeys
from ..core.best import Goal
from ..core.bits import BitSpace
from ..core.encoding import GeneSpace
from ..core.kernels import Array
from ..core.space import Space
from ..permutations.space import Permutation
from ..programs.space import ProgramSpace
from ..strategies.algorithm import GA, Default, Parts
from ..strategies.islands import Islands
from ..strategies.objectives import Objectives, SeveralGoals
from .calling.caller import Caller
from .constraints import Constraint
from .history import COLUMNS, FITNESS_COLUMNS, SIZE_COLUMNS

CACHE_SIZE = 100_000
#: The default algorithm remembers every value in a space of up to this many solutions, and so pays for none twice.
TINY_SPACE = 2**16


class Setup(NamedTuple):
    space: Space
    direction: str
    goal: Goal
    caller: Caller
    constraints: Sequence[Constraint]
    #: With no setting left open; and the loop's arguments, for the one population or for each island.
    algorithm: GA | Islands
    parts: list[Parts]
    #: As the user gave them, less those that were left out.
    options: dict[str, Any]
    #: For each function; None for the user's own, which cannot be seen into.
    fingerprints: list[str | None]

    @property
    def repair(self) -> Callable[..., Any] | None:
        return self.options.get("repair")

    @property
    def noisy(self) -> bool:
        return bool(self.options.get("noisy"))

    @property
    def is_default(self) -> bool:
        """Whether the library chose the algorithm."""
        return isinstance(of_one_island(self.options.get("algorithm")), Default | None)

    @property
    def has_own_fitness(self) -> bool:
        return of_one_island(self.algorithm).fitness is not None

    @property
    def history_columns(self) -> tuple[str, ...]:
        return COLUMNS + SIZE_COLUMNS * isinstance(self.space, ProgramSpace) + FITNESS_COLUMNS * self.has_own_fitness

    @property
    def objectives(self) -> Objectives | None:
        return self.goal.objectives if isinstance(self.goal, SeveralGoals) else None

    @property
    def cache_size(self) -> int:
        size = self.options.get("cache", self.is_default and not self.noisy and points_in(self.space) <= TINY_SPACE)
        return CACHE_SIZE if size is True else int(size)

    def worst_objective(self, count: int, width: int) -> Array:
        if not isinstance(self.goal, SeveralGoals):
            return np.full(count, -self.goal.sign * np.inf)
        return np.tile(-np.inf * self.goal.signs(width or 1), (count, 1))


def of_one_island(algorithm: Any) -> Any:
    return algorithm.algorithm if isinstance(algorithm, Islands) else algorithm


def points_in(space: Space) -> float:
    """How many solutions there are; or infinity, if there are more than any cache will hold."""
    if isinstance(space, Chromosome) and any(space.holds_order):
        return math.prod(float(points_in(part)) for part in space.parts)
    if isinstance(space, Permutation | RandomKeys):
        items = (space.order if isinstance(space, RandomKeys) else space).length
        return math.factorial(items) if items < 20 else math.inf
    if not isinstance(space, BitSpace) or space.length > 64:
        return math.inf
    return math.prod(gene.last + 1 for gene in space.coding.genes) if isinstance(space, GeneSpace) else 2**space.length
