"""The default algorithm on constrained problems, beside pymoo's GA, DE and ISRES.

    python benchmarks/constrained.py [DATA_FOLDER]

"Solved" is a median run that is feasible and within 1e-4, relative, of the best known value.
The knapsacks need the folder that holds mknap/mknapcb1.txt and mknap/mkcbres.txt from OR-Library.
"""

import re
import sys
from pathlib import Path

import common
import numpy as np

from simplega import problems

SEEDS, PEER_SEEDS = range(25), range(5)


def gap(problem, value, feasible):
    sign = 1 if problem.direction == "minimize" else -1
    return sign * (value - problem.optimum) / abs(problem.optimum) if feasible else np.inf


def ours(problem, budget, seed, **options):
    seconds, result = common.timed(problem.solve, max_evaluations=budget, seed=seed, **options)
    return gap(problem, result.value, result.feasible), seconds


def pymoo_algorithms():
    from pymoo.algorithms.soo.nonconvex.de import DE
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.algorithms.soo.nonconvex.isres import ISRES

    return {
        "GA": GA(pop_size=100, eliminate_duplicates=False),
        "DE": DE(pop_size=100, variant="DE/rand/1/bin", CR=0.9, F=0.6),
        "ISRES": ISRES(n_offsprings=200, rule=1 / 7, gamma=0.85, alpha=0.2),
    }


def theirs(problem, algorithm, budget, seed):
    """pymoo solves the very same vectorised functions."""
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    low, high = np.array([(variable.low, variable.high) for variable in problem.space]).T
    parts = {constraint.name.upper(): constraint.fn for constraint in problem.constraints}
    counts = {name: np.size(function(high)) for name, function in parts.items()}

    class Same(Problem):
        def _evaluate(self, x, out, *args, **kwargs):
            out.update({name: function(x) for name, function in parts.items()}, F=problem.objective(x))

    same = Same(n_var=len(low), n_ieq_constr=counts.get("G", 0), n_eq_constr=counts.get("H", 0), xl=low, xu=high)
    seconds, result = common.timed(minimize, same, algorithm, ("n_eval", budget), seed=seed)
    return gap(problem, result.F[0], True) if result.F is not None else np.inf, seconds


def cec2006():
    peers = pymoo_algorithms()
    print("\nMedian relative gap (seconds a run)\n")
    common.header("problem", *(f"pymoo {name}" for name in peers), "simplega", "simplega, 200,000")
    table = []
    for problem in (make() for make in problems.CEC2006):
        runs = [[theirs(problem, peer, 50_000, seed) for seed in PEER_SEEDS] for peer in peers.values()]
        runs += [[ours(problem, budget, seed) for seed in SEEDS] for budget in (50_000, 200_000)]
        table.append([np.median(column, axis=0) for column in runs])
        common.row(problem.name, *(f"{max(median, 0):.0e} ({seconds:.2f})" for median, seconds in table[-1]))
    gaps, seconds = np.array(table).T
    common.row("solved of 14", *(gaps <= 1e-4).sum(axis=1).tolist())
    common.row("mean seconds a run", *seconds.mean(axis=1))


def designs():
    print()
    common.header("design, 50,000 evaluations", "median gap", "worst gap")
    for problem in (problems.pressure_vessel(), problems.welded_beam(), problems.spring()):
        gaps = [ours(problem, 50_000, seed)[0] for seed in SEEDS]
        common.row(problem.name, np.median(gaps), max(gaps))
    reached = sum(problems.michalewicz_2d().solve(seed=seed).value >= 38.85 for seed in range(100))
    print(f"\nmichalewicz_2d with no options reaches 38.85 on {reached} of 100 seeds")


def knapsacks(folder):
    best = re.findall(r"^5\.100-\d\d +(\d+)\s*$", (folder / "mkcbres.txt").read_text(), re.MULTILINE)
    print()
    common.header("mknapcb1, 50,000 evaluations", "mean gap of 30, %", "of the first five, %", "seconds a run")
    for name in ("black box", "greedy repair"):
        gaps, seconds = [], []
        for number, value in enumerate(best, start=1):
            problem = problems.read_multidimensional_knapsack(folder / "mknapcb1.txt", number)
            repair = problem.greedy_repair() if name == "greedy repair" else None
            result = problem.solve(max_evaluations=50_000, seed=number, repair=repair)
            gaps.append(100 * (1 - result.value * result.feasible / int(value)))
            seconds.append(result.seconds)
        common.row(name, np.mean(gaps), np.mean(gaps[:5]), np.mean(seconds))


if __name__ == "__main__":
    cec2006()
    designs()
    if sys.argv[1:]:
        knapsacks(Path(sys.argv[1]) / "mknap")
