"""NumPy's integers wrap round silently past 64 bits, and a search seeks that out. So its answer is checked."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import partial

import numpy as np

from ..chromosomes.chromosome import holds_order
from ..core.best import Solution
from ..core.encoding import GeneSpace
from ..core.kernels import Array
from .calling.caller import Caller, Returned
from .calling.returns import LARGE, WIDEN
from .evaluating.evaluator import Evaluator
from .setup import Setup

#: The calls that are kept from the budget, by the numbers that each is made in.
KINDS = (object, float, None)
#: A wrap changes a value by more than rounding does, and by this many times what noise does.
ROUNDING, BEYOND_NOISE = 1e-6, 1000
#: A difference that is not huge must repeat this often, as noise in whole numbers may by chance.
CONFIRMATIONS = 8


def can_wrap(setup: Setup) -> bool:
    """Whether a function of the user's gets an array of integers other than 0 and 1."""
    space = setup.space
    if not isinstance(space, GeneSpace) or all(setup.fingerprints):
        return False
    last = space.coding.last
    genomes = space.coding.genomes(np.array([0 * last, np.minimum(last, 1), np.minimum(last, 2)]))
    given = [space.decode_all(genomes)] if setup.options.get("vectorized") else space.decode_each(genomes)
    values = [
        value
        for each in given
        for name, value in (each.items() if space.named else [(None, each)])
        if not holds_order(space, name)
    ]
    return any(isinstance(each, np.ndarray) and each.dtype == np.int64 and (each >> 1).any() for each in values)


class InWideNumbers(Caller):
    """A budget of one call has no room for a check. That call is made in the widest numbers that the function takes."""

    def __call__(self, genomes: Array, until: float = math.inf, integers: type | None = None) -> Returned:
        for kind in (object, float, None):
            returned = super().__call__(genomes, until, kind)
            if not (isinstance(returned.error, Exception) or returned.failures):
                break
        return returned


@np.errstate(all="ignore")
def refuse_a_wrap(best: Solution, evaluator: Evaluator, calls: int) -> None:
    """Evaluate the answer in Python's own integers, in floats, and last as it was, which shows any noise."""
    narrow, again = _numbers(best), partial(_again, evaluator, best)
    exact, floats, repeat = (again(kind) if made < calls else np.nan * narrow for made, kind in enumerate(KINDS))
    wide = np.where(np.isnan(exact) | ~_differ(exact, narrow) & (np.abs(floats) > LARGE), floats, exact)
    # Either kind alone may change what a function means, as in its text or its order of ties.
    is_wrapped = _differ(wide, narrow) & ((np.abs(wide) > LARGE) | ~_differ(floats, wide))
    gap = np.abs(wide - narrow)
    is_wrapped &= ~(BEYOND_NOISE * np.abs(repeat - narrow) > gap)
    # Noise would not repeat itself, and nor would the rounding of floats in floats of another size.
    for kind, first in [(np.float32 if np.isnan(exact).all() else object, wide), (None, narrow)] * CONFIRMATIONS:
        if (is_wrapped & (gap < LARGE)).any():
            is_wrapped &= BEYOND_NOISE * np.abs(again(kind) - first) < gap
    if is_wrapped.any():
        raise OverflowError(
            f"At x = {best.x!s:.200}, your function gives {narrow[is_wrapped][0]:.10g} in NumPy's 64-bit integers, "
            f"which wrap round and cut off fractions, and {wide[is_wrapped][0]:.10g} in wider numbers. {WIDEN} "
            "If 64-bit integers are what you want, begin it with x = x.astype(np.int64)."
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
    return np.array([*np.ravel(solution.value), *solution.constraints.values()], dtype=float)
