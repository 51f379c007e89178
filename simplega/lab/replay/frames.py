"""One generation as the page shows it: selection, each stage of variation, and the new population."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from ...core.bits import BitSpace
from ...core.kernels import Array
from ...core.loop import Breeding
from ...core.space import Space
from ...core.variation import mates_of
from ...permutations.space import Permutation
from ...running.result import Generation
from ...tables.table import cell_text
from ..given import Observed
from ..steps import Stage, retell
from .rows import cut, members, shown_rows, texts

#: What a phase's button says, where that is not its kind.
VERBS = {
    "crossover": "Cross",
    "mutation": "Mutate",
    "transposition": "Transpose",
    "variation": "Vary",
    "pruning": "Prune",
}
DIFFERENTIAL = "Each parent's values move by differences between other individuals, and are coded again."
MAX_NOTE = 200


def improved(breeding: Breeding, generation: Generation) -> Array:
    """Who was put in by an improver, and so is neither a parent nor a child."""
    population = generation.population
    if len(population) != len(breeding.survivors):  # A restart has made a larger population.
        return np.ones(len(population), dtype=bool)
    bred = np.concatenate([breeding.parents.genomes, breeding.children.genomes])[breeding.survivors]
    return (bred != population.genomes).reshape(len(bred), -1).any(axis=1)


def breeding_frame(breeding: Breeding, generation: Generation, observed: Observed | None) -> dict[str, Any]:
    setup = generation.setup
    rows, _ = shown_rows(breeding.children, setup.goal)
    stages = retell(breeding, setup.repair is not None, rows)
    told = observed.told() if observed else {}
    return {
        "parents": members(breeding.parents, setup.goal),
        "wheel": _wheel(breeding, observed, shown_rows(breeding.parents, setup.goal)[0]),
        "picks": (breeding.picks[rows] + 1).tolist(),
        "draws": {name: [cell_text(cells[row])[:MAX_NOTE] for row in rows] for name, cells in told.items()},
        "pool": texts(setup.space, breeding.parents.genomes[breeding.picks[rows]]),
        "stages": [_stage(stage, breeding, rows) for stage in stages],
        "children": members(breeding.children, setup.goal),
        "origins": _origins(breeding, generation),
    }


def _wheel(breeding: Breeding, observed: Observed | None, rows: Array) -> dict[str, Any]:
    copies = np.bincount(breeding.picks, minlength=len(breeding.parents))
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


def _stage(stage: Stage, breeding: Breeding, rows: Array) -> dict[str, Any]:
    space = breeding.parents.space
    before, after = texts(space, stage.before[rows]), texts(space, stage.after[rows])
    exchanges = stage.exchanged is not None and isinstance(space, BitSpace)
    if stage.exchanged is not None and exchanges:
        marks = texts(space, stage.exchanged[rows])
        meaning = "Each string keeps its own blue bits, and takes the underlined orange bits from its mate."
    elif space.length:
        marks = [_changes(one, other, space) for one, other in zip(before, after)]
        meaning = (
            "The bits in black have flipped."
            if stage.kind == "mutation" and isinstance(space, BitSpace)
            else "What is in black has changed."
        )
    else:
        marks, meaning = None, ""
    notes = [
        "; ".join(
            f"{name}: {cells[row]}" if len(stage.notes) > 1 else cells[row]
            for name, cells in stage.notes.items()
            if cells[row]
        )
        for row in rows
    ]
    if exchanges:
        notes = ["" if note.startswith("mask") else note for note in notes]  # The colours say it.
    operators = "" if stage.kind == "repair" else " by " + ", ".join(stage.notes)
    caption = DIFFERENTIAL if stage.kind == "differential variation" else f"{stage.kind.capitalize()}{operators}."
    return {
        "name": VERBS.get(stage.kind, stage.kind.split()[0].capitalize()),
        "kind": stage.kind,
        "caption": f"{caption} {meaning}",
        "after": after,
        "marks": marks,
        "exchanges": exchanges,
        "mates": np.where(stage.mates >= 0, breeding.picks[stage.mates] + 1, 0)[rows].tolist(),
        "draws": stage.draws and [cell_text(np.round(stage.draws[row], 3).tolist()) for row in rows],
        "notes": [cut(note, MAX_NOTE) for note in notes],
    }


def _changes(before: str, after: str, space: Space) -> str:
    """A 1 for each character of `after` that belongs to a changed position."""
    old, new = (re.findall(r"\d+|\D", text) if isinstance(space, Permutation) else text for text in (before, after))
    return "".join("01"[one != other and "\u2026" not in (one, other)] * len(other) for one, other in zip(old, new))


def _origins(breeding: Breeding, generation: Generation) -> list[str]:
    size = len(breeding.parents)
    mates = mates_of(breeding.steps, len(breeding.picks))
    is_new = improved(breeding, generation)

    def origin(row: int) -> str:
        if is_new[row]:
            return "put in by an improver"
        if (child := breeding.survivors[row] - size) < 0:
            return f"survivor, was {child + size + 1}"
        father = f" and {breeding.picks[mates[child]] + 1}" if mates[child] >= 0 else ""
        return f"child of {breeding.picks[child] + 1}{father}"

    return [origin(row) for row in shown_rows(generation.population, generation.setup.goal)[0]]
