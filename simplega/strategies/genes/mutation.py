"""Mutations of whole genes. A gene changes with probability `per_gene_rate`; by default one in a chromosome."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from ...chromosomes.chromosome import twins_in
from ...core.checks import check_number, check_probability, check_whole
from ...core.encoding import GeneCoding, GeneSpace
from ...core.kernels import Array, random_below
from ...core.space import Space
from .numbers import GeneOperator, moved


@dataclass(frozen=True)
class GeneMutation(GeneOperator):
    per_gene_rate: float | None = None

    def __post_init__(self) -> None:
        if self.per_gene_rate is not None:
            check_probability(f"{type(self).__name__}'s per_gene_rate", self.per_gene_rate)

    @abstractmethod
    def mutants(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        """What each gene becomes, if it is one that changes."""

    def children(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        rate = 1 / len(coding.genes) if self.per_gene_rate is None else self.per_gene_rate
        return np.where(rng.random(parents.shape) < rate, self.mutants(parents, coding, rng), parents)


class RandomReset(GeneMutation):
    """The gene takes any of its values, each as likely as the others."""

    def mutants(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        return coding.numbers(coding.random(len(parents), rng))


@dataclass(frozen=True)
class Creep(GeneMutation):
    """The gene moves up or down by 1 to `reach` places in its list of values, and stops at the ends."""

    reach: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_whole("Creep's reach", self.reach, 1)

    def mutants(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        steps = rng.choice([-1.0, 1.0], parents.shape) * (1 + random_below(self.reach, parents.shape, rng))
        return moved(parents, steps, coding, rng)


@dataclass(frozen=True)
class Gaussian(GeneMutation):
    """x + N(0, `deviation` * (high - low)), stopped at the ends."""

    deviation: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("Gaussian's deviation, a share of the range,", self.deviation, 0)

    def mutants(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        return moved(parents, rng.normal(0, self.deviation, parents.shape) * coding.last.astype(float), coding, rng)


@dataclass(frozen=True)
class Polynomial(GeneMutation):
    """Deb and Goyal (1996): x + d * (high - low), where d in [-1, 1] has a density proportional to (1 - |d|)**eta."""

    eta: float = 20.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("Polynomial's eta", self.eta, 0)

    def mutants(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        u = rng.uniform(-1, 1, parents.shape)
        d = np.sign(u) * (1 - np.abs(u) ** (1 / (self.eta + 1)))
        return moved(parents, d * coding.last.astype(float), coding, rng)


@dataclass(frozen=True)
class GeneSwap(GeneOperator):
    """Two genes of the same variable trade values, in every chromosome. For fewer, write `Chance(GeneSwap(), rate)`."""

    def check(self, space: Space) -> None:
        super().check(space)
        if isinstance(space, GeneSpace) and not any(len(twins) > 1 for twins in twins_in(space.coding)):
            raise ValueError("GeneSwap needs two genes of the same variable, as in [Choice(...)] * 8. Leave it out.")

    def children(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        groups = [twins for twins in twins_in(coding) if len(twins) > 1]
        sizes = np.array([len(twins) for twins in groups])
        group = rng.choice(len(groups), len(parents), p=sizes / sizes.sum())
        first = random_below(sizes[group], len(parents), rng)
        second = (first + 1 + random_below(sizes[group] - 1, len(parents), rng)) % sizes[group]
        one, other = np.concatenate(groups)[(sizes.cumsum() - sizes)[group] + [first, second]]
        rows = np.arange(len(parents))
        children = parents.copy()
        children[rows, one] = parents[rows, other]
        children[rows, other] = parents[rows, one]
        return children
