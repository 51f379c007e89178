"""Niching on functions whose peaks are published (Deb and Goldberg 1989; Himmelblau 1972)."""

import numpy as np
import pytest

import simplega as sg
from simplega.core.population import Population

HIMMELBLAU = np.array([(3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)])


def five_peaks(x):
    return np.sin(5 * np.pi * x) ** 6


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "algorithm",
    [sg.GA(100, sg.StochasticUniversal(), sg.Sharing(0.1)), sg.GA(100, replacement=sg.Crowding())],
    ids=["sharing", "crowding"],
)
def test_all_five_peaks_are_reported_with_the_users_own_values(algorithm, seed):
    result = sg.maximize(
        five_peaks, sg.Real(0, 1, bits=16), algorithm=algorithm, generations=100, seed=seed, vectorized=True
    )
    assert sorted(peak.x for peak in result.peaks) == pytest.approx([0.1, 0.3, 0.5, 0.7, 0.9], abs=0.01)
    assert all(peak.value == pytest.approx(five_peaks(peak.x)) for peak in result.peaks) and "peaks" in repr(result)


def test_crowding_finds_himmelblaus_four_minima_and_a_plain_ga_does_not():
    def himmelblau(x, y):
        return (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2

    space = dict.fromkeys("xy", sg.Real(-6, 6, bits=14, gray=True))
    niched, plain = (
        sg.minimize(himmelblau, space, algorithm=algorithm, generations=300, seed=1, vectorized=True)
        for algorithm in (sg.GA(100, replacement=sg.Crowding()), sg.GA(100, sg.Tournament()))
    )
    found = np.array([[*peak.x.values()] for peak in niched.peaks])
    assert len(found) == 4 and np.linalg.norm(found[:, None] - HIMMELBLAU, axis=2).min(axis=0).max() < 0.1
    assert sum(peak.value < 0.1 for peak in plain.peaks_within(1)) == 1


def test_niche_counts_by_hand():
    numbers, bits = sg.Integer(0, 31), sg.Bits(4)
    assert sg.Sharing(4).niche_counts(Population(numbers, numbers.encode_each([0, 1, 3, 20]), np.ones(4))).tolist() == [
        2,
        2.25,
        1.75,
        1,
    ]
    strings = Population(bits, bits.encode_each(["0000", "0001", "1111"]), np.ones(3))
    assert sg.Sharing(2, alpha=2).niche_counts(strings).tolist() == [1.75, 1.75, 1]


def test_a_child_competes_with_the_nearer_parent():
    algorithm = sg.GA(replacement=sg.Crowding())
    page = sg.lab.worked_generation(
        lambda x: x % 4, sg.Integer(0, 15), [1, 14], picks=[1, 2], crossed=[15, 0], flips=[], algorithm=algorithm
    )
    assert page.tables[-1]["sum"] == [3, 4]  # 15 beats 14, and 0 loses to 1.


def test_trees_need_a_distance_of_the_users():
    trees = sg.Trees(["+"], ["x"])
    with pytest.raises(ValueError, match="distance="):
        sg.maximize(sg.program_size, trees, algorithm=sg.GA(10, scaling=sg.Sharing(3)), generations=1)
    by_size = sg.Sharing(3, distance=lambda one, other: abs(one.size - other.size))
    assert (
        len(sg.maximize(sg.program_size, trees, algorithm=sg.GA(40, scaling=by_size), generations=2, seed=1).peaks) > 1
    )
