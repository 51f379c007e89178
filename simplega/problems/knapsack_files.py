"""Readers for the public collections of knapsack problems."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.checks import check_whole
from ..support.files import FilePath
from .knapsacks import Knapsack, knapsack
from .reading import Line, count_in, numbers_in, numeric_lines, text_lines

#: In Pisinger's own files, a line such as "n 50" gives the count of items, the capacity c or the optimum z.
PISINGER_FACT = re.compile(r"(n|c|z|time)[\s,;=:]+(?=[-\d.])", re.IGNORECASE)
#: In mknap2, a line such as "problem WEING1.DAT" begins each problem.
MKNAP2_TITLE = re.compile(r"problem\s+\S+\.dat\s*$", re.IGNORECASE)


def read_knapsack(path: FilePath, number: int | None = None) -> Knapsack:
    """Either "n capacity", then n lines of "profit weight", and perhaps the best packing; or Pisinger's own layout.

    That has, for each problem, a name, lines for n, c, z and time, and rows "i,profit,weight,x".
    Of several problems, `number` picks one, counting from 1.
    """
    texts = text_lines(path)
    if any(map(MKNAP2_TITLE.match, texts)):
        raise _is_mknap2(path)
    starts = [at for at, text in enumerate(texts) if (fact := PISINGER_FACT.match(text)) and fact[1] in "nN"]
    number = 1 if number is None else number
    check_whole(f"The problem's number in {path}", number, 1, len(starts) or 1)
    if starts:
        start, stop = [*starts, len(texts)][number - 1 : number + 1]
        return _pisingers(texts[:stop], start, path, f"{Path(path).name} {number}")
    first, *lines = numeric_lines(texts, path)
    _check_width([first], 2, "two numbers, the count of items and the capacity", path)
    count = count_in(first, path)
    items, packing = lines[:count], numbers_in(lines[count:])
    is_whole = len(items) == count and len(packing) in (0, count) and set(packing) <= {0, 1}
    if not is_whole and _mknap2_problem([first, *lines]):
        raise _is_mknap2(path)
    _check_width(items, 2, "two numbers, a profit and a weight", path)
    if not is_whole:
        raise ValueError(f"{path} announces {count} items but has {len(lines)} lines of them. Correct the count.")
    profits, weights = np.array([line.values for line in items]).T
    return knapsack(profits, weights, first.values[1], float(profits @ packing) if packing else None, Path(path).name)


def _is_mknap2(path: FilePath) -> ValueError:
    return ValueError(f"{path} has OR-Library's mknap2 layout. Use read_multidimensional_knapsack, or mknap.")


def _check_width(lines: Sequence[Line], width: int, expected: str, path: FilePath) -> None:
    for line in lines:
        if len(line.values) != width:
            raise ValueError(f"{path}, line {line.number}: expected {expected}.")


def _pisingers(texts: list[str], start: int, path: FilePath, name: str) -> Knapsack:
    facts: dict[str, Line] = {}
    rows = [""] * start
    for at, text in enumerate(texts[start:], start):
        if text.startswith("---"):
            break
        if fact := PISINGER_FACT.match(text):
            facts[fact[1].lower()] = numeric_lines([""] * at + [text[fact.end() :]], path)[0]
        rows.append("" if fact else text)
    if "c" not in facts:
        raise ValueError(f'{path}, line {start + 1}: this problem has no capacity. It needs a line such as "c 995".')
    items = numeric_lines(rows, path)
    count = count_in(facts["n"], path)
    _check_width(items, 4, "four numbers: the item's own, its profit, its weight, and 0 or 1", path)
    if len(items) != count:
        raise ValueError(f"{path}, line {start + 1} announces {count} items, and {len(items)} follow. Is it whole?")
    _, profits, weights, _ = np.array([line.values for line in items]).T
    optimum = facts["z"].values[0] if "z" in facts else None
    return knapsack(profits, weights, facts["c"].values[0], optimum, name)


class _Numbers(NamedTuple):
    profits: list[float]
    weights: list[float]
    capacities: list[float]
    optimum: float


def read_multidimensional_knapsack(path: FilePath, number: int = 1) -> Knapsack:
    """Problem `number`, from 1, of an OR-Library file.

    After the count of problems, each has "n m optimum", n profits, m rows of n weights, and m capacities.
    In the layout of mknap2, each has a title, "m n", n profits, m capacities, m rows of n weights, and the optimum.
    """
    texts = [text.partition("//")[0].strip() for text in text_lines(path)]
    if any(PISINGER_FACT.match(text) for text in texts[:20]):
        raise ValueError(f"{path} has Pisinger's layout, with one capacity. Use read_knapsack, or knapsack.")
    titles = [at for at, text in enumerate(texts) if MKNAP2_TITLE.match(text)]
    problems = _titled_problems(texts, titles, path) if titles else _counted_problems(texts, path)
    check_whole(f"The problem's number in {path}", number, 1, len(problems))
    profits, weights, capacities, optimum = problems[number - 1]
    matrix = np.reshape(weights, (len(capacities), len(profits)))
    return knapsack(profits, matrix, capacities, optimum or None, f"{Path(path).name} {number}")


def _counted_problems(texts: list[str], path: FilePath) -> list[_Numbers]:
    lines = numeric_lines(texts, path)
    if len(lines[0].values) == 2 and (untitled := _mknap2_problem(lines)):
        return [untitled]
    count, *left = numbers_in(lines)
    problems = []
    while len(left) > 3 and (sizes := _two_counts(left)):
        items, rows = sizes
        end = 3 + items + items * rows + rows
        if len(left) < end:
            break
        problems.append(_Numbers(left[3 : 3 + items], left[3 + items : end - rows], left[end - rows : end], left[2]))
        left = left[end:]
    if left or len(problems) != count:
        raise ValueError(
            f"{path} announces {count:g} problem(s), and problem {len(problems) + 1} does not agree with its counts. "
            "Is it whole?"
        )
    return problems


def _titled_problems(texts: list[str], titles: list[int], path: FilePath) -> list[_Numbers]:
    problems = []
    for start, stop in zip(titles, [*titles[1:], len(texts)]):
        # Rules of plus signs, and remarks, stand between the problems.
        own = [text if re.match(r"[-+]?[\d.]", text) else "" for text in texts[start:stop]]
        if not (problem := _mknap2_problem(numeric_lines([""] * start + own, path))):
            raise ValueError(
                f"{path}, line {start + 1}: this problem's numbers are not what it announces. Is it whole?"
            )
        problems.append(problem)
    return problems


def _two_counts(values: list[float]) -> list[int]:
    """The first two, if both are positive whole numbers."""
    counts = [int(value) for value in values[:2] if value >= 1 and value.is_integer()]
    return counts if len(counts) == 2 else []


def _mknap2_problem(lines: Sequence[Line]) -> _Numbers | None:
    values = numbers_in(lines)
    if not (sizes := _two_counts(values)):
        return None
    rows, items = sizes
    end = 2 + items + rows + rows * items
    if len(values) not in (end, end + 1):
        return None
    profits = values[2 : 2 + items]
    capacities = values[2 + items : 2 + items + rows]
    return _Numbers(profits, values[2 + items + rows : end], capacities, sum(values[end:]))
