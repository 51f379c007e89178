"""Batches that end early, or are answered in parts.

`evaluate` turns genomes into a population. If it cannot finish, it raises `Unfinished` with the answers that
were paid for, so that each wrapper around it can keep them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..core.kernels import Array
from ..core.population import Population, join

Evaluate = Callable[[Array], Population]
#: Why a batch ended early: the name of a stop rule, or an exception.
Halt = str | BaseException


class Answers(NamedTuple):
    """Some rows of a batch, evaluated."""

    rows: Array
    population: Population


class Unfinished(BaseException):
    """It passes through users' improvers on its way out, so an `except Exception` must not catch it."""

    def __init__(self, halt: Halt, answers: Sequence[Answers] = ()) -> None:
        self.halt, self.answers = halt, answers

    def reached(self) -> Population | None:
        return merged(self.answers).population if self.answers else None

    def rule(self) -> str:
        """The stop rule that ended the batch. If an exception did, it goes on its way as if it had not been held."""
        if isinstance(self.halt, str):
            return self.halt
        context = self.halt.__context__
        try:
            raise self.halt
        finally:
            self.halt.__context__ = context


def attempt(rows: Array, evaluation: Callable[[], Population]) -> tuple[list[Answers], Halt | None]:
    """Make the evaluation of these rows of a batch. Returns what was answered, and why not all."""
    if not len(rows):
        return [], None
    try:
        return [Answers(rows, evaluation())], None
    except Unfinished as unfinished:
        return [Answers(rows[own], population) for own, population in unfinished.answers], unfinished.halt
    except (Exception, KeyboardInterrupt, SystemExit) as error:
        return [], error


def merged(answers: Sequence[Answers]) -> Answers:
    """All the parts as one, in the order of their rows."""
    if len(answers) == 1:
        return answers[0]
    rows = np.concatenate([part.rows for part in answers])
    order = rows.argsort(kind="stable")
    return Answers(rows[order], join([part.population for part in answers]).take(order))


def gathered(answers: Sequence[Answers], halt: Halt | None) -> Population:
    if halt is not None:
        raise Unfinished(halt, answers)
    return merged(answers).population
