"""A saved run is continued only by the problem and the algorithm that made it."""

import random
from functools import partial

import numpy as np
import pytest
from support import assert_same_run

import simplega as sg

CUBE = [sg.Real(-5, 5)] * 3
WEIGHTS = np.array([2, 3, 4, 5, 9, 7, 8, 6, 9, 9, 8, 7])
VALUES = np.array([5, 6, 7, 1, 1, 2, 1, 1, 2, 1, 1, 2])


def sphere(x):
    return x @ x


def rastrigin(x):
    return x @ x + (10 - 10 * np.cos(2 * np.pi * x)).sum()


@pytest.mark.parametrize("item", range(3, 12))
@pytest.mark.parametrize("algorithm", [None, sg.GA(20, elitism=1), sg.Islands(sg.GA(10))], ids=repr)
def test_a_dearer_item_that_was_left_out_is_noticed(item, algorithm, tmp_path):
    options = {"constraints": sg.Constraint(WEIGHTS.dot, upper=9), "algorithm": algorithm, "generations": 20}
    sg.maximize(VALUES.dot, sg.Bits(12), checkpoint=tmp_path / "run", seed=item, **options)
    with pytest.raises(ValueError, match="different objective"):
        sg.maximize((VALUES + 100 * (np.arange(12) == item)).dot, sg.Bits(12), resume=tmp_path / "run", **options)


@pytest.mark.parametrize("penalty", [1e15, 2**63 - 1])
def test_a_huge_penalty_hides_no_change(penalty, tmp_path):
    sg.minimize(
        lambda x: penalty if x > 2 else x * x, sg.Real(-5, 5), max_evaluations=200, seed=1, checkpoint=tmp_path / "r"
    )
    with pytest.raises(ValueError, match="different objective"):
        sg.minimize(lambda x: penalty if x > 2 else (x - 1) ** 2 + 3, sg.Real(-5, 5), resume=tmp_path / "r")


def test_a_change_is_noticed_where_most_solutions_are_worth_nothing(tmp_path):
    def worth(values):
        return lambda bits: bits @ values if bits @ WEIGHTS <= 22 else 0

    sg.maximize(worth(VALUES), sg.Bits(12), algorithm=sg.GA(), generations=30, seed=1, checkpoint=tmp_path / "run")
    for item in range(12):
        with pytest.raises(ValueError, match="different objective"):
            sg.maximize(
                worth(VALUES + 100 * (np.arange(12) == item)), sg.Bits(12), algorithm=sg.GA(), resume=tmp_path / "run"
            )


@pytest.mark.parametrize("freak", [np.inf, -50, 100])
def test_freak_measurements_do_not_refuse_a_right_resume(freak, tmp_path, rng):
    def measure(x):
        return x * x + rng.normal() + (freak if rng.random() < 0.03 else 0)

    for seed in range(10):
        options = {"noisy": True, "seed": seed, "checkpoint": tmp_path / f"{seed}"}
        sg.minimize(measure, sg.Real(-5, 5), max_evaluations=300, **options)
        assert np.isfinite(
            sg.minimize(measure, sg.Real(-5, 5), max_evaluations=600, resume=options["checkpoint"], **options).value
        )


def test_a_checkpoint_calls_no_operator_and_takes_a_count_of_calls_for_no_setting(tmp_path):
    calls = 0

    def counting(bits, rng):
        nonlocal calls
        calls += 1
        return bits

    counts = []
    for options in ({}, {"checkpoint": tmp_path / "run"}):
        before = calls
        sg.maximize(
            sum,
            sg.Bits(9),
            algorithm=sg.GA(4, mutation=lambda b, rng: counting(b, rng)),
            generations=2,
            seed=1,
            **options,
        )
        counts.append(calls - before)
    assert counts[0] == counts[1]
    options = {"algorithm": sg.GA(4, mutation=counting), "checkpoint": tmp_path / "named"}
    sg.maximize(sum, sg.Bits(9), generations=2, **options)
    assert len(sg.maximize(sum, sg.Bits(9), generations=3, resume=tmp_path / "named", **options).history) == 4


def test_two_lambdas_that_repair_are_not_one_configuration(tmp_path):
    def study(repair):
        return sg.compare(sg.problems.onemax(9), {"GA": sg.GA(4)}, 2, generations=1, repair=repair, folder=tmp_path)

    study(lambda bits: bits * 0)
    with pytest.raises(ValueError, match="other settings"):
        study(lambda bits: bits * 0 + 1)


