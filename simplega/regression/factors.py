"""What a factor of a product law may be, as a form around some product of powers m.

A form's constants are tried on a grid that follows the size of m, so units do not matter. They are fitted later.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..programs.primitives import ADD, DIVIDE, MULTIPLY, POWER, SUBTRACT
from .calculus import COS, EXP, LN, SIN, TANH, Nodes, Shape, outputs, substituted
from .waves import periodogram_peak, refined_frequency

M = "m"
#: These are tried around every product: where m has no unit, its natural constant is 1.
PLAIN_FORMS: list[Nodes] = [(ADD, M, 1.0), (SUBTRACT, 1.0, M), (EXP, M), (LN, M), (SIN, M), (COS, M)]
#: How far a constant lies beyond the ends of what it is added to, as shares of that; and rates, in units of 1 / m.
GAPS, RATES = np.geomspace(0.02, 20, 10), np.geomspace(0.25, 30, 12)
#: A factor is a wave of at most this many turns over the range of m.
MOST_TURNS = 20


def logs_of(form: Nodes, columns: Mapping[str, Array]) -> Array:
    if form[0] is EXP:  # It need not be worked out, and could overflow.
        return outputs(form[1:], columns)
    return np.log(np.abs(outputs(form, columns)))


def logs_and_slopes(factor: Nodes, columns: Mapping[str, Array]) -> tuple[Array, Array]:
    """The logarithm of a factor; and a row for each constant, of how that moves with the constant's own logarithm."""
    inner = factor[1:] if factor[0] is EXP else factor
    shape = Shape(inner)
    values = shape.values(inner, columns)
    logs, emphasis = (
        (values[0], np.ones_like(values[0])) if factor[0] is EXP else (np.log(np.abs(values[0])), 1 / values[0])
    )
    influences = shape.influences(values, emphasis)
    return logs, np.array([influences[place] * values[place] for place in shape.free]).reshape(-1, len(logs))


def with_moved_constants(factor: Nodes, moves: Iterator[float]) -> Nodes:
    """Each constant takes the next of the `moves`, in its logarithm."""
    nodes: list[Any] = list(factor)
    for place in Shape(factor).free:
        nodes[place] *= math.exp(next(moves))
    return tuple(nodes)


def forms_with_constants(values: Array, y: Array) -> tuple[list[Nodes], Array]:
    """The forms for a product with these values, and the logarithms of theirs."""
    size, span = float(np.median(np.abs(values))) or 1.0, float(np.ptp(values)) or 1.0
    rates, centres = RATES / max(size, span / 4), np.quantile(values, np.linspace(0, 1, 12))
    shifts = GAPS * size - min(values.min(), 0)
    # The square of a wave, or its size, has twice its frequency.
    frequencies = refined_frequency(periodogram_peak(values, y, MOST_TURNS), values, y) / np.array([1, 2])
    scaled: Nodes = (MULTIPLY, "a", M)
    grids: list[tuple[Nodes, list[Array]]] = [
        ((ADD, M, "a"), [shifts]),
        ((SUBTRACT, "a", M), [values.max() + GAPS * span]),
        ((SUBTRACT, M, "a"), [values.min() - GAPS * span / 20]),
        ((LN, *scaled), [np.exp(np.linspace(-4, 4, 17)) / size]),
        ((LN, ADD, *scaled, 1.0), [np.geomspace(0.1, 1000, 12) / size]),
        ((EXP, DIVIDE, 1.0, ADD, M, "a"), [shifts]),
        ((TANH, *scaled), [rates]),
        ((SUBTRACT, EXP, *scaled, 1.0), [rates]),
        ((SUBTRACT, 1.0, EXP, *scaled), [-rates]),
        ((ADD, EXP, *scaled, "b"), [np.r_[rates, -rates], np.geomspace(1e-3, 1e3, 13)]),
        ((ADD, POWER, SUBTRACT, M, "a", 2.0, "b"), [centres, (GAPS[:6] * span) ** 2]),
        ((SIN, *scaled), [frequencies]),
        ((COS, *scaled), [frequencies]),
        ((EXP, POWER, M, "a"), [np.array([1.0, 2.0])]),
    ]
    forms: list[Nodes] = []
    logs = []
    for form, axes in grids:
        grid = np.array([*itertools.product(*axes)])
        forms += [substituted(form, dict(zip("ab", zip(constants)))) for constants in grid.tolist()]
        logs.append(logs_of(form, {M: values, **dict(zip("ab", grid.T[:, :, None]))}))
    return forms, np.concatenate(logs)
