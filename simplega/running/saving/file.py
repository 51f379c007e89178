"""A checkpoint's file: who may write it, and when. No trouble with the disk ends a run."""

from __future__ import annotations

import hashlib
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from ...core.checks import check_number
from ...support.files import FilePath, patiently, writable
from ..calling.caller import Terminated
from .archive import write_archive

#: A run works at least this many times as long as its last checkpoint took, before it writes the next.
WORK_PER_WRITE = 200
#: After a write that failed, it tries again this much later.
RETRY_SECONDS = 10
#: A cluster stops a job with the first; closing a terminal sends the second, or on Windows the third.
ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


class CheckpointFile:
    def __init__(self, path: FilePath, resume: FilePath | None, overwrite: bool, seconds: float) -> None:
        check_number("checkpoint_seconds", seconds, 0)
        self.name, self.path, self.seconds = path, writable(path), seconds
        self.may_replace = overwrite or bool(resume and self.path == Path(os.path.realpath(resume)))
        self.owner = os.getpid()
        self.due = 0.0
        self.is_failing = False
        self._refuse_anothers()

    def _refuse_anothers(self) -> None:
        if self.path.exists() and not self.may_replace:
            raise FileExistsError(
                f"{self.name} already exists. Resume from it, choose another name, or ask to overwrite it."
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The system frees the lock when its process ends, so a killed run does not block the next."""
        with ExitStack() as exits:
            # Where a name that nobody else uses cannot be locked either, the drive has no locks.
            if not self._lock("lock", exits) and self._lock(f"{self.owner}.{id(self)}.lock", exits):
                patiently(lambda: self._insist(exits))
            self._refuse_anothers()
            for number in ENDINGS if threading.current_thread() is threading.main_thread() else ():
                if signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, _terminate)
                    exits.callback(_restore_signals)
            yield

    def _insist(self, exits: ExitStack) -> None:
        if not self._lock("lock", exits):
            raise FileExistsError(f"Another run is writing {self.name}. Give each run a checkpoint of its own.")

    def _lock(self, suffix: str, exits: ExitStack) -> bool:
        lock = filelock.FileLock(f"{self.path}.{suffix}", timeout=0, thread_local=False)
        try:
            lock.acquire()
        except (OSError, NotImplementedError):
            if suffix != "lock":
                for own in (suffix, "lock"):
                    self._release(filelock.FileLock(f"{self.path}.{own}"))
            return False
        exits.callback(self._release, lock)
        return True

    def _release(self, lock: Any) -> None:
        if os.getpid() == self.owner:  # A solver that was forked leaves by the same door.
            with suppress(OSError):  # Windows removes it on release.
                os.unlink(lock.lock_file)
            with suppress(OSError):
                lock.release()

    def write(self, document: Callable[[], dict[str, Any]]) -> None:
        if os.getpid() != self.owner:
            return
        start = time.time()
        try:
            write_archive(self.path, document())
        except OSError as error:
            self.due, was_failing, self.is_failing = time.time() + RETRY_SECONDS, self.is_failing, True
            if not was_failing:
                warnings.warn(f"The checkpoint could not be saved, and the run goes on without: {error}", stacklevel=2)
            return
        now, self.may_replace, self.is_failing = time.time(), True, False
        self.due = now + (max(self.seconds, WORK_PER_WRITE * (now - start)) if self.seconds else 0)

    def contents(self) -> bytes | None:
        """A digest of them, since a sync client changes a file's date and leaves it the same."""
        with suppress(OSError):
            return hashlib.sha256(patiently(self.path.read_bytes)).digest() if self.path.exists() else None
        return None


def _terminate(number: int, frame: object) -> None:
    """Left alone, the signal would end Python before the checkpoint is written."""
    for each in ENDINGS:
        if signal.getsignal(each) is _terminate:
            signal.signal(each, _wait_for_the_checkpoint)
    raise Terminated(128 + number)


def _wait_for_the_checkpoint(number: int, frame: object) -> None:
    """A second signal must not cut the writing short."""


def _restore_signals() -> None:
    for number in ENDINGS if threading.current_thread() is threading.main_thread() else ():
        if signal.getsignal(number) in (_terminate, _wait_for_the_checkpoint):
            signal.signal(number, signal.SIG_DFL)


if hasattr(os, "register_at_fork"):  # A solver that the objective forks must die of a signal as usual.
    os.register_at_fork(after_in_child=_restore_signals)
