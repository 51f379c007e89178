"""Integer arrays for the user's functions, whose arithmetic never wraps round.

NumPy's 64-bit integers wrap silently, and a search seeks the wrap out. These are the same arrays, and index as
those do; but a calculation that would wrap is done in Python's unlimited integers.

>>> print(np.prod(protected(np.full(12, 100))))
1000000000000000000000000
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

#: What can make a whole number larger than its arguments.
GROWING_UFUNCS = {np.add, np.subtract, np.multiply, np.square, np.power, np.matmul, np.vecdot, np.left_shift, np.lcm}
GROWING_FUNCTIONS = {
    np.dot, np.vdot, np.inner, np.outer, np.einsum, np.tensordot, np.cross, np.convolve, np.correlate, np.polyval,
    np.linalg.matrix_power, np.linalg.multi_dot,
}  # fmt: skip
#: Half of the largest 64-bit integer, which leaves room for the rounding of an estimate in floats.
SAFE = 2**62
WHOLE = (int, np.integer)
REMEDY = "Use x.astype(float) for floating point, or x.astype(object) for unlimited integers."


def protected(argument: Any) -> Any:
    """What a user's function is about to get. Named matrices of 0 and 1 are left as they are: they cannot grow fast."""
    if isinstance(argument, dict):
        return {name: protected(each) if _can_grow(each) else each for name, each in argument.items()}
    return argument.view(WholeArray) if argument.dtype == np.int64 else argument


