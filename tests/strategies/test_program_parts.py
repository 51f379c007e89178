"""Parsimony and the tuning of constants, on trees and on GEP."""

import numpy as np
import pytest
from support import Counted, assert_same_run

import simplega as sg

X = np.linspace(-1, 1, 20)
CASES = sg.Cases(X, 2.5 * X**2 - 1.3)
SPACES = [sg.Trees(["+", "-", "*", "/"], ["x"], (-1, 1)), sg.Karva("+-*/", "x", genes=3, constants=(-1, 1))]
each_space = pytest.mark.parametrize("space", SPACES, ids=["trees", "gep"])


@each_space
def test_the_default_gives_a_short_exact_formula_and_resumes(space, tmp_path):
    result = sg.minimize(CASES.error(), space, max_evaluations=10_000, seed=1)
    assert CASES.all_hit(1e-6)(result.x) and result.x.size < 40
    sg.minimize(CASES.error(), space, max_evaluations=777, seed=1, checkpoint=tmp_path / "run")
    assert_same_run(sg.minimize(CASES.error(), space, max_evaluations=10_000, resume=tmp_path / "run"), result)


def test_fitting_gives_least_squares_and_counts_its_probes():
    cases = sg.Cases(X, np.exp(X))
    space, counted = sg.Trees(["+", "*"], ["x", 1], (-1, 1)), Counted(cases.error("squared"))
    algorithm = sg.GA(1, variation=[], improver=sg.FitConstants(cases))
    result = sg.minimize(counted, space, algorithm=algorithm, initial=["0.3*x + 0.2 + 1"], generations=1)
    slope, intercept = np.polyfit(X, np.exp(X), 1)
    assert [node for node in result.x.nodes if isinstance(node, float)] == pytest.approx(
        [slope, intercept - 1, 1], abs=1e-5
    )
    assert result.evaluations == len(counted.values) >= 5


@each_space
def test_a_nudge_moves_one_constant_that_is_used(space):
    _, second = sg.evolve(
        CASES.error(),
        space,
        "minimize",
        algorithm=sg.GA(30, sg.Everyone(), variation=sg.NudgeConstant(), elitism=0),
        generations=1,
        seed=1,
    )
    for parent, child in zip(second.breeding.parents.x, second.population.x):
        changed = {before for before, after in zip(parent.nodes, child.nodes, strict=True) if before != after}
        assert len(changed) == any(isinstance(node, float) for node in parent.nodes)


def test_constants_from_a_list_are_left_alone():
    space = sg.Trees(["+", "*"], ["x"], [1, 2])
    assert {
        node for node in sg.minimize(CASES.error(), space, generations=3, seed=1).x.nodes if isinstance(node, float)
    } <= {1, 2}
    with pytest.raises(ValueError, match="low, high"):
        sg.minimize(CASES.error(), space, algorithm=sg.GA(mutation=sg.NudgeConstant()))


@pytest.mark.parametrize("parsimony", [sg.Parsimony(), sg.Parsimony(0.1, by_rank=False)])
def test_parsimony_curbs_bloat(parsimony):
    error = sg.Cases(X, np.sin(3 * X)).error()
    plain, curbed = (
        sg.minimize(error, SPACES[0], algorithm=sg.GA(200, scaling=each), generations=30, seed=1)
        for each in (None, parsimony)
    )
    assert 2 * np.mean([each.size for each in curbed.population.x]) < np.mean(
        [each.size for each in plain.population.x]
    )
    assert curbed.value == pytest.approx(error(curbed.x))


@pytest.mark.parametrize(
    "space",
    [sg.Trees(["+"], ["x"], (-1, 1), max_size=3, initial_depth=(1, 1)), sg.Karva("+", "x", head=1, constants=(-1, 1))],
)
def test_the_default_tunes_a_constant_though_it_cannot_see_the_cases(space):
    """No program this short can make 7.3 of constants as they were drawn."""
    result = sg.minimize(lambda program: abs(program(0.0) - 7.3), space, max_evaluations=15_000, seed=1)
    assert result.value < 0.01


def test_the_default_lets_programs_shrink_where_size_gains_nothing():
    trees = sg.Trees(["+", "*"], ["x"])
    first, *_, last = sg.evolve(lambda program: 0, trees, generations=10, seed=1)
    assert trees.sizes(last.population.genomes).mean() < trees.sizes(first.population.genomes).mean() / 5
