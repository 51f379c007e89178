"""Calling a student's function the way that it was written, and judging how often things happen."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NoReturn

import numpy as np

from ..support.names import name_of

#: The chance that one comparison blames a right operator. No check makes more than 200 comparisons.
FALSE_ALARM = 1e-6
GENERATOR_NAMES = ("rng", "generator", "random_state", "rand")


class OperatorFault(AssertionError):
    """What is wrong with an operator. In pytest it is an ordinary failure."""


def is_off(count: int, trials: int, chance: float) -> bool:
    """Whether so many successes would be rarer than FALSE_ALARM, by Chernoff's bound."""
    surprise = 0.0
    for seen, expected in ((count, trials * chance), (trials - count, trials * (1 - chance))):
        if seen:
            surprise += seen * math.log(seen / expected) if expected > 0 else math.inf
    return surprise > math.log(2 / FALSE_ALARM)


def on_lists(function: Callable[..., Any], *settings: Any) -> Callable[..., Any]:
    """For `GA`, an operator that was written for lists. It need not take the generator.

    `settings` follow its usual arguments: `on_lists(mutate, 0.01)` calls `mutate(bits, 0.01)`.
    """
    student = Student(function, lists=True)

    @wraps(function)
    def adapted(*arguments: Any) -> Any:
        *given, rng = arguments
        if len(given) == 1 and not settings and "rate" in inspect.signature(function).parameters and student.needs > 1:
            raise TypeError(f"Give the rate too, as in on_lists({name_of(function)}, 0.01).")
        return student.invoke(
            [each.tolist() if isinstance(each, np.ndarray) else each for each in given] + [*settings], rng
        )

    return adapted


class Student:
    def __init__(self, function: Callable[..., Any], lists: bool | None, seed: int | None = None) -> None:
        self.function = function
        self.lists = lists
        self.rng = np.random.default_rng(seed)
        parameters = inspect.signature(function).parameters.values()
        self.generator_name = next((each.name for each in parameters if each.name in GENERATOR_NAMES), None)
        positional = [
            each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD and each.name != self.generator_name
        ]
        #: How many arguments it can take, and must take, apart from a generator known by name.
        self.takes = len(positional)
        self.needs = sum(each.default is each.empty for each in positional)
        self.last: Sequence[Any] = ()

    def invoke(self, arguments: list[Any], rng: np.random.Generator) -> Any:
        if self.generator_name:
            return self.function(*arguments, **{self.generator_name: rng})
        return self.function(*arguments, *([rng] if self.needs > len(arguments) else []))

    def __call__(self, *arguments: Any) -> Any:
        """Call it on fresh copies, and object if it fails or edits them."""
        if self.lists is None:
            self.lists = self._prefers_lists(arguments)
        given = self._copies(arguments, self.lists)
        self.last = arguments
        try:
            returned = self.invoke(given, self.rng)
        except Exception as error:
            raise OperatorFault(
                f"{name_of(self.function)} raised {type(error).__name__}: {error}\nExample: {self.example()}"
            ) from error
        for before, after in zip(arguments, given):
            if isinstance(before, list) and list(after) != before:
                self.fail(f"edits what it is given: {before} became {_shown(after)}. Work on a copy.")
        return returned

    @staticmethod
    def _copies(arguments: Sequence[Any], lists: bool) -> list[Any]:
        return [(list(each) if lists else np.array(each)) if isinstance(each, list) else each for each in arguments]

    def _prefers_lists(self, arguments: Sequence[Any]) -> bool:
        """Slices copy a list but share an array, so a function must be judged on the kind that it was written for."""
        code = getattr(self.function, "__code__", None)
        known = getattr(self.function, "__globals__", {})
        uses_numpy = self.generator_name or any(known.get(name) is np for name in getattr(code, "co_names", ()))
        usual = not uses_numpy
        return (
            usual if self._runs_cleanly(arguments, usual) or not self._runs_cleanly(arguments, not usual) else not usual
        )

    def _runs_cleanly(self, arguments: Sequence[Any], lists: bool) -> bool:
        for _ in range(30):
            try:
                self.invoke(given := self._copies(arguments, lists), self.rng)
            except Exception:
                return False
            if not lists and not all(np.array_equal(before, after) for before, after in zip(arguments, given)):
                return False
        return True

    def example(self) -> str:
        return f"{name_of(self.function)}({', '.join(map(repr, self.last))})"

    def fail(self, fault: str, *returned: Any) -> NoReturn:
        outcome = f" returned {_shown(returned[0])}" if returned else ""
        raise OperatorFault(f"{name_of(self.function)} {fault}\nExample: {self.example()}{outcome}")

    def bits(self, returned: Any, length: int) -> list[int]:
        """What was returned, provided that it is `length` bits."""
        try:
            bits = [int(bit) if isinstance(bit, str) else bit for bit in returned]
            valid = all(bit in (0, 1) for bit in bits)
        except (TypeError, ValueError):
            valid = False
        if not valid:
            self.fail("must return zeros and ones." + (" Is a return missing?" if returned is None else ""), returned)
        if len(bits) != length:
            self.fail(f"returns {len(bits)} bits where there should be {length}.", returned)
        return [int(bit) for bit in bits]


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    return f"{value.tolist() if isinstance(value, np.ndarray) else value!r:.200}"
