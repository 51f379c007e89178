"""Costly results kept from one generation to the next. Children inherit most of their subtrees."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.kernels import Array
from .graph import Graph

#: Arithmetic is quicker to do again than to fetch from memory. A sine takes fifty times as long as a sum.
CHEAP = {"+", "-", "*", "/", "pdiv", "neg"}
MAX_VALUES = 2**24


class Memo:
    """The values of the last population's costly subtrees on one table, by fingerprint."""

    def __init__(self) -> None:
        self.last: tuple[Any, dict[int, Array]] = (None, {})

    def __reduce__(self) -> Any:
        return Memo, ()  # It is not worth sending to a worker.

    def turn_over(self, graph: Graph, context: Any, rows: int) -> tuple[dict[int, int], dict[int, Array]]:
        """The fingerprint of each slot worth keeping, and the store to read and fill. All else is forgotten."""
        is_costly = np.array([primitive.name not in CHEAP for primitive in graph.primitives], dtype=bool)
        slots = graph.leaves + np.flatnonzero(is_costly[graph.functions])[: MAX_VALUES // rows]
        if not len(slots):
            return {}, {}
        wanted = dict(zip(slots.tolist(), fingerprints(graph)[slots].tolist()))
        last_context, last = self.last
        store = {key: last[key] for key in wanted.values() if key in last} if context == last_context else {}
        self.last = (context, store)
        return wanted, store


def fingerprints(graph: Graph) -> Array:
    """A 64-bit hash of each slot's subtree. The chance of a clash in a long run is about one in a billion."""
    prints = np.empty(graph.leaves + len(graph.functions), dtype=np.uint64)
    prints[: graph.variables] = _mixed(_mixed(np.arange(1, graph.variables + 1, dtype=np.uint64)))
    prints[graph.variables : graph.leaves] = _mixed(graph.constants.view(np.uint64))
    for calls in graph.stage_slices():
        running = _mixed(~graph.functions[calls].astype(np.uint64))
        for arguments in graph.arguments[:, calls]:
            running = _mixed(running * np.uint64(3) + prints[arguments])
        prints[graph.leaves :][calls] = running
    return prints


def _mixed(words: Array) -> Array:
    """Two rounds of shifting and multiplying by odd numbers, after which every bit depends on every other."""
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        words = (words ^ (words >> np.uint64(30))) * np.uint64(multiplier)
    return words ^ (words >> np.uint64(31))
