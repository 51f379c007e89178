"""Where each symbol of a child came from, by the operators' own choices.

Every position of the mating pool gets a label, and the recorded choices are applied to the labels.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.crossover import MaskCrossover
from ..core.kernels import Array
from ..core.space import Space
from ..core.variation import Step
from ..gep.operators import GeneTransposition, ISTransposition, SymbolMutation
from ..permutations.crossover import CycleCrossover, OrderCrossover, PartiallyMapped, between, mates_in
from ..permutations.mutation import OrderMutation
from .steps import Turn, places_in

#: The label of a symbol that an operator wrote or picked out itself.
NEW = -1


def followed(turns: Sequence[Turn], space: Space) -> Array:
    """For each column of each genome after these turns, its position before them, counting through the pool."""
    labels = np.arange(turns[0].before.size).reshape(turns[0].before.shape)
    for turn in turns:
        before = labels
        labels = before.copy() if turn.steps else np.where(turn.before == turn.after, before, NEW)
        for step in turn.steps:
            if len(places := places_in(step, len(labels))):
                is_same = turn.before[step.members] == turn.after[step.members]
                labels[places] = _carried(step, before[step.members].copy(), is_same, space)[: len(places)]
    return labels


def _carried(step: Step, labels: Array, is_same: Array, space: Any) -> Array:
    operator, choices = step.operator, step.choices
    if isinstance(operator, MaskCrossover | GeneTransposition):
        return operator.apply(labels, choices, space)
    if isinstance(operator, SymbolMutation):
        return operator.apply(labels, choices._replace(codes=NEW), space)
    if isinstance(operator, ISTransposition | OrderMutation):
        moved = operator.apply(labels, choices, space)
        moved[:, : space.length][operator.chosen(choices, space)] = NEW
        return moved
    if isinstance(operator, OrderCrossover):
        return np.where(between(choices, space.length), labels, mates_in(labels))
    if isinstance(operator, CycleCrossover):
        return np.where(is_same, labels, mates_in(labels))
    # Of any other operator, all that is known is what it changed.
    changed = np.where(is_same, labels, NEW)
    if isinstance(operator, PartiallyMapped):
        return np.where(between(choices, space.length), mates_in(labels), changed)
    return changed


def marks_of(labels: Array, rows: Array) -> Array:
    """For these rows, a letter for each column: "n" new, "m" from a mate, "s" shifted along, or "-" as it was."""
    places, columns = np.divmod(labels[rows], labels.shape[1])
    kinds = [places == NEW, places != rows[:, None], columns != np.arange(labels.shape[1])]
    return np.select(kinds, [b"n", b"m", b"s"], b"-")
