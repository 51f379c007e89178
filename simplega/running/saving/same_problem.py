"""Telling whether saved results belong to the problem that is now being solved.

The library's own functions have fingerprints. A user's cannot be seen into, so it is called on saved solutions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...core.best import Goal, Solution
from ...core.kernels import Array
from ...core.population import Population

#: The same calculation in a batch of another size, or on another machine, may differ by this share.
#: Near zero, the share is of the numbers that cancelled, for which the largest that was saved stands in;
#: but not a whole number, such as a penalty of 1e15.
ROUNDING, CANCELLATION = 1e-6, 1e-13
#: A function that disagrees may only be noisy. It is called this often in all, and is the same function if the
#: saved value is within this many of its standard deviations: wide, because the saved one may be the luckiest.
REPEATS, DEVIATIONS = 6, 20


class Witness(NamedTuple):
    """A saved solution, with its scores and then its constraints' values. NaN was not saved."""

    genome: Array
    numbers: Sequence[float]

    @classmethod
    def of(cls, solution: Solution, goal: Goal) -> Witness:
        _, score, *tie_breakers = solution.standing
        numbers = (goal.sign * score, *tie_breakers, *solution.constraints.values())
        return cls(solution.genomes, [*map(float, numbers)])


def witnesses_among(population: Population | None, goal: Goal) -> list[Witness]:
    keys = goal.standing(population) if population else []
    return (
        [Witness.of(Solution.of(population, row, keys, 0), goal) for row in range(len(population))]
        if population
        else []
    )


def fingerprints_differ(saved: Sequence[str | None], now: Sequence[str | None]) -> bool:
    return any(before and after and before != after for before, after in zip(saved, now))


def disagreement(
    witnesses: Sequence[Witness], measure: Callable[[Array], Population], goal: Goal, is_noisy: bool
) -> str | None:
    """In words, the first number that `measure` no longer gives; None if it gives them all."""

    def again(genome: Array, count: int) -> Array:
        one = measure(genome)
        score, *tie_breakers = goal.scores(one)
        numbers = np.concatenate([goal.sign * score, *tie_breakers, one.constraints.ravel(), [np.nan] * count])
        return numbers[:count].astype(float)

    scale = max(
        (abs(each) for _, numbers in witnesses for each in numbers if np.isfinite(each) and each % 1), default=1
    )
    changes = []
    for genome, saved in witnesses:
        repeats = [again(genome, len(saved))]
        if not _agree(saved, repeats, scale, is_noisy).all():
            repeats += [again(genome, len(saved)) for _ in range(REPEATS - 1)]
        if not (same := _agree(saved, repeats, scale, is_noisy)).all():
            place = int(same.argmin())
            changes.append(f"a saved solution gave {saved[place]:.10g} then, and {repeats[0][place]:.10g} now")
            # Any one noisy measurement may have been a freak.
            if 2 * len(changes) > len(witnesses) or not (is_noisy or len(np.unique(np.array(repeats)[:, place])) > 1):
                return changes[0]
    return None


def _agree(saved: Sequence[float], repeats: Sequence[Array], scale: float, is_noisy: bool) -> Array:
    """A call that fails now and then is no change. Under noise, counts may agree among themselves by chance."""
    then, now = np.array(saved, dtype=float), np.array(repeats)
    with np.errstate(all="ignore"):
        is_known = np.isfinite(now)
        mean = now.sum(axis=0, where=is_known) / is_known.sum(axis=0)
        spread = np.sqrt(((now - mean) ** 2).sum(axis=0, where=is_known) / is_known.sum(axis=0))
        spread = np.maximum(spread, is_noisy and then % 1 == 0)
        allowed = DEVIATIONS * spread + ROUNDING * np.abs(mean) + CANCELLATION * scale
        return ~np.isfinite(then) | (np.abs(then - mean) <= allowed)
