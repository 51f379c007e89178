"""A program is a sequence of nodes in prefix order, so a subtree is a slice and nothing needs recursion."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from .primitives import AT_LEAST, IF, LOOP, LOOP_VARIABLES, MAX_ITERATIONS, Primitive

#: A function, a variable's name, or a constant.
Node = Primitive | str | float
#: A node, and the earlier lines that hold its arguments.
Line = tuple[Node, tuple[int, ...]]
MAX_NODES = 20_000

T = TypeVar("T")


class Subtree(NamedTuple):
    """A node as users see it: a function's or a terminal's name, or a constant; and what is beneath it."""

    label: str | float
    branches: tuple[Subtree, ...]


def arity(node: Node) -> int:
    return node.arity if isinstance(node, Primitive) else 0


def fold(nodes: Sequence[Node], combine: Callable[[Node, list[T]], T]) -> T:
    """Work up from the leaves: `combine` gets each node with the results of its arguments."""
    stack: list[T] = []
    for node in reversed(nodes):
        stack.append(combine(node, [stack.pop() for _ in range(arity(node))]))
    return stack[0]


def straight_line(nodes: Sequence[Node], names: Sequence[str]) -> list[Line]:
    """The program as a list of steps, the last being its result. Loops are unrolled, and repeats shared.

    `acc` and `i` belong to the nearest loop above them, if they are in its body. Anywhere else they
    are 0. So a loop inside another is worked out once, and time cannot explode with nesting.
    """
    writer = _Writer(names)
    root = writer.bind(fold(nodes, writer.add), 0.0, 0.0)
    needed = sorted(writer.reachable(root, lambda line: True))
    place = {line: number for number, line in enumerate(needed)}
    return [(writer.lines[line][0], tuple(place[each] for each in writer.lines[line][1])) for line in needed]


class _Writer:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.lines: list[Line] = []
        self.known: dict[tuple[object, ...], int] = {}
        self.unbound: set[int] = set()  # The lines that depend on a loop variable.

    def add(self, node: Node, arguments: Sequence[int] = ()) -> int:
        if node is LOOP:
            return self._unrolled(*arguments)
        key = (node.hex() if isinstance(node, float) else None, node, *arguments)  # hex tells -0.0 from 0.0.
        if key not in self.known:
            self.known[key] = len(self.lines)
            if (node in LOOP_VARIABLES and node not in self.names) or not self.unbound.isdisjoint(arguments):
                self.unbound.add(len(self.lines))
            self.lines.append((node, tuple(arguments)))
        return self.known[key]

    def _unrolled(self, times: int, start: int, body: int) -> int:
        times, value = self.bind(times, 0.0, 0.0), self.bind(start, 0.0, 0.0)
        for turn in map(float, range(1, MAX_ITERATIONS + 1)):
            still_going = self.add(AT_LEAST, [times, self.add(turn)])
            value = self.add(IF, [still_going, self.bind(body, value, turn), value])
        return value

    def bind(self, root: int, accumulator: int | float, turn: float) -> int:
        """A copy of a subtree with values for the loop variables. `accumulator` is a line, or a constant."""
        copies: dict[int, int] = {}
        for line in sorted(self.reachable(root, self.unbound.__contains__)):
            node, arguments = self.lines[line]
            if arguments:
                copies[line] = self.add(node, [copies.get(each, each) for each in arguments])
            else:
                value = accumulator if node == "acc" else turn
                copies[line] = self.add(value) if isinstance(value, float) else value
        return copies.get(root, root)

    def reachable(self, root: int, wanted: Callable[[int], bool]) -> set[int]:
        found = set()
        waiting = [root]
        while waiting:
            line = waiting.pop()
            if line not in found and wanted(line):
                found.add(line)
                waiting.extend(self.lines[line][1])
        return found
