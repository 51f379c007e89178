"""Hill climbing and optimal mixing, each written for one solution and run for many in step.

A bit string here is a Python integer, so flipping or copying a whole cluster is one operation with its mask.
Each search is a generator: it yields a mask of bits to flip, and is told whether that was a gain.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.best import standing
from ...core.bits import BitSpace
from ...core.kernels import Array
from ...core.penalties import PenaltyMethod
from ...core.population import Population
from ...core.run import Run
from ..constraint_methods import EpsilonLevels, chosen_method

Proposals = Generator[int, bool, None]


@dataclass
class Climber:
    bits: int
    #: Of two climbers, the one with the larger is better.
    standing: tuple[float, ...]
    #: The population and the row that hold its evaluation.
    source: tuple[Population, int]

    @property
    def evaluated(self) -> Population:
        population, row = self.source
        return population.take(np.array([row]))


def mask_of(positions: Iterable[int], length: int) -> int:
    top = (length + 7) // 8 * 8 - 1  # Strings are padded to whole bytes at their end.
    return sum(1 << (top - position) for position in positions)


def as_genomes(strings: Sequence[int], run: Run[BitSpace]) -> Array:
    size = (run.space.length + 7) // 8
    return run.space.from_bytes([bits.to_bytes(size, "big") for bits in strings])


def as_strings(genomes: Array, run: Run[BitSpace]) -> list[int]:
    return [int.from_bytes(key, "big") for key in run.space.to_bytes(genomes)]


def as_climbers(population: Population, run: Run[BitSpace], strings: Sequence[int] | None = None) -> list[Climber]:
    standings = zip(*(key.tolist() for key in _standing(population, run)))
    strings = strings or as_strings(population.genomes, run)
    return [Climber(bits, key, (population, row)) for row, (bits, key) in enumerate(zip(strings, standings))]


def _standing(population: Population, run: Run[BitSpace]) -> list[Array]:
    """By the run's own constraint method. Ranks depend on the company, so for those methods it is Deb's rules."""
    if isinstance(method := chosen_method(run), PenaltyMethod):
        return [method.fitness(population, run)]
    if isinstance(method, EpsilonLevels):
        return standing(run.goal.scores(population), method.unforgiven(population, run)[:, None])
    return run.goal.standing(population)


def run_in_step(climbers: list[Climber], searches: list[Proposals], run: Run[BitSpace]) -> None:
    """Evaluate one proposal from every search at a time, until all are done."""
    active: list[tuple[Climber, Proposals, Any]] = [
        (climber, search, None) for climber, search in zip(climbers, searches)
    ]
    while True:
        proposing, strings = [], []
        for climber, search, gained in active:
            try:
                strings.append(climber.bits ^ search.send(gained))
                proposing.append((climber, search))
            except StopIteration:
                continue
        if not proposing:
            return
        active = []
        # A repair may change a string, and then it must be read back.
        measured = run.evaluate(genomes := as_genomes(strings, run))
        trials = as_climbers(measured, run, strings if measured.genomes is genomes else None)
        for (climber, search), trial in zip(proposing, trials):
            gained = trial.standing > climber.standing
            if trial.standing >= climber.standing:  # Keeping ties lets a search drift across a plateau.
                climber.bits, climber.standing, climber.source = trial.bits, trial.standing, trial.source
            active.append((climber, search, gained))


def climb(climber: Climber, positions: list[int], length: int, passes: int) -> Proposals:
    """Try each bit in turn, round and round, until none has helped for a whole round."""
    since_gain = 0
    for turn in range(passes * len(positions)):
        if since_gain == len(positions):
            return
        since_gain = 1 if (yield mask_of([positions[turn % len(positions)]], length)) else since_gain + 1


def conform(climber: Climber, groups: list[list[int]], length: int) -> Proposals:
    """Flip bits that are nearly sure to help, a group at a time. Only a group that fails is tried bit by bit."""
    for group in groups:
        if not (yield mask_of(group, length)) and len(group) > 1:
            for position in group:
                yield mask_of([position], length)


def mix(climber: Climber, masks: list[int], donors: list[int], starts: list[int]) -> Proposals:
    """Optimal mixing: for each cluster, copy it from a donor who has it differently."""
    tried = {climber.bits}
    for mask, start in zip(masks, starts):
        for at in range(start - len(donors), start):
            if difference := (donors[at] ^ climber.bits) & mask:
                if climber.bits ^ difference not in tried:
                    tried.add(climber.bits ^ difference)
                    yield difference
                break
