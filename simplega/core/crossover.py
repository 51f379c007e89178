"""Crossover for chromosomes of fixed length: two parents exchange some of their positions."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from .checks import check_probability, check_whole
from .kernels import Array, after_odd_cuts, coin_flips, different_cuts, exchange
from .run import Run, SpaceT
from .space import Space
from .variation import Operator


class MaskCrossover(Operator[SpaceT]):
    """Each child has its mate's symbol where a mask has 1, and its own parent's elsewhere."""

    parents = 2

    @abstractmethod
    def mask(self, choices: Array, space: SpaceT) -> Array:
        """One row for each pair."""

    def apply(self, genomes: Array, choices: Array, space: SpaceT) -> Array:
        mothers, fathers = genomes[0::2], genomes[1::2]
        exchange(mothers, fathers, space.on_columns(self.mask(choices, space)))
        return genomes

    def check(self, space: Space) -> None:
        super().check(space)
        if not space.has_free_positions:
            raise ValueError(f"{self!r} would lose items of an order. Use OrderCrossover() or PartiallyMapped().")
        if not space.length:
            raise ValueError(f"{self!r} needs chromosomes of fixed length. Leave it out to get this space's own.")


@dataclass(frozen=True)
class NPoint(MaskCrossover[Space]):
    """Cut both parents at the same `points` places, and exchange every second piece.

    One point, cutting after position k, gives mother[:k] + father[k:] and father[:k] + mother[k:].

    >>> from simplega.core.bits import Bits
    >>> parents = np.array([[0, 1, 1, 0, 1], [1, 1, 0, 0, 0]])
    >>> NPoint(1).apply(parents, choices=np.array([[4]]), space=Bits(5))
    array([[0, 1, 1, 0, 0],
           [1, 1, 0, 0, 1]])
    """

    points: int = 1

    def __post_init__(self) -> None:
        check_whole("The number of crossover points", self.points, 1)

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        pairs = len(genomes) // 2
        return different_cuts(pairs, self.points, run.space.length, run.rng)

    def mask(self, choices: Array, space: Space) -> Array:
        """The sides change at each cut. With one cut, that is `position >= cut`."""
        return after_odd_cuts(choices, space.length)

    def explain(self, choices: Array, index: int, space: Space) -> str:
        return "cut after " + ", ".join(map(str, sorted(choices[index // 2])))

    def check(self, space: Space) -> None:
        super().check(space)
        if self.points >= space.length:
            raise ValueError(f"A length of {space.length} has no room for {self!r}. Use fewer points, or Uniform().")


@dataclass(frozen=True)
class Uniform(MaskCrossover[Space]):
    """Exchange each position on its own, with probability `swap_rate`.

    >>> from simplega.core.bits import Bits
    >>> parents = np.array([[0, 0, 0, 0], [1, 1, 1, 1]])
    >>> Uniform().apply(parents, choices=np.array([[1, 0, 0, 1]]), space=Bits(4))
    array([[1, 0, 0, 1],
           [0, 1, 1, 0]])
    """

    swap_rate: float = 0.5

    def __post_init__(self) -> None:
        check_probability("Uniform's swap_rate", self.swap_rate)

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        shape = (len(genomes) // 2, run.space.length)
        if self.swap_rate == 0.5:
            return coin_flips(shape, run.rng)
        return (run.rng.random(shape, dtype=np.float32) < self.swap_rate).astype(np.uint8)

    def mask(self, choices: Array, space: Space) -> Array:
        return choices

    def explain(self, choices: Array, index: int, space: Space) -> str:
        return "mask " + "".join(map(str, choices[index // 2].tolist()))
