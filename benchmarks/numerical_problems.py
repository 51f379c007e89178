"""Constrained problems with known optima, split into those that the default was developed on and those set aside.

Each is a vectorised `Problem` on a list of variables, to be minimised, with g <= 0 and h = 0 to within 1e-4.
Hock and Schittkowski (1981) leave many variables unbounded; those get a box here that is not centred on the optimum.
"""

import itertools

import numpy as np
from numpy import cos, exp, log, pi, sin, sqrt
from scipy.optimize import brentq

import simplega as sg

TOLERANCE = 1e-4
FREE, POSITIVE = (-7, 11), (0, 20)


def stated(name, optimum, bounds, f, g=None, h=None):
    def stacked(function):
        return lambda x: np.column_stack(np.broadcast_arrays(*function(*x.T)))

    constraints = [sg.Constraint(stacked(g), upper=0, name="g")] if g else []
    constraints += [sg.Constraint(stacked(h), equals=0, tolerance=TOLERANCE, name="h")] if h else []
    space = [each if isinstance(each, sg.Integer) else sg.Real(*each) for each in bounds]
    return sg.Problem(name, lambda x: f(*x.T), space, "minimize", constraints, optimum=optimum, vectorized=True)


def cec2006(number):
    from pymoo.problems import get_problem

    if number == 11:  # pymoo states its equality as an inequality.
        return sg.problems.g11()
    source = get_problem(f"g{number}")
    latest = {}

    def part(name):
        def values(x):
            if latest.get("x") != x.tobytes():
                latest["x"] = x.tobytes()
                source._evaluate(x, latest)
            return np.column_stack(latest[name]) if isinstance(latest[name], list) else latest[name]

        return values

    constraints = [sg.Constraint(part("G"), upper=0, name="g")] if source.n_ieq_constr else []
    constraints += [sg.Constraint(part("H"), equals=0, tolerance=TOLERANCE, name="h")] if source.n_eq_constr else []
    space = [sg.Real(float(low), float(high)) for low, high in zip(source.xl, source.xu)]
    objective, optimum = part("F"), CEC2006[number]
    return sg.Problem(
        f"g{number:02}", lambda x: objective(x).ravel(), space, "minimize", constraints, optimum, vectorized=True
    )


# fmt: off
#: The best known values, from Liang et al. (2006). No feasible solution of g20 is known, and hardly any of g22.
CEC2006 = {
    1: -15, 2: -0.8036191041, 3: -1.0005001, 4: -30665.53867, 5: 5126.496714, 6: -6961.813876, 7: 24.30620907,
    8: -0.09582504142, 9: 680.6300574, 10: 7049.248021, 11: 0.7499, 12: -1, 13: 0.05394151404, 14: -47.76488846,
    15: 961.7150223, 16: -1.905155259, 17: 8853.539675, 18: -0.8660254038, 19: 32.65559295, 21: 193.7245101,
    23: -400.0551, 24: -5.508013272,
}


