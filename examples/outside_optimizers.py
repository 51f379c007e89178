"""SciPy's and pymoo's optimisers in a study, on our meter. It needs pymoo."""

import numpy as np
from pymoo.algorithms.soo.nonconvex.de import DE
from pymoo.core.problem import Problem
from pymoo.optimize import minimize as pymoo_minimize
from scipy.optimize import minimize

import simplega as sg

#: SLSQP may end this far outside a limit, and only a feasible point counts.
MARGIN = 1e-6


def slsqp(problem):
    """From one random start after another, until the meter ends the run."""
    rng = np.random.default_rng(problem.seed)
    holds = {"type": "ineq", "fun": lambda x: -problem.constraints(x) - MARGIN}
    while True:
        minimize(problem.cost, rng.uniform(*problem.bounds.T), method="SLSQP", bounds=problem.bounds, constraints=holds)


def differential_evolution(problem):
    class Metered(Problem):
        def _evaluate(self, x, out):
            out["F"], out["G"] = problem.cost(x), problem.constraints(x)

    low, high = problem.bounds.T
    task = Metered(n_var=len(low), n_ieq_constr=len(problem.constraints(low)), xl=low, xu=high)
    pymoo_minimize(task, DE(pop_size=20), ("n_eval", problem.budget), seed=problem.seed)


configurations = {
    "default": None,
    "annealing": sg.simulated_annealing,
    "SciPy SLSQP": sg.Outside(slsqp),
    "pymoo DE": sg.Outside(differential_evolution),
}
problems = [sg.problems.g06(), sg.problems.g08(), sg.problems.g24(), sg.problems.spring()]
study = sg.compare(problems, configurations, seeds=6, max_evaluations=600)
print(study, study.ranks([100, 600]), study.targets([100, 600]), sep="\n\n")
