"""What a user's function may return besides a plain float, and what to say when it is no number at all."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Callable, Sequence, Sized
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ...core.checks import check_name
from ...core.kernels import Array
from ...support.names import name_of

#: A float holds every whole number below this, and not all above.
EXACT_IN_FLOATS = 2**53
#: Half of what 64-bit integers hold. Of the values that have wrapped round, half lie beyond it.
LARGE = 2**62
WIDEN = "For unlimited integers, calculate with x.astype(object); or use x.astype(float)."
OBJECTIVE = "objective"
STATE_THE_LIMIT = (
    "Return the quantity itself and state its limit: "
    "Constraint(weight, upper=10), Constraint(size, lower=0) or Constraint(total, equals=1)."
)
NAME_THE_OUTPUTS = (
    'To give constraints\' values too, return a dict such as {"objective": mass, "stress": stress}, '
    'with Constraint("stress", upper=250).'
)


class Function(NamedTuple):
    """One of the user's functions, and what is expected of it."""

    #: Text is the name of one of the objective's outputs. With None, nothing is called and every value is NaN.
    call: Callable[..., Any] | str | None
    #: "objective", "objectives" where there are several, or "constraint".
    role: str
    vectorized: bool

    @property
    def name(self) -> str:
        return f"the objective's {self.call!r}" if isinstance(self.call, str) else name_of(self.call)


class Unusable(TypeError, ValueError):
    """A mistake in what a function returns. It is not a failure of the function's, so `catch=` lets it through."""


class Wrapped(Unusable, OverflowError):
    """One of NumPy's integers is so large that it, or another like it, has wrapped round."""


class BadReturn(Exception):
    """An unusable value. Whoever knows the function, and then the individual, adds that to the message."""

    culprit = ""


def has_names(returned: Any) -> bool:
    """A dict, or a pandas object whose labels are text."""
    return hasattr(returned, "keys") and any(isinstance(key, str) for key in returned.keys())  # noqa: SIM118


def output(returned: Any, name: str) -> Any:
    """One of the objective's outputs. An objective that is NaN, or one NaN alone, stands for all of them."""
    if has_names(returned) and name in returned:
        return returned[name]
    if _is_nan(returned.get(OBJECTIVE) if has_names(returned) else returned):
        return math.nan
    try:
        if has_names(returned):
            check_name("output", name, [*map(str, returned.keys())], BadReturn)
        raise BadReturn(f"A constraint names an output. {NAME_THE_OUTPUTS}")
    except BadReturn as fault:
        fault.culprit = f"The objective returned {returned!r:.120}"
        raise


def _is_nan(value: Any) -> bool:
    return isinstance(value, float | np.floating) and bool(value != value)


def checked_batch(values: Any, function: Function, count: int) -> Array | list[Any]:
    """What a vectorised function returned: an array if that is plain numbers, or else rows to check one by one."""
    if type(values) is np.ndarray and values.shape == (count,) and values.dtype.kind in "fi":
        return values
    if function.role != "constraint" and has_names(values):
        values = output(values, OBJECTIVE)
    if not isinstance(values, Sized) or getattr(values, "ndim", 1) == 0 or len(values) != count:
        raise Unusable(
            f"With vectorized=True, {function.name} gets {count} individuals, one per row, and "
            f"must return one row for each; it returned {_shape_of(values)}. Reduce with axis=1, "
            "join several results with np.column_stack, or leave vectorized out."
        )
    if isinstance(values, list | tuple):
        return list(values)
    array = _unmasked(values)
    array = array[:, 0] if array.shape[1:] == (1,) else array
    kinds = "iuf" if function.role == "constraint" else "biuf"
    is_plain = array.dtype.kind in kinds and array.ndim <= (1 if function.role == "objective" else 2)
    return array if is_plain and array.size else list(array)


def _shape_of(values: Any) -> str:
    if isinstance(values, list | tuple):
        return f"a {type(values).__name__} of length {len(values)}"
    return f"shape {values.shape}" if getattr(values, "ndim", 0) else f"the single value {values!r:.40}"


