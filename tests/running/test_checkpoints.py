import json
import os
import subprocess
import sys
import time
import zipfile
from dataclasses import dataclass

import numpy as np
import pytest
from support import DATA, assert_same_run, regression_cases

import simplega as sg

SCRIPT = """
import sys, time, simplega as sg
problem = sg.problems.g11()
def slow(x):
    time.sleep(0.002)
    return problem.objective(x)
sg.minimize(slow, problem.space, **problem.options, generations=150, seed=1,
            checkpoint=sys.argv[1], checkpoint_seconds=0, resume=sys.argv[2] or None)
"""


def onemax(**options):
    return sg.problems.onemax(30).solve(**{"algorithm": sg.GA(), "generations": 5, "seed": 1} | options)


def test_a_run_killed_at_random_moments_ends_as_the_unbroken_one(tmp_path, rng):
    path = tmp_path / "run"
    for _ in range(4):
        before = path.stat().st_mtime_ns if path.exists() else None
        process = subprocess.Popen([sys.executable, "-c", SCRIPT, path, path if before else ""])
        while process.poll() is None and (not path.exists() or path.stat().st_mtime_ns == before):
            time.sleep(0.005)
        time.sleep(rng.uniform(0, 0.05))
        process.kill()
        process.wait()
        assert sg.load(path).evaluations
    problem = sg.problems.g11()
    assert_same_run(problem.solve(generations=150, resume=path), problem.solve(generations=150, seed=1))


@pytest.mark.parametrize("failure", [KeyboardInterrupt, RuntimeError])
@pytest.mark.parametrize("calls", [20, 100, 777])
def test_an_interrupted_run_loses_no_evaluation(failure, calls, tmp_path):
    made = []

    def fragile(bits):
        made.append(None)
        if len(made) == calls + 1:
            raise failure
        return sg.problems.trap(20, 4).objective(bits)

    options = {"max_evaluations": 2000, "seed": 1}
    with pytest.raises(failure):
        sg.maximize(fragile, sg.Bits(20), checkpoint=tmp_path / "run", **options)
    resumed = sg.maximize(fragile, sg.Bits(20), resume=tmp_path / "run", **options)
    assert 2 <= len(made) - 2000 <= 8  # The call that failed, and those that check the function on resuming.
    assert_same_run(resumed, sg.maximize(fragile, sg.Bits(20), **options))


def test_stop_rules_count_from_the_first_start(tmp_path):
    first = onemax(checkpoint=tmp_path / "run")
    assert_same_run(onemax(resume=tmp_path / "run"), first)
    assert_same_run(onemax(resume=tmp_path / "run", checkpoint=tmp_path / "run", generations=9), onemax(generations=9))
    assert (
        onemax(resume=tmp_path / "run", generations=None, max_seconds=sg.load(tmp_path / "run").seconds).evaluations
        == 500
    )


@pytest.mark.parametrize(
    "objective, space",
    [
        (lambda n, kind: n, {"n": sg.Integer(0, 2**80), "kind": sg.Choice([len, "b"])}),
        (
            regression_cases().error(),
            sg.Trees(["+", "/", "<", "IF", sg.Primitive("own", np.hypot, 2)], ["a", "b", 2], (0, 1), returns=float),
        ),
        (regression_cases().error(), sg.Karva("+*S", "ab", genes=2, constants=lambda rng: rng.normal())),
    ],
    ids=["numbers", "trees", "karva"],
)
def test_a_file_opens_and_plots_without_the_users_code(objective, space, tmp_path):
    result = sg.minimize(objective, space, generations=2, seed=1, checkpoint=tmp_path / "run")
    assert_same_run(loaded := sg.load(tmp_path / "run"), result)
    assert sg.plots.convergence(loaded).lines[1].get_ydata().tolist() == result.history.best.tolist()
    assert all(name == "run.json" or name.endswith(".npy") for name in zipfile.ZipFile(tmp_path / "run").namelist())


