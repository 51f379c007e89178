import re

import numpy as np
import pytest

import simplega as sg
from simplega.regression.calculus import FUNCTIONS, Shape, output_range
from simplega.regression.evidence import charges
from simplega.regression.fitting import Fit, Sample, fitted
from simplega.regression.simplifying import simplified

BOX = {"a": (0.5, 2.0), "b": (-1.0, 3.0)}


@pytest.fixture
def formulas(rng):
    """Random formulas that the interval arithmetic calls safe, and points of the box."""
    space = sg.Trees(
        [each for each in FUNCTIONS if each.name != "**"], ["a", "b", 1], (-2, 2), initial_depth=(1, 4), protected=False
    )
    programs = list(space.decode_each(space.random(600, rng)))
    programs += [
        sg.Program.parse(f"({program})^{rng.choice([2, -1, 0.5, 1.7, 3])} * a", ["a", "b"]) for program in programs
    ]
    safe = [
        program for program in programs if (bounds := output_range(program.nodes, BOX)) and max(map(abs, bounds)) < 1e3
    ]
    assert len(safe) > 300
    return safe, rng.uniform(*np.array(list(BOX.values())).T, (200, 2))


def test_ranges_hold_every_value(formulas):
    for program in formulas[0]:
        (low, high), values = output_range(program.nodes, BOX), program.predict(formulas[1])
        assert low - 1e-9 <= values.min() and values.max() <= high + 1e-9


@pytest.mark.parametrize("text", ["1/b", "ln(b)", "sqrt(a - 1)", "b^-2", "b^0.5", "1/cos(a)", "exp(exp(exp(b)))"])
def test_poles_and_domain_errors_are_seen(text):
    assert output_range(sg.Program.parse(text, ["a", "b"]).nodes, BOX) is None


def test_simplifying_keeps_the_values(formulas):
    with np.errstate(all="ignore"):
        for program in formulas[0]:
            simple = sg.Program(simplified(program.nodes, BOX, expand=program.size % 2), program.names)
            assert simple.predict(formulas[1]) == pytest.approx(program.predict(formulas[1]), rel=1e-6, abs=1e-6)


@pytest.mark.parametrize(
    "text, simple",
    [("a + a + 0*b", "2*a"), ("a*b/a*1", "b"), ("sqrt(a)*sqrt(a)*a", "a**2"), ("2*(3*a - a) - 4*a + 1", "1")],
)
def test_simplifying_shortens(text, simple):
    assert str(sg.Program(simplified(sg.Program.parse(text, ["a", "b"]).nodes, BOX), ("a", "b"))) == simple


def test_derivatives_agree_with_differences(formulas):
    X = formulas[1][:5]
    with np.errstate(all="ignore"):
        for program in formulas[0][::3]:
            shape = Shape(program.nodes)
            influences = shape.influences(shape.values(program.nodes, dict(zip("ab", X.T))), np.ones(5))
            for place in shape.free:
                up, down = (
                    sg.Program(
                        (*program.nodes[:place], program.nodes[place] + step, *program.nodes[place + 1 :]), ("a", "b")
                    ).predict(X)
                    for step in (1e-7, -1e-7)
                )
                if np.isfinite(up - down).all() and np.abs(up - down).max() < 1e-4:
                    assert influences[place] == pytest.approx((up - down) / 2e-7, rel=1e-3, abs=1e-4)


def test_nonlinear_constants_are_fitted(rng):
    a = rng.uniform(0.5, 2, 50)
    sample = Sample(a[:, None], 3 * np.exp(-1.4 * a) + a**0.8, ["a"], BOX)
    fit = fitted(Fit(sg.Program.parse("2*exp(-1*a) + a^1.1", ["a"]).nodes, sample), 10)
    assert [node for node in fit.nodes if isinstance(node, float)] == pytest.approx([3, -1.4, 0.8])


