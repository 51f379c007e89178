"""What happened to each member of a mating pool, found by applying the recorded choices again."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.checks import name_of
from ..core.crossover import MaskCrossover
from ..core.loop import Breeding
from ..core.variation import parents_of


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
    start = breeding.parents.genomes[breeding.picks]
    pool, crossed, mates = start.copy(), start, np.full(len(start), -1)
    exchanged, notes = np.zeros((len(start), space.length), dtype=np.uint8), {}  # type: ignore[var-annotated]
    for step in breeding.steps:
        members, before = np.arange(len(pool))[step.members], pool.copy()
        step.apply(pool, parents_of(step.operator, step.members, pool), space)
        operator: Any = getattr(step.operator, "operator", step.operator)  # A worked example wraps the real one.
        name = name_of(getattr(operator, "function", operator))
        column = notes.setdefault(name, [""] * len(pool))
        for index, member in enumerate(members.tolist()):
            if most is None or member < most:
                said = operator.explain(step.choices, index, space) or "changed" * (
                    not np.array_equal(before[member], pool[member])
                )
                column[member] = "; ".join(filter(None, [column[member], said]))
        if operator.parents == 2:
            mates[members] = np.append(members, members[-1] ^ 1)[np.arange(len(members)) ^ 1]
            crossed = pool.copy()
            if isinstance(operator, MaskCrossover):
                exchanged[members] ^= operator.mask(step.choices, space).repeat(2, axis=0)[: len(members)]
            elif space.length:
                exchanged[members] = (before != pool)[members, : space.length]
    return Story(start, mates, crossed, exchanged, notes)


def refuse_islands(evolution: Any, what: str) -> None:
    if evolution.islands:
        raise ValueError(f"{what} follows one population. Leave out Islands, and run one island's algorithm alone.")
