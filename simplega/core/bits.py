"""Bit strings as genomes: a matrix with one row for each individual and one byte for each bit."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from .checks import check_whole
from .kernels import Array, row_bytes
from .space import Space

MAX_BITS = 10_000_000
#: Numbers of this many bits can be added and subtracted in 64-bit integers with room to spare.
#: They also fit in one 64-bit word, wherever in a byte they begin.
WORD_BITS = 56


def coin_flips(shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Fair zeros and ones, 64 from each random word."""
    count = shape[0] * shape[1]
    words = np.asarray(rng.bit_generator.random_raw(count // 64 + 1), dtype="<u8")
    return np.unpackbits(words.view(np.uint8), count=count).reshape(shape)


class BitSpace(Space):
    """A space whose chromosomes are `length` bits."""

    @abstractmethod
    def encode_values(self, solutions: Sequence[Any]) -> Array:
        """Genomes from decoded solutions."""

    def encode(self, solution: Any) -> str:
        """The chromosome of a solution; for a real number, of the nearest that can be coded."""
        return self.text(self.encode_values([solution])[0])

    def decode(self, bits: str | Sequence[int] | Array) -> Any:
        """The solution that a chromosome stands for."""
        return next(iter(self.decode_each(self.from_editable([bits]))))

    def encode_all(self, solutions: Any) -> Array:
        return self.encode_values(solutions)

    def is_chromosome(self, given: Any) -> bool:
        return isinstance(given, str)

    def encode_each(self, solutions: Iterable[Any]) -> Array:
        solutions = list(solutions)
        if not any(map(self.is_chromosome, solutions)):
            return self.encode_values(solutions)
        return self.from_editable([each if self.is_chromosome(each) else self.encode(each) for each in solutions])

    def random(self, count: int, rng: np.random.Generator) -> Array:
        return coin_flips((count, self.length), rng)

    def text(self, genome: Array) -> str:
        return (genome + ord("0")).tobytes().decode()

    def editable(self, genome: Array) -> Array:
        return genome.astype(np.int64)

    def from_editable(self, genomes: Sequence[Any] | Array) -> Array:
        rows = genomes if isinstance(genomes, np.ndarray) else [self._read(genome) for genome in genomes]
        matrix = np.asarray(rows)
        if matrix.shape[1:] != (self.length,) or not ((matrix == 0) | (matrix == 1)).all():
            raise ValueError(f"A chromosome here is {self.length} bits, each 0 or 1.")
        return matrix.astype(np.uint8)

    def _read(self, genome: Any) -> Array:
        if isinstance(genome, str):
            bits = np.frombuffer("".join(genome.split()).encode(), dtype=np.uint8) - ord("0")
        else:
            bits = np.asarray(genome)
        if bits.shape != (self.length,) or (isinstance(genome, str) and bits.max() > 1):
            raise ValueError(f"A chromosome here is {self.length} bits, each 0 or 1; {genome!r:.80} is not.")
        return bits

    def to_bytes(self, genomes: Array) -> list[bytes]:
        return row_bytes(np.packbits(genomes, axis=1))

    def from_bytes(self, keys: Sequence[bytes]) -> Array:
        packed = np.frombuffer(b"".join(keys), dtype=np.uint8).reshape(len(keys), (self.length + 7) // 8)
        return np.unpackbits(packed, axis=1, count=self.length)

    def diversity(self, genomes: Array) -> float:
        """The mean over positions of 4 p (1 - p), p being the share of ones: 0 if converged, near 1 if random."""
        return self.diversities([genomes])[0]

    def diversities(self, populations: Sequence[Array]) -> list[float]:
        size = len(populations[0])
        stacked = np.stack(populations, axis=1) if len(populations) > 1 else populations[0][:, None]
        # Adding bytes is several times quicker than adding wider numbers, and 255 rows cannot overflow one.
        ones = sum(
            np.add.reduce(stacked[first : first + 255], dtype=np.uint8).astype(float) for first in range(0, size, 255)
        )
        return (4 * np.vecdot(ones, size - ones) / (size * size * self.length)).tolist()


@dataclass(frozen=True)
class Bits(BitSpace):
    """`n` raw bits. The function gets an array of zeros and ones, as 64-bit integers so that sums are safe.

    >>> Bits(4).decode("0110")
    array([0, 1, 1, 0])
    """

    n: int

    def __post_init__(self) -> None:
        check_whole("The number of bits", self.n, 1, MAX_BITS)
        object.__setattr__(self, "length", int(self.n))

    def decode_all(self, genomes: Array) -> Array:
        return genomes.astype(np.int64)

    def decode_each(self, genomes: Array) -> Iterable[Array]:
        # Widening a few rows at a time keeps them in the processor's cache until they are used.
        rows = 1 + 32_768 // self.length
        if rows >= len(genomes):
            return self.decode_all(genomes)
        return chain.from_iterable(self.decode_all(genomes[at : at + rows]) for at in range(0, len(genomes), rows))

    def encode_values(self, solutions: Sequence[Any]) -> Array:
        return self.from_editable(solutions)

    def describe(self) -> dict[str, Any]:
        return {"kind": "Bits", "n": self.length}


class Fields:
    """Reads fields of these widths, laid end to end, as the sum of bit * 2**place; the first bit counts most.

    Each is cut out of the 64 bits that hold it. A wider one is read in pieces, as a Python integer.

    >>> Fields([2, 3]).read(np.array([[1, 0, 0, 1, 1]], dtype=np.uint8))
    array([[2, 3]])
    """

    def __init__(self, widths: Sequence[int]) -> None:
        pieces = [
            (field, min(WORD_BITS, width - shift), shift)
            for field, width in enumerate(widths)
            for shift in reversed(range(0, width, WORD_BITS))
        ]
        self.field_of_piece, sizes, self.shifts = np.array(pieces, dtype=np.int64).T
        self.dtype = np.dtype(np.int64 if len(pieces) == len(widths) else object)
        self.first_bytes, before = np.divmod(sizes.cumsum() - sizes, 8)
        #: Shifting a word left and then right by these drops the bits before the piece, and those after it.
        self.left, self.right = before.astype(np.uint64), (64 - sizes).astype(np.uint64)
        self.word = np.dtype(f">u{next(size for size in (1, 2, 4, 8) if 8 * size >= sizes.max())}")
        #: With each piece padded to the shortest word that holds any: which bits are not padding.
        self.is_real = (np.arange(8 * self.word.itemsize)[::-1] < sizes[:, None]).ravel()

    def read(self, genomes: Array) -> Array:
        packed = np.packbits(genomes, axis=1)
        word_at_each_byte = np.ndarray(packed.shape, ">u8", packed.tobytes() + bytes(8), strides=(packed.shape[1], 1))
        words = word_at_each_byte[:, self.first_bytes].astype(np.uint64, order="C")
        pieces = (words << self.left >> self.right).astype(self.dtype)
        if self.dtype != object:
            return pieces
        first_pieces = np.flatnonzero(np.diff(self.field_of_piece, prepend=-1))
        return np.add.reduceat(pieces << self.shifts.astype(object), first_pieces, axis=1)

    def write(self, numbers: Array) -> Array:
        if self.dtype == object:
            numbers = (numbers[:, self.field_of_piece] >> self.shifts.astype(object)) % 2**WORD_BITS
        padded = np.unpackbits(numbers.astype(self.word, order="C").view(np.uint8)).reshape(-1, len(self.is_real))
        return padded.compress(self.is_real, axis=1)