@pytest.mark.parametrize(
    "text",
    [
        "6.674e-11*a*b/c^2",
        "a/sqrt(1 - b^2/c^2)",
        "a*sin(b) + 2.5*c",
        "a*exp(-b/c)",
        "1000*a - 0.002*b + 7",
        "a*ln(c/b)",
    ],
)
def test_exact_laws_are_recovered_in_the_users_units(text, rng):
    truth, X = sg.Program.parse(text, ["a", "b", "c"]), rng.uniform([100, 1, 3], [500, 2, 10], (300, 3))
    result = sg.regress(X, truth.predict(X), names=truth.names, max_evaluations=1500, seed=1)
    assert result.x.predict(3 * X) == pytest.approx(truth.predict(3 * X), rel=1e-8) and result.x.size <= truth.size + 4
    assert result.stop_reason == "target"


def test_noisy_data_give_a_short_tame_repeatable_formula(rng):
    X = rng.uniform(-2, 2, (300, 3))
    y = X[:, 0] ** 2 + np.sin(2 * X[:, 1]) + rng.normal(0, 0.2, 300)
    result, again = (sg.regress(X, y, max_evaluations=150, max_size=25, seed=1) for _ in range(2))
    assert str(result.x) == str(again.x) and result.evaluations == 150
    assert all(member.x.size <= 25 for member in result.front) and len(result.front) > 2
    dense = rng.uniform(-2, 2, (50_000, 3))
    assert np.abs(result.x.predict(dense) - dense[:, 0] ** 2 - np.sin(2 * dense[:, 1])).max() < 0.5


def test_a_pole_between_the_rows_is_not_returned():
    x = np.r_[np.linspace(-2, -0.3, 30), np.linspace(0.3, 2, 30)]
    assert np.abs(sg.regress(x, 1 / x, max_evaluations=150, seed=1).x.predict(np.linspace(-2, 2, 40_001))).max() < 11


def test_noise_that_grows_with_the_target_seldom_adds_ornaments(rng):
    sizes = []
    for seed in range(5):
        X = rng.uniform([0.2, 1.6, 0.1], [3, 25, 5], (300, 3))
        period = 2 * np.pi * np.sqrt(X[:, 0] / X[:, 1]) * rng.normal(1, 0.01, 300)
        sizes.append(sg.regress(X, period, max_evaluations=300, seed=seed).x.size)
    assert np.median(sizes) == 6


@pytest.mark.parametrize("seed", range(8))
def test_an_exact_formula_is_multiplied_out_where_that_is_shorter(seed):
    X = np.random.default_rng(seed).uniform(1, 5, (60, 2))
    assert str(sg.regress(X, 3 * X[:, 0] * X[:, 1] + 2, names="ab", max_evaluations=300, seed=seed).x) == "3*a*b + 2"


def test_pure_noise_gives_no_formula(rng):
    result = sg.regress(rng.normal(size=(80, 4)), rng.normal(size=80), max_evaluations=100, seed=1)
    assert result.x.predict(rng.normal(size=(1000, 4))).std() < 0.4


@pytest.mark.parametrize(
    "X, y",
    [
        ([1, 2], [3, 5]),
        ([[1, 1]] * 5, [1, 2, 3, 4, 5]),
        ([1, 2, 3], [7, 7, 7]),
        ([0, 1, 2], [0, 0, 0]),
        ([1e-40, 2e-40, 3e-40], [1e40, 2e40, 4e40]),
    ],
)
def test_degenerate_tables(X, y):
    program = sg.regress(X, y, max_evaluations=30, seed=1).x
    assert np.mean((program.predict(X) - y) ** 2) <= 1.01 * np.var(y) + 1e-20


def test_the_scikit_learn_contract(monkeypatch):
    # The contract takes some seventy fits, and none of them needs a good formula.
    monkeypatch.setattr("simplega.regression.terms.STOCK_SIZE", 50)
    monkeypatch.setattr("simplega.regression.products.MAX_FACTORS", 0)
    checks, pandas = pytest.importorskip("sklearn.utils.estimator_checks"), pytest.importorskip("pandas")
    from simplega.sklearn import SymbolicRegressor

    checks.check_estimator(SymbolicRegressor(max_evaluations=4), on_skip=None)
    frame = pandas.DataFrame({"flow rate": np.arange(1.0, 30), "lambda": np.arange(29.0) % 5 + 1})
    model = SymbolicRegressor(random_state=0).fit(frame, 2 * frame["flow rate"] / frame["lambda"])
    assert str(model.program_) == "2*`flow rate`/lambda"
    assert model.program_.predict(frame[["lambda", "flow rate"]]) == pytest.approx(model.predict(frame))


