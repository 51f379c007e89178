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
from .reading import Line, count_in, numeric_lines, text_lines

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
    if starts := [at for at, text in enumerate(texts) if (fact := PISINGER_FACT.match(text)) and fact[1] in "nN"]:
        return _pisingers(texts, starts, path, number)
    if any(map(MKNAP2_TITLE.match, texts)):
        raise _is_mknap2(path)
    check_whole(f"The problem's number in {path}", 1 if number is None else number, 1, 1)
    first, *lines = numeric_lines(texts, path)
    if len(first.values) != 2:
        raise ValueError(f"{path}, line {first.number}: expected two numbers, the count of items and the capacity.")
    count = count_in(first, 0, "the count of items", path)
    items = lines[:count]
    packing = [value for line in lines[count:] for value in line.values]
    if len(items) < count or (packing and (len(packing) != count or not set(packing) <= {0, 1})):
        if _mknap2_problem(_cells([first, *lines])):
            raise _is_mknap2(path)
        _check_width(items, 2, "two numbers, a profit and a weight", path)
        raise ValueError(f"{path} announces {count} items but has {len(lines)} lines of them. Correct the count.")
    _check_width(items, 2, "two numbers, a profit and a weight", path)
    profits, weights = np.array([line.values for line in items]).T
    return knapsack(profits, weights, first.values[1], float(profits @ packing) if packing else None, Path(path).name)


def _is_mknap2(path: FilePath) -> ValueError:
    return ValueError(f"{path} has OR-Library's mknap2 layout. Use read_multidimensional_knapsack, or mknap.")


def _check_width(lines: Sequence[Line], width: int, expected: str, path: FilePath) -> None:
    for line in lines:
        if len(line.values) != width:
            raise ValueError(f"{path}, line {line.number}: expected {expected}.")


def _pisingers(texts: list[str], starts: list[int], path: FilePath, number: int | None) -> Knapsack:
    number = 1 if number is None else number
    check_whole(f"The problem's number in {path}", number, 1, len(starts))
    start, stop = [*starts, len(texts)][number - 1 : number + 1]
    facts: dict[str, Line] = {}
    rows = [""] * start
    for at, text in enumerate(texts[start:stop], start):
        if text.startswith("---"):
            break
        if fact := PISINGER_FACT.match(text):
            facts[fact[1].lower()] = numeric_lines([""] * at + [text[fact.end() :]], path)[0]
        rows.append("" if fact else text)
    if "c" not in facts:
        raise ValueError(f'{path}, line {start + 1}: this problem has no capacity. It needs a line such as "c 995".')
    items = numeric_lines(rows, path)
    count = count_in(facts["n"], 0, "the count of items", path)
    _check_width(items, 4, "four numbers: the item's own, its profit, its weight, and 0 or 1", path)
    if len(items) != count:
        raise ValueError(f"{path}, line {start + 1} announces {count} items, and {len(items)} follow. Is it whole?")
    _, profits, weights, _ = np.array([line.values for line in items]).T
    optimum = facts["z"].values[0] if "z" in facts else None
    return knapsack(profits, weights, facts["c"].values[0], optimum, f"{Path(path).name} {number}")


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


def _cells(lines: Sequence[Line]) -> list[Line]:
    return [Line(line.number, [value]) for line in lines for value in line.values]


def _counted_problems(texts: list[str], path: FilePath) -> list[_Numbers]:
    lines = numeric_lines(texts, path)
    cells = _cells(lines)
    if len(lines[0].values) == 2 and (untitled := _mknap2_problem(cells)):
        return [untitled]
    values = [cell.values[0] for cell in cells]
    problems = []
    at = 1
    for _ in range(count_in(cells[0], 0, "the count of problems", path)):
        if len(cells) < at + 3:
            break
        items, rows = (count_in(cell, 0, "a count of items or capacities", path) for cell in cells[at : at + 2])
        own = values[at + 3 : at + 3 + items + items * rows + rows]
        problems.append(_Numbers(own[:items], own[items:-rows], own[-rows:], values[at + 2]))
        at += 3 + items + items * rows + rows
    if at != len(cells) or len(problems) != values[0]:
        raise ValueError(f"{path} has {len(cells):,} numbers, which is not what its counts announce. Is it whole?")
    return problems


def _titled_problems(texts: list[str], titles: list[int], path: FilePath) -> list[_Numbers]:
    problems = []
    for start, stop in zip(titles, [*titles[1:], len(texts)]):
        # Rules of plus signs, and remarks, stand between the problems.
        own = [text if re.match(r"[-+]?[\d.]", text) else "" for text in texts[start:stop]]
        if not (problem := _mknap2_problem(_cells(numeric_lines([""] * start + own, path)))):
            raise ValueError(
                f"{path}, line {start + 1}: this problem's numbers are not what it announces. Is it whole?"
            )
        problems.append(problem)
    return problems


def _mknap2_problem(cells: Sequence[Line]) -> _Numbers | None:
    values = [cell.values[0] for cell in cells]
    if len(values) < 2 or any(count < 1 or count % 1 for count in values[:2]):
        return None
    rows, items = map(int, values[:2])
    end = 2 + items + rows + rows * items
    if len(values) not in (end, end + 1):
        return None
    profits = values[2 : 2 + items]
    capacities = values[2 + items : 2 + items + rows]
    return _Numbers(profits, values[2 + items + rows : end], capacities, sum(values[end:]))
