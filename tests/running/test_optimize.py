import csv
import os
import pickle
import random
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest
from support import Counted, assert_same_run

import simplega as sg

ALGORITHMS = [
    None,
    sg.GA(7),
    sg.GA(6, elitism=2),
    sg.GA(5, replacement=sg.SteadyState(children=1)),
    sg.GA(4, replacement=sg.Comma(9)),
]


def rugged(bits):
    return float(np.sin(bits @ np.arange(1, len(bits) + 1) ** 2))


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=repr)
@pytest.mark.parametrize("budget", [1, 3, 7, 100, 101, 523])
@pytest.mark.parametrize("cache", [False, True])
def test_the_budget_is_exact_and_the_best_ever_is_the_best_seen(algorithm, budget, cache):
    objective = Counted(rugged)
    result = sg.maximize(objective, sg.Bits(24), algorithm=algorithm, max_evaluations=budget, cache=cache, seed=1)
    assert len(objective.values) == result.evaluations == result.history.evaluations[-1] == budget
    assert result.stop_reason == "max_evaluations"
    best = int(np.argmax(objective.values))
    assert result.value == objective.values[best] == result.history.best_ever[-1]
    assert result.x.tolist() == objective.arguments[best].tolist()
    assert result.generation == np.searchsorted(result.history.evaluations, best + 1)


def test_the_k_best_are_distinct_solutions():
    result = sg.maximize(lambda x: x, sg.Integer(0, 5), keep=4, seed=1)
    assert [solution.x for solution in result.top] == [5, 4, 3, 2]


def test_each_stop_rule():
    def run(**rules):
        return sg.maximize(sum, sg.Bits(20), algorithm=sg.GA(20, sg.Tournament(3)), seed=1, **rules)

    assert [(len(result.history), result.stop_reason) for result in (run(generations=0), run(generations=7))] == [
        (1, "generations"),
        (8, "generations"),
    ]
    reached = run(target=18, generations=500)
    assert reached.stop_reason == "target" and reached.history.best_ever[-2] < 18 <= reached.value
    stalled = run(stall=5)
    assert stalled.stop_reason == "stall" and len(stalled.history) - 1 == stalled.generation + 5
    assert run().stop_reason == run(target=21).stop_reason == "stall"
    assert run(target=lambda bits: bits[:10].all()).x[:10].all()
    assert run(max_evaluations=1e2).evaluations == 100


def test_the_time_limit_does_not_wait_for_the_generation():
    result = sg.maximize(lambda x: time.sleep(0.02) or x, sg.Integer(0, 9), algorithm=sg.GA(1000), max_seconds=0.05)
    assert result.stop_reason == "max_seconds" and 1 <= result.evaluations <= 3


def test_maximising_f_is_minimising_minus_f():
    options = {"algorithm": sg.GA(selection=sg.Tournament(2), elitism=1), "generations": 20, "seed": 3}
    up, down = (
        sg.maximize(rugged, sg.Bits(16), **options),
        sg.minimize(lambda bits: -rugged(bits), sg.Bits(16), **options),
    )
    assert up.population.bits == down.population.bits and up.value == -down.value
    for column in ("best", "mean", "worst", "best_ever"):
        assert up.history[column].tolist() == (-down.history[column]).tolist()


def test_history_agrees_with_plain_statistics(tmp_path):
    generations = list(sg.evolve(rugged, sg.Bits(12), "minimize", algorithm=sg.GA(300), generations=80, seed=1))
    generations[-1].history.to_csv(tmp_path / "history.csv")
    rows = list(csv.DictReader((tmp_path / "history.csv").read_text().splitlines()))
    assert len(rows) == 81
    for row, generation in zip(rows, generations):
        values, ones = generation.population.objective, generation.population.genomes.mean(axis=0)
        expected = [
            values.min(),
            values.mean(),
            values.max(),
            values.std(),
            np.mean(4 * ones * (1 - ones)),
            300 * (generation.number + 1),
        ]
        assert [
            float(row[name]) for name in ("best", "mean", "worst", "deviation", "diversity", "evaluations")
        ] == pytest.approx(expected)


