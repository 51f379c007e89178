"""NumPy's integers wrap round silently past 64 bits, and a search seeks that out. So its answer is checked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.best import Solution
from ..core.encoding import GeneSpace
from ..core.kernels import Array
from .calling.caller import Caller, Returned
from .evaluating.evaluator import Evaluator
from .setup import Setup

#: The calls that are kept from the budget: two in wider numbers, and one that tells a wrap from noise.
CHECKS = 3
#: A wrap changes a value by more than this share of it, and by this many times what noise does.
ROUNDING, BEYOND_NOISE = 1e-6, 1000
#: Noise in whole numbers can repeat itself by chance, so a modest difference must repeat this often.
CONFIRMATIONS = 4


def can_wrap(setup: Setup) -> bool:
    """Whether a function of the user's gets an array of integers other than 0 and 1."""
    space = setup.space
    if not isinstance(space, GeneSpace) or all(setup.fingerprints):
        return False
    last = space.coding.last
    genomes = space.coding.genomes(np.array([0 * last, np.minimum(last, 1), np.minimum(last, 2)]))
    given = [space.decode_all(genomes)] if setup.options.get("vectorized") else space.decode_each(genomes)
    values = [value for each in given for value in (each.values() if space.named else [each])]
    return any(isinstance(each, np.ndarray) and each.dtype == np.int64 and (each >> 1).any() for each in values)


class InWideNumbers(Caller):
    """A budget of one call has no room for a check. That call is made in the widest numbers that the function takes."""

    def __call__(self, genomes: Array, until: float = math.inf, integers: type | None = None) -> Returned:
        for kind in (object, float, None):
            returned = super().__call__(genomes, until, kind)
            if not (isinstance(returned.error, Exception) or returned.failures):
                break
        return returned


def refuse_a_wrap(evaluator: Evaluator, suspects: Sequence[Solution], calls: int) -> None:
    """Evaluate the answer again in Python's own integers, and a solution with a low score too.

    A function that cannot take those is given floats. One that takes neither cannot be checked.
    """

    def again(suspect: Solution, integers: type | None) -> Any:
        evaluator.state.evaluations += 1
        try:
            measured = evaluator.apart(suspect.genomes, integers)
        except Exception:
            return np.nan
        values = np.append(measured.objective, measured.constraints).astype(float)
        return values if values.shape == _numbers(suspect).shape else np.nan

    best, lowest = suspects[0], suspects[-1]
    trials = [(best, object, again(best, object))]
    if calls > 1:
        suspect, integers = (best, float) if np.isnan(trials[0][-1]).all() else (lowest, object)
        trials.append((suspect, integers, again(suspect, integers)))
    with np.errstate(invalid="ignore", over="ignore"):
        noise = np.abs(again(best, None) - _numbers(best)) if calls > 2 else 0
        for suspect, integers, wide in trials:
            narrow = _numbers(suspect)
            gap = np.abs(wide - narrow)
            is_wrapped = gap > ROUNDING * np.abs(narrow) + BEYOND_NOISE * noise + ROUNDING * (integers is float)
            for _ in range(CONFIRMATIONS):
                if (is_wrapped & (gap < 2**62)).any():
                    is_wrapped &= BEYOND_NOISE * np.abs(again(suspect, integers) - wide) < gap
                    is_wrapped &= BEYOND_NOISE * np.abs(again(suspect, None) - narrow) < gap
            if is_wrapped.any():
                raise OverflowError(
                    f"At x = {suspect.x!s:.200}, your function gives {narrow[is_wrapped][0]:.10g} in NumPy's 64-bit "
                    f"integers, which wrap round, and {wide[is_wrapped][0]:.10g} in wider numbers. Begin it with "
                    "x = x.astype(object) for unlimited integers, or x.astype(float); or, if 64 bits are what you "
                    "want, x.astype(np.int64)."
                )


def _numbers(solution: Solution) -> Array:
    return np.append(solution.value, [*solution.constraints.values()]).astype(float)
