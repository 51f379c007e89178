"""NumPy's integers wrap round silently past 64 bits, and a search seeks that out. So its answer is checked."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import partial

import numpy as np

from ..core.best import Goal, Solution
from ..core.encoding import GeneSpace
from ..core.kernels import Array, as_floats
from ..core.population import Population
from .calling.caller import Caller, Returned
from .evaluating.evaluator import Evaluator
from .setup import Setup

#: The calls that are kept from the budget.
CHECKS = 3
#: A wrap changes a value by more than rounding does, and by this many times what noise does.
ROUNDING, BEYOND_NOISE = 1e-6, 1000
#: A difference this large is a wrap. A smaller one must repeat this often, as noise in whole numbers may by chance.
LARGE, CONFIRMATIONS = 2**62, 8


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


class WrapCheck:
    """It follows the lowest score too: a wrap may hide the highest there, and leave an answer whose value is right."""

    def __init__(self, goal: Goal, calls: int) -> None:
        self.goal, self.calls = goal, calls
        self.lowest: Solution | None = None

    def note(self, batch: Population) -> None:
        scores = as_floats(self.goal.scores(batch)[0])
        row = int(np.where(np.isfinite(scores), scores, np.inf).argmin())
        if np.isfinite(scores[row]) and (self.lowest is None or scores[row] < self.lowest.score):
            self.lowest = Solution.of(batch, row, self.goal.standing(batch), 0)

    @np.errstate(all="ignore")
    def refuse_a_wrap(self, best: Solution, evaluator: Evaluator) -> None:
        """Python's own integers are exact; but some functions refuse them, and in a list NumPy makes them its own.

        So floats are tried too. A function that takes neither cannot be checked.
        """
        again = partial(_again, evaluator)
        suspect, integers, wide = best, object, again(best, object)
        if self.calls > 1 and not _differ(wide, _numbers(best)).any():
            suspect = best if np.isnan(wide).all() else self.lowest or best
            integers, wide = np.float32, again(suspect, float)
        narrow = _numbers(suspect)
        gap, is_wrapped = np.abs(wide - narrow), _differ(wide, narrow)
        if self.calls > 2 and not is_wrapped.any():
            again(best, None)  # A function that leaves files behind leaves those of the answer.
        # Noise would not repeat itself, and nor would the rounding of floats in floats of another size.
        for kind, first in [(None, narrow), (integers, wide)] * CONFIRMATIONS:
            if is_wrapped.any():
                is_wrapped &= BEYOND_NOISE * np.abs(again(suspect, kind) - first) < gap
            if (is_wrapped & (gap > LARGE)).any():
                break
        if is_wrapped.any():
            raise OverflowError(
                f"At x = {suspect.x!s:.200}, your function gives {narrow[is_wrapped][0]:.10g} in NumPy's 64-bit "
                f"integers, which wrap round, and {wide[is_wrapped][0]:.10g} in wider numbers. Begin it with "
                "x = x.astype(object) for unlimited integers, or x.astype(float); or, if 64 bits are what you want, "
                "x.astype(np.int64)."
            )


def _again(evaluator: Evaluator, suspect: Solution, integers: type | None) -> Array:
    evaluator.state.evaluations += 1
    with suppress(Exception):
        measured = evaluator.apart(suspect.genomes, integers)
        return np.append(measured.objective, measured.constraints).astype(float).reshape(_numbers(suspect).shape)
    return np.nan * _numbers(suspect)


def _differ(wide: Array, narrow: Array) -> Array:
    return ~np.isclose(wide, narrow, ROUNDING, ROUNDING) & ~np.isnan(wide)


def _numbers(solution: Solution) -> Array:
    return np.append(solution.value, [*solution.constraints.values()]).astype(float)
