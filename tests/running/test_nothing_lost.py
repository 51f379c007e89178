"""Interruptions, bad values and other runs' files."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from support import Counted, assert_same_run

import simplega as sg

X = np.arange(1.0, 9)
TREES = sg.Trees(["+", "*"], ["x"])


def line(objective=lambda x: x**2, limit=lambda x: x):
    return sg.Problem("line", objective, sg.Integer(0, 31), "maximize", [sg.Constraint(limit, upper=20)])


@pytest.mark.parametrize(
    "first, second",
    [
        (line(), line(lambda x: -x)),
        (line(), line(limit=lambda x: x + 5)),
        (
            sg.Problem("", sg.Cases(X, X).hits(), TREES, "maximize"),
            sg.Problem("", sg.Cases(X, X).hits(2), TREES, "maximize"),
        ),
        (sg.Problem("", sg.Cases(X, X * X).error(), TREES), sg.Problem("", sg.Cases(X, X**3).error(), TREES)),
        (sg.problems.trap(20, 4), sg.problems.trap(20, 5)),
        (sg.problems.trap(20, 4, 1), sg.problems.trap(20, 4, 2)),
        (sg.problems.nk_landscape(20, 2, 0), sg.problems.nk_landscape(20, 2, 1)),
        (sg.problems.knapsack([1, 9], [5, 5], 5), sg.problems.knapsack([1, 9], [4, 5], 5)),
        (sg.problems.maxsat([[1], [2]], 2), sg.problems.maxsat([[1, 2]], 2)),
    ],
)
def test_another_problem_is_not_resumed(first, second, tmp_path):
    options = {"algorithm": sg.GA(30), "generations": 3}
    first.solve(checkpoint=tmp_path / "run", seed=1, **options)
    with pytest.raises(ValueError, match="different objective or constraint"):
        second.solve(resume=tmp_path / "run", checkpoint=tmp_path / "run", **options)
    assert_same_run(first.solve(resume=tmp_path / "run", **options), first.solve(seed=1, **options))


def test_the_check_is_a_few_calls_and_a_stochastic_function_still_resumes(tmp_path, rng):
    objective = Counted(lambda x: x**2)
    saved = line(objective).solve(generations=1, checkpoint=tmp_path / "run")
    line(objective).solve(generations=1, resume=tmp_path / "run")
    checked = objective.arguments[saved.evaluations :]
    assert checked[0] == saved.x and len(checked) == len(set(checked)) <= 7
    rough = line(lambda x: x + rng.normal())
    rough.solve(generations=1, checkpoint=tmp_path / "rough", seed=1)
    assert len(rough.solve(generations=2, resume=tmp_path / "rough").history) == 3


def interrupted_at(event, run):
    """Ctrl-C at the start of the `event`-th line that the library runs. Says whether the run was that long."""
    left = [event]

    def trace(frame, kind, argument):
        if "simplega" not in frame.f_code.co_filename:
            return None
        left[0] -= kind == "line"
        if left[0] < 0:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        run()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(None)
    return False


@pytest.mark.parametrize("options", [{}, {"cache": True, "keep": 2}], ids=str)
def test_ctrl_c_at_any_line_leaves_a_checkpoint_that_resumes_exactly(options, tmp_path):
    problem, path = sg.problems.nk_landscape(16, 2), tmp_path / "run"
    options = options | {"algorithm": sg.GA(6, improver=sg.OptimalMixing(0)), "max_evaluations": 90, "seed": 1}
    whole = problem.solve(**options)
    problem.solve(**options | {"max_evaluations": 30}, checkpoint=path)
    saved, event = path.read_bytes(), 0
    while interrupted_at(event := event + 211, lambda: problem.solve(resume=path, checkpoint=path, **options)):
        assert_same_run(problem.solve(resume=path, **options), whole)
        path.write_bytes(saved)
    assert event > 5000


def test_resuming_reads_each_saved_answer_once(tmp_path, monkeypatch):
    problem, taken = sg.problems.onemax(600), []
    problem.solve(max_evaluations=700, seed=1, checkpoint=tmp_path / "run")
    take = type(sg.load(tmp_path / "run").population).take
    kind = type(sg.load(tmp_path / "run").population)
    monkeypatch.setattr(kind, "take", lambda self, rows: taken.append(len(rows)) or take(self, rows))
    problem.solve(max_evaluations=710, resume=tmp_path / "run")
    assert sum(taken) < 5 * 700


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_sigterm_writes_the_checkpoint(tmp_path):
    code = (
        "import os, signal, sys, simplega as sg; calls = []\n"
        "def f(bits):\n"
        "    if len(calls) == 77: os.kill(os.getpid(), signal.SIGTERM)\n"
        "    calls.append(0); return bits.sum()\n"
        "sg.maximize(f, sg.Bits(30), algorithm=sg.GA(), checkpoint=sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "run"]).returncode == 128 + signal.SIGTERM
    assert (sg.load(tmp_path / "run").evaluations, os.listdir(tmp_path)) == (77, ["run"])


@pytest.mark.parametrize("bad", [None, "3", [1, 2], 10**400], ids=lambda bad: type(bad).__name__)
@pytest.mark.parametrize("culprit", ["objective", "limit"])
def test_a_bad_value_stops_the_run_at_once_and_keeps_the_rest(bad, culprit, tmp_path):
    fragile = Counted(lambda x: bad if len(fragile.arguments) == 3 else x)
    with pytest.raises(TypeError, match="returned") as caught:
        line(**{culprit: fragile}).solve(seed=1, checkpoint=tmp_path / "run")
    assert len(fragile.arguments) == 3
    assert caught.value.partial_result.evaluations == sg.load(tmp_path / "run").evaluations == 2


def test_there_is_a_partial_result_when_the_first_call_raises():
    with pytest.raises(ZeroDivisionError) as caught:
        sg.maximize(lambda x: 1 / 0, sg.Bits(3), seed=5)
    result = caught.value.partial_result
    assert (result.x, result.feasible, result.evaluations, result.seed) == (None, False, 0, 5)
    assert "nothing" in repr(result)


def test_two_runs_cannot_share_a_checkpoint(tmp_path):
    first, second = (sg.evolve(sum, sg.Bits(9), checkpoint=tmp_path / "run", overwrite=True, seed=n) for n in (1, 2))
    next(first)
    with pytest.raises(FileExistsError, match="Another run"):
        next(second)
    first.close()
    assert sg.load(tmp_path / "run").seed == 1


def test_files_stay_put_when_the_objective_changes_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    watch = sg.lab.Replay("run.html")
    sg.maximize(lambda bits: os.chdir(elsewhere) or 0, sg.Bits(3), generations=1, checkpoint="run", watch=watch)
    assert sorted(os.listdir(tmp_path)) == ["elsewhere", "run", "run.html"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and modes")
def test_a_link_and_a_private_mode_are_kept(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    sg.maximize(sum, sg.Bits(3), generations=1, checkpoint=link, overwrite=True)
    assert link.is_symlink()
    assert (sg.load(real).value, real.stat().st_mode & 0o777) == (3, 0o600)


@pytest.fixture
def full_disk(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)


def test_a_full_disk_keeps_the_earlier_file_and_is_named(tmp_path, full_disk):
    study = sg.compare(sg.problems.onemax(4), {"GA": sg.GA(4)}, 2, generations=1)
    (path := tmp_path / "earlier.html").write_text("earlier")
    for write in (study.report, study.to_csv, sg.lab.Trace().write, line().solve(generations=0).history.to_csv):
        with pytest.raises(OSError, match="No space.*earlier.html"):
            write(path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("earlier", ["earlier.html"])


def test_a_replay_that_cannot_be_written_does_not_lose_the_result(tmp_path, full_disk):
    with pytest.warns(UserWarning, match="run.html was not written"):
        assert line().solve(generations=3, seed=1, watch=sg.lab.Replay(tmp_path / "run.html")).value == 400


@pytest.mark.parametrize("film, name", [(sg.lab.Replay, "run.html"), (sg.lab.Animation, "run.gif")])
@pytest.mark.parametrize("variables", [1, 2])
def test_a_film_calls_the_users_function_only_if_asked(film, name, variables, tmp_path):
    def run(**settings):
        objective = Counted(lambda x: x.sum() if len(objective.values) < 100 else {}["never visited"])
        watch = film(tmp_path / name, **settings)
        sg.maximize(objective, [sg.Real(0, 1)] * variables, algorithm=sg.GA(), max_evaluations=100, watch=watch)
        assert watch.failure is None
        return len(objective.arguments)

    assert run() == 100
    assert run(landscape=True) == 101


def test_a_slow_repair_keeps_to_the_time_limit():
    repair = Counted(lambda x: time.sleep(0.01) or x)
    result = sg.maximize(abs, sg.Integer(0, 99), repair=repair, max_seconds=0.1)
    assert result.stop_reason == "max_seconds"
    assert 1 <= result.evaluations <= len(repair.values) <= 12


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: sg.maximize(abs, sg.Bits(3), args=(1,)), "functools.partial"),
        (lambda: sg.maximize(abs, sg.Bits(3), mutation_rate=0.1), r"GA\(mutation=BitFlip"),
        (lambda: sg.GA(mutation_rate=0.1), r"mutation=BitFlip"),
        (lambda: sg.GA(elitsm=1), "Did you mean 'elitism'"),
    ],
)
def test_a_wrong_name_gets_the_right_one(attempt, message):
    with pytest.raises(TypeError, match=message):
        attempt()