def hock_schittkowski():
    return [
        stated("hs6", 0, [FREE] * 2, lambda a, b: (1 - a)**2, h=lambda a, b: [10 * (b - a**2)]),
        stated("hs7", -sqrt(3), [FREE] * 2, lambda a, b: log(1 + a**2) - b, h=lambda a, b: [(1 + a**2)**2 + b**2 - 4]),
        stated("hs10", -1, [FREE] * 2, lambda a, b: a - b, lambda a, b: [3 * a**2 - 2 * a * b + b**2 - 1]),
        stated("hs14", 1.393464981, [FREE] * 2, lambda a, b: (a - 2)**2 + (b - 1)**2,
               lambda a, b: [a**2 / 4 + b**2 - 1], lambda a, b: [a - 2 * b + 1]),
        stated("hs15", 306.5, [(-7, 0.5), FREE], lambda a, b: 100 * (b - a**2)**2 + (1 - a)**2,
               lambda a, b: [1 - a * b, -a - b**2]),
        stated("hs18", 5, [(2, 50), (0, 50)], lambda a, b: 0.01 * a**2 + b**2,
               lambda a, b: [25 - a * b, 25 - a**2 - b**2]),
        stated("hs20", 38.19872981, [(-0.5, 0.5), FREE], lambda a, b: 100 * (b - a**2)**2 + (1 - a)**2,
               lambda a, b: [-a - b**2, -a**2 - b, 1 - a**2 - b**2]),
        stated("hs23", 2, [(-50, 50)] * 2, lambda a, b: a**2 + b**2,
               lambda a, b: [1 - a - b, 1 - a**2 - b**2, 9 - 9 * a**2 - b**2, b - a**2, a - b**2]),
        stated("hs26", 0, [FREE] * 3, lambda a, b, c: (a - b)**2 + (b - c)**4,
               h=lambda a, b, c: [(1 + b**2) * a + c**4 - 3]),
        stated("hs27", 0.04, [FREE] * 3, lambda a, b, c: 0.01 * (a - 1)**2 + (b - a**2)**2,
               h=lambda a, b, c: [a + c**2 + 1]),
        stated("hs29", -16 * sqrt(2), [FREE] * 3, lambda a, b, c: -a * b * c,
               lambda a, b, c: [a**2 + 2 * b**2 + 4 * c**2 - 48]),
        stated("hs32", 1, [POSITIVE] * 3, lambda a, b, c: (a + 3 * b + c)**2 + 4 * (a - b)**2,
               lambda a, b, c: [a**3 + 3 - 6 * b - 4 * c], lambda a, b, c: [1 - a - b - c]),
        stated("hs33", sqrt(2) - 6, [POSITIVE, POSITIVE, (0, 5)], lambda a, b, c: (a - 1) * (a - 2) * (a - 3) + c,
               lambda a, b, c: [a**2 + b**2 - c**2, 4 - a**2 - b**2 - c**2]),
        stated("hs34", -log(log(10)), [(0, 100), (0, 100), (0, 10)], lambda a, b, c: -a,
               lambda a, b, c: [exp(a) - b, exp(b) - c]),
        stated("hs37", -3456, [(0, 42)] * 3, lambda a, b, c: -a * b * c,
               lambda a, b, c: [a + 2 * b + 2 * c - 72, -a - 2 * b - 2 * c]),
        stated("hs39", -1, [FREE] * 4, lambda a, b, c, d: -a, h=lambda a, b, c, d: [b - a**3 - c**2, a**2 - b - d**2]),
        stated("hs40", -0.25, [FREE] * 4, lambda a, b, c, d: -a * b * c * d,
               h=lambda a, b, c, d: [a**3 + b**2 - 1, a**2 * d - c, d**2 - b]),
        stated("hs43", -44, [FREE] * 4,
               lambda a, b, c, d: a**2 + b**2 + 2 * c**2 + d**2 - 5 * a - 5 * b - 21 * c + 7 * d,
               lambda a, b, c, d: [a**2 + b**2 + c**2 + d**2 + a - b + c - d - 8,
                                   a**2 + 2 * b**2 + c**2 + 2 * d**2 - a - d - 10,
                                   2 * a**2 + b**2 + c**2 + 2 * a - b - d - 5]),
        stated("hs44", -15, [POSITIVE] * 4, lambda a, b, c, d: a - b - c - a * c + a * d + b * c - b * d,
               lambda a, b, c, d: [a + 2 * b - 8, 4 * a + b - 12, 3 * a + 4 * b - 12, 2 * c + d - 8, c + 2 * d - 8,
                                   c + d - 5]),
        stated("hs46", 0, [FREE] * 5, lambda a, b, c, d, e: (a - b)**2 + (c - 1)**2 + (d - 1)**4 + (e - 1)**6,
               h=lambda a, b, c, d, e: [a**2 * d + sin(d - e) - 1, b + c**4 * d**2 - 2]),
        stated("hs53", 176 / 43, [(-10, 10)] * 5,
               lambda a, b, c, d, e: (a - b)**2 + (b + c - 2)**2 + (d - 1)**2 + (e - 1)**2,
               h=lambda a, b, c, d, e: [a + 3 * b, c + d - 2 * e, b - e]),
        stated("hs55", 19 / 3, [(0, 1), POSITIVE, POSITIVE, (0, 1), POSITIVE, POSITIVE],
               lambda a, b, c, d, e, f: a + 2 * b + 4 * e + exp(a * d),
               h=lambda a, b, c, d, e, f: [a + 2 * b + 5 * e - 6, a + b + c - 3, d + e + f - 2, a + d - 1, b + e - 2,
                                           c + f - 2]),
        stated("hs56", -3.456, [FREE] * 7, lambda a, b, c, *_: -a * b * c,
               h=lambda a, b, c, d, e, f, g: [a - 4.2 * sin(d)**2, b - 4.2 * sin(e)**2, c - 4.2 * sin(f)**2,
                                              a + 2 * b + 2 * c - 7.2 * sin(g)**2]),
        stated("hs60", 0.03256820025, [(-10, 10)] * 3, lambda a, b, c: (a - 1)**2 + (a - b)**2 + (b - c)**4,
               h=lambda a, b, c: [a * (1 + b**2) + c**4 - 4 - 3 * sqrt(2)]),
        stated("hs61", -143.6461422, [FREE] * 3,
               lambda a, b, c: 4 * a**2 + 2 * b**2 + 2 * c**2 - 33 * a + 16 * b - 24 * c,
               h=lambda a, b, c: [3 * a - 2 * b**2 - 7, 4 * a - c**2 - 11]),
        stated("hs62", -26272.51448, [(0, 1)] * 3,
               lambda a, b, c: -32.174 * (255 * log((a + b + c + 0.03) / (0.09 * a + b + c + 0.03))
                                          + 280 * log((b + c + 0.03) / (0.07 * b + c + 0.03))
                                          + 290 * log((c + 0.03) / (0.13 * c + 0.03))),
               h=lambda a, b, c: [a + b + c - 1]),
        stated("hs64", 6299.842428, [(1e-5, 1e4)] * 3,
               lambda a, b, c: 5 * a + 50000 / a + 20 * b + 72000 / b + 10 * c + 144000 / c,
               lambda a, b, c: [4 / a + 32 / b + 120 / c - 1]),
        stated("hs65", 0.9535288567, [(-4.5, 4.5), (-4.5, 4.5), (-5, 5)],
               lambda a, b, c: (a - b)**2 + (a + b - 10)**2 / 9 + (c - 5)**2,
               lambda a, b, c: [a**2 + b**2 + c**2 - 48]),
        stated("hs66", 0.5181632741, [(0, 100), (0, 100), (0, 10)], lambda a, b, c: 0.2 * c - 0.8 * a,
               lambda a, b, c: [exp(a) - b, exp(b) - c]),
        stated("hs71", 17.0140173, [(1, 5)] * 4, lambda a, b, c, d: a * d * (a + b + c) + c,
               lambda a, b, c, d: [25 - a * b * c * d], lambda a, b, c, d: [a**2 + b**2 + c**2 + d**2 - 40]),
        stated("hs72", 727.67937, [(0.001, 1e5 * (5 - at)) for at in range(1, 5)], lambda *x: 1 + sum(x),
               lambda a, b, c, d: [4 / a + 2.25 / b + 1 / c + 0.25 / d - 0.0401,
                                   0.16 / a + 0.36 / b + 0.64 / c + 0.64 / d - 0.010085]),
        stated("hs73", 29.894378, [POSITIVE] * 4, lambda a, b, c, d: 24.55 * a + 26.75 * b + 39 * c + 40.5 * d,
               lambda a, b, c, d: [5 - 2.3 * a - 5.6 * b - 11.1 * c - 1.3 * d,
                                   21 + 1.645 * sqrt(0.28 * a**2 + 0.19 * b**2 + 20.5 * c**2 + 0.62 * d**2)
                                   - 12 * a - 11.9 * b - 41.8 * c - 52.1 * d],
               lambda *x: [sum(x) - 1]),
        stated("hs76", -4.681818181, [POSITIVE] * 4,
               lambda a, b, c, d: a**2 + b**2 / 2 + c**2 + d**2 / 2 - a * c + c * d - a - 3 * b + c - d,
               lambda a, b, c, d: [a + 2 * b + c + d - 5, 3 * a + b + 2 * c - d - 4, 1.5 - b - 4 * c]),
        stated("hs77", 0.24150513, [FREE] * 5,
               lambda a, b, c, d, e: (a - 1)**2 + (a - b)**2 + (c - 1)**2 + (d - 1)**4 + (e - 1)**6,
               h=lambda a, b, c, d, e: [a**2 * d + sin(d - e) - 2 * sqrt(2), b + c**4 * d**2 - 8 - sqrt(2)]),
        stated("hs78", -2.91970041, [FREE] * 5, lambda a, b, c, d, e: a * b * c * d * e,
               h=lambda a, b, c, d, e: [a**2 + b**2 + c**2 + d**2 + e**2 - 10, b * c - 5 * d * e, a**3 + b**3 + 1]),
        stated("hs79", 0.0787768209, [FREE] * 5,
               lambda a, b, c, d, e: (a - 1)**2 + (a - b)**2 + (b - c)**2 + (c - d)**4 + (d - e)**4,
               h=lambda a, b, c, d, e: [a + b**2 + c**3 - 2 - 3 * sqrt(2), b - c**2 + d + 2 - 2 * sqrt(2), a * e - 2]),
        stated("hs93", 135.075961, [POSITIVE] * 6,
               lambda a, b, c, d, e, f: (0.0204 + 0.0607 * e**2) * a * d * (a + b + c)
               + (0.0187 + 0.0437 * f**2) * b * c * (a + 1.57 * b + d),
               lambda a, b, c, d, e, f: [2.07 - 0.001 * a * b * c * d * e * f,
                                         0.00062 * a * d * e**2 * (a + b + c)
                                         + 0.00058 * b * c * f**2 * (a + 1.57 * b + d) - 1]),
        stated("hs104", 3.9511634396, [(0.1, 10)] * 8,
               lambda a, b, c, d, e, f, g, h: 0.4 * (a / g)**0.67 + 0.4 * (b / h)**0.67 + 10 - a - b,
               lambda a, b, c, d, e, f, g, h: [0.0588 * e * g + 0.1 * a - 1, 0.0588 * f * h + 0.1 * (a + b) - 1,
                                               4 * c / e + 2 / (c**0.71 * e) + 0.0588 * g / c**1.3 - 1,
                                               4 * d / f + 2 / (d**0.71 * f) + 0.0588 * h / d**1.3 - 1]),
    ]
