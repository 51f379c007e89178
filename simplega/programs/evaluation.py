"""Evaluating a graph on a table, in the order of work that suits the table's length.

With few rows, the time goes into calling NumPy, so all calls of one stage and function are made as one.
With many, it goes into memory, so each call is made alone and its result dropped after its last use.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from .graph import Graph, shared

#: The rows from which finding the repeats pays, and from which calls are best made one by one.
SHARE_FROM, ALONE_FROM = 64, 600
#: Values held at once: a limit on memory whatever the population and the table.
MAX_VALUES = 2**25

Functions = Sequence[Callable[..., Any]]
#: Some rows of the table, some slots, and the slots' values on those rows.
Block = tuple[slice, Any, Array]


def evaluate(graph: Graph, functions: Functions, columns: Array) -> tuple[Array, Iterator[Block]]:
    """Which output is each program's, and the outputs in blocks. `columns` has a row for each variable."""
    rows = columns.shape[1]
    if rows >= SHARE_FROM:
        graph = shared(graph)
    if rows < ALONE_FROM:
        return np.arange(len(graph.roots)), _by_stage(graph, functions, columns)
    outputs, same = np.unique(graph.roots, return_inverse=True)
    return same, _one_by_one(graph, functions, columns, outputs.tolist())


def _blocks(rows: int, most: int) -> Iterator[slice]:
    step = -(-rows // -(-rows // max(most, 1)))  # Equal blocks, so that the last is not a scrap.
    return (slice(first, first + step) for first in range(0, rows, step))


def _by_stage(graph: Graph, functions: Functions, columns: Array) -> Iterator[Block]:
    slots = graph.leaves + len(graph.functions)
    keys = graph.stages * len(functions) + graph.functions
    edges = [0, *((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist(), len(keys)] if len(keys) else []
    stages: dict[int, list[tuple[int, int, int]]] = {}
    for key, first, last in zip(keys[edges[:-1]].tolist(), edges, edges[1:]):
        stages.setdefault(key // len(functions), []).append((key % len(functions), first, last))
    for rows in _blocks(columns.shape[1], MAX_VALUES // slots):
        table = np.empty((slots, len(range(columns.shape[1])[rows])), dtype=columns.dtype)
        table[: graph.variables] = columns[:, rows]
        table[graph.variables : graph.leaves] = graph.constants[:, None]
        results = table[graph.leaves :]
        for groups in stages.values():
            start = groups[0][1]
            arguments = list(table.take(graph.arguments[:, start : groups[-1][2]], axis=0))
            for function, first, last in groups:
                own = slice(first - start, last - start)
                needed = arguments[: graph.primitives[function].arity]
                results[first:last] = functions[function](*[argument[own] for argument in needed])
        yield rows, slice(None), table.take(graph.roots, axis=0)


def _one_by_one(graph: Graph, functions: Functions, columns: Array, outputs: list[int]) -> Iterator[Block]:
    steps, held = _depth_first(graph, functions, outputs)
    number_of = {slot: number for number, slot in enumerate(outputs)}
    for rows in _blocks(columns.shape[1], min(MAX_VALUES // held, 12_000)):
        block = columns[:, rows]
        constants = np.broadcast_to(graph.constants[:, None], (len(graph.constants), block.shape[1]))
        values: list[Any] = [*block, *constants] + [None] * len(graph.functions)
        value_of = values.__getitem__
        yield from ((rows, number_of[slot], values[slot]) for slot in outputs if slot < graph.leaves)
        for slot, function, arguments, spent in steps:
            values[slot] = function(*map(value_of, arguments))
            if slot in number_of:
                yield rows, number_of[slot], values[slot]
            for each in spent:
                values[each] = None


def _depth_first(graph: Graph, functions: Functions, outputs: list[int]) -> tuple[list[Any], int]:
    """The calls, each soon after its arguments and with the slots that it is last to need; and the most held."""
    leaves, codes, all_arguments = graph.leaves, graph.functions.tolist(), graph.arguments.T.tolist()
    arities = [primitive.arity for primitive in graph.primitives]
    steps: list[tuple[int, Any, list[int], list[int]]] = []
    last_use: dict[int, int] = {}
    waiting = [slot for slot in outputs if slot >= leaves]
    while waiting:
        slot = waiting.pop()
        if slot < 0:  # Its arguments are done.
            code = codes[~slot - leaves]
            arguments = all_arguments[~slot - leaves][: arities[code]]
            last_use[~slot] = len(steps)
            for argument in arguments:
                last_use[argument] = len(steps)
            steps.append((~slot, functions[code], arguments, []))
        elif slot >= leaves and slot not in last_use:
            waiting += (~slot, *all_arguments[slot - leaves])
    for slot, step in last_use.items():
        if slot >= leaves:
            steps[step][3].append(slot)
    held = np.cumsum([1 - len(spent) for *_, spent in steps]).max(initial=0)
    return steps, int(held) + 1
