"""What the operators on whole genes share. A gene's number k runs from 0 to its `last`, in the order of its values."""

from __future__ import annotations

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from ...core.encoding import GeneCoding, GeneSpace
from ...core.kernels import Array
from ...core.run import Run
from ...core.variation import Operator


class Rewrite(NamedTuple):
    """The children's numbers, and which of them differ from their parents'."""

    numbers: Array
    changed: Array


class Rewriting(Operator[GeneSpace]):
    """An operator whose choices are a `Rewrite`."""

    works_on = GeneSpace

    def apply(self, genomes: Array, choices: Rewrite, space: GeneSpace) -> Array:
        written = space.coding.genomes(choices.numbers)
        if not space.coding.has_spare_codes:
            return written
        # A value may have two codes, and a gene that is not changed keeps the one that it has.
        return np.where(choices.changed.repeat(space.coding.lengths, axis=1), written, genomes)

    def explain(self, choices: Rewrite, index: int, space: GeneSpace) -> str:
        genes = np.flatnonzero(choices.changed[index]) + 1
        return "change gene " + ", ".join(map(str, genes)) if len(genes) else ""


class GeneOperator(Rewriting):
    @abstractmethod
    def children(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        """From a row of numbers for each parent, one for each child."""

    def draw(self, genomes: Array, run: Run[GeneSpace]) -> Rewrite:
        parents = run.space.coding.numbers(genomes)
        children = self.children(parents, run.space.coding, run.rng)
        return Rewrite(children, children != parents)


def moved(numbers: Array, steps: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
    """Each number plus its step, kept in range. A fraction is rounded up or down at random, so small steps count."""
    whole = np.floor(np.clip(steps, -coding.last.astype(float), coding.last.astype(float)) + rng.random(steps.shape))
    return np.minimum(np.maximum(numbers + as_integers(whole, numbers.dtype), 0), coding.last)


def as_integers(whole: Array, dtype: np.dtype) -> Array:
    """Genes too long for a machine word are held as Python's integers."""
    return np.asarray(np.frompyfunc(int, 1, 1)(whole)) if dtype.kind == "O" else whole.astype(dtype)
