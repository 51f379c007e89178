import os
import signal
import subprocess
import sys
import time

import joblib
import numpy as np
import pytest
from support import assert_same_run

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
