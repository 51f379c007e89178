"""`timeout=`: each call runs in a worker process, which is killed if it overruns."""

from __future__ import annotations

import time
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack
from typing import Any

import joblib
import numpy as np
from joblib.externals.loky import ProcessPoolExecutor

from ..core.checks import check_number
from ..core.kernels import Array
from ..core.population import Population
from .evaluation import Caller, Evaluator, Returned
from .failures import failed
from .shipping import Parcel
from .workers import counted_in_parts, work


class Worker:
    """One process, so that it can be killed alone. The time that it takes to start is no call's."""

    def __init__(self, parcel: Parcel[Caller]) -> None:
        self.process = ProcessPoolExecutor(1)
        self.future: Future[Any] = self.process.submit(_get_ready, parcel)
        #: The row of the batch that it is working on, and when that is overdue.
        self.row: int | None = None
        self.due = np.inf

    def kill(self) -> None:
        self.process.shutdown(kill_workers=True)


def _get_ready(parcel: Parcel[Caller]) -> None:
    parcel.opened(())


class TimedWorkers(ExitStack):
    def __init__(self, evaluator: Evaluator, n_jobs: int, seed: int, seconds: float) -> None:
        super().__init__()
        check_number("timeout", seconds, 0.001)
        self.evaluator, self.seed, self.seconds = evaluator, seed, seconds
        self.count = joblib.effective_n_jobs(n_jobs)

    def __enter__(self) -> TimedWorkers:
        self.parcel = Parcel(self.evaluator.caller, shared_memory=False)
        self.workers = [Worker(self.parcel) for _ in range(self.count)]
        self.callback(self._kill_all)
        return self

    def _kill_all(self) -> None:
        for worker in self.workers:
            worker.kill()

    def __call__(self, genomes: Array, deadline: float | None = None) -> Population:
        waiting = list(reversed(range(len(genomes))))
        answers: dict[int, Returned] = {}
        try:
            while waiting or any(worker.row is not None for worker in self.workers):
                self._hand_out(waiting, genomes)
                self._collect(answers, genomes, bool(waiting))
                if waiting and (halt := self._reason_to_stop(answers, deadline)):
                    answers[waiting.pop()], waiting = Returned([], halt), []
        except (KeyboardInterrupt, SystemExit) as interruption:
            answers[len(genomes) - 1] = answers.get(len(genomes) - 1, Returned([]))._replace(halt=interruption)
        return counted_in_parts(self.evaluator, genomes, [(np.array([row]), answers[row]) for row in sorted(answers)])

    def _reason_to_stop(self, answers: dict[int, Returned], deadline: float | None) -> Any:
        is_late = answers and deadline is not None and time.time() >= deadline
        return next((each.halt for each in answers.values() if each.halt), "max_seconds" if is_late else None)

    def _hand_out(self, waiting: list[int], genomes: Array) -> None:
        for worker in self.workers:
            if waiting and worker.row is None and worker.future.done():
                if worker.due == np.inf:
                    worker.future.result()  # If the functions could not be loaded, that is an error of the run.
                row = worker.row = waiting.pop()
                occasion = (self.seed, self.evaluator.count + row)
                worker.future = worker.process.submit(work, self.parcel, occasion, genomes[row : row + 1], None)
                worker.due = time.monotonic() + self.seconds

    def _collect(self, answers: dict[int, Returned], genomes: Array, has_more: bool) -> None:
        busy = [worker for worker in self.workers if worker.row is not None or has_more]
        left = min(worker.due if worker.row is not None else np.inf for worker in busy) - time.monotonic()
        wait([worker.future for worker in busy], None if left == np.inf else max(left, 0), FIRST_COMPLETED)
        for number, worker in enumerate(self.workers):
            if (row := worker.row) is None or not (worker.future.done() or time.monotonic() >= worker.due):
                continue
            if worker.future.done() and not isinstance(worker.future.exception(), BrokenExecutor):
                answers[row], worker.row = worker.future.result()[0].unpacked(), None
                continue
            cause = "The worker died" if worker.future.done() else f"No answer within {self.seconds:g} s"
            answers[row] = failed(self.evaluator.caller, genomes[row : row + 1], cause)
            worker.kill()
            self.workers[number] = Worker(self.parcel)