@pytest.mark.parametrize("solve, best", [(sg.maximize, 5), (sg.minimize, 1)])
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0], [1, 0, 3, 2]])
def test_nan_is_counted_and_spoils_nothing(solve, best, order):
    result = solve([np.nan, 3, 5, 1].__getitem__, sg.Integer(0, 3), algorithm=sg.GA(4), initial=order, generations=0)
    assert (result.value, result.history[0]["mean"], result.history[0]["undefined"]) == (best, 3, 1)


def test_nothing_but_nan_is_an_error():
    with pytest.raises(ValueError, match="NaN for all"):
        sg.maximize(lambda x: np.nan, sg.Integer(0, 9))


@pytest.mark.parametrize("algorithm", [None, sg.GA(), sg.GA(scaling=sg.SigmaScaling())], ids=repr)
def test_extreme_values(algorithm):
    values = [1e308, -1e308, 1.5e308, -np.inf, np.nan, 0, 1, 2]
    result = sg.maximize(values.__getitem__, sg.Integer(0, 7), algorithm=algorithm, generations=25, seed=1)
    assert result.value == 1.5e308 and np.isfinite(result.history.mean).all()


@pytest.mark.parametrize("rule", [{"generations": 50}, {"max_evaluations": 1000}, {}], ids=str)
@pytest.mark.parametrize("algorithm", [None, sg.GA()], ids=repr)
def test_the_cache_makes_no_needless_calls_and_the_run_ends(rule, algorithm):
    objective = Counted(lambda x: x**2)
    result = sg.maximize(objective, sg.Integer(0, 31), algorithm=algorithm, cache=True, seed=1, **rule)
    assert result.evaluations == len(objective.arguments) == len(set(objective.arguments)) <= 32


def test_a_small_cache_stays_small_and_changes_nothing():
    options = {"algorithm": sg.GA(20), "generations": 30, "seed": 1}
    small, large, none = (sg.maximize(rugged, sg.Bits(9), cache=size, **options) for size in (5, True, False))
    assert large.evaluations < small.evaluations < none.evaluations
    assert small.population.bits == none.population.bits


@pytest.mark.parametrize(
    "settings", [{"elitism": 3}, {"replacement": sg.Plus()}, {"replacement": sg.SteadyState()}], ids=str
)
def test_noisy_survivors_are_measured_afresh(settings, rng):
    seen = set()
    for generation in sg.evolve(
        lambda bits: rng.random(), sg.Bits(8), algorithm=sg.GA(8, **settings), noisy=True, generations=10, seed=1
    ):
        assert seen.isdisjoint(generation.population.objective)
        seen.update(generation.population.objective)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("space", [sg.Bits(10), [sg.Real(0, 1)] * 3], ids=["bits", "reals"])
def test_functions_that_edit_their_argument_corrupt_nothing(space, vectorized):
    def total(x):
        return x.sum(axis=-1)

    def vandal(x):
        value = total(x)
        x[...] = 0
        return value

    runs = [
        sg.maximize(f, space, constraints=sg.Constraint(f, upper=2), vectorized=vectorized, generations=5, seed=1)
        for f in (total, vandal)
    ]
    assert runs[0].history == runs[1].history and runs[1].value == runs[1].x.sum()


def test_a_reused_output_buffer_corrupts_nothing():
    buffer = np.empty(50)
    generations = list(
        sg.evolve(
            lambda x: np.sum(x, axis=1, out=buffer), sg.Bits(9), algorithm=sg.GA(), vectorized=True, generations=3
        )
    )
    assert all((each.population.objective == each.population.genomes.sum(axis=1)).all() for each in generations)


