"""What makes a run the one that it is, as plain data. One run continues another only if the two agree."""

from __future__ import annotations

import inspect
import numbers
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...core.checks import is_number
from ...strategies.objectives import Weighted
from ...strategies.schedule import Schedule
from ...support.functions import digest
from ...support.names import name_of
from ..setup import CACHE_SIZE, Setup
from .data import space_data

#: A `Schedule` is known by its steps in these generations.
SCHEDULED = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
#: Objects within objects are followed this far, which ends any circle.
DEEPEST = 12
#: What each function held when it was first seen. A count of its calls is no setting.
_HELD: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()


def identity_of(setup: Setup) -> dict[str, Any]:
    """The default is known as that, and by what the user changed in it. So it can be improved."""
    several, cache = setup.objectives, setup.options.get("cache", 0)
    algorithm = {"default": setup.options.get("algorithm")} if setup.is_default else setup.algorithm
    return {
        "space": space_data(setup.space),
        "direction": [setup.direction, *((several and several.directions) or ())],
        "kind of objective": [
            type(several).__name__,
            *described(several.weights if isinstance(several, Weighted) else []),
        ],
        "set of constraints": [[limit.tolist() for limit in each.limits()] for each in setup.constraints],
        "choice of tolerances": [constraint.tolerance is None for constraint in setup.constraints],
        "repair": setup.repair is not None,
        "noisy": setup.noisy,
        "cache": CACHE_SIZE if cache is True else int(cache),
        "keep": setup.options.get("keep", 1),
        "algorithm": described(algorithm),
    }


def difference(saved: Mapping[str, Any], now: Mapping[str, Any]) -> str | None:
    """In words, the first. What either does not hold cannot differ."""
    for name in now:
        if name in saved and saved[name] != now[name]:
            return f"{name}: {saved[name]!s:.400}, not {now[name]!s:.400}"
    return None


def described(thing: Any, depth: int = DEEPEST) -> Any:
    """An object is its kind and the arguments that made it; a function, its name and the plain values that it holds."""
    inner = partial(described, depth=depth - 1)
    if thing is None or isinstance(thing, str | bool):
        return thing
    if is_number(thing):
        return int(thing) if float(thing).is_integer() else float(thing) if thing == thing else "nan"
    if isinstance(thing, np.ndarray | np.generic):
        return inner(thing.tolist()) if thing.size < 100 or thing.dtype.kind not in "biuf" else digest(thing)
    if isinstance(thing, list | tuple | Mapping) and depth:
        return [*map(inner, thing.items() if isinstance(thing, Mapping) else thing)]
    return {"kind": name_of(thing)} | {
        name: inner(each) for name, each in (_settings_of(thing, depth) if depth else {}).items()
    }


def _settings_of(thing: Any, depth: int) -> dict[str, Any]:
    if isinstance(thing, Schedule):
        return {str(generation): _or_none(thing.step, generation) for generation in SCHEDULED}
    if isinstance(thing, partial):
        return {"function": thing.func, "arguments": thing.args, **thing.keywords}
    if inspect.ismethod(thing):
        return {"of": thing.__self__}
    if inspect.isfunction(thing):
        held = [_or_none(getattr, cell, "cell_contents") for cell in thing.__closure__ or ()]
        held += [*(thing.__defaults__ or ()), *(thing.__kwdefaults__ or {}).values()]
        plain = [each for each in held if isinstance(each, numbers.Real | str | tuple | list | dict | partial)]
        return {"holds": _HELD.setdefault(thing, described(plain, depth - 1))}
    # A setting at its default is left out, so that a later release can add one.
    parameters = _or_none(lambda: inspect.signature(type(thing).__init__).parameters) or {}
    settings = {name: (getattr(thing, name, each.default), each.default) for name, each in parameters.items()}
    rates = {name: each for name, each in getattr(thing, "__dict__", {}).items() if isinstance(each, float)}
    named = {name: value for name, (value, default) in settings.items() if not _is_default(value, default)}
    return named if is_dataclass(thing) else rates | named  # An argument may be kept under another name.


def _is_default(value: Any, default: Any) -> bool:
    return value is default or (isinstance(value, numbers.Real | str) and value == default)


def _or_none(function: Callable[..., Any], *arguments: Any) -> Any:
    with suppress(Exception):
        return function(*arguments)
