"""Prices, against the duals of linear programmes and against closed forms."""

import math

import numpy as np
import pytest
from scipy.optimize import linprog
from support import Counted

import simplega as sg
from simplega import Constraint, Real

FIELD = [Real(0, 20)] * 2


def area(x):
    return x[0] * x[1]


def length(x):
    return 2 * (x[0] + x[1])


FENCE = Constraint(length, upper=30, name="fence")


def explained(objective, space, constraints=(), search=sg.minimize, **options):
    """A short run, since the default finds these optima with its first descent."""
    result = search(objective, space, constraints=constraints, **{"max_evaluations": 700, "seed": 1, **options})
    return sg.explain(objective, result, constraints=constraints)


@pytest.fixture(scope="module")
def field():
    return sg.maximize(area, FIELD, constraints=FENCE, seed=1)


@pytest.mark.parametrize("seed", range(6))
def test_prices_are_the_duals_of_a_linear_programme_in_any_units(seed):
    rng = np.random.default_rng(seed)
    count, inside = 3 + seed, rng.uniform(1, 9, 3 + seed)
    costs, (sums, *rows) = rng.normal(size=count), rng.normal(size=(6, count))
    most = rows @ inside + rng.uniform(0.5, 4, 5)
    duals = linprog(costs, rows, most, [sums], [sums @ inside], bounds=(0, 10))
    units, row_units, cost_unit = (10.0 ** rng.integers(-5, 6, size) for size in (count, 5, ()))
    shifts = rng.normal(0, 100, count)

    def cost(x):
        return (costs @ (x / units - shifts) + 1000) * cost_unit

    limits = [
        Constraint(lambda x: rows @ (x / units - shifts) * row_units, upper=most * row_units, name="row"),
        Constraint(lambda x: sums @ (x / units - shifts), equals=sums @ inside, name="sum"),
    ]
    space = [Real(shift * unit, (shift + 10) * unit) for shift, unit in zip(shifts, units)]
    found = sg.explain(cost, sg.minimize(cost, space, constraints=limits, seed=seed), constraints=limits)
    names, bounds = [f"row[{row}]" for row in range(5)], [found.bounds[f"x[{place}]"] for place in range(count)]
    assert [found.prices[name] for name in names] * row_units / cost_unit == pytest.approx(duals.ineqlin.marginals)
    assert [found.slack[name] for name in names] / row_units == pytest.approx(duals.slack, abs=1e-3)
    assert found.prices["sum"] / cost_unit == pytest.approx(duals.eqlin.marginals[0])
    assert [each.price for each in bounds] * units / cost_unit == pytest.approx(
        duals.lower.marginals + duals.upper.marginals
    )
    assert len(found.binding) == count


def test_it_states_its_calls_and_stays_within_the_bounds():
    counted = Counted(area)
    result = sg.maximize(area, [Real(0, 5), Real(0, 20)], constraints=FENCE, max_evaluations=700, seed=1)
    found = sg.explain(counted, result, constraints=FENCE)
    assert found.calls == len(counted.values) == 17 and max(x[0] for x in counted.arguments) <= 5
    assert found.prices == {"fence": pytest.approx(2.5)} and found.binding == ["fence", "x[0]"]
    assert found.bounds["x[0]"] == pytest.approx((5, "<=", 5, 0, 5)) and found.bounds["x[1]"].price == 0
    assert repr(found).splitlines()[1].split() == ["fence", "30", "<=", "30", "binds", "2.5"]
    assert repr(found).endswith("Calls of the objective: 17.")


@pytest.mark.parametrize(
    "limit, price",
    [
        (Constraint(lambda x: length(x) - 30, upper=0), 3.75),
        (Constraint(lambda x: -length(x), lower=-30), -3.75),
        (Constraint(length, lower=10, upper=30), 3.75),
        (Constraint(length, equals=30), 3.75),
        (Constraint(length, upper=29.5, tolerance=0.5), 3.75),
        (Constraint(lambda x: length(x) ** 2, upper=900), 3.75 / 60),
        (Constraint(length, upper=30, cheap=True), 3.75),
    ],
)
def test_the_spelling_of_a_constraint_does_not_matter(limit, price):
    assert [*explained(area, FIELD, limit, sg.maximize).prices.values()] == pytest.approx([price], rel=1e-4)


