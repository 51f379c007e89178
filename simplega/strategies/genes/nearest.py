"""From the values that a user's operator returns, back to the genes' numbers."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from ...chromosomes.chromosome import Chromosome
from ...chromosomes.keys import RandomKeys, orders_of
from ...core.checks import is_number
from ...core.encoding import GeneCoding, GeneSpace, Integer, Variable
from ...core.kernels import Array
from ...core.reals import DEFAULT_REAL_BITS, Real

#: Floats add and scale whole numbers below this with no error that rounding does not remove.
EXACT_INTEGERS = 2**48


def numbers_after(space: GeneSpace, numbers: Array, parents: Sequence[Any], children: Sequence[Any]) -> Array:
    """From the parents' `numbers`, the children's. Only a value that has changed is coded again."""
    if isinstance(space, RandomKeys):
        keys = space.numbers_of(children)
        return np.where((orders_of(keys) == orders_of(numbers)).all(axis=1, keepdims=True), numbers, keys)
    if not isinstance(space, Chromosome):
        return _of_genes(space.coding, numbers, [[each] for each in parents], [[each] for each in children])
    before, after = [*map(space.split, parents)], [*map(space.split, children)]
    if space.is_flat:
        return _of_genes(space.coding, numbers, before, after)
    blocks = [
        numbers_after(part if isinstance(part, GeneSpace) else Chromosome(part), np.c_[numbers[:, at]], old, new)
        for part, at, old, new in zip(space.parts, space.columns, zip(*before), zip(*after))
    ]
    return np.hstack(blocks)


def _of_genes(coding: GeneCoding, numbers: Array, before: Sequence[Any], after: Sequence[Any]) -> Array:
    """`before` and `after` have a row of values for each individual. Plain numbers are coded all at once."""
    with suppress(ValueError):  # Rows of other things may make no matrix.
        if (grids := _even_grids(coding)) is not None and _are_numbers(values := np.array(after), numbers.shape):
            low, high, is_whole = grids
            places = np.clip(np.where(is_whole, np.rint(values), values), low, high)
            nearest = np.rint((places - low) / (high - low) * coding.last).astype(numbers.dtype)
            return np.where(values == np.array(before), numbers, nearest)
    numbers = numbers.copy()
    for row, (olds, news) in enumerate(zip(before, after)):
        for at, (old, new) in enumerate(zip(olds, news)):
            if not _is_same(old, new):
                numbers[row, at] = _nearest(coding.genes[at], new)
    return numbers


def _are_numbers(values: Array, shape: tuple[int, ...]) -> bool:
    return values.shape == shape and values.dtype.kind in "iuf" and not np.isnan(values).any()


@lru_cache(maxsize=256)
def _even_grids(coding: GeneCoding) -> Array | None:
    """The genes' lows, their highs and which are whole; if each is an even grid that floats can count along."""
    grids: list[tuple[float, float, bool]] = []
    for gene in coding.genes:
        if isinstance(gene, Integer) and -EXACT_INTEGERS < gene.low < gene.high < EXACT_INTEGERS:
            grids.append((gene.low, gene.high, True))
        elif isinstance(gene, Real) and not (gene.log or gene.step) and gene.length <= DEFAULT_REAL_BITS:
            grids.append((gene.low, gene.high, False))
        else:
            return None
    return np.array(grids, dtype=float).T


def _is_same(old: Any, new: Any) -> bool:
    if isinstance(old, int | float | np.number) and isinstance(new, int | float | np.number):
        return bool(old == new)
    return old is new or np.array_equal(old, new)


def _nearest(gene: Variable, value: Any) -> int:
    if isinstance(gene, Real | Integer) and is_number(value) and value == value:
        value = min(max(value, gene.low), gene.high)
        value = round(value) if isinstance(gene, Integer) else value
    return gene.numbers_of([value])[0]
