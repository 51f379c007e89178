"""What the two program spaces have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..core.space import Space
from ..support.functions import Fingerprinted
from .fast.evaluation import evaluate, functions_of
from .fast.graph import Graph
from .program import Program, columns_of


class ProgramSpace(Space):
    names: tuple[str, ...]
    #: Whether a mathematical error anywhere in a program makes it non-viable.
    strict = False
    #: Whether it has constants from a range. Those from a list, or a function, must stay among their own values.
    has_tunable_constants = False

    @abstractmethod
    def program(self, genome: Any) -> Program: ...

    @abstractmethod
    def graph(self, genomes: Array) -> Graph: ...

    @abstractmethod
    def sizes(self, genomes: Array) -> Array: ...

    @abstractmethod
    def constants_in(self, genomes: Array) -> tuple[Array, Array]:
        """For each random constant that the programs use, in their order: its program's row, and its value."""

    @abstractmethod
    def with_constants(self, genomes: Array, values: Array) -> Array:
        """Copies in which those constants have these values."""

    def decode_each(self, genomes: Array) -> Iterable[Program]:
        return map(self.program, genomes)

    def decode_all(self, genomes: Array) -> Programs:
        return Programs(self, genomes)


class Programs:
    """A population of programs, as a vectorised function receives it."""

    def __init__(self, space: ProgramSpace, genomes: Array) -> None:
        self._space, self._genomes = space, genomes
        self.names, self.strict = space.names, space.strict

    def __len__(self) -> int:
        return len(self._genomes)

    def __iter__(self) -> Iterator[Program]:
        return iter(self._space.decode_each(self._genomes))

    def __getitem__(self, index: int) -> Program:
        return self._space.program(self._genomes[index])

    @property
    def sizes(self) -> Array:
        return self._space.sizes(self._genomes)

    @cached_property
    def graph(self) -> Graph:
        return self._space.graph(self._genomes)

    def predict(self, X: Any) -> Array:
        """A row for each program, and a column for each row of `X`."""
        columns, rows = columns_of(X, self.names, self.names)
        table = np.array(list(columns.values())).reshape(len(columns), rows)
        outputs = np.empty((len(self), rows))
        with np.errstate(all="ignore"):
            same, blocks = evaluate(self.graph, functions_of(self.graph, strict=False), table)
            for block, slots, values in blocks:
                outputs[slots, block] = values
        return outputs[same]


def _size(programs: Program | Programs) -> Any:
    """An objective: the count of nodes."""
    return programs.sizes if isinstance(programs, Programs) else programs.size


_size.__name__ = _size.__qualname__ = "program_size"
program_size = Fingerprinted(_size, "program size")
program_size.takes_population = True
