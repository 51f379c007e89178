import os
import random
import signal
import subprocess
import sys
import time

import joblib
import numpy as np
import pytest
from support import Counted, assert_same_run

import simplega as sg

OPTIONS = {"algorithm": sg.GA(40), "generations": 3, "seed": 1}


def test_a_lambda_runs_in_two_other_processes_and_changes_nothing():
    assert sg.maximize(lambda x: os.getpid(), sg.Bits(4), n_jobs=2, **OPTIONS).value != os.getpid()
    weights = np.arange(12)
    assert_same_run(*(sg.maximize(lambda bits: bits @ weights, sg.Bits(12), n_jobs=jobs, **OPTIONS) for jobs in (1, 2)))


def test_a_workers_error_keeps_its_type_its_traceback_and_the_best():
    with pytest.raises(ZeroDivisionError) as caught:
        sg.maximize(lambda x: 1 / x, sg.Integer(0, 3), n_jobs=2, initial=[2] * 39 + [0], **OPTIONS)
    assert "in <lambda>" in str(caught.value.__cause__)
    assert (caught.value.partial_result.value, caught.value.partial_result.evaluations) == (0.5, 39)


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_with_workers(tmp_path):
    code = (
        "import signal, sys, time, simplega as sg; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sg.maximize(lambda x: time.sleep(0.002) or sum(x), sg.Bits(12), algorithm=sg.GA(40), "
        "generations=10**6, seed=1, n_jobs=2, checkpoint=sys.argv[1])"
    )
    process = subprocess.Popen(
        [sys.executable, "-c", code, path := tmp_path / "run"],
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
    )
    while not path.exists() and process.poll() is None:
        time.sleep(0.02)
    time.sleep(0.2)
    os.killpg(process.pid, signal.SIGINT)
    assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
    options = OPTIONS | {"generations": len(sg.load(path).history) + 2}
    assert (
        sg.maximize(sum, sg.Bits(12), resume=path, **options).population.bits
        == sg.maximize(sum, sg.Bits(12), **options).population.bits
    )


def test_a_dask_cluster_survives_a_lost_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    marker, home = tmp_path / "died", os.getpid()

    def mortal(bits):
        if os.getpid() != home and not marker.exists():
            marker.touch()
            os._exit(1)
        return bits.sum()

    problem, configurations = (sg.Problem("ones", lambda bits: bits.sum(), sg.Bits(12), "maximize"), {"GA": sg.GA(10)})
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    )
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        remote = sg.maximize(mortal, sg.Bits(12), n_jobs=-1, **OPTIONS)
        study = sg.compare(problem, configurations, 4, generations=3, n_jobs=-1)
    assert marker.exists()
    assert_same_run(remote, sg.maximize(mortal, sg.Bits(12), **OPTIONS))
    assert study.runs()["chromosome"] == sg.compare(problem, configurations, 4, generations=3).runs()["chromosome"]


@pytest.mark.parametrize(
    "topology, expected",
    [("ring", [[3, 2, 11], [7, 6, 3], [11, 10, 7]]), ("full", [[3, 11, 7], [7, 3, 11], [11, 7, 3]])],
)
def test_the_best_migrate_and_the_worst_make_room(topology, expected):
    islands = sg.Islands(sg.GA(3, sg.Everyone(), variation=[]), count=3, every=2, topology=topology)
    first = [1, 2, 3, 5, 6, 7, 9, 10, 11]
    _, before, after = sg.evolve(lambda x: x, sg.Integer(0, 15), algorithm=islands, initial=first, generations=2)
    assert sorted(before.population.x) == first and np.reshape(after.population.x, (3, 3)).tolist() == expected


@pytest.mark.parametrize("owned", [np.random.default_rng(0), np.random.RandomState(0), random.Random(0)], ids=type)
def test_workers_draw_fresh_noise_and_a_seed_repeats_it(owned):
    def measurements():
        run = sg.evolve(lambda bits: owned.random(), sg.Bits(4), n_jobs=2, noisy=True, **OPTIONS)
        return np.concatenate([generation.population.objective for generation in run]).tolist()

    first = measurements()
    assert len(set(first)) == 160
    assert measurements() == first


def test_a_generator_at_the_top_of_a_module_is_fresh_too(tmp_path):
    (tmp_path / "simulator.py").write_text(
        "import numpy\nrng = numpy.random.default_rng(0)\ndef f(x): return rng.random()"
    )
    code = (
        "import simplega as sg, simulator, time\n"
        "run = sg.evolve(lambda x: time.sleep(0.003) or simulator.f(x), sg.Bits(4), algorithm=sg.GA(), n_jobs=2, "
        "generations=5, noisy=True)\n"
        "print(len({value for generation in run for value in generation.population.objective}))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "300\n"


def test_each_seed_of_a_study_has_its_own_noise():
    noise = np.random.default_rng(0)
    problem = sg.Problem("noise", lambda bits: noise.random(), sg.Bits(4), noisy=True)
    assert len(set(sg.compare(problem, {"GA": sg.GA(4)}, 6, generations=1, n_jobs=2).runs()["value"])) == 6


def test_an_exception_with_two_arguments_arrives_whole():
    class Failure(Exception):
        def __init__(self, code, detail):
            super().__init__(f"code {code}: {detail}")
            self.code = code

    def fail(bits):
        raise Failure(7, "no mesh")

    with pytest.raises(Failure, match="code 7: no mesh") as caught:
        sg.maximize(fail, sg.Bits(4), n_jobs=2, **OPTIONS)
    assert caught.value.code == 7


def test_what_another_worker_finished_is_not_paid_for_again(tmp_path):
    options = OPTIONS | {"initial": [2, 0] + [2] * 38, "checkpoint": tmp_path / "run"}
    with pytest.raises(ZeroDivisionError):
        sg.maximize(lambda x: time.sleep(x / 10) or 1 / x, sg.Integer(0, 3), n_jobs=2, **options)
    mended = Counted(lambda x: 1 / x if x else 0)
    result = sg.maximize(mended, sg.Integer(0, 3), resume=tmp_path / "run", **options)
    assert (result.evaluations, len(mended.values)) == (160, 1 + 159)


def test_batches_do_not_pile_up_in_shared_memory(tmp_path):
    with joblib.parallel_config(temp_folder=str(tmp_path)):
        for _ in sg.evolve(lambda bits: bits[0], sg.Bits(60_000), n_jobs=2, **OPTIONS):
            assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_run_that_kills_its_worker_is_recorded_by_seed(tmp_path):
    space, algorithm = sg.Integer(0, 10**6), sg.GA(2)
    fatal = sg.maximize(abs, space, algorithm=algorithm, generations=0, seed=2).x
    problem = sg.Problem("mortal", lambda x: os._exit(1) if x == fatal else x, space)
    study = sg.compare(problem, {"GA": algorithm}, 6, generations=0, n_jobs=2, folder=tmp_path)
    assert [(record.seed, "died" in record.error) for record in study.records if record.error] == [(2, True)]
    assert len(study.records) == 6


def test_a_study_under_the_multiprocessing_back_end():
    arguments = (sg.problems.onemax(12), {"GA": sg.GA(10)}, 4)
    with joblib.parallel_config(backend="multiprocessing"):
        study = sg.compare(*arguments, generations=2, n_jobs=2)
    assert study.runs()["chromosome"] == sg.compare(*arguments, generations=2).runs()["chromosome"]
