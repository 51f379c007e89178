"""`cache=`: a wrapper of `evaluate` that pays only once for each solution."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import check_whole
from ..core.kernels import Array
from ..core.population import Population
from .batches import Answers, Evaluate, attempt, gathered
from .evaluation import ABSENT, NO_LIMITS, Evaluator, as_numbers

DEFAULT_SIZE = 100_000


class Entry(NamedTuple):
    objective: Any
    violations: list[float]
    constraints: list[Any]
    evaluation: int


def entries_of(population: Population) -> Iterable[Entry]:
    _, *measurements = population.arrays()
    return map(Entry, *(array.tolist() if array.size else repeat([]) for array in measurements))


class Cache:
    def __init__(self, evaluate: Evaluate, evaluator: Evaluator, size: bool | int) -> None:
        self.evaluate = evaluate
        self.space = evaluator.caller.space
        self.constraints = evaluator.constraints
        self.size = DEFAULT_SIZE if size is True else size
        check_whole("cache", self.size)
        #: By each solution's identity, which all its codes share. The one evaluated first comes first.
        self.known: OrderedDict[bytes, Entry] = OrderedDict()

    def __call__(self, genomes: Array) -> Population:
        keys = self.space.identities(genomes)
        unknown = np.array(list({key: row for row, key in enumerate(keys) if key not in self.known}.values()))
        answers, halt = attempt(unknown, lambda: self.evaluate(genomes[unknown]))
        for rows, population in answers:
            self.known.update(zip([keys[row] for row in rows.tolist()], entries_of(population)))
        found = [row for row, key in enumerate(keys) if key in self.known]
        entries = [self.known[keys[row]] for row in found]
        return gathered([Answers(np.array(found), self.population(genomes[found], entries))] if found else [], halt)

    def population(self, genomes: Array, entries: list[Entry]) -> Population:
        objective, violations, constraints, numbers = zip(*entries)
        if not self.constraints:
            return Population(self.space, genomes, as_numbers(objective), ABSENT, ABSENT, np.array(numbers), NO_LIMITS)
        limits = self.constraints.limits
        width = len(limits.names)
        # A row is shorter if a constraint was undefined, before it had shown how many numbers it returns.
        broken = np.array([row if len(row) == width else [np.inf] * width for row in violations])
        values = as_numbers([row if len(row) == width else [np.nan] * width for row in constraints])
        return Population(self.space, genomes, as_numbers(objective), broken, values, np.array(numbers), limits)

    def trim(self) -> None:
        """Only between generations, so that a generation which is bred again after a resume meets the same cache."""
        while len(self.known) > self.size:
            self.known.popitem(last=False)
