"""Cells that mark themselves. A notebook holds the key of each answer, and not the answer."""

from __future__ import annotations

import hashlib
import numbers
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

#: Numbers agree if they do to this many significant digits; whole numbers must agree in all.
DIGITS = 3


@contextmanager
def task(name: str) -> Iterator[None]:
    """Say whether the checks inside it pass. The rest of the notebook runs either way.

    >>> with task("1"):
    ...     check_answer(..., answer_key(4))
    Task 1: not answered yet.
    >>> with task("1"):
    ...     check_answer(2 + 2, answer_key(4))
    Task 1: right.
    """
    try:
        yield
    except (NotImplementedError, AssertionError) as fault:
        is_open = isinstance(fault, NotImplementedError) or isinstance(fault.__cause__, NotImplementedError)
        print(f"Task {name}: not answered yet." if is_open else f"Task {name}: not right yet. {fault}".strip())
    else:
        print(f"Task {name}: right.")


def answer_key(answer: Any) -> str:
    """For whoever sets a task. It hides the answer from a glance, not from a search."""
    return hashlib.sha256(_spelled(answer).encode()).hexdigest()[:8]


def check_answer(answer: Any, key: str, hint: str = "") -> None:
    """The answer is a number, text, or a list of those; `...` stands for none yet."""
    __tracebackhide__ = True
    if answer_key(answer) != key:
        raise AssertionError(f"It is not {answer!r}. {hint}".strip())


def _spelled(answer: Any) -> str:
    if answer is ...:
        raise NotImplementedError
    if isinstance(answer, list | tuple | np.ndarray):
        return "[" + ",".join(map(_spelled, answer)) + "]"
    if isinstance(answer, numbers.Real):
        return str(int(float(answer))) if answer % 1 == 0 else f"{float(answer):.{DIGITS}g}"
    return "".join(str(answer).lower().split())
