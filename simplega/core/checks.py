"""Checks on arguments, worded to name the cause and the remedy."""

from __future__ import annotations

import math
import numbers
from collections.abc import Collection
from typing import cast


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real)


def check_whole(name: str, value: object, least: float = 0, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    _check_range(name, int(value), least, most)


def check_number(name: str, value: object, least: float = -math.inf, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if value != value or abs(value) == math.inf:
        raise ValueError(f"{name} must be a finite number, not {value}.")
    _check_range(name, cast(float, value), least, most)


def _check_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        allowed = f"at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
        raise ValueError(f"{name} must be {allowed}, not {value}.")


def check_probability(name: str, value: object) -> None:
    check_number(f"{name} is a probability, and", value, 0, 1)


def check_name(kind: str, name: object, known: Collection[str], error: type[Exception] = ValueError) -> None:
    """Refuse a name that is not known, suggesting the nearest that is."""
    if isinstance(name, str) and name in known:
        return
    import difflib

    by_lower_case = {option.lower(): option for option in known}
    nearest = difflib.get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0.5)
    hint = f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    raise error(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known)}.")


def check_instance(name: str, value: object) -> None:
    """Catch `selection=Roulette` written for `selection=Roulette()`."""
    if isinstance(value, type):
        raise TypeError(f"{name} was given the class {value.__name__}. Write {value.__name__}().")
