"""One call for the objective and the constraints; failures; cheap constraints; and asking and telling."""

import gc
import os
import pickle
import sqlite3
import subprocess
import sys
import threading
import time
import warnings
from collections import namedtuple

import numpy as np
import pandas
import pytest
from support import Counted, assert_same_run

import simplega as sg

SPACE = [sg.Real(0.1, 5)] * 2
LIMITS = [sg.Constraint("stress", upper=2), sg.Constraint("sag", upper=[1, 9])]


def simulate(x):
    width, height = x.T
    return {
        "objective": width * height,
        "stress": 6 / (width * height**2),
        "sag": np.array([1 / width, height]).T,
        "log": "fine",
    }


@pytest.mark.parametrize("vectorized", [False, True])
def test_one_call_gives_the_run_of_separate_functions(vectorized):
    options = {"max_evaluations": 200, "seed": 1, "vectorized": vectorized}
    apart = [sg.Constraint(lambda x, key=each.fn: simulate(x)[key], upper=each.upper, name=each.fn) for each in LIMITS]
    counted = Counted(lambda x: {key: value for key, value in simulate(x).items() if key != "log"})
    result = sg.minimize(counted, SPACE, constraints=LIMITS, **options)
    assert_same_run(result, sg.minimize(lambda x: simulate(x)["objective"], SPACE, constraints=apart, **options))
    assert np.size(counted.arguments if not vectorized else np.concatenate(counted.arguments)) == 2 * 200
    assert result.value == pytest.approx(3**0.5, rel=1e-6)  # By hand: a width of 1, and the stress at its limit.


def test_a_dict_needs_no_constraint_and_may_hold_several_objectives():
    assert sg.minimize(simulate, SPACE, max_evaluations=200, seed=1).value == pytest.approx(0.01)
    both = sg.Pareto(lambda x: {"objective": (x, -x), "size": x} if x > 2 else np.nan)
    result = sg.minimize(both, sg.Integer(0, 9), constraints=sg.Constraint("size", upper=5), seed=1)
    assert sorted(each.x for each in result.front) == [3, 4, 5]


@pytest.mark.parametrize(
    "returned, message",
    [
        ((1, 2), "return a dict"),
        ({"objective": 1, "Stress": 2}, "Did you mean 'Stress'"),
        ({"stress": 2}, "'objective'"),
        ({"objective": 1, "stress": "high"}, "real number"),
    ],
)
def test_a_wrong_return_is_explained_and_never_caught(returned, message):
    with pytest.raises(TypeError, match=message):
        sg.minimize(lambda x: returned, SPACE, constraints=LIMITS[0], catch=True)


def fragile(x):
    if np.any(x.T[0] > 4):
        raise OSError("no mesh")
    return simulate(x)


@pytest.mark.parametrize("options", [{}, {"n_jobs": 2}, {"vectorized": True}], ids=str)
def test_a_caught_failure_is_as_a_nan(options, tmp_path):
    common = {"constraints": LIMITS, "algorithm": sg.GA(20), "generations": 3, "seed": 1}
    marked = Counted(lambda x: np.nan if x[0] > 4 else simulate(x))
    result = sg.minimize(fragile, SPACE, catch=OSError, checkpoint=tmp_path / "run", **common, **options)
    assert_same_run(result, sg.minimize(marked, SPACE, **common))
    assert result.failures == sum(x[0] > 4 for x in marked.arguments) == sg.load(tmp_path / "run").failures > 0
    assert result.first_failure.startswith("OSError: no mesh (at x = [4.") and "no mesh" in repr(result)


def test_a_crashed_run_can_be_resumed_past_the_crash(tmp_path):
    options = {"constraints": LIMITS, "max_evaluations": 150, "seed": 2, "checkpoint": tmp_path / "run"}
    with pytest.raises(OSError, match="no mesh"):
        sg.minimize(fragile, SPACE, catch=ValueError, **options)
    resumed = sg.minimize(fragile, SPACE, catch=True, resume=tmp_path / "run", **options)
    assert_same_run(resumed, sg.minimize(fragile, SPACE, catch=True, **options | {"checkpoint": None}))
    with pytest.raises(ValueError, match="first failure: ZeroDivisionError"):
        sg.minimize(lambda x: 1 / 0, SPACE, catch=True, max_evaluations=30)


def test_a_call_that_hangs_or_dies_counts_as_undefined():
    def moody(x):
        time.sleep(600 * (x == 7))
        return os._exit(1) if x == 6 else x

    result = sg.maximize(
        moody, sg.Integer(0, 7), algorithm=sg.GA(5), initial=[7, 1, 6, 5, 2], generations=0, timeout=2, n_jobs=2
    )
    assert (result.x, result.failures, result.evaluations) == (
        5,
        2,
        5,
    ) and "within 2 s (at x = 7)" in result.first_failure


