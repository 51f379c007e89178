"""The default under `Pareto` beside pymoo's NSGA-II: hypervolume, as the median of 5 seeds.

    python benchmarks/pareto.py

Objectives are scaled to the true front's extent, and the reference point is 1.1 in each. `result.front` holds up to
1,000 solutions and NSGA-II returns its 100, so the last population is measured too. WFG, Kursawe, TNK and the other
DTLZ problems were set aside while the default was chosen.
"""

import common
import moocore
import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from pymoo.problems import get_problem

import simplega as sg

SEEDS, BUDGETS = range(5), (5000, 25_000)
#: The arguments of each, and the least and the greatest of each objective on its front.
DEVELOPMENT = {
    "zdt1": ({}, [0, 0], [1, 1]),
    "zdt2": ({}, [0, 0], [1, 1]),
    "zdt3": ({}, [0, -0.773], [0.852, 1]),
    "zdt4": ({}, [0, 0], [1, 1]),
    "zdt6": ({}, [0.281, 0], [1, 0.921]),
    "dtlz2": ({}, [0, 0, 0], [1, 1, 1]),
    "osy": ({}, [-274, 4], [-42, 76]),
}
SET_ASIDE = {
    "dtlz1": ({}, [0, 0, 0], [0.5, 0.5, 0.5]),
    "dtlz7": ({}, [0, 0, 2.61], [0.86, 0.86, 6]),
    "wfg4": ({"n_var": 12, "n_obj": 2}, [0, 0], [2, 4]),
    "wfg9": ({"n_var": 12, "n_obj": 2}, [0, 0], [2, 4]),
    "kursawe": ({}, [-20, -11.63], [-14.44, 0]),
    "tnk": ({}, [0.04, 0.04], [1.04, 1.04]),
}


def hypervolume(values, least, greatest):
    if values is None or not len(values):
        return 0.0
    return moocore.hypervolume((np.array(values) - least) / np.subtract(greatest, least), ref=[1.1] * len(least))


def ours(problem, budget, seed):
    """The front, and the feasible members of the last population."""
    space = [sg.Real(float(low), float(high)) for low, high in zip(problem.xl, problem.xu)]
    limits = [sg.Constraint(lambda x: problem.evaluate(x)[1], upper=0)] if problem.n_ieq_constr else []
    objectives = sg.Pareto(lambda x: problem.evaluate(x, return_values_of=["F"]))
    options = {"vectorized": True, "max_evaluations": budget, "seed": seed, "progress": False}
    result = sg.minimize(objectives, space, constraints=limits, **options)
    return [each.value for each in result.front], result.population.objective[result.population.feasible]


def volumes(name, budget, seed):
    arguments, *extent = (DEVELOPMENT | SET_ASIDE)[name]
    problem = get_problem(name, **arguments)
    theirs = minimize(problem, NSGA2(100), ("n_eval", budget), seed=seed).F
    return [hypervolume(values, *extent) for values in (*ours(problem, budget, seed), theirs)]


if __name__ == "__main__":
    common.header(
        "problem", *(f"{who}, {budget:,}" for budget in BUDGETS for who in ("front", "population", "NSGA-II"))
    )
    for name in SET_ASIDE | DEVELOPMENT:
        medians = [np.median(common.in_parallel(volumes, [name], [budget], SEEDS), axis=0) for budget in BUDGETS]
        common.row(name, *(f"{each:.3f}" for each in np.concatenate(medians)))
