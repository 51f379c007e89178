"""Programs as Python source and as SymPy expressions."""

from __future__ import annotations

import builtins
import keyword
import operator
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..support.optional import optional_module
from .nodes import Line
from .primitives import BUILT_IN, PROTECTED, Primitive

#: SymPy works by recursion, which Python limits.
MAX_SYMPY_DEPTH = 100


def python_names(names: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """Different, valid identifiers that stay close to the names."""
    used = {"np", *taken}
    identifiers = []
    for name in names:
        identifier = re.sub(r"\W|^(?=\d)|^$", "_", name, flags=re.ASCII)
        while identifier in used or keyword.iskeyword(identifier) or re.fullmatch(r"step\d+|__debug__", identifier):
            identifier += "_"
        used.add(identifier)
        identifiers.append(identifier)
    return identifiers


def to_python(lines: Sequence[Line], names: Sequence[str], function_name: str) -> str:
    own = sorted({node.name for node, _ in lines if isinstance(node, Primitive) and not node.python})
    parameters = dict(zip(names, python_names(names, [*own, "float"])))
    steps, result = _python_steps(lines, parameters)
    listed = ", ".join(parameters.values())
    body = [
        *(f"{name} = np.asarray({name}, dtype=float)" for name in parameters.values()),
        'with np.errstate(all="ignore"):',
        *(f"    {step}" for step in steps),
        f"    return {result} + "
        f"np.zeros(np.broadcast_shapes({', '.join(f'{name}.shape' for name in parameters.values())}))",
    ]
    note = f"\n# Define or import your own primitives here: {', '.join(own)}\n" if own else ""
    header = f"import numpy as np\n{note}\n\ndef {python_names([function_name], own)[0]}({listed}):\n"
    return header + "".join(f"    {line}\n" for line in body)


def _python_steps(lines: Sequence[Line], parameters: dict[str, str]) -> tuple[list[str], str]:
    """Assignments, and the final expression. A step gets a name if it is long or needed twice."""
    uses: Counter[int] = Counter()
    for node, arguments in lines:
        for number, argument in enumerate(arguments):
            uses[argument] += max(getattr(node, "python", "").count(f"{{{number}}}"), 1)
    steps: list[str] = []
    texts: list[str] = []
    for line, (node, arguments) in enumerate(lines):
        if not isinstance(node, Primitive):
            texts.append(parameters[node] if isinstance(node, str) else f"({node!r})" if node < 0 else repr(node))
            continue
        given = [texts[argument] for argument in arguments]
        text = node.python.format(*given) if node.python else f"{node.name}({', '.join(given)})"
        if uses[line] > 1 or len(text) > 60:
            steps.append(f"step{len(steps) + 1} = {text}")
            texts.append(f"step{len(steps)}")
        else:
            texts.append(text if text.startswith("np.") and not node.precedence else f"({text})")
    return steps, texts[-1]


def to_sympy(lines: Sequence[Line], protected: bool) -> Any:
    sympy = optional_module("sympy")
    results: list[Any] = []
    depths: list[int] = []
    for node, arguments in lines:
        depths.append(1 + max((depths[argument] for argument in arguments), default=-1))
        if depths[-1] > MAX_SYMPY_DEPTH:
            raise ValueError(f"SymPy takes a depth of {MAX_SYMPY_DEPTH} at most. Use to_python() or str().")
        if isinstance(node, Primitive):
            results.append(_sympy_call(node, [results[argument] for argument in arguments], protected))
        else:
            results.append(sympy.Symbol(node) if isinstance(node, str) else _sympy_number(node))
    return results[-1]


def sympy_text(expression: Any) -> str:
    """Text that `sympify` reads back. Bare, a variable called I, E or gamma would become SymPy's own."""
    sympy = optional_module("sympy")

    def is_plain(name: str) -> bool:
        is_taken = hasattr(sympy, name) or hasattr(builtins, name) or keyword.iskeyword(name)
        return name.isidentifier() and name.isascii() and not is_taken

    quoted = {
        each: sympy.Symbol(f"Symbol({each.name!r})") for each in expression.free_symbols if not is_plain(each.name)
    }
    return str(expression.xreplace(quoted))


def _sympy_number(value: float) -> Any:
    sympy = optional_module("sympy")
    if not np.isfinite(value):
        return sympy.sympify(value)
    if value.is_integer() and abs(value) < 1e6:
        return sympy.Integer(int(value))
    return sympy.Float(value) if float(f"{value:.15g}") == value else sympy.Float(value, 17)


def _in_floats(primitive: Primitive, arguments: Sequence[Any]) -> Any:
    with np.errstate(all="ignore"):
        numbers = [np.float64(argument if argument.is_extended_real else "nan") for argument in arguments]
        return _sympy_number(float(primitive.function(*numbers)))


def _sympy_call(primitive: Primitive, arguments: list[Any], protected: bool) -> Any:
    if all(argument.is_number for argument in arguments):
        return _in_floats(primitive, arguments)
    plain = {safe: name for name, safe in PROTECTED.items()}
    name = primitive.name if protected else plain.get(primitive.name, primitive.name)
    native = _sympy_natives().get(name) if BUILT_IN.get(primitive.name) is primitive else None
    return (native or _sympy_function(primitive))(*arguments)


@cache
def _sympy_natives() -> dict[str, Any]:
    sympy = optional_module("sympy")
    same = "sin cos tan asin acos atan sinh cosh tanh exp ln sqrt floor".split()  # noqa: SIM905
    return {name: getattr(sympy, name) for name in same} | {
        "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": operator.pow,
        "neg": operator.neg, "ceil": sympy.ceiling, "exp10": lambda a: sympy.Float(10) ** a,
        # Left to itself, SymPy would expand |a| for a complex a.
        "abs": lambda a: sympy.Abs(a, evaluate=False), "psqrt": lambda a: sympy.sqrt(sympy.Abs(a, evaluate=False)),
        "log10": lambda a: sympy.log(a) / sympy.log(10), "log2": lambda a: sympy.log(a) / sympy.log(2),
    }  # fmt: skip


@cache
def _sympy_function(primitive: Primitive) -> Any:
    """A SymPy function that `subs` and `lambdify` evaluate with the primitive's own code.

    Nested Piecewise would say the same, but its size doubles with each level.
    """
    words = {"<": "less", ">": "greater", "<=": "at_most", ">=": "at_least", "==": "equal"}

    def evaluate(cls: Any, *arguments: Any) -> Any:
        return _in_floats(primitive, arguments) if all(argument.is_number for argument in arguments) else None

    def implementation(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return primitive.function(*np.broadcast_arrays(*(np.asarray(each, dtype=float) for each in arguments)))

    members = {"eval": classmethod(evaluate), "_imp_": staticmethod(implementation), "nargs": primitive.arity}
    return type(words.get(primitive.name, primitive.name), (optional_module("sympy").Function,), members)
