"""Variables laid end to end in one bit string."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import check_whole
from .coding import Fields, from_gray, to_gray
from .space import MAX_BITS, Bits, BitSpace
from .variables import Choice, Integer, Real, Variable


class Chromosome(BitSpace):
    """One variable, a list of them or a dict of them, with `encode` and `decode` for the whole.

    Decoding goes from bits to each gene's number, and from numbers to values.

    >>> chromosome = Chromosome({"n": Integer(0, 7), "colour": Choice(["red", "blue"])})
    >>> chromosome.decode("101 1")
    {'n': 5, 'colour': 'blue'}
    >>> chromosome.encode({"n": 2, "colour": "red"})
    '0100'
    """

    def __init__(self, variables: Any) -> None:
        self.variables = variables
        self.named, self.single = isinstance(variables, Mapping), isinstance(variables, Variable)
        self.names = list(variables) if self.named else []
        self.parts = _checked_parts(variables)
        #: One for each number in the chromosome; raw bits count as integers from 0 to 1.
        self.genes: list[Any] = []
        self.columns: list[int | slice] = []
        for part in self.parts:
            at = len(self.genes)
            self.genes += [Integer(0, 1)] * part.n if isinstance(part, Bits) else [part]
            self.columns.append(slice(at, len(self.genes)) if isinstance(part, Bits) else at)
        self.widths = [gene.length for gene in self.genes]
        self.length = sum(self.widths)
        check_whole("The bits in a chromosome", self.length, 1, MAX_BITS)
        self.fields = Fields(self.widths)
        self.last = np.array([gene.last for gene in self.genes], dtype=self.fields.dtype)
        self.gray = np.array([gene.gray for gene in self.genes])
        #: Genes with few values, and genes whose neighbouring values have nothing in common.
        self.coarse = np.array([not isinstance(gene, Real) or gene.length < 12 for gene in self.genes])
        self.unordered = np.array([isinstance(gene, Choice) and not _in_order(gene.options) for gene in self.genes])
        self._any_gray = bool(self.gray.any())
        self._spare_codes = any(gene.last != 2**gene.length - 1 for gene in self.genes)
        self.groups = _groups(self.genes)
        self._has_integers = any(isinstance(part, Integer | Choice) for part in self.parts)

    def __repr__(self) -> str:
        return f"Chromosome({self.variables!r})"

    def numbers(self, genomes: Array) -> Array:
        """The number in each gene, from 0 to the variable's last."""
        codes = self.fields.read(genomes)
        if self._any_gray:
            codes = np.where(self.gray, from_gray(codes, max(self.widths)), codes)
        return np.minimum(codes, 2 * self.last + 1 - codes) if self._spare_codes else codes

    def from_numbers(self, numbers: Array) -> Array:
        return self.fields.write(np.where(self.gray, to_gray(numbers), numbers) if self._any_gray else numbers)

    def decode_all(self, genomes: Array) -> Any:
        numbers = self.numbers(genomes)
        blocks = [(group.columns, group.values(numbers)) for group in self.groups]
        if not self.named:
            matrix = blocks[0][1] if len(blocks) == 1 else _side_by_side(blocks, numbers.shape)
            return matrix[:, 0] if self.single else matrix
        # Apart from each other, named variables keep their own types.
        by_gene = {gene: column for genes, block in blocks for gene, column in zip(genes.tolist(), block.T)}
        return {
            name: by_gene[at] if isinstance(at, int) else numbers[:, at].astype(np.int64)
            for name, at in zip(self.names, self.columns)
        }

    def decode_each(self, genomes: Array) -> Iterable[Any]:
        batch = self.decode_all(genomes)
        if not self.named:
            return self._plain(self.parts[0], batch) if self.single else batch
        columns = [self._plain(part, column) for part, column in zip(self.parts, batch.values())]
        return (dict(zip(self.names, row)) for row in zip(*columns))

    @staticmethod
    def _plain(part: Any, column: Array) -> Any:
        """Python's own numbers, whose integers cannot overflow; and the options themselves."""
        if isinstance(part, Choice) and column.dtype == float:
            own = {option: option for option in part.options}
            return [own[value] for value in column.tolist()]
        return column if isinstance(part, Bits) else column.tolist()

    def is_chromosome(self, given: Any) -> bool:
        options = getattr(self.variables, "options", ())
        return isinstance(given, str) and not any(isinstance(each, str) and each == given for each in options)

    def encode_values(self, solutions: Sequence[Any]) -> Array:
        rows = [self.gene_values(solution) for solution in solutions]
        numbers = [gene.numbers_of(values) for gene, values in zip(self.genes, zip(*rows))]
        return self.from_numbers(np.column_stack(numbers).astype(self.fields.dtype))

    def encode_all(self, solutions: Any) -> Array:
        if isinstance(solutions, Mapping):
            solutions = [dict(zip(solutions, row)) for row in zip(*solutions.values())]
        return self.encode_values(solutions)

    def gene_values(self, solution: Any) -> list[Any]:
        if self.single:
            return [solution]
        if not self.named:
            values = list(solution) if isinstance(solution, Iterable) else []
        elif isinstance(solution, Mapping) and solution.keys() == set(self.names):
            parts = zip(self.names, self.parts)
            values = [
                v for name, part in parts for v in (solution[name] if isinstance(part, Bits) else [solution[name]])
            ]
        else:
            raise ValueError(f"A solution here is a dict with the keys {self.names}; {solution!r:.80} is not.")
        if len(values) != len(self.genes):
            raise ValueError(f"A solution here has {len(self.genes)} values; {solution!r:.80} does not.")
        return values

    def identities(self, genomes: Array) -> list[bytes]:
        return self.to_bytes(self.from_numbers(self.numbers(genomes)) if self._spare_codes else genomes)

    def gives_integer_arrays(self, vectorized: bool) -> bool:
        return self._has_integers and (vectorized or not (self.single or self.named))

    def describe(self) -> dict[str, Any]:
        parts = [
            {"kind": type(part).__name__, **{field.name: getattr(part, field.name) for field in fields(part)}}
            for part in self.parts
        ]
        return {"kind": "Chromosome", "single": self.single, "names": self.names, "parts": parts}


