"""MAX-SAT: satisfy as many clauses as possible."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.kernels import Array
from ..support.files import read_text
from .bit_strings import bit_problem
from .problem import Problem


def maxsat(
    clauses: Sequence[Sequence[int]],
    variables: int,
    optimum: int | None = None,
    shuffle: int | None = None,
    name: str = "maxsat",
) -> Problem:
    """In a clause, 3 means that the third bit is 1, and -3 that it is 0."""
    literals = [literal for clause in clauses for literal in clause]
    if not clauses or not all(map(len, clauses)) or not all(0 < abs(literal) <= variables for literal in literals):
        raise ValueError(
            f"{name}: there must be clauses, each naming at least one of the variables 1 to {variables} and no other."
        )
    places = np.abs(literals) - 1
    wanted = np.greater(literals, 0)
    starts = np.cumsum([0, *map(len, clauses)])[:-1]

    def satisfied(bits: Array) -> Array:
        return np.logical_or.reduceat(bits.take(places, axis=-1) == wanted, starts, axis=-1).sum(axis=-1)

    return replace(bit_problem("maxsat", satisfied, variables, optimum, shuffle, literals, starts), name=name)


def read_maxsat(path: str | os.PathLike[str], shuffle: int | None = None) -> Problem:
    """DIMACS: "p cnf VARIABLES CLAUSES", then clauses that each end in 0.

    Comments start with c, and % ends the file.
    """
    sizes = None
    clauses: list[list[int]] = [[]]
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        words = re.findall(r"[^\s,;\"]+", line.lower())
        if words[:1] == ["%"]:
            break
        if words[:1] == ["p"] and sizes is None:
            if len(words) != 4 or words[1] != "cnf" or not re.fullmatch(r"[0-9]{1,9} [0-9]{1,9}", " ".join(words[2:])):
                raise ValueError(
                    f'{path}, line {number}: expected "p cnf VARIABLES CLAUSES". Weighted clauses are not read.'
                )
            sizes = int(words[2]), int(words[3])
        elif sizes and words and words[0][0] not in "c#":
            _add_literals(words, clauses, sizes[0], f"{path}, line {number}")
    if sizes is None:
        raise ValueError(f'{path} has no line "p cnf VARIABLES CLAUSES", so it is not a DIMACS file.')
    if len(clauses := [clause for clause in clauses if clause]) != sizes[1]:
        raise ValueError(
            f"{path} announces {sizes[1]} clauses but has {len(clauses)}. Is it whole, and does each end in 0?"
        )
    return maxsat(clauses, sizes[0], None, shuffle, Path(path).name)


def _add_literals(words: list[str], clauses: list[list[int]], variables: int, place: str) -> None:
    for word in words:
        if not re.fullmatch(r"[-+]?[0-9]{1,9}", word) or abs(int(word)) > variables:
            raise ValueError(
                f"{place}: {word!r:.40} is not one of the variables 1 to {variables}, or its negative, or 0."
            )
        if int(word):
            clauses[-1].append(int(word))
        else:
            clauses.append([])
