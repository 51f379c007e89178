"""A wrapper of `evaluate` for the stop rules that do not wait for a generation to end."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..core.best import BestEver
from ..core.kernels import Array
from ..core.population import Population
from .batches import Answers, Unfinished
from .evaluation import Evaluator
from .stopping import Stopping


class Measure(Protocol):
    """The evaluator, or the workers around it. They stop in the middle of a batch at a deadline."""

    def __call__(self, genomes: Array, deadline: float | None = None) -> Population: ...


@dataclass(frozen=True)
class Budget:
    evaluate: Measure
    stopping: Stopping
    evaluator: Evaluator
    best_ever: BestEver

    def __call__(self, genomes: Array) -> Population:
        """The first evaluation is always made, so that there is an answer."""
        spent, most = self.evaluator.count, self.stopping.max_evaluations
        if spent and (reason := self.stopping.urgent_reason(spent, self.best_ever.best)):
            raise Unfinished(reason)
        if most is None or spent + len(genomes) <= most:
            return self.evaluate(genomes, self.stopping.deadline)
        affordable = self.evaluate(genomes[: most - spent], self.stopping.deadline)
        raise Unfinished("max_evaluations", [Answers(np.arange(len(affordable)), affordable)])