def _can_grow(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == np.int64 and (value.ndim == 1 or bool((value >> 1).any()))


def _guarded(value: Any) -> Any:
    """The result of a calculation, ready for the next."""
    if isinstance(value, np.ndarray):
        return value.view(WholeArray) if type(value) is np.ndarray and value.dtype.char in "lqO" else value
    if type(value) is np.int64:
        return WholeNumber(value)
    return WideNumber(value) if type(value) is int and abs(value) >= SAFE else value


def _ufunc(self: Any, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
    function = getattr(ufunc, method)
    arguments = [plain(each) for each in inputs]
    if ufunc not in GROWING_UFUNCS or method in ("at", "reduceat") or _is_plainly_safe(ufunc, method, arguments):
        return _as_usual(function, arguments, options)
    return _without_wrapping(function, arguments, options)


def _is_plainly_safe(ufunc: np.ufunc, method: str, arguments: list[Any]) -> bool:
    """Nearly every calculation is on small numbers, and a bound tells so sooner than a trial in floats."""
    sizes = []
    terms = 1
    for each in arguments:
        if isinstance(each, np.ndarray) and each.dtype.kind in "biu" and each.size:
            magnitudes = np.abs(each)
            terms = max(terms, each.size)
            sizes.append(abs(magnitudes.item(magnitudes.argmax())) + 1)
        elif isinstance(each, WHOLE):
            sizes.append(abs(int(each)) + 1)
        else:
            return isinstance(each, float) or (isinstance(each, np.ndarray) and each.dtype.kind == "f")
    if ufunc in (np.add, np.subtract):
        return sum(sizes) * terms < SAFE
    if method != "__call__" or ufunc is np.left_shift:
        return False
    return sizes[1] * math.log2(sizes[0]) < 62 if ufunc is np.power else sizes[0] * sizes[-1] * terms < SAFE


class WholeArray(np.ndarray):
    __array_ufunc__ = _ufunc  # type: ignore[assignment, unused-ignore]

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function in GROWING_FUNCTIONS:
            return _without_wrapping(function, list(plain(arguments)), options)
        return _guarded(super().__array_function__(function, types, arguments, options))

    def __getitem__(self, index: Any) -> Any:
        item = np.ndarray.__getitem__(self, index)
        return WholeNumber(item) if type(item) is np.int64 else item

    def __iter__(self) -> Iterator[Any]:
        if self.ndim == 1 and self.dtype == np.int64:
            return map(WholeNumber, self.tolist())
        return super().__iter__()

    def dot(self, other: Any, out: Any = None) -> Any:
        return np.dot(self, other, out=out)

    def __repr__(self) -> str:
        return repr(plain(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return plain(self).__reduce_ex__(protocol)  # What the user saves must open without simplega.


class WideNumber(int):
    """A whole number past 64 bits, which NumPy's functions can still take."""

    __array_ufunc__ = _ufunc


def _operation(exact: Callable[[int, int], Any] | None, name: str) -> Callable[..., Any]:
    """A method of `WholeNumber`: in Python's integers if it can grow, and otherwise NumPy's own."""
    usual = getattr(np.int64, name)

    def method(self: Any, other: Any) -> Any:
        if exact is None or not isinstance(other, WHOLE):
            return _guarded(usual(self, other))
        result = exact(int(self), int(other))
        return WholeNumber(result) if type(result) is int and -SAFE < result < SAFE else _guarded(result)

    return method


class WholeNumber(np.int64):
    """One entry of a `WholeArray`. NumPy takes a scalar's first base for its type, so it must have no other."""

    __array_ufunc__ = _ufunc
    __add__, __radd__ = _operation(operator.add, "__add__"), _operation(operator.add, "__radd__")
    __sub__, __rsub__ = _operation(operator.sub, "__sub__"), _operation(lambda a, b: b - a, "__rsub__")
    __mul__, __rmul__ = _operation(operator.mul, "__mul__"), _operation(operator.mul, "__rmul__")
    __pow__, __rpow__ = _operation(operator.pow, "__pow__"), _operation(lambda a, b: b**a, "__rpow__")
    __lshift__, __rlshift__ = _operation(operator.lshift, "__lshift__"), _operation(lambda a, b: b << a, "__rlshift__")
    __floordiv__, __rfloordiv__ = _operation(None, "__floordiv__"), _operation(None, "__rfloordiv__")
    __mod__, __rmod__ = _operation(None, "__mod__"), _operation(None, "__rmod__")

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __repr__(self) -> str:
        return repr(int(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return plain(self).__reduce_ex__(protocol)


def plain(value: Any) -> Any:
    """The same value in NumPy's or Python's own types."""
    kind = type(value)
    if kind is WholeArray:
        return value.view(np.ndarray)
    if kind is WholeNumber or kind is WideNumber:
        return np.int64(int(value)) if kind is WholeNumber else int(value)
    return kind(map(plain, value)) if kind is tuple or kind is list else value


def _converted(arguments: list[Any], kind: type) -> list[Any]:
    return [each if isinstance(each, str) else np.asarray(each).astype(kind) for each in arguments]


def _as_usual(function: Callable[..., Any], arguments: list[Any], options: dict[str, Any]) -> Any:
    for name in ("out", "where", "initial"):
        if name in options:
            options[name] = plain(options[name])
    try:
        return _guarded(function(*arguments, **options))
    except (TypeError, OverflowError):
        if not any(np.asarray(each).dtype == object for each in arguments):
            raise
    return function(*_converted(arguments, float), **options)  # NumPy has no logarithm of unlimited integers.


def _without_wrapping(function: Callable[..., Any], arguments: list[Any], options: dict[str, Any]) -> Any:
    is_whole = all(isinstance(each, str | int) or np.asarray(each).dtype.kind in "biu" for each in arguments)
    if not is_whole or options.get("dtype") not in (None, np.int64):
        return _as_usual(function, arguments, options)
    shaping = {name: plain(option) for name, option in options.items() if name not in ("out", "dtype")}
    size = _largest(function, arguments, shaping)
    if size < SAFE:
        return _as_usual(function, arguments, options)
    if options.get("out") is not None or not size < np.inf:
        raise OverflowError(f"A calculation on the integers passed what NumPy's 64 bits can hold. {REMEDY}")
    return _guarded(function(*_converted(arguments, object), **shaping))


def _largest(function: Callable[..., Any], arguments: list[Any], options: dict[str, Any]) -> float:
    """The size of the result, from the same calculation in floats."""
    try:
        with np.errstate(all="ignore"):
            sizes = np.abs(function(*_converted(arguments, float), **options))
    except TypeError:  # Shifts and least common multiples have no version for floats.
        sizes = np.abs(function(*_converted(arguments, object), **options))
    return sizes if np.ndim(sizes) == 0 else sizes.flat[sizes.argmax()] if sizes.size else 0
