"""The 0/1 knapsack, with one capacity or several, and readers for the public collections."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..binary.space import Bits
from ..core.arrays import Array
from ..core.checks import check_whole
from ..core.constraints import Constraint
from .problem import Problem
from .reading import Line, count_in, numeric_lines


@dataclass(frozen=True)
class Knapsack(Problem):
    profits: Array = field(kw_only=True, repr=False)
    #: One row for each capacity.
    weights: Array = field(kw_only=True, repr=False)
    capacities: Array = field(kw_only=True, repr=False)

    def greedy_repair(self) -> Callable[[Array], Array]:
        """For `repair=`: drop the least worthwhile items until the rest fit, then add the best that still fit."""
        order = np.argsort(-self.profits / np.maximum(self._prices() @ self.weights, 1e-300), kind="stable")
        weights = self.weights.T[order]

        def repair(bits: Array) -> Array:
            packed = np.atleast_2d(bits)[:, order] == 1
            loads = (packed[:, :, None] * weights).cumsum(axis=1)
            packed &= (loads <= self.capacities).all(axis=2)
            room = self.capacities - packed @ weights
            for item in np.flatnonzero((weights <= room.max(axis=0)).all(axis=1)):
                added = ~packed[:, item] & (weights[item] <= room).all(axis=1)
                packed[added, item] = True
                room[added] -= weights[item]
            return packed[:, order.argsort()].reshape(np.shape(bits)).astype(int)

        return repair

    def _prices(self) -> Array:
        """What a unit of each capacity is worth: prices rise while the items worth their price overfill it."""
        capacities = np.maximum(self.capacities, 1e-9)
        prices = self.profits.sum() / np.maximum(self.weights.sum(axis=1), 1e-9) / len(capacities)
        for step in range(1, 1000):
            demand = self.weights @ (self.profits > prices @ self.weights)
            prices = prices * np.exp(np.clip(demand / capacities - 1, -1, 1) / step**0.5)
        return prices


def knapsack(
    profits: Any, weights: Any, capacity: Any, optimum: float | None = None, name: str = "knapsack"
) -> Knapsack:
    """Choose the items of most profit within the capacity. With several, `weights` has a row for each."""
    profits, capacities = np.array(profits, dtype=float), np.array(capacity, dtype=float, ndmin=1)
    weights = np.array(weights, dtype=float, ndmin=2)
    if weights.shape != (len(capacities), len(profits)):
        raise ValueError(f"weights needs {len(capacities)} row(s) of {len(profits)}: one weight for each item.")
    if not ((weights >= 0).all() and (capacities >= 0).all()):
        raise ValueError(f"{name}: weights and capacities cannot be negative.")
    load = Constraint(lambda bits: bits.astype(float) @ weights.T, upper=capacities, name="weight")
    return Knapsack(
        name, lambda bits: bits.astype(float) @ profits, Bits(len(profits)), "maximize", [load], optimum,
        vectorized=True, profits=profits, weights=weights, capacities=capacities,
    )  # fmt: skip


def random_knapsack(items: int = 100, seed: int = 0) -> Knapsack:
    """Profits that follow the weights loosely, and room for half of the weight."""
    rng = np.random.default_rng(seed)
    weights = rng.integers(10, 100, items)
    profits, capacity = weights + rng.integers(-9, 30, items), int(weights.sum()) // 2
    best = np.zeros(capacity + 1)  # Dynamic programming: the most profit for each amount of room.
    for profit, weight in zip(profits, weights):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + profit)
    return knapsack(profits, weights, capacity, float(best[-1]), "random_knapsack")


def read_knapsack(path: str | os.PathLike[str]) -> Knapsack:
    """Pisinger's format: "n capacity", then n lines of "profit weight", and perhaps the best packing."""
    first, *lines = numeric_lines(path)
    if len(first.values) != 2:
        raise ValueError(f"{path}, line {first.number}: expected two numbers, the count of items and the capacity.")
    count = count_in(first, 0, "the count of items", path)
    items, packing = lines[:count], [value for line in lines[count:] for value in line.values]
    for line in items:
        if len(line.values) != 2:
            raise ValueError(f"{path}, line {line.number}: expected two numbers, a profit and a weight.")
    if len(items) < count or (packing and (len(packing) != count or not set(packing) <= {0, 1})):
        raise ValueError(f"{path} announces {count} items but has {len(lines)} lines of them. Correct the count.")
    profits, weights = np.array([line.values for line in items]).T
    return knapsack(profits, weights, first.values[1], float(profits @ packing) if packing else None, Path(path).name)


def read_multidimensional_knapsack(path: str | os.PathLike[str], number: int = 1) -> Knapsack:
    """Problem `number`, from 1, of an OR-Library file.

    After the count of problems, each has "n m optimum", n profits, m rows of n weights, and m capacities.
    """
    cells = [Line(line.number, [value]) for line in numeric_lines(path) for value in line.values]
    problems, at = [], 1
    for _ in range(count_in(cells[0], 0, "the count of problems", path)):
        if len(cells) < at + 3:
            break
        items, rows = (count_in(cell, 0, "a count of items or capacities", path) for cell in cells[at : at + 2])
        problems.append((at + 2, items, rows))
        at += 3 + items + items * rows + rows
    if at != len(cells) or len(problems) != cells[0].values[0]:
        raise ValueError(f"{path} has {len(cells):,} numbers, which is not what its counts announce. Is it whole?")
    check_whole(f"The problem's number in {path}", number, 1, len(problems))
    at, items, rows = problems[number - 1]
    optimum, *values = (cell.values[0] for cell in cells[at : at + 1 + items + items * rows + rows])
    weights = np.reshape(values[items:-rows], (rows, items))
    return knapsack(values[:items], weights, values[-rows:], optimum or None, f"{Path(path).name} {number}")
