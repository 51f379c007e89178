"""What happened to each member of a mating pool, found by applying the recorded choices again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..core.kernels import Array
from ..core.loop import Breeding
from ..core.penalties import PenaltyMethod
from ..core.population import Population
from ..core.selection import Roulette
from ..core.space import Space
from ..core.variation import Operator, Step, mates_of
from ..programs.rates import Reproduction
from ..programs.space import ProgramSpace
from ..strategies.constraint_methods import chosen_method
from ..strategies.differential import Differential
from .given import Observed


class Turn(NamedTuple):
    """One variation's steps, which all read the pool as it was `before`. A repair has no steps."""

    steps: list[Step]
    before: Array
    after: Array


class Stage(NamedTuple):
    """Turns of one kind that follow each other. Arrays and lists have a row for each member of the pool."""

    #: "crossover", "mutation", "repair" and so on.
    kind: str
    turns: list[Turn]
    #: The random numbers that decided who goes through an operator, if such were drawn.
    draws: list[float] | None
    #: For each operator, by name, what it did.
    notes: dict[str, list[str]]

    @property
    def after(self) -> Array:
        return self.turns[-1].after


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
        stages.append(Stage("repair", [Turn([], before, after)], None, {"repair": notes}))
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
    shortened = briefly if isinstance(space, ProgramSpace) else str
    steps = [step for turn in turns for step in turn.steps]
    notes: dict[str, list[str]] = {}
    for turn in turns:
        for step in turn.steps:
            column = notes.setdefault(step.operator.title(), [""] * size)
            places = places_in(step, size)
            for index in np.flatnonzero(np.isin(places, told)).tolist():
                place = places[index]
                change = "" if np.array_equal(turn.before[place], turn.after[place]) else "changed"
                words = shortened(step.operator.explain(step.choices, index, space)) or change
                column[place] = "; ".join(filter(None, [column[place], words]))
    drawn = [step.draws.repeat(step.operator.parents) for step in steps if step.draws is not None]
    draws = None if not drawn else (drawn[0] if len(drawn) == 1 else np.column_stack(drawn)).round(6).tolist()
    return Stage(kind, turns, draws, notes)


def improved(breeding: Breeding, population: Population) -> Array:
    """Who of the next population was put in by an improver, and so is neither a parent nor a child."""
    if len(population) != len(breeding.survivors):  # A restart has made a larger population.
        return np.ones(len(population), dtype=bool)
    bred = np.concatenate([breeding.parents.genomes, breeding.children.genomes])[breeding.survivors]
    return (bred != population.genomes).reshape(len(bred), -1).any(axis=1)


def all_mates(steps: Sequence[Step], pool_size: int, indirect: bool = False) -> list[list[int]]:
    """For each member of the pool, the places of those that it was crossed with, in turn.

    With `indirect`, a mate brings along those that it had been crossed with itself.
    """
    found: list[list[int]] = [[] for _ in range(pool_size)]
    for _, group in groupby(steps, lambda step: step.turn):
        before = found.copy()
        for place, mate in enumerate(mates_of(list(group), pool_size).tolist()):
            if mate >= 0 and indirect:
                found[place] = [each for each in dict.fromkeys([*before[place], mate, *before[mate]]) if each != place]
            elif mate >= 0:
                found[place] = [*before[place], mate]
    return found


def briefly(text: str) -> str:
    """A program's text, with its constants rounded to four digits."""
    return re.sub(r"\d+\.\d{5,}(e[-+]?\d+)?", lambda number: f"{float(number[0]):.4g}", text)


def written(space: Space, genomes: Array) -> list[str]:
    texts = map(space.text, genomes)
    return [*map(briefly, texts)] if isinstance(space, ProgramSpace) else [*texts]


def fitness_columns(breeding: Breeding, observed: Observed | None) -> tuple[dict[str, Array], str]:
    """What lies between the parents' objective and their chances, if anything; and a note on it."""
    parents, fitness, run = breeding.parents, breeding.fitness, breeding.run
    columns, note = {}, ""
    if isinstance(chosen_method(run), PenaltyMethod):
        with np.errstate(invalid="ignore"):
            columns["penalty"] = run.goal.merit(parents) - run.fitness
    if observed and isinstance(observed.selection, Roulette) and (shift := observed.selection.shift(fitness)):
        fitness = fitness + shift
        note = f"Some fitness was negative, so {shift:.7g} has been added to all."
    if not np.array_equal(fitness, parents.objective):
        columns["fitness"] = fitness
    return columns, note
