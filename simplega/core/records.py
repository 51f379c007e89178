"""The best individuals ever evaluated. They are kept outside the population, so elitism is a free choice."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Array, ranks
from .objectives import Goal, Pareto
from .pareto import crowding_distances, front_numbers
from .population import Population
from .space import Space

FRONT_LIMIT = 1000


@dataclass(frozen=True, eq=False)
class Solution:
    """One evaluated individual."""

    space: Space = field(repr=False)
    #: An array holding this one genome.
    genomes: Array = field(repr=False)
    #: What the objective returned: the user's own sign, and no penalty.
    value: Any
    #: Each constraint's value and violation, by name.
    constraints: dict[str, float]
    violations: dict[str, float]
    #: When it was found.
    generation: int
    evaluation: int
    #: Of two solutions, the one with the larger key is better: less violation, then a better objective.
    key: tuple[float, ...] = field(repr=False)

    @property
    def x(self) -> Any:
        return next(iter(self.space.decode_each(self.genomes)))

    @property
    def bits(self) -> str:
        return self.space.text(self.genomes[0])

    @cached_property
    def identity(self) -> bytes:
        """Equal for chromosomes that are the same solution."""
        return self.space.identity(self.genomes)

    @property
    def violation(self) -> float:
        return abs(self.key[0])

    @property
    def feasible(self) -> bool:
        return self.key[0] == 0

    def __repr__(self) -> str:
        return f"Solution(x={self.x}, value={self.value}, feasible={self.feasible})"


class Records:
    """The best ever; the `keep` best distinct; and under `Pareto`, the front."""

    def __init__(self, goal: Goal, keep: int) -> None:
        self.goal, self.keep = goal, keep
        self.top: list[Solution] = []
        self.front: list[Solution] = []

    @property
    def best(self) -> Solution | None:
        return self.top[0] if self.top else None

    def offer(self, batch: Population, solution_at: Callable[[int, tuple[float, ...]], Solution]) -> None:
        """Consider newly evaluated individuals. `solution_at` builds the record of one of them."""
        contenders = self._contenders(batch, self.goal.score(batch.objective))
        if not len(contenders):
            return
        keys = np.concatenate([-batch.violation[:, None], self.goal.keys(batch.objective)], axis=1)
        if isinstance(self.goal.several, Pareto):
            self._extend_front(contenders[keys[contenders, 0] == 0], keys, solution_at)
        newcomers: dict[Any, Solution] = {}
        for index in contenders[np.lexsort(-keys[contenders].T[::-1])].tolist():
            key = tuple(keys[index].tolist())
            if len(newcomers) == self.keep or (len(self.top) == self.keep and key <= self.top[-1].key):
                break
            solution = solution_at(index, key)
            newcomers.setdefault(self._identity(solution), solution)
        self._admit(list(newcomers.values()))

    def _contenders(self, batch: Population, scores: Array) -> Array:
        """Those who might get in. Usually that is nobody, and this tells so without sorting."""
        if len(self.top) < self.keep or self.goal.several or not self.top[-1].feasible:
            return np.flatnonzero(~np.isnan(scores))
        better = (scores > self.top[-1].key[1]).nonzero()[0]
        return better[batch.feasible[better]] if len(better) else better

    def _identity(self, solution: Solution) -> bytes:
        return solution.identity if self.keep > 1 else b""  # With one place, all compete for it.

    def _admit(self, newcomers: list[Solution]) -> None:
        distinct: dict[bytes, Solution] = {}
        # The sort is stable, so of two equals the first found stays ahead.
        for solution in sorted([*self.top, *newcomers], key=lambda solution: solution.key, reverse=True):
            distinct.setdefault(self._identity(solution), solution)
        self.top = list(distinct.values())[: self.keep]

    def _extend_front(self, feasible: Array, keys: Array, solution_at: Callable[..., Solution]) -> None:
        if not len(feasible):
            return
        scores = np.array([*(member.key for member in self.front), *keys[feasible]])[:, 1:]
        _, distinct = np.unique(-ranks(*scores.T), return_index=True)
        old, new = self.front, feasible.tolist()
        self.front = [
            old[row] if row < len(old) else solution_at(new[row - len(old)], (0.0, *scores[row].tolist()))
            for row in distinct[front_numbers(scores[distinct]) == 0].tolist()
        ]

    def thin_front(self) -> None:
        """Drop the most crowded members of a front that has outgrown its limit."""
        if len(self.front) > FRONT_LIMIT:
            scores = np.array([member.key[1:] for member in self.front])
            room = crowding_distances(scores, np.zeros(len(scores), dtype=np.intp))
            self.front = [self.front[row] for row in np.sort(np.argsort(-room, kind="stable")[:FRONT_LIMIT])]
