"""Microseconds per generation of the canonical GA, beside pygmo, DEAP, PyGAD and pymoo.

One core; tournament of 3; one-point crossover at 0.9; mutation 1/L. Each library gets the objective
in its fastest form. Set-up is left out by timing a long and a short run and taking the difference.
"""

import random
import subprocess
import sys
import tracemalloc

import common
import numpy as np

import simplega as sg

WORKLOADS = [(50, 33, "OneMax"), (300, 100, "OneMax"), (1000, 1000, "knapsack"), (1000, 10_000, "knapsack")]


def objective(name, length):
    """A function of one individual or of a matrix of them."""
    if name == "OneMax":
        return lambda bits: bits.sum(axis=-1)
    whole = np.random.default_rng(0).integers(1, 1000, (2, length))
    real, capacity = whole.T.astype(float), whole[1].sum() / 2

    def knapsack(bits):
        # Whichever is quicker for the type of number that the library passes.
        totals = np.einsum("...j,kj->...k", bits, whole) if bits.dtype == whole.dtype else bits @ real
        return totals[..., 0] - 10 * np.maximum(totals[..., 1] - capacity, 0)

    return knapsack


def run_simplega(function, size, length, generations, vectorized=True):
    algorithm = sg.GA(size, sg.Tournament(3), crossover_rate=0.9)
    sg.maximize(function, sg.Bits(length), algorithm=algorithm, generations=generations, vectorized=vectorized, seed=1)


def run_pygmo(function, size, length, generations, vectorized=False):
    import pygmo

    class Problem:
        def fitness(self, bits):
            return (-function(bits),)

        def get_bounds(self):
            return [0] * length, [1] * length

        def get_nix(self):
            return length

    # Its mutation redraws a bit, which changes it half of the time.
    search = pygmo.sga(generations, cr=0.9, m=2 / length, param_s=3, crossover="single", mutation="uniform", seed=1)
    pygmo.algorithm(search).evolve(pygmo.population(Problem(), size, seed=1))


def deap_bit_strings(length, evaluate, select):
    """DEAP's class of individuals and its toolbox, set up for speed."""
    from deap import base, tools

    class Fitness(base.Fitness):
        weights = (1.0,)

    class Individual(bytearray):  # Far quicker to copy, slice and hand to NumPy than the usual list.
        def __init__(self, bits):
            super().__init__(bits)
            self.fitness = Fitness()

        def __deepcopy__(self, memo=None):
            copy = Individual(self)
            copy.fitness.wvalues = self.fitness.wvalues
            return copy

    toolbox = base.Toolbox()
    toolbox.register("clone", Individual.__deepcopy__)
    toolbox.register("evaluate", evaluate)
    toolbox.register("select", select)
    toolbox.register("mate", tools.cxOnePoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=1 / length)
    return Individual, toolbox


def run_deap(function, size, length, generations, vectorized=False):
    from deap import algorithms, tools

    def evaluate(bits):
        return (function(np.frombuffer(bits, dtype=np.uint8)),)

    individual, toolbox = deap_bit_strings(length, evaluate, lambda among, k: tools.selTournament(among, k, 3))
    random.seed(1)
    first = np.random.default_rng(1).integers(0, 2, (size, length), dtype=np.uint8)
    algorithms.eaSimple([individual(row.tobytes()) for row in first], toolbox, 0.9, 1.0, generations, verbose=False)


def run_pygad(function, size, length, generations, vectorized=True):
    import pygad

    rng = np.random.default_rng(1)

    def flip(children, _):  # Its built-in mutation loops over the genes in Python.
        return children ^ (rng.random(children.shape, dtype=np.float32) < 1 / length)

    pygad.GA(
        num_generations=generations, num_parents_mating=size, fitness_func=lambda ga, bits, index: function(bits),
        fitness_batch_size=size if vectorized else None, initial_population=rng.integers(0, 2, (size, length)),
        gene_type=np.int8, parent_selection_type="tournament", K_tournament=3, crossover_type="single_point",
        crossover_probability=0.9, mutation_type=flip, keep_elitism=0, keep_parents=0, suppress_warnings=True,
        random_seed=1,
    ).run()  # fmt: skip


