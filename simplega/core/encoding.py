"""Encoding and decoding. A gene is a few bits, the bits spell a number k, and k stands for a value."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

import numpy as np

from .bits import BitSpace, Fields, coin_flips
from .checks import check_whole, is_number
from .kernels import Array

MAX_VARIABLE_BITS = 1000


def to_gray(numbers: Array) -> Array:
    """In Gray code, neighbouring numbers differ in one bit.

    >>> to_gray(np.arange(4))
    array([0, 1, 3, 2])
    """
    return numbers ^ (numbers >> 1)


def from_gray(codes: Array, width: int) -> Array:
    """Each bit becomes the parity of the bits up to it. Doubling the shift needs few passes."""
    for power in range(width.bit_length()):
        codes = codes ^ (codes >> 2**power)
    return codes


class GeneCoding:
    """Between bits and each gene's number k, which runs from 0 to its `last`. Spare codes count back down."""

    def __init__(self, genes: Sequence[Variable]) -> None:
        self.genes = genes
        self.lengths = [gene.length for gene in genes]
        self.fields = Fields(self.lengths)
        self.last = np.array([gene.last for gene in genes], dtype=self.fields.dtype)
        self.gray = np.array([gene.gray for gene in genes])
        self.gray_width = max((gene.length for gene in genes if gene.gray), default=0)
        self.has_spare_codes = any(gene.last != 2**gene.length - 1 for gene in genes)

    def numbers(self, genomes: Array) -> Array:
        codes = self.fields.read(genomes)
        if self.gray_width:
            codes = np.where(self.gray, from_gray(codes, self.gray_width), codes)
        return np.minimum(codes, 2 * self.last + 1 - codes) if self.has_spare_codes else codes

    def genomes(self, numbers: Array) -> Array:
        numbers = numbers.astype(self.fields.dtype, copy=False)
        return self.fields.write(np.where(self.gray, to_gray(numbers), numbers) if self.gray_width else numbers)

    def random(self, count: int, rng: np.random.Generator) -> Array:
        """Genomes in which all of a gene's values are equally likely: a spare code is drawn again."""
        genomes = coin_flips((count, sum(self.lengths)), rng)
        if not self.has_spare_codes:
            return genomes
        numbers = self.fields.read(genomes)
        while (spare := numbers > self.last).any():
            numbers = np.where(spare, self.fields.read(coin_flips(genomes.shape, rng)), numbers)
        return self.genomes(numbers)

    @cached_property
    def twins(self) -> list[Array]:
        """The places of the genes, in a group for each different variable."""
        places: dict[str, list[int]] = {}
        names = {id(gene): repr(gene) for gene in {id(gene): gene for gene in self.genes}.values()}
        for place, gene in enumerate(self.genes):
            places.setdefault(names[id(gene)], []).append(place)
        return [np.array(group) for group in places.values()]


class GeneSpace(BitSpace):
    """A bit string that is read as genes."""

    coding: GeneCoding

    def random(self, count: int, rng: np.random.Generator) -> Array:
        return self.coding.random(count, rng)

    def identities(self, genomes: Array) -> list[bytes]:
        coding = self.coding
        return self.to_bytes(coding.genomes(coding.numbers(genomes)) if coding.has_spare_codes else genomes)


class Variable(GeneSpace):
    """One gene. By itself, it is a whole space."""

    gray: bool

    @property
    @abstractmethod
    def last(self) -> int:
        """The number of the last value."""

    @property
    def kind(self) -> Hashable:
        """Genes of one kind can be decoded together."""
        return type(self)

    @staticmethod
    @abstractmethod
    def decoder(genes: Sequence[Any]) -> Callable[[Array], Array]:
        """The function from numbers to values, for a column of each of these genes of one kind."""

    @abstractmethod
    def number_of(self, value: Any) -> int | None:
        """The inverse; None if this variable has no such value."""

    def _set_length(self, bits: int) -> None:
        check_whole(f"The bits of one {type(self).__name__}", bits, 1, MAX_VARIABLE_BITS)
        object.__setattr__(self, "length", int(bits))

    @cached_property
    def coding(self) -> GeneCoding:  # type: ignore[override]
        return GeneCoding([self])

    @cached_property
    def values(self) -> Callable[[Array], Array]:
        return self.decoder([self])

    def decode_all(self, genomes: Array) -> Array:
        return self.values(self.coding.numbers(genomes))[:, 0]

    def decode_each(self, genomes: Array) -> Iterable[Any]:
        return self.decode_all(genomes).tolist()  # Python's own numbers, whose integers cannot overflow.

    def numbers_of(self, values: Sequence[Any]) -> Array:
        numbers = [self.number_of(value) for value in values]
        if None in numbers:
            raise ValueError(f"{values[numbers.index(None)]!r:.80} is not a value of {self!r:.200}.")
        return np.array(numbers, dtype=object)

    def encode_values(self, solutions: Sequence[Any]) -> Array:
        return self.coding.genomes(self.numbers_of(solutions)[:, None])

    def describe(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **{each.name: getattr(self, each.name) for each in fields(self)}}  # type: ignore[arg-type]


@dataclass(frozen=True)
class Integer(Variable):
    """A whole number from `low` to `high`, both included: gene k stands for low + k.

    >>> Integer(0, 31).encode(11), Integer(0, 31).decode("11001")
    ('01011', 25)
    >>> [Integer(1, 6).decode(bits) for bits in ("101", "110", "111")]  # The last two codes are spare.
    [6, 6, 5]
    """

    low: int
    high: int
    gray: bool = False
    integers_in_batch = True

    def __post_init__(self) -> None:
        check_whole("Integer's low", self.low, -math.inf)
        check_whole("Integer's high", self.high, self.low)
        self._set_length(max(self.last.bit_length(), 1))

    @property
    def last(self) -> int:
        return int(self.high) - int(self.low)

    @staticmethod
    def decoder(genes: Sequence[Integer]) -> Callable[[Array], Array]:
        fits = all(max(abs(int(gene.low)), abs(int(gene.high))) < 2**62 for gene in genes)
        return partial(_counted_from, np.array([int(gene.low) for gene in genes], dtype=np.int64 if fits else object))

    def number_of(self, value: Any) -> int | None:
        is_mine = is_number(value) and self.low <= value <= self.high and value % 1 == 0
        return int(value) - int(self.low) if is_mine else None


def _counted_from(low: Array, k: Array) -> Array:
    return low + k.astype(low.dtype, copy=False)
