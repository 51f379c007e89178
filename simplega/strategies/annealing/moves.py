"""The small changes that annealing tries, in a few kinds for each representation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...chromosomes.choice import Choice
from ...chromosomes.chromosome import twins_in
from ...chromosomes.keys import Key, keys_for, keys_in, with_orders
from ...core.bits import BitSpace
from ...core.encoding import GeneSpace
from ...core.kernels import Array
from ...core.space import Space
from ..differential import coarse_genes

#: A move edits a row in place, given three random numbers in [0, 1).
Move = Callable[[Array, float, float, float], None]
#: An ordered gene counts as this many neighbours at most, since its near values are the ones that matter.
NEAR_VALUES = 16
#: The longest run of items that is moved in one piece.
LONGEST_PIECE = 3


@dataclass
class Sweep:
    """The genes in a random order, each with the value that it starts from; and how many changes have been tried."""

    genes: Array | None = None
    firsts: Array | None = None
    tried: int = 0


class Moves:
    """They edit rows, which are the genomes themselves unless a subclass says otherwise."""

    kinds: list[Move]
    #: The positions in a row, and about how many rows one simple move can reach.
    length: int
    neighbourhood: int

    def rows(self, genomes: Array) -> Array:
        return genomes

    def genomes(self, rows: Array) -> Array:
        return rows


def moves_for(space: Space, sweep: Sweep, rng: np.random.Generator) -> Moves:
    if isinstance(space, GeneSpace) and keys_in(space.coding):
        return KeyMoves(space, GeneMoves(space, sweep, rng))
    return GeneMoves(space, sweep, rng) if isinstance(space, BitSpace) else OrderMoves(space.length)


def is_ordered(gene: object) -> bool:
    return not isinstance(gene, Choice) or gene.is_ordered


class GeneMoves(Moves):
    """A row is the genes' numbers. A raw bit is a gene with two values."""

    def __init__(self, space: BitSpace, sweep: Sweep, rng: np.random.Generator) -> None:
        self.sweep, self.rng = sweep, rng
        self.coding = coding = space.coding if isinstance(space, GeneSpace) else None
        self.sizes: list[int] = [last + 1 for last in coding.last.tolist()] if coding else [2] * space.length
        #: The genes that it changes.
        is_free = (
            coarse_genes(coding) if coding and coarse_genes(coding).any() else np.ones(len(self.sizes), dtype=bool)
        )
        if coding:  # Keys have moves of their own.
            is_free = is_free & [not isinstance(gene, Key) for gene in coding.genes]
        self.free = np.flatnonzero(is_free)
        self.length = len(self.free)
        self.ordered = [
            at for at in self.free.tolist() if coding and self.sizes[at] > 2 and is_ordered(coding.genes[at])
        ]
        capped = set(self.ordered)
        values = [min(self.sizes[at], NEAR_VALUES) if at in capped else self.sizes[at] for at in self.free.tolist()]
        self.neighbourhood = max(sum(values) - self.length, 1)
        groups = [each for each in twins_in(coding) if is_free[each[0]]] if coding else [self.free]
        self.twins = {gene: group for group in groups if len(group) > 1 for gene in group.tolist()}
        self.swappable = list(self.twins)
        self.kinds = [self.change, self.jump]
        if self.twins:
            self.kinds.append(self.swap)
        if any(self.sizes[gene] > 2 for gene in self.twins):
            self.kinds.append(self.merge)
        if self.ordered:
            self.kinds.append(self.creep)

    def rows(self, genomes: Array) -> Array:
        return self.coding.numbers(genomes) if self.coding else genomes

    def genomes(self, rows: Array) -> Array:
        return self.coding.genomes(rows) if self.coding else rows

    def change(self, row: Array, *_: float) -> None:
        """Each gene in turn takes its next value, so nothing is tried twice before everything has been tried once."""
        sweep = self.sweep
        if sweep.genes is None or sweep.firsts is None or sweep.tried >= self.neighbourhood + self.length:
            sweep.genes, sweep.firsts, sweep.tried = self.rng.permutation(self.free), self.rng.random(self.length), 0
        lap, place = divmod(sweep.tried, self.length)
        sweep.tried += 1
        gene = sweep.genes.item(place)
        size = self.sizes[gene]
        value = (int(sweep.firsts.item(place) * size) + lap) % size
        row[gene] = value if value != row[gene] else (value + 1) % size

    def jump(self, row: Array, luck: float, *_: float) -> None:
        """Two genes or more change at once; many, now and then (Doerr et al. 2017)."""
        count = min(int(2 / (1 - luck)), self.length // 2 + 1)
        for where, what in self.rng.random((count, 2)).tolist():
            size = self.sizes[gene := self.free.item(int(where * self.length))]
            row[gene] = (int(row[gene]) + 1 + int(what * (size - 1))) % size

    def swap(self, row: Array, where: float, other: float, luck: float) -> None:
        """Two genes of one variable trade different values."""
        gene = self.swappable[int(where * len(self.swappable))]
        twins = self.twins[gene]
        if not len(different := twins[row[twins] != row[gene]]):
            return self.jump(row, luck)
        partner = different[int(other * len(different))]
        row[gene], row[partner] = row[partner], row[gene]

    def merge(self, row: Array, where: float, other: float, luck: float) -> None:
        """A gene gives up its variable's rarest value for another that is in use, as a bin is emptied."""
        twins = self.twins[self.swappable[int(where * len(self.swappable))]]
        values, counts = np.unique(row[twins], return_counts=True)
        if len(values) == 1:
            return self.jump(row, luck)
        is_rarest = row[twins] == values[(counts + self.rng.random(len(counts))).argmin()]
        leaving, staying = twins[is_rarest], twins[~is_rarest]
        row[leaving[int(luck * len(leaving))]] = row[staying[int(other * len(staying))]]

    def creep(self, row: Array, where: float, reach: float, way: float) -> None:
        """An ordered gene moves up or down; mostly by one, but by any order of magnitude."""
        gene = self.ordered[int(where * len(self.ordered))]
        size, value = self.sizes[gene], int(row[gene])
        step = int((size / 2) ** reach**2) * (1 if way < 0.5 else -1)
        row[gene] = value + step if 0 <= value + step < size else min(max(value - step, 0), size - 1)


class OrderMoves(Moves):
    def __init__(self, length: int) -> None:
        self.length = length
        self.neighbourhood = self.length * (self.length - 1) // 2
        self.kinds = [self.swap, self.reverse, self.shift]

    def _ends(self, one: float, other: float) -> list[int]:
        first = int(one * self.length)
        return sorted([first, (first + 1 + int(other * (self.length - 1))) % self.length])

    def swap(self, row: Array, one: float, other: float, _: float) -> None:
        first, last = self._ends(one, other)
        row[first], row[last] = row[last], row[first]

    def reverse(self, row: Array, one: float, other: float, _: float) -> None:
        first, last = self._ends(one, other)
        row[first : last + 1] = row[first : last + 1][::-1].copy()

    def shift(self, row: Array, one: float, other: float, luck: float) -> None:
        """A few items go from one end of a stretch to the other."""
        first, last = self._ends(one, other)
        size, forwards = divmod(int(luck * 2 * LONGEST_PIECE), 2)
        size = min(size + 1, last - first)
        cut = first + size if forwards else last + 1 - size
        row[first : last + 1] = np.concatenate([row[cut : last + 1], row[first:cut]])


class KeyMoves(Moves):
    """For orders among genes. A row holds each order in place of its keys, so that the moves for orders work on it."""

    def __init__(self, space: GeneSpace, others: GeneMoves) -> None:
        self.coding, self.places = space.coding, keys_in(space.coding)
        orders = [OrderMoves(at.stop - at.start) for at in self.places]
        #: An entry for each item, so that a long order is moved more often.
        self.items = [(at, moves) for at, moves in zip(self.places, orders) for _ in range(moves.length)]
        self.kinds: list[Move] = [partial(self.reorder, kind) for kind in range(len(orders[0].kinds))]
        self.kinds += others.kinds if others.length else []
        self.length = len(self.items) + others.length
        self.neighbourhood = sum(moves.neighbourhood for moves in [*orders, others])

    def rows(self, genomes: Array) -> Array:
        return with_orders(genomes, self.coding)

    def genomes(self, rows: Array) -> Array:
        numbers = rows.copy()
        for at in self.places:
            numbers[:, at] = keys_for(rows[:, at], self.coding.genes[at.start])
        return self.coding.genomes(numbers)

    def reorder(self, kind: int, row: Array, where: float, other: float, luck: float) -> None:
        item, one = divmod(where * len(self.items), 1)
        at, moves = self.items[int(item)]
        moves.kinds[kind](row[at], one, other, luck)
