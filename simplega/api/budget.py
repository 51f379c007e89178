"""A wrapper of `evaluate` for the stop rules that do not wait for a generation to end."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.best import BestEver
from ..core.population import Population
from .batches import Answers, Unfinished
from .evaluation import Evaluator
from .stopping import Stopping


@dataclass(frozen=True)
class Budget:
    evaluate: Callable[[Array, float | None], Population]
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
