"""Spreading a batch of evaluations over joblib's workers. Workers only evaluate; they draw nothing."""

from __future__ import annotations

import time
import traceback
from contextlib import ExitStack

import numpy as np

from .arrays import Array
from .calls import Caller, Returned

#: Improvers ask for many small batches. One that is done sooner than it could be sent is evaluated at home.
SMALL_BATCH, ROUND_TRIP_SECONDS = 32, 0.02


class WorkerTraceback(Exception):
    """Carries the text of a traceback from a worker, since the traceback itself cannot travel."""


class Workers(ExitStack):
    def __init__(self, caller: Caller, n_jobs: int) -> None:
        import joblib

        super().__init__()
        self.caller, self.count = caller, joblib.effective_n_jobs(n_jobs)
        self.parallel = self.enter_context(joblib.Parallel(n_jobs, batch_size=1, pre_dispatch="all"))
        self.seconds_each = float("inf")
        self.task = joblib.delayed(_work)

    def __call__(self, genomes: Array, deadline: float | None) -> list[tuple[Array, Returned]]:
        """The batch in parts, each with what was returned for it."""
        if len(genomes) == 1 or (len(genomes) <= SMALL_BATCH and len(genomes) * self.seconds_each < ROUND_TRIP_SECONDS):
            return [(genomes, self.caller(genomes, deadline))]
        parts = np.array_split(genomes, min(len(genomes), self.count))
        answers = self.parallel(self.task(self.caller, part, deadline) for part in parts)
        self.seconds_each = sum(seconds for *_, seconds in answers) / len(genomes)
        for returned, trace, _ in answers:
            if returned.error is not None and returned.error.__traceback__ is None:
                returned.error.__cause__ = WorkerTraceback(trace)
        return [(part, returned) for part, (returned, *_) in zip(parts, answers)]


def _work(caller: Caller, genomes: Array, deadline: float | None) -> tuple[Returned, str, float]:
    start, returned = time.perf_counter(), caller(genomes, deadline)
    trace = "".join(traceback.format_exception(returned.error)) if returned.error else ""
    return returned, trace, time.perf_counter() - start