PLANETS = {  # NASA's planetary fact sheet.
    "distance": [57.9, 108.2, 149.6, 227.9, 778.6, 1433.5, 2872.5, 4495.1, 5906.4],
    "diameter": [4879, 12104, 12756, 6792, 142984, 120536, 51118, 49528, 2370],
    "density": [5427, 5243, 5514, 3933, 1326, 687, 1271, 1638, 2095],
    "gravity": [3.7, 8.9, 9.8, 3.7, 23.1, 9, 8.7, 11, 0.7],
    "inclination": [7, 3.4, 0, 1.9, 1.3, 2.5, 0.8, 1.8, 17.2],
    "moons": [0, 0, 1, 2, 79, 62, 27, 14, 5],
    "temperature": [167, 464, 15, -65, -110, -140, -195, -200, -225],
}
PERIODS = [88, 224.7, 365.2, 687, 4331, 10747, 30589, 59800, 90560]
#: Mercury's vapour pressure, from 0 to 360 degrees in steps of 20 (Weast 1973).
PRESSURES = [2e-4, 0.0012, 0.006, 0.03, 0.09, 0.27, 0.75, 1.85, 4.2, 8.8, 17.3, 32.1, 57, 96, 157, 247, 376, 558, 806]


def test_nine_planets_give_keplers_law():
    result = sg.regress(np.array([*PLANETS.values()]).T, PERIODS, names=PLANETS, max_evaluations=200, seed=1)
    assert re.fullmatch(r"0\.199\d*\*distance\*\*1\.5", str(result.x))


def test_a_row_counter_is_left_out_and_every_decade_counts():
    X = np.column_stack([np.arange(1, 20), np.arange(0, 380, 20)])
    result = sg.regress(X, PRESSURES, names=["rownames", "T"], max_evaluations=300, seed=1)
    assert result.x.predict([[1, 300], [1, 60]]) == pytest.approx([247, 0.03], rel=0.15)
    assert "Left out rownames" in result.notes[0] and "relative" in result.notes[1]
    X = np.column_stack([np.arange(1, 9), [3, 1, 4, 1, 5, 9, 2, 6]])
    for names, keep in ((["n", "m"], ()), (["run", "m"], ["run"])):
        assert sg.regress(X, X[:, 0] * X[:, 1], names=names, keep=keep, max_evaluations=30, seed=1).x.variables == names


@pytest.mark.parametrize("rows, columns", [(5, 1), (9, 15), (12, 15), (30, 6)])
def test_few_rows_of_noise_give_a_constant_and_say_so(rows, columns, rng):
    for y in (rng.normal(size=rows), np.exp(rng.normal(0, 2, rows))):
        result = sg.regress(rng.uniform(1, 5, (rows, columns)), y, max_evaluations=100, seed=1)
        assert result.x.size == 1 and "support no formula" in repr(result)


@pytest.mark.parametrize("text", ["3*e + 2", "6.28*sqrt(c/h)", "9*exp(-0.8*f)"])
def test_one_law_is_found_among_idle_columns(text, rng):
    truth, X = sg.Program.parse(text, "abcdefghijklmno"), rng.uniform(1, 5, (11, 15))
    y = truth.predict(X) * rng.normal(1, 0.01, 11)
    assert sg.regress(X, y, names=truth.names, max_evaluations=100, seed=1).x.variables == truth.variables


