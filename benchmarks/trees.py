"""Milliseconds per generation of tree GP and GEP, beside gplearn, Operon, DEAP and geppy. One core."""

import operator
import random
import resource
import sys
import warnings
from pathlib import Path

import common
import numpy as np

import simplega as sg

sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))
import ferreira
import koza

GENERATIONS, SEEDS = 20, range(3)
NAMES = ["a", "b", "c", "d", "e"]


def table(rows):
    """A target with many parts, so that every library's trees stay large."""
    X = np.random.default_rng(0).uniform(-2, 2, (rows, 5))
    a, b, c, d, e = X.T
    return X, a * b + c * d - e * a + b * c - d * e + a - b + c + d - e + np.sin(2 * a)


def run_simplega(X, y, waves, generations, seed):
    trees = sg.Trees(["+", "-", "*", "/", *["sin", "cos"] * waves], NAMES, (-1, 1), initial_depth=(3, 6), max_size=64)
    rates = sg.ApplicationRates(
        {sg.gp.SubtreeCrossover(): 0.9, sg.gp.SubtreeMutation(): 0.05, sg.gp.PointMutation(): 0.05}
    )
    algorithm = sg.GA(1000, sg.Tournament(5), variation=rates)
    run = sg.evolve(
        sg.Cases(X, y).error("squared"), trees, "minimize", algorithm=algorithm, generations=generations, seed=seed
    )
    return np.mean([trees.sizes(generation.population.genomes).mean() for generation in run])


def run_gplearn(X, y, waves, generations, seed):
    from gplearn.genetic import SymbolicRegressor

    model = SymbolicRegressor(
        population_size=1000, generations=generations + 1, tournament_size=5, init_depth=(3, 6), metric="mse",
        function_set=["add", "sub", "mul", "div", *["sin", "cos"] * waves], parsimony_coefficient=0, random_state=seed,
    )  # fmt: skip
    return np.mean(model.fit(X, y).run_details_["average_length"])


def run_operon(X, y, waves, generations, seed):
    from pyoperon.sklearn import SymbolicRegressor

    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,constant,variable" + ",sin,cos" * waves, population_size=1000, max_length=50,
        generations=generations, tournament_size=5, optimizer_iterations=0, max_evaluations=10**9, random_state=seed,
        objectives=["mse"], add_model_scale_term=False, add_model_intercept_term=False, initialization_max_length=30,
    )  # fmt: skip
    return np.mean([individual.Genotype.Length for individual in model.fit(X, y).individuals_[:1000]])


def per_generation(run, generations=GENERATIONS, seeds=SEEDS):
    """Milliseconds after the first generation, and the mean of what the long runs returned."""
    run(1, 0)
    first = [common.timed(run, 1, seed)[0] for seed in seeds]
    whole, sizes = zip(*(common.timed(run, generations + 1, seed) for seed in seeds))
    return (sum(whole) - sum(first)) / len(seeds) / generations * 1000, np.mean(sizes)


def regression(peer="Operon"):
    common.header("rows", "functions", peer, "simplega", "times as fast", "node for node")
    for rows in (30, 1500, 12_000):
        for waves in (False, True):
            arguments = (*table(rows), waves)
            results = [
                per_generation(lambda count, seed: run(*arguments, count, seed))  # noqa: B023
                for run in (run_operon if peer == "Operon" else run_gplearn, run_simplega)
            ]
            (theirs, their_size), (ours, our_size) = results
            cells = [f"{time:.1f} ({size:.0f} nodes)" for time, size in results]
            ratios = (theirs / ours, theirs / their_size / (ours / our_size))
            common.row(rows, "+ - * /" + " sin cos" * waves, *cells, *ratios)


def beside_gplearn():
    regression("gplearn")


def deap_run(functions, trees, fitness, size, generations, seed, solved=None):
    """Koza's settings in DEAP, minimising. Returns the mean size, or with `solved`, whether the best ever passed."""
    from deap import algorithms, base, gp, tools

    primitives = gp.PrimitiveSet("program", len(trees.names))
    for constant in trees.terminals[len(trees.names) :]:
        primitives.addTerminal(constant)
    for name, (function, arity) in functions.items():
        primitives.addPrimitive(function, arity, name)

    class Fitness(base.Fitness):
        weights = (-1.0,)

    class Individual(gp.PrimitiveTree):
        def __init__(self, nodes):
            super().__init__(nodes)
            self.fitness = Fitness()

        def __deepcopy__(self, memo):
            return clone(self)

    def clone(individual):  # Far quicker than the default deep copy.
        copy = Individual(individual)
        copy.fitness.wvalues = individual.fitness.wvalues
        return copy

    toolbox = base.Toolbox()
    toolbox.register("clone", clone)
    toolbox.register("evaluate", lambda tree: (fitness(gp.compile(tree, primitives)),))
    toolbox.register("select", tools.selTournament, tournsize=7)
    toolbox.register("mate", gp.cxOnePointLeafBiased, termpb=0.1)
    toolbox.decorate("mate", gp.staticLimit(operator.attrgetter("height"), trees.max_depth))
    toolbox.decorate("mate", gp.staticLimit(len, trees.max_size))
    random.seed(seed)
    population = [Individual(gp.genHalfAndHalf(primitives, *trees.initial_depth)) for _ in range(size)]
    best, sizes = tools.HallOfFame(1), []
    for _ in range(generations):
        population, _ = algorithms.eaSimple(population, toolbox, 0.9, 0, 1, halloffame=best, verbose=False)
        sizes.append(np.mean([len(tree) for tree in population]))
        if solved and solved(gp.compile(best[0], primitives)):
            return True
    return False if solved else np.mean(sizes)


