"""Under noise, an answer is judged here by its true value."""

import itertools

import numpy as np
import pytest
from support import Counted, assert_same_run

import simplega as sg

PLANE = [sg.Real(-5, 5)] * 2


def noisy(solve, objective, space, seeds=range(6), **options):
    options = {"max_evaluations": 6000, "vectorized": True, "noisy": True} | options
    return [solve(objective, space, seed=seed, **options) for seed in seeds]


def test_the_value_is_an_honest_mean(rng):
    results = noisy(sg.minimize, lambda X: (X**2).sum(axis=1) + rng.normal(size=len(X)), PLANE, range(20))
    truths = np.array([(result.x**2).sum() for result in results])
    surprises = [(result.value - truth) / result.standard_error for result, truth in zip(results, truths)]
    assert np.median(truths) < 0.1
    assert abs(np.mean(surprises)) < 0.8
    assert 0.5 < np.std(surprises) < 1.6
    assert "standard error" in repr(results[0])


def test_wide_noise_does_not_attract_the_answer(rng):
    results = noisy(sg.maximize, lambda x: 1 - x + 3 * x * rng.normal(size=len(x)), sg.Real(0, 1))
    assert max(result.x for result in results) < 0.1


def test_a_noisy_limit_is_kept(rng):
    limit = sg.Constraint(lambda x: x + rng.normal(0, 0.5, len(x)), upper=5)
    results = noisy(sg.maximize, lambda x: x, sg.Real(0, 10), range(12), constraints=limit)
    assert sum(result.feasible for result in results) >= 11
    assert all(4.6 < result.x <= 5 for result in results)


@pytest.mark.parametrize("noise", [0, 1e-3, 0.3])
def test_an_optimum_that_moves_is_followed(noise, rng):
    calls = itertools.count()

    def drifting(x):
        return (x - (2 if next(calls) < 12_000 else 8)) ** 2 + noise * rng.normal()

    (result,) = noisy(sg.minimize, drifting, sg.Real(0, 10), [1], vectorized=False, max_evaluations=24_000)
    assert result.x == pytest.approx(8, abs=0.3)


@pytest.mark.parametrize("budget", [1, 2, 7, 40, 100, 101, 999])
@pytest.mark.parametrize("keep", [1, 3])
def test_the_contest_is_within_the_budget(budget, keep, rng):
    objective = Counted(lambda bits: bits.sum() + rng.normal())
    result = sg.maximize(objective, sg.Bits(12), noisy=True, max_evaluations=budget, keep=keep, seed=1)
    assert result.evaluations == len(objective.values) == budget
    if budget >= 40:
        assert len(result.top) == keep
        assert result.value < max(objective.values)
        assert result.standard_error > 0


def test_luck_does_not_reach_a_target(rng):
    def sphere(X):
        return (X**2).sum(axis=1) + rng.normal(size=len(X))

    assert {result.stop_reason for result in noisy(sg.minimize, sphere, PLANE, target=-1.5)} == {"max_evaluations"}
    for result in noisy(sg.minimize, sphere, PLANE, target=2):
        assert result.stop_reason == "target"
        assert (result.x**2).sum() < 2


def test_a_front_is_made_of_means(rng):
    both = sg.Pareto(lambda x: x + rng.normal(0, 0.1, len(x)), lambda x: 1 - x + rng.normal(0, 0.1, len(x)))
    (result,) = noisy(sg.minimize, both, sg.Real(0, 1), [1])
    assert np.mean([sum(member.value) for member in result.front]) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("calls", [130, 460, 590])
def test_an_interrupted_search_or_contest_resumes_exactly(calls, tmp_path, monkeypatch):
    # Trying the function again would draw from the noise, which the two runs here must share.
    monkeypatch.setattr("simplega.running.saving.checkpoint.disagreement", lambda *_: None)

    def run(stop=None, **options):
        def measure(bits):
            if len(made) == stop:
                raise KeyboardInterrupt
            made.append(None)
            return bits.sum() + noise.normal()

        return sg.maximize(measure, sg.Bits(12), noisy=True, max_evaluations=600, seed=1, **options)

    made, noise = [], np.random.default_rng(0)
    whole = run()
    made, noise = [], np.random.default_rng(0)
    with pytest.raises(KeyboardInterrupt) as caught:
        run(calls, checkpoint=tmp_path / "run")
    assert "single noisy measurement" in repr(caught.value.partial_result)
    assert_same_run(run(resume=tmp_path / "run", checkpoint=tmp_path / "run"), whole)
    assert len(made) == 600
    assert sg.load(tmp_path / "run").standard_error == whole.standard_error


def test_rare_failures_do_not_hand_the_answer_to_luck(rng):
    def flaky(values):
        return np.where(rng.random(len(values)) < 0.01, np.nan, values + rng.normal(size=len(values)))

    for result in noisy(sg.minimize, lambda X: flaky(10 + (X**2).sum(axis=1)), PLANE):
        assert result.value == pytest.approx(10 + result.x @ result.x, abs=4 * result.standard_error)
        assert result.standard_error < 0.1
    limit = sg.Constraint(flaky, upper=5)
    assert all(4.3 < each.x <= 5 for each in noisy(sg.maximize, lambda x: x, sg.Real(0, 10), constraints=limit))


def test_the_contest_keeps_to_a_cheap_constraint(rng):
    objective = Counted(lambda x: x + rng.normal())
    limit = sg.Constraint(lambda x: x, upper=3, cheap=True)
    noisy(
        sg.maximize,
        objective,
        sg.Real(0, 10),
        vectorized=False,
        constraints=limit,
        algorithm=sg.GA(),
        max_evaluations=400,
    )
    assert max(objective.arguments) <= 3


def test_the_value_comes_from_measurements_that_chose_nothing(rng):
    objective = Counted(lambda x: rng.normal())
    (result,) = noisy(sg.maximize, objective, sg.Integer(0, 999), [1], vectorized=False, max_evaluations=1600)
    fresh = len(list(itertools.takewhile(result.x.__eq__, reversed(objective.arguments))))
    # The last round may have ended on the winner too, so its measurements may lie just before the fresh ones.
    assert any(result.value == pytest.approx(np.mean(objective.values[-count:])) for count in range(100, fresh + 1))
    assert result.standard_error > 0.08  # Of about a hundred measurements, and not of all the winner's.
