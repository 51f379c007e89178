import numpy as np
import pytest
from support import regression_cases

import simplega as sg
from simplega.strategies.pareto import crowding_distances, front_numbers


def dominates(a, b):
    return all(x >= y for x, y in zip(a, b)) and any(x > y for x, y in zip(a, b))


@pytest.mark.parametrize("objectives", [1, 2, 3, 4])
def test_fronts_by_brute_force(objectives, rng):
    scores = rng.integers(0, 5, (60, objectives)).astype(float)
    left, expected = set(range(60)), np.zeros(60, dtype=int)
    while left := {a for a in left if any(dominates(scores[b], scores[a]) for b in left)}:
        expected[list(left)] += 1
    assert front_numbers(scores).tolist() == expected.tolist()


def test_crowding_by_hand():
    scores = np.array([[0.0, 10], [1, 6], [3, 5], [4, 0]])
    assert crowding_distances(scores, np.zeros(4, dtype=int)).tolist() == [
        np.inf,
        3 / 4 + 5 / 10,
        3 / 4 + 6 / 10,
        np.inf,
    ]


def test_the_front_of_leading_ones_and_trailing_zeros():
    both = sg.Pareto(lambda bits: bits.cumprod().sum(), lambda bits: (1 - bits[::-1]).cumprod().sum())
    limit = sg.Constraint(sum, upper=8)
    result = sg.maximize(both, sg.Bits(10), constraints=limit, generations=60, seed=1)
    assert [each.value for each in result.front] == [(ones, 10 - ones) for ones in range(8, -1, -1)]


def test_weights_order_and_directions():
    def pair(x):
        return x // 4, x % 4

    space = sg.Integer(0, 15)
    assert sg.maximize(sg.Lexicographic(pair, directions=["maximize", "minimize"]), space, seed=1).value == (3, 0)
    assert sg.minimize(sg.Weighted(pair, weights=[1, -2]), space, seed=1).value == (0, 3)
    with pytest.raises(ValueError, match="2 objectives and 1 weights"):
        sg.minimize(sg.Weighted(pair, weights=[1]), space)
    with pytest.raises(TypeError, match="Pareto"):
        sg.minimize(pair, space)


def test_error_against_size():
    error = regression_cases().error()
    result = sg.minimize(sg.Pareto(error, sg.program_size), sg.Trees(["+", "*"], ["a", "b", 1]), generations=5, seed=1)
    errors, sizes = np.array([each.value for each in result.front]).T
    assert len(sizes) > 2 and (np.diff(errors) > 0).all() and (np.diff(sizes) < 0).all()
    assert all(each.value == pytest.approx((error(each.x), each.x.size)) for each in result.front)
