"""What happened to each member of a mating pool, found by applying the recorded choices again."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..core.crossover import MaskCrossover
from ..core.kernels import Array
from ..core.loop import Breeding
from ..core.variation import Operator, Step, mates_of
from ..programs.rates import Reproduction
from ..strategies.differential import Differential


class Turn(NamedTuple):
    """One variation's steps, which all read the pool as it was `before`."""

    steps: list[Step]
    before: Array
    after: Array


class Stage(NamedTuple):
    """Turns of one kind that follow each other. Arrays and lists have a row for each member of the pool."""

    #: "crossover", "mutation", "repair" and so on.
    kind: str
    before: Array
    after: Array
    #: Its last mate's place in the pool, or -1.
    mates: Array
    #: If the operators only exchange positions, those that came from a mate.
    exchanged: Array | None
    #: The random numbers that decided who goes through an operator, if such were drawn.
    draws: list[float] | None
    #: For each operator, by name, what it did.
    notes: dict[str, list[str]]


def places_in(step: Step, pool_size: int) -> Array:
    return np.arange(pool_size)[step.members][: step.children]


def turns_of(breeding: Breeding) -> Iterator[Turn]:
    pool = breeding.parents.genomes[breeding.picks]
    for _, group in groupby(breeding.steps, lambda step: step.turn):
        turn = Turn(list(group), pool, pool.copy())
        for step in turn.steps:
            if len(parents := step.parents(turn.before).copy()):
                step.apply(turn.after, parents, breeding.parents.space)
        yield turn
        pool = turn.after


def retell(breeding: Breeding, repaired: bool = False, told: Array | None = None) -> list[Stage]:
    """Notes are written for the places `told`; by default, for all."""
    told = np.arange(len(breeding.picks)) if told is None else told
    stages = [_stage(kind, list(turns), breeding, told) for kind, turns in groupby(turns_of(breeding), _kind_of_turn)]
    if repaired:
        before = stages[-1].after if stages else breeding.parents.genomes[breeding.picks]
        after = np.concatenate([breeding.children.genomes, before[len(breeding.children) :]])
        notes = ["" if np.array_equal(one, other) else "changed" for one, other in zip(before, after)]
        stages.append(Stage("repair", before, after, np.full(len(after), -1), None, None, {"repair": notes}))
    return stages


def _kind_of_turn(turn: Turn) -> str:
    kinds = {_kind_of(step.operator) for step in turn.steps if not isinstance(step.operator, Reproduction)}
    return kinds.pop() if len(kinds) == 1 else "variation"


def _kind_of(operator: Operator[Any]) -> str:
    if operator.parents == 2:
        return "crossover"
    if isinstance(operator, Differential):
        return "differential variation"
    others = {"Transposition": "transposition", "Prune": "pruning", "Encapsulation": "encapsulation"}
    return next((kind for ending, kind in others.items() if operator.title().endswith(ending)), "mutation")


def _stage(kind: str, turns: list[Turn], breeding: Breeding, told: Array) -> Stage:
    space, size = breeding.parents.space, len(breeding.picks)
    steps = [step for turn in turns for step in turn.steps]
    notes: dict[str, list[str]] = {}
    for turn in turns:
        for step in turn.steps:
            column = notes.setdefault(step.operator.title(), [""] * size)
            places = places_in(step, size)
            for index in np.flatnonzero(np.isin(places, told)).tolist():
                place = places[index]
                change = "" if np.array_equal(turn.before[place], turn.after[place]) else "changed"
                words = step.operator.explain(step.choices, index, space) or change
                column[place] = "; ".join(filter(None, [column[place], words]))
    drawn = [step.draws.repeat(step.operator.parents) for step in steps if step.draws is not None]
    draws = None if not drawn else (drawn[0] if len(drawn) == 1 else np.column_stack(drawn)).round(6).tolist()
    return Stage(
        kind, turns[0].before, turns[-1].after, mates_of(steps, size), _exchanged(steps, breeding), draws, notes
    )


def _exchanged(steps: list[Step], breeding: Breeding) -> Array | None:
    space = breeding.parents.space
    exchanged = np.zeros((len(breeding.picks), space.length), dtype=np.uint8)
    for step in steps:
        if not isinstance(step.operator, MaskCrossover):
            return None
        if len(places := places_in(step, len(exchanged))):
            exchanged[places] |= step.operator.mask(step.choices, space).repeat(2, axis=0)[: len(places)]
    return exchanged
