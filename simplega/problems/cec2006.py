"""Constrained problems g01 to g13 and g24 of the CEC 2006 suite (Liang et al.), all minimised.

Each function takes the variables by number, as the report does. Inequalities hold at g <= 0,
and equalities at |h| <= 1e-4.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import cos, exp, pi, sin, sqrt

from ..core.kernels import Array
from ..core.reals import Real
from ..running.constraints import Constraint
from .problem import Problem, by_variable, ready_made


def _problem(
    name: str, optimum: float, bounds: Sequence[tuple[float, float]], f: Any, g: Any = None, h: Any = None
) -> Problem:
    constraints = [Constraint(by_variable(g), upper=0, name="g")] if g else []
    constraints += [Constraint(by_variable(h), equals=0, tolerance=1e-4, name="h")] if h else []
    space = [Real(low, high) for low, high in bounds]
    return ready_made(name, by_variable(f), space, constraints=constraints, optimum=optimum)


def g01() -> Problem:
    return _problem(
        "g01", -15, [(0, 1)] * 9 + [(0, 100)] * 3 + [(0, 1)],
        f=lambda *x: 5 * sum(each - each**2 for each in x[:4]) - sum(x[4:]),
        g=lambda x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13: [
            2 * x1 + 2 * x2 + x10 + x11 - 10, 2 * x1 + 2 * x3 + x10 + x12 - 10, 2 * x2 + 2 * x3 + x11 + x12 - 10,
            x10 - 8 * x1, x11 - 8 * x2, x12 - 8 * x3,
            x10 - 2 * x4 - x5, x11 - 2 * x6 - x7, x12 - 2 * x8 - x9,
        ],
    )  # fmt: skip


def g02() -> Problem:
    def bump(*variables: Array) -> Array:
        x = np.array(variables)
        squares = cos(x) ** 2
        return -abs((squares**2).sum(axis=0) - 2 * squares.prod(axis=0)) / sqrt(np.arange(1, 21) @ x**2)

    return _problem(
        "g02", -0.80361910412559, [(0, 10)] * 20, bump,
        g=lambda *x: [0.75 - np.prod(x, axis=0), np.sum(x, axis=0) - 150],
    )  # fmt: skip


def g03() -> Problem:
    return _problem(
        "g03", -1.00050010001, [(0, 1)] * 10,
        f=lambda *x: -(10**5) * np.prod(x, axis=0),
        h=lambda *x: np.square(x).sum(axis=0) - 1,
    )  # fmt: skip


def g04() -> Problem:
    def limits(x1: Array, x2: Array, x3: Array, x4: Array, x5: Array) -> list[Array]:
        u = 85.334407 + 0.0056858 * x2 * x5 + 0.0006262 * x1 * x4 - 0.0022053 * x3 * x5
        v = 80.51249 + 0.0071317 * x2 * x5 + 0.0029955 * x1 * x2 + 0.0021813 * x3**2
        w = 9.300961 + 0.0047026 * x3 * x5 + 0.0012547 * x1 * x3 + 0.0019085 * x3 * x4
        return [u - 92, -u, v - 110, 90 - v, w - 25, 20 - w]

    return _problem(
        "g04", -30665.53867178332, [(78, 102), (33, 45)] + [(27, 45)] * 3,
        f=lambda x1, x2, x3, x4, x5: 5.3578547 * x3**2 + 0.8356891 * x1 * x5 + 37.293239 * x1 - 40792.141,
        g=limits,
    )  # fmt: skip


def g05() -> Problem:
    return _problem(
        "g05", 5126.4967140071, [(0, 1200)] * 2 + [(-0.55, 0.55)] * 2,
        f=lambda x1, x2, x3, x4: 3 * x1 + 1e-6 * x1**3 + 2 * x2 + 2e-6 / 3 * x2**3,
        g=lambda x1, x2, x3, x4: [x3 - x4 - 0.55, x4 - x3 - 0.55],
        h=lambda x1, x2, x3, x4: [
            1000 * (sin(-x3 - 0.25) + sin(-x4 - 0.25)) + 894.8 - x1,
            1000 * (sin(x3 - 0.25) + sin(x3 - x4 - 0.25)) + 894.8 - x2,
            1000 * (sin(x4 - 0.25) + sin(x4 - x3 - 0.25)) + 1294.8,
        ],
    )  # fmt: skip


def g06() -> Problem:
    return _problem(
        "g06", -6961.81387558015, [(13, 100), (0, 100)],
        f=lambda x1, x2: (x1 - 10) ** 3 + (x2 - 20) ** 3,
        g=lambda x1, x2: [100 - (x1 - 5) ** 2 - (x2 - 5) ** 2, (x1 - 6) ** 2 + (x2 - 5) ** 2 - 82.81],
    )  # fmt: skip


def g07() -> Problem:
    return _problem(
        "g07", 24.30620906818, [(-10, 10)] * 10,
        f=lambda x1, x2, x3, x4, x5, x6, x7, x8, x9, x10: (
            x1**2 + x2**2 + x1 * x2 - 14 * x1 - 16 * x2 + (x3 - 10) ** 2 + 4 * (x4 - 5) ** 2 + (x5 - 3) ** 2
            + 2 * (x6 - 1) ** 2 + 5 * x7**2 + 7 * (x8 - 11) ** 2 + 2 * (x9 - 10) ** 2 + (x10 - 7) ** 2 + 45
        ),
        g=lambda x1, x2, x3, x4, x5, x6, x7, x8, x9, x10: [
            4 * x1 + 5 * x2 - 3 * x7 + 9 * x8 - 105,
            10 * x1 - 8 * x2 - 17 * x7 + 2 * x8,
            -8 * x1 + 2 * x2 + 5 * x9 - 2 * x10 - 12,
            3 * (x1 - 2) ** 2 + 4 * (x2 - 3) ** 2 + 2 * x3**2 - 7 * x4 - 120,
            5 * x1**2 + 8 * x2 + (x3 - 6) ** 2 - 2 * x4 - 40,
            x1**2 + 2 * (x2 - 2) ** 2 - 2 * x1 * x2 + 14 * x5 - 6 * x6,
            (x1 - 8) ** 2 / 2 + 2 * (x2 - 4) ** 2 + 3 * x5**2 - x6 - 30,
            -3 * x1 + 6 * x2 + 12 * (x9 - 8) ** 2 - 7 * x10,
        ],
    )  # fmt: skip


def g08() -> Problem:
    return _problem(
        "g08", -0.0958250414180359, [(0, 10)] * 2,
        f=lambda x1, x2: -(sin(2 * pi * x1) ** 3) * sin(2 * pi * x2) / (x1**3 * (x1 + x2)),
        g=lambda x1, x2: [x1**2 - x2 + 1, 1 - x1 + (x2 - 4) ** 2],
    )  # fmt: skip


def g09() -> Problem:
    return _problem(
        "g09", 680.630057374402, [(-10, 10)] * 7,
        f=lambda x1, x2, x3, x4, x5, x6, x7: (
            (x1 - 10) ** 2 + 5 * (x2 - 12) ** 2 + x3**4 + 3 * (x4 - 11) ** 2 + 10 * x5**6
            + 7 * x6**2 + x7**4 - 4 * x6 * x7 - 10 * x6 - 8 * x7
        ),
        g=lambda x1, x2, x3, x4, x5, x6, x7: [
            2 * x1**2 + 3 * x2**4 + x3 + 4 * x4**2 + 5 * x5 - 127,
            7 * x1 + 3 * x2 + 10 * x3**2 + x4 - x5 - 282,
            23 * x1 + x2**2 + 6 * x6**2 - 8 * x7 - 196,
            4 * x1**2 + x2**2 - 3 * x1 * x2 + 2 * x3**2 + 5 * x6 - 11 * x7,
        ],
    )  # fmt: skip


def g10() -> Problem:
    return _problem(
        "g10", 7049.24802052867, [(100, 10_000)] + [(1000, 10_000)] * 2 + [(10, 1000)] * 5,
        f=lambda *x: sum(x[:3]),
        g=lambda x1, x2, x3, x4, x5, x6, x7, x8: [
            0.0025 * (x4 + x6) - 1, 0.0025 * (x5 + x7 - x4) - 1, 0.01 * (x8 - x5) - 1,
            833.33252 * x4 + 100 * x1 - 83333.333 - x1 * x6,
            1250 * x5 + x2 * x4 - 1250 * x4 - x2 * x7,
            1_250_000 + x3 * x5 - 2500 * x5 - x3 * x8,
        ],
    )  # fmt: skip


def g11() -> Problem:
    return _problem("g11", 0.7499, [(-1, 1)] * 2, lambda x1, x2: x1**2 + (x2 - 1) ** 2, h=lambda x1, x2: x2 - x1**2)


def g12() -> Problem:
    return _problem(
        "g12", -1, [(0, 10)] * 3,
        f=lambda *x: sum((each - 5) ** 2 for each in x) / 100 - 1,
        # The nearest of the 729 spheres is found by rounding.
        g=lambda *x: sum((each - np.clip(np.round(each), 1, 9)) ** 2 for each in x) - 0.25**2,
    )  # fmt: skip


def g13() -> Problem:
    return _problem(
        "g13", 0.053941514041898, [(-2.3, 2.3)] * 2 + [(-3.2, 3.2)] * 3,
        f=lambda x1, x2, x3, x4, x5: exp(x1 * x2 * x3 * x4 * x5),
        h=lambda x1, x2, x3, x4, x5: [
            x1**2 + x2**2 + x3**2 + x4**2 + x5**2 - 10, x2 * x3 - 5 * x4 * x5, x1**3 + x2**3 + 1,
        ],
    )  # fmt: skip


def g24() -> Problem:
    return _problem(
        "g24", -5.50801327159536, [(0, 3), (0, 4)],
        f=lambda x1, x2: -x1 - x2,
        g=lambda x1, x2: [
            -2 * x1**4 + 8 * x1**3 - 8 * x1**2 + x2 - 2,
            -4 * x1**4 + 32 * x1**3 - 88 * x1**2 + 96 * x1 + x2 - 36,
        ],
    )  # fmt: skip


CEC2006 = (g01, g02, g03, g04, g05, g06, g07, g08, g09, g10, g11, g12, g13, g24)
