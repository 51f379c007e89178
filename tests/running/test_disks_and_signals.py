"""What was paid for is kept, whatever ends the process or troubles the disk."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import filelock
import pytest
from support import assert_same_run

import simplega as sg
from simplega.study.journal import Journal

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
ENDING = """
import os, signal, sys, time, simplega as sg
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Under nohup it would be ignored.
calls = []
def f(x):
    if len(calls) == 150:
        {ending}
    calls.append(time.sleep({seconds}))
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()
sg.minimize(f, [sg.Real(-2, 2)] * 10, max_evaluations=400, seed=1, checkpoint=sys.argv[1], {options})
"""


def ended(path, ending, options="", seconds=0):
    script = ENDING.format(ending=ending, options=options, seconds=seconds)
    return subprocess.run([sys.executable, "-c", script, path], timeout=120).returncode


@pytest.mark.parametrize("algorithm", ["None", "sg.GA(400)"])
def test_a_killed_run_has_written_inside_its_generation(algorithm, tmp_path):
    ended(tmp_path / "run", "os._exit(1)", f"checkpoint_seconds=0, algorithm={algorithm}")
    assert sg.load(tmp_path / "run").evaluations == 150


def test_writing_goes_by_the_clock(tmp_path, monkeypatch):
    now, held = [0.0], []

    def slow(bits):
        now[0] += 0.1
        held.append(sg.load(tmp_path / "run").evaluations if now[0] > 0.15 else 0)
        return bits.sum()

    monkeypatch.setattr("time.time", lambda: 1.7e9 + now[0])
    sg.maximize(slow, sg.Bits(20), algorithm=sg.GA(100), generations=0, checkpoint=tmp_path / "run")
    assert all(calls - saved <= 11 for calls, saved in enumerate(held)) and len(set(held)) <= 12


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_closing_the_terminal_or_ending_the_job_writes_the_checkpoint(name, tmp_path):
    code = ended(tmp_path / "run", f"os.kill(os.getpid(), signal.{name})", "catch=True")
    assert (code, sg.load(tmp_path / "run").evaluations) == (128 + getattr(signal, name), 150)
    assert os.listdir(tmp_path) == ["run"]


@posix
@pytest.mark.parametrize("solver, status", [("os.kill(os.getpid(), signal.SIGTERM)", 15), ("sys.exit(3)", 3 << 8)])
def test_a_forked_solver_ends_as_usual_and_leaves_the_checkpoint_alone(solver, status, tmp_path):
    ending = f"(pid := os.fork()) or {solver}; assert os.waitpid(pid, 0)[1] == {status}; os.stat(sys.argv[1] + '.lock')"
    assert ended(tmp_path / "run", ending) == 0
    assert sg.load(tmp_path / "run").evaluations == 400


def failing(monkeypatch, owner, name, error, times):
    real, left = getattr(owner, name), [times]

    def troubled(*arguments, **named):
        left[0] -= 1
        if left[0] >= 0:
            raise error
        return real(*arguments, **named)

    monkeypatch.setattr(owner, name, troubled)


TROUBLES = {
    "a scanner holds the file": (os, "replace", PermissionError(errno.EACCES, "in use"), 2),
    "a scanner holds the lock": (filelock.FileLock, "_acquire", PermissionError(errno.EACCES, "in use"), 1),
    "no modes": (os, "chmod", PermissionError(errno.EPERM, "not permitted"), 10**9),
    "no fsync": (os, "fsync", OSError(errno.EINVAL, "invalid"), 10**9),
    "no locks": (filelock.FileLock, "_acquire", OSError(errno.ENOLCK, "no locks"), 10**9),
    "no flock": (filelock.FileLock, "_acquire", NotImplementedError(), 10**9),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_run_survives_a_troubled_drive(trouble, tmp_path, monkeypatch):
    failing(monkeypatch, *TROUBLES[trouble])
    options = {"algorithm": sg.GA(4), "generations": 2, "checkpoint": tmp_path / "run", "overwrite": True}
    assert_same_run(sg.maximize(sum, sg.Bits(9), **options), sg.load(tmp_path / "run"))
    search = sg.Optimizer(sg.Bits(9), "maximize", **options)
    search.tell([*map(sum, search.ask())])
    assert (sg.load(tmp_path / "run").evaluations, os.listdir(tmp_path)) == (4, ["run"])


@pytest.mark.parametrize("times", [1, 4])
def test_a_refused_read_is_not_taken_for_another_runs_writing(times, tmp_path, monkeypatch):
    failing(monkeypatch, Path, "read_bytes", PermissionError(errno.EACCES, "in use"), times)
    search = sg.Optimizer(sg.Bits(9), "maximize", algorithm=sg.GA(4), checkpoint=tmp_path / "run")
    search.tell([*map(sum, search.ask())])
    assert sg.load(tmp_path / "run").evaluations == 4


def test_a_sync_client_may_touch_or_replace_the_file(tmp_path):
    search = sg.Optimizer(sg.Bits(9), "maximize", algorithm=sg.GA(4), checkpoint=(path := tmp_path / "run"))
    (tmp_path / "copy").write_bytes(path.read_bytes())
    os.replace(tmp_path / "copy", path)
    os.utime(path, (1, 1))
    search.tell([*map(sum, search.ask())])
    assert sg.load(path).evaluations == 4


def test_a_study_that_cannot_save_says_so_and_catches_up(tmp_path, monkeypatch):
    monkeypatch.setattr("simplega.support.files.PAUSES", ())
    failing(monkeypatch, Journal, "_write", OSError("busy"), 2)
    with pytest.warns(UserWarning, match="could not be saved"):
        study = sg.compare(sg.problems.onemax(9), {"GA": sg.GA(4)}, 4, generations=1, folder=tmp_path)
    assert len(study.records) == len((tmp_path / "runs.jsonl").read_text().splitlines()) == 4
