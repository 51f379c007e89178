"""A worker solves the problem that the user has in this process, is timed on the call alone, and ends with its run."""

import importlib
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from support import assert_same_run

import simplega as sg

OPTIONS = {"algorithm": sg.GA(10), "generations": 2, "seed": 1}
MODULE = """
import functools, threading, numpy as np
LOAD, rng, lock = 1, np.random.default_rng(0), threading.Lock()
class Material:
    density = 1
@functools.cache
def centre(): return rng.uniform(-1, 1)
@functools.cache
def load_at(x): return LOAD
def plain(x): return (x - LOAD * Material.density) ** 2
def drawn(x): return (x - centre()) ** 2
def cached(x): return (x - load_at(x)) ** 2
def locked(x):
    with lock: return plain(x)
"""


@pytest.fixture
def beam(tmp_path, monkeypatch):
    (tmp_path / "beam.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("beam")
    del sys.modules["beam"]


@pytest.mark.parametrize("options", [{"n_jobs": 2}, {"timeout": 60}], ids=str)
def test_a_worker_sees_what_was_set_in_a_module(beam, options):
    beam.LOAD, beam.Material.density = 4, 2

    def everything(x):
        return beam.plain(x) + beam.drawn(x) + beam.cached(x) + beam.locked(x)

    at_home = sg.minimize(everything, sg.Real(0, 9), **OPTIONS)
    assert_same_run(sg.minimize(everything, sg.Real(0, 9), **OPTIONS, **options), at_home)


def test_noise_that_repeats_in_every_worker_is_refused(beam, tmp_path):
    (tmp_path / "seeded.py").write_text(MODULE)

    def measure(x):
        import seeded

        return x + seeded.rng.normal()

    with pytest.raises(ValueError, match="very same noisy measurements"):
        sg.minimize(measure, sg.Real(0, 1), noisy=True, n_jobs=2, max_evaluations=500)
    assert sg.minimize(abs, sg.Real(0, 1), noisy=True, n_jobs=2, max_evaluations=100).evaluations == 100


def test_neither_sending_nor_importing_is_timed(beam, tmp_path):
    (tmp_path / "heavy.py").write_text("import time; time.sleep(1)")
    table = np.ones(5_000_000)

    def objective(x):
        import heavy  # noqa: F401

        return x * table[0]

    assert sg.maximize(objective, sg.Integer(0, 31), timeout=0.5, **OPTIONS).failures == 0


@pytest.mark.parametrize("options", [{"timeout": 60}, {"catch": True}, {"catch": True, "n_jobs": 2}], ids=str)
def test_an_exit_is_a_failed_call(options):
    result = sg.maximize(lambda x: sys.exit("no licence") if x > 20 else x, sg.Integer(0, 31), **OPTIONS, **options)
    assert result.value <= 20 and result.first_failure.startswith("SystemExit: no licence")


def is_alive(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().split()[2] != "Z"
    except OSError:
        return False


def within(seconds, condition):
    end = time.time() + seconds
    while not condition() and time.time() < end:
        time.sleep(0.02)
    return condition()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_workers_end_with_a_run_that_finishes():
    assert not is_alive(sg.maximize(lambda x: os.getpid(), sg.Bits(4), n_jobs=2, **OPTIONS).value)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_what_has_come_back_is_kept_and_no_solver_outlives_the_run(ending, tmp_path):
    code = (
        "import os, signal, subprocess, sys, time, simplega as sg\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def f(x):\n"
        "    if x >= 20:\n"
        "        solver = subprocess.Popen(['sleep', '600'])\n"
        "        open(f'{os.getpid()}.pid', 'w'); open(f'{solver.pid}.pid', 'w'); solver.wait()\n"
        "    return time.sleep(0.06) or x\n"
        "sg.maximize(f, sg.Integer(0, 99), algorithm=sg.GA(100), initial=range(100), n_jobs=2, checkpoint='run',"
        " checkpoint_seconds=60 * (sys.argv[1] == 'SIGINT'))"
    )
    run = subprocess.Popen([sys.executable, "-c", code, ending], cwd=tmp_path, stderr=subprocess.DEVNULL)
    assert within(60, lambda: len(list(tmp_path.glob("*.pid"))) == 4)
    time.sleep(0.2)
    run.send_signal(getattr(signal, ending))
    run.wait(60)
    assert sg.load(tmp_path / "run").evaluations == 20
    assert within(10, lambda: not any(is_alive(each.stem) for each in tmp_path.glob("*.pid")))
