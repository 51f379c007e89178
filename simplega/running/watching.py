"""`watch=` and `progress=`: what is shown each generation."""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from ..strategies.islands import Islands
from ..support.progress import QUIET_SECONDS, progress_bar
from .result import Generation
from .setup import Setup
from .stopping import Stopping

#: A progress bar is moved on no more often than this.
PROGRESS_SECONDS = 0.05


class Watcher(ABC):
    """One that cannot follow every kind of run, and says so before the run starts."""

    @abstractmethod
    def __call__(self, generation: Generation) -> None: ...

    def cut_off(self) -> None:  # noqa: B027 - most have nothing to save
        """The run has ended with no last generation, as after Ctrl-C or an error."""

    def start(self, setup: Setup) -> None:
        """Before each run: refuse one that cannot be followed, and forget any earlier one."""
        if isinstance(setup.algorithm, Islands):
            name = type(self).__name__
            raise ValueError(f"A {name} follows one population. Leave out Islands, and run one island's GA alone.")


def as_watchers(given: Any, setup: Setup) -> list[Callable[[Generation], object]]:
    watchers = list(given) if isinstance(given, list | tuple) else [given]
    for watcher in watchers:
        if not callable(watcher) or isinstance(watcher, type):
            raise TypeError(f"watch must be a function or an object to call, not {watcher!r}.")
        if isinstance(watcher, Watcher):
            watcher.start(setup)
    return watchers


class ProgressBar:
    """Unless it is `wanted` or not, it shows once a run proves long."""

    def __init__(self, rules: Stopping, wanted: bool | None) -> None:
        self.rules = rules
        self.due = time.time() + (QUIET_SECONDS if wanted is None else 0 if wanted else math.inf)
        self.bar: Any = None

    def show(self, generation: Generation) -> None:
        if time.time() < self.due:
            return
        self.due, rules = time.time() + PROGRESS_SECONDS, self.rules
        done = generation.evaluations if rules.max_evaluations else generation.number
        if self.bar is None:
            has_end = not rules.stall
            total = rules.max_evaluations or (rules.generations if has_end else None)
            self.bar = progress_bar(
                "evaluations" if rules.max_evaluations else "generations", total, done=done, delay=0
            )
        if self.bar.update(done - self.bar.n) and (best := generation.best):
            note = "" if best.feasible else " (infeasible)"
            self.bar.set_postfix_str(f"best {rules.sign * best.score:.6g}{note}", refresh=False)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
