"""A worker solves the problem that the user has in this process, is timed on the call alone, and ends with its run."""

import importlib
import multiprocessing
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import joblib
import numpy as np
import pytest
from support import assert_same_run

import simplega as sg

OPTIONS = {"algorithm": sg.GA(10), "generations": 2, "seed": 1}
MODULE = """
import dataclasses, enum, functools, multiprocessing, sqlite3, threading, numpy as np
import config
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
@dataclasses.dataclass
class Settings: load: float = 1
class Simulator:
    guard = threading.RLock()
    def __init__(self): self.load, self.lock = 1, threading.Lock()
    @functools.lru_cache(8, typed=True)
    def drift(self, n, scale=1): return scale * rng.random()
class Metal(enum.Enum): TIN, GOLD = 1, 2
class MeshError(Exception): pass
CFG, SIM, DB = Settings(), Simulator(), {"main": sqlite3.connect(":memory:"), "load": 1}
@functools.cache
def price(metal, x):
    if x > 7: raise MeshError
    return (metal is Metal.GOLD) + CFG.load * config.LOAD * x
@functools.singledispatch
def double(x): return 0
@double.register
def _(x: int): return 2 * x * LOAD
def held(x):
    with SIM.lock, SIM.guard: return SIM.load * double(x) + SIM.drift(1, scale=2) + SIM.drift(2)
def stored(x): return DB["main"].execute("select ?", [x * DB["load"]]).fetchone()[0]
def spread(x):
    with multiprocessing.Pool(1) as pool: return pool.map(plain, [x])[0]
"""


@pytest.fixture
def beam(tmp_path, monkeypatch):
    (tmp_path / "beam.py").write_text(MODULE)
    (tmp_path / "config.py").write_text("LOAD = 1")
    monkeypatch.syspath_prepend(tmp_path)
    yield (module := importlib.import_module("beam"))
    module.DB["main"].close()
    del sys.modules["beam"], sys.modules["config"]


@pytest.mark.parametrize("options", [{"n_jobs": 2}, {"timeout": 60}], ids=str)
def test_a_worker_sees_what_was_set_in_a_module(beam, options):
    beam.LOAD, beam.Material.density = 4, 2

    def everything(x):
        return beam.plain(x) + beam.drawn(x) + beam.cached(x) + beam.locked(x)

    at_home = sg.minimize(everything, sg.Real(0, 9), **OPTIONS)
    assert_same_run(sg.minimize(everything, sg.Real(0, 9), **OPTIONS, **options), at_home)


def test_caches_locks_and_connections_hide_no_setting_and_double_no_class(beam):
    beam.LOAD = beam.CFG.load = beam.config.LOAD = beam.SIM.load = beam.DB["load"] = 4
    beam.held(0)
    price, held, stored = beam.price, beam.held, beam.stored

    def everything(metal, x):
        return price(metal, x) + held(x) + stored(x)

    space = {"metal": sg.Choice([*beam.Metal]), "x": sg.Integer(0, 9)}
    away, at_home = (sg.maximize(everything, space, catch=beam.MeshError, n_jobs=jobs, **OPTIONS) for jobs in (2, 1))
    assert_same_run(away, at_home)
    assert away.failures == at_home.failures > 0


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("is_called", [False, True])
def test_what_a_cached_function_draws_is_the_same_everywhere(beam, is_called, noisy):
    if is_called:
        beam.centre()
    centre, rng = beam.centre, beam.rng
    run = sg.evolve(lambda x: centre() + 9 * noisy * rng.integers(10**6), sg.Bits(9), noisy=noisy, n_jobs=2, **OPTIONS)
    values = np.concatenate([each.population.objective for each in run])
    assert values % 9 == pytest.approx(centre() % 9) and len(set(values)) == (30 if noisy else 1)


@pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="forks")
def test_a_module_that_is_imported_after_all_has_the_senders_values(beam):
    beam.LOAD = beam.config.LOAD = 4
    spread = beam.spread

    def objective(x):
        import config

        return spread(x) + config.LOAD

    result = sg.minimize(objective, sg.Integer(0, 7), timeout=60, **OPTIONS)
    assert (result.x, result.value, result.failures) == (4, 4, 0)


@pytest.mark.parametrize("backend", ["loky", "dask"])
def test_a_worker_needs_a_modules_file_only_for_what_cannot_be_copied(beam, backend, tmp_path):
    (tmp_path / "beam.py").unlink()
    beam.LOAD = 4
    with ExitStack() as exits:
        if backend == "dask":
            cluster = {"n_workers": 2, "host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
            exits.enter_context(pytest.importorskip("distributed").Client(**cluster))
        exits.enter_context(joblib.parallel_config(backend=backend))
        assert sg.minimize(beam.cached, sg.Integer(0, 7), n_jobs=2, **OPTIONS).x == 4
        with pytest.raises(TypeError, match="Connection in beam cannot be copied"):
            sg.minimize(beam.stored, sg.Integer(0, 7), n_jobs=2, **OPTIONS)


def test_a_connection_that_an_import_does_not_make_is_refused(beam):
    with (
        closing(sqlite3.connect(":memory:")) as beam.DB["other"],
        pytest.raises(TypeError, match="inside the function"),
    ):
        sg.minimize(beam.stored, sg.Integer(0, 7), n_jobs=2, **OPTIONS)


def test_what_a_worker_wrote_reaches_its_file(tmp_path):
    (tmp_path / "logged.py").write_text("log = open('log.txt', 'a')\ndef f(x): return log.write('call\\n')")
    code = "import simplega as sg; from logged import f; sg.maximize(f, sg.Bits(9), max_evaluations=200, timeout=60)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert (tmp_path / "log.txt").read_text() == "call\n" * 200


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_solver_cannot_stop_the_clock(beam, tmp_path):
    (tmp_path / "endless.py").write_text("import time; time.sleep(5)")

    def objective(x):
        if x and not os.fork():
            import endless  # noqa: F401

            os._exit(0)
        return x and os.wait()[1]

    options = {"algorithm": sg.GA(2), "initial": [0, 1], "generations": 0}
    assert sg.maximize(objective, sg.Integer(0, 1), timeout=0.5, **options).failures == 1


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
    (tmp_path / "heavier.py").write_text("import time; time.sleep(1)")
    table = np.ones(5_000_000)

    def objective(x):
        import heavy  # noqa: F401

        importlib.import_module("heavier")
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
    worker = sg.maximize(lambda x: os.getpid(), sg.Bits(4), n_jobs=2, **OPTIONS).value
    assert within(2, lambda: not is_alive(worker))  # A signal takes a moment to act.


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_a_call_that_holds_the_gil_ends_with_the_run(ending, tmp_path):
    code = (
        "import os, simplega as sg\n"
        "sg.maximize(lambda x: open(f'{os.getpid()}.pid', 'w') and sum(range(10**10)), sg.Bits(9), timeout=600)"
    )
    run = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.DEVNULL)
    assert within(60, lambda: any(tmp_path.glob("*.pid")))
    run.send_signal(getattr(signal, ending))
    run.wait(60)
    assert within(5, lambda: not any(is_alive(each.stem) for each in tmp_path.glob("*.pid")))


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