def test_the_sample_of_format_1_opens_and_resumes():
    loaded = sg.load(DATA / "format_1/x_squared.zip")
    assert (loaded.evaluations, len(loaded.history), len(loaded.population), loaded.stop_reason) == (
        25,
        3,
        10,
        "max_evaluations",
    )
    assert loaded.value == loaded.x**2 and loaded.constraints == {"limit": loaded.x}
    options = {
        "algorithm": sg.GA(10),
        "constraints": sg.Constraint(lambda x: x, upper=20, name="limit"),
        "max_evaluations": 300,
    }
    resumed = sg.maximize(lambda x: x**2, sg.Integer(0, 31), resume=DATA / "format_1/x_squared.zip", **options)
    assert resumed.evaluations == 300 and resumed.history[:2] == loaded.history[:2]


def test_another_runs_file_is_not_overwritten_unasked(tmp_path):
    onemax(checkpoint=tmp_path / "run")
    with pytest.raises(FileExistsError, match="overwrite"):
        onemax(checkpoint=tmp_path / "run", seed=2)
    assert sg.load(tmp_path / "run").seed == 1
    onemax(checkpoint=tmp_path / "run", seed=2, overwrite=True)
    assert sg.load(tmp_path / "run").seed == 2


def test_a_different_run_is_refused(tmp_path):
    onemax(checkpoint=(path := tmp_path / "run"))
    for what, options in {
        "algorithm": {"algorithm": sg.GA(elitism=1)},
        "seed": {"seed": 2},
        "set of constraints": {"constraints": sg.Constraint(sum, upper=3)},
    }.items():
        with pytest.raises(ValueError, match=f"different {what}"):
            onemax(resume=path, **options)
    with pytest.raises(ValueError, match="different space"):
        sg.maximize(sum, sg.Bits(31), algorithm=sg.GA(), resume=path)


def test_a_newer_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "run", "w") as archive:
        archive.writestr("run.json", json.dumps({"format": "simplega run", "version": 99}))
    with pytest.raises(ValueError, match="Upgrade"):
        sg.load(tmp_path / "run")


def test_a_failing_write_keeps_the_old_file_and_the_best(tmp_path, monkeypatch):
    first = onemax(checkpoint=(path := tmp_path / "run"))

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.warns(UserWarning, match="could not be saved.*No space") as said:
        result = onemax(resume=path, checkpoint=path, generations=20)
    assert_same_run(result, onemax(generations=20))
    assert len(said) == 1 and os.listdir(tmp_path) == ["run"]
    assert_same_run(sg.load(path), first)


@dataclass(frozen=True)
class Counting(sg.Operator):
    """Flips a bit that moves along by one each generation."""

    def draw(self, genomes, run):
        run.memory["turns"] = run.memory.get("turns", 0) + 1
        return run.memory["turns"] % run.space.length

    def apply(self, genomes, choices, space):
        genomes[:, choices] ^= 1
        return genomes


def test_a_users_operator_resumes_with_its_memory(tmp_path):
    options = {"algorithm": sg.GA(6, mutation=Counting()), "seed": 1}
    sg.maximize(sum, sg.Bits(20), generations=3, checkpoint=tmp_path / "run", **options)
    resumed = sg.maximize(sum, sg.Bits(20), generations=8, resume=tmp_path / "run", **options)
    assert_same_run(resumed, sg.maximize(sum, sg.Bits(20), generations=8, **options))


@pytest.mark.parametrize("name", ["checkpoint", "resume"])
def test_true_is_not_taken_for_the_file_with_number_one(name):
    with pytest.raises(TypeError, match="name of a file"):
        sg.maximize(sum, sg.Bits(4), **{name: True})


def test_a_run_in_which_a_cheap_constraint_turns_all_away_is_saved(tmp_path):
    options = {"constraints": sg.Constraint(sum, lower=30, cheap=True), "algorithm": sg.GA(6), "seed": 1}
    assert sg.maximize(sum, sg.Bits(30), generations=2, checkpoint=tmp_path / "run", **options).evaluations == 0
    assert sg.load(tmp_path / "run").evaluations == 0
    resumed = sg.maximize(sum, sg.Bits(30), generations=5, resume=tmp_path / "run", **options)
    assert_same_run(resumed, sg.maximize(sum, sg.Bits(30), generations=5, **options))
