"""The default for bit strings on hard problems, beside the `gomea` package, with the same Python objective.

    python benchmarks/linkage.py [DATA_FOLDER]

Positions are shuffled. MAX-SAT needs the folder that holds SATLIB's sat/uf100-0*.cnf.
"""

import sys
from dataclasses import replace
from pathlib import Path

import common
import numpy as np

from simplega import problems


def ours(problem, budget, seed):
    seconds, result = common.timed(
        problem.solve, vectorized=False, target=problem.optimum, max_evaluations=budget, seed=seed
    )
    return result.evaluations if result.stop_reason == "target" else np.inf, seconds


def theirs(problem, budget, seed):
    """GOMEA with a linkage tree and its interleaved populations, which also needs no population size."""
    import gomea

    calls, solved_at = [0], []

    class Objective(gomea.fitness.BBOFitnessFunctionDiscrete):
        def objective_function(self, index, variables):
            calls[0] += 1
            value = problem.objective(np.asarray(variables, dtype=np.int64))
            if value >= problem.optimum:
                solved_at.append(calls[0])
            return value

    objective = Objective(problem.space.length, value_to_reach=problem.optimum)
    tree = gomea.linkage.LinkageTree(similarity_measure="NMI", filtered=True)
    search = gomea.DiscreteGOMEA(
        fitness=objective, linkage_model=tree, max_number_of_evaluations=budget, random_seed=seed + 1
    )
    seconds, _ = common.timed(search.run)
    return min(solved_at, default=np.inf), seconds


def cases(folder):
    yield "trap, 105 bits", lambda seed: problems.trap(105, 7, shuffle=seed), 25, 2_000_000
    yield "HIFF, 256 bits", lambda seed: problems.hiff(256, shuffle=seed), 25, 2_000_000
    yield "NK, 100 bits, k = 4", lambda seed: problems.nk_landscape(100, 4, seed, shuffle=seed), 15, 1_000_000
    if folder:
        files = sorted(Path(folder).glob("sat/uf100-*.cnf"))
        yield (
            "MAX-SAT, 100 bits",
            lambda seed: replace(problems.read_maxsat(files[seed % len(files)], seed), optimum=430),
            15,
            500_000,
        )
    yield "trap, 805 bits", lambda seed: problems.trap(805, 7, shuffle=seed), 10, 5_000_000


def summary(runs):
    evaluations, seconds = np.array(runs).T
    return f"{np.isfinite(evaluations).sum()} of {len(runs)}", np.median(evaluations), np.median(seconds)


if __name__ == "__main__":
    common.header(
        "median to the optimum",
        *(f"{who}: {what}" for who in ("gomea", "simplega") for what in ("solved", "evaluations", "s")),
    )
    for name, make, seeds, budget in cases(sys.argv[1] if sys.argv[1:] else None):
        # gomea takes most of a minute a run on the longest string, so it gets three seeds there.
        peer_runs = [theirs(make(seed), budget, seed) for seed in range(3 if "805" in name else seeds)]
        common.row(name, *summary(peer_runs), *summary([ours(make(seed), budget, seed) for seed in range(seeds)]))
    print()
    for problem in (problems.onemax(10_000), problems.random_knapsack(10_000)):
        result = problem.solve(seed=1, target=problem.optimum, max_evaluations=200_000)
        print(
            f"{problem.name}, 10,000 bits: {result.value / problem.optimum:.2%} of the optimum "
            f"after {result.evaluations:,} evaluations, {result.seconds:.1f} s"
        )