# fmt: on


def generated(kind, seed):
    """A problem built around its optimum, at which the objective's gradient is a mix of the active constraints'.

    "convex" has curved limits and flat equalities. "wavy" adds ripples that vanish at the optimum, "kinked" adds
    absolute values, "mixed" makes a third of the variables whole numbers, and "warped" bends the equalities.
    "network" has many that multiply pairs of variables. "holed" is undefined just past the optimum, and "stepped"
    has terraces.
    """
    rng = np.random.default_rng([seed, *kind.encode()])
    size = int(rng.choice([3, 5, 8, 12, 20]))
    whole = np.arange(size) < (size // 3 if kind == "mixed" else 0)
    best = np.where(whole, rng.integers(-3, 4, size), rng.uniform(-3, 3, size))
    units = np.where(whole, 1, 10 ** rng.uniform(-3, 3, size))
    equalities = int(rng.integers(kind == "warped", size // 3 + 1))
    equalities = 2 * size // 3 if kind == "network" else equalities
    active = int(rng.integers(1, size // 3 + 1))
    normals = rng.normal(size=(equalities + 2 * active, size))
    bends = rng.uniform(0, 0.3, (2 * active, size))
    slack = np.append(np.zeros(active), rng.uniform(1, 5, active))
    weights = np.concatenate([rng.normal(size=equalities), rng.uniform(0.5, 2, active), np.zeros(active)])
    shape = np.linalg.qr(rng.normal(size=(size, size)))[0] * 10 ** rng.uniform(-1, 0.5, size)
    warp = rng.normal(size=(size, equalities)) * (kind == "warped")
    scales = 10 ** rng.uniform(-2, 4, 2 * active)

    left, right = rng.integers(size, size=(2, equalities))
    if kind == "network":
        normals[:equalities] *= np.eye(size)[:equalities] + (rng.random((equalities, size)) < 2 / size)

    def equal(moved):
        if kind == "network":
            return moved @ normals[:equalities].T + moved[:, left] * moved[:, right]
        return moved @ normals[:equalities].T + 2 * np.sin(moved @ warp / 2) ** 2

    def objective(x):
        moved = x / units - best
        turned = moved @ shape
        extras = {"wavy": 1 - cos(pi * moved), "kinked": np.abs(turned), "stepped": np.floor(2 * np.abs(moved))}
        extra = extras.get(kind, 0)
        if kind == "holed":
            extra = np.where(moved[:, :2] > 0.3, np.nan, 0).sum(axis=1, keepdims=True)
        pull = equal(moved) @ weights[:equalities] + moved @ (weights[equalities:] @ normals[equalities:])
        return 10 + (turned**2 + extra).sum(axis=1) - pull

    def g(x):
        moved = x / units - best
        return (moved @ normals[equalities:].T + moved**2 @ bends.T - slack) * scales

    constraints = [sg.Constraint(g, upper=0, name="g")]
    if equalities:
        constraints.append(sg.Constraint(lambda x: equal(x / units - best), equals=0, tolerance=TOLERANCE, name="h"))
    space = [sg.Integer(-5, 5) if is_whole else sg.Real(-5 * unit, 5 * unit) for is_whole, unit in zip(whole, units)]
    return sg.Problem(f"{kind} {size} ({seed})", objective, space, "minimize", constraints, 10, vectorized=True)


def plant(seed):
    """Units that are switched on or off, each with a fixed cost and a range of output, and a demand to be met."""
    rng = np.random.default_rng([seed, 7])
    count = int(rng.integers(2, 7))
    fixed, linear, square, least = rng.uniform([2, 1, 0.05, 0.5], [12, 4, 0.5, 2], (count, 4)).T
    demand = count * rng.uniform(1.5, 3)

    def cost(x):
        return x[:, :count] @ fixed + x[:, count:] @ linear + x[:, count:] ** 2 @ square

    def g(x):
        return np.hstack([x[:, count:] - 8 * x[:, :count], least * x[:, :count] - x[:, count:]])

    def cheapest(on):
        """The units that run share one marginal cost."""

        def outputs(price):
            return np.clip((price - linear) / (2 * square), least, 8) * on

        if not least @ on <= demand <= 8 * sum(on):
            return np.inf
        return cost(np.append(on, outputs(brentq(lambda price: outputs(price).sum() - demand, 0, 99)))[None])[0]

    met = sg.Constraint(
        lambda x: x[:, count:].sum(axis=1, keepdims=True) - demand, equals=0, tolerance=TOLERANCE, name="h"
    )
    space = [sg.Integer(0, 1)] * count + [sg.Real(0, 8)] * count
    optimum = min(map(cheapest, itertools.product((0, 1), repeat=count)))
    constraints = [sg.Constraint(g, upper=0, name="g"), met]
    return sg.Problem(f"plant {count} ({seed})", cost, space, "minimize", constraints, optimum, vectorized=True)


KINDS = ("convex", "wavy", "kinked", "mixed", "warped", "network", "holed", "stepped")


def development():
    designs = [sg.problems.pressure_vessel(), sg.problems.welded_beam(), sg.problems.spring()]
    made = [generated(kind, seed) for kind in KINDS for seed in range(4)]
    return [*map(cec2006, CEC2006), *hock_schittkowski()[0::2], *designs, *made, *map(plant, range(6))]


def set_aside():
    """For the final measurement alone."""
    return [*hock_schittkowski()[1::2], *(generated(kind, seed) for kind in KINDS for seed in range(100, 104))]


def target_of(problem):
    """Solved is feasible, and within 1e-4 of the best known value: relative, or absolute if that is 0."""
    return problem.optimum + 1e-4 * (abs(problem.optimum) or 1)
