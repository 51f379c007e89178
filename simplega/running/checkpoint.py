"""Checkpoints: enough of a run to go on exactly as if it had never stopped.

A checkpoint is a snapshot from the end of the last whole generation, and the journal of answers since. A resumed
run breeds the unfinished generation again and gets those answers for free, so no evaluation is lost or repeated.
"""

from __future__ import annotations

import copy
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..core.best import BestEver
from ..core.checks import check_number
from ..core.population import Population
from ..support.files import FilePath, writable
from .batches import Answers
from .journal import Journal

#: A run works at least this many times as long as its last checkpoint took, before it writes the next.
WORK_PER_WRITE = 200


class Snapshot(NamedTuple):
    """A run between two generations. Before the first population, the generation is -1."""

    generation: int
    population: Population | None
    random_state: Any
    #: For each island, the state of each part that learns.
    learned: list[list[dict[str, Any]]]
    best_ever: BestEver
    evaluations: int


class SavedContest(NamedTuple):
    """The final measurements of a noisy run: the count when they began, how many are planned, and those made."""

    began: int
    size: int
    answers: Answers | None


class SoFar(NamedTuple):
    journal: Answers | None
    contest: SavedContest | None
    best_ever: BestEver
    evaluations: int


@dataclass
class Progress:
    """How far a run has got. A new one takes the place of the last in a single step, which Ctrl-C cannot split."""

    snapshot: Snapshot
    journal: Journal
    contest: tuple[int, int, Journal] | None = None

    def so_far(self) -> SoFar:
        """It all follows from what is held here, whatever state the rest of the run was interrupted in."""
        answers = self.journal.everything()
        best_ever = copy.copy(self.snapshot.best_ever)
        latest = int(answers.population.evaluation.max()) if answers else 0
        if answers:
            best_ever.consider(answers.population, self.snapshot.generation + 1)
        contest = None
        if self.contest and latest <= self.contest[0]:  # A search that has gone on since needs a new contest.
            began, size, journal = self.contest
            contest = SavedContest(began, size, journal.everything())
            latest = int(contest.answers.population.evaluation.max()) if contest.answers else latest
        return SoFar(answers, contest, best_ever, max(latest, self.snapshot.evaluations))


class CheckpointFile:
    """Who may write to a checkpoint's file, and when."""

    def __init__(self, path: FilePath, resume: FilePath | None, overwrite: bool, seconds: float) -> None:
        check_number("checkpoint_seconds", seconds, 0)
        self.name = path
        self.path = writable(path)
        self.seconds = seconds
        self.may_replace = overwrite or bool(resume and self.path == Path(os.path.realpath(resume)))
        self.due = 0.0
        self._refuse_anothers()

    def _refuse_anothers(self) -> None:
        if self.path.exists() and not self.may_replace:
            raise FileExistsError(
                f"{self.name} already exists. Resume from it, choose another name, or ask to overwrite it."
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The system frees the lock when its process ends, so a killed run does not block the next."""
        import filelock

        lock = filelock.FileLock(f"{self.path}.lock", timeout=0, thread_local=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise FileExistsError(
                f"Another run is writing {self.name}. Give each run a checkpoint of its own."
            ) from None
        try:
            self._refuse_anothers()
            with _termination_as_exception():
                yield
        finally:
            if os.name == "posix":  # Elsewhere, releasing removes it.
                Path(lock.lock_file).unlink(missing_ok=True)
            lock.release()

    def write_if_due(self, write: Callable[[], None]) -> None:
        if (start := time.monotonic()) >= self.due:
            write()
            now = time.monotonic()
            self.due = now + (max(self.seconds, WORK_PER_WRITE * (now - start)) if self.seconds else 0)


@contextmanager
def _termination_as_exception() -> Iterator[None]:
    """A cluster stops a job with SIGTERM, which would end Python before the checkpoint is written."""

    def terminate(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # A second signal must not cut the writing short.
        raise SystemExit(128 + number)

    is_ours = (
        threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    )
    if is_ours:
        signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        if is_ours and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
