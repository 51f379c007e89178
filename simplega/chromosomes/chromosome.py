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
from .keys import Key, RandomKeys, is_an_order, orders_of

BIT = Integer(0, 1)
MANY_BITS = 2000


class Chromosome(GeneSpace):
    """A list of variables or a dict of them, with `encode` and `decode` for the whole. A dict may hold lists.

    A list is decoded as an array, with a value for each gene. One that holds an order stays a list of its parts.

    >>> chromosome = Chromosome({"n": Integer(0, 7), "colour": Choice(["red", "blue"])})
    >>> chromosome.decode("101 1")
    {'n': 5, 'colour': 'blue'}
    >>> chromosome.encode({"n": 2, "colour": "red"})
    '0100'
    """

    def __new__(cls, variables: object = None) -> Chromosome | Variable:  # type: ignore[misc]
        return variables if isinstance(variables, Variable) else super().__new__(cls)  # One is a space already.

    def __init__(self, variables: Space | Sequence[Space] | Mapping[str, Space | Sequence[Space]]) -> None:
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
        #: Whether each part is an order, or a list that holds one.
        self.holds_order: list[bool] = [
            any(part.holds_order) if isinstance(part, Chromosome) else isinstance(part, RandomKeys)
            for part in self.parts
        ]
        self.is_flat = not self.named and not any(self.holds_order)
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
        if any(self.holds_order):  # Many sets of keys spell the same order.
            return [*map(b"".join, zip(*(part.identities(own) for part, own in self._pieces(genomes))))]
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
        if self.is_flat:
            return _side_by_side(self._blocks(numbers), numbers.shape)
        if self.named:
            return dict(zip(self.names, self._by_part(numbers)))
        if all(self.holds_order) and len({part.length for part in self.parts}) == 1:  # More items have more bits.
            return np.stack(self._by_part(numbers), axis=1)
        cells = (cell for solution in self._solutions(numbers) for cell in solution)
        return np.fromiter(cells, dtype=object).reshape(len(numbers), len(self.parts))

    def _blocks(self, numbers: Array) -> list[tuple[Array, Array]]:
        return [(columns, value_of(numbers.take(columns, axis=1), *rest)) for columns, (value_of, rest) in self.groups]

    def _alone(self, numbers: Array) -> dict[Any, Array]:
        """By its gene, the values of each part that is one variable. Apart, they keep their own types."""
        blocks = self._blocks(numbers) if any(isinstance(at, int) for at in self.columns) else []
        return {gene: own for genes, block in blocks for gene, own in zip(genes.tolist(), block.T)}

    def _by_part(self, numbers: Array) -> list[Array]:
        alone = self._alone(numbers)
        parts = zip(self.parts, self.columns)
        return [alone[at] if isinstance(at, int) else _array_of(part, numbers[:, at]) for part, at in parts]

    def decode_each(self, genomes: Array) -> Iterable[Any]:
        if self.goes_by_parts:
            return map(self._joined, zip(*[part.decode_each(own) for part, own in self._pieces(genomes)]))
        return self._solutions(self.coding.numbers(genomes))

    def _solutions(self, numbers: Array) -> Iterable[Any]:
        if self.is_flat:
            return self._values(numbers)
        alone = self._alone(numbers)
        # Each gets what it would by itself: the option, or one of Python's numbers, whose integers cannot overflow.
        columns = [
            alone[at].tolist()
            if isinstance(at, int) and not isinstance(part, Choice)
            else _each_of(part, numbers[:, at])
            for part, at in zip(self.parts, self.columns)
        ]
        return map(self._joined, zip(*columns))

    def _joined(self, values: Iterable[Any]) -> dict[str, Any] | list[Any]:
        return dict(zip(self.names, values)) if self.named else list(values)

    def encode_values(self, solutions: Sequence[Any]) -> Array:
        rows = [self.gene_values(solution) for solution in solutions]
        numbers = [gene.numbers_of(values) for gene, values in zip(self.coding.genes, zip(*rows))]
        return self.coding.genomes(np.column_stack(numbers))

    def encode_all(self, solutions: Any) -> Array:
        if isinstance(solutions, Mapping):
            solutions = [dict(zip(solutions, row)) for row in zip(*solutions.values())]
        return self.encode_values(solutions)

    def split(self, solution: Any) -> Sequence[Any]:
        """A solution's value for each part; or, where the parts make one array, for each gene."""
        if self.named:
            if not isinstance(solution, Mapping) or solution.keys() != set(self.names):
                raise ValueError(f"A solution here is a dict with the keys {self.names}; {solution!r:.80} is not.")
            return [solution[name] for name in self.names]
        return _of_length(solution, len(self.coding.genes if self.is_flat else self.parts))

    def gene_values(self, solution: Any) -> Sequence[Any]:
        """A solution as a flat list, with a value for each gene."""
        if self.is_flat:
            return self.split(solution)
        return [value for part, own in zip(self.parts, self.split(solution)) for value in _gene_values(part, own)]

    def describe(self) -> dict[str, Any]:
        parts = [part.describe() for part in self.parts]
        return {"kind": "Chromosome", "single": False, "names": self.names, "parts": parts}


