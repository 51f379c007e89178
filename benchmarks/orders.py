"""Orders: the default as a black box, `TwoOpt` with the distances known, and the textbook GA's speed.

    python benchmarks/orders.py FOLDER [black-box] [known] [speed]

The folder holds tsplib/ and qaplib/. The default was developed on berlin52, kroA100 and nug30.
"""

import random
import sys
from pathlib import Path

import common
import numpy as np

import simplega as sg

TOURS = {"eil51": 426, "eil76": 538, "ch150": 6528, "berlin52": 7542, "kroA100": 21282}
ASSIGNMENTS = {"bur26a": 5426670, "had20": 6922, "nug20": 2570, "tai25b": 344355646, "nug30": 6124}
KNOWN = {"berlin52": 7542, "kroA100": 21282, "a280": 2579}


def gap(folder, name, seed):
    if name in TOURS:
        problem = sg.problems.read_tsplib(folder / "tsplib" / f"{name}.tsp")
        size, cost = problem.space.length, lambda orders: problem.objective(orders)
    else:
        size, *numbers = map(int, (folder / "qaplib" / f"{name}.dat").read_text().split())
        flows, distances = np.reshape(numbers, (2, size, size))

        def cost(orders):
            return (flows * distances[orders[:, :, None], orders[:, None, :]]).sum(axis=(1, 2))

    result = sg.minimize(
        cost, sg.Permutation(size), vectorized=True, max_evaluations=1000 * size, seed=seed, progress=False
    )
    return 100 * (result.value / (TOURS | ASSIGNMENTS)[name] - 1)


def black_box(folder):
    common.header("1,000 evaluations an item", "mean gap of 4 seeds, %")
    for name in TOURS | ASSIGNMENTS:
        common.row(name, np.mean(common.in_parallel(gap, [folder], [name], range(100, 104))))


def known(folder):
    common.header("distances known, up to 10 s", "worst gap of 3 seeds, %", "longest, s")
    for name, optimum in KNOWN.items():
        problem = sg.problems.read_tsplib(folder / "tsplib" / f"{name}.tsp")
        options = {"algorithm": sg.Default(improver=problem.two_opt()), "max_seconds": 10, "target": optimum}
        results = [problem.solve(seed=seed, progress=False, **options) for seed in range(3)]
        common.row(
            name, 100 * (max(each.value for each in results) / optimum - 1), max(each.seconds for each in results)
        )


def with_deap(problem, size, generations):
    from deap import algorithms, base, creator, tools

    if not hasattr(creator, "Order"):
        creator.create("Length", base.Fitness, weights=(-1,))
        creator.create("Order", list, fitness=creator.Length)
    cities, rows = problem.space.length, problem.distances.tolist()
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda order: (sum(rows[a][b] for a, b in zip(order, order[1:] + order[:1])),))
    toolbox.register("clone", lambda order: creator.Order(order))
    toolbox.register("mate", tools.cxOrdered)
    toolbox.register("mutate", tools.mutInversion)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [creator.Order(random.sample(range(cities), cities)) for _ in range(size)]
    algorithms.eaSimple(population, toolbox, 0.9, 0.2, generations, verbose=False)


def with_pymoo(problem, size, generations):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.ox import OrderCrossover
    from pymoo.operators.mutation.inversion import InversionMutation
    from pymoo.operators.sampling.rnd import PermutationRandomSampling
    from pymoo.optimize import minimize

    class Same(Problem):
        def _evaluate(self, x, out, *args, **kwargs):
            out["F"] = problem.objective(x)

    parts = {
        "sampling": PermutationRandomSampling(),
        "crossover": OrderCrossover(),
        "mutation": InversionMutation(prob=0.2),
    }
    minimize(
        Same(problem.space.length, vtype=int), GA(size, eliminate_duplicates=False, **parts), ("n_gen", generations + 1)
    )


def with_simplega(problem, size, generations):
    problem.solve(algorithm=sg.GA(size), generations=generations, progress=False)


def speed(_):
    common.header("ms a generation", "simplega", "DEAP", "pymoo")
    for size, cities, generations in ((100, 50, 100), (1000, 200, 15)):
        problem = sg.problems.salesman(np.random.default_rng(0).random((cities, 2)))
        seconds = [common.best_time(run, problem, size, generations) for run in (with_simplega, with_deap, with_pymoo)]
        common.row(f"{size:,} x {cities}", *(1000 * each / generations for each in seconds))


if __name__ == "__main__":
    parts = {"black-box": black_box, "known": known, "speed": speed}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
