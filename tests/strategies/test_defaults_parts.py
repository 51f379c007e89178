"""Each part of the defaults has a problem that is not solved without it."""

import numpy as np
import pytest
from scipy.optimize import milp

import simplega as sg


def differential(size, **settings):
    return sg.GA(size, sg.Everyone(), variation=sg.Differential(), replacement=sg.OneToOne(), **settings)


@pytest.mark.parametrize("size", [100, 101])
def test_differential_learns_its_rates_at_any_size(size):
    # With its first rates it ends near 10.
    assert sg.problems.rastrigin().solve(algorithm=differential(size), max_evaluations=50_000, seed=1).value < 1e-3


def test_restart_leaves_a_local_optimum():
    def solved(**settings):
        runs = (
            sg.problems.rastrigin(2).solve(algorithm=differential(6, **settings), max_evaluations=5000, seed=seed)
            for seed in range(5)
        )
        return sum(run.value < 1e-3 for run in runs)

    assert solved(improver=sg.Restart()) == 5 > solved()


def test_density_shift_reaches_a_sparse_feasible_region():
    def is_feasible(*extra):
        algorithm = sg.GA(30, sg.Tournament(2), variation=[sg.BalancedFlip(), *extra], replacement=sg.Plus())
        few = sg.Constraint(lambda bits: bits.sum(), upper=10)
        return sg.maximize(
            np.sum, sg.Bits(1000), constraints=[few], algorithm=algorithm, generations=40, seed=1
        ).feasible

    assert is_feasible(sg.DensityShift()) and not is_feasible()


def test_immigrants_replace_the_least_fit():
    algorithm = sg.GA(10, sg.Everyone(), variation=[], improver=sg.Immigrants(0.2))
    initial = ["1" * ones + "0" * (40 - ones) for ones in range(10)]
    bits = sg.maximize(np.sum, sg.Bits(40), algorithm=algorithm, initial=initial, generations=1, seed=1).population.bits
    assert bits[2:] == initial[2:] and not set(bits[:2]) & set(initial)


def test_integer_equalities_with_slack_are_solved(rng):
    uses = np.hstack([rng.integers(1, 8, (3, 8)), np.eye(3, dtype=int)])
    profits, stock, most = np.append(rng.integers(5, 30, 8), [0, 0, 0]), rng.integers(60, 100, 3), [9] * 8 + [100] * 3
    optimum = -milp(-profits, constraints=(uses, stock, stock), integrality=1, bounds=(0, most)).fun
    used = sg.Constraint(lambda x: x @ uses.T, equals=stock)
    options = {"constraints": used, "vectorized": True, "max_evaluations": 30_000, "seed": 1}
    assert sg.maximize(lambda x: x @ profits, [sg.Integer(0, each) for each in most], **options).value == round(optimum)
