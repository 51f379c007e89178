"""The default on kinks, switches and fronts, how its searches share a run, and when it stops."""

import itertools
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from support import assert_same_run

import simplega as sg
from simplega.core.run import new_state
from simplega.strategies.search import Effort, Search

WITHOUT_COVARIANCE = sg.Default(improver=[sg.LocalSearch(), sg.Restart(growth=1.6)])


@dataclass(frozen=True)
class Counting(Search[Effort]):
    """It goes up by `step` from the best ever, until 300."""

    step: int = 1
    state: Effort = new_state(Effort)

    def search(self, start, allowance, run):
        x = run.best_ever.best.x
        return run.evaluate(run.space.encode_each([x + self.step * (x < 300)] * min(allowance, 10))).take(np.arange(1))


def spent_by(*searches, budget):
    algorithm = sg.GA(10, sg.Everyone(), variation=[], improver=searches)
    *_, last = sg.evolve(abs, sg.Integer(0, 999), algorithm=algorithm, initial=[1] * 10, max_evaluations=budget)
    return [each.state.spent / budget for each in last.setup.parts[0].improvers], last.population


def test_a_share_is_high_while_a_search_gains_and_then_fades_to_its_least():
    (early,), population = spent_by(Counting(0.1), budget=2000)
    (late,), _ = spent_by(Counting(0.1), budget=100_000)
    (idle,), _ = spent_by(Counting(0.1, step=0), budget=10_000)
    assert early > 0.9 and late < 0.25 and idle == pytest.approx(0.1, abs=0.01)
    assert max(population.x) > 150  # Its finds are written back.


def test_a_search_that_rests_gives_way_to_one_that_gains():
    (gaining, resting), _ = spent_by(Counting(0.1), Counting(0.8, step=0), budget=2000)
    assert resting < 0.1 * gaining


def test_the_worst_error_of_a_fit_is_that_of_the_linear_programme():
    t = np.linspace(-1, 1, 41)
    powers, wanted, ones = np.vander(t, 6), np.abs(t - 0.3), np.ones((41, 1))
    table, limits = np.block([[powers, -ones], [-powers, -ones]]), np.r_[wanted, -wanted]
    least = linprog([0] * 6 + [1], table, limits, bounds=(None, None)).fun

    def gap(algorithm):
        options = {"vectorized": True, "max_evaluations": 6000, "algorithm": algorithm, "seed": 1}
        return (
            sg.minimize(lambda x: np.abs(x @ powers.T - wanted).max(axis=1), [sg.Real(-4, 4)] * 6, **options).value
            - least
        )

    assert gap(None) < 1e-7 < gap(WITHOUT_COVARIANCE)


@pytest.mark.parametrize("unit, shift", [(1, 0), (1e-9, 0), (1e9, 1e12)])
def test_single_precision_and_steps_in_any_units(unit, shift):
    def value(function, budget):
        space = [sg.Real(shift - 2 * unit, shift + 3 * unit)] * 6
        return sg.minimize(lambda x: function((x - shift) / unit), space, max_evaluations=budget, seed=1).value

    assert value(lambda x: 1 + (x.astype(np.float32) ** 2 @ np.float32([1, 3, 10, 30, 100, 300])), 1500) < 1.001
    assert value(lambda x: np.floor(10 * np.abs(x)).sum(), 800) <= 1


def test_a_run_resumes_exactly_inside_the_covariance_search(tmp_path):
    def run(**options):
        return sg.minimize(lambda x: np.abs(x).max(), [sg.Real(-1, 2)] * 4, seed=1, **options)

    run(max_evaluations=900, checkpoint=tmp_path / "run")
    assert_same_run(run(max_evaluations=2500, resume=tmp_path / "run"), run(max_evaluations=2500))


def test_three_of_twenty_switches():
    risks = np.random.default_rng(0).uniform(1, 5, 20)
    limits = [
        sg.Constraint(lambda on, w: w - on, upper=0),
        sg.Constraint(lambda on, w: w.sum(), equals=1),
        sg.Constraint(lambda on, w: on.sum(), upper=3),
    ]
    space = {"on": sg.Bits(20), "w": [sg.Real(0, 1)] * 20}
    least = min(1 / (1 / risks[list(three)]).sum() for three in itertools.combinations(range(20), 3))

    def runs(**options):
        return [
            sg.minimize(lambda on, w: w**2 @ risks, space, constraints=limits, seed=seed, **options)
            for seed in range(3)
        ]

    assert all(each.feasible for each in runs(max_evaluations=1000))
    assert np.median([each.value for each in runs(max_evaluations=15_000, target=least * 1.001)]) < least * 1.001


def test_one_real_does_not_take_the_walker_from_the_bits():
    space = {"bits": sg.Bits(60), "r": sg.Real(0, 1)}
    assert sg.maximize(lambda bits, r: bits.cumprod().sum() + r, space, max_evaluations=4000, seed=1).value > 60.9
    # Domain walls must drift across plateaus to meet, which a walker does and the rest of the default does not.
    ring = {"bits": sg.Bits(100), "r": sg.Real(0, 1)}
    walls = sg.maximize(lambda bits, r: (bits == np.roll(bits, 1)).sum() + r, ring, max_evaluations=8000, seed=1)
    assert walls.value > 92


