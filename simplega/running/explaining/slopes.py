"""The slopes of the objective and the constraints at an answer, by finite differences within the bounds."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...core.kernels import Array
from ...core.reals import Real

#: Steps, as shares of a variable's span. Each is tried only where those before it gave no precise slope:
#: the fine ones for a function that bends sharply, and the last for one whose values are rounded.
STEPS = (1e-4, 1e-6, 1e-8, 1e-2)
#: Where the probes go, in steps. At even distances, the stairs of a rounded function could pass for a line.
PROBES = np.array([1, -(3**0.5), 7**0.5, -(13**0.5)])
#: A slope that is known to this share needs no other step.
PRECISE = 1e-6
#: A finer step shrinks the disagreement of a smooth function a hundredfold. At a kink, it stays within this factor.
SAME_KINK = 4


class Slopes(NamedTuple):
    """Each has an entry for every function; and, once they are stacked, a row for every variable."""

    slope: Array
    #: How far the estimates from either side, and from both, disagree. All is NaN if neither side is defined.
    disagreement: Array
    #: The size of the second derivative.
    curvature: Array


def span_of(gene: Real, value: float) -> float:
    """The variable's range; on a log grid, the range that would have a grid as fine as it is here."""
    return value * math.log(gene.high / gene.low) if gene.log else gene.high - gene.low


def slopes_along(gene: Real, value: float, here: Array, measure: Callable[[Array], Array]) -> Slopes:
    """`measure` takes numbers of this gene, and gives a row of the functions' values for each, as `here` is."""
    span, best = span_of(gene, value), None
    least_doubt, is_open = np.full(len(here), np.inf), np.ones(len(here), dtype=bool)
    for share in dict.fromkeys(max(share, 1 / gene.last) for share in STEPS):
        moves, values = _probe(gene, value, share * span * PROBES, measure)
        if len(moves) < len(PROBES):
            continue
        now = _from_parabolas(moves, values - here)
        with np.errstate(all="ignore"):
            doubt = now.disagreement / (np.abs(now.slope) + now.curvature * share * span)
            if best is None:
                best, is_open = now, now.disagreement != 0
            else:
                is_open &= ~(np.abs(np.log(now.disagreement / best.disagreement)) < math.log(SAME_KINK))
        is_better = is_open & (doubt < least_doubt)  # Never true where rounding has made the function flat.
        best = Slopes(*np.where(is_better, now, best))
        least_doubt[is_better] = doubt[is_better]
        if not (is_open := is_open & (least_doubt > PRECISE)).any():
            break
    return best or Slopes(*np.full((3, len(here)), np.nan))


def _probe(gene: Real, value: float, moves: Array, measure: Callable[[Array], Array]) -> tuple[Array, Array]:
    """The moves that were made, and the values. One that leaves the bounds, or the domain, goes the other way."""
    made, values = [], []
    for _ in ("as planned", "mirrored"):
        is_usable = (gene.low <= value + moves) & (value + moves <= gene.high)
        if is_usable.any():
            numbers = gene.numbers_of([*value + moves[is_usable]])
            measured = measure(numbers)
            is_usable[is_usable] = is_defined = np.isfinite(measured).all(axis=1)
            made += [*gene.decode_all(gene.coding.genomes(numbers[:, None]))[is_defined] - value]
            values += [*measured[is_defined]]
        moves = -moves[~is_usable]
    return np.array(made), np.array(values)


@np.errstate(all="ignore")
def _from_parabolas(moves: Array, changes: Array) -> Slopes:
    """Each pair of probes and the answer lie on a parabola. For a smooth function all have one slope at the answer."""
    chords = changes / moves[:, None]
    first, second = np.array([*combinations(range(len(moves)), 2)]).T
    bends = (chords[second] - chords[first]) / (moves[second] - moves[first])[:, None]
    slopes = chords[first] - moves[first, None] * bends
    # A pair that lies across a kink takes it for a sharp bend, so the gentlest is the function's own.
    return Slopes(np.median(slopes, axis=0), np.ptp(slopes, axis=0), 2 * np.abs(bends).min(axis=0))
