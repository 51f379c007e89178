import itertools

import numpy as np
import pytest
from support import assert_shares

import simplega as sg

FAVOURING = [
    sg.Roulette(),
    sg.StochasticUniversal(),
    sg.Rank(),
    sg.ExponentialRank(0.7),
    sg.Tournament(3),
    sg.Truncation(0.4),
]
AWKWARD = [
    [0, 0, 0, 0],
    [-1, 1, -2, 2],
    [1e308, 1e308, 1],
    [-1e308, 1e308, 0],
    [np.inf, 1, 2],
    [-np.inf, 1, 2],
    [np.nan, 3, 5, 1],
    [np.nan, np.nan],
    [5e-324, 0],
    [-3, -3],
    [7],
]


@pytest.mark.parametrize("selection", [*FAVOURING, sg.InverseTournament(2), sg.Everyone()], ids=repr)
@pytest.mark.parametrize("fitness", [[3, 1, 4, 1, 5, 9], *AWKWARD], ids=str)
def test_picks_follow_the_stated_probabilities(selection, fitness, rng):
    probabilities = selection.probabilities(fitness)
    assert probabilities.sum() == pytest.approx(1) and (probabilities >= 0).all()
    assert_shares(
        np.bincount(selection(fitness, 24_000, rng), minlength=len(fitness)), 24_000, probabilities.clip(0, 1)
    )


@pytest.mark.parametrize("selection", FAVOURING, ids=repr)
@pytest.mark.parametrize("fitness", AWKWARD, ids=str)
def test_better_is_never_less_likely_and_equal_is_equal(selection, fitness):
    chances, order = selection.probabilities(fitness), np.where(np.isnan(fitness), -np.inf, fitness)
    for a, b in itertools.permutations(range(len(fitness)), 2):
        assert order[a] < order[b] or chances[a] >= chances[b] - 1e-15


def test_roulette_uses_non_negative_values_as_they_are():
    assert sg.Roulette().probabilities([1, 1, 1.01]) == pytest.approx(np.array([1, 1, 1.01]) / 3.01)
    assert sg.Roulette().probabilities([-1, 1, -2, 2]) == pytest.approx(np.array([1, 3, 0, 4]) / 8)
    assert sg.Roulette().probabilities([np.nan, 3, 5, 1]) == pytest.approx(np.array([0, 3, 5, 1]) / 9)


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_tournament_probabilities_by_brute_force(size):
    fitness = [2, 7, 2, 5]
    for selection, choose in ((sg.Tournament(size), max), (sg.InverseTournament(size), min)):
        winners = [choose(entrants, key=fitness.__getitem__) for entrants in itertools.product(range(4), repeat=size)]
        assert selection.probabilities(fitness) == pytest.approx(np.bincount(winners, minlength=4) / 4**size)


def test_ranking_follows_the_closed_forms_and_ignores_size():
    places = np.arange(6)
    assert sg.Rank(1.7).probabilities(places**9) == pytest.approx(0.3 / 6 + 2 * places * 0.7 / 30)
    assert sg.ExponentialRank(0.8).probabilities(places) == pytest.approx(0.8 ** (5 - places) * 0.2 / (1 - 0.8**6))
    assert sg.Rank(2).probabilities([1, 1, 5]) == pytest.approx([1 / 6, 1 / 6, 2 / 3])


def test_universal_sampling_is_exact_and_shuffled():
    pools = [sg.StochasticUniversal()([7, 2, 1], 10, np.random.default_rng(seed)) for seed in range(200)]
    assert all(np.bincount(pool).tolist() == [7, 2, 1] for pool in pools)
    assert len({tuple(pool) for pool in pools}) > 100


def test_scalings_follow_their_formulas():
    fitness = np.array([10.0, 11, 12, 19])
    linear = sg.LinearScaling(1.5)(fitness)
    assert linear.max() / linear.mean() == pytest.approx(1.5) and np.corrcoef(linear, fitness)[0, 1] == pytest.approx(1)
    assert sg.LinearScaling(2)([1, 10, 10, 11]).min() == pytest.approx(0)
    assert sg.SigmaScaling(2)(fitness) == pytest.approx(1 + (fitness - 13) / (2 * fitness.std()))
    window = sg.WindowScaling(2)
    assert [window(each).tolist() for each in ([1, 5], [4, 6], [7, 9])] == [[0, 4], [3, 5], [3, 5]]


@pytest.mark.parametrize("scaling", [sg.LinearScaling(), sg.SigmaScaling(), sg.WindowScaling()], ids=repr)
@pytest.mark.parametrize("fitness", AWKWARD, ids=str)
def test_scaling_keeps_the_order(scaling, fitness):
    scaled = scaling(fitness)[np.argsort(np.where(np.isnan(fitness), -np.inf, fitness))]
    assert (scaled[1:] >= scaled[:-1]).all()
