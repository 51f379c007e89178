"""Programs to draw as trees: a child beside its parents, with each node marked by where it came from.

A symbol is a tree's node or a column of a GEP genome. Its source is (place in the pool, symbol there).
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.loop import Breeding
from ...core.variation import Step
from ...gep.karva import Karva
from ...gp.forest import sizes_of
from ...gp.grammar import NODE
from ...gp.operators import Splices
from ...plots.programs import label_of
from ...programs.nodes import arity
from ...programs.space import ProgramSpace
from ...running.result import Generation
from ..sources import NEW, followed
from ..steps import Turn, all_mates, briefly, improved, places_in
from .rows import cut, shown_rows

#: A larger tree could not be read in a page's pane, and is given as text alone; longer text is cut.
MAX_NODES, MAX_TEXT = 200, 3000
NO_SOURCE = (NEW, NEW)
Sources = list[tuple[int, int]]


class Families:
    """Of one generation. Each different program is held once."""

    def __init__(self, generation: Generation, space: ProgramSpace, turns: list[Turn]) -> None:
        self.generation, self.space, self.breeding = generation, space, generation.breeding
        self.numbers: dict[bytes, int] = {}
        self.programs: list[dict[str, Any]] = []
        #: For each node of each program, the symbols that code it. The first is the one that is seen.
        self.symbols: list[list[list[int]]] = []
        if self.breeding:
            self.sources = _sources_in_pool(self.breeding, turns)
            self.mates = all_mates(self.breeding.steps, len(self.breeding.picks), indirect=True)

    def frame(self) -> dict[str, Any]:
        population, breeding, goal = self.generation.population, self.breeding, self.generation.setup.goal
        rows, _ = shown_rows(population, goal)
        groups = {"population": [[self._alone(population.genomes[row])] for row in rows]}
        if breeding:
            size, is_new = len(breeding.parents), improved(breeding, population)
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
            self.programs.append({"text": cut(briefly(str(program)), MAX_TEXT), "size": program.size, "nodes": nodes})
            self.symbols.append(
                self.space.columns(genome) if isinstance(self.space, Karva) else [[at] for at in range(program.size)]
            )
        return self.numbers[key]

    def _alone(self, genome: Any) -> dict[str, Any]:
        return {"program": self._number(genome), "marks": ""}

    def _marked(self, genome: Any, marks: dict[int, str]) -> dict[str, Any]:
        """A letter for each node: "m" from or to a mate, "n" new, "l" lost, and "-" for none of those."""
        number = self._number(genome)
        letters = ""
        for symbols in self.symbols[number][:MAX_NODES]:
            seen, *others = [marks.get(symbol, "-") for symbol in symbols] or ["-"]
            letters += "n" if "n" in others else seen
        return {"program": number, "marks": letters.rstrip("-")}

    def _family(self, breeding: Breeding, child: int) -> list[dict[str, Any]]:
        """The child, the parent that it began as, and its mates."""
        sources = self.sources[child]
        foreign = {at: "n" if place == NEW else "m" for at, (place, _) in enumerate(sources) if place != child}
        family = [self._marked(breeding.children.genomes[child], foreign)]
        for parent in [child, *self.mates[child]]:
            genome = breeding.parents.genomes[breeding.picks[parent]]
            given = {symbol for place, symbol in sources if place == parent}
            lost = set(range(_length(genome))) - given
            marks = dict.fromkeys(lost, "l") if parent == child else dict.fromkeys(given, "m")
            family.append(self._marked(genome, marks) | {"parent": int(breeding.picks[parent]) + 1})
        return family


def _length(genome: Any) -> int:
    return int(sizes_of([genome])[0]) if isinstance(genome, bytes) else len(genome)


def _sources_in_pool(breeding: Breeding, turns: list[Turn]) -> list[Sources]:
    pool, space = breeding.parents.genomes[breeding.picks], breeding.parents.space
    if space.length and turns:
        places, symbols = np.divmod(followed(turns, space), pool.shape[1])
        return [list(zip(*own)) for own in zip(places.tolist(), symbols.tolist())]
    sources = [[(place, symbol) for symbol in range(_length(genome))] for place, genome in enumerate(pool)]
    for turn in turns:
        before = sources
        sources = [*map(_compared, turn.before, turn.after, before)]
        for step in turn.steps:
            members = np.arange(len(pool))[step.members]
            for index, place in enumerate(places_in(step, len(pool)) if isinstance(step.choices, Splices) else []):
                mate = members[index ^ 1] if step.operator.parents == 2 else None
                sources[place] = _spliced(step, index, turn, before, place, mate)
    return sources


def _spliced(step: Step, index: int, turn: Turn, sources: list[Sources], place: int, mate: int | None) -> Sources:
    starts, stops, grafts = step.choices
    graft, own = grafts[index], sources[place]
    size = len(graft) // NODE.itemsize
    if mate is None:
        old = turn.before[place][starts[index] * NODE.itemsize : stops[index] * NODE.itemsize]
        new = _compared(old, graft, own[starts[index] : stops[index]])
    else:
        # The mate's own child may have been refused as too large, and then its point is found by looking.
        theirs = turn.before[mate]
        places = [starts[index ^ 1], *range(len(sources[mate]))]
        first = next(at for at in places if theirs.startswith(graft, at * NODE.itemsize))
        new = sources[mate][first : first + size]
    return own[: starts[index]] + new + own[stops[index] :]


def _compared(before: bytes, after: bytes, sources: Sources) -> Sources:
    """What stands unchanged in its place is kept. If a tree has another size, all of it is new."""
    old, new = (np.frombuffer(each, dtype=f"V{NODE.itemsize}") for each in (before, after))
    if len(old) != len(new):
        return [NO_SOURCE] * len(new)
    return [source if same else NO_SOURCE for source, same in zip(sources, (old == new).tolist())]
