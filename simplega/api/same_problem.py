"""Telling whether saved results belong to the problem that is now being solved.

The library's own functions have fingerprints. A user's cannot be seen into, so it is called on a saved solution.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..core.arrays import Array
from ..core.population import Population
from ..support.functions import fingerprint_of
from .batches import Unfinished
from .constraints import Constraint, ConstraintSet
from .evaluation import Caller, Evaluator

#: The same calculation in a batch of another size, or on another machine, may differ by this share.
#: Near zero, the share is of the numbers that cancelled, for which the problem's `scale` stands in.
ROUNDING, CANCELLATION = 1e-6, 1e-13
#: A function that disagrees may only be noisy. It is called this often in all, and is the same function if the
#: saved value is within this many of its standard deviations: wide, because the saved one was the luckiest.
REPEATS, DEVIATIONS = 6, 20


def fingerprints(caller: Caller) -> list[str | None]:
    return [fingerprint_of(function.call) for function in caller.functions]


def fingerprints_differ(saved: Sequence[str | None], now: Sequence[str | None]) -> bool:
    return any(before and after and before != after for before, after in zip(saved, now))


def measured_apart(caller: Caller, constraints: Sequence[Constraint], genomes: Array) -> Population:
    """An evaluation that belongs to no run."""
    try:
        return Evaluator(caller, ConstraintSet(constraints) if constraints else None)(genomes)
    except Unfinished as unfinished:
        halt = unfinished.halt
    raise halt if isinstance(halt, BaseException) else RuntimeError(halt)


def disagreement(saved: Sequence[float], measure: Callable[[], Sequence[float]], scale: float = 1.0) -> str | None:
    """In words, the first number that `measure` no longer gives; None if it gives them all."""
    before = np.array(saved, dtype=float)
    repeats = [np.array(measure(), dtype=float)]
    if repeats[0].shape != before.shape:
        return f"{before.size} numbers then, and {repeats[0].size} now"
    same = np.isclose(repeats[0], before, rtol=ROUNDING, atol=CANCELLATION * scale, equal_nan=True)
    if not same.all():
        repeats += [np.array(measure(), dtype=float) for _ in range(REPEATS - 1)]
        with np.errstate(all="ignore"):
            same |= np.abs(np.mean(repeats, axis=0) - before) <= DEVIATIONS * np.std(repeats, axis=0)
    return None if same.all() else f"{before[same.argmin()]:.10g} then, and {repeats[0][same.argmin()]:.10g} now"
