"""Calling a student's function the way that it was written, and judging how often things happen."""

from __future__ import annotations

import inspect
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from ...core.space import Space
from ...strategies.own.calling import PARENTS, Trial, children_of, operator_styles
from ...strategies.own.selection import BadPicks
from ...strategies.own.styles import Style
from ...support.names import name_of

#: The chance that one comparison blames a right operator. No check makes more than 200 comparisons.
FALSE_ALARM = 1e-6
#: A call that runs more lines than this is taken to be endless. Counting, unlike timing, is the same on any machine.
MOST_LINES = 1_000_000
LIBRARIES = {"simplega", "numpy", *sys.stdlib_module_names}


class OperatorFault(AssertionError):
    """What is wrong with an operator. In pytest it is an ordinary failure."""


def is_off(count: int, trials: int, chance: float) -> bool:
    """Whether so many successes would be rarer than FALSE_ALARM, by Chernoff's bound."""
    surprise = 0.0
    for seen, expected in ((count, trials * chance), (trials - count, trials * (1 - chance))):
        if seen:
            surprise += seen * math.log(seen / expected) if expected > 0 else math.inf
    return surprise > math.log(2 / FALSE_ALARM)


def binomial(n: int, chance: float) -> list[float]:
    """The chances of 0, 1, ..., n successes."""
    return [math.comb(n, count) * chance**count * (1 - chance) ** (n - count) for count in range(n + 1)]


class Endless(BaseException):
    """A student's `except Exception` must not catch it."""


class Student:
    def __init__(self, function: Callable[..., Any], styles: list[Style], lists: bool | None, usual: str) -> None:
        self.name = name_of(function)
        self.styles = [each for each in styles if lists is None or each.form == ("lists" if lists else "arrays")]
        if not self.styles or self.styles[0].takes("run"):
            raise OperatorFault(f"{self.name}{inspect.signature(function)} should take {usual}, and may take rng last.")
        self.style = self.styles[0]
        self.rng = np.random.default_rng()
        self.shown: dict[str, Any] = {}
        self.lines = 0

    @contextmanager
    def calling(self, **shown: Any) -> Iterator[None]:
        """Around a call, whose arguments are `shown` in any message."""
        self.shown, earlier = shown, sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        except Endless as endless:
            raise OperatorFault(
                f"{self.name} never returns: it keeps coming back to line {endless}. Can its loop end?"
            ) from None
        except BadPicks as fault:
            self.fail(*fault.args)
        except Exception as error:
            raise OperatorFault(f"{self.name} raised {type(error).__name__}: {error}{self._example()}") from error
        finally:
            sys.settrace(earlier)

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        """Only the student's own lines are counted, afresh for each call of ours."""
        if frame.f_code is Style.call.__code__:
            self.lines = 0
        return None if frame.f_globals.get("__name__", "").partition(".")[0] in LIBRARIES else self._on_line

    def _on_line(self, frame: FrameType, *_: object) -> Any:
        self.lines += 1
        if self.lines > MOST_LINES:
            raise Endless(frame.f_lineno)
        return self._on_line

    def _example(self) -> str:
        meanings = [*self.style.positional, *self.style.keywords.values()]
        arguments = [
            _shown(self.shown[each]) if each in self.shown else each
            for each in meanings
            if each != "own rate" or each in self.shown
        ]
        return f"\nExample: {self.name}({', '.join(arguments)})"

    def fail(self, fault: str, *returned: Any) -> NoReturn:
        if returned and returned[0] is None:
            fault = "returns nothing. Is a return missing?"
        outcome = f" returned {_shown(returned[0])}" if returned else ""
        raise OperatorFault(f"{self.name} {fault}{self._example()}{outcome}") from None

    def bits(self, returned: Any, length: int) -> list[int]:
        """What was returned, provided that it is `length` bits."""
        try:
            bits = [int(bit) if isinstance(bit, str) else bit for bit in returned]
            valid = all(bit in (0, 1) for bit in bits)
        except (TypeError, ValueError):
            valid = False
        if not valid:
            self.fail("must return zeros and ones.", returned)
        if len(bits) != length:
            self.fail(f"returns {len(bits)} bits where there should be {length}.", returned)
        return [int(bit) for bit in bits]


class OperatorStudent(Student):
    """For a mutation, or with two `parents` a crossover."""

    def __init__(self, function: Callable[..., Any], parents: int, space: Space, lists: bool | None) -> None:
        super().__init__(function, operator_styles(function, parents, space), lists, f"({', '.join(PARENTS[parents])})")
        trial = Trial(self.styles, parents, space)
        with self.calling():
            trial.try_each()
            trial.insist()
        self.style = trial.style
        self.takes_rate = self.style.takes("rate") or self.style.takes("own rate")

    def children(self, parents: Sequence[Any], rate: float) -> list[Any]:
        """A function that makes one child is not called again for the second."""
        parents = [np.array(parent) for parent in parents]
        rates = {"rate": rate, "own rate": rate}
        shown = dict(zip(PARENTS[len(parents)], map(self.style.copy_of, parents)))
        with self.calling(**shown, **rates):
            return children_of(self.style, parents, {"rng": self.rng, **rates}, twice=False)


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    return f"{value.tolist() if isinstance(value, np.ndarray) else value!r:.200}"
