"""The functions that programs are built from. Every value is a float; a positive one counts as true."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from ..core.checks import check_name, check_whole
from ..core.kernels import Array

#: Protected operators treat anything this small as zero, so that rounding cannot make x - x + y - y differ from 0.
TINY = 1e-12
MAX_ITERATIONS = 10
#: In a signature: any type, as long as it is the same one throughout.
ANY = "any"


@dataclass(frozen=True, eq=False, repr=False)
class Primitive:
    """A function for programs to use. It gets NumPy arrays and works element by element.

    Give `arity`, or for typed trees the types that it `takes` and `returns`.

    >>> Primitive("max", np.maximum, 2).arity
    2
    """

    name: str
    function: Callable[..., Any]
    arity: int = 0
    _: KW_ONLY
    takes: Sequence[Any] = ()
    returns: Any = float
    #: How tightly it binds when written between or before its arguments; 0 if it is written as a call.
    precedence: int = 0
    #: Templates for export, with {0}, {1}, ... for the arguments.
    python: str = ""
    latex: str = ""
    #: The same function on words of 64 truth values, where there is one.
    bitwise: Callable[..., Any] | None = None
    #: The arguments whose being infinite or NaN might not show in the result. By default, all.
    hides: Sequence[int] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not callable(self.function):
            raise TypeError('A Primitive is a name and a function, such as Primitive("max", np.maximum, 2).')
        check_whole(f"The arity of {self.name}", self.arity or len(self.takes), 1, 8)
        object.__setattr__(self, "takes", tuple(self.takes) or (float,) * self.arity)
        object.__setattr__(self, "arity", len(self.takes))

    def __repr__(self) -> str:
        return self.name

    def __reduce_ex__(self, protocol: Any) -> Any:
        # A worker must get its own copy of a built-in, since primitives are compared by identity.
        return (find, (self.name,)) if BUILT_IN.get(self.name) is self else super().__reduce_ex__(protocol)

    def strictly(self, *arguments: Array) -> Array:
        """The function, but NaN wherever an argument came from a mathematical error."""
        result = self.function(*arguments)
        for number in range(self.arity) if self.hides is None else self.hides:
            result = result + 0.0 * arguments[number]
        return result


def protected_divide(a: Array, b: Array) -> Array:
    quotient = np.asarray(np.divide(a, b))
    np.copyto(quotient, 1.0, where=(b <= TINY) & (b >= -TINY))
    return quotient


def protected_log(a: Array) -> Array:
    size = np.abs(a)
    return np.log(np.where(size <= TINY, 1.0, size))


def _operator(name: str, function: Any, precedence: int, python: str, latex: str, **more: Any) -> Primitive:
    return Primitive(name, function, 2, precedence=precedence, python=python, latex=latex, **more)


def _function(name: str, function: Any, latex: str, python: str = "", hides: Sequence[int] = ()) -> Primitive:
    return Primitive(name, function, 1, python=python or f"np.{function.__name__}({{0}})", latex=latex, hides=hides)


def _comparison(name: str, function: Any, latex: str) -> Primitive:
    python = f"1.0 * ({{0}} {name} {{1}})"
    return _operator(name, lambda a, b: 1.0 * function(a, b), 5, python, f"{{0}} {latex} {{1}}", returns=bool)


def _logic(name: str, bitwise: Any, precedence: int, python: str, latex: str) -> Primitive:
    arity = 1 if name == "NOT" else 2
    truths = [f"np.greater({{{number}}}, 0)" for number in range(arity)]
    return Primitive(
        name, lambda *values: 1.0 * bitwise(*(np.greater(value, 0) for value in values)),
        takes=[bool] * arity, returns=bool, precedence=precedence, bitwise=bitwise,
        python=f"1.0 * ({python.format(*truths)})", latex=latex,
    )  # fmt: skip


def _unrolled_first(*_: Array) -> Array:
    raise TypeError("A loop is unrolled before it is evaluated, and cannot be called.")


ADD = _operator("+", np.add, 6, "{0} + {1}", "{0} + {1}", hides=())
SUBTRACT = _operator("-", np.subtract, 6, "{0} - {1}", "{0} - {1}", hides=())
MULTIPLY = _operator("*", np.multiply, 7, "{0} * {1}", r"{0} \cdot {1}", hides=())
DIVIDE = _operator("/", np.divide, 7, "np.divide({0}, {1})", r"\frac{{{0}}}{{{1}}}", hides=(1,))
POWER = _operator("**", np.power, 9, "np.power({0}, {1})", "{{{0}}}^{{{1}}}")
NEGATE = Primitive("neg", np.negative, 1, precedence=8, python="-{0}", latex="-{0}", hides=())
AT_LEAST = _comparison(">=", np.greater_equal, r"\geq")
IF = Primitive(
    "IF", lambda test, a, b: np.where(test > 0, a, b), takes=(bool, ANY, ANY), returns=ANY,
    bitwise=lambda test, a, b: (test & a) | (~test & b), python="np.where({0} > 0, {1}, {2})",
)  # fmt: skip
#: loop(n, start, body): `acc` is `start`, and becomes `body` for i = 1, 2, ... while i <= n, ten times at most.
LOOP = Primitive("loop", _unrolled_first, 3)
LOOP_VARIABLES = ("acc", "i")

BUILT_IN = {
    primitive.name: primitive
    for primitive in (
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        POWER,
        NEGATE,
        AT_LEAST,
        IF,
        LOOP,
        _function("sin", np.sin, r"\sin\left({0}\right)"),
        _function("cos", np.cos, r"\cos\left({0}\right)"),
        _function("tan", np.tan, r"\tan\left({0}\right)"),
        _function("asin", np.arcsin, r"\arcsin\left({0}\right)"),
        _function("acos", np.arccos, r"\arccos\left({0}\right)"),
        _function("atan", np.arctan, r"\arctan\left({0}\right)", hides=(0,)),
        _function("sinh", np.sinh, r"\sinh\left({0}\right)"),
        _function("cosh", np.cosh, r"\cosh\left({0}\right)"),
        _function("tanh", np.tanh, r"\tanh\left({0}\right)", hides=(0,)),
        _function("exp", np.exp, r"\exp\left({0}\right)", hides=(0,)),
        _function("ln", np.log, r"\ln\left({0}\right)"),
        _function("log10", np.log10, r"\log_{{10}}\left({0}\right)"),
        _function("log2", np.log2, r"\log_{{2}}\left({0}\right)"),
        _function("exp10", lambda a: np.power(10.0, a), "10^{{{0}}}", "np.power(10.0, {0})", hides=(0,)),
        _function("sqrt", np.sqrt, r"\sqrt{{{0}}}"),
        _function("abs", np.abs, r"\left|{0}\right|"),
        _function("floor", np.floor, r"\lfloor {0} \rfloor"),
        _function("ceil", np.ceil, r"\lceil {0} \rceil"),
        Primitive("min", np.minimum, 2, python="np.minimum({0}, {1})"),
        Primitive("max", np.maximum, 2, python="np.maximum({0}, {1})"),
        Primitive(
            "pdiv", protected_divide, 2, python=f"np.where(np.abs({{1}}) <= {TINY}, 1.0, np.divide({{0}}, {{1}}))"
        ),
        _function("plog", protected_log, "", f"np.log(np.where(np.abs({{0}}) <= {TINY}, 1.0, np.abs({{0}})))"),
        _function("psqrt", lambda a: np.sqrt(np.abs(a)), r"\sqrt{{\left|{0}\right|}}", "np.sqrt(np.abs({0}))"),
        _comparison("<", np.less, "<"),
        _comparison(">", np.greater, ">"),
        _comparison("<=", np.less_equal, r"\leq"),
        _comparison("==", np.equal, "="),
        _logic("OR", np.bitwise_or, 1, "{0} | {1}", r"{0} \vee {1}"),
        _logic("NOR", lambda a, b: ~(a | b), 1, "~({0} | {1})", r"{0} \downarrow {1}"),
        _logic("XOR", np.bitwise_xor, 2, "{0} ^ {1}", r"{0} \oplus {1}"),
        _logic("AND", np.bitwise_and, 3, "{0} & {1}", r"{0} \wedge {1}"),
        _logic("NAND", lambda a, b: ~(a & b), 3, "~({0} & {1})", r"{0} \uparrow {1}"),
        _logic("NOT", np.invert, 4, "~{0}", r"\neg {0}"),
    )
}

ALIASES = {
    "^": "**", "pow": "**", "log": "ln", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "=": "==",
    "add": "+", "sub": "-", "mul": "*", "div": "/", "if-then-else": "IF", "ite": "IF",
} | {name.lower(): name for name in BUILT_IN}  # fmt: skip
#: Tree GP's versions, which are defined everywhere: a / 0 is 1, ln takes |a| and is 0 at 0, sqrt takes |a|.
PROTECTED = {"/": "pdiv", "ln": "plog", "sqrt": "psqrt"}


def find(given: str | Primitive, protected: bool = False) -> Primitive:
    """A built-in by any of its names, or a user's own, made safe to share arrays with."""
    if isinstance(given, Primitive):
        return given if BUILT_IN.get(given.name) is given else _checked(given)
    if not isinstance(given, str):
        raise TypeError(f'A function is a name such as "sin", or Primitive(name, function, arity); not {given!r}.')
    name = ALIASES.get(given.lower(), given)
    check_name("function", name, BUILT_IN)
    return BUILT_IN[PROTECTED.get(name, name) if protected else name]


def _checked(primitive: Primitive) -> Primitive:
    if not primitive.name.isidentifier():
        raise ValueError(f"Name the primitive {primitive.name!r} with letters, digits and underscores only.")
    sample = np.array([[0.0, 1.0, 1.0], [1.0, 0.0, 1.0]])
    sample.flags.writeable = False
    try:
        with np.errstate(all="ignore"):
            shape = np.asarray(primitive.function(*[sample] * primitive.arity), dtype=float).shape
        fault = None if shape == sample.shape else f"it returned shape {shape}"
    except (TypeError, ValueError) as error:
        fault = str(error)
    except LookupError:  # The primitives of a saved run have names, but no code.
        fault = None
    if fault:
        raise ValueError(
            f"The primitive {primitive.name} must take {primitive.arity} array(s), leave them unchanged and "
            f"work element by element ({fault}). For a function of plain numbers, use np.vectorize(function)."
        )
    return primitive
