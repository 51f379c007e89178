"""Three classic engineering designs, in inches and pounds, all minimised."""

from __future__ import annotations

from typing import Any

from numpy import pi, sqrt

from ..chromosomes.choice import Choice
from ..core.kernels import Array
from ..core.reals import Real
from ..running.constraints import Constraint
from .problem import Problem, by_variable, ready_made


def _limit(name: str, function: Any, **bounds: Any) -> Constraint:
    return Constraint(by_variable(function), name=name, **bounds)


def pressure_vessel() -> Problem:
    """The cost of a tank with round heads. Plate comes in sixteenths of an inch."""

    def cost(shell: Array, head: Array, radius: Array, length: Array) -> Array:
        material = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
        return material + 3.1661 * shell**2 * length + 19.84 * shell**2 * radius

    plate = Choice([sixteenths / 16 for sixteenths in range(1, 100)])
    constraints = [
        _limit("shell margin", lambda shell, head, radius, length: shell - 0.0193 * radius, lower=0),
        _limit("head margin", lambda shell, head, radius, length: head - 0.00954 * radius, lower=0),
        _limit("volume", lambda _, __, radius, length: pi * radius**2 * (length + 4 / 3 * radius), lower=1_296_000),
    ]
    space = [plate, plate, Real(10, 200), Real(10, 200)]
    best = [0.8125, 0.4375, 42.0984455, 176.6365971]
    return ready_made("pressure_vessel", by_variable(cost), space, "minimize", constraints, 6059.714335, best)


def welded_beam() -> Problem:
    """The cost of a cantilever and its weld, which must carry 6,000 lb at 14 inches."""
    load, span, elasticity, rigidity = 6000, 14, 30e6, 12e6

    def cost(weld: Array, seam: Array, height: Array, width: Array) -> Array:
        return 1.10471 * weld**2 * seam + 0.04811 * height * width * (span + seam)

    def shear(weld: Array, seam: Array, height: Array, width: Array) -> Array:
        reach = sqrt(seam**2 + (weld + height) ** 2) / 2
        inertia = 2 * sqrt(2) * weld * seam * (seam**2 / 12 + (weld + height) ** 2 / 4)
        direct = load / (sqrt(2) * weld * seam)
        twisting = load * (span + seam / 2) * reach / inertia
        return sqrt(direct**2 + direct * twisting * seam / reach + twisting**2)

    def buckling(weld: Array, seam: Array, height: Array, width: Array) -> Array:
        slenderness = 1 - height / (2 * span) * sqrt(elasticity / (4 * rigidity))
        return 4.013 * elasticity * height * width**3 / (6 * span**2) * slenderness

    constraints = [
        _limit("shear stress", shear, upper=13_600),
        _limit("bending stress", lambda _, __, height, width: 6 * load * span / (width * height**2), upper=30_000),
        _limit("deflection", lambda _, __, h, width: 4 * load * span**3 / (elasticity * h**3 * width), upper=0.25),
        _limit("buckling load", buckling, lower=load),
        _limit("weld overhang", lambda weld, seam, height, width: weld - width, upper=0),
    ]
    space = [Real(0.125, 2), Real(0.1, 10), Real(0.1, 10), Real(0.1, 2)]
    best = [0.20573, 3.470489, 9.036624, 0.20573]
    return ready_made("welded_beam", by_variable(cost), space, "minimize", constraints, 1.724852, best)


def spring() -> Problem:
    """The weight of a coil spring, from its wire's diameter, its coil's diameter and its turns."""

    def shear(wire: Array, coil: Array, turns: Array) -> Array:
        return (4 * coil**2 - wire * coil) / (12566 * (coil * wire**3 - wire**4)) + 1 / (5108 * wire**2)

    constraints = [
        _limit("deflection", lambda wire, coil, turns: coil**3 * turns / (71785 * wire**4), lower=1),
        _limit("shear stress", shear, upper=1),
        _limit("surge frequency", lambda wire, coil, turns: 140.45 * wire / (coil**2 * turns), lower=1),
        _limit("outer diameter", lambda wire, coil, turns: wire + coil, upper=1.5),
    ]
    weight = by_variable(lambda wire, coil, turns: (turns + 2) * coil * wire**2)
    space = [Real(0.05, 2), Real(0.25, 1.3), Real(2, 15)]
    best = [0.05168906, 0.35671774, 11.288966]
    return ready_made("spring", weight, space, "minimize", constraints, 0.012665233, best)
