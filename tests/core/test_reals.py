"""Logarithmic grids, exact steps, and lists inside a dict."""

import numpy as np
import pytest

import simplega as sg


def test_a_logarithmic_grid_is_even_in_decades():
    variable = sg.Real(1e-3, 1e4, bits=3, log=True)
    values = [variable.decode(f"{k:03b}") for k in range(8)]
    assert values == pytest.approx(10.0 ** np.arange(-3, 5)) and (values[0], values[-1]) == (1e-3, 1e4)
    assert variable.encode(10) == "100"


@pytest.mark.parametrize("low, high, step, count", [(0, 20, 0.1, 201), (-1.05, 1, 0.35, 6), (1e-9, 5e-9, 1e-9, 5)])
def test_steps_give_the_decimals_that_would_be_typed(low, high, step, count):
    variable = sg.Real(low, high, step=step)
    values = [variable.decode(f"{k:0{variable.length}b}") for k in range(variable.last + 1)]
    assert values == [round(low + k * step, 12) for k in range(count)]
    assert [variable.number_of(value) for value in values] == list(range(count))


def test_a_step_that_is_no_decimal_still_reaches_the_end():
    assert sg.maximize(lambda x: x, sg.Real(0, 1, step=1 / 3), seed=1).x == pytest.approx(1)


@pytest.mark.parametrize(
    "settings", [{"log": True}, {"step": 2}, {"step": -1}, {"step": 0.1, "bits": 4}, {"step": 0.1, "precision": 0.1}]
)
def test_a_grid_that_cannot_be_is_refused(settings):
    with pytest.raises(ValueError, match="above 0|does not fit|either"):
        sg.Real(0, 1, **settings)


@pytest.mark.parametrize("log", [False, True])
def test_a_diode_is_fitted_across_twelve_decades(log):
    volts = np.linspace(0.3, 0.7, 9)

    def log_current(saturation, n):
        return np.log(saturation * np.expm1(volts / (n * 0.02585)))

    space = {"saturation": sg.Real(1e-15, 1e-3, log=log), "n": sg.Real(1, 2)}
    result = sg.minimize(lambda **x: ((log_current(**x) - log_current(2.5e-14, 1.05)) ** 2).sum(), space, seed=1)
    assert result.x == pytest.approx({"saturation": 2.5e-14, "n": 1.05}, rel=1e-4, abs=0)


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_dict_may_hold_lists_and_is_saved_whole(vectorized, tmp_path):
    space = {"w": [sg.Real(0.1, 10, log=True)] * 2, "b": sg.Real(0, 20, step=0.1), "k": [sg.Integer(1, 100)] * 12}
    start = {"w": [1, 2], "b": 12.3, "k": [100] * 12}
    options = {"vectorized": vectorized, "initial": [start], "generations": 0, "checkpoint": tmp_path / "run"}
    result = sg.maximize(lambda w, b, k: k.astype(object).prod(axis=-1), space, **options)
    assert result.value == 100**12
    x = sg.load(tmp_path / "run").x
    assert x["b"] == 12.3 and x["w"] == pytest.approx([1, 2]) and x["k"].tolist() == start["k"]
