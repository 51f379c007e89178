"""Two measures of selection pressure, worked out from a selection's own probabilities."""

from __future__ import annotations

import math
from statistics import NormalDist

import numpy as np

from ..core.checks import check_number, check_whole
from ..core.selection import Selection


def _check(selection: Selection, population_size: int) -> None:
    if not isinstance(selection, Selection):
        raise TypeError("This needs a selection that can state its probabilities, such as Tournament(2).")
    check_whole("population_size", population_size, 3, 100_000)


def takeover_time(selection: Selection, population_size: int = 100, advantage: float = 2.0) -> float:
    """The generations until, by selection alone, one individual's expected copies fill all places but one.

    It is `advantage` times as fit as the rest, which matters only to the roulette.

    >>> from simplega import Tournament
    >>> takeover_time(Tournament(2), 100)
    9
    """
    _check(selection, population_size)
    check_number("advantage", advantage, 1)

    def next_copies(copies: int) -> float:
        fitness = np.where(np.arange(population_size) < copies, advantage, 1.0)
        return population_size * float(selection.probabilities(fitness)[:copies].sum())

    copies, generations = 1.0, 0
    while copies < population_size - 1:
        whole = int(copies)
        part = copies % 1
        before = copies
        copies = (1 - part) * next_copies(whole) + part * next_copies(whole + 1)
        if copies <= before * (1 + 1e-6):
            return math.inf
        generations += 1
    return generations


def selection_intensity(selection: Selection, population_size: int = 1000, mean: float = 10.0) -> float:
    """How many standard deviations selection raises the mean fitness of a normally distributed population.

    The `mean`, in standard deviations, matters only to the roulette.

    >>> from simplega import Tournament
    >>> round(selection_intensity(Tournament(2)), 2)
    0.56
    """
    _check(selection, population_size)
    fitness = np.array([NormalDist(mean).inv_cdf((rank + 0.5) / population_size) for rank in range(population_size)])
    return float((selection.probabilities(fitness) @ fitness - fitness.mean()) / fitness.std())