def test_a_function_that_agrees_at_the_optimum_is_noticed_in_a_study(tmp_path):
    def study(function):
        problem = sg.Problem("bowl", lambda x: function(x), CUBE)
        return sg.compare(problem, {"default": None}, 3, max_evaluations=300, folder=tmp_path)

    assert study(sphere).runs().rows == study(sphere).runs().rows
    with pytest.raises(ValueError, match="another objective"):
        study(rastrigin)


def test_a_noisy_run_notices_a_change_and_is_not_refused_for_its_noise(tmp_path, rng):
    def run(function, **options):
        return sg.minimize(function, CUBE, noisy=True, max_evaluations=200, overwrite=True, **options)

    for noise in (partial(rng.normal, 0, 0.1), lambda: np.nan if rng.random() < 0.2 else rng.normal(0, 0.1)):
        run(lambda x, noise=noise: sphere(x) + noise(), checkpoint=tmp_path / "run")
        assert run(lambda x, noise=noise: sphere(x) + noise(), resume=tmp_path / "run").evaluations == 200
        with pytest.raises(ValueError, match="different objective"):
            run(lambda x, noise=noise: rastrigin(x) + noise(), resume=tmp_path / "run")
    run(lambda x: int(rng.random() < 0.9), checkpoint=tmp_path / "run")
    assert run(lambda x: int(rng.random() < 0.9), resume=tmp_path / "run").evaluations == 200


def test_an_optimizer_notices_a_changed_constraint_and_keeps_the_file(tmp_path):
    def search(limit, **options):
        return sg.Optimizer(CUBE, "minimize", constraints=sg.Constraint(limit, upper=1), checkpoint=path, **options)

    path = tmp_path / "run"
    first = search(sum)
    first.tell([*map(sphere, first.ask())])
    saved = path.read_bytes()
    with pytest.raises(ValueError, match="different objective or constraint"):
        search(max, resume=path)
    assert path.read_bytes() == saved and not search(sum, resume=path).done


class Flipper:
    def __init__(self, rate):
        self.chance, self.calls = rate, 0

    def __call__(self, bits, rng):
        self.calls += 1
        return bits ^ (rng.random(len(bits)) < self.chance)


def flipper(rate):
    def flip(bits, rng):
        return bits ^ (rng.random(len(bits)) < rate)

    return flip


def mutate(bits, rate):
    return [1 - bit if random.random() < rate else bit for bit in bits]


UNLIKE = {
    "schedules": [sg.Schedule(lambda g: sg.BitFlip(0.01)), sg.Schedule(lambda g: sg.BitFlip(0.01 if g < 9 else 0.5))],
    "lambdas": [lambda b, rng: b ^ (rng.random(30) < 0.01), lambda b, rng: b ^ (rng.random(30) < 0.02)],
    "lambdas on random": [lambda bits: mutate(bits, 0.01), lambda bits: mutate(bits, 0.5)],
    "closures": [flipper(0.01), flipper(0.5)],
    "partials": [partial(mutate, rate=0.01), partial(mutate, rate=0.5)],
    "objects": [Flipper(0.01), Flipper(0.5)],
}


@pytest.mark.parametrize("kind", UNLIKE)
def test_two_operators_of_one_name_are_not_one_configuration(kind, tmp_path):
    def study(mutation):
        return sg.compare(sg.problems.onemax(30), {"GA": sg.GA(mutation=mutation)}, 2, generations=2, folder=tmp_path)

    first, second = UNLIKE[kind]
    assert study(first).runs().rows == study(first).runs().rows
    with pytest.raises(ValueError, match="other settings"):
        study(second)


def test_another_spelling_of_a_setting_is_the_same_run(tmp_path):
    def run(algorithm, **options):
        return sg.maximize(sum, sg.Bits(20), algorithm=algorithm, seed=1, **options)

    run(
        sg.GA(np.int64(50), crossover_rate=1, mutation=sg.BitFlip(np.float64(0.1))),
        generations=2,
        checkpoint=tmp_path / "r",
    )
    plain = sg.GA(crossover_rate=1.0, mutation=sg.BitFlip(0.1))
    assert_same_run(run(plain, generations=4, resume=tmp_path / "r"), run(plain, generations=4))


def test_a_new_file_is_not_taken_for_one_of_the_first_release(tmp_path):
    explicit = sg.maximize(abs, sg.Real(0, 1, bits=32), generations=2).algorithm
    sg.maximize(abs, sg.Real(0, 1, bits=32), algorithm=explicit, generations=2, checkpoint=tmp_path / "run")
    with pytest.raises(ValueError, match="different space"):
        sg.maximize(abs, sg.Real(0, 1), algorithm=explicit, resume=tmp_path / "run")
    with pytest.raises(ValueError, match="different algorithm"):
        sg.maximize(abs, sg.Real(0, 1, bits=32), resume=tmp_path / "run")
