"""Programs to draw as trees: a child beside its parents, with each node marked by where it came from.

A symbol is a tree's node or a GEP chromosome's position. Its source is (place in the pool, symbol there).
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.crossover import MaskCrossover
from ...core.loop import Breeding
from ...core.variation import Step, mates_of
from ...gep.karva import Karva
from ...gp.forest import sizes_of
from ...gp.grammar import NODE
from ...gp.operators import Splices
from ...plots.programs import label_of
from ...programs.nodes import arity
from ...programs.space import ProgramSpace
from ...running.result import Generation
from ..steps import Turn, places_in, turns_of
from .frames import improved
from .rows import cut, shown_rows

#: A larger tree could not be read in a page's pane, and is given as text alone; longer text is cut.
MAX_NODES, MAX_TEXT = 200, 3000
NEW = (-1, -1)
Sources = list[tuple[int, int]]


class Families:
    """Of one generation. Each different program is held once."""

    def __init__(self, generation: Generation, space: ProgramSpace) -> None:
        self.generation, self.space, self.breeding = generation, space, generation.breeding
        self.numbers: dict[bytes, int] = {}
        self.programs: list[dict[str, Any]] = []
        self.positions: list[list[int]] = []
        if self.breeding:
            self.sources = _sources_of_children(self.breeding)
            self.mates = mates_of(self.breeding.steps, len(self.breeding.picks))

    def frame(self) -> dict[str, Any]:
        population, breeding, goal = self.generation.population, self.breeding, self.generation.setup.goal
        rows, _ = shown_rows(population, goal)
        groups = {"population": [[self._alone(population.genomes[row])] for row in rows]}
        if breeding:
            size, is_new = len(breeding.parents), improved(breeding, self.generation)
            for at, row in enumerate(rows):
                if not is_new[row] and breeding.survivors[row] >= size:
                    groups["population"][at] = self._family(breeding, breeding.survivors[row] - size)
            groups["children"] = [self._family(breeding, row) for row in shown_rows(breeding.children, goal)[0]]
            groups["parents"] = [
                [self._alone(breeding.parents.genomes[row])] for row in shown_rows(breeding.parents, goal)[0]
            ]
        return {"families": groups, "programs": self.programs}

    def _number(self, genome: Any) -> int:
        key = bytes(genome)
        if key not in self.numbers:
            program = self.space.program(genome)
            nodes = [[label_of(node), arity(node)] for node in program.nodes] if program.size <= MAX_NODES else None
            self.numbers[key] = len(self.programs)
            self.programs.append({"text": cut(str(program), MAX_TEXT), "size": program.size, "nodes": nodes})
            self.positions.append(
                self.space.positions(genome) if isinstance(self.space, Karva) else [*range(program.size)]
            )
        return self.numbers[key]

    def _alone(self, genome: Any) -> dict[str, Any]:
        return {"program": self._number(genome), "marks": ""}

    def _marked(self, genome: Any, marks: dict[int, str]) -> dict[str, Any]:
        """A letter for each node: "m" from or to a mate, "n" new, "l" lost, and "-" for none of those."""
        number = self._number(genome)
        letters = "".join(marks.get(position, "-") for position in self.positions[number][:MAX_NODES])
        return {"program": number, "marks": letters.rstrip("-")}

    def _family(self, breeding: Breeding, child: int) -> list[dict[str, Any]]:
        """The child, the parent that it began as, and any mate."""
        sources, mate = self.sources[child], int(self.mates[child])
        mother, father = (breeding.parents.genomes[breeding.picks[place]] for place in (child, mate))
        foreign = {at: "n" if source == NEW else "m" for at, source in enumerate(sources) if source[0] != child}
        kept = {symbol for place, symbol in sources if place == child}
        lost = {symbol: "l" for symbol in range(_length(mother, self.space)) if symbol not in kept}
        family = [
            self._marked(breeding.children.genomes[child], foreign),
            self._marked(mother, lost) | {"parent": int(breeding.picks[child]) + 1},
        ]
        if mate >= 0:
            given = {symbol: "m" for place, symbol in sources if place == mate}
            family.append(self._marked(father, given) | {"parent": int(breeding.picks[mate]) + 1})
        return family


def _length(genome: Any, space: Any) -> int:
    return space.length or int(sizes_of([genome])[0])


def _sources_of_children(breeding: Breeding) -> list[Sources]:
    space = breeding.parents.space
    pool = breeding.parents.genomes[breeding.picks]
    sources = [[(place, symbol) for symbol in range(_length(genome, space))] for place, genome in enumerate(pool)]
    for turn in turns_of(breeding):
        before = sources.copy()
        for step in turn.steps:
            members = np.arange(len(pool))[step.members]
            masks = (
                step.operator.mask(step.choices, space)
                if isinstance(step.operator, MaskCrossover) and len(members)
                else None
            )
            for index, place in enumerate(places_in(step, len(pool))):
                mate = members[index ^ 1] if step.operator.parents == 2 else None
                if masks is not None:
                    sources[place] = [
                        theirs if swap else own
                        for own, theirs, swap in zip(before[place], before[members[index ^ 1]], masks[index // 2])
                    ]
                elif isinstance(step.choices, Splices):
                    sources[place] = _spliced(step, index, turn, before, place, mate)
                else:
                    sources[place] = _compared(turn.before[place], turn.after[place], before[place], space)
        pool = turn.after
    return [_compared(pool[row], genome, sources[row], space) for row, genome in enumerate(breeding.children.genomes)]


def _spliced(step: Step, index: int, turn: Turn, sources: list[Sources], place: int, mate: int | None) -> Sources:
    starts, stops, grafts = step.choices
    graft, own = grafts[index], sources[place]
    size = len(graft) // NODE.itemsize
    if mate is None:
        old = turn.before[place][starts[index] * NODE.itemsize : stops[index] * NODE.itemsize]
        new = _compared(old, graft, own[starts[index] : stops[index]], None)
    else:
        # The mate's own child may have been refused as too large, and then its point is found by looking.
        theirs = turn.before[mate]
        places = [starts[index ^ 1], *range(len(sources[mate]))]
        first = next(at for at in places if theirs.startswith(graft, at * NODE.itemsize))
        new = sources[mate][first : first + size]
    return own[: starts[index]] + new + own[stops[index] :]


def _compared(before: Any, after: Any, sources: Sources, space: Any) -> Sources:
    """What stands unchanged in its place is kept. If a tree has another size, all of it is new."""
    old, new = (
        np.frombuffer(each, dtype=f"V{NODE.itemsize}") if isinstance(each, bytes) else each[: space.length]
        for each in (before, after)
    )
    if len(old) != len(new):
        return [NEW] * len(new)
    return [source if same else NEW for source, same in zip(sources, (old == new).tolist())]
