"""What fitting needs to know of a formula: each node's value, its influence on the output, and its range."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..programs.nodes import Node
from ..programs.primitives import BUILT_IN, MULTIPLY, POWER, Primitive

Nodes = tuple[Node, ...]
Interval = tuple[float, float]
SQRT, LN, EXP, SIN, COS, TANH = (BUILT_IN[name] for name in ("sqrt", "ln", "exp", "sin", "cos", "tanh"))


def _power_slopes(influence: Any, value: Any, base: Any, exponent: Any) -> tuple[Any, Any]:
    if exponent % 1 == 0:
        return influence * exponent * base ** (exponent - 1), influence * value * np.log(np.abs(base) + 1e-300)
    scaled = influence * value
    return scaled * exponent / (base + 1e-300), scaled * np.log(base + 1e-300)


#: The chain rule: from a node's influence, its value and its arguments, the influence of each argument.
SLOPES: dict[str, Callable[..., tuple[Any, ...]]] = {
    "+": lambda influence, value, a, b: (influence, influence),
    "-": lambda influence, value, a, b: (influence, -influence),
    "*": lambda influence, value, a, b: (influence * b, influence * a),
    "/": lambda influence, value, a, b: (share := influence / b, -share * value),
    "**": _power_slopes,
    "neg": lambda influence, value, a: (-influence,),
    "sqrt": lambda influence, value, a: (0.5 * influence / (value + 1e-150),),
    "ln": lambda influence, value, a: (influence / a,),
    "exp": lambda influence, value, a: (influence * value,),
    "sin": lambda influence, value, a: (influence * np.cos(a),),
    "cos": lambda influence, value, a: (-influence * np.sin(a),),
    "tanh": lambda influence, value, a: (influence * (1 - value * value),),
}
FUNCTIONS = [BUILT_IN[name] for name in SLOPES]


def _sum_range(a: Interval, b: Interval) -> Interval:
    """A sum that very nearly reaches zero is taken to reach it. Dividing by it would be a pole in all but name."""
    low, high = a[0] + b[0], a[1] + b[1]
    scales = [high - low] * 2
    if a[0] * a[1] > 0 and b[0] * b[1] > 0:  # Only cancelling can bring it near zero, however far it reaches otherwise.
        scales = [min(high - low, abs(end)) for end in a]
    return 0.0 if 0 < low < 1e-4 * scales[0] else low, 0.0 if -1e-4 * scales[1] < high < 0 else high


def _product_range(a: Interval, b: Interval) -> Interval:
    corners = (a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1])
    return min(corners), max(corners)


def _power_range(base: Interval, exponent: Interval) -> Interval:
    has_zero = base[0] <= 0 <= base[1]
    if exponent[0] < 0 and has_zero:
        raise ZeroDivisionError
    ends = (math.pow(base[0], exponent[0]), math.pow(base[1], exponent[0]), *([0.0] if has_zero else []))
    return min(ends), max(ends)


def _sine_range(angle: Interval) -> Interval:
    ends = (math.sin(angle[0]), math.sin(angle[1]))
    trough, crest = ((turn * math.pi / 2 - angle[0]) % math.tau <= angle[1] - angle[0] for turn in (-1, 1))
    return -1.0 if trough else min(ends), 1.0 if crest else max(ends)


def _increasing(function: Callable[[float], float]) -> Callable[[Interval], Interval]:
    return lambda a: (function(a[0]), function(a[1]))


#: Interval arithmetic. At a pole or outside a function's domain, these raise as Python's own arithmetic does.
RANGES: dict[str, Callable[..., Interval]] = {
    "+": _sum_range,
    "-": lambda a, b: _sum_range(a, (-b[1], -b[0])),
    "*": _product_range,
    "/": lambda a, b: _product_range(a, _power_range(b, (-1, -1))),
    "**": _power_range,
    "neg": lambda a: (-a[1], -a[0]),
    "sin": _sine_range,
    "cos": lambda a: _sine_range((a[0] + math.pi / 2, a[1] + math.pi / 2)),
    **{name: _increasing(getattr(math, "log" if name == "ln" else name)) for name in ("sqrt", "ln", "exp", "tanh")},
}


def output_range(nodes: Sequence[Node], box: Mapping[str, Interval]) -> Interval | None:
    """Bounds on the output anywhere in the box; None if a pole or a domain error cannot be ruled out."""
    stack: list[Interval] = []
    try:
        for node in reversed(nodes):
            if isinstance(node, Primitive):
                rule = RANGES[node.name]
                stack.append(rule(stack.pop()) if node.arity == 1 else rule(stack.pop(), stack.pop()))
            else:
                stack.append(box[node] if isinstance(node, str) else (node, node))
    except (ArithmeticError, ValueError):
        return None
    return stack[0] if math.isfinite(stack[0][1] - stack[0][0]) else None


class Shape:
    """The structure of a formula, worked out once for all the values that its constants will take."""

    def __init__(self, nodes: Nodes) -> None:
        #: For each node: the place just after its subtree, and its parent (-1 for the root).
        self.ends = list(range(1, len(nodes) + 1))
        self.parents = [-1] * len(nodes)
        #: Each function with its place and its arguments' places, leaves first.
        self.calls: list[tuple[int, Primitive, tuple[int, ...]]] = []
        for place in reversed(range(len(nodes))):
            if isinstance(node := nodes[place], Primitive):
                arguments = (place + 1,) if node.arity == 1 else (place + 1, self.ends[place + 1])
                self.ends[place] = self.ends[arguments[-1]]
                self.parents[arguments[0]] = self.parents[arguments[-1]] = place
                self.calls.append((place, node, arguments))
        self.exponents = {arguments[1] for _, function, arguments in self.calls if function is POWER}
        #: The constants to fit. An exponent that is a whole or a half number is taken as meant.
        self.free = [
            place
            for place, node in enumerate(nodes)
            if isinstance(node, float) and not (place in self.exponents and node % 0.5 == 0)
        ]

    def values(self, nodes: Sequence[Node], columns: Mapping[str, Array]) -> list[Any]:
        values: list[Any] = [columns[node] if isinstance(node, str) else node for node in nodes]
        for place, primitive, arguments in self.calls:
            values[place] = primitive.function(*[values[argument] for argument in arguments])
        return values

    def influences(self, values: list[Any], emphasis: Array) -> list[Any]:
        """The derivative of the output with respect to each node's value, for every row, times its emphasis."""
        influences = [emphasis] * len(values)
        for place, primitive, arguments in reversed(self.calls):
            slopes = SLOPES[primitive.name](influences[place], values[place], *[values[each] for each in arguments])
            influences[arguments[0]] = slopes[0]
            influences[arguments[-1]] = slopes[-1]
        return influences


def outputs(nodes: Nodes, columns: Mapping[str, Array]) -> Any:
    return Shape(nodes).values(nodes, columns)[0]


def product_of(factors: Sequence[Nodes]) -> Nodes:
    return reduce(lambda left, right: (MULTIPLY, *left, *right), factors or [(1.0,)])


def substituted(nodes: Nodes, subtrees: Mapping[Any, Nodes]) -> Nodes:
    """The formula with a subtree in place of each of some variables."""
    return tuple(part for node in nodes for part in subtrees.get(node, (node,)))


def with_digits(nodes: Nodes, digits: int) -> Nodes:
    return tuple(float(f"{node:.{digits}g}") if isinstance(node, float) else node for node in nodes)
