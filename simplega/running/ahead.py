"""Drawing the random choices of many generations at once, for a small population that nobody watches.

A small generation is dozens of short calls of NumPy, whose code no longer fits the processor's cache. Taking the
draws apart from the rest, and making their masks in bulk, halves the time. The draws are the operators' own, in
the same order, so the run is the same bit for bit.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.bits import BitSpace
from ..core.crossover import MaskCrossover, NPoint, Uniform
from ..core.kernels import Array
from ..core.mutation import BitFlip
from ..core.penalties import DeathPenalty, FeasibilityRules, Penalty
from ..core.population import Population
from ..core.replacement import Elitism
from ..core.run import Run
from ..core.scaling import Scaling
from ..core.selection import Selection
from ..core.space import Space
from ..core.variation import Chance, Operator, Step
from ..strategies.algorithm import Parts

#: The masks of a block hold at most this many bits, and so stay in the cache; a block is at least this long.
BLOCK_BITS, SHORTEST_BLOCK = 2**18, 4


def drawing_ahead(parts: Parts, space: Space, rng: np.random.Generator) -> Parts:
    """The same parts, unless anything else draws from the generator, or any draw looks at the population."""
    selection, crossovers, last = parts.selection, parts.variation[:-1], parts.variation[-1:]
    is_blind = (
        isinstance(selection, Selection)
        and type(selection).__module__.startswith("simplega.")
        and [*map(type, last)] == [BitFlip]
        and [(type(each), type(getattr(each, "operator", None))) for each in crossovers]
        in ([], [(Chance, NPoint)], [(Chance, Uniform)])
    )
    draws_alone = (
        type(parts.replacement) in (Elitism, type(None))
        and type(parts.penalty) in (Penalty, DeathPenalty, FeasibilityRules, type(None))
        and isinstance(parts.scaling, Scaling | None)
        and not parts.improvers
    )
    if not (
        is_blind
        and draws_alone
        and isinstance(space, BitSpace)
        and parts.size * space.length * SHORTEST_BLOCK <= BLOCK_BITS
    ):
        return parts
    ahead = Ahead(parts, space, rng)
    return parts._replace(selection=ahead.select, variation=[ahead])


class Ahead(Operator[BitSpace]):
    """It stands for the selection, and for the crossover and the mutation together."""

    def __init__(self, parts: Parts, space: BitSpace, rng: np.random.Generator) -> None:
        self.selection: Any = parts.selection
        self.variation: Any = parts.variation
        self.space, self.rng, self.size = space, rng, parts.size
        self.blank = np.zeros((parts.child_count + parts.child_count % 2, space.length), dtype=np.uint8)
        self.mates = np.arange(len(self.blank)) ^ 1
        self.generations = self._generations()
        self.steps = [Step(self, slice(None), choices=())]

    def select(self, fitness: Array, n: int, rng: np.random.Generator) -> Array:
        draws, self.mask, self.flips = next(self.generations)
        return self.selection.pick(fitness, draws)

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        return self.steps

    def draw(self, genomes: Array, run: Run[BitSpace]) -> tuple[()]:
        return ()

    def apply(self, genomes: Array, choices: tuple[()], space: BitSpace) -> Array:
        changes = genomes.take(self.mates, axis=0)  # Whole rows, since NumPy is slow to set out on every second one.
        changes ^= genomes
        changes &= self.mask
        changes ^= self.flips
        genomes ^= changes
        return genomes

    def _generations(self) -> Iterator[tuple[Array, Array, Array]]:
        """Blocks begin short, so that a short run draws little in vain."""
        count = SHORTEST_BLOCK
        while True:
            yield from self._block(count)
            count = min(2 * count, BLOCK_BITS // self.blank.size)

    def _block(self, count: int) -> Iterator[tuple[Array, Array, Array]]:
        blank, rng, (*crossovers, mutation) = self.blank, self.rng, self.variation
        run: Run[BitSpace] = Run(self.space, rng, 0, Population(self.space, blank, blank), *[None] * 4)  # type: ignore[arg-type]
        draws, crossed, cuts, flips = [], [], [], []
        for _ in range(count):
            draws.append(self.selection.draw(self.size, len(blank), rng))
            for chance in crossovers:
                crossed.append(chosen := chance.chosen(len(blank), rng)[1])
                if pairs := np.count_nonzero(chosen):
                    cuts.append(chance.operator.draw(blank[: 2 * pairs], run))
            flips.append(mutation.draw(blank, run))
        masks = np.zeros((count, len(blank) // 2, self.space.length), dtype=np.uint8)
        if cuts:
            crossover: MaskCrossover[Any] = crossovers[0].operator
            masks[np.array(crossed)] = crossover.mask(np.concatenate(cuts), self.space)
        places = np.concatenate(flips) + np.repeat(blank.size * np.arange(count), [*map(len, flips)])
        return zip(
            draws,
            masks.repeat(2, axis=1),
            mutation.apply(np.zeros((count, *blank.shape), dtype=np.uint8), places, self.space),
        )
