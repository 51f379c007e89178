"""First guesses for data that oscillate. Fitting cannot find a frequency from afar, so a periodogram does."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.signal import lombscargle

from ..core.kernels import Array
from ..programs.primitives import ADD, MULTIPLY
from .calculus import COS, SIN, Nodes, outputs
from .fitting import Sample
from .linear import squared_error, unexplained, weighted_sum, weights_for

#: The periodogram sees this many rows, and tries this many frequencies for each further turn over a column's range.
ROWS, STEPS_PER_TURN = 300, 4
#: So many columns are looked at, and they share so many turns. That bounds the time.
MOST_COLUMNS, MOST_TURNS = 100, 1000
#: With more columns than this there is no trend, as it would not fit in a formula.
MOST_IN_TREND = 10
MOST_WAVES = 3
#: A wave is offered only if noise would give one as strong less often than this.
FALSE_ALARMS = 0.01


class Peak(NamedTuple):
    power: float
    #: In radians, and true to within the step.
    frequency: float
    step: float


def periodogram_peak(x: Array, y: Array, most_turns: float) -> Peak:
    """That of Lomb and Scargle's periodogram, for which `x` need not be evenly spaced."""
    if not 0 < (span := np.ptp(x)) < math.inf:
        return Peak(0, 0, 0)
    # Past half a turn from one value to the next, a slower wave would pass through the same points.
    turns = min(most_turns, span / np.median(np.diff(np.unique(x))) / 2)
    step = math.tau / span / STEPS_PER_TURN
    frequencies = step * np.arange(1, turns * STEPS_PER_TURN)
    powers = lombscargle(x[:ROWS] - x.min(), y[:ROWS] - y[:ROWS].mean(), frequencies)
    return Peak(np.max(powers), frequencies[np.argmax(powers)], step)


def refined_frequency(peak: Peak, x: Array, y: Array) -> float:
    """The one near the peak whose wave fits all the rows best."""

    def error(steps: float) -> float:
        return squared_error(_plain_waves((peak.frequency + steps * peak.step) * x), y)

    return float(peak.frequency + minimize_scalar(error, bounds=(-1, 1), options={"xatol": 1e-8}).x * peak.step)


def _plain_waves(angles: Array) -> Array:
    return np.array([np.sin(angles), np.cos(angles), np.ones(len(angles))])


def _strongest_wave(columns: Mapping[str, Array], y: Array) -> Nodes:
    """A sine or a cosine, whichever needs the smaller phase: pruning can then drop a phase of 0."""
    peak, name = max((periodogram_peak(x, y, MOST_TURNS / len(columns)), name) for name, x in columns.items())
    frequency = refined_frequency(peak, columns[name], y)
    sine, cosine, _ = weights_for(_plain_waves(frequency * columns[name]), y).tolist()
    quarters, phase = divmod(math.atan2(cosine, sine) + math.pi / 4, math.pi / 2)
    return (COS if quarters % 2 else SIN, ADD, MULTIPLY, frequency, name, phase - math.pi / 4)


def wave_laws(sample: Sample) -> Iterator[Nodes]:
    """A linear trend plus one wave, two and three, each found in what the others leave."""
    columns = {name: sample.columns[name] for name in sample.varying[:MOST_COLUMNS]}
    terms: list[Nodes] = [(name,) for name in columns if len(columns) <= MOST_IN_TREND]
    rows = np.array([np.ones(len(sample.y)), *(outputs(term, columns) for term in terms)]) * sample.emphasis
    target = sample.y * sample.emphasis
    for _ in range(MOST_WAVES if columns else 0):
        left = unexplained(rows, target)
        terms.append(_strongest_wave(columns, left))
        rows = np.vstack([rows, outputs(terms[-1], columns) * sample.emphasis])
        # The chance that noise leaves so little at one frequency, times about how many were tried.
        spare_rows = max(len(target) - len(rows) - 2, 0)
        chance = (squared_error(rows, target) / (left @ left)) ** (spare_rows / 2) * len(target) * len(columns)
        if not chance < FALSE_ALARMS:
            return
        yield weighted_sum(terms, rows, target)
