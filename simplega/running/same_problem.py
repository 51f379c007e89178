"""Telling whether saved results belong to the problem that is now being solved.

The library's own functions have fingerprints. A user's cannot be seen into, so it is called on a saved solution.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.best import Solution
from ..core.kernels import Array
from ..core.population import Population
from ..strategies.objectives import SeveralGoals, Weighted
from ..support.files import FilePath
from ..support.functions import fingerprint_of
from ..support.names import stable_repr
from .batches import Unfinished
from .cache import DEFAULT_SIZE
from .constraints import Constraint
from .evaluation import Caller, Evaluator
from .saved import space_data
from .setup import Setup, State

#: The same calculation in a batch of another size, or on another machine, may differ by this share.
#: Near zero, the share is of the numbers that cancelled, for which the problem's `scale` stands in.
ROUNDING, CANCELLATION = 1e-6, 1e-13
#: A function that disagrees may only be noisy. It is called this often in all, and is the same function if the
#: saved value is within this many of its standard deviations: wide, because the saved one was the luckiest.
REPEATS, DEVIATIONS = 6, 20


class Elsewhere(Exception):
    """The objective is evaluated by whoever asks and tells, and cannot be called."""


def fingerprints(caller: Caller) -> list[str | None]:
    return [fingerprint_of(function.call) for function in caller.functions]


def fingerprints_differ(saved: Sequence[str | None], now: Sequence[str | None]) -> bool:
    return any(before and after and before != after for before, after in zip(saved, now))


def measured_apart(caller: Caller, constraints: Sequence[Constraint], genomes: Array) -> Population:
    """An evaluation that belongs to no run."""
    try:
        return Evaluator(caller, constraints)(genomes)
    except Unfinished as unfinished:
        raise RuntimeError(unfinished.rule()) from None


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


def settings_of(setup: Setup) -> dict[str, Any]:
    """What must be the same for one run to continue another."""
    several = setup.goal.objectives if isinstance(setup.goal, SeveralGoals) else None
    cache = setup.options.get("cache", 0)
    return {
        "space": space_data(setup.space),
        "algorithm": stable_repr(setup.algorithm),
        "direction": [setup.direction, *((several and several.directions) or ())],
        "kind of objective": [type(several).__name__, *(several.weights if isinstance(several, Weighted) else ())],
        "set of constraints": [[limit.tolist() for limit in each.limits()] for each in setup.constraints],
        "repair, noisy, cache or keep": [
            setup.repair is not None,
            setup.noisy,
            DEFAULT_SIZE if cache is True else int(cache),
            setup.options.get("keep", 1),
        ],
    }


def another_run(path: FilePath, difference: str) -> ValueError:
    return ValueError(f"{path} was written with a different {difference}. Resume with the same, or start a new run.")


def check_same_functions(
    path: FilePath, earlier: list[str | None], setup: Setup, state: State, best: Solution | None
) -> None:
    now = fingerprints(setup.caller)
    if fingerprints_differ(earlier, now):
        raise another_run(path, "objective or constraint: another formula, table or problem")
    # A noisy run measures everyone again, so nothing stale can reach its answer.
    if (
        best is None
        or not best.evaluation
        and any(each.cheap for each in setup.constraints)
        or setup.noisy
        or (all(earlier) and all(now))
    ):
        return
    # The library's own functions cost nothing, so without a fingerprint they are tried on everyone.
    others = state.population if all(now) else None
    genomes = np.concatenate([best.genomes, others.genomes]) if others else best.genomes

    def measure() -> list[float]:
        again = measured_apart(setup.caller, setup.constraints, genomes)
        return [*again.objective.ravel(), *(again.constraints[0] if best.constraints else ())]

    before = [*np.ravel(best.value), *(others.objective.ravel() if others else ()), *best.constraints.values()]
    history = state.history
    scale = np.nan_to_num(abs(history.mean[0]) + history.deviation[0]) if len(history) else 0.0
    if change := disagreement(before, measure, max(scale, 1.0) if best.constraints else scale):
        raise another_run(path, f"objective or constraint: a saved solution gave {change}")
