"""A run that pauses whenever it wants evaluations.

It may want them deep inside a local search, where no generator could yield. So it runs in a thread of its own,
and the two threads take turns: one is always waiting for the other.
"""

from __future__ import annotations

import threading
from queue import SimpleQueue

from ..core.kernels import Array
from .evaluation import Returned
from .evolution import Evolution


class Abandoned(BaseException):
    """Nobody is left to answer."""


class Handover:
    """It stands in for the run's caller."""

    def __init__(self, evolution: Evolution) -> None:
        self.evolution = evolution
        self.space, self.functions = evolution.setup.space, evolution.setup.caller.functions
        self.answers: SimpleQueue[Returned | None] = SimpleQueue()
        self.is_paused = threading.Event()
        self.genomes: Array | None = None
        self.error: BaseException | None = None
        evolution.state.evaluator.caller = self  # type: ignore[assignment]
        threading.Thread(target=self._run, daemon=True, name="simplega").start()

    def _run(self) -> None:
        try:
            for _ in self.evolution:
                pass
        except BaseException as error:
            self.error = error
        self.genomes = None
        self.is_paused.set()

    def __call__(self, genomes: Array, deadline: float | None = None) -> Returned:
        """What has been paid for counts, however late it comes."""
        self.genomes = genomes
        self.is_paused.set()
        if (returned := self.answers.get()) is None:
            raise Abandoned
        return returned

    def wanted(self) -> Array | None:
        """The genomes that the run is waiting for; None once it is over."""
        self.is_paused.wait()
        if self.error:
            raise self.error
        return self.genomes

    def answer(self, returned: Returned | None) -> None:
        self.is_paused.clear()
        self.answers.put(returned)