def test_arithmetic_is_what_a_student_expects():
    def first(objective, space, chromosome):
        return sg.maximize(objective, space, initial=[chromosome], max_evaluations=1).value

    assert first(sum, sg.Bits(300), "1" * 300) == 300
    assert first(lambda bits: (2 * bits - 1).sum(), sg.Bits(3), "000") == -3
    assert first(lambda bits: bits[0] + bits[1], sg.Bits(2), "11") == 2
    assert first(lambda x: x**20, sg.Integer(0, 31), "11111") == 31**20


@pytest.mark.parametrize("size", [1, 2, 3, 7])
@pytest.mark.parametrize("length", [1, 2, 3])
def test_tiny_sizes_run_at_exactly_that_size(size, length):
    generations = list(sg.evolve(sum, sg.Bits(length), algorithm=sg.GA(size), generations=5, seed=1))
    assert [len(each.population) for each in generations] == [size] * 6 and generations[-1].evaluations == 6 * size


@pytest.mark.parametrize("value", [4, 4.0, np.float32(4), np.int8(4), np.array(4.0)], ids=repr)
def test_any_number_may_be_returned(value):
    assert sg.maximize(lambda x: value, sg.Integer(0, 3), generations=1).value == 4


@pytest.mark.parametrize(
    "value", [None, [1, 2], (4,), "4", 1j, np.ones(2), 10**400], ids=lambda value: type(value).__name__
)
def test_anything_else_names_the_function_and_the_individual(value):
    def profit(x):
        return value if x == 2 else 0

    with pytest.raises(TypeError, match=r"profit returned .* for x = 2\."):
        sg.maximize(profit, sg.Integer(0, 3), seed=1)


@pytest.mark.parametrize("objective", [np.sum, lambda x: x.sum(axis=0)])
def test_a_vectorised_objective_must_answer_every_row(objective):
    with pytest.raises(ValueError, match="axis=1"):
        sg.maximize(objective, sg.Bits(5), vectorized=True)


def test_seeds_are_private():
    options = {"algorithm": sg.GA(), "generations": 10, "seed": 5}
    before = pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
    *_, (first, second) = zip(sg.evolve(rugged, sg.Bits(16), **options), sg.evolve(rugged, sg.Bits(16), **options))
    assert first.history == second.history == sg.maximize(rugged, sg.Bits(16), **options).history
    assert before == pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
    unseeded = sg.maximize(rugged, sg.Bits(16), generations=3)
    assert_same_run(unseeded, sg.maximize(rugged, sg.Bits(16), generations=3, seed=unseeded.seed))


