"""Programs as infix text, prefix text and LaTeX. The two kinds of text parse back to the same predictions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .nodes import Node, fold
from .primitives import DIVIDE, NEGATE, POWER, Primitive

ATOM = 10  # The precedence of something that never needs brackets.
LATEX_ESCAPES = {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim ", " ": r"\ "} | {c: "\\" + c for c in "&%$#_{}"}


def leaf_text(node: str | float) -> str:
    if isinstance(node, float):
        return repr(node).removesuffix(".0")  # The shortest digits that give this very float.
    is_plain = re.fullmatch(r"[^\W\d²³][^\W²³]*", node) and node.upper() != "NOT"
    return node if is_plain else "`" + node.replace("`", "``") + "`"


def prefix(nodes: Sequence[Node]) -> str:
    def combine(node: Node, arguments: list[str]) -> str:
        return f"({node.name} {' '.join(arguments)})" if isinstance(node, Primitive) else leaf_text(node)

    return fold(nodes, combine)


def _bracketed(node: Primitive, arguments: list[tuple[str, int]], brackets: str) -> list[str]:
    """The arguments of an operator, in brackets where they would otherwise group differently."""
    least = [node.precedence, node.precedence + 1] if node.arity == 2 else [node.precedence + 1]
    if node is POWER or node.returns is bool:  # Few readers know how these rank, so spell it out.
        least = [ATOM if node is POWER else max(node.precedence + 1, 4 if node.arity == 2 else ATOM)] * 2
    return [
        brackets.format(text) if precedence < needed or (number and text.startswith("-")) else text
        for number, ((text, precedence), needed) in enumerate(zip(arguments, least))
    ]


def _leaf_precedence(text: str) -> int:
    return NEGATE.precedence if text.startswith("-") else ATOM


def infix(nodes: Sequence[Node]) -> str:
    def combine(node: Node, arguments: list[tuple[str, int]]) -> tuple[str, int]:
        if not isinstance(node, Primitive):
            return leaf_text(node), _leaf_precedence(leaf_text(node))
        if not node.precedence:
            return f"{node.name}({', '.join(text for text, _ in arguments)})", ATOM
        texts = _bracketed(node, arguments, "({})")
        if node.arity == 1:
            return ("-" if node is NEGATE else f"{node.name} ") + texts[0], node.precedence
        return (node.name if node.precedence > 6 else f" {node.name} ").join(texts), node.precedence

    return fold(nodes, combine)[0]


def latex_name(name: str, command: str = "mathit") -> str:
    escaped = "".join(LATEX_ESCAPES.get(character, character) for character in name)
    return escaped if len(name) == 1 and name.isalpha() else f"\\{command}{{{escaped}}}"


def latex(nodes: Sequence[Node]) -> str:
    def combine(node: Node, arguments: list[tuple[str, int]]) -> tuple[str, int]:
        if isinstance(node, str):
            return latex_name(node), ATOM
        if not isinstance(node, Primitive):
            digits, _, exponent = leaf_text(node).partition("e")
            return (f"{digits} \\cdot 10^{{{int(exponent)}}}", 7) if exponent else (digits, _leaf_precedence(digits))
        texts = [text for text, _ in arguments]
        if not node.latex:
            return f"{latex_name(node.name, 'operatorname')}\\left({', '.join(texts)}\\right)", ATOM
        if node.precedence and node is not DIVIDE:
            bracketed = _bracketed(node, arguments, r"\left({}\right)")
            texts = [bracketed[0], texts[1]] if node is POWER else bracketed
        return node.latex.format(*texts), POWER.precedence if node is DIVIDE else node.precedence or POWER.precedence

    return fold(nodes, combine)[0]
