"""One pool of workers, for a run's calls and a study's runs. Each result is handed over as it comes back."""

from __future__ import annotations

import builtins
import functools
import importlib
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

import joblib
from joblib.externals.loky.backend import get_context
from joblib.externals.loky.backend.utils import kill_process_tree

from .shipping import ErrorReport, Parcel

#: The cores are divided among the workers, or each one's linear algebra would claim them all.
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
#: An idle worker has this long to close its files and end by itself.
LEAVING_SECONDS = 2


class Task(NamedTuple):
    #: What its sender knows it by.
    key: Any
    #: For fresh noise, what makes this call differ from every other.
    occasion: object
    arguments: tuple[Any, ...]


class Lost(str):
    """In place of a result: why there is none."""


DIED = Lost("The worker died")
LOADING = Task(None, None, ())


class Pool(ExitStack):
    """Processes that end with the `with` block; or the workers of another back end that joblib has been given."""

    def __init__(self, function: Callable[..., Any], n_jobs: int, timeout: float = math.inf) -> None:
        super().__init__()
        self.n_jobs, self.timeout, self.size = n_jobs, timeout, joblib.effective_n_jobs(n_jobs)
        self.backend, _ = joblib.parallel.get_active_backend()
        is_local = isinstance(self.backend, joblib.parallel.LokyBackend | joblib.parallel.MultiprocessingBackend)
        self.is_own = timeout < math.inf or (is_local and self.size > 1)
        is_threads = self.size == 1 or isinstance(self.backend, joblib.parallel.ThreadingBackend)
        self.parcel = Parcel(function, shares_memory=is_threads and not self.is_own)
        self.workers: list[Worker] = []

    def results(self, tasks: Iterable[Task]) -> Iterator[tuple[Any, Any]]:
        """Each task's key and result. A task is taken only when a worker is free for it."""
        if self.n_jobs == 1 and not self.is_own:  # joblib would fix the start method of the user's multiprocessing.
            return (_done(self.parcel, task) for task in tasks)
        if not self.is_own:
            return self._through_joblib(iter(tasks))
        if not self.workers:
            for _ in range(self.size):
                self.workers.append(worker := Worker(self))
                self.callback(worker.kill)
            self.callback(self._dismiss)
            list(self._through_workers(iter(())))  # Until all have loaded the function.
        return self._through_workers(iter(tasks))

    def _dismiss(self) -> None:
        """Killing a worker would lose what the user's files still hold in their buffers."""
        idle, end = [each for each in self.workers if not each.task], time.monotonic() + LEAVING_SECONDS
        for worker in idle:
            with suppress(OSError):
                worker.pipe.send(None)
        for worker in idle:
            wait([worker.process.sentinel], max(end - time.monotonic(), 0))

    def _through_workers(self, tasks: Iterator[Task]) -> Iterator[tuple[Any, Any]]:
        while True:
            for worker, task in zip([each for each in self.workers if not each.task], tasks):
                worker.begin(task)
            if not (busy := [each for each in self.workers if each.task]):
                return
            left = min(worker.due for worker in busy) - time.monotonic()
            wait([worker.pipe for worker in busy], max(left, 0) if left < math.inf else None)
            for worker in busy:
                yield from worker.news()

    def _through_joblib(self, tasks: Iterator[Task]) -> Iterator[tuple[Any, Any]]:
        under_way: dict[Any, Task] = {}
        return_as = "generator_unordered" if self.backend.supports_return_generator else "list"
        parallel = joblib.Parallel(self.n_jobs, return_as=return_as, batch_size=1, pre_dispatch="n_jobs")
        try:
            for key, result in parallel(
                joblib.delayed(_done)(self.parcel, under_way.setdefault(task.key, task)) for task in tasks
            ):
                yield under_way.pop(key).key, result
        except Exception as error:
            if type(error).__name__ != "KilledWorker":
                raise
            # Dask does not say which task it was, so those that were under way are done again, one at a time.
            for task in under_way.values():
                yield from self.results([task]) if len(under_way) > 1 else [(task.key, DIED)]
            yield from self.results(tasks)


def _done(parcel: Parcel, task: Task) -> tuple[Any, Any]:
    return task.key, parcel(task.occasion, *task.arguments)


