"""Microseconds per generation of the canonical GA, beside pygmo, DEAP, PyGAD and pymoo.

    python benchmarks/canonical.py [against_pygmo] [all_peers] [features] [defaults] [commands]

One core; tournament of 3; one-point crossover at 0.9; mutation 1/L. Every timing is made in a new process, with
a cold heap. Set-up is left out by timing a long and a short run and taking the difference.
"""

import random
import subprocess
import sys
from pathlib import Path

import common
import numpy as np

import simplega as sg

SIZES = [(60, 40), (400, 150), (800, 1500), (600, 8000)]
ROUNDS = 3
SPELLINGS = ["bits @ weights", "(bits * weights).sum", "OneMax", "(bits == target).sum"]


def objective(name, length):
    """A function of one individual or of a matrix of them."""
    weights = np.random.default_rng(0).random(length)
    target = (weights > 0.5).astype(int)
    functions = {
        "(bits * weights).sum": lambda bits: (bits * weights).sum(axis=-1),
        "(bits == target).sum": lambda bits: (bits == target).sum(axis=-1),
        "bits @ weights": lambda bits: bits @ weights,
        "OneMax": lambda bits: bits.sum(axis=-1),
    }
    return functions[name]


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


def per_generation(run, seconds_added=0.2):
    """Microseconds, from a run long enough to add that much to the set-up."""
    short, extra = common.best_time(run, 1, repeats=2), 4
    while (seconds := common.best_time(run, 1 + extra, repeats=1) - short) < seconds_added:
        extra *= 3
    return seconds / extra * 1e6


def timed_here(library, name, size, length, vectorized):
    run, function = (PEERS | {"simplega": run_simplega})[library], objective(name, length)
    return per_generation(lambda count: run(function, size, length, count, vectorized))


def timed_apart(*arguments):
    code = f"import canonical; print(canonical.timed_here(*{arguments!r}))"
    return float(subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parent).split()[-1])


def against_pygmo():
    """They take turns for some rounds, and each has its best, since a shared machine's speed drifts."""
    print("\nTimes as fast as pygmo: vectorised; row by row\n")
    common.header("population x bits", *SPELLINGS, "geometric mean")
    ways = [("pygmo", False), ("simplega", True), ("simplega", False)]
    for size, length in SIZES:
        ratios = []
        for name in SPELLINGS:
            rounds = [[timed_apart(who, name, size, length, how) for who, how in ways] for _ in range(ROUNDS)]
            theirs, *ours = np.min(rounds, axis=0)
            ratios.append(theirs / np.array(ours))
        ratios.append(np.exp(np.log(ratios).mean(axis=0)))
        common.row(f"{size:,} x {length:,}", *("{:.1f}; {:.1f}".format(*each) for each in ratios))


def all_peers():
    print("\nMicroseconds with bits @ weights, vectorised where the library can\n")
    common.header("population x bits", *PEERS, "simplega")
    for size in SIZES:
        times = [timed_apart(library, SPELLINGS[0], *size, True) for library in (*PEERS, "simplega")]
        common.row("{:,} x {:,}".format(*size), *times)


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


def commands():
    """Milliseconds from starting Python to the answer."""
    print()
    common.header("command", "ms")
    square, wave = ["x^2", "--var", "x=0..31"], ["x*sin(10*pi*x) + 1", "--var", "x=-1.0..2.0"]
    cases = {"import numpy, and nothing else": ["-c", "import numpy"]}
    for name, arguments in {
        "x^2, textbook": [*square, "--textbook"],
        "x^2": square,
        "x sin(10 pi x) + 1": wave,
    }.items():
        cases[f"simplega maximize {name}"] = ["-m", "simplega", "maximize", *arguments, "--seed", "1"]
    for name, arguments in cases.items():
        common.row(name, 1000 * common.best_time(subprocess.check_output, [sys.executable, *arguments], repeats=5))


def defaults():
    """Microseconds for each evaluation, with a near-free objective."""
    print()
    common.header("default for", "20,000 evaluations", "200,000")
    weights = np.random.default_rng(0).normal(size=200)
    cases = {
        "10 reals": (lambda x: (x * x - np.cos(6 * x)).sum(), [sg.Real(-5, 5)] * 10),
        "10 integers": (lambda x: int(np.asarray(x) @ np.asarray(x)) % 9973, [sg.Integer(-500, 500)] * 10),
        "200 bits": (lambda bits: np.sin(bits @ weights), sg.Bits(200)),
        "an order of 50": (lambda order: np.sin(order @ weights[:50]), sg.Permutation(50)),
    }
    for name, case in cases.items():
        budgets = (20_000, 200_000)
        common.row(
            name, *(common.timed(sg.minimize, *case, max_evaluations=each, seed=1)[0] / each * 1e6 for each in budgets)
        )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["against_pygmo", "all_peers", "features", "defaults", "commands"]:
        globals()[part]()
