"""A wrapper of `evaluate` that writes down its answers, so that a resumed run need not pay for them again."""

from __future__ import annotations

import numpy as np

from ..core.kernels import Array
from ..core.population import Population
from .batches import Answers, Evaluate, attempt, gathered, merged


class Journal:
    """Rows count through all the batches that are asked for. A resumed run asks for the same ones, in order.

    Answers are only ever appended, so the journal is right at whatever moment the run is interrupted.
    """

    def __init__(self, evaluate: Evaluate, saved: Answers | None = None) -> None:
        self.evaluate, self.saved = evaluate, saved
        self.answers = [saved] if saved else []
        self.asked = 0

    def __call__(self, genomes: Array) -> Population:
        first = self.asked
        self.asked = self.asked + len(genomes)
        known = self._saved_from(first)
        missing = np.delete(np.arange(len(genomes)), known[0].rows) if known else np.arange(len(genomes))
        fresh, halt = attempt(missing, lambda: self.evaluate(genomes[missing] if known else genomes))
        self.answers += [Answers(first + rows, population) for rows, population in fresh]
        return gathered(known + fresh, halt)

    def _saved_from(self, first: int) -> list[Answers]:
        if self.saved is None:
            return []
        start, stop = self.saved.rows.searchsorted([first, self.asked])
        places = np.arange(start, stop)
        return [Answers(self.saved.rows[places] - first, self.saved.population.take(places))] if len(places) else []

    def everything(self) -> Answers | None:
        return merged(self.answers) if self.answers else None