def test_many_reals_on_a_small_budget_beat_the_plain_ga():
    levels = np.random.default_rng(0).integers(0, 8, 400)
    options = {"vectorized": True, "max_evaluations": 4000, "seed": 1}
    default, plain = (
        sg.minimize(
            lambda x: np.abs(np.floor(x) - levels).sum(axis=1), [sg.Real(0, 8)] * 400, algorithm=each, **options
        )
        for each in (None, sg.GA())
    )
    assert default.value < 0.8 * plain.value


def test_a_front_under_an_equality_is_whole(rng):
    factors, gains = rng.normal(size=(6, 3)), rng.uniform(0, 1, 6)
    risks = factors @ factors.T + 0.3 * np.eye(6)
    both, whole = sg.Pareto(lambda w: w @ risks @ w, lambda w: -w @ gains), sg.Constraint(np.sum, equals=1)
    front = sg.minimize(both, [sg.Real(0, 1)] * 6, constraints=whole, max_evaluations=6000, seed=1).front
    values = np.array([each.value for each in front])
    for weight in (0.03, 0.3, 1, 3, 30):
        exact = minimize(
            lambda w, weight=weight: w @ risks @ w - weight * w @ gains,
            np.full(6, 1 / 6),
            bounds=[(0, 1)] * 6,
            constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        ).fun
        assert (values @ [1, weight]).min() < exact + 0.03 * np.ptp(values, axis=0) @ [1, weight]


@pytest.mark.parametrize("count", [1, 3, 10])
def test_a_bowl_stops_soon_because_its_starts_agree(count):
    result = sg.minimize(lambda x: (x - 1) ** 2 @ np.arange(1, count + 1), [sg.Real(-5, 5)] * count, seed=1)
    assert result.evaluations < 5000 and result.value < 1e-12 and "independent starts" in repr(result)


def test_a_rugged_problem_is_given_time():
    def egg_holder(x, y):
        return -(y + 47) * np.sin(np.abs(x / 2 + y + 47) ** 0.5) - x * np.sin(np.abs(x - y - 47) ** 0.5)

    result = sg.minimize(egg_holder, dict.fromkeys("xy", sg.Real(-512, 512)), vectorized=True, seed=1)
    assert result.value == pytest.approx(-959.6407, abs=1e-3) and result.evaluations > 20_000


def test_a_best_that_was_reached_once_is_said_to_be():
    assert "only once" in repr(sg.problems.nk_landscape(60, 6).solve(max_evaluations=8000, seed=1))


@pytest.mark.parametrize(
    "function, space",
    [
        (lambda x: abs(x.sum() - 10), sg.Bits(30)),
        (lambda x, idle: x @ x, {"x": [sg.Real(-1, 2)] * 3, "idle": sg.Bits(6)}),
        (lambda x: np.abs(x - 0.3).max(), [sg.Real(-5, 5)] * 4),
    ],
)
def test_tied_optima_and_a_single_kink_are_not_taken_for_rugged(function, space):
    result = sg.minimize(function, space, seed=1)
    assert result.value < 1e-8 and result.evaluations < 30_000 and result.starts[0] >= 3


def test_what_the_searches_ask_for_in_vain_exhausts_a_run():
    asked = []
    never = sg.Constraint(lambda x: asked.append(1) or x.sum(), lower=100, cheap=True)
    result = sg.minimize(sum, [sg.Real(-5, 5)] * 3, constraints=never, max_evaluations=200, seed=1)
    assert result.stop_reason == "exhausted" and len(asked) < 40_000


def test_the_generations_that_are_asked_for_are_run_in_an_exhausted_space():
    result = sg.maximize(abs, sg.Integer(0, 31), generations=9, seed=1)
    assert (result.evaluations, len(result.history), result.stop_reason) == (32, 10, "generations")


def test_an_infeasible_answer_is_not_said_to_be_reached():
    never = sg.Constraint(np.sum, lower=5)
    assert "reached" not in repr(sg.minimize(sum, [sg.Real(0, 1)] * 3, constraints=never, max_evaluations=2000, seed=1))


@pytest.mark.parametrize("seed", range(3))
def test_a_small_subset_is_found_on_a_small_budget(seed):
    covers, few = np.random.default_rng(seed).random((80, 150)) ** 12, sg.Constraint(np.sum, upper=8)
    options = {"constraints": few, "max_evaluations": 1000, "seed": seed}
    assert sg.maximize(lambda bits: (bits[:, None] * covers).max(axis=0).sum(), sg.Bits(80), **options).feasible


def test_an_integer_beside_a_real_is_not_taken_for_rugged():
    space, enough = {"n": sg.Integer(1, 40), "q": sg.Real(0, 500)}, sg.Constraint(lambda n, q: n * q, lower=2500)
    result = sg.minimize(lambda n, q: 50 * n + q, space, constraints=enough, seed=1)
    assert result.value == pytest.approx(350 + 2500 / 7) and result.evaluations < 25_000
