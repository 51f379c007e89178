"""What happened to each member of a mating pool, found by applying the recorded choices again."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..core.crossover import MaskCrossover
from ..core.kernels import Array
from ..core.loop import Breeding
from ..core.variation import mates_of


class Story(NamedTuple):
    """A row for each member of the pool."""

    pool: Array
    #: Its last mate's place in the pool, or -1.
    mates: Array
    #: After the last crossover, and for fixed lengths the positions that came from the mate.
    crossed: Array
    exchanged: Array
    #: For each operator, by name, what it did to each member.
    notes: dict[str, list[str]]


def retell(breeding: Breeding, most: int | None = None) -> Story:
    """Notes are written for the first `most` members."""
    space = breeding.parents.space
    start = crossed = breeding.parents.genomes[breeding.picks]
    pool = start.copy()
    exchanged = np.zeros((len(start), space.length), dtype=np.uint8)
    notes: dict[str, list[str]] = {}
    for step in breeding.steps:
        operator = step.operator
        members = np.arange(len(pool))[step.members][: step.children]
        before = pool.copy()
        step.apply(pool, step.parents(pool), space)
        column = notes.setdefault(operator.title(), [""] * len(pool))
        for index, member in enumerate(members.tolist()):
            if most is None or member < most:
                change = "" if np.array_equal(before[member], pool[member]) else "changed"
                column[member] = "; ".join(
                    filter(None, [column[member], operator.explain(step.choices, index, space) or change])
                )
        if operator.parents == 2:
            crossed = pool.copy()
            if isinstance(operator, MaskCrossover):
                exchanged[members] ^= operator.mask(step.choices, space).repeat(2, axis=0)[: len(members)]
            elif space.length:
                exchanged[members] = (before != pool)[members, : space.length]
    return Story(start, mates_of(breeding.steps, len(pool)), crossed, exchanged, notes)