@pytest.mark.parametrize("algorithm", [None, sg.GA(30, sg.Tournament(), elitism=1)], ids=["default", "GA"])
def test_a_cheap_constraint_spares_the_objective_and_guides_the_search(algorithm):
    small = sg.Constraint(lambda x: np.abs(x - 2).sum(), upper=0.2, cheap=True)
    counted = Counted(simulate)
    space = [sg.Real(0.1, 5, bits=20, gray=True)] * 2
    result = sg.minimize(counted, space, constraints=[*LIMITS, small], algorithm=algorithm, max_evaluations=250, seed=1)
    assert len(counted.arguments) == result.evaluations == 250 and max(map(small.fn, counted.arguments)) <= 0.2
    assert result.feasible and result.value == pytest.approx(3.6, abs=0.05)


def test_a_cheap_constraint_that_nothing_meets_ends_the_run():
    never = sg.Constraint(lambda x: x, lower=9, cheap=True)
    result = sg.minimize(pytest.fail, sg.Integer(0, 7), constraints=never, max_evaluations=50, seed=1)
    assert (result.x, result.feasible, result.evaluations) == (7, False, 0)


def finished(search, function=simulate):
    while not search.done:
        search.tell([function(x) for x in search.ask()])
    return search.result


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"algorithm": sg.GA(7)},
        {"noisy": True},
        {"algorithm": sg.Islands(sg.GA(6))},
        {"constraints": [LIMITS[0], sg.Constraint(sum, upper=4, cheap=True)]},
        {"constraints": sg.Constraint("stress", equals=2)},
    ],
    ids=str,
)
def test_asking_and_telling_is_the_same_run_even_if_every_step_is_resumed(options, tmp_path):
    options = {"constraints": LIMITS, "max_evaluations": 70, **options}
    whole = sg.minimize(simulate, SPACE, seed=3, **options)
    assert_same_run(finished(sg.Optimizer(SPACE, "minimize", seed=3, **options)), whole)
    search, calls = sg.Optimizer(SPACE, "minimize", seed=3, checkpoint=tmp_path / "run", **options), 0
    while not search.done:
        some = search.ask()[::-2]
        search = sg.Optimizer(SPACE, "minimize", checkpoint=tmp_path / "run", resume=tmp_path / "run", **options)
        search.tell([*map(simulate, some)], some)
        calls += len(some)
    assert_same_run(search.result, whole)
    assert calls == 70 and sg.load(tmp_path / "run").value == whole.value