@pytest.mark.parametrize(
    "variable", [Real(0, 1e6), Real(1e-3, 1e6, log=True), Real(0, 20, 1e-3), Real(0, 20, bits=80, gray=True)], ids=repr
)
def test_nor_does_the_grid(variable):
    found = explained(area, [variable] * 2, FENCE, sg.maximize, max_evaluations=1500)
    assert found.prices["fence"] == pytest.approx(3.75, rel=1e-3)


def test_a_simulators_outputs_are_priced_from_a_saved_vectorised_run(tmp_path):
    def can(r, h):
        assert r.ndim == 1
        return {"objective": 2 * np.pi * r * (r + h), "volume": np.pi * r**2 * h}

    litre, space = Constraint("volume", lower=1000), {"r": Real(1, 20), "h": Real(1, 40)}
    sg.minimize(
        can, space, constraints=litre, vectorized=True, max_evaluations=700, seed=1, checkpoint=tmp_path / "run"
    )
    found = sg.explain(can, sg.load(tmp_path / "run"), constraints=litre)
    assert found.prices["volume"] == pytest.approx(2 / (500 / math.pi) ** (1 / 3), rel=1e-5)


def test_a_ready_made_problem():
    """At the optimum of g06 two circles cross, and the multipliers solve two linear equations."""
    problem = sg.problems.g06()
    result = problem.solve(max_evaluations=2000, seed=1)
    x, y = 14.095, 0.8429607892
    slopes = [[-2 * (x - 5), 2 * (x - 6)], [-2 * (y - 5), 2 * (y - 5)]]
    prices = np.linalg.solve(slopes, [3 * (x - 10) ** 2, 3 * (y - 20) ** 2])
    found = sg.explain(problem.objective, result, constraints=problem.constraints)
    assert [*found.prices.values()] == pytest.approx(prices, rel=1e-4)


def test_several_objectives_are_priced_as_the_run_weighed_them():
    weighted = sg.Weighted(area, length, weights=[2, 1], directions=["maximize", "minimize"])
    found = explained(weighted, FIELD, FENCE, sg.maximize)
    assert found.prices["fence"] == pytest.approx(2 * 3.75 - 1) and "weighted sum" in repr(found)


def test_whole_numbers_beside_reals_are_held():
    limits = [
        Constraint(lambda n, x: n + 2 * x[1], upper=12, name="both"),
        Constraint(lambda n, x: n, upper=7, name="n"),
    ]
    space = {"n": sg.Integer(0, 4), "x": [sg.Choice([0.5]), Real(0, 9)]}
    found = explained(lambda n, x: 3 * n + x[1], space, limits, sg.maximize, max_evaluations=1500)
    assert found.prices == {"both": pytest.approx(0.5), "n": None} and [*found.bounds] == ["n", "x[1]"]
    assert found.bounds["n"].binds and found.bounds["n"].price is None and "stays as it is" in repr(found)


def test_a_function_may_be_rounded_or_undefined_beyond_its_limit(field):
    for objective in (lambda x: round(area(x), 4), lambda x: area(x) + 0 * math.sqrt(30 - length(x))):
        assert sg.explain(objective, field, FENCE).prices["fence"] == pytest.approx(3.75, rel=1e-3)
    counted = Counted(area)
    sg.explain(counted, field, Constraint(length, upper=30, cheap=True, name="fence"))
    assert max(map(length, counted.arguments)) <= 30


def test_a_sharp_bend_gets_a_finer_step():
    found = explained(lambda x: 1 / x, Real(1e-9, 1e4), Constraint(abs, upper=0.5), max_evaluations=1500)
    assert found.prices["abs"] == pytest.approx(-4, rel=1e-4)


def test_ripples_that_only_the_fine_step_sees_are_not_smoothed_away():
    def rippled(x):
        return x + 0.001 * math.sin(500 * x)

    found = explained(rippled, Real(0, 1000), Constraint(abs, upper=3), sg.maximize, initial=[3])
    assert found.prices["abs"] in (None, pytest.approx(1 + 0.5 * math.cos(1500), rel=1e-2))


