"""The default on constrained problems in real numbers, beside the strongest simple methods.

    python benchmarks/constrained.py [set-aside] [cec2006] [seconds]

A run is stopped when it has solved its problem, so one run answers for every budget.
"""

import sys
from functools import cache

import common
import numerical_problems
import numpy as np
from numerical_peers import PEERS, evaluations_to_solve
from numerical_problems import CEC2006, target_of

import simplega as sg

BUDGETS = (200, 1000, 5000, 100_000)
#: The last two take half a minute over each problem that they fail.
SEEDS = {"simplega": 10, "SLSQP": 3, "pymoo": 3, "pycma": 1, "COBYLA": 1}
SET_ASIDE = cache(numerical_problems.set_aside)


def solved_at(method, problem, budget, seed):
    if method in PEERS:
        return evaluations_to_solve(method, problem, budget, seed)
    result = problem.solve(max_evaluations=budget, target=target_of(problem), seed=seed, progress=False)
    return result.top[0].evaluation if result.stop_reason == "target" else np.inf


def one_set_aside(method, number, seed):
    return solved_at(method, SET_ASIDE()[number], BUDGETS[-1], seed)


def set_aside(methods=tuple(SEEDS)):
    common.header(f"solved of {len(SET_ASIDE())} set aside", *(f"{budget:,}" for budget in BUDGETS))
    for method in methods:
        seeds = range(SEEDS[method])
        spent = np.array(common.in_parallel(one_set_aside, [method], range(len(SET_ASIDE())), seeds))
        common.row(method, *((spent <= budget).sum() / len(seeds) for budget in BUDGETS))


def one_of_cec2006(number, seed):
    return solved_at("simplega", numerical_problems.cec2006(number), 50_000, seed)


def cec2006(seeds=range(25)):
    spent = np.reshape(common.in_parallel(one_of_cec2006, CEC2006, seeds), (len(CEC2006), -1))
    shares = (spent < np.inf).mean(axis=1)
    print(f"CEC 2006 at 50,000: the median run solves {(shares > 0.5).sum()} of {len(CEC2006)}. Not on every seed:")
    print(*(f"g{number:02} {share:.0%}" for number, share in zip(CEC2006, shares) if share < 1))


def seconds(seeds=range(3)):
    """On the ready-made CEC 2006 problems: until it is solved, where both solve it; and for a whole budget."""
    table = []
    sg.problems.g06().solve(max_evaluations=100)  # Imports are not timed.
    for problem in (make() for make in sg.problems.CEC2006):
        for seed in seeds:
            runs = [common.timed(solved_at, method, problem, 50_000, seed) for method in ("simplega", "pymoo")]
            whole, _ = common.timed(problem.solve, max_evaluations=50_000, seed=seed, progress=False)
            table.append([whole, *np.ravel(runs)])
    whole, ours, our_count, theirs, their_count = np.transpose(table)
    both = (our_count < np.inf) & (their_count < np.inf)
    common.header("mean seconds", "simplega", "pymoo")
    common.row("until solved", ours[both].mean(), theirs[both].mean())
    common.row("50,000 evaluations", whole.mean(), theirs[their_count == np.inf].mean())


if __name__ == "__main__":
    parts = {"set-aside": set_aside, "cec2006": cec2006, "seconds": seconds}
    for name in sys.argv[1:] or parts:
        parts[name]()
