"""`cache=`: what has been measured of each solution, so that none is paid for twice."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..core.population import Population
from .calling.returns import as_numbers
from .judge import ABSENT, Judge


class Cache:
    def __init__(self, size: int, judge: Judge) -> None:
        self.size, self.judge = size, judge
        #: By each solution's identity: its objective, violations, constraints and evaluation. The oldest is first.
        self.known: OrderedDict[bytes, tuple[Any, ...]] = OrderedDict()

    def remember(self, keys: Sequence[bytes], population: Population) -> None:
        arrays = population.objective, population.violations, population.constraints, population.evaluation
        self.known.update(zip(keys, zip(*(array.tolist() if array.size else repeat(None) for array in arrays))))

    def recall(self, keys: Sequence[bytes], genomes: Array) -> Population:
        objective, violations, values, numbers = zip(*map(self.known.__getitem__, keys))
        population = Population(self.judge.space, genomes, as_numbers(objective), ABSENT, ABSENT, np.array(numbers))
        if self.judge.constraints:
            # A row is shorter if it was undefined before a constraint had shown how many numbers it returns.
            width, population.limits = len(self.judge.limits.names), self.judge.limits
            population.violations = np.array([row if len(row) == width else [np.inf] * width for row in violations])
            population.constraints = as_numbers([row if len(row) == width else [np.nan] * width for row in values])
        return population

    def trim(self) -> None:
        """Only between generations, so that a generation which is bred again after a resume meets the same cache."""
        while len(self.known) > self.size:
            self.known.popitem(last=False)
