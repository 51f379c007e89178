"""Crossovers for orders. The examples are those of Michalewicz (1996), counting items from 0."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.kernels import Array, different_cuts
from ..core.run import Run
from ..core.space import Space
from ..core.variation import Operator
from .space import Permutation, flat, places_of


class OrderOperator(Operator[Permutation]):
    works_on = Permutation

    def check(self, space: Space) -> None:
        if any(getattr(space, "holds_order", ())):
            raise ValueError(
                f"{self!r} needs one Permutation alone. Beside other variables an order is coded as genes: use "
                "GeneNPoint() and GeneSwap(), which are gene-point and gene-swap in a command, or leave both out."
            )
        super().check(space)


def mates_in(pairs: Array) -> Array:
    """Rows 1, 0, 3, 2, ...: each one's mate in its place."""
    return pairs[np.arange(len(pairs)) ^ 1]


class SegmentCrossover(OrderOperator):
    """Its choices are two cuts for each pair. A cut after 0 items, or after all, is at an end."""

    parents = 2

    def draw(self, genomes: Array, run: Run[Permutation]) -> Array:
        return np.sort(different_cuts(len(genomes) // 2, 2, run.space.length + 2, run.rng) - 1, axis=1)

    def explain(self, choices: Array, index: int, space: Permutation) -> str:
        return "cut after {}, {}".format(*choices[index // 2])


def between(cuts: Array, length: int) -> Array:
    """For each child, which positions lie between its pair's cuts."""
    start, stop = cuts.repeat(2, axis=0).T[:, :, None]
    positions = np.arange(length)
    return (start <= positions) & (positions < stop)


@dataclass(frozen=True)
class OrderCrossover(SegmentCrossover):
    """OX (Davis 1985): keep a segment; from its end on and round, fill in the other items in the mate's order.

    >>> parents = np.array([[0, 1, 2, 3, 4, 5, 6, 7, 8], [3, 4, 1, 0, 7, 6, 5, 8, 2]])
    >>> OrderCrossover().apply(parents, np.array([[3, 7]]), Permutation(9))
    array([[1, 0, 7, 3, 4, 5, 6, 8, 2],
           [2, 3, 4, 0, 7, 6, 5, 8, 1]])
    """

    def apply(self, genomes: Array, choices: Array, space: Permutation) -> Array:
        length = space.length
        in_segment = between(choices, length)
        is_kept = np.empty(genomes.size, dtype=bool)
        is_kept[flat(genomes)] = in_segment
        from_the_cut = flat((np.arange(length) + choices[:, 1:].repeat(2, axis=0)) % length)
        offered = mates_in(genomes).take(from_the_cut)
        children = genomes.copy()
        children.ravel()[from_the_cut[~in_segment.take(from_the_cut)]] = offered[~is_kept.take(flat(offered))]
        return children


@dataclass(frozen=True)
class PartiallyMapped(SegmentCrossover):
    """PMX (Goldberg and Lingle 1985): take the mate's segment. A repeated item becomes the one that it displaced.

    >>> parents = np.array([[0, 1, 2, 3, 4, 5, 6, 7, 8], [3, 4, 1, 0, 7, 6, 5, 8, 2]])
    >>> PartiallyMapped().apply(parents, np.array([[3, 7]]), Permutation(9))
    array([[3, 1, 2, 0, 7, 6, 5, 4, 8],
           [0, 7, 1, 3, 4, 5, 6, 8, 2]])
    """

    def apply(self, genomes: Array, choices: Array, space: Permutation) -> Array:
        in_segment, mates = between(choices, space.length), mates_in(genomes)
        place_in_mate = places_of(mates)
        children = np.where(in_segment, mates, genomes)
        rows, columns = np.nonzero(~in_segment)
        while len(rows):
            places = place_in_mate[rows, children[rows, columns]]
            repeated = in_segment[rows, places]
            rows, columns = rows[repeated], columns[repeated]
            children[rows, columns] = genomes[rows, places[repeated]]
        return children


@dataclass(frozen=True)
class CycleCrossover(OrderOperator):
    """CX (Oliver et al. 1987): keep the cycle through the first difference, and take the rest from the mate.

    >>> parents = np.array([[0, 1, 2, 3, 4, 5, 6, 7, 8], [3, 0, 1, 7, 6, 5, 8, 2, 4]])
    >>> CycleCrossover().apply(parents, None, Permutation(9))
    array([[0, 1, 2, 3, 6, 5, 8, 7, 4],
           [3, 0, 1, 7, 4, 5, 6, 2, 8]])
    """

    parents = 2

    def draw(self, genomes: Array, run: Run[Permutation]) -> None:
        return None

    def apply(self, genomes: Array, choices: None, space: Permutation) -> Array:
        mates, places = mates_in(genomes), places_of(genomes)
        in_cycle = np.zeros(genomes.shape, dtype=bool)
        rows = np.arange(len(genomes))
        position = (genomes != mates).argmax(axis=1)
        while not in_cycle[rows, position].all():
            in_cycle[rows, position] = True
            position = places[rows, mates[rows, position]]
        return np.where(in_cycle, genomes, mates)


@dataclass(frozen=True)
class EdgeCrossover(OrderOperator):
    """ERX (Whitley et al. 1989): go on to the neighbour, in either parent, that has the fewest neighbours left.

    A child starts at its own parent's first item. Its choices are a random number for each item, which breaks ties.
    """

    parents = 2

    def draw(self, genomes: Array, run: Run[Permutation]) -> Array:
        return run.rng.random((len(genomes), run.space.length))

    def apply(self, genomes: Array, choices: Array, space: Permutation) -> Array:
        families = zip(genomes.tolist(), mates_in(genomes).tolist(), choices.tolist())
        return np.array([_along_edges(*family) for family in families], dtype=genomes.dtype)


def _along_edges(own: list[int], mate: list[int], luck: list[float]) -> list[int]:
    neighbours: dict[int, set[int]] = {item: set() for item in own}
    for tour in (own, mate):
        for before, after in zip(tour, tour[1:] + tour[:1]):
            neighbours[before].add(after)
            neighbours[after].add(before)
    child = [own[0]]
    while len(child) < len(own):
        reachable = neighbours.pop(child[-1])
        for item in reachable:
            neighbours[item].discard(child[-1])
        if reachable:
            child.append(min(reachable, key=lambda item: (len(neighbours[item]), luck[item])))
        else:
            child.append(min(neighbours, key=luck.__getitem__))
    return child
