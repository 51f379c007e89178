"""The 0/1 knapsack, with one capacity or several."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.bits import Bits
from ..core.kernels import Array
from ..running.constraints import Constraint
from ..support.functions import Fingerprinted
from .problem import Problem


@dataclass(frozen=True)
class Knapsack(Problem):
    profits: Array = field(kw_only=True, repr=False)
    #: One row for each capacity.
    weights: Array = field(kw_only=True, repr=False)
    capacities: Array = field(kw_only=True, repr=False)

    def greedy_repair(self) -> Callable[[Array], Array]:
        """For `repair=`: drop the least worthwhile items until the rest fit, then add the best that still fit."""
        order = np.argsort(-self.profits / np.maximum(self._prices() @ self.weights, 1e-300), kind="stable")
        whole, _ = _in_whole_units(np.column_stack([self.weights, self.capacities]))
        weights = whole[:, :-1].T[order]
        capacities = whole[:, -1]

        def repair(bits: Array) -> Array:
            packed = np.atleast_2d(bits)[:, order] == 1
            loads = (packed[:, :, None] * weights).cumsum(axis=1)
            packed &= (loads <= capacities).all(axis=2)
            room = capacities - packed @ weights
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
    profits = np.array(profits, dtype=float)
    capacities = np.array(capacity, dtype=float, ndmin=1)
    weights = np.array(weights, dtype=float, ndmin=2)
    if weights.shape != (len(capacities), len(profits)):
        raise ValueError(f"weights needs {len(capacities)} row(s) of {len(profits)}: one weight for each item.")
    if not ((weights >= 0).all() and (capacities >= 0).all()):
        raise ValueError(f"{name}: weights and capacities cannot be negative.")
    worth, profit_scale = _in_whole_units(profits)
    loads, weight_scale = _in_whole_units(np.column_stack([weights, capacities]))
    profit = Fingerprinted(lambda bits: bits.astype(float) @ worth / profit_scale, "knapsack", profits)
    load = Fingerprinted(lambda bits: bits.astype(float) @ loads[:, :-1].T / weight_scale, "knapsack", weights)
    return Knapsack(
        name, profit, Bits(len(profits)), "maximize", [Constraint(load, upper=capacities, name="weight")], optimum,
        vectorized=True, profits=profits, weights=weights, capacities=capacities,
    )  # fmt: skip


def _in_whole_units(numbers: Array) -> tuple[Array, float]:
    """The numbers times a scale that makes them whole, and that scale.

    Sums of decimals depend on the order of adding, and then so does whether a packing fits. Whole numbers add exactly.
    """
    total = float(np.abs(numbers[np.isfinite(numbers)]).sum()) or 1.0
    finest = math.ldexp(1.0, min(52 - math.frexp(total)[1], 1000))
    decimal = (10.0**digits for digits in range(16) if 10.0**digits <= finest)
    scale = next((each for each in decimal if (np.round(numbers * each) / each == numbers).all()), finest)
    return np.round(numbers * scale), scale


def random_knapsack(items: int = 100, seed: int = 0) -> Knapsack:
    """Profits that follow the weights loosely, and room for half of the weight."""
    rng = np.random.default_rng(seed)
    weights = rng.integers(10, 100, items)
    profits = weights + rng.integers(-9, 30, items)
    capacity = int(weights.sum()) // 2
    best = np.zeros(capacity + 1)  # Dynamic programming: the most profit for each amount of room.
    for profit, weight in zip(profits, weights):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + profit)
    return knapsack(profits, weights, capacity, float(best[-1]), "random_knapsack")
