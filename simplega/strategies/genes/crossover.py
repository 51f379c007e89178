"""Crossovers of whole genes: those that exchange them, and those that mix their values."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.checks import check_number, check_probability
from ...core.crossover import NPoint, Uniform
from ...core.encoding import GeneCoding, GeneSpace
from ...core.kernels import Array, after_odd_cuts, different_cuts
from ...core.run import Run
from ...core.space import Space
from ...permutations.crossover import mates_in
from .numbers import GeneOperator, moved


class GeneNPoint(NPoint):
    """`NPoint`, with cuts only between genes."""

    works_on = GeneSpace

    def check(self, space: Space) -> None:
        if isinstance(space, GeneSpace) and self.points >= (genes := len(space.coding.genes)):
            raise ValueError(f"{genes} gene(s) have no room for {self!r}. Use fewer points, or GeneUniform().")
        super().check(space)

    def draw(self, genomes: Array, run: Run[Any]) -> Array:
        return different_cuts(len(genomes) // 2, self.points, len(run.space.coding.genes), run.rng)

    def mask(self, choices: Array, space: Any) -> Array:
        return after_odd_cuts(choices, len(space.coding.genes)).repeat(space.coding.lengths, axis=1)

    def explain(self, choices: Array, index: int, space: Space) -> str:
        return super().explain(choices, index, space).replace("after", "after gene")


class GeneUniform(Uniform):
    """Exchange each gene on its own, with probability `swap_rate`."""

    works_on = GeneSpace

    def draw(self, genomes: Array, run: Run[Any]) -> Array:
        return (run.rng.random((len(genomes) // 2, len(run.space.coding.genes))) < self.swap_rate).view(np.uint8)

    def mask(self, choices: Array, space: Any) -> Array:
        return choices.repeat(space.coding.lengths, axis=1)

    def explain(self, choices: Array, index: int, space: Space) -> str:
        return "gene " + super().explain(choices, index, space)


class Mixing(GeneOperator):
    """Each child's gene is x + w * (y - x), where x is its own parent's and y the mate's."""

    parents = 2

    @abstractmethod
    def weights(self, pairs: int, genes: int, rng: np.random.Generator) -> Array:
        """w, with a row for each child."""

    def children(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        weights = self.weights(len(parents) // 2, len(coding.genes), rng)
        return moved(parents, weights * (mates_in(parents) - parents).astype(float), coding, rng)


@dataclass(frozen=True)
class Arithmetic(Mixing):
    """The children are (1 - w) x + w y and w x + (1 - w) y. Left out, `weight` is drawn from [0, 1] for each pair."""

    weight: float | None = None

    def __post_init__(self) -> None:
        check_number("Arithmetic's weight", 0 if self.weight is None else self.weight, 0, 1)

    def weights(self, pairs: int, genes: int, rng: np.random.Generator) -> Array:
        return (rng.random((pairs, 1)) if self.weight is None else np.full((pairs, 1), self.weight)).repeat(2, axis=0)


@dataclass(frozen=True)
class Blend(Mixing):
    """BLX-alpha (Eshelman and Schaffer 1993): any value between the parents', or `alpha` of their gap beyond."""

    alpha: float = 0.5

    def __post_init__(self) -> None:
        check_number("Blend's alpha", self.alpha, 0)

    def weights(self, pairs: int, genes: int, rng: np.random.Generator) -> Array:
        return rng.uniform(-self.alpha, 1 + self.alpha, (2 * pairs, genes))


@dataclass(frozen=True)
class SimulatedBinary(Mixing):
    """SBX (Deb and Agrawal 1995): the children keep their parents' mean, and lie beta times as far apart.

    beta is (2u)**(1 / (eta + 1)) for a uniform u below 1/2, and (2 - 2u)**(-1 / (eta + 1)) above.
    As in NSGA-II, each gene is crossed with probability `per_gene_rate`, and then either child gets either value.
    """

    eta: float = 15.0
    per_gene_rate: float = 0.5

    def __post_init__(self) -> None:
        check_number("SimulatedBinary's eta", self.eta, 0)
        check_probability("SimulatedBinary's per_gene_rate", self.per_gene_rate)

    def weights(self, pairs: int, genes: int, rng: np.random.Generator) -> Array:
        u, crossing, side = rng.random((3, pairs, genes))
        beta = np.where(u < 0.5, 2 * u, 1 / (2 - 2 * u)) ** (1 / (self.eta + 1))
        weights = (1 - np.where(side < 0.5, beta, -beta)) / 2
        return np.where(crossing < self.per_gene_rate, weights, 0).repeat(2, axis=0)