def run_pymoo(function, size, length, generations, vectorized=True):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.pntx import SinglePointCrossover
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.operators.sampling.rnd import BinaryRandomSampling
    from pymoo.operators.selection.tournament import TournamentSelection
    from pymoo.optimize import minimize

    class Maximised(Problem):
        def _evaluate(self, bits, out, *args, **kwargs):
            out["F"] = -1.0 * (function(bits) if vectorized else np.array([function(row) for row in bits]))

    def winners(population, entrants, **kwargs):
        return entrants[np.arange(len(entrants)), population.get("F")[entrants, 0].argmin(axis=1)][:, None]

    algorithm = GA(
        size, sampling=BinaryRandomSampling(), selection=TournamentSelection(winners, pressure=3),
        crossover=SinglePointCrossover(prob=0.9), mutation=BitflipMutation(prob_var=1 / length),
        eliminate_duplicates=False,
    )  # fmt: skip
    minimize(Maximised(n_var=length, xl=0, xu=1, vtype=bool), algorithm, ("n_gen", generations + 1), seed=1)


PEERS = {"pygmo": run_pygmo, "DEAP": run_deap, "PyGAD": run_pygad, "pymoo": run_pymoo}


def per_generation(run):
    """Microseconds, from a run long enough to add about a second to the set-up."""
    short, extra = common.best_time(run, 1, repeats=2), 4
    while (seconds := common.best_time(run, 1 + extra, repeats=1) - short) < 0.7:
        extra *= 3
    return min(seconds, common.best_time(run, 1 + extra, repeats=1) - short) / extra * 1e6


def compare(title, objective_for, vectorized):
    print(f"\n{title}\n")
    common.header("population x bits", *PEERS, "simplega", "times the fastest peer")
    for size, length, name in WORKLOADS:
        function = objective_for(name, length)
        times = [
            per_generation(lambda count: run(function, size, length, count, vectorized))  # noqa: B023
            for run in (*PEERS.values(), run_simplega)
        ]
        common.row(f"{size:,} x {length:,}" + (f", {name}" if vectorized else ""), *times, min(times[:-1]) / times[-1])


def cheapest_objective(name, length):
    """One that costs next to nothing, so the time measured is the library's own."""
    draw = random.Random(1).random
    return lambda bits: draw()


def features():
    print("\nOther features, at two sizes\n")
    common.header("feature", "100 x 320 bits", "1,000 x 3,200 bits")
    selectors = [
        sg.Roulette(),
        sg.StochasticUniversal(),
        sg.Rank(),
        sg.ExponentialRank(),
        sg.Tournament(3),
        sg.Truncation(),
    ]
    cases = {repr(selection): ({"selection": selection}, None) for selection in selectors}
    cases["Uniform()"] = ({"crossover": sg.Uniform()}, None)
    cases["Plus()"] = ({"replacement": sg.Plus()}, None)
    cases["SteadyState(), per step"] = ({"replacement": sg.SteadyState()}, None)
    cases["reals"] = ({}, sg.Real(-1, 1))
    cases["reals, Gray"] = ({}, sg.Real(-1, 1, gray=True))
    for name, (settings, variable) in cases.items():
        common.row(name, *(feature_time(settings, variable, *sizes) for sizes in ((100, 320), (1000, 3200))))


def feature_time(settings, variable, size, length):
    space = [variable] * (length // 32) if variable else sg.Bits(length)
    options = {"algorithm": sg.GA(size, **{"selection": sg.Tournament(3), **settings}), "vectorized": True, "seed": 1}
    return per_generation(lambda count: sg.maximize(lambda x: x.sum(axis=1), space, generations=count, **options))


def import_and_memory():
    for statement in ("import simplega", "from simplega import maximize"):
        code = f"import numpy, time; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
        seconds = min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))
        print(f"{statement}, after NumPy: {seconds * 1000:.0f} ms")
    for vectorized in (False, True):
        for generations in (20, 200):
            tracemalloc.start()
            run_simplega(objective("OneMax", 2000), 1000, 2000, generations, vectorized)
            copies = tracemalloc.get_traced_memory()[1] / (1000 * 2000)
            tracemalloc.stop()
            print(f"peak memory, {vectorized=}, {generations} generations: {copies:.1f} bytes per bit of population")


if __name__ == "__main__":
    compare("The whole generation, with a vectorised objective where the library takes one", objective, True)
    compare("The library's own time, calling an objective once for each individual", cheapest_objective, False)
    features()
    import_and_memory()
