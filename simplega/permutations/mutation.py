"""Mutations for orders. Each chromosome is mutated once, with probability `rate`, at two different positions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..core.checks import check_probability
from ..core.kernels import Array, random_below
from ..core.run import Run
from ..core.variation import Chance, Step
from .crossover import OrderOperator
from .space import Permutation, flat


@dataclass(frozen=True)
class OrderMutation(OrderOperator):
    rate: float = 1.0
    #: What it does, in words.
    deed: ClassVar[str]

    def __post_init__(self) -> None:
        check_probability(f"{type(self).__name__}'s rate", self.rate)

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        return Chance(self, self.rate).assign(pool_size, rng)

    def draw(self, genomes: Array, run: Run[Permutation]) -> Array:
        length = run.space.length
        first = random_below(length, len(genomes), run.rng)
        return np.column_stack([first, (first + 1 + random_below(length - 1, len(genomes), run.rng)) % length])

    def explain(self, choices: Array, index: int, space: Permutation) -> str:
        ends = choices[index, :2] + 1
        return self.deed.format(*ends, first=min(ends), last=max(ends))

    def chosen(self, choices: Array, space: Permutation) -> Array:
        """For a picture of it: which positions of each child hold the items that were chosen."""
        return _stretch(choices, space.length)[1]


def _stretch(choices: Array, length: int) -> tuple[Array, Array]:
    """The positions, and for each row which of them lie from one chosen position to the other."""
    positions = np.arange(length)
    ends = np.sort(choices[:, :2], axis=1)
    return positions, (ends[:, :1] <= positions) & (positions <= ends[:, 1:])


class SwapMutation(OrderMutation):
    """Two items trade places.

    >>> SwapMutation().apply(np.array([[0, 1, 2, 3, 4, 5]]), np.array([[1, 4]]), Permutation(6))
    array([[0, 4, 2, 3, 1, 5]])
    """

    deed = "swap positions {first} and {last}"

    def chosen(self, choices: Array, space: Permutation) -> Array:
        return (np.arange(space.length) == choices[:, :, None]).any(axis=1)

    def apply(self, genomes: Array, choices: Array, space: Permutation) -> Array:
        rows = np.arange(len(genomes))[:, None]
        genomes[rows, choices] = genomes[rows, choices[:, ::-1]]
        return genomes


class InsertMutation(OrderMutation):
    """The item at the first position moves to the second, and those between shift along.

    >>> InsertMutation().apply(np.array([[0, 1, 2, 3, 4, 5]]), np.array([[4, 2]]), Permutation(6))
    array([[0, 1, 4, 2, 3, 5]])
    """

    deed = "move position {} to {}"

    def chosen(self, choices: Array, space: Permutation) -> Array:
        return np.arange(space.length) == choices[:, 1:]

    def apply(self, genomes: Array, choices: Array, space: Permutation) -> Array:
        positions, within = _stretch(choices, space.length)
        origin, goal = choices.T[:, :, None]
        sources = np.where(within, positions + np.sign(goal - origin), positions)
        return genomes.take(flat(np.where(positions == goal, origin, sources)))


class InversionMutation(OrderMutation):
    """A stretch is reversed. In a tour, that changes only two joins.

    >>> InversionMutation().apply(np.array([[0, 1, 2, 3, 4, 5]]), np.array([[1, 4]]), Permutation(6))
    array([[0, 4, 3, 2, 1, 5]])
    """

    deed = "reverse positions {first} to {last}"

    def apply(self, genomes: Array, choices: Array, space: Permutation) -> Array:
        positions, within = _stretch(choices, space.length)
        return genomes.take(flat(np.where(within, choices.sum(axis=1, keepdims=True) - positions, positions)))


class ScrambleMutation(OrderMutation):
    """A stretch is shuffled. Its choices are the two ends, and then a random order of all the positions."""

    deed = "shuffle positions {first} to {last}"

    def draw(self, genomes: Array, run: Run[Permutation]) -> Array:
        return np.hstack([super().draw(genomes, run), run.space.random(len(genomes), run.rng)])

    def apply(self, genomes: Array, choices: Array, space: Permutation) -> Array:
        _, within = _stretch(choices, space.length)
        shuffled = flat(choices[:, 2:])
        genomes[within] = genomes.take(shuffled[within.take(shuffled)])
        return genomes
