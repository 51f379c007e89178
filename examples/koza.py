"""Tree GP on the classic problems. Draws plots/gp_programs.png and plots/gp_convergence.png."""

import itertools
from typing import NamedTuple

import numpy as np
from gallery import save
from matplotlib import pyplot as plt

import simplega as sg

#: How near an output must be to count as a hit.
TOLERANCE = 0.01


class Task(NamedTuple):
    name: str
    cases: sg.Cases
    trees: sg.Trees
    #: Koza's settings: tournaments of 7, crossover for nine pairs in ten, and no mutation.
    population_size: int = 500

    @property
    def problem(self):
        return sg.Problem(self.name, self.cases.error("absolute"), self.trees)

    @property
    def options(self):
        """50 generations, ended early by a program that hits every case."""
        return {"generations": 50, "target": self.cases.all_hit(TOLERANCE)}


def truth_table(inputs):
    return np.array(list(itertools.product([0, 1], repeat=inputs)))


def sum_of_squares():
    cases = sg.Cases([[4, 10], [5, 7], [6, 3], [7, 9]], [116, 74, 45, 130])
    return Task("x^2 + y^2", cases, sg.Trees(["+", "-", "*"], ["x", "y"], initial_depth=(1, 3)))


def exclusive_or():
    trees = sg.Trees(["AND", "OR", "NOT"], ["x1", "x2"], initial_depth=(1, 3))
    return Task("XOR", sg.Cases(truth_table(2), [0, 1, 1, 0]), trees)


def mixed_expression():
    a, x, z = np.random.default_rng(0).uniform(0.2, 8, (3, 30))
    cases = sg.Cases(np.column_stack([a, x, z]), x * np.log(a) + 3.4 * z)
    trees = sg.Trees(["-", "+", "*", "/", "sin", "exp", "ln"], ["a", "x", "z", 3.4], initial_depth=(1, 3), max_size=9)
    return Task("x ln(a) + 3.4 z", cases, trees)


def quartic():
    x = np.random.default_rng(0).uniform(-1, 1, 20)
    trees = sg.Trees(["+", "-", "*", "/", "sin", "cos", "exp", "ln"], ["x"])
    return Task("quartic", sg.Cases(x, x**4 + x**3 + x**2 + x), trees)


def multiplexer(address_bits):
    """The address bits say which data bit to output."""
    names = [f"a{bit}" for bit in range(address_bits)] + [f"d{bit}" for bit in range(2**address_bits)]
    X = truth_table(len(names))
    y = X[np.arange(len(X)), address_bits + X[:, :address_bits] @ 2 ** np.arange(address_bits)]
    trees = sg.Trees(["AND", "OR", "NOT", "IF"], names, max_size=5000)
    return Task(f"{len(names)}-multiplexer", sg.Cases(X, y), trees, 500 if address_bits < 3 else 4000)


def even_parity(inputs):
    X = truth_table(inputs)
    trees = sg.Trees(["AND", "OR", "NAND", "NOR"], [f"d{bit}" for bit in range(inputs)], max_size=5000)
    return Task(f"even-{inputs}-parity", sg.Cases(X, X.sum(axis=1) % 2 == 0), trees, 4000)


def factorial():
    """No polynomial gives n!, but a loop does: `acc` is its running value and `i` its counter."""
    n = np.arange(1, 7)
    return Task(
        "n!", sg.Cases(n, n.cumprod()), sg.Trees(["+", "*", "loop"], ["n", 1], initial_depth=(1, 2), max_size=15)
    )


def main():
    small = [sum_of_squares(), exclusive_or(), mixed_expression(), factorial()]
    large = [quartic(), multiplexer(2), multiplexer(3), even_parity(3)]
    programs, panels = plt.subplots(2, 2, figsize=(11, 7), layout="constrained")
    curves, more_panels = plt.subplots(2, 2, figsize=(11, 7), layout="constrained")
    for task, axes in zip(small + large, [*panels.flat, *more_panels.flat]):
        # The small ones stall easily, so they get several islands of the default algorithm, which mutates too.
        algorithm = sg.Islands(count=6, every=25) if task in small else sg.GA(task.population_size)
        result = task.problem.solve(algorithm=algorithm, seed=1, **task.options)
        title = f"{task.name}: {task.cases.hits(TOLERANCE)(result.x)} of {len(task.cases)} hits"
        print(f"{title} in generation {result.generation}: {result.x!s:.100}")
        if task in small:
            sg.plots.tree(result.x, axes).set_title(title)
        else:
            sg.plots.convergence(result, axes, lines=["best"]).set(title=title, ylabel="sum of absolute errors")
    save(programs, "gp_programs")
    save(curves, "gp_convergence")

    task = quartic()
    both = sg.Pareto(task.cases.error(), sg.program_size)
    axes = sg.plots.front(sg.minimize(both, task.trees, generations=30, seed=1))
    axes.set(xlabel="sum of absolute errors", ylabel="nodes", title="The quartic: error against size")
    save(axes.figure, "gp_front")


if __name__ == "__main__":
    main()
