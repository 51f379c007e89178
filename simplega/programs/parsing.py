"""Reading formulas. Text is only ever parsed into nodes; it never runs as Python."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..core.checks import check_name
from .nodes import MAX_NODES, Node, fold
from .primitives import ALIASES, BUILT_IN, LOOP_VARIABLES, MULTIPLY, NEGATE, POWER, Primitive

MAX_CHARACTERS = 1_000_000
CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e, "true": 1.0, "false": 0.0}
#: What word processors and slides put in place of the keyboard's signs.
TYPOGRAPHY = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">="}
TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<word>[^\W\d²³][^\W²³]*)"
    r"|`(?P<quoted>(?:[^`]|``)*)`|(?P<sign>\*\*|[<>=]=|\S)"
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"A formula may have {MAX_CHARACTERS:,} characters at most.")
    found = []
    for match in TOKEN.finditer(text):
        kind = match.lastgroup or ""
        at = match.span()
        piece = match[kind]
        if kind == "sign" and piece in "²³":
            found += [Token("sign", "**", *at), Token("number", "2" if piece == "²" else "3", *at)]
        else:
            found.append(
                Token(kind, piece.replace("``", "`") if kind == "quoted" else TYPOGRAPHY.get(piece, piece), *at)
            )
    if not found:
        raise ValueError("The formula is empty.")
    return found


class Reader:
    """Parses text that uses these variable `names`, the built-in functions, and any `own` that override them."""

    def __init__(self, names: Sequence[str], own: Mapping[str, Primitive] | None = None) -> None:
        self.names = set(names)
        self.own = own or {}
        self.in_loop = False

    def function(self, token: Token) -> Primitive | None:
        if token.kind not in ("word", "sign"):
            return None
        name = token.text if token.text in self.own else ALIASES.get(token.text.lower(), "")
        return self.own.get(name) or BUILT_IN.get(name)

    def leaf(self, token: Token) -> Node:
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise ValueError(f"The number {token.text:.40} is too large for a float.")
            return float(token.text)
        if token.text in self.names or (self.in_loop and token.text in LOOP_VARIABLES):
            return token.text
        if token.kind == "word" and token.text.lower() in CONSTANTS:
            return CONSTANTS[token.text.lower()]
        if token.kind == "sign":
            raise _unexpected(token, "a number, a name or '('")
        if self.function(token):
            raise ValueError(f"{token.text} is a function, so it needs brackets: {token.text}(...).")
        check_name("variable", token.text, sorted(self.names))
        return token.text

    def _tokens(self, text: str) -> list[Token]:
        found = tokens(text)
        self.in_loop = "loop" in self.own or any(token.text == "loop" for token in found)
        return found

    def prefix(self, text: str) -> list[Node]:
        """Read "(+ x (* 2 y))", or the same without brackets."""
        found = _with_signed_numbers(self._tokens(text))
        bracketed = found[0].text == "("
        nodes: list[Node] = []
        written = ""  # Its brackets, with a dot for each node.
        for token in found:
            if token.kind == "sign" and token.text in "()":
                written += token.text
            else:
                is_call = written.endswith("(") if bracketed else token.text not in self.names
                nodes.append((is_call and self.function(token)) or self.leaf(token))
                written += "."
        if written != _outline(_within_limit(nodes), "(.{})" if bracketed else ".{}"):
            raise ValueError("In this prefix text, a function has too few or too many arguments. Check the brackets.")
        return nodes

    def infix(self, text: str) -> list[Node]:
        """Read "x + 2*y"."""
        return _within_limit(_ShuntingYard(self).read(self._tokens(text)))


def _outline(nodes: Sequence[Node], call: str) -> str | None:
    """How these nodes are written, with a dot for each; None if some function lacks arguments."""
    try:
        return fold(nodes, lambda _, arguments: call.format("".join(arguments)) if arguments else ".")
    except IndexError:
        return None


def _with_signed_numbers(found: list[Token]) -> list[Token]:
    merged: list[Token] = []
    for token in found:
        if token.kind == "number" and merged and merged[-1][:2] == ("sign", "-") and merged[-1].end == token.start:
            token = token._replace(text=merged.pop().text + token.text)
        merged.append(token)
    return merged


def _within_limit(nodes: list[Node]) -> list[Node]:
    if len(nodes) > MAX_NODES:
        raise ValueError(f"A program may have {MAX_NODES:,} nodes at most; this has {len(nodes):,}.")
    return nodes


def _unexpected(token: Token, expected: str) -> ValueError:
    return ValueError(
        f"Found {token.text!r:.40} at character {token.start + 1} of the formula, in place of {expected}."
    )


class _Waiting(NamedTuple):
    """An operator that waits for its right side, or an open bracket (precedence 0) with its function, if any."""

    primitive: Primitive | None
    precedence: int
    #: For a bracket, how many finished subtrees there were when it opened.
    floor: int = 0


class _ShuntingYard:
    """Dijkstra's algorithm. Its two stacks take the place of recursion, so depth is no obstacle."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.trees: list[tuple[Any, ...]] = []
        self.waiting: list[_Waiting] = []

    def read(self, found: list[Token]) -> list[Node]:
        at, after_value = 0, False
        while at < len(found):
            at, after_value = self._operator(found, at) if after_value else self._value(found, at)
        if not after_value:
            raise ValueError(f"The formula ends too soon, after {found[-1].text!r}.")
        self._reduce_down_to(1)
        if self.waiting:
            raise ValueError("The formula has a '(' that is never closed.")
        nodes = []
        while self.trees:
            node, *arguments = self.trees.pop()
            nodes.append(node)
            self.trees.extend(reversed(arguments))
        return nodes

    def _value(self, found: list[Token], at: int) -> tuple[int, bool]:
        token = found[at]
        function = self.reader.function(token)
        opens = at + 1 < len(found) and found[at + 1][:2] == ("sign", "(")
        if token[:2] == ("sign", "("):
            self.waiting.append(_Waiting(None, 0, len(self.trees)))
        elif token.kind == "word" and function and opens:
            self.waiting.append(_Waiting(function, 0, len(self.trees)))
            at += 1
        elif (
            token.kind == "word"
            and opens
            and token.text not in self.reader.names
            and token.text.lower() not in CONSTANTS
        ):
            check_name("function", token.text, [name for name in (*BUILT_IN, *self.reader.own) if name.isidentifier()])
        elif token[:2] == ("sign", "-"):
            self.waiting.append(_Waiting(NEGATE, NEGATE.precedence))
        elif function is BUILT_IN["NOT"] and token.text not in self.reader.names:
            self.waiting.append(_Waiting(function, BUILT_IN["NOT"].precedence))
        elif token[:2] != ("sign", "+"):
            self.trees.append((self.reader.leaf(token),))
            return at + 1, True
        return at + 1, False

    def _operator(self, found: list[Token], at: int) -> tuple[int, bool]:
        token = found[at]
        before = found[at - 1]
        function = self.reader.function(token)
        if token.kind == "sign" and token.text in ",)":
            self._end_argument(token)
            return at + 1, token.text == ")"
        written = BUILT_IN.get(ALIASES.get(token.text.lower(), ""))
        is_infix = written and written.arity == 2 and written.precedence and (token.kind == "sign" or written.bitwise)
        if function and written and is_infix:
            self._push(function, written.precedence)
            return at + 1, False
        if (before.kind == "number" or before.text == ")") and (token.kind in ("word", "quoted") or token.text == "("):
            self._refuse_ambiguous_product(token)
            self._push(MULTIPLY, MULTIPLY.precedence)
            return at, False
        if before.kind == "word" and token.text == "(":
            raise ValueError(f"{before.text} is not a function. To multiply, write {before.text}*(...).")
        raise _unexpected(token, "an operator such as + or *")

    def _refuse_ambiguous_product(self, token: Token) -> None:
        """2x is 2*x, but 1/2x and e^2x are read differently by different people."""
        for waiting in reversed(self.waiting):
            if waiting.precedence and waiting.primitive and waiting.primitive.name in ("/", "pdiv", "**"):
                raise ValueError(f"The product before character {token.start + 1} is ambiguous. Add * or brackets.")
            if waiting.primitive is not NEGATE:
                return

    def _push(self, function: Primitive, precedence: int) -> None:
        self._reduce_down_to(precedence + (function is POWER))  # 2^3^2 groups to the right.
        self.waiting.append(_Waiting(function, precedence))

    def _end_argument(self, token: Token) -> None:
        self._reduce_down_to(1)
        if not self.waiting or (token.text == "," and self.waiting[-1].primitive is None):
            raise _unexpected(token, "an operator (decimals take a point, and brackets come in pairs)")
        if token.text == ")":
            function, _, floor = self.waiting.pop()
            count = len(self.trees) - floor
            if function is not None:
                if count != function.arity and not (function.name in ("min", "max") and count > 2):
                    raise ValueError(f"{function.name} takes {function.arity} argument(s), not {count}.")
                for _ in range(count - function.arity + 1):
                    self._combine(function)

    def _reduce_down_to(self, precedence: int) -> None:
        while self.waiting and self.waiting[-1].precedence >= precedence:
            function: Any = self.waiting.pop().primitive
            if function is NEGATE and isinstance(self.trees[-1][0], float):
                self.trees[-1] = (-self.trees[-1][0],)
            else:
                self._combine(function)

    def _combine(self, function: Primitive) -> None:
        self.trees[-function.arity :] = [(function, *self.trees[-function.arity :])]
