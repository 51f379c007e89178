"""How far apart solutions are."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...chromosomes.chromosome import Chromosome
from ...core.encoding import GeneSpace, Integer
from ...core.kernels import Array
from ...core.population import Population
from ...core.reals import Real
from ...core.space import Space

#: Coordinates compared at once, which bounds the memory.
COMPARED = 2**21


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

    @property
    def variables(self) -> list[Real | Integer]:
        """None, unless all are numbers."""
        genes = self.space.coding.genes if isinstance(self.space, Chromosome) else [self.space]
        numbers = [gene for gene in genes if isinstance(gene, Real | Integer)]
        return numbers if len(numbers) == len(genes) else []

    @property
    def diameter(self) -> float:
        return float(np.linalg.norm([float(gene.high - gene.low) for gene in self.variables])) or self.space.length

    @property
    def least(self) -> float:
        """A radius that takes in the nearest neighbours, where there are such."""
        return 0 if any(isinstance(gene, Real) for gene in self.variables) else 1.5

    def points(self, population: Population) -> Array:
        space, genomes = self.space, population.genomes
        if self.function:
            return np.fromiter(population.x, dtype=object)
        if self.variables:
            values = space.decode_all(genomes)
            return np.column_stack(list(values.values()) if space.named else [values]).astype(float)
        return space.coding.numbers(genomes) if isinstance(space, GeneSpace) else genomes[:, : space.length]

    def between(self, these: Array, those: Array) -> Array:
        """For points that broadcast against each other."""
        if self.function:
            return np.frompyfunc(self.function, 2, 1)(these, those).astype(float)
        if self.variables:
            return np.linalg.norm(these - those, axis=-1)
        return np.count_nonzero(these != those, axis=-1)

    def table(self, population: Population) -> Iterator[Array]:
        """From everyone to everyone, a few rows at a time."""
        points = self.points(population)
        rows = COMPARED // points.size + 1
        return (self.between(points[first : first + rows, None], points) for first in range(0, len(points), rows))
