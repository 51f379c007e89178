"""Functions of raw bits, all maximised.

With `shuffle=seed`, the positions are put in a random order, which scatters each block along the string.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..binary.space import Bits
from ..core.arrays import Array, row_sums
from ..core.checks import check_whole
from .problem import Problem, ready_made


def bit_problem(
    name: str, function: Callable[[Array], Array], length: int, optimum: float | None, shuffle: int | None
) -> Problem:
    space = Bits(length)
    if shuffle is None:
        return ready_made(name, function, space, "maximize", optimum=optimum)
    order = np.random.default_rng(shuffle).permutation(length)

    def shuffled(bits: Array) -> Array:
        return function(bits.take(order, axis=-1))

    return ready_made(name, shuffled, space, "maximize", optimum=optimum)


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

    return bit_problem("royal_road", complete_blocks, length, length, shuffle)
