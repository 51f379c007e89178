"""The runs whose files are in data/format_1. Run as a script under commit 96ae7eb, this writes those files."""

import sys
from pathlib import Path

import numpy as np

import simplega as sg

X = np.arange(1.0, 9)
ERROR = sg.Cases(X, X**3 / 7 + 1).error()
LIMIT = sg.Constraint(sum, upper=9)


def rugged(bits):
    return int(bits @ np.arange(len(bits)) ** 2) % 101


def flip_first(bits, rng):
    bits[0] ^= 1
    return bits


#: The problem, the options, and the evaluations after which each run was stopped.
RUNS = {
    "equality": (sg.problems.g11(), {}, 2350),
    "mixing": (sg.problems.trap(20, 4, 1), {}, 450),
    "knapsack": (sg.problems.random_knapsack(20), {}, 350),
    "differential": (
        sg.problems.rastrigin(2),
        {"algorithm": sg.GA(10, sg.Everyone(), variation=sg.Differential(), replacement=sg.OneToOne())},
        135,
    ),
    "learners": (
        sg.Problem("", rugged, sg.Bits(16), "maximize", [LIMIT]),
        {"algorithm": sg.GA(10, scaling=sg.WindowScaling(4), penalty=sg.AdaptivePenalty(1)), "cache": True, "keep": 3},
        65,
    ),
    "islands": (
        sg.Problem("", rugged, sg.Bits(16), "maximize", [LIMIT]),
        {"algorithm": sg.Islands(sg.GA(6, sg.Tournament(2), penalty=sg.EpsilonLevels(20)), 3, every=2)},
        100,
    ),
    "pareto": (sg.Problem("", sg.Pareto(rugged, sum), sg.Bits(16)), {"algorithm": sg.GA(10)}, 55),
    "trees": (sg.Problem("", ERROR, sg.Trees(["+", "*", "/"], ["x", 1])), {"algorithm": sg.GA(10)}, 35),
    "karva": (sg.Problem("", ERROR, sg.Karva("+*/", "x", genes=2, constants=(0, 1))), {"algorithm": sg.GA(10)}, 35),
}


def study(folder, trap_block=4, objective=rugged):
    problems = [
        sg.problems.trap(20, trap_block),
        sg.problems.g08(),
        sg.problems.dejong_f4(),
        sg.Problem("own", objective, sg.Bits(20), "maximize", [LIMIT]),
    ]
    configurations = {
        "default": None,
        "textbook": sg.GA(10),
        "own": sg.GA(10, sg.Tournament(2), mutation=sg.Chance(flip_first, 0.1)),
        "random": sg.random_search,
    }
    return sg.compare(problems, configurations, 2, max_evaluations=300, tolerance=50, folder=folder)


if __name__ == "__main__":
    for name, (problem, options, stop) in RUNS.items():
        problem.solve(max_evaluations=stop, seed=1, checkpoint=Path(sys.argv[1]) / f"{name}.zip", **options)
    study(sys.argv[1])