class Worker:
    """One process, so that it can be killed alone. It is sent the function once, and loads it off the clock."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._start()

    def _start(self) -> None:
        context = get_context("loky")  # It needs no `if __name__ == "__main__"` of the user.
        (self.pipe, their_pipe), (their_lifeline, self.lifeline) = context.Pipe(), context.Pipe(duplex=False)
        threads = str(max(joblib.cpu_count() // self.pool.size, 1))
        limits = {name: os.environ.get(name, threads) for name in THREAD_LIMITS}
        arguments = (their_pipe, their_lifeline, self.pool.timeout < math.inf, multiprocessing.get_start_method(True))
        self.process = context.Process(target=_serve, args=arguments, env=limits, daemon=True)
        self.process.start()
        their_pipe.close()
        their_lifeline.close()
        self.task: Task | None = LOADING
        self.due = self.paused_with = math.inf

    def begin(self, task: Task) -> None:
        with suppress(OSError):  # If it has died meanwhile, `news` will say so.
            self.pipe.send(task)
        self.task, self.due = task, time.monotonic() + self.pool.timeout

    def news(self) -> list[tuple[Any, Any]]:
        """Its task's key and result, if that has ended."""
        kind, result = self._message()
        task = self.task
        if kind == "started":
            self.pipe.send(self.pool.parcel)
        elif kind == "importing":
            self.due, self.paused_with = math.inf, self.due - time.monotonic()
        elif kind == "imported":
            self.due = time.monotonic() + self.paused_with
        elif kind == "error":
            raise result.error()
        elif kind == "lost" and task is LOADING:
            raise RuntimeError("A worker died as it loaded your functions. Try the run without n_jobs and timeout.")
        elif kind == "lost":
            self.kill()
            self._start()
        elif kind == "done":
            self.task, self.due = None, math.inf
        return [(task.key, result)] if kind in ("done", "lost") and task and task is not LOADING else []

    def _message(self) -> tuple[str, Any]:
        try:
            if self.pipe.poll():
                return self.pipe.recv()
        except (EOFError, OSError):
            return "lost", DIED
        return "lost" if time.monotonic() >= self.due else "", Lost(f"No answer within {self.pool.timeout:g} s")

    def kill(self) -> None:
        """With any solver that it has started."""
        if sys.platform == "win32":
            kill_process_tree(self.process)
        else:
            for kill in (os.killpg, os.kill):  # At its very start it has no group yet.
                with suppress(OSError):
                    kill(self.process.pid, signal.SIGKILL)
        self.process.join()


def _serve(pipe: Connection, lifeline: Connection, is_timed: bool, start_method: str | None) -> None:
    """A worker's whole life."""
    multiprocessing.current_process().daemon = False  # The user's function may start processes of its own.
    multiprocessing.set_start_method(start_method, force=True)  # As at home. Loky's would import its module afresh.
    if sys.platform == "win32":  # Ctrl-C is for the run, which saves and then ends its workers.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setsid()
        os.register_at_fork(after_in_child=pipe.close)  # A solver that is forked must not speak for the worker.
    _die_with_the_run(lifeline)
    try:
        pipe.send(("started", None))
        parcel = pipe.recv()
        if is_timed:
            _stop_the_clock_for_imports(pipe)
        parcel.move_in()
        pipe.send(("done", None))
        while task := pipe.recv():
            _, result = _done(parcel, task)
            sys.stdout.flush()  # What it printed would be lost if it were killed.
            pipe.send(("done", result))
    except BaseException as error:
        with suppress(OSError):
            pipe.send(("error", ErrorReport(error)))
    finally:
        pipe.close()


def _die_with_the_run(lifeline: Connection) -> None:
    """Nothing is ever sent, so the line stirs only when the run's process ends, however it was killed."""

    def watch() -> None:
        wait([lifeline])
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if (
        sys.platform == "linux"
    ):  # A call that holds the GIL stops that thread. Here the system itself can do the killing.
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _stop_the_clock_for_imports(pipe: Connection) -> None:
    """A slow import inside the function would be killed each time, and so never be over."""
    outermost = threading.Lock()

    def off_the_clock(plain: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(plain)
        def importing(*arguments: Any, **named: Any) -> Any:
            if pipe.closed or outermost.locked() or threading.current_thread() is not threading.main_thread():
                return plain(*arguments, **named)
            with outermost:
                pipe.send(("importing", None))
                try:
                    return plain(*arguments, **named)
                finally:
                    pipe.send(("imported", None))

        return importing

    builtins.__import__ = off_the_clock(builtins.__import__)
    importlib.import_module = off_the_clock(importlib.import_module)
