"""Noticing that a part of the user's draws from a global generator, which the seed does not set."""

from __future__ import annotations

import pickle
import random
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np

#: Reading the generators takes as long as a small generation. These first turns show which of them the objective uses.
TURNS_WATCHED = 4
UNWATCHED = nullcontext()


def _states() -> dict[str, object]:
    return {"random": random.getstate(), "numpy.random": pickle.dumps(np.random.get_state(legacy=False))}  # noqa: NPY002


class StrayDraws:
    """The generators are only read. Draws by the objective, by a watcher or by the caller do not count."""

    def __init__(self) -> None:
        #: The names of the generators that the algorithm's parts have drawn from, and that others have.
        self.by_parts: set[str] = set()
        self.by_others: set[str] = set()
        self.states: dict[str, object] = {}
        self.turns = 0
        #: Whether others have had a turn since the generators were last read.
        self.is_behind = False

    def turn_of_others(self, must_watch: bool = False) -> AbstractContextManager[None]:
        self.turns += 1
        if must_watch or self.turns <= TURNS_WATCHED:
            return self._watched()
        self.is_behind = True
        return UNWATCHED

    @contextmanager
    def _watched(self) -> Iterator[None]:
        self.look()
        try:
            yield
        finally:
            self.by_others |= self._changed()

    def look(self) -> None:
        self.by_parts |= self._changed() - (self.by_others if self.is_behind else set())
        self.is_behind = False

    def _changed(self) -> set[str]:
        before, self.states = self.states, _states()
        return {name for name in before if before[name] != self.states[name]}
