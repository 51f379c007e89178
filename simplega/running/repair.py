"""`repair=`: a wrapper of `evaluate`. The repair is written into the chromosome, so what is scored is returned."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..core.population import Population
from ..core.space import Space
from ..support.names import name_of
from .batches import Answers, Evaluate, attempt, gathered
from .evaluation import all_at_once, one_by_one
from .stopping import Stopping
from .whole_numbers import plain


@dataclass(frozen=True)
class Repair:
    evaluate: Evaluate
    repair: Callable[..., Any]
    space: Space
    vectorized: bool
    stopping: Stopping

    def __post_init__(self) -> None:
        if not callable(self.repair) or isinstance(self.repair, type):
            raise TypeError(f"repair must be a function or an object to call, not {self.repair!r}.")

    def __call__(self, genomes: Array) -> Population:
        answers: list[Answers] = []
        done = 0
        while done < len(genomes):
            repaired = self._some_repaired(genomes[done:])
            if len(repaired) == len(genomes):
                return self.evaluate(repaired)
            more, halt = attempt(np.arange(done, done + len(repaired)), partial(self.evaluate, repaired))
            answers += more
            done += len(repaired)
            if halt is not None:
                return gathered(answers, halt)
        return gathered(answers, None)

    def _some_repaired(self, genomes: Array) -> Array:
        """Under a time limit, as many as take half of the time left, so that they can still be evaluated."""
        if self.vectorized:
            solutions = all_at_once(self.repair, self.space, self.space.decode_all(genomes))
            repaired = self._encoded(self.space.encode_all, plain(solutions))
            if len(repaired) != len(genomes):
                raise ValueError(f"The repair {name_of(self.repair)} must return one solution for each that it gets.")
            return repaired
        deadline = self.stopping.deadline
        pause = np.inf if deadline is None else (time.time() + deadline) / 2
        solutions = []
        for solution in one_by_one(self.repair, self.space, genomes):
            solutions.append(plain(solution))
            if time.time() >= pause:
                break
        return self._encoded(self.space.encode_each, solutions)

    def _encoded(self, encode: Callable[[Any], Array], solutions: Any) -> Array:
        try:
            return encode(solutions)
        except (TypeError, ValueError) as error:
            message = f"The repair {name_of(self.repair)} must return a solution in the space. {error}"
            raise ValueError(message) from None
