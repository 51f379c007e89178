"""Bit strings as genomes: a matrix with one row for each individual and one byte for each bit."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .checks import check_whole
from .kernels import Array, coin_flips, count_ones, row_bytes
from .space import Space

MAX_BITS = 10_000_000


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
        size, ones = len(populations[0]), count_ones(populations)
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
        return self.decode_all(genomes)

    def encode_values(self, solutions: Sequence[Any]) -> Array:
        return self.from_editable(solutions)

    def describe(self) -> dict[str, Any]:
        return {"kind": "Bits", "n": self.length}
