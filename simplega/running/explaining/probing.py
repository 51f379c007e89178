"""An answer's variables, and the user's functions at the answer and beside it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...chromosomes.chromosome import Chromosome
from ...core.best import Goal
from ...core.bits import Bits
from ...core.encoding import GeneSpace, Integer, Variable
from ...core.kernels import Array
from ...core.population import Population
from ...core.reals import Real
from ...core.space import Space
from ...strategies.differential import coarse_genes
from ...strategies.objectives import Objectives
from ..arguments import caller_for
from ..constraints import Constraint
from ..judge import Judge, measured_apart, screened
from ..result import Result


class Number(NamedTuple):
    """A variable that has bounds, with its gene's place and its value in the answer."""

    name: str
    gene: Any
    place: int
    value: float


class Probe:
    def __init__(self, objective: Any, result: Result, constraints: Sequence[Constraint], vectorized: bool) -> None:
        self.answer, sign = result.top[0], result.history.sign
        space, direction = self.answer.space, "maximize" if sign > 0 else "minimize"
        self.goal = objective.goal(direction) if isinstance(objective, Objectives) else Goal(sign)
        self.screens = any(constraint.cheap for constraint in constraints)
        # A function may be undefined just beyond a limit. At the answer itself, an error is the user's to see.
        self.caller = caller_for(objective, space, constraints, {"vectorized": vectorized, "catch": True})
        self.judge, self.calls = Judge(self.caller, constraints), 1
        #: The score, then each number that the constraints return.
        self.here = self._values(measured_apart(replace(self.caller, caught=()), self.judge, self.answer.genomes))[0]
        self.numbers: list[Number] = []
        #: Those on a grid fine enough to have slopes.
        self.reals: list[Number] = []
        self.has_other_genes = True
        if isinstance(space, GeneSpace):
            self.coding, self.genes = space.coding, space.coding.numbers(self.answer.genomes)
            is_fine = ~coarse_genes(space.coding)
            self.has_other_genes = not is_fine.all()
            for name, gene, place in _bounded_genes(space):
                (value,) = gene.decode_each(gene.coding.genomes(self.genes[:, [place]]))
                self.numbers.append(Number(name, gene, place, value))
            self.reals = [each for each in self.numbers if is_fine[each.place]]

    def with_gene(self, place: int, numbers: Array) -> Array:
        """A row like `here` for each of these numbers of one gene; NaN where a cheap constraint forbids the call."""
        genes = self.genes.repeat(len(numbers), axis=0)
        genes[:, place] = numbers
        genomes, values = self.coding.genomes(genes), np.full((len(numbers), len(self.here)), np.nan)
        is_allowed = ~screened(self.caller, self.judge, genomes)[1] if self.screens else np.full(len(numbers), True)
        if is_allowed.any():
            self.calls += int(is_allowed.sum())
            values[is_allowed] = self._values(measured_apart(self.caller, self.judge, genomes[is_allowed]))
        return values

    def _values(self, measured: Population) -> Array:
        return np.column_stack([self.goal.scores(measured)[0], *measured.constraints.T]).astype(float)


def _bounded_genes(space: Space, name: str = "x", first: int = 0) -> Iterator[tuple[str, Real | Integer, int]]:
    """Each as the user's function would name it, such as width or x[2]; and its place among all the genes."""
    if isinstance(space, Real | Integer):
        yield name, space, first
    elif isinstance(space, Chromosome):
        is_one_array = all(isinstance(part, Variable | Bits) for part in space.parts)
        for index, (part, columns) in enumerate(zip(space.parts, space.columns)):
            place = columns if isinstance(columns, int) else columns.start
            own = space.names[index] if space.named else f"{name}[{place if is_one_array else index}]"
            yield from _bounded_genes(part, own, first + place)
