"""One stage of variation as the page shows it: each string before and after, with a mark on each symbol."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from ...core.encoding import GeneSpace
from ...core.kernels import Array
from ...core.loop import Breeding
from ...core.space import Space
from ...core.variation import mates_of
from ...gep.karva import Karva
from ...permutations.space import Permutation
from ...tables.table import cell_text
from ..sources import followed, marks_of
from ..steps import Stage, all_mates
from .rows import MAX_GENE_SYMBOLS, cut, texts, tours, whole_texts

#: What a phase's button says, where that is not its kind.
VERBS = {
    "crossover": "Cross",
    "mutation": "Mutate",
    "transposition": "Transpose",
    "variation": "Vary",
    "pruning": "Prune",
}
DIFFERENTIAL = "Each parent's values move by differences between other individuals, and are coded again."
MEANINGS = {
    "m": "Blue is kept, and underlined orange comes from a mate.",
    "n": "Black is what it changed.",
    "s": "Grey has shifted along.",
}
#: What fits in a table's cell. Of a longer string, the parts around its marks are shown, with some symbols either side.
MOST_BITS, MOST_ITEMS, MOST_VALUES, LEAST_CONTEXT = 56, 24, 6, 2
#: Those parts take this share of the cell, which leaves room for the note that says where they lie.
EXCERPT = 0.55
MAX_NOTE = 200
#: A string of one-letter symbols, or a list of longer ones.
Symbols = Sequence[str]


def stage_of(stage: Stage, breeding: Breeding, rows: Array, has_map: bool) -> dict[str, Any]:
    space, size, before = breeding.parents.space, len(breeding.picks), stage.turns[0].before
    steps = [step for turn in stage.turns for step in turn.steps]
    if space.length and stage.after.ndim == 2:
        strings = _marked_strings(stage, space, rows)
    else:
        strings = {"before": texts(space, before[rows]), "after": texts(space, stage.after[rows])}
    used = "".join(strings.get("marks", ""))
    operators = "" if stage.kind == "repair" else " by " + ", ".join(stage.notes)
    caption = DIFFERENTIAL if stage.kind == "differential variation" else f"{stage.kind.capitalize()}{operators}."
    mates = all_mates(steps, size, indirect=True)
    shown: dict[str, Any] = {
        "name": VERBS.get(stage.kind, stage.kind.split()[0].capitalize()),
        "kind": stage.kind,
        "caption": " ".join([caption, *(meaning for letter, meaning in MEANINGS.items() if letter in used)]),
        "mates": [(breeding.picks[mates[row]] + 1).tolist() for row in rows],
        "draws": stage.draws and [cell_text(np.round(stage.draws[row], 3).tolist()) for row in rows],
        "notes": [_note(stage, row) for row in rows],
    }
    if has_map:
        shown["tours"] = [tours(before, rows), tours(before, mates_of(steps, size)[rows]), tours(stage.after, rows)]
    return shown | strings


def _note(stage: Stage, row: int) -> str:
    """A mask is left out, since the colours say it."""
    said = {name: cells[row] for name, cells in stage.notes.items() if cells[row] and "mask " not in cells[row]}
    return cut(
        "; ".join(f"{name}: {words}" if len(stage.notes) > 1 else words for name, words in said.items()), MAX_NOTE
    )


def _marked_strings(stage: Stage, space: Space, rows: Array) -> dict[str, Any]:
    letters = marks_of(followed(stage.turns, space), rows)[:, : space.length]
    pools = [stage.turns[0].before[rows], stage.after[rows]]
    steps = [step for turn in stage.turns for step in turn.steps]
    spelled: list[Sequence[Symbols]] = [whole_texts(space, pool) for pool in pools]
    most = MOST_BITS
    if isinstance(space, GeneSpace) and any(issubclass(step.operator.works_on, GeneSpace) for step in steps):
        spelled, most = [_values(space, pool) for pool in pools], MOST_VALUES
        starts = np.cumsum([0, *space.coding.lengths[:-1]])
        letters = np.maximum.reduceat(letters.view(np.uint8), starts, axis=1)  # Any letter outranks "-".
    elif isinstance(space, Permutation):
        spelled, most = [[str(text).split() for text in own] for own in spelled], MOST_ITEMS
    elif isinstance(space, Karva):
        letters = np.insert(letters, np.arange(space.gene_length, space.length, space.gene_length), b"-", axis=1)
        most = MAX_GENE_SYMBOLS
    marks = [row.tobytes().decode() for row in letters]
    windows = [_windows(own, most) for own in marks]
    before, after = ([*map(_excerpt, own, windows)] for own in spelled)
    is_obvious = most == MOST_BITS and stage.kind == "mutation"  # A marked bit was the other one.
    return {"before": None if is_obvious else before, "after": after, "marks": [*map(_excerpt, marks, windows)]}


def _values(space: GeneSpace, genomes: Array) -> list[list[str]]:
    pieces = np.split(genomes, np.cumsum(space.coding.lengths)[:-1], axis=1)
    columns = [gene.decode_each(piece) for gene, piece in zip(space.coding.genes, pieces)]
    return [[cut(cell_text(value)) for value in row] for row in zip(*columns)]


def _windows(marks: str, most: int) -> list[range]:
    """The parts of a string to show: those where its marks change, as far as there is room.

    >>> _windows("-" * 90 + "m" * 14, most=40)
    [range(79, 101)]
    """
    if len(marks) <= most:
        return [range(len(marks))]
    most = max(int(EXCERPT * most), 2 * LEAST_CONTEXT)
    edges = [run.start() for run in islice(re.finditer(r"(.)\1*", marks), 1, most)] or [most // 2]
    context = max(most // (2 * len(edges)), LEAST_CONTEXT)
    windows: list[range] = []
    for edge in edges:
        touches = bool(windows) and edge - context <= windows[-1].stop
        start = windows[-1].start if touches else max(edge - context, 0)
        wider = [*windows[: len(windows) - touches], range(start, min(edge + context, len(marks)))]
        if sum(map(len, wider)) > most:
            break
        windows = wider
    return windows


def _excerpt(symbols: Any, windows: list[range]) -> Symbols:
    gap: Any = "\u2026" if isinstance(symbols, str) else ["\u2026"]
    shown = symbols[:0]
    for window in windows:
        shown += gap * (window.start > 0) + symbols[window.start : window.stop]
    return shown + gap * (windows[-1].stop < len(symbols))
