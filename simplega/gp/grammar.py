"""The function set and the terminal set, with the types that say what may stand where."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import check_name, check_number
from ..programs.constants import RandomConstants
from ..programs.nodes import Node
from ..programs.primitives import ANY, LOOP, LOOP_VARIABLES, Primitive
from ..programs.program import checked_names

#: A tree is the bytes of its nodes in prefix order. `sealed` marks an encapsulated subtree.
NODE = np.dtype([("code", "<i2"), ("sealed", "<i2"), ("value", "<f8")])
pack_node = struct.Struct("<hhd").pack


class Symbol(NamedTuple):
    #: None stands for a constant, whose value is in the node.
    node: Primitive | str | None
    returns: int
    takes: tuple[int, ...] = ()


class Grammar:
    """Codes count through the functions, the variables and the constants. Types are numbered; the root's is 0."""

    def __init__(
        self,
        functions: Sequence[Primitive],
        terminals: Sequence[Any],
        constants: Any,
        types: Mapping[str, Any],
        returns: Any,
    ) -> None:
        self.names = checked_names([terminal for terminal in terminals if isinstance(terminal, str)])
        for name in types:
            check_name("variable in types", name, self.names)
        if LOOP in functions and set(LOOP_VARIABLES) & set(self.names):
            raise ValueError("A loop adds the terminals acc and i itself. Leave them out, or rename your own.")
        fixed = [terminal for terminal in terminals if not isinstance(terminal, str)]
        for value in fixed:
            check_number("A terminal that is not a name", int(value) if isinstance(value, bool) else value)
        self.typed = returns is not None
        mentioned = [
            returns,
            float,
            bool,
            *types.values(),
            *(kind for f in functions for kind in (*f.takes, f.returns)),
        ]
        self.types = [kind for kind in dict.fromkeys(mentioned) if kind != ANY] if self.typed else [None]
        self.symbols = list(dict.fromkeys(symbol for function in functions for symbol in self._signatures(function)))
        self.primitives: list[Any] = [symbol.node for symbol in self.symbols]
        variables = [*self.names, *(LOOP_VARIABLES if LOOP in functions else ())]
        self.symbols += [Symbol(name, self._number(types.get(name, float))) for name in variables]
        self.first_constant = len(self.symbols)
        #: What can be drawn: a code, with a fixed value or None for an ephemeral one.
        self.choices: list[tuple[int, float | None]] = [(code, 0.0) for code in range(len(self.symbols))]
        self.symbols += [Symbol(None, kind) for kind in range(len(self.types))]
        self.choices += [(self._constant(bool if isinstance(each, bool) else float), float(each)) for each in fixed]
        self.constants = None if constants is None else RandomConstants(constants)
        self.choices += [(self._constant(float), None)] if self.constants else []
        self.arities = np.array([len(symbol.takes) for symbol in self.symbols])
        self.returns = np.array([symbol.returns for symbol in self.symbols])
        self.least_depth = self._least_depths()
        self._codes: dict[Any, int] = {symbol[:2]: code for code, symbol in enumerate(self.symbols)}
        self._options: dict[tuple[int, int, bool], list[tuple[int, float | None]]] = {}

    def _number(self, kind: Any) -> int:
        return self.types.index(kind) if self.typed else 0

    def _constant(self, kind: Any) -> int:
        return self.first_constant + self._number(kind)

    def _signatures(self, function: Primitive) -> Iterator[Symbol]:
        for stand_in in self.types if function.returns == ANY else [None]:
            returns, *takes = (
                self._number(stand_in if kind == ANY else kind) for kind in (function.returns, *function.takes)
            )
            yield Symbol(function, returns, tuple(takes))

    def _least_depths(self) -> list[float]:
        """The depth of the shallowest tree of each type; infinite if there is none."""
        depths = [math.inf] * len(self.types)
        for _ in self.types:
            for code, _ in self.choices:
                symbol = self.symbols[code]
                depths[symbol.returns] = min(depths[symbol.returns], self._depth_needed(symbol, depths))
        return depths

    @staticmethod
    def _depth_needed(symbol: Symbol, depths: Sequence[float]) -> float:
        return 1 + max((depths[kind] for kind in symbol.takes), default=-1)

    def options(self, kind: int, depth: int, function_first: bool) -> list[tuple[int, float | None]]:
        """What may start a subtree of this type and at most this depth; only functions if asked and possible."""
        if (kind, depth, function_first) not in self._options:
            fitting = [
                (code, value)
                for code, value in self.choices
                if self.symbols[code].returns == kind
                and self._depth_needed(self.symbols[code], self.least_depth) <= depth
            ]
            functions = [choice for choice in fitting if self.symbols[choice[0]].takes]
            self._options[kind, depth, function_first] = functions if function_first and functions else fitting
        return self._options[kind, depth, function_first]

    def look_alikes(self, code: int) -> list[tuple[int, float | None]]:
        """What takes and returns the same types as this symbol."""
        signature = self.symbols[code][1:]
        return [choice for choice in self.choices if self.symbols[choice[0]][1:] == signature]

    def random_node(self, options: Sequence[tuple[int, float | None]], rng: np.random.Generator) -> tuple[int, bytes]:
        code, value = options[int(rng.random() * len(options))]
        return code, pack_node(code, 0, self.constants.draw(1, rng)[0] if value is None and self.constants else value)

    def grow(
        self, kind: int, depth: int, rng: np.random.Generator, *, full: bool, root_function: bool, most: int
    ) -> bytes | None:
        """A random tree, or None if it passes `most` nodes.

        The full method uses functions until the depth runs out; the grow method may stop at any terminal.
        """
        nodes: list[bytes] = []
        wanted = [(kind, depth, full or root_function)]
        while wanted:
            kind, depth, function_first = wanted.pop()
            code, node = self.random_node(self.options(kind, depth, function_first), rng)
            nodes.append(node)
            for argument in reversed(self.symbols[code].takes):
                wanted.append((argument, depth - 1, full))
            if len(nodes) + len(wanted) > most:
                return None
        return b"".join(nodes)

    def decode(self, tree: bytes) -> tuple[Node, ...]:
        return tuple(self.symbols[code].node or value for code, _, value in struct.iter_unpack("<hhd", tree))

    def encode(self, nodes: Sequence[Node]) -> bytes:
        packed = []
        wanted = [0]
        for node in nodes:
            kind = wanted.pop()
            is_constant = isinstance(node, float)
            code = self._codes.get((None if is_constant else node, kind))
            if code is None:
                place = (
                    f" where a {getattr(self.types[kind], '__name__', self.types[kind])} is needed"
                    if self.typed
                    else ""
                )
                raise ValueError(f"These Trees do not allow {node!r}{place}. Add it to their functions or terminals.")
            packed.append(pack_node(code, 0, node if is_constant else 0.0))
            wanted += reversed(self.symbols[code].takes)
        return b"".join(packed)
