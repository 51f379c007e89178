"""Functions of raw bits, all maximised.

With `shuffle=seed`, the positions are put in a random order, which scatters each block along the string.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..core.bits import Bits
from ..core.checks import check_whole
from ..core.kernels import Array, row_sums
from .problem import Problem, ready_made


def bit_problem(
    name: str,
    function: Callable[[Array], Array],
    length: int,
    optimum: float | None,
    shuffle: int | None,
    *facts: object,
) -> Problem:
    space = Bits(length)
    if shuffle is None:
        return ready_made(name, function, space, "maximize", optimum=optimum, facts=facts)
    order = np.random.default_rng(shuffle).permutation(length)

    def shuffled(bits: Array) -> Array:
        return function(bits.take(order, axis=-1))

    return ready_made(name, shuffled, space, "maximize", optimum=optimum, facts=(*facts, order))


def _check_blocks(length: int, block: int) -> None:
    check_whole("block", block, 1)
    if length % block:
        raise ValueError(f"{length} bits do not divide into blocks of {block}. Try {block * (length // block + 1)}.")


def _ones_in_blocks(bits: Array, block: int) -> Array:
    return row_sums(bits.reshape(*bits.shape[:-1], -1, block))


def onemax(length: int = 100) -> Problem:
    """Count the ones."""
    return bit_problem("onemax", lambda bits: bits.sum(axis=-1), length, length, None)


def royal_road(length: int = 64, block: int = 8, shuffle: int | None = None) -> Problem:
    """Mitchell, Forrest and Holland's R1: a block scores its size only once it is all ones."""
    _check_blocks(length, block)

    def complete_blocks(bits: Array) -> Array:
        return block * (_ones_in_blocks(bits, block) == block).sum(axis=-1)

    return bit_problem("royal_road", complete_blocks, length, length, shuffle, block)


def leading_ones(length: int = 100, shuffle: int | None = None) -> Problem:
    """Count the ones before the first zero."""
    return bit_problem("leading_ones", lambda bits: bits.cumprod(axis=-1).sum(axis=-1), length, length, shuffle)


def trap(length: int = 105, block: int = 7, shuffle: int | None = None) -> Problem:
    """Deceptive traps: a block of all ones scores its size, and any other scores more the fewer ones it has."""
    _check_blocks(length, block)
    scores = np.array([*range(block - 1, -1, -1), block])
    return bit_problem(
        "trap", lambda bits: row_sums(scores[_ones_in_blocks(bits, block)]), length, length, shuffle, block
    )


def hiff(length: int = 256, shuffle: int | None = None) -> Problem:
    """Watson's hierarchical if-and-only-if: each block of 1, 2, 4, ... bits scores its size if its bits agree."""
    check_whole("length", length, 1)
    if length & (length - 1):
        raise ValueError(f"HIFF's length must be a power of two, such as {2 ** length.bit_length()}.")

    def agreeing_blocks(bits: Array) -> Array:
        ones = bits.astype(np.int64, copy=False)
        total = np.full(bits.shape[:-1], length)
        for level in range(1, length.bit_length()):
            ones = ones[..., 0::2] + ones[..., 1::2]
            total = total + 2**level * (ones % 2**level == 0).sum(axis=-1)
        return total

    return bit_problem("hiff", agreeing_blocks, length, length * length.bit_length(), shuffle)


def nk_landscape(length: int = 100, k: int = 4, seed: int = 0, shuffle: int | None = None) -> Problem:
    """Kauffman's landscape: each bit adds a random whole number that depends on it and the k after it, in a ring."""
    check_whole("k", k, 1, 8)
    check_whole("length", length, k + 1, 100_000)
    tables = np.random.default_rng(seed).integers(0, 1000, (length, 2 ** (k + 1)))
    windows = (np.arange(length)[:, None] + np.arange(k + 1)) % length
    starts = np.arange(length) * 2 ** (k + 1)

    def contributions(bits: Array) -> Array:
        return row_sums(tables.take(starts + bits.take(windows, axis=-1) @ 2 ** np.arange(k, -1, -1)))

    return bit_problem("nk_landscape", contributions, length, _nk_optimum(tables, k), shuffle, tables)


def _nk_optimum(tables: Array, k: int) -> float:
    """Dynamic programming round the ring: the best total for each first k bits and each latest k bits."""
    best = np.where(np.eye(2**k), 0, -np.inf)
    for table in tables:
        best = (best.repeat(2, axis=1) + table).reshape(2**k, 2, 2**k).max(axis=1)
    return float(best.diagonal().max())
