"""Generated discrete problems, all minimised and vectorised, with optima from SciPy's `milp` or by construction."""

from functools import cache

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linear_sum_assignment, milp

import simplega as sg


def least(costs, *constraints, most=1):
    limits = [LinearConstraint(*each) for each in constraints]
    return milp(
        np.ravel(costs), constraints=limits, integrality=1, bounds=Bounds(0, most), options={"time_limit": 20}
    ).fun


def made(name, objective, space, optimum, *constraints):
    return sg.Problem(name, objective, space, "minimize", constraints, optimum, vectorized=True)


def choices(options, count):
    return [sg.Choice(range(options))] * count


def one_hot(x, options):
    return x[:, :, None] == np.arange(options)


def assignment(rng):
    costs = rng.integers(1, 100, (12, 12))
    once = sg.Constraint(lambda x: one_hot(x, 12).sum(axis=1), upper=1)
    return made(
        "assignment",
        lambda x: costs[np.arange(12), x].sum(axis=1),
        choices(12, 12),
        costs[linear_sum_assignment(costs)].sum(),
        once,
    )


def one_hot_assignment(rng):
    costs = rng.integers(1, 100, (8, 8))
    lines = [sg.Constraint(lambda x, axis=axis: x.reshape(-1, 8, 8).sum(axis=axis), equals=1) for axis in (1, 2)]
    return made(
        "one-hot assignment",
        lambda x: x @ costs.ravel(),
        sg.Bits(64),
        costs[linear_sum_assignment(costs)].sum(),
        *lines,
    )


def generalised_assignment(rng):
    costs, loads = rng.integers(10, 51, (30, 5)), rng.integers(5, 26, (30, 5))
    room = (0.8 * loads.sum(axis=0) / 5).round()
    optimum = least(costs, (np.kron(np.eye(30), np.ones(5)), 1, 1), (np.tile(np.eye(5), 30) * loads.ravel(), 0, room))
    fits = sg.Constraint(lambda x: (one_hot(x, 5) * loads).sum(axis=1), upper=room)
    return made("generalised assignment", lambda x: costs[np.arange(30), x].sum(axis=1), choices(5, 30), optimum, fits)


def colouring(rng):
    """Four colours are planted, and four nodes are all joined."""
    hidden = np.arange(40) % 4
    joined = (rng.random((40, 40)) < 0.27) | (np.maximum.outer(range(40), range(40)) < 4)
    one, other = np.nonzero(np.triu(joined & (hidden[:, None] != hidden)))
    proper = sg.Constraint(lambda x: (x[:, one] == x[:, other]).sum(axis=1), upper=0)
    return made("colouring", lambda x: one_hot(x, 10).any(axis=1).sum(axis=1), choices(10, 40), 4, proper)


def bin_packing(rng):
    """Ten bins of 100 are cut into three items each, with a little room to spare."""
    sizes = rng.permutation(np.diff(np.sort(rng.integers(15, 80, (10, 2))), prepend=0, append=95).ravel())
    fits = sg.Constraint(lambda x: sizes @ one_hot(x, 15), upper=100)
    return made("bin packing", lambda x: one_hot(x, 15).any(axis=1).sum(axis=1), choices(15, 30), 10, fits)


def roster(rng):
    """Eight people, seven days, three shifts and rest. Nobody works six days, or an early shift after a night."""
    costs = rng.integers(1, 10, (8, 7, 4)) * (np.arange(4) > 0)

    def rules(chosen):
        cover = np.array([2, 2, 1]) - chosen[..., 1:].sum(axis=1)
        rested = chosen[:, :, :-1, 3] + chosen[:, :, 1:, 1] - 1
        parts = (cover, chosen[..., 1:].sum(axis=(2, 3)) - 5, rested)
        return np.hstack([part.reshape(len(chosen), -1) for part in parts])

    offset = rules(np.zeros((1, 8, 7, 4)))
    rows = (rules(np.eye(224).reshape(-1, 8, 7, 4)) - offset).T
    optimum = least(costs, (np.kron(np.eye(56), np.ones(4)), 1, 1), (rows, -np.inf, -offset[0]))
    kept = sg.Constraint(lambda x: rules(1 * one_hot(x, 4).reshape(-1, 8, 7, 4)), upper=0)
    return made("roster", lambda x: costs.reshape(56, 4)[np.arange(56), x].sum(axis=1), choices(4, 56), optimum, kept)


def set_cover(rng):
    covers, costs = 1.0 * (rng.random((300, 80)) < 0.04), rng.integers(1, 100, 300)
    covers[rng.integers(300, size=80), np.arange(80)] = 1
    covered = sg.Constraint(lambda x: x @ covers, lower=1)
    return made("set cover", lambda x: x @ costs, sg.Bits(300), least(costs, (covers.T, 1, np.inf)), covered)


def slack_equalities(rng):
    """A production plan whose three limits are written as equalities with slack variables."""
    uses = np.hstack([rng.integers(1, 8, (3, 8)), np.eye(3, dtype=int)])
    costs, stock = np.append(-rng.integers(5, 30, 8), [0, 0, 0]), rng.integers(60, 100, 3)
    most = [9] * 8 + [100] * 3
    used = sg.Constraint(lambda x: np.asarray(x) @ uses.T, equals=stock)
    space = [sg.Integer(0, each) for each in most]
    return made(
        "slack equalities", lambda x: np.asarray(x) @ costs, space, least(costs, (uses, stock, stock), most=most), used
    )


def knapsack(rng):
    """Chu and Beasley's recipe, with 100 items and 5 constraints."""
    weights = rng.integers(1, 1001, (5, 100)).astype(float)
    profits, room = (
        (weights.mean(axis=0) + 500 * rng.random(100)).round(),
        weights.sum(axis=1) * rng.choice([0.25, 0.5, 0.75]),
    )
    fits = sg.Constraint(lambda x: x @ weights.T, upper=room)
    return made("knapsack", lambda x: -(x @ profits), sg.Bits(100), least(-profits, (weights, 0, room)), fits)


FAMILIES = {
    each.__name__: each
    for each in (
        assignment, generalised_assignment, colouring, bin_packing, roster, set_cover, one_hot_assignment,
        slack_equalities, knapsack,
    )
}  # fmt: skip


@cache
def instance(family, number):
    return FAMILIES[family](np.random.default_rng([number, *family.encode()]))