@pytest.mark.parametrize(
    "text",
    [
        "2^a*3^b*5^c*7^d",
        "1e-170*a/b",
        "1e200*(a + c)",
        "a*b/(exp(c/d) + 2)",
        "a*b/(exp(1.3*c/d) + 0.4)",
        "a/(exp(0.3*a*b/(c*d)) - 1)",
        "1/(1/a + 3/b + c/7)",
        "a*exp(-(b - 3)^2/2)",
    ],
)
def test_laws_over_many_decades_and_with_constants_of_their_own(text, rng):
    truth, X = sg.Program.parse(text, "abcd"), rng.uniform(1, 5, (200, 4))
    result = sg.regress(X, truth.predict(X), names="abcd", max_evaluations=100, seed=1)
    assert result.x.predict(1.3 * X) == pytest.approx(truth.predict(1.3 * X), rel=1e-7, abs=0) and result.r_square == 1


def test_weights_give_weighted_least_squares(rng):
    x, weights = np.linspace(0, 9, 40), np.tile([1, 100, 0, 1], 10)
    y = 2 * x + 5 + rng.normal(size=40) / np.sqrt(weights + 1e-6)
    line = np.polyfit(x, y, 1, w=np.sqrt(weights))
    result = sg.regress(x, y, weights=weights, max_evaluations=50, seed=1)
    assert result.x.predict([0, 9]) == pytest.approx(np.polyval(line, [0, 9]), abs=0.02) and result.r_square > 0.99
    with pytest.raises(ValueError, match="not negative"):
        sg.regress(x, y, weights=-weights)


def test_eight_noisy_rows_show_an_activation_energy():
    temperature, slopes = np.arange(280.0, 351, 10), []
    for seed in range(3):
        rate = 3e7 * np.exp(-5200 / temperature) * np.random.default_rng(seed).normal(1, 0.002, 8)
        law = sg.regress(temperature, rate, max_evaluations=100, seed=1).x
        slopes.append(np.log(law(900.0) / law(450.0)) * 900)
    assert np.median(slopes) == pytest.approx(5200, rel=0.02)


def test_a_high_whole_power_is_charged_as_a_choice():
    x = np.linspace(1, 2, 8)
    sample = Sample(x[:, None], x, ["x"], {"x": (1, 2)})
    square, twelfth = (charges(Fit(sg.Program.parse(f"x^{power}", ["x"]).nodes, sample)) for power in (2, 12))
    assert twelfth - square == pytest.approx(np.log(6))


@pytest.mark.parametrize("is_even", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "2*sin(20*pi*t)", "3*cos(77*t)", "5 + 2*sin(300*t + 1)", "sin(1100*t + 2.5) - 3", "sin(5*t + 1)",
        "2*sin(60*t) + 4*t", "sin(60*t) + 0.5*cos(145*t)", "exp(-2*t)*sin(50*t)", "u*sin(50*t)",
    ],
)  # fmt: skip
def test_a_wave_of_any_frequency_is_recovered(text, is_even, rng):
    truth, X = sg.Program.parse(text, "ut"), rng.uniform([1, 0], [5, 1], (400, 2))
    if is_even:
        X[:, 1] = np.linspace(0, 1, 400)
    result = sg.regress(X, truth.predict(X), names="ut", max_evaluations=150, seed=1)
    beyond = rng.uniform([1, 0], [5, 2], (100, 2))
    assert result.x.predict(beyond) == pytest.approx(truth.predict(beyond), abs=1e-6)
    assert result.x.variables == truth.variables


@pytest.mark.parametrize("rows, noise", [(400, 1.0), (50, 0.3)])
def test_a_yearly_wave_is_seen_through_noise(rows, noise, rng):
    truth, years = sg.Program.parse("10 + 2*sin(2*pi*t + 0.3)", "t"), rng.uniform(2000, 2012, rows)
    result = sg.regress(years, truth(years) + rng.normal(0, noise, rows), max_evaluations=100, seed=1)
    between = np.linspace(2000, 2012, 500)
    assert result.x.predict(between) == pytest.approx(truth(between), abs=0.5)


@pytest.mark.parametrize("rows", [12, 40, 400])
def test_a_series_of_noise_has_no_wave(rows, rng):
    for times in (np.linspace(0, 1, rows), rng.random(rows)):
        assert sg.regress(times, rng.normal(size=rows), max_evaluations=100, seed=1).x.size == 1
