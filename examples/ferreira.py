"""Ferreira's GEP experiments, with our figures beside hers.

    python examples/ferreira.py            100 runs of each, on every core
    python examples/ferreira.py --quick    a few short runs, to see that it works

Draws plots/gep_progress.png, plots/gep_model.png and plots/gep_genes.png.
"""

import argparse

import numpy as np
from gallery import save
from matplotlib import pyplot as plt

import simplega as sg
from simplega.problems import Problem


def v_shape(a):
    return 4.251 * a**2 + np.log(a**2) + 7.243 * np.exp(a)


# A reconstruction of her Table 3. Two of her published models score on it as printed.
A = np.array([
    -0.2639725157548, 0.0578905532656938, 0.334025290109634, -0.236334577564462, -0.855744382566804,
    -0.0194437136332785, -0.192134388183304, 0.529307910124627, -0.00788974118728459, 0.438969804950631,
    -0.107559292698039, -0.274556994377163, -0.0595333219604528, 0.384492993958352, -0.874923020736333,
    -0.236546636250546, -0.167875941704557, 0.950682181822091, 0.946979159577362, 0.639339910059591,
])  # fmt: skip
V_CASES = sg.Cases(A, v_shape(A))


def experiment(name, fitness, karva, population_size, **rates):
    """A problem and its algorithm. The textbook GA for Karva is the roulette with one elite."""
    algorithm = sg.GA(population_size, variation=sg.gep.gep_operators(karva, **rates))
    return Problem(name, fitness, karva, "maximize", optimum=fitness.ideal), algorithm


def v_function(constants):
    """A column of Table 4."""
    karva = sg.Karva("+-*/LEK~SC", "a", head=6, genes=4 if constants else 5, constants=(-1, 1) if constants else None)
    fitness = V_CASES.selection_range(100, relative=True, precision=0.01)
    return experiment("with constants" if constants else "without constants", fitness, karva, 100, mutation=0.044)


def quartic():
    a = np.array([2.81, 6, 7.043, 8, 10, 11.38, 12, 14, 15, 20])
    fitness = sg.Cases(a, a**4 + a**3 + a**2 + a).selection_range(100, precision=0.01)
    karva = sg.Karva("+-*/", "a", head=6, genes=3)
    return experiment("quartic", fitness, karva, 30, mutation=0.051, one_point=0.2, two_point=0.5)


def sequence(constants):
    a = np.arange(1, 11)
    # Her precision is 0%; this one forgives only the rounding of a division.
    fitness = sg.Cases(a, 5 * a**4 + 4 * a**3 + 3 * a**2 + 2 * a + 1).selection_range(
        20, relative=True, precision=1e-11
    )
    if not constants:
        karva = sg.Karva("+-*/", "a", head=6, genes=7)
        return experiment("sequence", fitness, karva, 50, mutation=0.022, one_point=0.7, two_point=0.1)
    karva = sg.Karva("+-*", "a", head=7, genes=8, constants=[0, 1, 2, 3])
    return experiment(
        "sequence, constants", fitness, karva, 50, mutation=0.011, one_point=0.5, two_point=0.2, lengths=(1,)
    )


def study(problem, algorithm, runs, generations):
    return sg.compare(problem, {"GEP": algorithm}, runs, generations=generations, tolerance=0, n_jobs=-1)


def table_4(runs, generations):
    print(f"Mean best-of-run fitness of {runs} runs of {generations} generations, with 95% intervals")
    for constants, published in ((True, 1850.476), (False, 1934.619)):
        problem, algorithm = v_function(constants)
        values = np.array(study(problem, algorithm, runs, generations).runs()["value"])
        deviation = values.std(ddof=1)
        margin = 1.96 * deviation / runs**0.5
        print(
            f"  {problem.name:<22}{values.mean():.0f} +- {margin:.0f} "
            f"(deviation {deviation:.0f})   published {published}"
        )


def success_rates(runs):
    print(f"Success rates of {runs} runs, with 95% intervals")
    for (problem, algorithm), generations, published in (
        (quartic(), 50, 1.0),
        (sequence(False), 100, 0.83),
        (sequence(True), 100, 0.31),
    ):
        rate = study(problem, algorithm, runs, generations).summary()["success"][0]
        print(f"  {problem.name:<22}{rate}   published {published:.2f}")


def figures(runs, generations):
    problem, algorithm = v_function(constants=True)
    seed = int(np.argmax(study(problem, algorithm, runs, generations).runs()["value"]))
    result = problem.solve(algorithm=algorithm, generations=generations, seed=seed)
    axes = sg.plots.convergence(result, lines=["mean", "best"])
    axes.lines[0].set(linestyle="-", linewidth=0.4)  # Dashes would run together over so many generations.
    axes.set(ylabel="fitness (2000 is perfect)", title=f"The best of {runs} runs with constants")
    axes.legend(loc="lower right")
    save(axes.figure, "gep_progress")

    a = np.sort(np.random.default_rng(0).uniform(-1, 1, 100))
    figure, axes = plt.subplots(layout="constrained")
    axes.plot(a, v_shape(a), label="target")
    axes.plot(a, result.x.predict(a), "o", fillstyle="none", label="model")
    axes.set(
        xlabel="a", ylabel="y", title=f"R-square on 100 new points: {sg.Cases(a, v_shape(a)).r_square()(result.x):.5f}"
    )
    axes.legend()
    save(figure, "gep_model")
    save(sg.plots.genes(result.x).figure, "gep_genes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    runs, generations = (4, 200) if parser.parse_args().quick else (100, 5000)
    success_rates(runs)
    table_4(runs, generations)
    figures(min(runs, 10), generations)
