"""A run's progress bar."""

from __future__ import annotations

from ..support.progress import progress_bar
from .result import Generation
from .stopping import Stopping


class ProgressBar:
    def __init__(self, stopping: Stopping, first: Generation) -> None:
        self.by_evaluations = stopping.max_evaluations is not None
        total = stopping.max_evaluations or (None if stopping.stall else stopping.generations)
        unit = "evaluations" if self.by_evaluations else "generations"
        self.bar = progress_bar(unit, total, done=self._done(first), delay=0)

    def _done(self, generation: Generation) -> int:
        return generation.evaluations if self.by_evaluations else generation.number

    def __call__(self, generation: Generation) -> None:
        if self.bar.update(self._done(generation) - self.bar.n) and (best := generation.best):
            note = "" if best.feasible else " (infeasible)"
            self.bar.set_postfix_str(f"best {generation.history.sign * best.score:.6g}{note}", refresh=False)

    def close(self) -> None:
        self.bar.close()