def test_the_hash_seed_does_not_matter():
    code = (
        "import simplega as sg, numpy as np; x = np.linspace(1, 2, 30);"
        "print(sg.maximize(lambda a, b: len(a) * b, {'a': sg.Choice(['x', 'yy']), 'b': sg.Real(0, 1)}, "
        "cache=True, generations=5, seed=1));"
        "print(sg.minimize(sg.Cases(x, x**x).error(), sg.Trees(['+', '*', 'IF', "
        "'<'], ['x'], (0, 1), returns=float), generations=2, seed=1));"
        "print(sg.regress(x, x**x, max_evaluations=30, seed=1))"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
@pytest.mark.parametrize("calls", [3, 127])
def test_an_interruption_leaves_the_best_and_hides_nothing(failure, calls):
    def fragile(bits):
        if len(objective.values) == calls:
            raise failure("boom")
        return rugged(bits)

    objective = Counted(fragile)
    with pytest.raises(failure, match="boom") as caught:
        sg.maximize(objective, sg.Bits(16), algorithm=sg.GA(), seed=1)
    result = caught.value.partial_result
    assert (result.value, result.evaluations, len(result.history)) == (max(objective.values), calls, calls // 50)
    assert "value" in repr(result)


def test_a_stray_stop_iteration_is_not_taken_for_the_end():
    values = iter(range(10))
    with pytest.raises(RuntimeError, match="StopIteration"):
        sg.maximize(lambda x: next(values), sg.Bits(8))


def test_memory_does_not_grow_with_generations():
    peaks = []
    for generations in (5, 10, 100):
        tracemalloc.start()
        sg.maximize(lambda x: x[0], sg.Bits(4000), algorithm=sg.GA(200), generations=generations, seed=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 10 * 200 * 4000 and peaks[2] < 1.5 * peaks[1]


def test_results_print_as_text():
    result = sg.maximize(len, sg.Choice(["<b>bold</b>"]), generations=0)
    assert "<b>bold</b>" in repr(result) and "&lt;b&gt;bold" in result._repr_html_()


@pytest.mark.parametrize(
    "options, message",
    [
        ({"generatoins": 5}, "Did you mean 'generations'"),
        ({"population_size": 5}, "algorithm=GA"),
        ({"cache": True, "noisy": True}, "noisy measurement"),
        ({"initial": "010"}, "list of individuals"),
        ({"initial": ["010"] * 3, "algorithm": sg.GA(2)}, "population_size=3"),
        ({"max_evaluations": 0}, "at least 1"),
    ],
)
def test_bad_options_are_refused_before_the_run(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sg.evolve(pytest.fail, sg.Bits(3), **options)


def test_importing_loads_nothing_heavy():
    code = (
        "import sys, simplega as sg; sg.maximize(abs, sg.Integer(0, 3)); "
        "print({'matplotlib', 'joblib', 'tqdm', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("keep", [2, 30, 5000])
def test_the_top_is_the_best_of_all_that_was_seen(keep):
    counted = Counted(lambda x: x * 7919 % 1009)
    result = sg.maximize(counted, sg.Integer(0, 3000), algorithm=sg.GA(20), generations=60, keep=keep, seed=1)
    seen = dict(zip(counted.arguments, counted.values))
    assert [each.x for each in result.top] == sorted(seen, key=seen.get, reverse=True)[:keep]


def test_many_named_bits_decode_as_few_do(rng):
    space = sg.Chromosome({"n": sg.Integer(1, 6), "b": sg.Bits(2500), "c": sg.Choice("xyz"), "r": [sg.Real(0, 1)] * 2})
    genomes = space.random(5, rng)
    by_parts = [*space.decode_each(genomes), space.decode_all(genomes)]
    space.goes_by_parts = False
    np.testing.assert_equal(by_parts, [*space.decode_each(genomes), space.decode_all(genomes)])


@pytest.mark.parametrize("batch_size, sizes", [(None, {44, 13}), (60, {60, 41}), (1000, {101})])
def test_a_large_population_comes_in_plain_blocks(batch_size, sizes, rng):
    weights, blocks = rng.random(3000), []

    def objective(bits):
        blocks.append((type(bits), len(bits)))
        return (bits @ (weights * 1j)).imag

    result = sg.maximize(
        objective, sg.Bits(3000), algorithm=sg.GA(101), generations=2, vectorized=True, batch_size=batch_size
    )
    assert set(blocks) == {(np.ndarray, size) for size in sizes}
    assert result.population.objective == pytest.approx(result.population.genomes @ weights)


def test_a_result_with_a_front_can_be_pickled():
    result = sg.minimize(sg.Pareto(lambda x: x, lambda x: -x), sg.Choice([1, 5, 2]), generations=2, seed=1)
    assert [each.x for each in pickle.loads(pickle.dumps(result)).front] == [1, 2, 5]


@pytest.mark.parametrize("items", ["aabb", [[1], [1], [2], [2]]], ids=str)
def test_the_top_holds_no_order_twice_where_items_repeat(items):
    result = sg.maximize(lambda order: order[0] == items[0], sg.Permutation(items), keep=10, seed=1)
    assert len({str(each.x) for each in result.top}) == len(result.top) == 6
