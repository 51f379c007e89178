"""The default on kinks, steps, switches, many reals, schedules, routes and subsets, beside each kind's specialists.

    python benchmarks/rough.py [set-aside] [development]

A gap is the distance from the best value that any method found on that instance, as a share of the distance from there
to a typical random solution. Each figure is the median of five instances. Gaps below 1e-6 count as equal.
"""

import contextlib
import math
import sys
import warnings

import common
import numpy as np
from rough_problems import DEVELOPMENT, SET_ASIDE
from scipy.optimize import minimize

import simplega as sg

FAMILIES, INSTANCES, EQUAL = DEVELOPMENT | SET_ASIDE, range(5), 1e-6


class Spent(Exception):
    pass


class Meter:
    """For the peers, in the unit box. They may break a limit by 1e-6."""

    def __init__(self, problem, budget):
        self.problem, self.budget, self.costs, self.recent = problem, budget, [], {}

    def __call__(self, x):
        x = np.atleast_2d(x)[: self.budget - len(self.costs)]
        if isinstance(self.problem.space, list):
            x = self.problem.space[-1].low + np.clip(x, 0, 1) * (
                self.problem.space[-1].high - self.problem.space[-1].low
            )
        costs, excess = self.problem.objective(x).astype(float), [np.zeros((len(x), 0))]
        for each in self.problem.constraints:
            values, (lower, upper, _) = each.fn(x).reshape(len(x), -1), each.stated()
            excess += [lower - values] * bool(lower > -np.inf) + [values - upper] * bool(upper < np.inf)
        excess = np.hstack(excess)
        self.costs += np.where((excess <= 1e-6).all(axis=1), costs, np.inf).tolist()
        if len(self.costs) >= self.budget:
            raise Spent
        return costs, excess

    def one(self, x):
        """Asking twice about one point costs one evaluation."""
        if (key := x.tobytes()) not in self.recent:
            self.recent = self.recent if len(self.recent) < 200 else {}
            self.recent[key] = [each[0] for each in self(x)]
        return self.recent[key]


def pycma(meter, rng):
    import cma

    count = len(meter.problem.space)
    for restart in range(99):
        options = {"bounds": [0, 1], "seed": int(rng.integers(1, 2**31)), "verbose": -9, "CMA_diagonal": count > 100}
        options["popsize"] = int(4 + 3 * math.log(count)) * 2**restart
        search = cma.CMAEvolutionStrategy(rng.random(count), 0.25, options)
        while not search.stop():
            search.tell(points := search.ask(), meter(np.array(points))[0].tolist())


def slsqp(meter, rng):
    start = rng.random(len(meter.problem.space))
    unit = abs(meter.one(start)[0]) or 1
    minimize(lambda x: meter.one(x)[0] / unit, start, method="SLSQP", bounds=[(0, 1)] * len(start), tol=1e-10)


def switch_climber(meter, rng):
    """It flips a switch or swaps two, solves for the amounts by SLSQP, and keeps the first change that helps."""
    count = len(meter.problem.space) // 2

    def solved(switches, amounts):
        # Only the amounts that are switched on are free, and a limit on the switches alone is tried first.
        on, x = switches > 0, np.append(switches, amounts * switches)

        def at(free):
            x[count:][on] = free
            return meter.one(x.copy())

        free = x[count:][on]
        is_fixed = at(free)[1] == at(free / 2 + 0.01)[1]
        if on.any() and not (at(free)[1][is_fixed] > 0).any():
            limits = {"type": "ineq", "fun": lambda free: 5e-7 - at(free)[1][~is_fixed]}
            free = minimize(
                lambda free: at(free)[0], free, method="SLSQP", bounds=[(0, 1)] * len(free), constraints=limits
            ).x
        cost, excess = at(free)
        return (excess[is_fixed].clip(0).sum(), (excess - 1e-6).clip(0).sum(), cost), x[count:].copy()

    switches = (rng.random(count) < 0.5).astype(float)
    standing, amounts = solved(switches, rng.random(count))
    while True:
        swaps = [[a, b] for a in np.flatnonzero(switches) for b in np.flatnonzero(1 - switches)]
        for move in [*rng.permutation(count)[:, None], *rng.permutation(swaps)]:
            trial = switches.copy()
            trial[move] = 1 - trial[move]
            if (result := solved(trial, amounts))[0] < standing:
                switches, (standing, amounts) = trial, result
                break
        else:
            return


