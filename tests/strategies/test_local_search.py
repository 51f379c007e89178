"""The memetic default, on problems whose answers are known in closed form."""

import math
from dataclasses import replace

import numpy as np
import pytest
from numpy import pi
from support import Counted, assert_same_run

import simplega as sg

CAN = 3 * (2 * pi * 330**2) ** (1 / 3)


def can(length=1.0, volume=1.0, shift=0.0, order=(0, 1), spelling="equals"):
    """The least area that holds 330, restated."""

    def sizes(x):
        return (x[list(order)] - shift) / length

    def held(x):
        r, h = sizes(x)
        return (pi * r**2 * h - (330 if spelling != "equals" else 0)) * volume

    limits = {"equals": {"equals": 330 * volume}, "zero": {"equals": 0}, "both": {"lower": 0, "upper": 0}}[spelling]
    space = [sg.Real(shift, shift + (20, 50)[at] * length) for at in order]
    return sg.Problem(
        "can", lambda x: 2 * pi * sizes(x)[0] * sizes(x).sum(), space, "minimize", [sg.Constraint(held, **limits)]
    )


@pytest.mark.parametrize(
    "restated",
    [
        {},
        {"length": 1e-9, "volume": 1e-27},
        {"length": 1e9, "volume": 1e27},
        {"shift": 1e4},
        {"order": (1, 0)},
        {"spelling": "zero", "volume": 1e-9},
        {"spelling": "both"},
    ],
    ids=str,
)
def test_the_answer_does_not_depend_on_how_it_is_stated(restated):
    result = can(**restated).solve(seed=1, max_evaluations=1000)
    assert result.feasible and result.value == pytest.approx(CAN, rel=1e-5)


@pytest.mark.parametrize("offset", [0, 1e-9])
def test_a_tiny_equality_in_a_wide_box_is_not_met_by_nothing(offset):
    product = sg.Constraint(lambda x: x[0] * x[1] - offset, equals=1e-9 - offset)
    space = [sg.Real(1e-6, 1), sg.Real(1e-9, 1e-3)]
    result = sg.minimize(lambda x: x[0] / 1e-3 + x[1] / 1e-6, space, constraints=product, seed=1)
    assert result.feasible and result.value == pytest.approx(2, rel=1e-5)


def test_a_given_tolerance_is_absolute_and_is_used():
    band = sg.Constraint(lambda x: x, equals=1e-3, tolerance=1e-4)
    assert sg.minimize(lambda x: x, sg.Real(0, 1), constraints=band, seed=1).x == pytest.approx(9e-4)


def test_the_default_tolerance_is_never_loose_and_never_finer_than_the_grid():
    result = sg.minimize(lambda x: x, sg.Real(0, 1e7), constraints=sg.Constraint(lambda x: x, equals=7.5e6), seed=1)
    assert result.feasible and abs(result.x - 7.5e6) <= 1e-4
    assert sg.minimize(abs, sg.Real(0, 1, bits=16), constraints=sg.Constraint(abs, equals=0.3), seed=1).feasible


@pytest.mark.parametrize("cache", [False, True])
@pytest.mark.parametrize("stop", [3, 8, 30, 77, 400])
def test_a_run_that_stops_within_a_search_resumes_exactly(stop, cache, tmp_path):
    problem, options = can(spelling="zero", volume=1e-6), {"seed": 2, "cache": cache}
    assert problem.solve(max_evaluations=stop, checkpoint=tmp_path / "run", **options).evaluations == stop
    resumed = problem.solve(max_evaluations=600, resume=tmp_path / "run", **options)
    assert_same_run(resumed, problem.solve(max_evaluations=600, **options))


def test_a_run_with_no_stop_rule_ends_soon_and_resumes_to_the_same_end(tmp_path):
    whole = can().solve(seed=1)
    assert whole.stop_reason == "stall" and whole.evaluations < 5000
    can().solve(seed=1, max_evaluations=1500, checkpoint=tmp_path / "run")
    assert_same_run(can().solve(resume=tmp_path / "run"), whole)


def test_it_improves_a_textbook_ga_and_writes_its_result_back():
    def valley(x):
        return 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2

    result = sg.minimize(
        valley, [sg.Real(-2, 2)] * 2, algorithm=sg.GA(improver=sg.LocalSearch()), generations=1, seed=1
    )
    assert min(map(valley, result.population.x)) < 1e-10


@pytest.mark.parametrize(
    "objective",
    [
        lambda x: np.floor(10 * np.abs(x)).sum(),
        lambda x: np.abs(x).max(),
        lambda x, rng=np.random.default_rng(0): x @ x + rng.normal(),  # noqa: B008
    ],
    ids=["steps", "kinks", "noise"],
)
def test_it_fades_where_slopes_do_not_help(objective):
    *_, last = sg.evolve(objective, [sg.Real(-3, 4)] * 5, "minimize", max_evaluations=10_000, seed=1)
    assert last.setup.parts[0].improvers[0].state.spent < 2000 and last.number > 20


