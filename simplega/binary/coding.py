"""Reading fields of a bit string as whole numbers, and writing them back. The first bit counts most."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Array

#: A field of this many bits fits a 64-bit word wherever in a byte it starts.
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
        starts = sizes.cumsum() - sizes
        self.first_byte, self.spare_bits = starts // 8, 64 - starts % 8 - sizes
        self.first_piece = np.flatnonzero(np.diff(self.owner, prepend=-1))
        # Each piece is written in the smallest word that holds them all; these of its bits are kept.
        self.word = np.dtype(f">u{next(size for size in (1, 2, 4, 8) if 8 * size >= sizes.max())}")
        bits = 8 * self.word.itemsize
        self.kept = np.flatnonzero(np.arange(bits) >= bits - sizes[:, None])

    def read(self, genomes: Array) -> Array:
        """One row of numbers for each genome."""
        used = (genomes.shape[1] + 7) // 8
        packed = np.zeros((len(genomes), used + 8), dtype=np.uint8)
        packed[:, :used] = np.packbits(genomes, axis=1)
        # Overlapping words, one starting at every byte.
        words: Array = np.ndarray((len(genomes), used), ">i8", packed, strides=(used + 8, 1))
        pieces = (words[:, self.first_byte].astype(np.int64, order="C") >> self.spare_bits) & self.masks
        if self.dtype != object:
            return pieces
        return np.add.reduceat(pieces.astype(object) << self.places, self.first_piece, axis=1)

    def write(self, numbers: Array) -> Array:
        """The inverse of `read`."""
        if self.dtype == object:
            numbers = (numbers[:, self.owner] >> self.places) & self.masks.astype(object)
        bits = np.unpackbits(numbers.astype(self.word, order="C").view(np.uint8), axis=1)
        return bits if bits.shape[1] == len(self.kept) else bits.take(self.kept, axis=1)
