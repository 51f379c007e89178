"""Evaluating a graph on a table, in the order of work that suits the table's length.

With few rows, the time goes into calling NumPy, so all calls of one stage and function are made as one.
With many, it goes into memory, so each call is made alone and its result dropped after its last use.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from ...core.kernels import Array
from ..primitives import BUILT_IN, Primitive
from .graph import Graph, shared
from .memo import Memo

#: The rows from which finding the repeats pays, and from which calls are best made one by one.
SHARE_FROM, ALONE_FROM = 64, 2000
#: Values held at once: a limit on memory whatever the population and the table.
MAX_VALUES = 2**25
#: Values in the table of all slots, which should stay in the processor's cache.
TABLE_VALUES = 2**19
#: Rows that are worked on together; a few arrays of this length stay in the processor's cache.
BLOCK_ROWS = 16_000

Functions = Sequence[Callable[..., Any]]
#: Some rows of the table, some slots, and the slots' values on those rows.
Block = tuple[slice, Any, Array]


def evaluate(
    graph: Graph, functions: Functions, columns: Array, memo: Memo | None = None, context: Any = None
) -> tuple[Array, Iterator[Block]]:
    """Which output is each program's, and the outputs in blocks. `columns` has a row for each variable.

    The `memo` is trusted for as long as `context`, which stands for the functions and columns, is the same.
    """
    rows = columns.shape[1]
    if rows >= SHARE_FROM:
        graph = shared(graph)
    if rows < ALONE_FROM:
        return np.arange(len(graph.roots)), _by_stage(graph, functions, columns)
    outputs, same = np.unique(graph.roots, return_inverse=True)
    wanted, store = memo.turn_over(graph, context, rows) if memo and rows <= BLOCK_ROWS else ({}, {})
    return same, _one_by_one(graph, functions, columns, outputs.tolist(), wanted, store)


def _blocks(rows: int, most: int) -> Iterator[slice]:
    step = -(-rows // -(-rows // max(most, 1)))  # Equal blocks, so that the last is not a scrap.
    return (slice(first, first + step) for first in range(0, rows, step))


def _by_stage(graph: Graph, functions: Functions, columns: Array) -> Iterator[Block]:
    slots = graph.leaves + len(graph.functions)
    edges = np.flatnonzero(np.diff(graph.stages * len(functions) + graph.functions, prepend=-1, append=-1)).tolist()
    groups = [
        (functions[code], graph.arguments[: graph.primitives[code].arity, first:last], slice(first, last))
        for code, first, last in zip(graph.functions[edges[:-1]].tolist(), edges, edges[1:])
    ]
    for rows in _blocks(columns.shape[1], max(TABLE_VALUES // slots, 32)):
        block = columns[:, rows]
        table = np.empty((slots, block.shape[1]), dtype=columns.dtype)
        table[: graph.variables] = block
        table[graph.variables : graph.leaves] = graph.constants[:, None]
        results = table[graph.leaves :]
        for function, arguments, calls in groups:
            results[calls] = function(*table.take(arguments, axis=0))
        yield rows, slice(None), table.take(graph.roots, axis=0)


def _one_by_one(
    graph: Graph,
    functions: Functions,
    columns: Array,
    outputs: list[int],
    wanted: dict[int, int],
    store: dict[int, Array],
) -> Iterator[Block]:
    known = {slot: store[key] for slot, key in wanted.items() if key in store}
    made, dropped = _lifetimes(graph, outputs, known)
    steps = [[(slot, *graph.calls[slot]) for slot in slots] for slots in made]
    held = max(accumulate(len(new) - len(old) for new, old in zip(made, [[], *dropped]))) + 1
    for rows in _blocks(columns.shape[1], min(MAX_VALUES // held, BLOCK_ROWS)):
        block = columns[:, rows]
        constants = np.broadcast_to(graph.constants[:, None], (len(graph.constants), block.shape[1]))
        values: list[Any] = [*block, *constants] + [None] * len(graph.calls)
        for slot, value in known.items():
            values[slot] = value[rows]
        keep = wanted if block.shape == columns.shape else {}
        for number, output in enumerate(outputs):
            for slot, code, arguments in steps[number]:
                values[slot] = functions[code](*[values[argument] for argument in arguments])
                if slot in keep:
                    store[keep[slot]] = values[slot]
            yield rows, number, values[output]
            for slot in dropped[number]:
                values[slot] = None


def _lifetimes(graph: Graph, outputs: list[int], known: Iterable[int]) -> tuple[list[list[int]], list[list[int]]]:
    """For each output, the calls that it is the first to need, and those that it is the last to need."""
    calls = graph.calls
    last_user = dict.fromkeys([*range(graph.leaves), *known], 0)
    made = []
    for number, output in enumerate(outputs):
        new, waiting = [], [output]
        while waiting:
            if (slot := waiting.pop()) not in last_user:
                new.append(slot)
                waiting += calls[slot][1]
            last_user[slot] = number
        made.append(sorted(new))
    dropped: list[list[int]] = [[] for _ in outputs]
    for slot in chain(*made):
        dropped[last_user[slot]].append(slot)
    return made, dropped


def functions_of(graph: Graph, strict: bool) -> list[Callable[..., Any]]:
    return [_function_of(primitive, strict) for primitive in graph.primitives]


def _function_of(primitive: Primitive, strict: bool) -> Callable[..., Any]:
    function = primitive.strictly if strict and primitive.hides != () else primitive.function
    if BUILT_IN.get(primitive.name) is primitive:
        return function
    return lambda *arguments: np.asarray(function(*arguments), dtype=float)  # A user's may return booleans.
