"""A population is parallel arrays: row i of each belongs to individual i."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .kernels import Array, row_sums, stacked
from .space import Space

#: Stands for an array that a problem has no use for, as `violations` where there are no constraints.
absent = partial(np.empty, (0, 0))


class Limits(NamedTuple):
    """An entry for each number that the constraints return: its name, its constraint's, and its allowed range."""

    names: Sequence[str] = ()
    owners: Sequence[str] = ()
    lower: Array = np.empty(0)
    upper: Array = np.empty(0)


@dataclass(slots=True, eq=False, repr=False)
class Population:
    """Genomes with what was measured of them. Nothing edits a population once it is made."""

    space: Space
    genomes: Array
    #: What the user's function returned; one column each if there are several objectives.
    objective: Array
    #: For each of `limits`, a column: how far it is broken (0 where it holds), and what the constraint returned.
    violations: Array = field(default_factory=absent)
    constraints: Array = field(default_factory=absent)
    #: Which evaluation of the run measured each individual, counting from 1.
    evaluation: Array = field(default_factory=absent)
    limits: Limits = Limits()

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
        return row_sums(self.violations) if self.violations.size else np.zeros(len(self))

    @property
    def feasible(self) -> Array:
        return self.violation == 0

    def take(self, indices: Array) -> Population:
        """These members, in this order."""
        arrays = self.genomes, self.objective, self.violations, self.constraints, self.evaluation
        taken = [array.take(indices, axis=0) if array.size else array for array in arrays]
        return Population(self.space, *taken, self.limits)  # type: ignore[call-arg, arg-type]

    def replaced(self, places: Array, newcomers: Population) -> Population:
        """A copy with `newcomers` in these places."""
        origins = np.arange(len(self))
        origins[places] = len(self) + np.arange(len(newcomers))
        return join([self, newcomers]).take(origins)


def join(populations: Sequence[Population]) -> Population:
    """One population holding the members of all, in order."""
    return Population(
        populations[0].space,
        genomes=np.concatenate([each.genomes for each in populations]),
        objective=stacked([each.objective for each in populations], unknown=np.nan),
        violations=stacked([each.violations for each in populations], unknown=np.inf),
        constraints=stacked([each.constraints for each in populations], unknown=np.nan),
        evaluation=np.concatenate([each.evaluation for each in populations]),
        limits=max((each.limits for each in populations), key=lambda limits: len(limits.names)),
    )
