"""How strongly the rows speak for a formula, against a constant. All is in natural logarithms of odds.

A search tries so many formulas that one will fit a few rows by chance. So a formula is charged for every choice in it.
"""

from __future__ import annotations

import math

import numpy as np

from ..programs.nodes import Node
from ..programs.primitives import ADD, DIVIDE, MULTIPLY, NEGATE, SUBTRACT, Primitive
from .calculus import COS, SIN
from .fitting import EXACT, Fit, Sample

#: The charges: for claiming any formula; for a variable, beside the choice of which; and for an operation or constant.
ANY_FORMULA, VARIABLE, CONSTANT, DIVISION, FUNCTION = 1.5, 1.5, 0.3, 1.5, 3.5
#: A constant under a sine can be bent to fit far more than one row.
UNDER_A_WAVE = 2.5


def _bayes_factor(error: float, rows: int, slopes: int) -> float:
    """That of Zellner's g-prior at its best g, for a linear model that leaves this share of the variance."""
    if (spare := rows - 1 - slopes) < 1 or not error < 1:
        return -math.inf
    if not slopes:
        return -spare / 2 * math.log(error)
    g = max((1 - error) / slopes / (error / spare) - 1, 0)
    return spare / 2 * math.log1p(g) - (rows - 1) / 2 * math.log1p(g * error)


def _slopes(fit: Fit) -> int:
    return max(len(fit.shape.free) - 1, 0)


def evidence(fit: Fit) -> float:
    """The Bayes factor, as if the constants were linear, less the charges."""
    if len(fit.nodes) == 1 and not isinstance(fit.nodes[0], str):
        return 0.0
    return _bayes_factor(max(fit.error, _resolution(fit.sample)), len(fit.sample.y), _slopes(fit)) - charges(fit)


def evidence_for_more_columns(linear: Fit, smaller: Fit) -> float:
    """For a linear formula, in what a smaller one leaves. `evidence` expects every term to be as large as the first."""
    columns, known, more = len(linear.sample.varying), _slopes(smaller), _slopes(linear) - _slopes(smaller)
    if more < 1 or smaller.error <= _resolution(smaller.sample):
        return -math.inf
    choices = math.log(math.comb(columns - known, more) or 1)
    return (
        _bayes_factor((linear.error + EXACT) / smaller.error, len(linear.sample.y) - known, more)
        - choices
        - ANY_FORMULA
    )


def _resolution(sample: Sample) -> float:
    """Where targets repeat, as counts and grades do, an exact fit may only have hit a few levels."""
    levels = np.unique(sample.y)
    if not 1 < len(levels) <= len(sample.y) * 2 / 3:
        return EXACT
    return max(
        float(np.diff(levels).min()) ** 2 / 12 * float(sample.emphasis @ sample.emphasis) / sample.spread / 10, EXACT
    )


def charges(fit: Fit) -> float:
    which_variable = math.log(max(len(fit.sample.varying), 1))
    waves = [range(place, fit.shape.ends[place]) for place, node in enumerate(fit.nodes) if node in (SIN, COS)]
    bent = sum(any(place in wave for wave in waves) for place in fit.shape.free)
    # A whole exponent counts as no fitted constant, but the higher it is, the more it was chosen from.
    whole = np.abs(np.array([fit.nodes[place] for place in fit.shape.exponents - set(fit.shape.free)], dtype=float))
    choices = sum(_charge(node, which_variable) for node in fit.nodes) + float(np.log(np.maximum(whole / 2, 1)).sum())
    return ANY_FORMULA + choices + UNDER_A_WAVE * bent - CONSTANT


def _charge(node: Node, which_variable: float) -> float:
    if not isinstance(node, Primitive):
        return VARIABLE + which_variable if isinstance(node, str) else CONSTANT
    if node in (ADD, SUBTRACT, MULTIPLY, NEGATE):
        return 0.0
    return DIVISION if node is DIVIDE else FUNCTION


def likelihood(fit: Fit) -> float:
    """The same against nothing, so that formulas under different weights can be compared."""
    return evidence(fit) - (len(fit.sample.y) - 1) / 2 * math.log(fit.sample.spread)
