"""A whole population of programs as arrays, ready to be evaluated together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.kernels import Array
from ..primitives import Primitive
from ..program import Program


@dataclass(frozen=True)
class Graph:
    """Every value has a slot: first the variables, then the constants, then the results of the calls.

    Calls are sorted by stage and then by function, and need only the results of earlier stages.
    """

    primitives: Sequence[Primitive]
    variables: int
    constants: Array
    #: For each call: its stage, its function's place in `primitives`, and (a column each) its arguments' slots.
    stages: Array
    functions: Array
    arguments: Array
    #: The slot of each program's output.
    roots: Array

    @property
    def leaves(self) -> int:
        return self.variables + len(self.constants)

    @cached_property
    def calls(self) -> dict[int, tuple[int, tuple[int, ...]]]:
        """By slot, each call's function and its arguments' slots; for working on one call at a time."""
        codes = self.functions.tolist()
        arities = [primitive.arity for primitive in self.primitives]
        arguments = [row[: arities[code]] for code, row in zip(codes, zip(*self.arguments.tolist()))]
        return dict(enumerate(zip(codes, arguments), self.leaves))


def build_graph(
    primitives: Sequence[Primitive],
    variables: int,
    codes: Array,
    values: Array,
    children: Array,
    stages: Array,
    roots: Array,
) -> Graph:
    """From arrays with an entry for each node.

    Codes count through the primitives and then the variables; a higher one means a constant, with
    its entry of `values`. `children` has a row of node numbers for each argument, the last repeated
    by functions that take fewer. A node's stage is higher than its children's.
    """
    count = len(primitives)
    calls = (codes < count).nonzero()[0]
    constants = (codes >= count + variables).nonzero()[0]
    keys = stages[calls] * count + codes[calls]
    # NumPy sorts 16-bit numbers in linear time.
    calls = calls[keys.astype(np.min_scalar_type(keys.max(initial=0))).argsort(kind="stable")]
    slots = codes - count
    slots[np.concatenate([constants, calls])] = np.arange(variables, variables + len(constants) + len(calls))
    arguments = slots.take(children.take(calls, axis=1))
    return Graph(primitives, variables, values[constants], stages[calls], codes[calls], arguments, slots[roots])


def graph_of(programs: Sequence[Program]) -> Graph:
    """From programs of the same variables. This is the way in for loops, which must be unrolled."""
    lines = [line for program in programs for line in program.lines]
    names = programs[0].names
    primitives = list({node: None for node, _ in lines if isinstance(node, Primitive)})
    code_of = {node: code for code, node in enumerate([*primitives, *names])}
    sizes = np.array([len(program.lines) for program in programs])
    starts = (sizes.cumsum() - sizes).repeat(sizes)
    width = max((primitive.arity for primitive in primitives), default=1)
    children = np.array([(*arguments, *(arguments[-1:] or (0,)) * width)[:width] for _, arguments in lines]).T + starts
    stages: list[int] = []
    for (_, arguments), start in zip(lines, starts.tolist()):
        stages.append(1 + max([stages[start + argument] for argument in arguments], default=-1))
    codes = np.array([code_of.get(node, len(code_of)) for node, _ in lines])
    values = np.array([node if isinstance(node, float) else 0.0 for node, _ in lines])
    return build_graph(primitives, len(names), codes, values, children, np.array(stages), sizes.cumsum() - 1)


def shared(graph: Graph) -> Graph:
    """The same programs with each distinct subtree only once. After a few generations most are repeats."""
    bits, same_constant = np.unique(graph.constants.view(np.int64), return_inverse=True)
    slots = np.full(graph.leaves + len(graph.functions), -1)
    slots[: graph.leaves] = np.concatenate([np.arange(graph.variables), graph.variables + same_constant])
    used = graph.variables + len(bits)
    waiting = np.arange(len(graph.functions))
    kept = [waiting[:0]]
    # Two calls are the same if their functions and their arguments are, so work up from the leaves.
    while len(waiting):
        arguments = slots.take(graph.arguments.take(waiting, axis=1))
        ready = np.minimum.reduce(arguments) >= 0
        calls = waiting[ready]
        waiting = waiting[~ready]
        numbers, examples = _number_distinct(graph.functions[calls], arguments.compress(ready, axis=1), used)
        slots[graph.leaves + calls] = used + numbers
        kept.append(calls[examples])
        used += len(examples)
    calls = np.concatenate(kept)
    stages = np.arange(len(kept)).repeat([len(stage) for stage in kept])
    arguments = slots.take(graph.arguments.take(calls, axis=1))
    constants = bits.view(graph.constants.dtype)
    return Graph(
        graph.primitives, graph.variables, constants, stages, graph.functions[calls], arguments, slots[graph.roots]
    )


def _number_distinct(keys: Array, more: Array, limit: int) -> tuple[Array, Array]:
    """Number the distinct columns of `keys` stacked on `more`, in sorted order; and give one example of each."""
    highest = int(keys.max())
    for row in more:
        if (highest + 1) * limit >= 2**62:
            keys, highest = np.unique(keys, return_inverse=True)[1], len(keys)
        keys = keys * limit + row
        highest = (highest + 1) * limit
    distinct, numbers = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), dtype=np.intp)
    examples[numbers] = np.arange(len(keys))
    return numbers, examples
