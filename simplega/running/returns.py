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

from ..core.kernels import Array
from ..support.names import name_of
from .outputs import OBJECTIVE, BadReturn, Unusable, has_names, output

#: A float holds every whole number below this, and not all above.
EXACT_IN_FLOATS = 2**53
STATE_THE_LIMIT = (
    "Return the quantity itself and state its limit: "
    "Constraint(weight, upper=10), Constraint(size, lower=0) or Constraint(total, equals=1)."
)


class Function(NamedTuple):
    """One of the user's functions, and what is expected of it."""

    call: Callable[..., Any]
    #: "objective", "objectives" where there are several, or "constraint".
    role: str
    vectorized: bool


def checked_batch(values: Any, function: Function, count: int) -> Array | list[Any]:
    """What a vectorised function returned: an array if that is plain numbers, or else rows to check one by one."""
    if type(values) is np.ndarray and values.shape == (count,) and values.dtype.kind in "fi":
        return values
    if function.role != "constraint" and has_names(values):
        values = output(values, OBJECTIVE)
    if not isinstance(values, Sized) or getattr(values, "ndim", 1) == 0 or len(values) != count:
        raise Unusable(
            f"With vectorized=True, {name_of(function.call)} gets {count} individuals, one per row, and "
            f"must return one row for each; it returned {_shape_of(values)}. Reduce with axis=1, "
            "join several results with np.column_stack, or leave vectorized out."
        )
    if isinstance(values, list | tuple):
        return list(values)
    array = values if type(values) is np.ndarray else unmasked(values)
    array = array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array
    kinds = "iuf" if function.role == "constraint" else "biuf"
    is_plain = array.dtype.kind in kinds and array.ndim <= (1 if function.role == "objective" else 2)
    return array if is_plain and array.size else list(array)


def _shape_of(values: Any) -> str:
    if isinstance(values, list | tuple):
        return f"a {type(values).__name__} of length {len(values)}"
    return f"shape {values.shape}" if getattr(values, "ndim", 0) else f"the single value {values!r:.40}"


def checked_row(row: Any, functions: Sequence[Function], widths: dict[int, int]) -> Any:
    """What the functions returned for one individual. `widths` learns how many numbers each returns."""
    values = [row] if len(functions) == 1 else list(row)
    for place, value in enumerate(values):
        if isinstance(value, float) and widths.get(place) == 1:
            continue
        try:
            values[place] = number = checked(value, functions[place].role)
            width = len(number) if isinstance(number, list) else 1
            is_one_nan = width == 1 and number != number  # It stands for any count of numbers.
            if not is_one_nan and widths.setdefault(place, width) != width:
                raise BadReturn("It must return the same count of numbers every time.")
        except BadReturn as fault:
            fault.culprit = f"{name_of(functions[place].call)} returned {value!r:.80}"
            raise
    return values[0] if len(functions) == 1 else values


def checked(value: Any, role: str) -> Any:
    """One individual's value as a Python number, or as a list of several. `role` says what the function is."""
    if type(value) is np.ndarray and value.dtype == float and role != "objective" and value.ndim == 1 < len(value):
        return value.tolist()
    if isinstance(value, int | np.integer) and type(value) is not bool and abs(whole := int(value)) < EXACT_IN_FLOATS:
        return whole
    if role != "constraint" and has_names(value):
        return checked(output(value, OBJECTIVE), role)
    if not isinstance(value, list | tuple | numbers.Number | np.bool_) and hasattr(value, "__array__"):
        value = _from_array(value, role)
    elif isinstance(value, list | tuple) and len(value) == 1 and role == "objective":
        raise BadReturn("Return the number itself, with no brackets or trailing comma.")
    if not isinstance(value, list | tuple):
        return _number(value, role)
    if role == "objective" and value:
        raise BadReturn(
            "An objective must return one number. To give constraints' values too, return a dict such as "
            '{"objective": mass, "stress": stress}, with Constraint("stress", upper=250). '
            "For several objectives, wrap it: Pareto(function)."
        )
    items = [item if type(item) is float else checked(item, role) for item in value]
    if not items or list in map(type, items):
        raise BadReturn("It must return a real number, or one flat list of them.")
    return items if len(items) > 1 else items[0]


def _from_array(value: Any, role: str) -> Any:
    """An array of one element, as `model.predict([x])` returns, is a number. A masked one is undefined."""
    array = unmasked(value)
    if array.size == 1:
        return array.item()
    return array.ravel().tolist() if array.size in array.shape and role != "objective" else array.tolist()


def _number(value: Any, role: str) -> Any:
    if isinstance(value, bool | np.bool_):
        if role == "constraint":
            raise BadReturn(f"True or False does not say how far off a solution is. {STATE_THE_LIMIT}")
        return int(value)
    if isinstance(value, Decimal):
        value = Fraction(value) if value.is_finite() else float(value)
    if not isinstance(value, numbers.Real):
        raise BadReturn("It must return a real number; return float('nan') where it is undefined.")
    if not isinstance(value, numbers.Rational):
        return float(value)
    number = Fraction(int(value.numerator), int(value.denominator))
    if abs(number) > sys.float_info.max:
        raise BadReturn("That is too large for a float; return its logarithm.")
    return number.numerator if number.denominator == 1 else number


def unmasked(values: Any) -> Array:
    """A plain array, with NaN wherever a masked one was masked."""
    if hasattr(values, "mask") and np.ma.is_masked(values):
        return np.ma.filled(values.astype(object if values.dtype == object else float), np.nan)
    return np.asarray(values)


def filled_out(values: Sequence[Any] | Array) -> list[Any]:
    """Rows of equal length, in which one NaN has become a row of them."""
    width = max(len(value) for value in values if isinstance(value, list))
    if any(value == value for value in values if not isinstance(value, list)):
        raise TypeError("An objective must return the same count of numbers every time.")
    return [value if isinstance(value, list) else [math.nan] * width for value in values]


def is_one_nan_each(block: Array) -> bool:
    return block.shape[1] == 1 and bool((block != block).all())


def side_by_side(objectives: Sequence[Array]) -> Array:
    matrix = np.column_stack(objectives)
    return matrix if matrix.dtype == object else matrix.astype(float)


def exactly(values: Sequence[Any] | Array, rounded: Array) -> Array:
    """The values as floats; or, if floats would lose digits, as an array of Python's own numbers."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        return rounded.astype(float, copy=False)
    objects = np.array(values, dtype=object).ravel().tolist()
    exact = [each.item() if isinstance(each, np.generic) else each for each in objects]
    if all(type(each) is float or (type(each) is int and abs(each) < EXACT_IN_FLOATS) for each in exact):
        return rounded.astype(float)
    return np.array(exact, dtype=object).reshape(rounded.shape)


def as_typed(number: Any) -> Any:
    """The exact number that a float was meant as: 0.3 is three tenths. The order of floats is kept."""
    number = number.item() if isinstance(number, np.generic) else number
    if isinstance(number, Decimal):
        return Fraction(number)
    if not isinstance(number, float) or not math.isfinite(number):
        return number
    return int(number) if number.is_integer() else Fraction(repr(number))


def never_defined(objective: Function, evaluations: int, first_failure: str) -> ValueError:
    if first_failure:
        return ValueError(f"None of the {evaluations:,} evaluations gave a value. The first failure: {first_failure}")
    return ValueError(
        f"{name_of(objective.call)} was NaN for all {evaluations:,} individuals evaluated. "
        "Check that it is defined somewhere in the space."
    )