Part = Variable | Bits | RandomKeys | Chromosome


def _array_of(part: Space, numbers: Array) -> Array:
    if isinstance(part, RandomKeys):
        return part.order.decode_all(orders_of(numbers))
    return part._values(numbers) if isinstance(part, Chromosome) else numbers.astype(np.int64)


def _each_of(part: Space, numbers: Array) -> Iterable[Any]:
    if isinstance(part, RandomKeys):
        return part.order.decode_each(orders_of(numbers))
    if isinstance(part, Choice):
        return part.options_at(numbers)
    return part._solutions(numbers) if isinstance(part, Chromosome) else numbers.astype(np.int64)


def _gene_values(part: Space, value: Any) -> Sequence[Any]:
    if isinstance(part, RandomKeys):
        return part.numbers_of([value])[0].tolist()
    if isinstance(part, Chromosome):
        return part.gene_values(value)
    return _of_length(value, part.n) if isinstance(part, Bits) else [value]


def _of_length(given: Any, count: int) -> Any:
    is_array = isinstance(given, np.ndarray) and given.ndim > 0
    values = given if is_array else list(given) if isinstance(given, Iterable) else []
    if len(values) != count:
        raise ValueError(f"A solution here has {count} values; {given!r:.80} does not.")
    return values


def _checked_parts(variables: Any) -> list[Part]:
    if isinstance(variables, Mapping):
        if not all(isinstance(name, str) for name in variables):
            raise TypeError("The names of variables become keyword arguments, so they must be strings.")
        if variables:
            return [_named_part(part) for part in variables.values()]
    parts = list(variables) if isinstance(variables, list | tuple) else [variables]
    if not parts or not all(isinstance(part, Variable | Bits) or is_an_order(part) for part in parts):
        raise TypeError(
            "A space is Integer(low, high), Real(low, high), Choice(options), Bits(n) or Permutation(items), "
            f"or a list or dict of those, or Trees or Karva by itself; {variables!r:.80} is not."
        )
    return [part if isinstance(part, Part) else RandomKeys(part) for part in parts]


def _named_part(given: Any) -> Part:
    if isinstance(given, Chromosome) and not given.named:
        return Chromosome(given.variables)  # A copy, so that no two orders share their keys.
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
    """The places of the genes, in a group for each different variable, and one for each order's keys."""
    places: dict[object, list[int]] = {}
    different = {id(gene): gene for gene in coding.genes}
    names = {number: gene if isinstance(gene, Key) else repr(gene) for number, gene in different.items()}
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


def holds_order(space: Space, name: str | None) -> bool:
    """Whether the variable of this name is an order or holds one; with no name, whether the list does."""
    if not isinstance(space, Chromosome):
        return False
    return any(space.holds_order) if name is None else space.holds_order[space.names.index(name)]


def as_space(given: Any) -> Space:
    check_instance("space", given)
    return given if isinstance(given, Space) else Chromosome(given)
