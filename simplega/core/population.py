"""A population is parallel arrays: row i of each belongs to individual i."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array, row_sums
from .space import Space


@dataclass(slots=True, eq=False, repr=False)
class Population:
    """Genomes with what was measured of them. Nothing edits a population once it is made."""

    space: Space
    genomes: Array
    #: What the user's function returned; one column each if there are several objectives.
    objective: Array
    #: How far each constraint is broken, one column each; 0 where it holds.
    violations: Array

    def __len__(self) -> int:
        return len(self.genomes)

    def __repr__(self) -> str:
        return f"<Population of {len(self)}>"

    @property
    def x(self) -> list[Any]:
        """The decoded solutions."""
        return list(self.space.decode_each(self.genomes))

    @property
    def bits(self) -> list[str]:
        """The chromosomes as text."""
        return [self.space.text(genome) for genome in self.genomes]

    @property
    def violation(self) -> Array:
        return row_sums(self.violations)

    @property
    def feasible(self) -> Array:
        return self.violation == 0

    def take(self, indices: Array) -> Population:
        return Population(
            self.space,
            self.genomes.take(indices, axis=0),
            self.objective.take(indices, axis=0),
            self.violations.take(indices, axis=0),
        )

    def replaced(self, places: Array, newcomers: Population) -> Population:
        """A copy with `newcomers` in these places."""
        origins = np.arange(len(self))
        origins[places] = len(self) + np.arange(len(newcomers))
        return join([self, newcomers]).take(origins)


def join(populations: Sequence[Population]) -> Population:
    """One population holding the members of all, in order."""
    return Population(
        populations[0].space,
        np.concatenate([population.genomes for population in populations]),
        np.concatenate([population.objective for population in populations]),
        np.concatenate([population.violations for population in populations]),
    )
