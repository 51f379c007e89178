"""Every trick of the course text, kept out of the reader's way.

Each kernel stands for one obvious line that is too slow, or that rounding would spoil.
Its example shows that line, and that the two agree.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

#: Numbers of this many bits can be added and subtracted in 64-bit integers with room to spare.
#: They also fit in one 64-bit word, wherever in a byte they begin.
WORD_BITS = 56


# Drawing at random


def coin_flips(shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Fair zeros and ones, 64 from each random word.

    >>> rng = np.random.default_rng(1)
    >>> print(coin_flips((200, 500), rng).mean().round(2), (rng.random((200, 500)) < 0.5).mean().round(2))
    0.5 0.5
    """
    count = shape[0] * shape[1]
    words = np.asarray(rng.bit_generator.random_raw(count // 64 + 1), dtype="<u8")
    return np.unpackbits(words.view(np.uint8), count=count).reshape(shape)


def random_below(limit: int | Array, shape: int | tuple[int, ...], rng: np.random.Generator) -> Array:
    """`rng.integers` takes longer over its arguments than this does in all.

    >>> rng = np.random.default_rng(1)
    >>> set(random_below(6, 100, rng)) == set(rng.integers(6, size=100))
    True
    """
    return (rng.random(shape) * limit).astype(np.intp)


def successes(trials: int, probability: float, rng: np.random.Generator) -> Array:
    """Which of many independent trials succeed. The gaps between successes are geometric, so it draws only those.

    >>> rng = np.random.default_rng(1)
    >>> obvious = np.flatnonzero(rng.random(10**6) < 0.01)
    >>> round(len(successes(10**6, 0.01, rng)), -3), round(len(obvious), -3)
    (10000, 10000)
    """
    if probability < 1e-15:  # As good as never, and the gaps would overflow.
        return np.arange(0)
    expected = trials * probability
    enough = int(expected + 3 * expected**0.5) + 3  # Three standard deviations over, so one batch nearly always does.
    gaps = rng.geometric(probability, enough)
    gaps[0] -= 1  # Trials count from 0.
    positions = np.add.accumulate(gaps)
    while positions.item(-1) < trials:
        positions = np.append(positions, positions[-1] + rng.geometric(probability, enough).cumsum())
    return positions[: positions.searchsorted(trials)]


def different_cuts(pairs: int, points: int, length: int, rng: np.random.Generator) -> Array:
    """For each pair, `points` different places from 1 to `length - 1`, all sets equally likely (Floyd's method).

    >>> rng = np.random.default_rng(1)
    >>> obvious = [rng.choice(range(1, 5), 2, replace=False) for pair in range(100)]
    >>> set(map(frozenset, different_cuts(100, 2, 5, rng))) == set(map(frozenset, obvious))
    True
    """
    if points == 1:
        return random_below(length - 1, (pairs, 1), rng) + 1
    lasts = np.arange(length - points, length)
    cuts = random_below(lasts[:, None], (points, pairs), rng) + 1
    is_cut, starts = np.zeros(pairs * length, dtype=bool), np.arange(pairs) * length
    for cut, last in zip(cuts, lasts.tolist()):
        cut[is_cut.take(starts + cut)] = last
        is_cut.put(starts + cut, True)
    return cuts.T


# Encoding and decoding


class Fields:
    """Reads and writes binary numbers of these widths, laid end to end.

    Each is cut out of the 64 bits that hold it. A wider one is read in pieces, as a Python integer.

    >>> genomes = np.array([[1, 0, 0, 1, 1]], dtype=np.uint8)
    >>> Fields([2, 3]).read(genomes).tolist() == [[int("10", 2), int("011", 2)]]
    True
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


def running_parity(codes: Array, width: int) -> Array:
    """Each bit becomes the parity of the bits up to it. Doubling the shift needs few passes.

    >>> f"{running_parity(0b10110, 5):05b}" == "".join(map(str, np.cumsum([1, 0, 1, 1, 0]) % 2))
    True
    """
    for power in range(width.bit_length()):
        codes = codes ^ (codes >> 2**power)
    return codes


def on_log_grid(k: Array, low: Array, high: Array, last: Array) -> Array:
    """With both ends exact, and no overflow however many decades lie between them.

    >>> k = np.arange(4)
    >>> np.allclose(on_log_grid(k, 2.0, 2000.0, 3), 2 * (2000 / 2) ** (k / 3))
    True
    """
    share = k.astype(float) / last
    return np.clip(low ** (1 - share) * high**share, low, high)


def in_steps(k: Array, low: Array, step: Array, unit: Array, high: Array) -> Array:
    """`low` and `step` count whole parts of 1 / `unit`, so one division gives the float that one would type.

    >>> print(in_steps(np.array([3]), np.array([0]), np.array([1]), 10, 1.0), 0 + 3 * 0.1)
    [0.3] 0.30000000000000004
    """
    return np.minimum(((low + k.astype(low.dtype) * step) / unit).astype(float), high)


def count_ones(populations: Sequence[Array]) -> Array:
    """A row for each of several populations of one size. Adding bytes is quick, and 255 rows cannot overflow one.

    >>> genomes = coin_flips((300, 9), np.random.default_rng(1))
    >>> np.array_equal(count_ones([genomes]), [genomes.sum(axis=0)])
    True
    """
    size = len(populations[0])
    together = np.stack(populations, axis=1) if len(populations) > 1 else populations[0][:, None]
    sums = [np.add.reduce(together[first : first + 255], dtype=np.uint8) for first in range(0, size, 255)]
    return np.sum(sums, axis=0, dtype=float)


# Crossing


def after_odd_cuts(cuts: Array, length: int) -> Array:
    """For each row of cuts, 1 at the positions that have an odd count of cuts before them.

    >>> cuts = np.array([[2, 5], [4, 1]])
    >>> np.array_equal(after_odd_cuts(cuts, 7), (np.arange(7) >= cuts[:, :, None]).sum(axis=1) % 2)
    True
    """
    if cuts.shape[1] == 1:
        return _tails(length)[cuts[:, 0]]
    pieces = np.diff(np.sort(cuts, axis=1), prepend=0, append=length)
    sides = np.broadcast_to(np.arange(pieces.shape[1]) % 2, pieces.shape).astype(np.uint8)
    return sides.repeat(pieces.ravel()).reshape(len(cuts), length)


@lru_cache(maxsize=16)
def _tails(length: int) -> Array:
    """Row k is k zeros followed by ones. The rows are views of one strip, so they cost no memory."""
    strip = np.repeat(np.array([0, 1], dtype=np.uint8), length)
    return np.lib.stride_tricks.sliding_window_view(strip, length)[::-1]


def exchange(mothers: Array, fathers: Array, mask: Array) -> None:
    """Swap what the mask marks, in place. It needs no branch, as a ^ (a ^ b) is b.

    >>> mothers, fathers, mask = np.array([[1, 2, 3], [7, 8, 9], [0, 1, 1]])
    >>> obvious = np.where(mask, fathers, mothers), np.where(mask, mothers, fathers)
    >>> exchange(mothers, fathers, mask)
    >>> np.array_equal((mothers, fathers), obvious)
    True
    """
    difference = mothers ^ fathers
    difference *= mask
    mothers ^= difference
    fathers ^= difference


# Comparing


def comparable(fitness: Any) -> Array:
    """Floats, with minus infinity in place of NaN so that it loses every comparison.

    >>> fitness = np.array([1, np.nan])
    >>> np.array_equal(comparable(fitness), np.where(np.isnan(fitness), -np.inf, fitness))
    True
    """
    return np.fmax(fitness, _MINUS_INFINITY, dtype=float)


_MINUS_INFINITY = np.array(-np.inf)  # NumPy takes an array in half the time of a Python number.


def as_floats(numbers: Array) -> Array:
    """Floats in the same strict order, even of exact numbers that differ only past a float's 16 digits.

    >>> numbers = np.array([10**30, 10**30 + 1])
    >>> floats = as_floats(numbers)
    >>> np.allclose(floats, numbers.astype(float)), bool(floats[0] < floats[1])
    (True, True)
    """
    if numbers.dtype.kind != "O":
        return numbers.astype(float, copy=False)
    floats: dict[float, float] = {}
    least = -np.inf
    for number in sorted({number for number in numbers.tolist() if number == number}):
        floats[number] = max(float(number), least)
        least = math.nextafter(floats[number], np.inf)
    return np.array([floats.get(number, np.nan) for number in numbers.tolist()])


def shares(values: Array, shift: float) -> Array:
    """Each shifted value's share of their sum, which cannot overflow. If that is 0 or infinite, the best share all.

    >>> values = np.array([-1.0, 0.0, 2.0])
    >>> np.allclose(shares(values, 1), (values + 1) / (values + 1).sum())
    True
    """
    best = values.item(values.argmax())
    if abs(best) == np.inf or best == -shift:
        parts = values == best
    else:
        unit = max(best, shift)
        parts = np.maximum(values / unit + shift / unit if shift else values / unit, _ZERO)
    return parts / parts.sum()


_ZERO = np.array(0.0)


def shortfall(values: Array) -> float:
    """How far the lowest finite value lies below zero.

    >>> values = np.array([-np.inf, -2, 5])
    >>> shortfall(values) == -min(0, -2, 5)
    True
    """
    if values.item(values.argmin()) >= 0:
        return 0.0
    return abs(float(values.min(initial=0.0, where=np.isfinite(values))))


def ranks(first: Array, *later: Array) -> Array:
    """1 plus the number of smaller entries. Later keys break ties, and what is still tied shares a rank.

    >>> pairs = [(5, 2), (1, 9), (5, 0), (5, 2)]
    >>> ranks(*np.transpose(pairs)).tolist() == [1 + sum(other < pair for other in pairs) for pair in pairs]
    True
    """
    rank = np.sort(first).searchsorted(first) + 1.0
    for key in later:
        rank = ranks(rank * len(rank) + ranks(key))
    return rank


def fittest(fitness: Array, count: int) -> Array:
    """The indices of the `count` fittest, best first; among equals, the earlier comes first.

    >>> fitness = np.array([3, 9, 3, 1])
    >>> fittest(fitness, 2).tolist() == sorted(range(4), key=lambda i: -fitness[i])[:2]
    True
    """
    return (-fitness).argsort(kind="stable")[:count]


def index_of_best(keys: Sequence[Array]) -> Array:
    """The largest in the first key; later keys break ties. With a row for each generation, the best of each row.

    >>> first, second = np.array([[1, 4, 4], [9, 2, 3]])
    >>> int(index_of_best([first, second])) == max(range(3), key=lambda i: (first[i], second[i]))
    True
    """
    leading: Array | bool = True
    for key in keys:
        key = np.where(leading, key, -np.inf)
        leading = leading & (key == key.max(axis=-1, keepdims=True))
    return np.argmax(leading, axis=-1)


# Rows


@lru_cache(maxsize=64)
def counting(start: int, stop: int, step: int = 1) -> Array:
    """Made once, for all the generations that want the same.

    >>> np.array_equal(counting(2, 9), np.arange(2, 9))
    True
    """
    numbers = np.arange(start, stop, step)
    numbers.flags.writeable = False
    return numbers


def from_each_row(matrix: Array, columns: Array) -> Array:
    """One entry of each row.

    >>> matrix = np.array([[1, 2], [3, 4]])
    >>> np.array_equal(from_each_row(matrix, np.array([1, 0])), matrix[[0, 1], [1, 0]])
    True
    """
    return matrix.take(columns + counting(0, matrix.size, matrix.shape[1]))


def row_sums(matrix: Array) -> Array:
    """Several times quicker on short rows.

    >>> np.array_equal(row_sums(np.eye(3)), np.eye(3).sum(axis=-1))
    True
    """
    return np.einsum("...i->...", matrix)


def row_bytes(matrix: Array) -> list[bytes]:
    """Each row as bytes, which can be hashed.

    >>> row_bytes(np.eye(3)) == [row.tobytes() for row in np.eye(3)]
    True
    """
    matrix = np.ascontiguousarray(matrix)
    return matrix.view(f"V{matrix.shape[1] * matrix.itemsize}").ravel().tolist()


def stacked(arrays: Sequence[Array], unknown: float) -> Array:
    """A narrower matrix is all `unknown`: while a function has been undefined, nobody knew its count of numbers.

    >>> np.array_equal(stacked([np.eye(2), np.eye(2)], np.nan), np.concatenate([np.eye(2), np.eye(2)]))
    True
    >>> stacked([np.full((1, 1), np.nan), np.ones((1, 2))], np.nan).tolist()
    [[nan, nan], [1.0, 1.0]]
    """
    row = max(array.shape[1:] for array in arrays)
    return np.concatenate([each if each.shape[1:] == row else np.full((len(each), *row), unknown) for each in arrays])
