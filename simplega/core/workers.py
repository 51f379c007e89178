"""Spreading a batch of evaluations over joblib's workers. Workers only evaluate; they draw nothing."""

from __future__ import annotations

import traceback
from contextlib import ExitStack

import numpy as np

from .arrays import Array
from .calls import Caller, Returned


class WorkerTraceback(Exception):
    """Carries the text of a traceback from a worker, since the traceback itself cannot travel."""


class Workers(ExitStack):
    def __init__(self, caller: Caller, n_jobs: int) -> None:
        import joblib

        super().__init__()
        self.caller, self.count = caller, joblib.effective_n_jobs(n_jobs)
        self.parallel = self.enter_context(joblib.Parallel(n_jobs, batch_size=1, pre_dispatch="all"))
        self.task = joblib.delayed(_work)

    def __call__(self, genomes: Array, deadline: float | None) -> list[tuple[Array, Returned]]:
        """The batch in parts, each with what was returned for it."""
        parts = np.array_split(genomes, min(len(genomes), self.count))
        answers = self.parallel(self.task(self.caller, part, deadline) for part in parts)
        for returned, trace in answers:
            if returned.error is not None and returned.error.__traceback__ is None:
                returned.error.__cause__ = WorkerTraceback(trace)
        return [(part, returned) for part, (returned, _) in zip(parts, answers)]


def _work(caller: Caller, genomes: Array, deadline: float | None) -> tuple[Returned, str]:
    returned = caller(genomes, deadline)
    return returned, "".join(traceback.format_exception(returned.error)) if returned.error else ""
