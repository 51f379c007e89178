"""Variables laid end to end in one bit string."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..core.bits import MAX_BITS, Bits
from ..core.checks import check_instance, check_whole
from ..core.encoding import Formula, GeneCoding, GeneSpace, Integer, Variable
from ..core.kernels import Array
from ..core.space import Space
from .choice import Choice

Part = Variable | Bits
BIT = Integer(0, 1)
MANY_BITS = 2000


class Chromosome(GeneSpace):
    """A list of variables or a dict of them, with `encode` and `decode` for the whole. A dict may hold lists.

    >>> chromosome = Chromosome({"n": Integer(0, 7), "colour": Choice(["red", "blue"])})
    >>> chromosome.decode("101 1")
    {'n': 5, 'colour': 'blue'}
    >>> chromosome.encode({"n": 2, "colour": "red"})
    '0100'
    """

    def __new__(cls, variables: object = None) -> Chromosome | Variable:  # type: ignore[misc]
        return variables if isinstance(variables, Variable) else super().__new__(cls)  # One is a space already.

    def __init__(self, variables: Part | Sequence[Part] | Mapping[str, Part | Sequence[Part]]) -> None:
        self.variables = variables
        self.parts = _checked_parts(variables)
        self.named = isinstance(variables, Mapping)
        self.names = list(variables) if isinstance(variables, Mapping) else []
        self.length = sum(part.length for part in self.parts)
        check_whole("The bits in a chromosome", self.length, 1, MAX_BITS)
        #: For each part, its gene or genes. Raw bits count as integers from 0 to 1.
        self.columns: list[int | slice] = []
        first = 0
        for part in self.parts:
            last = first + (
                part.n if isinstance(part, Bits) else 1 if isinstance(part, Variable) else len(part.coding.genes)
            )
            self.columns.append(first if isinstance(part, Variable) else slice(first, last))
            first = last
        #: With many raw bits, each part is handled by itself, since reading those as genes would cost far more.
        self.goes_by_parts = self.named and sum(part.n for part in self.parts if isinstance(part, Bits)) > MANY_BITS

    @cached_property
    def coding(self) -> GeneCoding:  # type: ignore[override]
        genes: list[Variable] = []
        for part in self.parts:
            genes += [BIT] * part.n if isinstance(part, Bits) else part.coding.genes
        return GeneCoding(genes)

    @cached_property
    def groups(self) -> list[tuple[Array, Formula]]:
        return _groups(list(self.coding.genes))

    def _pieces(self, genomes: Array) -> Iterable[tuple[Space, Array]]:
        return zip(self.parts, np.split(genomes, np.cumsum([part.length for part in self.parts])[:-1], axis=1))

    def random(self, count: int, rng: np.random.Generator) -> Array:
        return (
            np.hstack([part.random(count, rng) for part in self.parts])
            if self.goes_by_parts
            else super().random(count, rng)
        )

    def identities(self, genomes: Array) -> list[bytes]:
        is_plain = self.goes_by_parts and not any(
            part.coding.has_spare_codes for part in self.parts if isinstance(part, GeneSpace)
        )
        return self.to_bytes(genomes) if is_plain else super().identities(genomes)

    def __repr__(self) -> str:
        return f"Chromosome({self.variables!r})"

    def decode_all(self, genomes: Array) -> Any:
        if self.goes_by_parts:
            return dict(zip(self.names, (part.decode_all(own) for part, own in self._pieces(genomes))))
        return self._values(self.coding.numbers(genomes))

    def _values(self, numbers: Array) -> Any:
        blocks = [
            (columns, value_of(numbers.take(columns, axis=1), *rest)) for columns, (value_of, rest) in self.groups
        ]
        if not self.named:
            return _side_by_side(blocks, numbers.shape)
        # Apart from each other, named variables keep their own types.
        by_gene = {gene: column for genes, block in blocks for gene, column in zip(genes.tolist(), block.T)}
        return {
            name: by_gene[at] if isinstance(at, int) else _array_of(part, numbers[:, at])
            for name, part, at in zip(self.names, self.parts, self.columns)
        }

    def decode_each(self, genomes: Array) -> Iterable[Any]:
        if self.goes_by_parts:
            streams = [part.decode_each(own) for part, own in self._pieces(genomes)]
            return (dict(zip(self.names, row)) for row in zip(*streams))
        numbers = self.coding.numbers(genomes)
        batch = self._values(numbers)
        if not self.named:
            return batch
        # Each gets the option itself, or one of Python's own numbers, whose integers cannot overflow.
        columns = [
            part.options_at(numbers[:, at]) if isinstance(part, Choice) else own.tolist() if own.ndim == 1 else own
            for part, at, own in zip(self.parts, self.columns, batch.values())
        ]
        return (dict(zip(self.names, row)) for row in zip(*columns))

    def encode_values(self, solutions: Sequence[Any]) -> Array:
        rows = [self.gene_values(solution) for solution in solutions]
        numbers = [gene.numbers_of(values) for gene, values in zip(self.coding.genes, zip(*rows))]
        return self.coding.genomes(np.column_stack(numbers))

    def encode_all(self, solutions: Any) -> Array:
        if isinstance(solutions, Mapping):
            solutions = [dict(zip(solutions, row)) for row in zip(*solutions.values())]
        return self.encode_values(solutions)

    def gene_values(self, solution: Any) -> list[Any]:
        """A solution as a flat list, with a value for each gene."""
        values = []
        if not self.named:
            values = list(solution) if isinstance(solution, Iterable) else []
        elif isinstance(solution, Mapping) and solution.keys() == set(self.names):
            for name, at in zip(self.names, self.columns):
                values += [solution[name]] if isinstance(at, int) else list(solution[name])
        else:
            raise ValueError(f"A solution here is a dict with the keys {self.names}; {solution!r:.80} is not.")
        if len(values) != len(self.coding.genes):
            raise ValueError(f"A solution here has {len(self.coding.genes)} values; {solution!r:.80} does not.")
        return values

    def describe(self) -> dict[str, Any]:
        parts = [part.describe() for part in self.parts]
        return {"kind": "Chromosome", "single": False, "names": self.names, "parts": parts}


def _array_of(part: Space, numbers: Array) -> Array:
    return part._values(numbers) if isinstance(part, Chromosome) else numbers.astype(np.int64)


def _checked_parts(variables: Any) -> list[Part | Chromosome]:
    if isinstance(variables, Mapping):
        if not all(isinstance(name, str) for name in variables):
            raise TypeError("The names of variables become keyword arguments, so they must be strings.")
        if variables:
            return [_named_part(part) for part in variables.values()]
    parts = list(variables) if isinstance(variables, list | tuple) else [variables]
    if not parts or not all(isinstance(part, Part) for part in parts):
        raise TypeError(
            "A space is Integer(low, high), Real(low, high), Choice(options) or Bits(n), or a list or dict "
            f"of those, or Permutation, Trees or Karva by itself; {variables!r:.80} is not."
        )
    return parts


def _named_part(given: Any) -> Part | Chromosome:
    if isinstance(given, Chromosome) and not given.named:
        return given
    return Chromosome(given) if isinstance(given, list | tuple) else _checked_parts([given])[0]


def _groups(genes: list[Variable]) -> list[tuple[Array, Formula]]:
    """Genes that share a function are decoded together, which is far quicker than one by one."""
    columns: dict[Callable[..., Array], list[int]] = {}
    for column, gene in enumerate(genes):
        columns.setdefault(gene.formula[0], []).append(column)
    return [
        (np.array(own), (value_of, [*map(np.concatenate, zip(*(genes[at].formula[1] for at in own)))]))
        for value_of, own in columns.items()
    ]


@lru_cache(maxsize=4)
def twins_in(coding: GeneCoding) -> list[Array]:
    """The places of the genes, in a group for each different variable."""
    places: dict[str, list[int]] = {}
    names = {id(gene): repr(gene) for gene in {id(gene): gene for gene in coding.genes}.values()}
    for place, gene in enumerate(coding.genes):
        places.setdefault(names[id(gene)], []).append(place)
    return [np.array(group) for group in places.values()]


def _side_by_side(blocks: list[tuple[Array, Array]], shape: tuple[int, ...]) -> Array:
    if len(blocks) == 1:
        return blocks[0][1]
    matrix = np.empty(shape, dtype=np.result_type(*(block for _, block in blocks)))
    for columns, block in blocks:
        matrix[:, columns] = block
    return matrix


def as_space(given: Any) -> Space:
    check_instance("space", given)
    return given if isinstance(given, Space) else Chromosome(given)
