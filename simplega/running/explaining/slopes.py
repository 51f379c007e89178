"""The slopes of the objective and the constraints at an answer, by finite differences within the bounds."""

from __future__ import annotations

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...core.kernels import Array
from .probing import Number, Probe

#: Steps, as shares of a variable's span. The coarse one is for a function whose values are rounded.
FINE, COARSE = 1e-7, 1e-3
#: Where the probes go, in steps. At even distances, the stairs of a rounded function could pass for a line.
PROBES = np.array([1, -(3**0.5), 7**0.5, -(13**0.5)])


class Slopes(NamedTuple):
    """Each has a row for every fine real, and is per span of it; a column for the score, and one for each limit."""

    slope: Array
    #: How far the estimates from either side, and from both, disagree. All is NaN if neither side is defined.
    disagreement: Array
    #: The size of the second derivative.
    curvature: Array


def slopes_at(probe: Probe) -> Slopes:
    """A bound limits the variable itself, whose slopes are known exactly."""
    measured = np.stack([_slopes_along(real, probe) for real in probe.reals], axis=1)
    exact = np.zeros((len(Slopes._fields), len(probe.reals), len(probe.numbers)))
    exact[0] = [[_span_of(real) * (each is real) for each in probe.numbers] for real in probe.reals]
    return Slopes(*np.concatenate([measured, exact], axis=2))


def _span_of(real: Number) -> float:
    """The variable's range; on a log grid, the range that would have a grid as fine as it is here."""
    gene = real.gene
    return real.value * math.log(gene.high / gene.low) if gene.log else gene.high - gene.low


def _slopes_along(real: Number, probe: Probe) -> Array:
    """The coarse step counts only where it sharpens what the fine one shows, or where that shows nothing."""
    fine, coarse = (_with_step(max(share, 1 / real.gene.last), real, probe) for share in (FINE, COARSE))
    is_sharper = np.maximum(coarse.disagreement, np.abs(coarse.slope - fine.slope)) < fine.disagreement
    return np.where(is_sharper | ~np.any(fine, axis=0), coarse, fine)


def _with_step(share: float, real: Number, probe: Probe) -> Slopes:
    moves, values = _beside(real, share * _span_of(real) * PROBES, probe)
    if len(moves) < len(PROBES):
        return Slopes(*np.full((len(Slopes._fields), len(probe.here)), np.nan))
    return _from_parabolas(moves / _span_of(real), values - probe.here)


def _beside(real: Number, moves: Array, probe: Probe) -> tuple[Array, Array]:
    """The moves that were made, and the values. One that leaves the bounds, or the domain, goes the other way."""
    gene, value, made, values = real.gene, real.value, [], []
    for _ in ("as planned", "mirrored"):
        is_usable = (gene.low <= value + moves) & (value + moves <= gene.high)
        if is_usable.any():
            numbers = gene.numbers_of([*value + moves[is_usable]])
            measured = probe.with_gene(real.place, numbers)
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
