"""Seconds for the teaching and paper tools, at a usual size and at ten times that. Each is the best of two.

python benchmarks/teaching.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import common
import numpy as np

import simplega as sg

FOLDER = Path(tempfile.mkdtemp())


def replay(scale):
    film = sg.lab.Replay(FOLDER / "run.html")
    sg.problems.michalewicz_2d().solve(algorithm=sg.GA(30), generations=50 * scale, watch=film, seed=1)


def drawn_animation(scale):
    film = sg.lab.Animation(FOLDER / "run.gif", draw=lambda x, axes: axes.imshow(x.reshape(8, 8)))
    sg.maximize(np.sum, sg.Bits(64), algorithm=sg.GA(30), generations=50 * scale, watch=film, seed=1)


def orders_in_a_list(scale):
    space = [sg.Permutation(9)] * (9 * scale)
    sg.minimize(lambda rows: sum(row[0] for row in rows), space, algorithm=sg.GA(100), generations=50, seed=1)


def programs_that_act(scale):
    def steps(program, made=[]):  # noqa: B006
        made.clear()
        program.run(step=lambda: made.append(1), both=lambda first, second: (first(), second()))
        return abs(len(made) - 20.5)

    sg.minimize(steps, sg.Trees.of_actions(step=0, both=2), algorithm=sg.GA(200 * scale), generations=10, seed=1)


def operator_on_values(scale):
    def swap(x, rng):
        one, other = rng.integers(len(x), size=2)
        x[one], x[other] = x[other], x[one]
        return x

    algorithm = sg.GA(50, mutation=sg.on_values(swap))
    sg.maximize(np.sum, [sg.Integer(0, 99)] * (500 * scale), algorithm=algorithm, generations=50, seed=1)


def solve_and_explain(scale):
    weights, limit = np.arange(1, 5 * scale + 1), sg.Constraint(np.sum, lower=1, name="total")
    options = {"constraints": limit, "max_evaluations": 500 * scale, "seed": 1}
    result = sg.minimize(lambda x: x**2 @ weights, [sg.Real(0, 1)] * len(weights), **options)
    assert sg.explain(lambda x: x**2 @ weights, result, constraints=limit).prices["total"]


def study_and_paper(scale):
    methods = {"Deb": sg.GA(30), "linear": sg.GA(30, penalty=sg.Penalty("linear"))}
    study = sg.compare([sg.problems.g08(), sg.problems.g24()], methods, 10 * scale, max_evaluations=1500)
    study.paper_table().to_latex()
    study.report(FOLDER / "report.html")


def command(*arguments):
    subprocess.check_output([sys.executable, "-m", "simplega", *arguments], stderr=subprocess.STDOUT)


if __name__ == "__main__":
    common.header("job", "usual", "ten times")
    jobs = (
        replay,
        drawn_animation,
        orders_in_a_list,
        programs_that_act,
        operator_on_values,
        solve_and_explain,
        study_and_paper,
    )
    for job in jobs:
        common.row(job.__name__.replace("_", " "), *(common.best_time(job, scale, repeats=2) for scale in (1, 10)))
    for arguments in (["course", FOLDER / "labs"], ["live", "--site", FOLDER / "site"]):
        common.row(f"simplega {arguments[0]}", common.best_time(command, *arguments, repeats=2), "")
