"""The island model: several populations take turns on the one loop, and now and then trade their best."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..core.checks import check_name, check_whole
from ..core.kernels import fittest
from ..core.loop import Breeding
from ..core.population import Population, join
from ..core.run import Learner, new_state
from ..core.space import Space
from .algorithm import GA, MAX_POPULATION, MAX_POSITIONS, Parts

#: The loop, given all its arguments but those of the algorithm.
Loop = Callable[..., Iterator[tuple[Population, Breeding | None]]]


@dataclass
class Census:
    #: Where each island but the last ends in the row of all. A restart may make one larger than the others.
    ends: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Islands(Learner[Census]):
    """`count` populations, each run by `algorithm` and as large as it says.

    Every `every` generations, copies of each island's `migrants` fittest replace the least fit
    on the next island (a "ring") or on all the others ("full").
    """

    algorithm: GA | None = None
    count: int = 4
    every: int = 10
    migrants: int = 1
    topology: str = "ring"
    state: Census = new_state(Census)

    def __post_init__(self) -> None:
        if not isinstance(self.algorithm, GA | None):
            raise TypeError(f"Islands takes a GA(...) first, not {self.algorithm!r}.")
        check_whole("The count of islands", self.count, 2, 10_000)
        check_whole("Islands' every", self.every, 1)
        check_whole("Islands' migrants", self.migrants)
        check_name("topology", self.topology, ["ring", "full"])

    def names(self) -> list[str]:
        return ["Islands", *(self.algorithm.names() if self.algorithm else ())]

    def populations(self, space: Space, constrained: bool) -> list[Parts]:
        """The loop's arguments for each island. The limits on size hold for all of them together."""
        assert self.algorithm
        size, arrivals = self.algorithm.parts(space, constrained).size, self.migrants * len(self._sources(0))
        if arrivals >= size:
            raise ValueError(f"{arrivals} arrivals would replace a whole island. Send fewer migrants.")
        check_whole("The individuals on all islands", self.count * size, 1, MAX_POPULATION)
        check_whole("Their count times the chromosome's length", self.count * size * space.length, 0, MAX_POSITIONS)
        return [self.algorithm.parts(space, constrained) for _ in range(self.count)]

    def _sources(self, island: int) -> list[int]:
        return [(island - back) % self.count for back in range(1, 2 if self.topology == "ring" else self.count)]

    def generations(
        self, loop: Loop, parts: Sequence[Parts], resume: tuple[int, Population] | None
    ) -> Iterator[tuple[Population, Breeding | None]]:
        """Each island takes one turn of the loop. The population that is yielded is all of them in a row."""
        generation, everyone = resume or (0, None)
        if everyone is None:
            everyone, _ = next(loop(**parts[0]._replace(size=self.count * parts[0].size)._asdict()))
            yield everyone, None
        while True:
            islands = []
            migrating = self.migrants and (generation + 1) % self.every == 0
            for members, own in zip(np.array_split(np.arange(len(everyone)), self.state.ends or self.count), parts):
                island, breeding = next(loop(**own._asdict(), resume=(generation, everyone.take(members))))
                if migrating and breeding:
                    island = island.take(fittest(breeding.run.fitness_of(island), len(island)))
                islands.append(island)
            generation += 1
            self.state.ends = np.cumsum([*map(len, islands[:-1])]).tolist()
            everyone = join(self._migrated(islands) if migrating else islands)
            yield everyone, None

    def _migrated(self, islands: list[Population]) -> list[Population]:
        """Each island is in order of fitness."""
        leaving = [island.take(np.arange(self.migrants)) for island in islands]
        arriving = [join([leaving[source] for source in self._sources(number)]) for number in range(self.count)]
        return [island.replaced(np.arange(-len(new), 0), new) for island, new in zip(islands, arriving)]
