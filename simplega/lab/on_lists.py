"""Fixing the form, or the settings, of a function for `GA`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from ..strategies.own.styles import is_required, meaning_of
from ..support.names import name_of


def on_lists(function: Callable[..., Any], *settings: Any) -> Callable[..., Any]:
    """For `GA`, a function that always gets lists. It need not take the generator.

    `settings` follow its usual arguments: `on_lists(mutate, 0.01)` calls `mutate(bits, 0.01)`.
    """
    parameters = inspect.signature(function).parameters.values()
    generator = next((each.name for each in parameters if meaning_of(each) == "rng"), None)
    required = [each for each in parameters if is_required(each) and each.kind <= each.POSITIONAL_OR_KEYWORD]
    if not settings and any(meaning_of(each) == "rate" for each in required[1:]):
        raise TypeError(f"Give the rate too, as in on_lists({name_of(function)}, 0.01).")

    @wraps(function)
    def adapted(*arguments: Any) -> Any:
        *given, rng = arguments
        given = [each.tolist() if isinstance(each, np.ndarray) else each for each in given] + [*settings]
        if generator:
            return function(*given, **{generator: rng})
        return function(*given, *[rng] * (len(required) > len(given)))

    # Its own arguments are the ones to go by, under the name that says whether they are meant to be bits.
    first = next((each.name for each in parameters), "arguments")
    del adapted.__wrapped__
    vars(adapted)["__signature__"] = inspect.Signature([inspect.Parameter(first, inspect.Parameter.VAR_POSITIONAL)])
    return adapted
