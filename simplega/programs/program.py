"""One program: what GP and GEP evolve, and what `result.x` is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..core.kernels import Array
from . import exports, printing
from .nodes import Line, Node, Subtree, fold, straight_line
from .parsing import Reader
from .primitives import Primitive

ROWS_AT_ONCE = 16_384


@dataclass(frozen=True, repr=False)
class Program:
    """An immutable formula of the variables in `names`.

    >>> program = Program.parse("x^2 + y^2", ["x", "y"])
    >>> program(4, 10), program.size, program.to_prefix()
    (116.0, 7, '(+ (** x 2) (** y 2))')
    """

    nodes: tuple[Node, ...]
    names: tuple[str, ...]
    #: Whether `Cases` counts a mathematical error anywhere inside it as fatal.
    strict: ClassVar[bool] = False

    @staticmethod
    def parse(text: str, names: Sequence[str], own: Sequence[Primitive] = ()) -> Program:
        """Read infix text, which may call the built-in functions and `own`."""
        return Program(tuple(Reader(names, {each.name: each for each in own}).infix(text)), tuple(names))

    @staticmethod
    def parse_prefix(text: str, names: Sequence[str], own: Sequence[Primitive] = ()) -> Program:
        return Program(tuple(Reader(names, {each.name: each for each in own}).prefix(text)), tuple(names))

    @property
    def size(self) -> int:
        """Nodes: functions, variables and constants."""
        return len(self.nodes)

    @cached_property
    def depth(self) -> int:
        """Edges from the root to the deepest leaf; a lone leaf has depth 0."""
        return fold(self.nodes, lambda _, depths: 1 + max(depths, default=-1))

    @property
    def root(self) -> Subtree:
        """The whole tree, as a `label` and its `branches`, each of which has the same."""
        return fold(
            self.nodes,
            lambda node, branches: Subtree(node.name if isinstance(node, Primitive) else node, tuple(branches)),
        )

    def walk(self) -> Iterator[Subtree]:
        """Every node, each before its branches.

        >>> [(node.label, len(node.branches)) for node in Program.parse("sin(x) + 2", ["x"]).walk()]
        [('+', 2), ('sin', 1), ('x', 0), (2.0, 0)]
        """
        waiting = [self.root]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.branches)

    def run(self, /, **actions: Callable[..., Any]) -> Any:
        """Call the root's function, and return what that does. It gets its branches as functions of no arguments.

        So a branch acts only when it is called. This is for the programs of `Trees.of_actions`.
        """
        raise TypeError("This program is a formula: call it with its variables' values. Trees.of_actions can be run.")

    @cached_property
    def lines(self) -> list[Line]:
        return straight_line(self.nodes, self.names)

    @property
    def variables(self) -> list[str]:
        """The names that it really uses."""
        return [name for name in self.names if name in self.nodes]

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        """Evaluate at numbers or arrays, given in the order of `names` or by name."""
        given = dict(zip(self.names, values)) | named
        if len(given) != len(values) + len(named) or not set(self.variables) <= given.keys() <= set(self.names):
            raise TypeError(f"This program takes {', '.join(self.names)}.")
        arrays = np.broadcast_arrays(*(np.asarray(value, dtype=float) for value in given.values()))
        shape = arrays[0].shape if arrays else ()
        outputs = self._outputs({name: array.ravel() for name, array in zip(given, arrays)}, int(np.prod(shape)))
        return outputs.reshape(shape) if shape else float(outputs[0])

    def predict(self, X: Any) -> Array:
        """One output for each row of `X`. A DataFrame's or a dict's columns are matched by name."""
        return self._outputs(*columns_of(X, self.names, self.variables))

    def _outputs(self, columns: Mapping[str, Array], rows: int) -> Array:
        """Working in blocks of rows bounds the memory."""
        outputs = np.empty(rows)
        step = min(ROWS_AT_ONCE, 2**25 // len(self.lines) + 1)
        with np.errstate(all="ignore"):
            for first in range(0, rows, step):
                block = {name: column[first : first + step] for name, column in columns.items()}
                outputs[first : first + step] = self._block_outputs(block, min(step, rows - first))
        return outputs

    def _block_outputs(self, columns: Mapping[str, Array], rows: int) -> Array:
        values: list[Array] = []
        for node, arguments in self.lines:
            if isinstance(node, Primitive):
                values.append(np.asarray(node.function(*[values[line] for line in arguments]), dtype=np.float64))
            else:
                values.append(columns[node] if isinstance(node, str) else np.full(rows, node))
        return values[-1]

    def __str__(self) -> str:
        return printing.infix(self.nodes)

    def __repr__(self) -> str:
        return f"Program({str(self)!r})"

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"

    def to_prefix(self) -> str:
        return printing.prefix(self.nodes)

    def to_latex(self) -> str:
        return printing.latex(self.nodes)

    def to_python(self, function_name: str = "program") -> str:
        """The source of a module with one function, which needs only NumPy."""
        return exports.to_python(self.lines, self.names, function_name)

    def to_sympy(self, protected: bool = True) -> Any:
        """With `protected=False`, plain /, ln and sqrt stand in for the protected ones, so SymPy can simplify."""
        return exports.to_sympy(self.lines, protected)


def columns_of(X: Any, names: Sequence[str], needed: Sequence[str]) -> tuple[dict[str, Array], int]:
    """The needed columns of a table by name, and its count of rows."""
    labels = list(X.keys()) if hasattr(X, "keys") and getattr(X, "ndim", 2) == 2 else []
    if any(isinstance(label, str) for label in labels):
        by_text = {str(label): label for label in labels}
        if missing := [name for name in needed if name not in by_text]:
            raise ValueError(f"The table has no column {missing[0]!r}. It has: {', '.join(by_text)}.")
        return {name: np.asarray(X[by_text[name]], dtype=float) for name in needed}, len(X[labels[0]])
    matrix = np.asarray(X, dtype=float)
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    if matrix.ndim != 2 or matrix.shape[1] != len(names):
        raise ValueError(
            f"X needs a row for each case and a column for each of {list(names)}; its shape is {np.shape(X)}."
        )
    return {name: matrix[:, list(names).index(name)] for name in needed}, len(matrix)


def checked_names(names: Sequence[str]) -> tuple[str, ...]:
    if not all(isinstance(name, str) and name for name in names) or len(set(names)) != len(names):
        raise ValueError(f"Variables need names that are all different and not empty; these are {list(names)}.")
    return tuple(names)
