"""The island model: several populations take turns on the one loop, and now and then trade their best."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .algorithm import GA
from .arrays import fittest
from .checks import check_name, check_whole
from .loop import canonical_loop
from .population import Population, join
from .run import Run


@dataclass(frozen=True)
class Islands:
    """`count` populations, each run by `algorithm` and as large as it says.

    Every `every` generations, copies of each island's `migrants` fittest replace the least fit
    on the next island (a "ring") or on all the others ("full").
    """

    algorithm: GA | None = None
    count: int = 4
    every: int = 10
    migrants: int = 1
    topology: str = "ring"

    def __post_init__(self) -> None:
        if not isinstance(self.algorithm, GA | None):
            raise TypeError(f"Islands takes a GA(...) first, not {self.algorithm!r}.")
        check_whole("The count of islands", self.count, 2, 10_000)
        check_whole("Islands' every", self.every, 1)
        check_whole("Islands' migrants", self.migrants)
        check_name("topology", self.topology, ["ring", "full"])

    def running(self, algorithm: GA) -> Islands:
        arrivals = self.migrants * len(self._sources(0))
        if arrivals >= (algorithm.population_size or 0):
            raise ValueError(f"{arrivals} arrivals would replace a whole island. Send fewer migrants.")
        return replace(self, algorithm=algorithm)

    def _sources(self, island: int) -> list[int]:
        return [(island - back) % self.count for back in range(1, 2 if self.topology == "ring" else self.count)]

    def loop(self, run: Run) -> Iterator[None]:
        """Between turns, `run.population` is all the islands in a row."""
        step = canonical_loop(run)
        while True:
            everyone, memories = run.population, run.memory.get("islands", [{}] * self.count)
            migrating = self.migrants and run.generation % self.every == 0
            islands, remembered = [], []
            try:
                for members, memory in zip(np.arange(len(everyone)).reshape(self.count, -1), memories):
                    run.population, run.memory = everyone.take(members), dict(memory)
                    next(step)
                    order = fittest(run.fitness_of(run.population), run.size) if migrating else None
                    islands.append(run.population if order is None else run.population.take(order))
                    remembered.append(run.memory)
            finally:
                run.population = everyone  # An unfinished generation changes nothing.
            run.population = join(self._migrated(islands) if migrating else islands)
            run.memory = {"islands": remembered}
            yield None

    def _migrated(self, islands: list[Population]) -> list[Population]:
        """Each island is in order of fitness."""
        leaving = [island.take(np.arange(self.migrants)) for island in islands]
        arriving = [join([leaving[source] for source in self._sources(number)]) for number in range(self.count)]
        return [island.replaced(np.arange(-len(new), 0), new) for island, new in zip(islands, arriving)]
