"""`n_jobs=`: `evaluate`, spread over joblib's workers. They only evaluate, and draw none of the GA's choices."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import joblib
import numpy as np

from ..core.kernels import Array
from ..core.population import Population
from .batches import Answers, Halt, attempt, gathered
from .evaluation import Caller, Evaluator, Returned
from .shipping import ErrorReport, Parcel, shares_memory

#: Improvers ask for many small batches. One that is done sooner than it could be sent is evaluated at home.
SMALL_BATCH, ROUND_TRIP_SECONDS = 32, 0.02


class Workers(ExitStack):
    def __init__(self, evaluator: Evaluator, n_jobs: int, seed: int) -> None:
        super().__init__()
        self.evaluator, self.n_jobs, self.seed = evaluator, n_jobs, seed
        self.seconds_each = float("inf")

    def __enter__(self) -> Workers:
        self.count = joblib.effective_n_jobs(self.n_jobs)
        self.shares_memory = shares_memory(self.n_jobs)
        # joblib would keep each large batch in shared memory until the run ends.
        self.parallel = self.enter_context(
            joblib.Parallel(self.n_jobs, batch_size=1, pre_dispatch="all", max_nbytes=None)
        )
        return self

    def __call__(self, genomes: Array, deadline: float | None = None) -> Population:
        if len(genomes) == 1 or (len(genomes) <= SMALL_BATCH and len(genomes) * self.seconds_each < ROUND_TRIP_SECONDS):
            return self.evaluator(genomes, deadline)
        parts = np.array_split(np.arange(len(genomes)), min(len(genomes), self.count))
        parcel = Parcel(self.evaluator.caller, self.shares_memory)
        spent = self.evaluator.count
        replies = self.parallel(
            joblib.delayed(work)(parcel, (self.seed, spent + int(rows[0])), genomes[rows], deadline) for rows in parts
        )
        self.seconds_each = sum(seconds for *_, seconds in replies) / len(genomes)
        return counted_in_parts(
            self.evaluator, genomes, [(rows, reply.unpacked()) for rows, (reply, _) in zip(parts, replies)]
        )


def counted_in_parts(evaluator: Evaluator, genomes: Array, parts: Sequence[tuple[Array, Returned]]) -> Population:
    answers: list[Answers] = []
    halts: list[Halt | None] = []
    for rows, returned in parts:
        more, halt = attempt(rows, partial(evaluator.counted, genomes[rows], returned))
        answers += more
        halts.append(halt)
    errors = [halt for halt in halts if isinstance(halt, BaseException)]
    return gathered(answers, next((halt for halt in [*errors, *halts] if halt is not None), None))


class Reply(NamedTuple):
    """What a caller returned, in a form that can travel."""

    columns: list[Array]
    halt: ErrorReport | str | None
    failures: Sequence[str]

    def unpacked(self) -> Returned:
        return Returned(
            self.columns, self.halt.error() if isinstance(self.halt, ErrorReport) else self.halt, self.failures
        )


def work(
    parcel: Parcel[Caller], occasion: tuple[int, int], genomes: Array, deadline: float | None
) -> tuple[Reply, float]:
    caller = parcel.opened(occasion)
    start = time.perf_counter()
    columns, halt, failures = caller(genomes, deadline)
    return Reply(
        columns, ErrorReport(halt) if isinstance(halt, BaseException) else halt, failures
    ), time.perf_counter() - start
