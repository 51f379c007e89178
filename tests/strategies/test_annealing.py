"""The default on letters, assignments and plateaus."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support import assert_same_run

import simplega as sg

LETTERS = sg.Choice([chr(code) for code in range(32, 127)])


def test_a_phrase_is_matched_with_no_options():
    result = sg.maximize(lambda x: sum(x == list("Hello, World!")), [LETTERS] * 13, seed=1)
    assert "".join(result.x) == "Hello, World!" and result.top[0].evaluation < 8000


def assignment(rng):
    costs = rng.integers(1, 100, (10, 10))
    once = sg.Constraint(lambda x: (x[:, :, None] == np.arange(10)).sum(axis=1), upper=1)
    optimum = costs[linear_sum_assignment(costs)].sum()
    space = [sg.Choice(range(10))] * 10
    return sg.Problem(
        "", lambda x: costs[range(10), x].sum(axis=1), space, "minimize", [once], optimum, vectorized=True
    )


def test_an_assignment_is_solved(rng):
    problem = assignment(rng)
    assert problem.solve(max_evaluations=30_000, target=problem.optimum, seed=1).stop_reason == "target"


def test_annealing_crosses_a_plateau_that_the_rest_of_the_default_does_not():
    """Leading ones, counted only in pairs."""

    def value(**options):
        run = {"vectorized": True, "max_evaluations": 4000, "seed": 1, **options}
        return sg.maximize(lambda bits: bits.cumprod(axis=1).sum(axis=1) // 2, sg.Bits(100), **run).value

    assert value() > 1.5 * value(algorithm=sg.Default(improver=sg.OptimalMixing()))


def test_heat_gets_further_than_descent(rng, monkeypatch):
    flows, distances = rng.integers(10, size=(2, 18, 18))

    def total():
        def cost(orders):
            return (flows * distances[orders[:, :, None], orders[:, None, :]]).sum(axis=(1, 2))

        options = {"vectorized": True, "max_evaluations": 12_000}
        return sum(sg.minimize(cost, sg.Permutation(18), seed=seed, **options).value for seed in range(3))

    with_heat = total()
    monkeypatch.setattr("simplega.strategies.annealing.walk.temperature_for", lambda *_: 0.0)
    assert with_heat < total()


def test_an_integer_beside_bits_keeps_the_mixing():
    result = sg.maximize(lambda bits, k: k, {"bits": sg.Bits(100), "k": sg.Integer(0, 9)}, generations=0)
    assert "OptimalMixing" in str(result)


@pytest.mark.parametrize("stop", [150, 333, 2500])
def test_a_walk_resumes_exactly(stop, rng, tmp_path):
    problem = assignment(rng)
    problem.solve(max_evaluations=stop, seed=1, checkpoint=tmp_path / "run")
    assert_same_run(
        problem.solve(max_evaluations=3000, resume=tmp_path / "run"), problem.solve(max_evaluations=3000, seed=1)
    )


def test_a_few_integers_are_still_searched_as_amounts():
    """Sandgren's gear train, whose best ratio misses by 2.7e-12 when squared."""

    def miss(teeth):
        return (1 / 6.931 - teeth[:, 0] * teeth[:, 1] / (teeth[:, 2] * teeth[:, 3])) ** 2

    options = {"vectorized": True, "max_evaluations": 30_000, "target": 3e-12, "seed": 1}
    assert sg.minimize(miss, [sg.Integer(12, 60)] * 4, **options).stop_reason == "target"


def walker_after(objective, space, **options):
    algorithm = sg.GA(20, improver=sg.Annealing())
    *_, last = sg.evolve(objective, space, algorithm=algorithm, vectorized=True, seed=1, **options)
    return last.setup.parts[0].improvers[0].state


def test_it_goes_on_cooling_in_a_small_population():
    walker = walker_after(lambda bits: bits.sum(axis=1), sg.Bits(40), max_evaluations=8000)
    assert len(walker.ends) >= 3 and len(walker.worsenings) < 500  # Each cycle ends with a new descent.


def test_the_weight_of_a_limit_rises_while_it_is_broken_and_falls_while_it_holds():
    limits = sg.Constraint(lambda bits: np.column_stack([bits[:, 0] + 1, bits[:, 1]]), upper=[0, 5])
    early, late = (
        walker_after(lambda bits: bits.sum(axis=1), sg.Bits(20), constraints=limits, max_evaluations=budget).weights
        for budget in (100, 2000)
    )
    assert late[0] > 2 * early[0] and late[1] < early[1]


def test_many_whole_numbers_creep(rng, monkeypatch):
    mixing, aim = rng.normal(size=(20, 20)), rng.integers(100, size=20)

    def miss():
        options = {"vectorized": True, "max_evaluations": 10_000, "seed": 1}
        return sg.minimize(lambda x: (((x - aim) @ mixing) ** 2).sum(axis=1), [sg.Integer(0, 99)] * 20, **options).value

    creeping = miss()
    monkeypatch.setattr("simplega.strategies.annealing.moves.GeneMoves.creep", lambda self, row, *_: self.change(row))
    assert creeping < miss() / 2
