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


def six_peaks(u, v):
    """On the unit square they stand at u = 1/6, 1/2, 5/6 and v = 1/4, 3/4."""
    return np.sin(3 * np.pi * u) ** 2 + np.sin(2 * np.pi * v) ** 2


def share_of(variable, x):
    low, x, high = (
        np.log([variable.low, x, variable.high]) if getattr(variable, "log", 0) else (variable.low, x, variable.high)
    )
    return (x - low) / (high - low)


def crowded_peaks(crossover=None, **space):
    """Crossover between peaks lets some of them drift away."""

    def shares(x):
        return [share_of(space[name], x[name]) for name in "uv"]

    algorithm = sg.GA(120, crossover=crossover, mutation=sg.Gaussian(deviation=0.05), replacement=sg.Crowding())
    result = sg.maximize(lambda **x: six_peaks(*shares(x)), space, algorithm=algorithm, generations=80, seed=1)
    return np.array([shares(peak.x) for peak in result.peaks])


@pytest.mark.parametrize(
    "space",
    [
        {"u": sg.Real(0, 1), "v": sg.Real(0, 1000)},
        {"v": sg.Real(0, 1000), "u": sg.Real(0, 1)},
        {"u": sg.Real(5000, 5001), "v": sg.Real(-1e-6, 0)},
        {"u": sg.Real(0, 1, bits=6), "v": sg.Real(0, 1000, bits=70)},
        {"u": sg.Real(0, 1, step=1 / 18), "v": sg.Integer(0, 12)},
        {"u": sg.Real(0, 1), "v": sg.Integer(0, 12)},
        {"u": sg.Real(1e-6, 1e6, log=True), "v": sg.Real(0, 1)},
        {"u": sg.Real(0, 1), "v": sg.Real(0, 1000), "colour": sg.Choice(["red", "blue"])},
    ],
    ids=["units", "order", "shift", "bits", "steps", "integer", "log", "choice"],
)
def test_the_default_radius_finds_the_same_peaks_in_any_units_and_on_any_grid(space):
    found = crowded_peaks(**space)
    true = np.array([(u, v) for u in (1 / 6, 1 / 2, 5 / 6) for v in (1 / 4, 3 / 4)])
    assert len(found) == 6 and np.linalg.norm(found[:, None] - true, axis=2).min(axis=0).max() < 0.03


def test_crowding_makes_the_same_run_in_other_units():
    plain, stretched = (crowded_peaks(sg.GeneUniform(), u=sg.Real(0, 1), v=sg.Real(0, high)) for high in (1, 1024))
    assert plain.tolist() == stretched.tolist()
