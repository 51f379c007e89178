"""The search: the canonical loop on trees, with guided operators and constant fitting as its repair."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.ordinal_selection import Tournament
from ..gp.trees import Trees
from ..programs.cases import Cases
from ..programs.program import Program
from ..programs.rates import ApplicationRates
from ..programs.space import program_size
from ..running.optimize import evolve
from ..running.result import Generation
from ..strategies.algorithm import GA
from ..strategies.objectives import Weighted
from ..strategies.one_to_one import OneToOne
from .calculus import FUNCTIONS, Nodes
from .fitting import EXACT, Sample
from .moves import Moves

#: A round ends after this many generations without a real gain.
PATIENCE = 30
#: Below this error the data are taken to be free of noise. Piling on terms would then gain for ever, and hide
#: the short exact formula, so the rounds are brief and nodes are dear.
NOISELESS, BRIEF_ROUND, HIGH_PRICES = 1e-4, 10, (0.3, 0.8, 0.1)


class Search:
    """Rounds of evolution, each from other first formulas. `front` has the best seen of each size."""

    def __init__(self, sample: Sample, max_size: int, rng: np.random.Generator) -> None:
        self.sample = sample
        self.rng = rng
        self.names = tuple(sample.columns)
        self.moves = Moves(sample, max_size, rng)
        self.trees = Trees(FUNCTIONS, self.names, protected=False, max_size=5000, max_depth=5000)
        squared = Cases(sample.X, sample.y, self.names).error("squared")
        self.log_error = squared.then(
            "log error", "minimize", lambda error: np.log(error / sample.spread + EXACT / 100)
        )
        self.front: dict[int, tuple[float, Nodes]] = {}
        self.evaluations = 0

    @property
    def least_error(self) -> float:
        return math.exp(min((error for error, _ in self.front.values()), default=0))

    def run(self, deadline: float | None, max_evaluations: int | None) -> Iterator[Generation]:
        first = [Program(nodes, self.names) for nodes in self.moves.stock.first_formulas(self.moves.max_size)]
        for number in range(10**9):
            limits = {
                "max_seconds": None if deadline is None else max(deadline - time.time(), 0),
                "max_evaluations": None if max_evaluations is None else max_evaluations - self.evaluations,
            }
            if number and (0 in limits.values() or self.least_error < EXACT):
                return
            if self.least_error < NOISELESS:
                self.moves.price = HIGH_PRICES[number % len(HIGH_PRICES)]
            yield from self._round([first[self.rng.integers(len(first))]] if number else first, limits)

    def _round(self, first: list[Program], limits: dict[str, Any]) -> Iterator[Generation]:
        moves = self.moves
        size = max(8, len(first))
        moves.forget()  # What was pruned at another price no longer holds.
        rates = {moves.grow: 0.5, moves.cross: 0.1, moves.regrow: 0.2, moves.bend: 0.15, moves.loosen: 0.05}
        generations = evolve(
            Weighted(self.log_error, program_size, weights=(1, moves.price)),
            self.trees,
            "minimize",
            algorithm=GA(size, Tournament(3), variation=ApplicationRates(rates), replacement=OneToOne()),
            repair=moves.repair,
            initial=(first * size)[:size],
            seed=int(self.rng.integers(2**32)),
            progress=False,
            **limits,
        )
        before = self.evaluations
        record = -math.inf
        last_gain = 0
        for generation in generations:
            self.evaluations = before + generation.evaluations
            self._note(generation)
            yield generation
            if generation.best and generation.best.score > record + 0.02:
                record = generation.best.score
                last_gain = generation.number
            is_long = generation.number >= BRIEF_ROUND and self.least_error < NOISELESS
            if self.least_error < EXACT or is_long or generation.number - last_gain > PATIENCE:
                return

    def _note(self, generation: Generation) -> None:
        newcomers = generation.breeding.children if generation.breeding else generation.population
        for (error, size), genome in zip(newcomers.objective.tolist(), newcomers.genomes):
            if error < self.front.get(int(size), (math.inf,))[0]:
                self.front[int(size)] = (error, self.trees.program(genome).nodes)
