"""An equality to 0 in tiny units, where the first population does not show its scale."""

import math

import pytest

import simplega as sg

SPACE = [sg.Real(0, 1), sg.Real(0, 1)]


def tiny_miss(x):
    return 1e-9 * (x[0] + x[1] - 1)


@pytest.mark.parametrize(
    "options",
    [{"repair": lambda x: x}, {"initial": [[0.1, 0.1]] * 20, "algorithm": sg.GA(20)}],
    ids=["repaired", "supplied"],
)
def test_a_solution_off_the_equality_is_not_called_feasible(options):
    on_line = sg.Constraint(tiny_miss, equals=0)
    result = sg.minimize(lambda x: x @ x, SPACE, constraints=on_line, generations=5, seed=1, **options)
    assert not result.feasible or sum(result.x) == pytest.approx(1, abs=1e-5)


def test_a_repair_onto_the_equality_is_feasible_though_the_constraint_refuses_other_solutions():
    def strict(x):
        if x[0] + x[1] > 1.2:
            raise ValueError("not repaired")
        return tiny_miss(x)

    on_line = sg.Constraint(strict, equals=0)
    result = sg.minimize(
        lambda x: x @ x, SPACE, constraints=on_line, repair=lambda x: [x[0], 1 - x[0]], generations=30, seed=1
    )
    assert result.feasible and result.value == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("resumed", [False, True])
def test_the_scale_waits_for_a_batch_with_values(resumed, tmp_path):
    calls = []

    def late(x):
        calls.append(1)
        return math.nan if len(calls) <= 40 else tiny_miss(x)

    options = {"constraints": sg.Constraint(late, equals=0), "algorithm": sg.GA(20), "seed": 1}
    if resumed:
        sg.minimize(sum, SPACE, generations=0, checkpoint=tmp_path / "run", **options)
        options["resume"] = tmp_path / "run"
    result = sg.minimize(sum, SPACE, generations=5, **options)
    assert 0 < result.population.limits.upper[0] < 1e-14


def test_an_output_whose_scale_cannot_be_seen_needs_a_tolerance():
    with pytest.raises(ValueError, match="Give it a tolerance"):
        sg.minimize(lambda x: {"objective": 0, "h": 0}, SPACE, constraints=sg.Constraint("h", equals=0), repair=abs)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("acid, unit", [(1e-8, 1), (1e-8, 1e6), (0.01, 1)])
def test_on_a_log_grid_the_scale_is_that_of_the_answer(acid, unit, seed):
    space = {"h": sg.Real(1e-14 * unit, unit, log=True), "oh": sg.Real(1e-14 * unit, unit, log=True)}
    water = sg.Constraint(lambda h, oh: h * oh, equals=1e-14 * unit**2)
    charge = sg.Constraint(lambda h, oh: h - oh - acid * unit, equals=0)
    result = sg.minimize(lambda h, oh: 0, space, constraints=[water, charge], target=0, seed=seed)
    assert result.feasible
    assert result.x["h"] / unit == pytest.approx((acid + math.sqrt(acid**2 + 4e-14)) / 2, rel=1e-4)


def test_an_output_on_a_log_grid_needs_a_tolerance():
    with pytest.raises(ValueError, match="log grid.*Give it a tolerance"):
        sg.minimize(
            lambda x: {"objective": 0, "h": x}, sg.Real(1e-9, 1, log=True), constraints=sg.Constraint("h", equals=0)
        )
