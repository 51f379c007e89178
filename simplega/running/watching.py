"""`watch=`: functions that are called with each generation."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from ..strategies.islands import Islands
from .result import Generation
from .setup import Setup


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
