"""Evaluating a graph on a table, in the order of work that suits the table's length.

With few rows, the time goes into calling NumPy, so all calls of one stage and function are made as one.
With many, it goes into memory, so each call is made alone and its result dropped after its last use.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from ...core.kernels import Array
from ..primitives import BUILT_IN, Primitive
from .graph import Graph, shared
from .memo import Memo

#: The rows from which finding the repeats pays, and from which calls are best made one by one.
SHARE_FROM, ALONE_FROM = 64, 1500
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
    return same, _one_by_one(graph, functions, columns, outputs, wanted, store)


def _blocks(rows: int, most: int) -> Iterator[slice]:
    step = -(-rows // -(-rows // max(most, 1)))  # Equal blocks, so that the last is not a scrap.
    return (slice(first, first + step) for first in range(0, rows, step))


def _by_stage(graph: Graph, functions: Functions, columns: Array) -> Iterator[Block]:
    slots = graph.leaves + len(graph.functions)
    arities = [primitive.arity for primitive in graph.primitives]
    keys = graph.stages * len(functions) + graph.functions
    edges = [0, *((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist(), len(keys)] if len(keys) else []
    stages: dict[int, list[tuple[int, int, int]]] = {}
    for key, first, last in zip(keys[edges[:-1]].tolist(), edges, edges[1:]):
        stages.setdefault(key // len(functions), []).append((key % len(functions), first, last))
    for rows in _blocks(columns.shape[1], max(TABLE_VALUES // slots, 32)):
        table = np.empty((slots, len(range(columns.shape[1])[rows])), dtype=columns.dtype)
        table[: graph.variables] = columns[:, rows]
        table[graph.variables : graph.leaves] = graph.constants[:, None]
        results = table[graph.leaves :]
        for groups in stages.values():
            start = groups[0][1]
            arguments = list(table.take(graph.arguments[:, start : groups[-1][2]], axis=0))
            for function, first, last in groups:
                own_rows = itemgetter(slice(first - start, last - start))
                results[first:last] = functions[function](*map(own_rows, arguments[: arities[function]]))
        yield rows, slice(None), table.take(graph.roots, axis=0)


def _one_by_one(
    graph: Graph, functions: Functions, columns: Array, outputs: Array, wanted: dict[int, int], store: dict[int, Array]
) -> Iterator[Block]:
    known = {slot: store[key] for slot, key in wanted.items() if key in store}
    plans, held = _plans(graph, functions, outputs, list(known))
    for rows in _blocks(columns.shape[1], min(MAX_VALUES // held, BLOCK_ROWS)):
        block = columns[:, rows]
        constants = np.broadcast_to(graph.constants[:, None], (len(graph.constants), block.shape[1]))
        values: list[Any] = [*block, *constants] + [None] * len(graph.functions)
        for slot, value in known.items():
            values[slot] = value[rows]
        keep = wanted if block.shape == columns.shape else {}
        for number, (output, steps, spent) in enumerate(plans):
            for slot, function, arguments in steps:
                values[slot] = function(*[values[argument] for argument in arguments])
            yield rows, number, values[output]
            for slot in spent:
                if slot in keep:
                    store[keep[slot]] = values[slot]
                values[slot] = None


def _plans(graph: Graph, functions: Functions, outputs: Array, known: list[int]) -> tuple[list[Any], int]:
    """For each output: its slot, the calls that it is first to need, and those that it is last to need.

    Also the most results ever held at once.
    """
    first, last = _users(graph, outputs, known)
    first[known] = len(outputs)
    calls = np.flatnonzero(first[graph.leaves :] < len(outputs))
    calls = calls[first[graph.leaves + calls].argsort(kind="stable")]
    slots = graph.leaves + calls
    codes = graph.functions[calls].tolist()
    arities = [primitive.arity for primitive in graph.primitives]
    arguments = [row[: arities[code]] for code, row in zip(codes, zip(*graph.arguments[:, calls].tolist()))]
    steps = list(zip(slots.tolist(), [functions[code] for code in codes], arguments))
    spent = slots[last[slots].argsort()].tolist()
    made, dropped = (np.bincount(users[slots] + 1, minlength=len(outputs) + 1).cumsum() for users in (first, last))
    edges = zip(outputs.tolist(), made.tolist(), made[1:].tolist(), dropped.tolist(), dropped[1:].tolist())
    plans = [(output, steps[start:stop], spent[since:until]) for output, start, stop, since, until in edges]
    return plans, int((made[1:] - dropped[:-1]).max()) + 1


def _users(graph: Graph, outputs: Array, known: list[int]) -> tuple[Array, Array]:
    """For each slot, the first output that needs it, and the last to read it. Needs pass down the stages."""
    size = graph.leaves + len(graph.functions)
    nobody = len(outputs)
    first = np.full(size, nobody)
    last = np.full(size, -1)
    first[outputs] = last[outputs] = np.arange(nobody)
    is_known = np.zeros(size, dtype=bool)
    is_known[known] = True
    for calls in reversed(graph.stage_slices()):
        slots = slice(graph.leaves + calls.start, graph.leaves + calls.stop)
        user = np.where(is_known[slots], nobody, first[slots])
        for arguments in graph.arguments[:, calls]:
            np.minimum.at(first, arguments, user)
            np.maximum.at(last, arguments, np.where(user < nobody, user, -1))
    return first, last


def functions_of(graph: Graph, strict: bool) -> list[Callable[..., Any]]:
    return [_function_of(primitive, strict) for primitive in graph.primitives]


def _function_of(primitive: Primitive, strict: bool) -> Callable[..., Any]:
    function = primitive.strictly if strict and primitive.hides != () else primitive.function
    if BUILT_IN.get(primitive.name) is primitive:
        return function
    return lambda *arguments: np.asarray(function(*arguments), dtype=float)  # A user's may return booleans.
