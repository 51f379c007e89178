"""Cells that mark themselves. A notebook holds the key of each answer, and not the answer."""

from __future__ import annotations

import hashlib
import numbers
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from fractions import Fraction
from typing import Any

import numpy as np

from ..core.encoding import Integer

#: Numbers agree if they do to this many significant digits; whole numbers must agree in all.
DIGITS = 3
#: Within 2%, in steps finer than the last of those digits, a wrong answer may be only badly rounded.
NEARLY = np.linspace(0.98, 1.02, 81)
#: nbgrader sets this while it grades or validates a notebook.
GRADING = "NBGRADER_EXECUTION"
SEVERAL = list | tuple | range | set | np.ndarray


@contextmanager
def task(name: str) -> Iterator[None]:
    """Say whether the checks inside it pass. If they do not, the cell fails only when it is being graded.

    >>> with task("1"):
    ...     check_answer(..., answer_key(4))
    Task 1: not answered yet.
    >>> with task("1"):
    ...     check_answer(2 + 2, answer_key(4))
    Task 1: right.
    """
    is_graded = GRADING in os.environ
    try:
        # nbgrader gives no marks to a cell that shows so much as a warning or a progress bar.
        with redirect_stderr(sys.stdout if is_graded else sys.stderr):
            yield
    except Exception as fault:
        print(f"Task {name}: {_verdict(fault)}".strip())
        if is_graded:
            raise
    else:
        print(f"Task {name}: right.")


def _verdict(fault: Exception) -> str:
    if isinstance(fault, NotImplementedError) or isinstance(fault.__cause__, NotImplementedError):
        return "not answered yet."
    kind = "" if isinstance(fault, AssertionError) else f"{type(fault).__name__}: "
    remedy = ". Have the cells above been run?" if isinstance(fault, NameError) else ""
    return f"not right yet. {kind}{fault}{remedy}"


def answer_key(answer: Any) -> str:
    """For whoever sets a task. It hides the answer from a glance, not from a search."""
    return hashlib.sha256(_spelled(answer).encode()).hexdigest()[:8]


def check_answer(
    answer: Any, key: str | Sequence[str], hint: str = "", *, any_order: bool = False, space: Integer | None = None
) -> None:
    """The answer is a number, text, or a list of those; `...` stands for none yet. Any one of several keys will do.

    With `any_order`, the key is that of the sorted list. With a `space`, it is that of chromosomes as text, and they
    may be given as lists of bits or as values too.

    >>> check_answer([3, [0, 0, 1]], answer_key(["001", "011"]), any_order=True, space=Integer(0, 7))
    """
    __tracebackhide__ = True
    keys = {key} if isinstance(key, str) else set(key)
    for reading in _readings(answer, space):
        if any_order and isinstance(reading, SEVERAL):
            with suppress(TypeError, ValueError):  # What cannot be sorted is not the answer.
                reading = sorted(reading)
        if answer_key(reading) in keys:
            return
    if isinstance(answer, float) and answer % 1 and keys & {answer_key(answer * factor) for factor in NEARLY}:
        hint = f"If you rounded, do so only at the end, and to {DIGITS} significant digits. If not: {hint}"
    raise AssertionError(f"It is not {answer!r}. {hint}".strip())


def _readings(answer: Any, space: Integer | None) -> Iterator[Any]:
    """What a student may have meant. Text may hold a list, or numbers."""
    yield answer
    items = answer
    if isinstance(answer, str):
        items = re.findall(r"[^\s,\[\]]+", answer.replace("|", "").rstrip("."))
        with suppress(ValueError, ZeroDivisionError):
            yield _unwrapped([Fraction(word) for word in items])
    yield _unwrapped(items)
    if space is not None:
        try:
            yield [chromosome for each in items for chromosome in _chromosomes(each, space)]
        except (TypeError, ValueError):
            raise AssertionError(
                f'Give a list of chromosomes: each as text such as "{space.encode(space.high)}", '
                f"as a list of {space.length} bits, or as its value."
            ) from None


def _unwrapped(items: Any) -> Any:
    return items[0] if isinstance(items, list | tuple) and len(items) == 1 else items


def _chromosomes(given: Any, space: Integer) -> list[str]:
    """One, in which a bar may mark the cut; or a pair."""
    if isinstance(given, numbers.Real):
        return [space.encode(given)]
    symbols = "".join(map(_spelled, given)).replace("|", "")
    if len(symbols) == space.length:
        return [space.encode(space.decode(symbols))]
    if isinstance(given, str):
        return [space.encode(int(symbols))]
    one, other = given
    return _chromosomes(one, space) + _chromosomes(other, space)


def _spelled(answer: Any) -> str:
    if answer is ...:
        raise NotImplementedError
    if isinstance(answer, np.ndarray | np.generic):
        answer = answer.tolist()
    if isinstance(answer, SEVERAL):
        return "[" + ",".join(map(_spelled, answer)) + "]"
    if isinstance(answer, numbers.Real):
        return str(int(float(answer))) if answer % 1 == 0 else f"{float(answer):.{DIGITS}g}"
    return "".join(str(answer).lower().split())