def checked(value: Any, function: Function, widths: dict[int, int]) -> Any:
    """One individual's value as a Python number, or a list of several. `widths` learns how many each function gives."""
    try:
        number = _read(value, function.role)
        width = len(number) if type(number) is list else 1
        if number == number and widths.setdefault(id(function), width) != width:  # One NaN stands for any count.
            raise BadReturn("It must return the same count of numbers every time.")
    except BadReturn as fault:
        fault.culprit = f"{function.name} returned {value!r:.80}"
        raise
    return number


def _read(value: Any, role: str) -> Any:
    if isinstance(value, float):
        return value
    if isinstance(value, numbers.Number | np.bool_):
        return _number(value, role)
    if role != "constraint" and has_names(value):
        return _read(output(value, OBJECTIVE), role)
    if hasattr(value, "__array__"):
        array = _unmasked(value)
        if array.size == 1:  # As `model.predict([x])` returns.
            return _number(array.item(), role)
        value = (array.ravel() if array.size in array.shape else array).tolist()
    if not isinstance(value, list | tuple):
        return _number(value, role)
    if role == "objective":
        raise BadReturn(
            f"An objective must return one number, with no brackets or trailing comma. {NAME_THE_OUTPUTS} "
            "For several objectives, wrap it: Pareto(function)."
        )
    items = [item if type(item) is float else _read(item, role) for item in value]
    if not items or list in map(type, items):
        raise BadReturn("It must return a real number, or one flat list of them.")
    return items if len(items) > 1 else items[0]


def _number(value: Any, role: str) -> Any:
    if isinstance(value, bool | np.bool_):
        if role == "constraint":
            raise BadReturn(f"True or False does not say how far off a solution is. {STATE_THE_LIMIT}")
        return int(value)
    if isinstance(value, np.int64):
        return value
    if isinstance(value, int | np.integer):
        number: Any = int(value)
    elif isinstance(value, Fraction) or (isinstance(value, Decimal) and value.is_finite()):
        number = Fraction(value)
    elif isinstance(value, numbers.Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, numbers.Real | Decimal):
        return float(value)
    else:
        raise BadReturn("It must return a real number; return float('nan') where it is undefined.")
    if abs(number) > sys.float_info.max:
        raise BadReturn("That is too large for a float; return its logarithm.")
    return number.numerator if number.denominator == 1 else number


def _unmasked(values: Any) -> Array:
    """A plain array, with NaN wherever a masked one was masked."""
    if hasattr(values, "mask") and np.ma.is_masked(values):
        return np.ma.filled(values.astype(object if values.dtype == object else float), np.nan)
    return np.asarray(values)


def as_numbers(values: Sequence[Any] | Array) -> Array:
    """Checked values as a new array: of floats, unless they are all whole or floats would lose digits of them."""
    try:
        numbers = np.array(values)
    except ValueError:  # A row that is undefined may be shorter than the others.
        width = max(map(np.size, values))
        return as_numbers([each if np.size(each) == width else [math.nan] * width for each in values])
    kind = numbers.dtype.kind
    is_exact = kind == "f" and type(values) is np.ndarray
    if is_exact or (kind != "O" and not (np.abs(numbers, dtype=float) >= EXACT_IN_FLOATS).any()):
        return numbers.astype(float if kind == "f" else np.int64, copy=False)
    given = values.flat if isinstance(values, np.ndarray) else np.array(values, dtype=object).flat
    exact = [*map(_exact, given)]
    if all(type(each) is float or (type(each) is int and abs(each) < EXACT_IN_FLOATS) for each in exact):
        return numbers.astype(float)
    return np.array(exact, dtype=object).reshape(numbers.shape)


def _exact(number: Any) -> Any:
    # The very ends of the range are what people write for "infinitely bad".
    if isinstance(number, np.int64) and LARGE < abs(int(number)) < 2 * LARGE - 2**32:
        raise Wrapped(
            f"A function returned {number} as one of NumPy's 64-bit integers, which wrap round at about that size. "
            f"{WIDEN} If the value is right, return int(value)."
        )
    return number.item() if isinstance(number, np.generic) else number


def as_typed(number: Any) -> Any:
    """The exact number that a float was meant as: 0.3 is three tenths. The order of floats is kept."""
    number = number.item() if isinstance(number, np.generic) else number
    if isinstance(number, Decimal):
        return Fraction(number)
    if not isinstance(number, float) or not math.isfinite(number):
        return number
    return int(number) if number.is_integer() else Fraction(repr(number))
