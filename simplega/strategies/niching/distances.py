"""How far apart solutions are."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...chromosomes.keys import with_orders
from ...core.encoding import GeneSpace, Integer
from ...core.kernels import Array
from ...core.population import Population
from ...core.reals import Real
from ...core.space import Space

#: Coordinates compared at once, which bounds the memory.
COMPARED = 2**21
#: The default radius is this share of the space's diagonal; and at least so many steps, to take in the neighbours.
RADIUS_SHARE, RADIUS_STEPS = 0.05, 1.5


@dataclass(frozen=True)
class Distance:
    """Between numbers, the straight line in their own units. Otherwise, the count of positions that differ.

    A `function` of two solutions takes the place of both.
    """

    space: Space
    function: Callable[[Any, Any], float] | None = None

    def __post_init__(self) -> None:
        if not self.function and not self.space.length:
            raise ValueError("Trees have no distance of their own. Give distance=, a function of two programs.")

    @cached_property
    def is_number(self) -> Array:
        """For each gene, or each position of a chromosome that has none."""
        if isinstance(self.space, GeneSpace):
            return np.array([isinstance(gene, Real | Integer) for gene in self.space.coding.genes])
        return np.zeros(self.space.length, dtype=bool)

    def points(self, population: Population) -> Array:
        if self.function:
            return np.fromiter(population.x, dtype=object)
        if not self.is_number.all():
            return self.symbols(population)
        values = self.space.decode_all(population.genomes)
        return np.column_stack(list(values.values()) if self.space.named else [values]).astype(float)

    def symbols(self, population: Population) -> Array:
        space, genomes = self.space, population.genomes
        return with_orders(genomes, space.coding) if isinstance(space, GeneSpace) else genomes[:, : space.length]

    def between(self, these: Array, those: Array) -> Array:
        """For points that broadcast against each other."""
        if self.function:
            return np.frompyfunc(self.function, 2, 1)(these, those).astype(float)
        if self.is_number.all():
            return np.linalg.norm(these - those, axis=-1)
        return np.count_nonzero(these != those, axis=-1)

    def table(self, population: Population) -> Iterator[Array]:
        """From everyone to everyone, a few rows at a time."""
        points = self.points(population)
        rows = COMPARED // points.size + 1
        return (self.between(points[first : first + rows, None], points) for first in range(0, len(points), rows))


class RelativeDistance(Distance):
    """In default radii. Each number counts by its place in its own range, so that units play no part.

    It is the straight line between the numbers, plus the count of other genes that differ.
    """

    def points(self, population: Population) -> Array:
        symbols = self.symbols(population)
        if not isinstance(self.space, GeneSpace):
            return symbols
        diagonals = np.sqrt(self.is_number.sum()) * self.space.coding.last.astype(float)
        return symbols.astype(float) / np.maximum(RADIUS_SHARE * diagonals, RADIUS_STEPS)

    def between(self, these: Array, those: Array) -> Array:
        line = np.linalg.norm(these[..., self.is_number] - those[..., self.is_number], axis=-1)
        differing = np.count_nonzero((these != those) & ~self.is_number, axis=-1)
        return line + differing / max(RADIUS_SHARE * len(self.is_number), RADIUS_STEPS)
