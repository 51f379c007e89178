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
from .calculus import COS, EXP, LN, SIN, TANH, Nodes, Shape

M = "m"
#: These are tried around every product: where m has no unit, its natural constant is 1.
PLAIN_FORMS: list[Nodes] = [(ADD, M, 1.0), (SUBTRACT, 1.0, M), (EXP, M), (LN, M), (SIN, M), (COS, M)]
#: How far a constant lies beyond the ends of what it is added to, as shares of that; and rates, in units of 1 / m.
GAPS, RATES = np.geomspace(0.02, 20, 10), np.geomspace(0.25, 30, 12)
#: A wave's frequency is tried in such steps, in radians over the range of m, up to about three turns.
WAVE_STEPS = np.arange(0.4, 20, 0.4)


def logs_of(form: Nodes, values: Array) -> Array:
    if form[0] is EXP:  # It need not be worked out, and could overflow.
        return Shape(form[1:]).values(form[1:], {M: values})[0]
    return np.log(np.abs(Shape(form).values(form, {M: values})[0]))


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


def substituted(form: Nodes, inner: Nodes) -> Nodes:
    return tuple(part for node in form for part in (inner if node == M else (node,)))


def forms_with_constants(values: Array) -> tuple[list[Nodes], Array]:
    """The forms for a product with these values, and the logarithms of theirs."""
    size, span = float(np.median(np.abs(values))) or 1.0, float(np.ptp(values)) or 1.0
    rates, centres = RATES[:, None] / max(size, span / 4), np.quantile(values, np.linspace(0, 1, 12))[:, None]
    forms: list[Nodes] = []
    logs = []

    def offer(form: Nodes, *grids: Array) -> None:
        """A form has None for each constant, and each grid is a column of that one's values."""
        slots = iter(grids)
        logs.append(logs_of(tuple(next(slots) if node is None else node for node in form), values))
        for constants in np.hstack(grids).tolist():
            own = iter(constants)
            forms.append(tuple(next(own) if node is None else node for node in form))

    def pairs(first: Array, second: Array) -> list[Array]:
        return np.hsplit(np.array([*itertools.product(first.ravel(), second.ravel())]), 2)

    slot: Nodes = (None,)  # type: ignore[assignment]
    scaled: Nodes = (MULTIPLY, *slot, M)
    offer((ADD, M, *slot), GAPS[:, None] * size - min(values.min(), 0))
    offer((SUBTRACT, *slot, M), values.max() + GAPS[:, None] * span)
    offer((SUBTRACT, M, *slot), values.min() - GAPS[:, None] * span / 20)
    offer((LN, *scaled), np.exp(np.linspace(-4, 4, 17))[:, None] / size)
    offer((LN, ADD, *scaled, 1.0), np.geomspace(0.1, 1000, 12)[:, None] / size)
    offer((EXP, DIVIDE, 1.0, ADD, M, *slot), GAPS[:, None] * size - min(values.min(), 0))
    offer((TANH, *scaled), rates)
    offer((SUBTRACT, EXP, *scaled, 1.0), rates)
    offer((SUBTRACT, 1.0, EXP, *scaled), -rates)
    offer((ADD, EXP, *scaled, *slot), *pairs(np.r_[rates, -rates], np.geomspace(1e-3, 1e3, 13)))
    offer((ADD, POWER, SUBTRACT, M, *slot, 2.0, *slot), *pairs(centres, (GAPS[:6] * span) ** 2))
    for wave in (SIN, COS):
        offer((wave, *scaled), WAVE_STEPS[:, None] / max(span, size))
    for exponent in (1.0, 2.0):
        forms.append((EXP, POWER, M, exponent))
        logs.append(values[None] ** exponent)
    return forms, np.concatenate(logs)