def deap_logic(task, words):
    """The task's functions and fitness: case by case as DEAP's own example does, or on one huge integer."""
    X, y = task.cases.X.astype(int), task.cases.y.astype(int)
    ones = 2 ** len(y) - 1 if words else 1
    known = {
        "AND": (operator.and_, 2), "OR": (operator.or_, 2), "NOT": (lambda a: a ^ ones, 1),
        "NAND": (lambda a, b: (a & b) ^ ones, 2), "NOR": (lambda a, b: (a | b) ^ ones, 2),
        "IF": (lambda test, a, b: (test & a) | ((test ^ ones) & b), 3),
    }  # fmt: skip
    functions = {function.name: known[function.name] for function in task.trees.functions}
    if words:
        *columns, wanted = (int("".join(map(str, column)), 2) for column in [*X.T, y])
        return functions, lambda program: (program(*columns) ^ wanted).bit_count()
    rows = list(zip(X.tolist(), y.tolist()))
    return functions, lambda program: sum(program(*inputs) != wanted for inputs, wanted in rows)


def multiplexer():
    task = koza.multiplexer(3)

    def ours(generations, seed):
        run = sg.evolve(task.cases.hits(), task.trees, algorithm=sg.GA(1000), generations=generations, seed=seed)
        return np.mean([task.trees.sizes(generation.population.genomes).mean() for generation in run])

    def theirs(words):
        functions, fitness = deap_logic(task, words)
        return lambda generations, seed: deap_run(functions, task.trees, fitness, 1000, generations, seed)

    print()
    common.header("11-multiplexer, population 1,000", "ms", "nodes")
    for name, run in (
        ("DEAP, case by case", theirs(False)),
        ("DEAP, on big integers", theirs(True)),
        ("simplega", ours),
    ):
        common.row(name, *per_generation(run, 5, range(1)))


def geppy_run(generations, seed):
    """The second column of Table 4, with the 20 cases evaluated as arrays."""
    import geppy
    from deap import base, tools

    primitives = geppy.PrimitiveSet("program", ["a"])
    for function in (
        operator.add,
        operator.sub,
        operator.mul,
        operator.truediv,
        np.log,
        np.exp,
        np.log10,
        np.sin,
        np.cos,
    ):
        primitives.add_function(function, 1 if isinstance(function, np.ufunc) else 2)
    primitives.add_function(lambda a: 10**a, 1, "exp10")

    class Fitness(base.Fitness):
        weights = (1.0,)

    def individual():
        chromosome = geppy.Chromosome(lambda: geppy.Gene(primitives, 6), 5, lambda *parts: sum(parts))
        chromosome.fitness = Fitness()
        return chromosome

    def evaluate(chromosome):
        errors = np.abs(100 * (geppy.compile_(chromosome, primitives)(a) - y) / y)
        return (np.maximum(100 - errors, 0).sum() if np.isfinite(errors).all() else 0,)

    a, y = ferreira.V_CASES.X[:, 0], ferreira.V_CASES.y
    toolbox = geppy.Toolbox()
    toolbox.register("evaluate", evaluate)
    toolbox.register("select", tools.selRoulette)
    toolbox.register("mut_uniform", geppy.mutate_uniform, pset=primitives, ind_pb=0.044, pb=1)
    for name, function in (("is", geppy.is_transpose), ("ris", geppy.ris_transpose), ("gene", geppy.gene_transpose)):
        toolbox.register(f"mut_{name}", function, pb=0.1)
    toolbox.register("cx_1p", geppy.crossover_one_point, pb=0.3)
    toolbox.register("cx_2p", geppy.crossover_two_point, pb=0.3)
    toolbox.register("cx_gene", geppy.crossover_gene, pb=0.1)
    random.seed(seed)
    with np.errstate(all="ignore"):
        geppy.gep_simple([individual() for _ in range(100)], toolbox, generations, n_elites=1, verbose=False)
    return 0


def gep():
    problem, algorithm = ferreira.v_function(constants=False)
    ours = per_generation(
        lambda count, seed: problem.solve(algorithm=algorithm, generations=count, seed=seed).value, 300
    )[0]
    theirs = per_generation(geppy_run, 300)[0]
    print(f"\nGEP, Table 4 without constants: geppy {theirs:.2f} ms, simplega {ours:.3f} ms: {theirs / ours:.1f} times")


def million_rows():
    seconds, _ = common.timed(run_simplega, *table(1_000_000), False, 3, 0)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"A million rows: {seconds / 4:.1f} s a generation, peak memory {megabytes:.0f} MB\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for part in sys.argv[1:] or ["million_rows", "regression", "beside_gplearn", "multiplexer", "gep"]:
        globals()[part]()
