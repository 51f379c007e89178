"""The runs whose files are in data/. Run as a script with a folder, under a released commit, this writes them.

format_1 is from 96ae7eb; format_2, whose journal has version 3, from 4abccb7; and journal_2 from 47b9d61.
"""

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


def later_runs():
    """Those that the first release could not make."""
    noise = np.random.default_rng(0)
    plane = [sg.Real(-2, 2)] * 2
    cheap = sg.Constraint(lambda x: x[0], lower=-1, cheap=True)
    cooling = sg.GA(10, mutation=sg.Schedule(lambda generation: sg.BitFlip(0.1 / generation)))
    return {
        "order": (sg.problems.queens(12), {}, 130),
        "noisy": (sg.Problem("", lambda x: x @ x + noise.normal(), plane, noisy=True), {"algorithm": sg.GA(10)}, 100),
        "cheap": (sg.Problem("", lambda x: x @ x, plane, constraints=[cheap]), {"algorithm": sg.GA(10)}, 45),
        "schedule": (sg.Problem("", rugged, sg.Bits(16)), {"algorithm": cooling}, 45),
        "first_population": (sg.Problem("", rugged, sg.Bits(16), constraints=[LIMIT]), {"algorithm": sg.GA(10)}, 6),
    }


def half_told(**options):
    return sg.Optimizer(sg.Bits(16), "maximize", algorithm=sg.GA(10), max_evaluations=60, seed=1, **options)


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
    is_later = hasattr(sg, "Optimizer")
    for name, (problem, options, stop) in (RUNS | (later_runs() if is_later else {})).items():
        problem.solve(max_evaluations=stop, seed=1, checkpoint=Path(sys.argv[1]) / f"{name}.zip", **options)
    if is_later:
        search = half_told(checkpoint=Path(sys.argv[1]) / "half_told.zip")
        search.tell([*map(rugged, search.ask())])
        search.tell([*map(rugged, some := search.ask()[::3])], some)
    study(sys.argv[1])
