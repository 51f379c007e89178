"""Schemata, and Holland's theorem about how they spread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..api.result import Generation
from ..binary.mutation import BitFlip
from ..binary.space import Bits, BitSpace
from ..core.arrays import Array
from ..core.crossover import NPoint
from ..core.population import Population
from ..core.selection import Roulette
from ..plots.style import BLUE, ORANGE, axes_or_new, whole_ticks
from ..tables import Table
from .steps import refuse_islands


@dataclass(frozen=True)
class Schema:
    """A pattern of 0, 1 and the wildcard *.

    >>> schema = Schema("***001*110")
    >>> schema.order, schema.defining_length
    (6, 6)
    """

    pattern: str

    def __post_init__(self) -> None:
        if not isinstance(self.pattern, str) or not self.pattern or set(self.pattern) - set("01*"):
            raise ValueError(f'A schema is written with 0, 1 and *, such as "1**0*"; not {self.pattern!r}.')

    @property
    def order(self) -> int:
        """The number of fixed positions."""
        return len(self.pattern) - self.pattern.count("*")

    @property
    def defining_length(self) -> int:
        """The distance from the first fixed position to the last."""
        return max(len(self.pattern.strip("*")) - 1, 0)

    def matches(self, strings: Any) -> Any:
        """Whether one string matches; or which do, of a list or a population."""
        if isinstance(strings, str):
            return bool(self.matches([strings])[0])
        genomes = Bits(len(self.pattern)).from_editable(strings.genomes if isinstance(strings, Population) else strings)
        fixed = [place for place, symbol in enumerate(self.pattern) if symbol != "*"]
        return (genomes[:, fixed] == [int(self.pattern[place]) for place in fixed]).all(axis=1)

    def fitness(self, population: Population) -> float:
        """The mean objective of the members that match; NaN if none does."""
        values = population.objective[self.matches(population)]
        return float(values.mean()) if len(values) else np.nan

    def survival(self, crossover_rate: float, per_bit_rate: float) -> float:
        """At least this share of copies comes whole through one-point crossover and mutation."""
        cut_inside = self.defining_length / max(len(self.pattern) - 1, 1)
        return (1 - crossover_rate * cut_inside) * (1 - per_bit_rate) ** self.order

    def bound(self, population: Population, crossover_rate: float = 0.0, per_bit_rate: float = 0.0) -> float:
        """The schema theorem, maximising under the roulette: the next generation expects at least
        count * (schema's fitness / mean fitness) * survival.
        """
        chances = Roulette().probabilities(population.objective)
        return self.expected(population, chances * len(population), crossover_rate, per_bit_rate)

    def expected(self, population: Population, copies: Array, crossover_rate: float, per_bit_rate: float) -> float:
        """The same under any selection, given the copies that each member expects."""
        return float(copies[self.matches(population)].sum()) * self.survival(crossover_rate, per_bit_rate)


class SchemaWatch:
    """For `watch=`: a schema's count in each generation, beside the theorem's bound from the one before."""

    def __init__(self, pattern: str) -> None:
        self.schema = Schema(pattern)
        self.rows: list[list[Any]] = []

    def check(self, evolution: Any) -> None:
        refuse_islands(evolution, "The schema theorem")
        space, algorithm = evolution.space, evolution.algorithm
        if not isinstance(space, BitSpace) or space.length != len(self.schema.pattern):
            raise ValueError(f"The schema needs one symbol for each bit, and this space has {space.length}.")
        canonical = (
            algorithm.crossover == NPoint(1) and type(algorithm.mutation) is BitFlip and algorithm.replacement is None
        )
        if (
            not canonical
            or not hasattr(algorithm.selection, "probabilities")
            or algorithm.improver
            or evolution.options.repair
        ):
            raise ValueError(
                "The schema theorem is about one-point crossover, bit flips and whole generations. Use algorithm=GA()."
            )

    def __call__(self, generation: Generation) -> None:
        algorithm: Any = generation.run.algorithm
        population, bound = generation.population, None
        if breeding := generation.breeding:
            copies = algorithm.selection.probabilities(breeding.fitness) * len(breeding.children)
            rate = algorithm.mutation.per_bit_rate
            rate = 1 / population.space.length if rate is None else rate
            bound = self.schema.expected(breeding.parents, copies, algorithm.crossover_rate, rate)
        count = int(self.schema.matches(population).sum())
        self.rows.append(
            [generation.number, bound, count, self.schema.fitness(population), float(population.objective.mean())]
        )

    @property
    def table(self) -> Table:
        note = "The bound is on the expected count, so a single run may fall below it."
        return Table(
            f"Schema {self.schema.pattern}", ["generation", "bound", "count", "schema fitness", "mean"], self.rows, note
        )

    def plot(self, axes: Any = None) -> Any:
        axes, table = axes_or_new(axes), self.table
        axes.plot(table["generation"], table["count"], "o-", color=BLUE, label="observed")
        axes.plot(
            table["generation"], np.array(table["bound"], dtype=float), "s--", color=ORANGE, label="the theorem's bound"
        )
        axes.set(xlabel="generation", ylabel="strings that match", title=table.title)
        whole_ticks(axes.xaxis)
        axes.legend()
        return axes
