"""A run that pauses whenever it wants evaluations.

It may want them deep inside a local search, where no generator could yield. So it runs in a thread of its own, and the
two threads take turns: one is always waiting for the other. The user's functions are passed back to the user's thread.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..support.names import name_of
from .calling.caller import Returned

#: What is wanted while one of the user's functions, such as a watcher, is being called.
NOTHING = np.empty((0, 0))


class Abandoned(BaseException):
    """Nobody is left to answer."""


class Handover:
    def __init__(self) -> None:
        #: To the user's thread go genomes, or a call to make, or the run's end. Back come their outcomes.
        self.requests: SimpleQueue[Any] = SimpleQueue()
        self.replies: SimpleQueue[Future[Any]] = SimpleQueue()
        self.latest: Any = None
        self.is_running = False
        self.thread: threading.Thread | None = None

    def start(self, run: Callable[[], object]) -> None:
        self.is_running = True
        self.thread = threading.Thread(target=self._run, args=(run,), daemon=True, name="simplega")
        self.thread.start()

    # In the run's thread

    def _run(self, run: Callable[[], object]) -> None:
        self.requests.put(_outcome(run).exception())

    def _request(self, request: Any) -> Any:
        self.requests.put(request)
        return self.replies.get().result()

    def takes(self, count: int) -> bool:
        return True

    def __call__(
        self, genomes: Array, numbers: Array, deadline: float, integers: type | None = None
    ) -> Iterator[tuple[int, Returned]]:
        """What has been paid for counts, however late it comes."""
        rows = np.arange(len(genomes))
        while len(rows):
            told: dict[int, Returned] = self._request(genomes[rows])
            yield from ((rows.item(place), returned) for place, returned in told.items())
            rows = np.delete(rows, list(told))

    def relayed(self, function: Any) -> Any:
        if not callable(function):
            return function

        def on_the_users_thread(*arguments: Any, **named: Any) -> Any:
            call = partial(function, *arguments, **named)
            return self._request(call) if threading.current_thread() is self.thread else call()

        on_the_users_thread.__name__ = name_of(function)
        return on_the_users_thread

    # In the user's thread

    def wanted(self) -> Array | None:
        """The genomes that the run is waiting for; None once it is over."""
        while self.is_running:
            self.latest, self.is_running = self.requests.get(), False
            if callable(self.latest):
                self.reply(self.latest)
        if isinstance(self.latest, BaseException):
            raise self.latest
        return self.latest if not callable(self.latest) else NOTHING

    def reply(self, answer: Callable[[], Any]) -> None:
        outcome = _outcome(answer)
        self.is_running = True
        self.replies.put(outcome)

    def abandon(self) -> None:
        (outcome := Future[Any]()).set_exception(Abandoned())
        self.replies.put(outcome)


def _outcome(call: Callable[[], Any]) -> Future[Any]:
    outcome: Future[Any] = Future()
    try:
        outcome.set_result(call())
    except BaseException as error:
        outcome.set_exception(error)
    return outcome
