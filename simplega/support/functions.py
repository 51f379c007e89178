"""The objectives and constraints that the library makes itself, and so knows more about than a user's."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import update_wrapper
from typing import Any

import numpy as np

from ..core.space import Space


class KnownFunction(ABC):
    """A typed formula, a measure on fitness cases, or a ready-made problem's function. It is cheap to call."""

    #: Whether it gets a whole population, whether or not the run is `vectorized`.
    takes_population: bool = False
    #: The fitness cases that it measures a program on, if it does.
    cases: Any

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Differs between different functions, and is the same in every release, since saved files hold it."""

    @abstractmethod
    def __call__(self, /, *arguments: Any, **named: Any) -> Any: ...

    def check(self, space: Space) -> None:  # noqa: B027 - most work on any space that suits their arguments
        """Refuse, before the run, a space that this cannot work on."""

    def perfect_value(self, direction: str) -> float | None:
        """The value at which a run with no other target may stop."""
        return None


class Fingerprinted(KnownFunction):
    """A plain function of the library's, with the facts that make it the one that it is."""

    def __init__(self, function: Callable[..., Any], *facts: object) -> None:
        update_wrapper(self, function, updated=())
        self.function, self.facts = function, facts

    @property
    def fingerprint(self) -> str:
        return digest(*self.facts)

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        return self.function(*arguments, **named)

    def __repr__(self) -> str:
        return repr(self.function)


def digest(*facts: object) -> str:
    """A short hash of texts, numbers and arrays of numbers."""
    hashed = hashlib.sha256()
    for fact in facts:
        if fact is None or isinstance(fact, str):
            hashed.update(repr(fact).encode())
        else:
            numbers = np.asarray(fact, dtype="<f8")
            hashed.update(repr(numbers.shape).encode() + numbers.tobytes())
    return hashed.hexdigest()[:16]


def fingerprint_of(function: object) -> str | None:
    """None for a user's own function, whose insides cannot be seen."""
    return function.fingerprint if isinstance(function, KnownFunction) else None
