"""Reading fields of a bit string as whole numbers, and writing them back. The first bit counts most."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Array

#: Numbers of this many bits can be added and subtracted in 64-bit integers with room to spare.
WORD_BITS = 56


def to_gray(numbers: Array) -> Array:
    """In Gray code, neighbouring numbers differ in one bit.

    >>> to_gray(np.arange(4))
    array([0, 1, 3, 2])
    """
    return numbers ^ (numbers >> 1)


def from_gray(codes: Array, width: int) -> Array:
    """Each bit becomes the parity of the bits up to it. Doubling the shift needs few passes."""
    shift = 1
    while shift < width:
        codes, shift = codes ^ (codes >> shift), 2 * shift
    return codes


class Fields:
    """Fields of the given widths, laid end to end.

    Numbers are 64-bit integers, or Python's unlimited ones if any field is wider than a word.

    >>> Fields([2, 3]).read(np.array([[1, 0, 0, 1, 1]], dtype=np.uint8))
    array([[2, 3]])
    """

    def __init__(self, widths: Sequence[int]) -> None:
        # Wide fields are handled in pieces of one word each.
        pieces = [
            (field, min(WORD_BITS, left), max(left - WORD_BITS, 0))
            for field, width in enumerate(widths)
            for left in range(width, 0, -WORD_BITS)
        ]
        self.owner, sizes, places = np.array(pieces, dtype=np.int64).T
        self.dtype = np.dtype(np.int64 if len(pieces) == len(widths) else object)
        self.places, self.masks = places.astype(self.dtype), (1 << sizes) - 1
        self.first_piece = np.flatnonzero(np.diff(self.owner, prepend=-1))
        # Each piece sits at the end of the smallest word that holds them all; these of the bits are its own.
        self.word = np.dtype(f">u{next(size for size in (1, 2, 4, 8) if 8 * size >= sizes.max())}")
        bits = 8 * self.word.itemsize
        own = (np.arange(bits) >= bits - sizes[:, None]).ravel()
        self.kept = np.flatnonzero(own)
        self.source, self.own = np.maximum(own.cumsum() - 1, 0), own.astype(np.uint8)
        self.padded = not own.all()

    def read(self, genomes: Array) -> Array:
        """One row of numbers for each genome."""
        bits = genomes.take(self.source, axis=1) & self.own if self.padded else genomes
        pieces = np.packbits(bits).view(self.word).reshape(len(genomes), len(self.owner)).astype(np.int64)
        if self.dtype != object:
            return pieces
        return np.add.reduceat(pieces.astype(object) << self.places, self.first_piece, axis=1)

    def write(self, numbers: Array) -> Array:
        """The inverse of `read`."""
        if self.dtype == object:
            numbers = (numbers[:, self.owner] >> self.places) & self.masks.astype(object)
        bits = np.unpackbits(numbers.astype(self.word, order="C").view(np.uint8)).reshape(len(numbers), len(self.own))
        return bits.take(self.kept, axis=1) if self.padded else bits