def test_a_killed_process_loses_nothing_that_was_told(tmp_path):
    code = (
        "import os, sys, simplega as sg; s = sg.Optimizer(sg.Bits(20), 'maximize', max_evaluations=300, seed=1, "
        "checkpoint=sys.argv[1]); s.tell([sum(x) for x in s.ask()]); s.ask(); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "run"])
    counted = Counted(sum)
    result = finished(sg.Optimizer(sg.Bits(20), "maximize", max_evaluations=300, resume=tmp_path / "run"), counted)
    assert_same_run(result, sg.maximize(sum, sg.Bits(20), max_evaluations=300, seed=1))
    assert len(counted.values) == 200


def test_bad_use_is_refused_and_costs_nothing(tmp_path):
    options = {"constraints": LIMITS, "algorithm": sg.GA(3), "generations": 1, "seed": 1}
    search = sg.Optimizer(SPACE, "minimize", checkpoint=tmp_path / "run", **options)
    with pytest.raises(RuntimeError, match="ask"):
        search.tell([1, 2, 3])
    good = [*map(simulate, search.ask())]
    for arguments, message in [
        ([good[:2]], "3 solutions wait"),
        ([good[0]], "a list"),
        ([[*good[:2], None]], "return a dict"),
        ([good[:1], [[1, 1]]], "not waiting"),
        ([[each | {"sag": [1, 2, 3]} for each in good]], "3 number"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            search.tell(*arguments)
    with pytest.raises(TypeError, match="checkpoint"):
        pickle.dumps(search)
    assert_same_run(finished(search), sg.minimize(simulate, SPACE, **options))
    with pytest.raises(RuntimeError, match="done"):
        search.ask()


def test_a_stale_optimizer_does_not_overwrite_a_newer_ones_results(tmp_path):
    stale = sg.Optimizer(sg.Bits(30), "maximize", checkpoint=tmp_path / "run")
    newer = sg.Optimizer(sg.Bits(30), "maximize", checkpoint=tmp_path / "run", resume=tmp_path / "run")
    newer.tell([*map(sum, newer.ask())])
    with pytest.raises(FileExistsError, match="Another run"):
        stale.tell([*map(sum, stale.ask())])


def test_batches_fronts_and_failures_can_be_told():
    search = sg.Optimizer(SPACE, "minimize", constraints=LIMITS[0], vectorized=True, max_evaluations=40, seed=1)
    while not search.done:
        results = simulate(search.ask())
        search.tell({name: results[name] for name in ("objective", "stress")})
    assert_same_run(search.result, sg.minimize(simulate, SPACE, constraints=LIMITS[0], max_evaluations=40, seed=1))
    search = sg.Optimizer({"n": sg.Integer(0, 3)}, ["minimize", "maximize"], seed=1)
    result = finished(search, lambda x: OSError("no") if x["n"] == 2 else (x["n"], x["n"]))
    assert sorted(each.x["n"] for each in result.front) == [0, 1, 3] and result.failures == 1


def test_a_forgotten_optimizer_leaves_no_thread():
    before = set(threading.enumerate())
    search = sg.Optimizer(SPACE, "minimize")
    (thread,) = set(threading.enumerate()) - before
    del search
    gc.collect()
    thread.join(10)
    assert not thread.is_alive()


def test_a_vectorised_simulator_that_fails_keeps_to_the_budget():
    for batch_size in (None, 8):
        counted = Counted(fragile)
        result = sg.minimize(counted, SPACE, vectorized=True, catch=True, batch_size=batch_size, max_evaluations=500)
        assert sum(map(len, counted.arguments)) == result.evaluations == 500 and result.x[0] <= 4


def test_an_undefined_objective_needs_no_other_output():
    result = sg.minimize(
        lambda x: {"objective": np.nan} if x[0] > 4 else simulate(x),
        SPACE,
        constraints=LIMITS,
        max_evaluations=200,
        seed=1,
    )
    assert result.feasible and result.history.undefined[0] > 0


def test_a_namedtuple_is_told_to_be_a_dict():
    with pytest.raises(TypeError, match='{"objective": mass, "stress": stress}'):
        sg.minimize(lambda x: namedtuple("Beam", "objective stress")(1, 2), SPACE, constraints=LIMITS[0])


def test_an_optimizer_is_a_guest_on_the_callers_thread():
    database, threads, seen = sqlite3.connect(":memory:"), set(), []

    def noted(value):
        threads.add(threading.current_thread())
        return database.execute("select 1") and value

    limits = [
        sg.Constraint(lambda x: noted(x[0]), upper=4, cheap=True),
        sg.Constraint(lambda x: noted(x[1] - 2), equals=0),
    ]
    search = sg.Optimizer(
        SPACE,
        "minimize",
        repair=noted,
        target=lambda x: noted(False),
        max_evaluations=100,
        seed=1,
        constraints=limits,
        watch=lambda generation: seen.append(noted(search.result.evaluations)),
    )
    with warnings.catch_warnings():
        for step in range(100):
            if step == 6:
                warnings.filterwarnings("error", message="mesh")
            if not search.done:
                search.tell([x @ x for x in search.ask()])
        assert any(pattern and pattern.pattern == "mesh" for _, pattern, *_ in warnings.filters)
    database.close()
    assert threads == {threading.current_thread()} and seen[-1] == 100


@pytest.fixture
def asked():
    search = sg.Optimizer({"n": sg.Integer(0, 9), "r": sg.Real(0, 1)}, "minimize", algorithm=sg.GA(6), seed=1)
    table = pandas.DataFrame(search.ask())
    return search, table.assign(cost=table.n + table.r)


def by_objective(table):
    return table.rename(columns={"cost": "objective"}).sort_values("objective", ignore_index=True)


@pytest.mark.parametrize(
    "told",
    [
        lambda table: (table.cost,),
        lambda table: (table.sort_values("cost").cost, table.sort_values("cost")),
        lambda table: (table.cost.sort_values(), table[["r", "n"]]),
        lambda table: (table.rename(columns={"cost": "objective"})[::-1], table),
        lambda table: (table.cost.tolist(), table.to_dict("list")),
        lambda table: (by_objective(table),),
        lambda table: (by_objective(table).to_dict("records"),),
        lambda table: (by_objective(table).to_dict("list"), table),
    ],
)
def test_results_are_matched_by_their_index(told, asked):
    search, table = asked
    search.tell(*told(table))
    assert search.result.population.objective.tolist() == table.cost.tolist()


@pytest.mark.parametrize(
    "told",
    [
        lambda table: dict(table.cost),
        lambda table: set(table.cost),
        lambda table: table.cost.sort_values(),
        lambda table: table.rename(columns={"cost": "objective"})[::-1],
        lambda table: {"objective": dict(table.cost)},
        lambda table: table.cost.to_dict().keys(),
        lambda table: [*by_objective(table).to_dict("records")[:5], np.nan],
    ],
)
def test_results_in_an_order_of_their_own_are_refused(told, asked):
    search, table = asked
    with pytest.raises((TypeError, ValueError), match="order"):
        search.tell(told(table))
    assert len(search.ask()) == 6


def test_a_batch_that_is_partly_told_has_a_best(tmp_path):
    search = sg.Optimizer(SPACE, "minimize", checkpoint=tmp_path / "run", seed=1)
    some = pandas.DataFrame(search.ask()[:3])
    search.tell([5, 2, 7], some)
    for result in (search.result, sg.load(tmp_path / "run")):
        assert (result.value, result.x.tolist(), result.evaluations) == (2, some.loc[1].tolist(), 3)