def test_a_small_price_beside_a_huge_one_is_not_zero():
    found = explained(lambda x: 1e10 * x[0] + x[1], FIELD, Constraint(lambda x: x, upper=[1, 2]), sg.maximize)
    assert [*found.prices.values()] == pytest.approx([1e10, 1], rel=1e-2)


def test_an_infinite_price_is_not_given():
    """The gain is the root of the limit."""
    found = explained(lambda x: x, Real(-1, 1), Constraint(lambda x: (x - 0.3) ** 2, equals=0), sg.maximize)
    assert [*found.prices.values()] == [None] and "do not fix" in repr(found)


def test_a_bound_that_is_worth_little_binds_though_it_is_missed_by_a_hair():
    def profit(x):
        return 1.0005 * x[0] + x[1]

    found = explained(
        profit, FIELD, Constraint(sum, equals=30), sg.maximize, initial=[[20 - 1e-7, 10 + 1e-7]], generations=0
    )
    assert (found.prices["sum"], found.bounds["x[0]"].price) == pytest.approx((1, 0.0005))


def test_a_limit_that_does_not_bind_is_worth_nothing():
    found = explained(lambda x: ((x - 1) ** 2).sum() + 5, FIELD, FENCE)
    assert found.prices == {"fence": 0} and found.slack["fence"] == pytest.approx(26) and not found.binding


def test_only_the_limits_that_are_degenerate_lose_their_price():
    limits = [
        Constraint(lambda x: x[:2], upper=1, name="each"),
        Constraint(lambda x: x[0] + x[1], upper=2, name="both"),
    ]
    found = explained(sum, [Real(0, 5)] * 3, limits, sg.maximize)
    assert found.prices == dict.fromkeys(["each[0]", "each[1]", "both"]) and "degenerate" in repr(found)
    assert found.bounds["x[2]"].price == pytest.approx(1)


WITHOUT_PRICES = {
    "kink": lambda: explained(lambda x: max(2 * (x - 1), x - 1), Real(0, 5), Constraint(abs, lower=1)),
    "on either side": lambda: explained(sum, FIELD, Constraint(max, upper=1), sg.maximize, initial=[[1, 1]]),
    "rounding": lambda: explained(lambda x: round(x, 2), Real(0, 10), Constraint(abs, upper=5.5), sg.maximize),
    "flat": lambda: explained(round, Real(0, 10), Constraint(abs, upper=5.2), sg.maximize, initial=[5.2]),
    "Whole numbers": lambda: explained(area, [sg.Integer(0, 20)] * 2, FENCE, sg.maximize),
    "not feasible": lambda: explained(area, FIELD, Constraint(length, lower=100), max_evaluations=100),
    "noise": lambda: explained(area, FIELD, FENCE, noisy=True, max_evaluations=200),
    "still improve": lambda: explained(area, FIELD, FENCE, sg.maximize, algorithm=sg.GA()),
    "a small move": lambda: explained(
        lambda x: ((x - 5) ** 2).sum(), [Real(-1e6, 1e6)] * 2, Constraint(sum, upper=4), initial=[[1, 1]], generations=0
    ),
    "Run for longer": lambda: explained(
        lambda x: ((x - 5) ** 2).sum(),
        [Real(-1e6, 1e6)] * 2,
        Constraint(sum, equals=4),
        initial=[[1, 3]],
        generations=0,
    ),
}


@pytest.mark.parametrize("reason", WITHOUT_PRICES)
def test_where_no_price_exists_it_says_why(reason):
    found = WITHOUT_PRICES[reason]()
    assert {each.price for each in (*found.constraints.values(), *found.bounds.values())} == {None}
    assert reason in repr(found)


def test_other_functions_than_the_runs_are_noticed(field):
    with pytest.raises(ValueError, match="constraints="):
        sg.explain(area, field)
    with pytest.raises(ValueError, match="fence.*length"):
        sg.explain(area, field, Constraint(length, upper=30))
    with pytest.raises(TypeError, match="then the result"):
        sg.explain(field, area)
    assert "not the run's own" in repr(sg.explain(sum, field, FENCE))
