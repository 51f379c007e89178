"""Encoding and decoding. A gene is a few bits, the bits spell a number k, and k stands for a value."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from .bits import BitSpace
from .checks import check_whole, is_number
from .kernels import Array, Fields, coin_flips, running_parity

MAX_VARIABLE_BITS = 1000
#: The arguments are arrays, so that genes which share a function can be decoded in one call.
Formula = tuple[Callable[..., Array], Sequence[Array]]


def to_gray(numbers: Array) -> Array:
    """In Gray code, neighbouring numbers differ in one bit.

    >>> to_gray(np.arange(4))
    array([0, 1, 3, 2])
    """
    return numbers ^ (numbers >> 1)


class GeneCoding:
    """Between bits and each gene's number k, which runs from 0 to its `last`."""

    def __init__(self, genes: Sequence[Variable]) -> None:
        self.genes = genes
        self.lengths = [gene.length for gene in genes]
        self.binary = Fields(self.lengths)
        self.last = np.array([gene.last for gene in genes], dtype=self.binary.dtype)
        self.gray = np.array([gene.gray for gene in genes])
        self.longest_gray = max((gene.length for gene in genes if gene.gray), default=0)
        self.has_spare_codes = any(gene.last != 2**gene.length - 1 for gene in genes)

    def numbers(self, genomes: Array) -> Array:
        """Decode: a gene's bits spell k = the sum of bit * 2**place."""
        k = self.binary.read(genomes)
        if self.longest_gray:
            k = np.where(self.gray, running_parity(k, self.longest_gray), k)
        if self.has_spare_codes:  # Those past the last value count back down from it.
            k = np.minimum(k, 2 * self.last + 1 - k)
        return k

    def genomes(self, numbers: Array) -> Array:
        """Encode: write each k in binary."""
        k = numbers.astype(self.binary.dtype, copy=False)
        if self.longest_gray:
            k = np.where(self.gray, to_gray(k), k)
        return self.binary.write(k)

    def random(self, count: int, rng: np.random.Generator) -> Array:
        """Genomes in which all of a gene's values are equally likely: a spare code is drawn again."""
        genomes = coin_flips((count, sum(self.lengths)), rng)
        if not self.has_spare_codes:
            return genomes
        k = self.binary.read(genomes)
        while (is_spare := k > self.last).any():
            k = np.where(is_spare, self.binary.read(coin_flips(genomes.shape, rng)), k)
        return self.genomes(k)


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
    @abstractmethod
    def formula(self) -> Formula:
        """The function from k to the value, and this gene's arguments for it."""

    @abstractmethod
    def number_of(self, value: Any) -> int | None:
        """The inverse; None if this variable has no such value."""

    def _set_length(self, bits: int) -> None:
        check_whole(f"The bits of one {type(self).__name__}", bits, 1, MAX_VARIABLE_BITS)
        object.__setattr__(self, "length", int(bits))

    @cached_property
    def coding(self) -> GeneCoding:  # type: ignore[override]
        return GeneCoding([self])

    def decode_all(self, genomes: Array) -> Array:
        k = self.coding.numbers(genomes)[:, 0]
        value_of, arguments = self.formula
        return value_of(k, *arguments)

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


def integer_value(k: Array, low: Array) -> Array:
    return low + k.astype(low.dtype, copy=False)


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

    def __post_init__(self) -> None:
        check_whole("Integer's low", self.low, -math.inf)
        check_whole("Integer's high", self.high, self.low)
        self._set_length(max(self.last.bit_length(), 1))

    @property
    def last(self) -> int:
        return int(self.high) - int(self.low)

    @cached_property
    def formula(self) -> Formula:
        fits_64_bits = self.low > -(2**62) and self.high < 2**62
        return integer_value, [np.array([int(self.low)], dtype=np.int64 if fits_64_bits else object)]

    def number_of(self, value: Any) -> int | None:
        is_mine = is_number(value) and self.low <= value <= self.high and value % 1 == 0
        return int(value) - int(self.low) if is_mine else None