def test_a_formula_is_not_called_on_a_bound_where_it_is_undefined():
    for seed in range(3):
        result = sg.minimize(lambda r: 2 * pi * r**2 + 660 / r, sg.Real(0, 20), seed=seed, max_evaluations=300)
        assert result.value == pytest.approx(CAN)
        result = sg.maximize(lambda p: math.log(p) + 3 * math.log(1 - p), sg.Real(0, 1), seed=seed, max_evaluations=300)
        assert result.x == pytest.approx(0.25, abs=1e-5)


def test_integers_are_changed_and_a_switched_off_unit_gives_exactly_nothing():
    space = {"on": [sg.Integer(0, 1)] * 3, "output": [sg.Real(0, 8)] * 3}
    limits = [
        sg.Constraint(lambda on, output: output - 8 * on, upper=0),
        sg.Constraint(lambda on, output: output.sum(), equals=10),
    ]
    options = {"constraints": limits, "max_evaluations": 12_000, "target": 8.00005, "seed": 1}
    result = sg.minimize(lambda on, output: on @ [9, 1, 2] + output @ output / 10, space, **options)
    assert result.x["on"].tolist() == [0, 1, 1] and result.value == pytest.approx(8, rel=1e-5)


def test_equalities_may_repeat_each_other():
    twice = sg.Constraint(lambda x: [x.sum(), 2 * x.sum()], equals=[3, 6])
    result = sg.minimize(lambda x: x @ x, [sg.Real(-5, 5)] * 3, constraints=twice, max_evaluations=300, seed=1)
    assert result.feasible and result.value == pytest.approx(3, rel=1e-5)


def test_projection_gives_a_feasible_answer_early():
    def feasible(improver):
        algorithm = sg.GA(20, sg.Tournament(2), improver=improver)
        return can().solve(algorithm=algorithm, generations=10, seed=1).feasible

    assert feasible(sg.Projection(every=5)) and not feasible(None)


def test_the_population_grows_at_each_restart():
    run = sg.evolve(lambda x: round(x), sg.Real(0, 1), max_evaluations=9000, seed=1)
    assert list(dict.fromkeys(len(each.population) for each in run))[:3] == [13, 21, 34]


@pytest.mark.parametrize(
    "space, points", [(sg.Integer(0, 31), 32), ([sg.Integer(1, 3), sg.Choice([1, 5, 2])], 9), (sg.Bits(6), 64)]
)
def test_a_tiny_space_costs_no_more_calls_than_it_has_points(space, points):
    function = Counted(lambda x: np.sum(x) ** 2)
    assert (
        sg.maximize(function, space, seed=1).evaluations == len(function.values) <= points + 3 * isinstance(space, list)
    )


def test_one_setting_of_the_default_can_be_changed():
    result = sg.problems.welded_beam().solve(algorithm=sg.Default(population_size=20), max_evaluations=1000, seed=1)
    assert result.algorithm.population_size == 20 and result.value == pytest.approx(1.724852, rel=1e-5)
    assert "the default: Differential, OneToOne, FeasibilityRules, LocalSearch, CovarianceSearch, Restart" in str(
        result
    )
    assert "GA: Roulette, NPoint, BitFlip" in str(sg.maximize(sum, sg.Bits(4), algorithm=sg.GA()))
    with pytest.raises(TypeError, match=r"Default\(population_size="):
        sg.maximize(sum, sg.Bits(4), population_size=20)


def test_the_pareto_default_crosses_zdt4s_local_fronts():
    def zdt4(x):
        g = 91 + (x[:, 1:] ** 2 - 10 * np.cos(4 * pi * x[:, 1:])).sum(axis=1)
        return np.column_stack([x[:, 0], g - np.sqrt(x[:, 0] * g)])

    space = [sg.Real(0, 1)] + [sg.Real(-5, 5)] * 9
    front = sg.minimize(sg.Pareto(zdt4), space, vectorized=True, max_evaluations=20_000, seed=1).front
    assert np.median([second - 1 + first**0.5 for first, second in (each.value for each in front)]) < 0.02


def test_a_growing_population_can_be_watched(tmp_path):
    watchers = [sg.lab.Replay(tmp_path / "run.html"), sg.lab.Trace()]
    result = sg.minimize(round, sg.Real(0.1, 1, log=True), max_evaluations=3000, watch=watchers, seed=1)
    last = [*watchers[0].frames.values()][-1]
    assert len(last["line"]) == len(last["population"]["f"]) == len(result.population) > 13


def test_a_descent_follows_curved_limits_that_are_cheap():
    """SLSQP comes at them from outside, where nothing but the limits is evaluated."""
    beam = sg.problems.welded_beam()
    cheap = [replace(each, cheap=True) for each in beam.constraints]
    values = [beam.solve(constraints=cheap, max_evaluations=500, seed=seed).value for seed in range(3)]
    assert np.median(values) == pytest.approx(beam.optimum, rel=1e-5)
