"""The default on BBOB's 24 functions in ten variables, beside pycma with restarts that double its population.

    python benchmarks/bbob.py

The score is the share of 51 targets reached, from 100 down to 1e-8 above the optimum. The default was developed on
instances 1 to 6.
"""

import common
import ioh
import numpy as np

import simplega as sg

VARIABLES, INSTANCES = 10, range(71, 76)
BUDGETS = [each * VARIABLES for each in (100, 1000, 3000)]
TARGETS = np.logspace(2, -8, 51)


def ours(function, seed):
    space = [sg.Real(-5, 5)] * VARIABLES
    sg.minimize(function, space, vectorized=True, max_evaluations=BUDGETS[-1], target=1e-8, seed=seed, progress=False)


def pycma(function, seed):
    import cma

    rng = np.random.default_rng(seed)
    options = {"maxfevals": BUDGETS[-1], "ftarget": 1e-8, "seed": seed, "verbose": -9}
    cma.fmin2(None, lambda: rng.uniform(-4, 4, VARIABLES), 2, options, restarts=9, parallel_objective=function)


def shares(method, number, instance):
    problem = ioh.get_problem(number, instance, VARIABLES)
    errors = []

    def function(points):
        errors.extend(latest := [problem(point) - problem.optimum.y for point in np.asarray(points).tolist()])
        return latest

    method(function, instance)
    return [(min(errors[:budget]) <= TARGETS).mean() for budget in BUDGETS]


if __name__ == "__main__":
    common.header("share of targets", *(f"{budget:,}" for budget in BUDGETS))
    for name, method in (("simplega", ours), ("pycma", pycma)):
        common.row(name, *np.mean(common.in_parallel(shares, [method], range(1, 25), INSTANCES), axis=0))