def _checked_parts(variables: Any) -> list[Any]:
    if isinstance(variables, Mapping):
        if not all(isinstance(name, str) for name in variables):
            raise TypeError("The names of variables become keyword arguments, so they must be strings.")
        variables = list(variables.values())
    parts = list(variables) if isinstance(variables, list | tuple) else [variables]
    if not parts or not all(isinstance(part, Variable | Bits) for part in parts):
        raise TypeError(
            "A space is Integer(low, high), Real(low, high), Choice(options) or Bits(n), or a list or dict "
            f"of those, or Trees or Karva; {variables!r:.80} is not."
        )
    return parts


class _Group:
    """Genes of one kind, which are turned from numbers into values together."""

    def __init__(self, genes: list[Any], columns: list[int], everything: bool) -> None:
        self.kind, self.columns = type(genes[0]), np.array(columns)
        self.picked = slice(None) if everything else self.columns
        if self.kind is Choice:
            self.options = _option_array(genes[0].options)
            return
        small = all(max(abs(gene.low), abs(gene.high)) < 2**62 for gene in genes)
        self.dtype = float if self.kind is Real else np.int64 if small else object
        self.low, self.high, self.last = (
            np.array([getattr(gene, name) for gene in genes], dtype=self.dtype) for name in ("low", "high", "last")
        )
        if self.kind is Real:
            self.step = (self.high - self.low) / self.last
            self.exact_at_top = bool((self.last * self.step + self.low == self.high).all())

    def values(self, numbers: Array) -> Array:
        numbers = numbers[:, self.picked]
        if self.kind is Choice:
            return self.options[numbers.astype(np.intp)]
        numbers = numbers.astype(self.dtype)
        if self.kind is not Real:
            return numbers + self.low
        values = numbers * self.step + self.low
        if not self.exact_at_top:  # Rounding must neither miss the upper end nor pass it.
            values = np.where(numbers == self.last, self.high, np.minimum(values, self.high))
        return values


def _groups(genes: list[Any]) -> list[_Group]:
    columns: dict[Any, list[int]] = {}
    for column, gene in enumerate(genes):
        columns.setdefault(id(gene) if isinstance(gene, Choice) else type(gene), []).append(column)
    return [_Group([genes[at] for at in group], group, len(columns) == 1) for group in columns.values()]


def _in_order(options: Sequence[Any]) -> bool:
    values = _option_array(options)
    return values.dtype != object and bool((np.diff(values) > 0).all() or (np.diff(values) < 0).all())


def _option_array(options: Sequence[Any]) -> Array:
    """Numbers make a numeric array, which arithmetic can use; anything else is kept as it is."""
    kinds = {np.dtype(type(each)).kind if isinstance(each, int | float | np.number) else "O" for each in options}
    if kinds <= set("iuf") and all(abs(each) < 2**53 for each in options) and not _has_twins(options):
        return np.array(options, dtype=float if "f" in kinds else np.int64)
    return np.fromiter(options, dtype=object, count=len(options))


def _has_twins(options: Sequence[Any]) -> bool:
    """1 and 1.0 are different options, as they are to scikit-learn, and a numeric array would make them one."""
    return len(set(options)) < len({(type(option), option) for option in options})


def _side_by_side(blocks: list[tuple[Array, Array]], shape: tuple[int, ...]) -> Array:
    matrix = np.empty(shape, dtype=np.result_type(*(block for _, block in blocks)))
    for columns, block in blocks:
        matrix[:, columns] = block
    return matrix
