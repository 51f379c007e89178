"""The search: the canonical loop on trees, with guided operators and constant fitting as its repair."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from typing import Any

import numpy as np

from ..core.ordinal_selection import Tournament
from ..gp.trees import Trees
from ..programs.program import Program
from ..programs.rates import ApplicationRates
from ..programs.space import program_size
from ..running.optimize import evolve
from ..running.result import Generation
from ..strategies.algorithm import GA
from ..strategies.objectives import Weighted
from ..strategies.one_to_one import OneToOne
from .calculus import FUNCTIONS, Nodes, Shape, output_range
from .fitting import EXACT, Sample
from .linear import EVERY_COUNT, linear_formulas
from .moves import SCREEN_ROWS, Moves
from .products import ProductLaws
from .simplifying import simplified
from .sums import sum_laws
from .terms import Stock, pick
from .waves import wave_laws

#: A round has this many individuals. It ends when, in this many generations, the log error falls by less than this.
POPULATION, PATIENCE, REAL_GAIN = 8, 30, 0.02
#: Below this error the data are taken to be free of noise. Piling on terms would then gain for ever, and hide
#: the short exact formula, so the rounds are brief and nodes are dear.
NOISELESS, BRIEF_ROUND, HIGH_PRICES = 1e-4, 10, (0.3, 0.8, 0.1)
#: This share of the later rounds begins from the first few formulas: the linear model, the mean and a power law.
PLAIN_SHARE, PLAIN_BEGINNINGS = 0.7, 3
#: However few the rows, a formula may have this many nodes; otherwise no more than there are rows.
LEAST_ROOM = 13
#: Where two searches take turns, a round ends after this share of the budget, so that each has some.
LONGEST_TURN = 0.3


def searched(searches: Sequence[Search], deadline: float, max_evaluations: int | None) -> Iterator[int]:
    """Let the searches take turns, and yield the count of evaluations after each generation."""
    share = 1.0 if len(searches) == 1 else LONGEST_TURN
    longest = share * (deadline - time.time())

    def spent() -> int:
        return sum(search.evaluations for search in searches)

    for number in range(10**9):
        search, rival = searches[number % len(searches)], searches[(number + 1) % len(searches)]
        if number and any(each.is_exact for each in searches):
            return
        search.prepare()
        limits: dict[str, Any] = {}
        if deadline < math.inf:
            limits["max_seconds"] = max(min(deadline - time.time(), longest), 0)
        if max_evaluations:
            limits["max_evaluations"] = min(max_evaluations - spent(), math.ceil(share * max_evaluations))
        if number and 0 in limits.values():
            return
        for _ in search.round([] if rival is search else rival.leaders(), limits):
            yield spent()


class Search:
    """Rounds of evolution, each from other first formulas."""

    def __init__(
        self, sample: Sample, max_size: int, deadline: float, rng: np.random.Generator, stock: Stock | None
    ) -> None:
        self.sample, self.rng = sample, rng
        self.names = tuple(sample.columns)
        self.laws = ProductLaws(sample)
        self.stock = stock or Stock(sample, SCREEN_ROWS, self.laws.ridges, rng)
        self.moves = Moves(sample, self.stock, min(max_size, max(len(sample.y), LEAST_ROOM)), deadline)
        self.linear = linear_formulas(sample, max_size)
        self.trees = Trees(FUNCTIONS, self.names, protected=False, max_size=5000, max_depth=5000)
        self.first: list[Nodes] = []
        #: By size and count of constants: the least log error seen, and its formula.
        self.front: dict[tuple[int, int], tuple[float, Nodes]] = {}
        self.rounds = self.evaluations = 0

    @property
    def least_error(self) -> float:
        return math.exp(min((error for error, _ in self.front.values()), default=0))

    @property
    def is_exact(self) -> bool:
        return self.least_error < EXACT

    def leaders(self) -> list[Nodes]:
        """The best formula at each of the prices."""
        return [
            min(self.front.values(), key=lambda each: each[0] + price * len(each[1]))[1]
            for price in (self.moves.least_price, *HIGH_PRICES)[: len(self.front)]
        ]

    def prepare(self) -> None:
        """The guesses take a while, so they are made only once the search is to have a turn."""
        self.first = self.first or self._first_formulas()

    def _first_formulas(self) -> list[Nodes]:
        guesses = chain(self.laws.formulas(), sum_laws(self.sample, self.laws.names), wave_laws(self.sample))
        halfway = (time.time() + self.moves.deadline) / 2
        laws = [simplified(law, self.sample.box) for law in takewhile(lambda _: time.time() < halfway, guesses)]
        safe = [law for law in dict.fromkeys(laws) if output_range(law, self.sample.box)]
        # A small budget may not reach them all, so after the plain power law the closest come first.
        safe[1:] = sorted(safe[1:], key=lambda law: self.moves.log_error(Program(law, self.names)))
        linear = [each for each in self.linear[:EVERY_COUNT] if len(each) <= self.moves.max_size]
        return [*linear[-1:], (self.sample.mean,), *safe]

    def round(self, borrowed: list[Nodes], limits: dict[str, Any]) -> Iterator[Generation]:
        """The first starts from all the first formulas, and each later one from one of them."""
        if self.least_error < NOISELESS:
            self.moves.price = max(HIGH_PRICES[self.rounds % len(HIGH_PRICES)], self.moves.least_price)
        # The guesses have had their chance, and most are far off. The plain beginnings lead to more kinds of formula.
        choices = self.first[:PLAIN_BEGINNINGS] if self.rng.random() < PLAIN_SHARE else self.first + borrowed
        first = [pick(choices, self.rng)] if self.rounds else self.first + borrowed
        self.rounds += 1
        return self._evolved([Program(nodes, self.names) for nodes in first], limits)

    def _evolved(self, first: list[Program], limits: dict[str, Any]) -> Iterator[Generation]:
        moves = self.moves
        size = max(POPULATION, len(first))
        moves.forget()  # What was pruned at another price no longer holds.
        rates = {moves.grow: 0.5, moves.cross: 0.1, moves.regrow: 0.2, moves.bend: 0.15, moves.loosen: 0.05}
        generations = evolve(
            Weighted(moves.log_error, program_size, weights=(1, moves.price)),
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
            if generation.best and generation.best.score > record + REAL_GAIN:
                record = generation.best.score
                last_gain = generation.number
            is_long = generation.number >= BRIEF_ROUND and self.least_error < NOISELESS
            if self.is_exact or is_long or generation.number - last_gain > PATIENCE:
                return

    def _note(self, generation: Generation) -> None:
        newcomers = generation.breeding.children if generation.breeding else generation.population
        for (error, _), program in zip(newcomers.objective.tolist(), newcomers.x):
            kind = (program.size, len(Shape(program.nodes).free))
            if error < self.front.get(kind, (math.inf,))[0]:
                self.front[kind] = (error, program.nodes)
