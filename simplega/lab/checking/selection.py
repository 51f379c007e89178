"""The check of a selection: each individual's chance, ties, and how one call's picks go together."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.checks import check_instance
from ...core.kernels import Array
from ...core.ordinal_selection import OrdinalSelection, Tournament
from ...core.selection import Roulette, Selection, StochasticUniversal
from ...strategies.own.selection import chosen_style, numbered_individuals, picks_of, selection_styles
from ...support.names import name_of
from .student import Student, binomial, is_off

#: The last has ties.
FITNESS_EXAMPLES = ([1.0, 2.0, 3.0, 4.0], [9.0, 1.0, 5.0, 0.0, 2.0], [0.2, 0.1, 0.05], [2.0, 5.0, 1.0, 5.0, 2.0])
#: The counts of picks that are asked for in turn, and how often each is.
COUNTS, CALLS = (3, 2, 7), 600
#: A correlation of picks with fitness that is too low to come from merely leaving out the best.
REVERSED = -0.8


def check_selection(function: Callable[..., Any], like: Selection | None = None, lists: bool | None = None) -> str:
    """`function(fitness, n)` must pick n indices as `like` does; by default, by the roulette or universal sampling.

    It may take the population first and return individuals, and it may make one pick at a time.
    """
    __tracebackhide__ = True
    check_instance("like", like)
    model = like or Roulette()
    size = model.size if isinstance(model, Tournament) else Tournament().size
    student = Student(function, selection_styles(function), lists, "(fitness, n)")
    with student.calling():
        student.style = chosen_style(student.styles, size)
    for fitness in FITNESS_EXAMPLES:
        fitness = [*fitness, *(max(fitness) + np.arange(1, size + 2 - len(fitness))).tolist()]  # Room for a tournament.
        copies = {n: np.array([_copies(student, fitness, n, size) for _ in range(CALLS)]) for n in COUNTS}
        chances = _compare_chances(student, copies, np.array(fitness), model)
        is_even = _is_evenly_spaced(copies, chances)
        if isinstance(model, StochasticUniversal) and not is_even:
            student.fail("spins anew for each pick. Spin once, and space n pointers evenly from there.")
        if is_even and like == Roulette():
            student.fail(
                "spaces its picks evenly. That is universal sampling: check it with like=StochasticUniversal()."
            )
        if not is_even:
            _compare_luck(student, copies[max(COUNTS)], chances, model)
    model = StochasticUniversal() if is_even and not like else model
    return f"{name_of(function)} behaves like {model!r} on {student.style.form}."


def _copies(student: Student, fitness: list[float], n: int, size: int) -> Array:
    """How often one call picks each individual."""
    individuals = numbered_individuals(len(fitness))
    with student.calling(fitness=fitness, n=n, size=size):
        picks = picks_of(student.style, np.array(fitness), individuals, n, rng=student.rng, size=size)
    return np.bincount(picks, minlength=len(fitness))


def _compare_chances(student: Student, copies: dict[int, Array], fitness: Array, like: Selection) -> Array:
    """Returns the chances that it was found to follow."""
    counts = np.concatenate([*copies.values()]).sum(axis=0)
    shares, chances = counts / counts.sum(), like.probabilities(fitness)
    if isinstance(like, OrdinalSelection):
        if any(_fits_ranks(counts, fitness, by_rank) for by_rank in _chances_by_rank(like, len(fitness))):
            return shares
    elif _fits(counts, chances):
        return chances
    _compare_luck(student, copies[max(COUNTS)], shares, like)
    student.fail(
        f"is biased. It picks in the shares {shares.round(3).tolist()}, "
        f"where {like!r} gives {chances.round(3).tolist()}. {_hint(counts, chances, fitness)}"
    )


def _fits(counts: Array, chances: Array) -> bool:
    return not any(is_off(count, counts.sum(), chance) for count, chance in zip(counts, chances))


def _chances_by_rank(like: OrdinalSelection, size: int) -> list[Array]:
    """From the worst up. Books draw a tournament's contestants with replacement or without."""
    accepted = [like.chance_by_rank(np.arange(1.0, size + 1), size)]
    if isinstance(like, Tournament):
        accepted.append(
            np.array([math.comb(worse, like.size - 1) for worse in range(size)]) / math.comb(size, like.size)
        )
    return accepted


def _fits_ranks(counts: Array, fitness: Array, by_rank: Array) -> bool:
    """Tied individuals may share their ranks' chances in any way that gives each at least the lowest."""
    total = counts.sum()
    for value in set(fitness.tolist()):
        tied, chances = counts[fitness == value], by_rank[np.sort(fitness) == value]
        is_starved = tied.min() < total * chances.min() and is_off(tied.min(), total, chances.min())
        if is_starved or is_off(tied.sum(), total, min(chances.sum(), 1)):
            return False
    return True


def _hint(counts: Array, chances: Array, fitness: Array) -> str:
    if _fits(counts, np.full(len(counts), 1 / len(counts))):
        return "It ignores fitness."
    if np.corrcoef(counts, fitness)[0, 1] < REVERSED:
        return "It favours the less fit."
    never = np.flatnonzero((counts == 0) & (chances > 0.01))
    if any(fitness[index] in fitness[:index] for index in never):
        return "Of those with equal fitness, it picks only the first. fitness.index(value) cannot tell them apart."
    if len(never):
        return f"It never picks index {never[0]}."
    if _fits(counts, np.roll(chances, 1)) or _fits(counts, np.roll(chances, -1)):
        return "It picks the neighbour of the right individual: the index is off by one."
    return f"Index {np.abs(counts / counts.sum() - chances).argmax()} is furthest off."


def _is_evenly_spaced(copies: dict[int, Array], chances: Array) -> bool:
    """Whether everyone always gets the expected count, rounded up or down."""
    return all((np.abs(counts - n * chances) < 1).all() for n, counts in copies.items())


def _compare_luck(student: Student, copies: Array, chances: Array, like: Selection) -> None:
    """Independent picks give the likeliest individual a binomial count. Tournaments may spread theirs more evenly."""
    n, chance = max(COUNTS), chances.max()
    seen = np.bincount(copies[:, chances.argmax()], minlength=n + 1)
    if chance < 0.9 and (copies.max(axis=1) == n).all():
        student.fail("makes one pick, and repeats it. Draw new random numbers for every pick.")
    for count, (times, expected) in enumerate(zip(seen, binomial(n, chance))):
        is_clumped = count in (0, n) and times > CALLS * expected
        if (is_clumped or not isinstance(like, OrdinalSelection)) and is_off(times, CALLS, expected):
            student.fail(
                f"does not pick independently: index {chances.argmax()} gets {count} of {n} picks in "
                f"{times / CALLS:.0%} of calls, not {expected:.0%}. Draw new random numbers for every pick."
            )
