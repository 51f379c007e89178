"""One generation as the page shows it: selection, each stage of variation, and the new population."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.best import BestEver, Solution
from ...core.kernels import Array
from ...core.loop import Breeding
from ...core.population import Population
from ...gep.karva import Karva
from ...permutations.space import Permutation
from ...programs.space import ProgramSpace
from ...running.result import Generation
from ...running.setup import Setup, points_in
from ...strategies.restart import Restart
from ...tables.table import cell_text
from ..given import observe_selection
from ..scenery import map_for
from ..steps import all_mates, fitness_columns, improved, retell
from .families import Families
from .rows import cut, members, number_text, shown_rows, solution_text, texts, tours
from .stages import MAX_NOTE, stage_of

#: In place of an ancestor's number: the line began with one who had no parent; or the page does not hold the link.
NEWCOMER, NOT_HELD = 0, -1
#: The most of a city's name that stands on the map.
MAX_LABEL = 12


class Frames:
    """It sees every generation of a run, and can make a frame of the latest."""

    latest: Generation

    def __init__(self, cities: ArrayLike | None) -> None:
        self.cities = cities
        self.previous: Generation | None = None
        #: For each member, the number of its ancestor in the latest frame, through the parents that it was copied from.
        self.line: Array | None = None

    def follow(self, setup: Setup) -> None:
        """Before the loop starts."""
        self.setup, self.observed, self.map = setup, observe_selection(setup), map_for(setup, self.cities)

    def scene(self) -> dict[str, Any]:
        """What is the same in every frame."""
        space = self.setup.space
        items = space.items if isinstance(space, Permutation) else None
        return {
            "xName": "expression" if isinstance(space, Karva) else "x",
            "cities": None if self.map is None else self.map.tolist(),
            "cityNames": items and [cut(cell_text(item), MAX_LABEL) for item in items],
        }

    def see(self, generation: Generation) -> None:
        if self.line is not None:
            self.previous = self.latest._replace(breeding=None)
        if (breeding := generation.breeding) and self.line is not None:
            line = np.append(self.line, np.full(len(breeding.parents), NEWCOMER))  # The population may have grown.
            self.line = np.resize(line[_first_parents(breeding)], len(generation.population))
            self.line[improved(breeding, generation.population)] = NEWCOMER
        self.latest = generation

    @property
    def is_cut_short(self) -> bool:
        """Whether the latest generation is only the one before it, because a stop rule ended it early."""
        return bool(self.previous and not self.latest.breeding)

    def frame(self) -> dict[str, Any]:
        generation, goal, space = self.latest, self.setup.goal, self.setup.space
        population, best = generation.population, generation.best
        rows, leader = shown_rows(population, goal)
        frame = {
            "number": generation.number - self.is_cut_short,
            "caption": self._caption(),
            "status": _status(generation.evaluations, best),
            "population": self._members(population),
            # Equal numbers stand for equal solutions.
            "leader": None
            if leader is None
            else zlib.crc32(space.to_bytes(population.genomes[leader : leader + 1])[0]),
            "bestEver": best and zlib.crc32(space.to_bytes(best.genomes)[0]),
            "bestEverText": best and solution_text(best.x, space),
            "isCutShort": self.is_cut_short,
            "line": [] if self.line is None else self.line[rows].tolist(),
        }
        self.line = np.arange(1, len(population) + 1)
        breeding = generation.breeding
        stages = retell(breeding, self.setup.repair is not None, self._rows(breeding.children)) if breeding else []
        if isinstance(space, ProgramSpace):
            frame |= Families(generation, space, [turn for stage in stages for turn in stage.turns]).frame()
        if not breeding:
            return frame
        told = [stage_of(stage, breeding, self._rows(breeding.children), self.map is not None) for stage in stages]
        # In the order of events, each list of strings is much like the one before it, and so compresses well.
        return self._selection(breeding) | {"stages": told} | self._birth(breeding, rows) | frame

    def _rows(self, population: Population) -> Array:
        return shown_rows(population, self.setup.goal)[0]

    def _members(self, population: Population) -> dict[str, Any]:
        return members(population, self.setup.goal, self.map is not None)

    def _selection(self, breeding: Breeding) -> dict[str, Any]:
        rows, parents = self._rows(breeding.children), self._rows(breeding.parents)
        told = self.observed.told() if self.observed else {}
        fitness, note = fitness_columns(breeding, self.observed)
        assert self.previous
        if growth := len(breeding.parents) - len(self.previous.population):
            resized = f"The last {growth} are new, and random" if growth > 0 else f"Its last {-growth} were dropped"
            note = f"{resized}, to make the new size. {note}"
        return {
            "parents": self._members(breeding.parents),
            "fitness": {name: [f"{value + 0.0:.5g}" for value in column[parents]] for name, column in fitness.items()},
            "fitnessNote": note,
            "wheel": self._wheel(breeding, parents),
            "picks": (breeding.picks[rows] + 1).tolist(),
            "draws": {name: [cell_text(cells[row])[:MAX_NOTE] for row in rows] for name, cells in told.items()},
            "pool": texts(self.setup.space, breeding.parents.genomes[breeding.picks[rows]]),
            "poolTours": None if self.map is None else tours(breeding.parents.genomes, breeding.picks[rows]),
        }

    def _wheel(self, breeding: Breeding, rows: Array) -> dict[str, Any]:
        observed, copies = self.observed, np.bincount(breeding.picks, minlength=len(breeding.parents))
        chances = observed.probabilities(breeding.fitness) if observed else copies / copies.sum()
        if not observed:
            caption = "Each slice is a share of the picks; each dot, a pick."
        elif observed.spins_a_wheel:
            caption = "Each slice is a chance of being picked; each dot, a pick."
        else:
            caption = f"{type(observed.selection).__name__} spins no wheel. Slices compare the chances; dots are picks."
        return {
            "caption": caption,
            "heading": "chance" if observed else "share",
            "chances": [float(f"{chance:.6g}") for chance in chances[rows]],
            "copies": copies[rows].tolist(),
            "otherCopies": int(copies.sum() - copies[rows].sum()),
        }

    def _birth(self, breeding: Breeding, rows: Array) -> dict[str, Any]:
        """The children, and what each of these members of the new population was until now."""
        assert self.previous
        so_far, size = BestEver(self.setup.goal, self.previous.best), len(breeding.parents)
        so_far.consider(breeding.children, self.latest.number)
        evaluations = self.latest.evaluations
        if breeding.run.spent:  # Those of the improvers come later.
            evaluations = max(self.previous.evaluations, int(breeding.children.evaluation.max()))
        mates = all_mates(breeding.steps, len(breeding.picks), indirect=True)
        is_new, newcomer = improved(breeding, self.latest.population), "put in by an improver"
        origins, threads = [], []
        thread: list[int | None]
        for row in rows:
            if is_new[row]:
                origin, thread = "drawn at the restart" if self._has_restarted() else newcomer, [None, None]
            elif (child := int(breeding.survivors[row]) - size) < 0:
                origin, thread = f"survivor, was {child + size + 1}", [child + size + 1, None]
            else:
                numbers = (breeding.picks[[child, *mates[child]]] + 1).tolist()
                origin, thread = "child of " + " and ".join(map(str, numbers)), [numbers[0], child + 1]
            origins.append(origin)
            threads.append(thread)
        return {
            "children": self._members(breeding.children),
            "statusBefore": _status(self.previous.evaluations, self.previous.best),
            "statusAtBirth": _status(evaluations, so_far.best),
            "origins": origins,
            "threads": threads,
        }

    def _has_restarted(self) -> bool:
        restarts = [each for each in self.setup.parts[0].improvers if isinstance(each, Restart)]
        return any(each.has_restarted_in(self.latest.number) for each in restarts)

    def _caption(self) -> str:
        generation = self.latest
        number, reason = generation.number, generation.stop_reason
        if self.is_cut_short:
            return (
                f"The run stopped ({reason}) before generation {number} was whole, so this is still "
                f"generation {number - 1}. What was evaluated meanwhile counts for the best ever."
            )
        if generation.breeding:
            caption = f"Generation {number}."
            caption += (
                " The population was spent, so a restart has replaced it with a random one." * self._has_restarted()
            )
        elif len(generation.population) < self.setup.parts[0].size:
            return f"The run stopped ({reason}) before the first population was whole."
        else:
            caption = f"Generation {number}, from which the run was resumed." if number else "The first population."
        if reason == "exhausted" and generation.evaluations >= (points := points_in(self.setup.space)):
            return f"{caption} The run ends here: all {points:,} solutions of this small space have been evaluated."
        return caption + (f" The run ends here ({reason})." if reason not in (None, "generations") else "")


def _first_parents(breeding: Breeding) -> Array:
    return np.concatenate([np.arange(len(breeding.parents)), breeding.picks])[breeding.survivors]


def _status(evaluations: int, best: Solution | None) -> str:
    value = "undefined" if best is None else number_text(best.value) + ("" if best.feasible else " (infeasible)")
    return f"{evaluations:,} evaluations \u00b7 best ever {value}"
