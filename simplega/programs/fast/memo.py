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
        prints = fingerprints(graph)
        wanted = {slot: prints[slot] for slot in slots.tolist()}
        last_context, last = self.last
        store = {key: last[key] for key in wanted.values() if key in last} if context == last_context else {}
        self.last = (context, store)
        return wanted, store


def fingerprints(graph: Graph) -> list[int]:
    """A 64-bit hash of each slot's subtree. The chance of a clash in a long run is about one in a billion."""
    # Leaves are hashed as text, since the numbers -1 and -2 have the same hash.
    prints = [hash(repr(leaf)) for leaf in (*range(graph.variables), *graph.constants.tolist())]
    for code, arguments in graph.calls.values():
        prints.append(hash((code, *[prints[argument] for argument in arguments])))
    return prints