def annealer(meter, rng):
    """Flips and swaps of bits, or swaps, reversals and shifts of items. It cools a thousandfold over the budget."""
    length, is_order = meter.problem.space.length, isinstance(meter.problem.space, sg.Permutation)

    def neighbour(x):
        y, (i, j), kind = x.copy(), sorted(rng.choice(length, 2, replace=False)), rng.integers(4)
        if kind == 0 or (kind == 1 and not is_order):
            j = j if is_order or (x == x[i]).all() else rng.choice(np.flatnonzero(x != x[i]))
            y[[i, j]] = y[[j, i]]
        elif is_order:
            y[i : j + 1] = y[i : j + 1][::-1] if kind == 1 else np.roll(y[i : j + 1], 2 * kind - 5)
        else:
            y[rng.integers(length)] ^= 1
        return y

    def energy(x):
        (cost,), (excess,) = meter(x)
        return cost + weight * excess.clip(0).sum()

    x, weight = rng.permutation(length) if is_order else rng.integers(2, size=length), 0
    changes = np.abs([energy(neighbour(x)) for _ in range(50)] - energy(x))
    heat, weight = changes.mean() / 2, 10 * changes.max()
    now = energy(x)
    while True:
        new = energy(y := neighbour(x))
        if new - now <= -heat * 0.001 ** (len(meter.costs) / meter.budget) * math.log(1 - rng.random()):
            x, now = y, new


SPECIALISTS = {"kinks": [pycma, slsqp], "switches": [switch_climber], "many": [pycma, "GA()"], "discrete": [annealer]}


def costs(name, method, instance):
    """The least feasible cost at the small and at the large budget."""
    _, family, *budgets = FAMILIES[name]
    problem = family(np.random.default_rng([instance, *name.encode()]))
    if method in ("simplega", "GA()"):
        algorithm = sg.GA() if method == "GA()" else None
        results = [
            problem.solve(algorithm=algorithm, max_evaluations=each, seed=instance, progress=False) for each in budgets
        ]
        return [result.value if result.feasible else np.inf for result in results]
    found = []
    for budget in budgets:
        meter, rng = Meter(problem, budget), np.random.default_rng(instance)
        with warnings.catch_warnings(), contextlib.suppress(Spent):
            warnings.simplefilter("ignore")
            while True:
                method(meter, rng)
        found.append(min(meter.costs))
    return found


def typical(name, instance):
    problem = FAMILIES[name][1](np.random.default_rng([instance, *name.encode()]))
    space = problem.space if isinstance(problem.space, sg.Space) else sg.Chromosome(problem.space)
    return np.median(problem.objective(space.decode_all(space.random(100, np.random.default_rng(0)))))


def compare(names, measure=lambda name, methods: common.in_parallel(costs, [name], methods, INSTANCES)):
    common.header(
        "median gap", "small budget: simplega", "best specialist", "large budget: simplega", "best specialist"
    )
    within = np.zeros(2, dtype=int)
    for name in names:
        methods = ["simplega", *SPECIALISTS[FAMILIES[name][0]]]
        found = np.reshape(measure(name, methods), (len(methods), len(INSTANCES), 2))
        best = found.min(axis=(0, 2))
        extent = np.abs([typical(name, instance) for instance in INSTANCES] - best)
        ours, *theirs = np.median((found - best[:, None]) / extent[:, None], axis=1)
        cells = []
        for at, leader in enumerate(np.argmin(theirs, axis=0)):
            label = getattr(methods[1 + leader], "__name__", "GA()").replace("_", " ")
            cells += [f"{ours[at]:.2g}", f"{theirs[leader][at]:.2g} ({label})"]
        within += ours <= 1.5 * np.min(theirs, axis=0) + EQUAL
        common.row(name, *cells)
    print(f"Within 1.5 times the best specialist's gap: {within[0]} and {within[1]} of {len(names)}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["set-aside", "development"]:
        compare({"set-aside": SET_ASIDE, "development": DEVELOPMENT}[part])
