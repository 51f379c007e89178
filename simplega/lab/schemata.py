"""Schemata, and Holland's theorem about how they spread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.bits import Bits, BitSpace
from ..core.crossover import NPoint
from ..core.kernels import Array
from ..core.mutation import BitFlip
from ..core.population import Population
from ..core.selection import Roulette, Selection
from ..plots.style import BLUE, ORANGE, axes_or_new, whole_ticks
from ..running.result import Generation
from ..running.setup import Setup
from ..running.watching import Watcher
from ..strategies.algorithm import GA
from ..tables.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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


class SchemaWatch(Watcher):
    """For `watch=`: a schema's count in each generation, beside the theorem's bound from the one before."""

    def __init__(self, pattern: str) -> None:
        self.schema = Schema(pattern)
        self.rows: list[list[Any]] = []

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self.rows = []
        space, selection = setup.space, setup.parts[0].selection
        if not isinstance(space, BitSpace) or space.length != len(self.schema.pattern):
            raise ValueError(f"The schema needs one symbol for each bit, and this space has {space.length}.")
        assert isinstance(setup.algorithm, GA)
        settings = setup.algorithm.given()
        crossover, mutation = settings.get("crossover"), settings.get("mutation") or BitFlip(0)
        is_canonical = crossover in (NPoint(1), None) and isinstance(mutation, BitFlip)
        has_more = settings.keys() & {"variation", "replacement", "improver"} or setup.repair
        if not is_canonical or has_more or not isinstance(selection, Selection):
            raise ValueError(
                "The schema theorem is about one-point crossover, bit flips and whole generations. Use algorithm=GA()."
            )
        self.selection = selection
        self.crossover_rate = settings["crossover_rate"] if crossover else 0.0
        self.per_bit_rate = 1 / space.length if mutation.per_bit_rate is None else mutation.per_bit_rate

    def __call__(self, generation: Generation) -> None:
        population = generation.population
        bound = None
        if breeding := generation.breeding:
            copies = self.selection.probabilities(breeding.fitness) * len(breeding.children)
            bound = self.schema.expected(breeding.parents, copies, self.crossover_rate, self.per_bit_rate)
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

    def plot(self, axes: Axes | None = None) -> Axes:
        axes = axes_or_new(axes)
        table = self.table
        axes.plot(table["generation"], table["count"], "o-", color=BLUE, label="observed")
        axes.plot(
            table["generation"], np.array(table["bound"], dtype=float), "s--", color=ORANGE, label="the theorem's bound"
        )
        axes.set(xlabel="generation", ylabel="strings that match", title=table.title)
        whole_ticks(axes.xaxis)
        axes.legend()
        return axes
