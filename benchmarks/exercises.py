"""First-year exercises with closed forms, run with no options, in random units from 1e-9 to 1e9.

    python benchmarks/exercises.py

Right is feasible, and within 1e-4 of the optimum. The second half of the list was set aside, but for the crates.
"""

import common
import numpy as np
from numpy import exp, log, pi, sin, sqrt

import simplega as sg

SEEDS = range(25)


def ranges(*highs, low=0):
    return [(low, high) for high in highs]


# fmt: off
#: The direction, the ranges, the objective and the optimum; then (function, relation, limit) for each constraint.
EXERCISES = {
    "can": ("minimize", ranges(20, 50), lambda r, h: 2 * pi * r * (r + h), 3 * (2 * pi * 330**2) ** (1 / 3),
            (lambda r, h: pi * r**2 * h, "equals", 330)),
    "hyperbola": ("minimize", ranges(10, 10), lambda x, y: x + y, 2, (lambda x, y: x * y, "equals", 1)),
    "tuned circuit": ("minimize", ranges(100, 30), lambda x, y: x + y, 2, (lambda x, y: x * y, "equals", 1)),
    "one root": ("minimize", ranges(1e6), lambda x: x, 333.3, (lambda x: 10 * x, "equals", 3333)),
    "shares": ("minimize", ranges(1, 1, 1), lambda x, y, z: x**2 + 2 * y**2 + 3 * z**2, 0.75**2 * 6 / 11,
               (lambda *x: sum(x), "equals", 0.75)),
    "fence": ("maximize", ranges(100, 100), lambda x, y: x * y, 1250, (lambda x, y: 2 * x + y, "upper", 100)),
    "open box": ("maximize", ranges(6), lambda x: x * (12 - 2 * x) ** 2, 128),
    "batches": ("minimize", [sg.Integer(1, 40), (0, 500)], lambda n, q: 50 * n + q, 50 * 7 + 2500 / 7,
                (lambda n, q: n * q, "lower", 2500)),
    "nearest point": ("minimize", ranges(9, 9, 9, low=-6), lambda x, y, z: x**2 + y**2 + z**2, 14,
                      (lambda x, y, z: x + 2 * y + 3 * z, "equals", 14)),
    "sphere and plane": ("maximize", ranges(3, 3, 3, low=-2), lambda x, y, z: x, sqrt(2 / 3),
                         (lambda x, y, z: x**2 + y**2 + z**2, "equals", 1), (lambda *x: sum(x), "equals", 0)),
    "cone": ("maximize", ranges(20, 20), lambda r, h: pi * r**2 * h / 3, 2 * pi * 125 / (9 * sqrt(3)),
             (lambda r, h: r**2 + h**2, "equals", 25)),
    "ladder": ("minimize", [(0.01, 1.56)], lambda a: 8 / sin(a) + 1 / np.cos(a), 5**1.5),
    "entropy": ("maximize", ranges(1, 1, 1, 1), lambda *p: -sum(each * log(each) for each in p), log(4),
                (lambda *p: sum(p), "equals", 1)),
    "utility": ("maximize", ranges(1000, 1000), lambda x, y: x**0.3 * y**0.7, 15**0.3 * 14**0.7,
                (lambda x, y: 2 * x + 5 * y, "upper", 100)),
    "dose": ("maximize", ranges(200), lambda t: t * exp(-t / 3), 3 / np.e),
    "crates": ("minimize", [sg.Integer(1, 30), (0, 20), (0, 20)], lambda n, a, h: n * (a**2 + 4 * a * h) + 900 / n,
               min(3 * n * (2 * 108 / n) ** (2 / 3) + 900 / n for n in range(1, 31)),
               (lambda n, a, h: n * a**2 * h, "equals", 108)),
}
# fmt: on


def restated(function, relation, limit, unit, spelling):
    """In other units; and with the limit on either side, or an equality as two equal limits."""
    offset = limit if spelling % 2 else 0
    relations = ("lower", "upper") if relation == "equals" and spelling > 1 else (relation,)
    return sg.Constraint(lambda x: (function(x) - offset) * unit, **dict.fromkeys(relations, (limit - offset) * unit))


def run(name, seed):
    """Whether it is right, and its evaluations."""
    direction, variables, objective, optimum, *limits = EXERCISES[name]
    rng = np.random.default_rng([seed, *name.encode()])
    units = np.where([isinstance(each, tuple) for each in variables], 10 ** rng.uniform(-9, 9, len(variables)), 1)
    space = [sg.Real(*np.multiply(each, unit)) if unit != 1 else each for each, unit in zip(variables, units)]
    constraints = [
        restated(lambda x, function=function: function(*x / units), *limit, 10 ** rng.uniform(-9, 9), rng.integers(4))
        for function, *limit in limits
    ]
    unit = 10 ** rng.uniform(-9, 9)
    problem = sg.Problem(name, lambda x: objective(*x / units) * unit, space, direction, constraints)
    with np.errstate(all="ignore"):
        result = problem.solve(seed=seed, progress=False)
    return result.feasible and abs(result.value / unit / optimum - 1) < 1e-4, result.evaluations


if __name__ == "__main__":
    common.header("exercise", f"right of {len(SEEDS)}", "median evaluations")
    for name in EXERCISES:
        right, evaluations = zip(*common.in_parallel(run, [name], SEEDS))
        common.row(name, int(sum(right)), np.median(evaluations))
