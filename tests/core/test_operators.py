import math
from collections import Counter

import numpy as np
import pytest
from support import assert_shares, run_on

import simplega as sg
from simplega.core.replacement import Candidates
from simplega.core.variation import Step, mates_of


def crossed(operator, length, pairs):
    parents = np.tile(np.array([[0], [1]], dtype=np.uint8), (pairs, length))
    run = run_on(sg.Bits(length))
    children = operator.apply(parents, operator.draw(parents, run), run.space)
    assert (children[0::2] + children[1::2] == 1).all()
    return children[0::2]


@pytest.mark.parametrize("points", [1, 2, 3, 5])
def test_every_set_of_cuts_is_equally_likely(points):
    children = crossed(sg.NPoint(points), 6, 20_000)
    assert ((children[:, 1:] != children[:, :-1]).sum(axis=1) == points).all() and not children[:, 0].any()
    counts = Counter(map(bytes, children))
    assert len(counts) == math.comb(5, points)
    assert_shares(np.array(list(counts.values())), 20_000, 1 / len(counts))


@pytest.mark.parametrize("rate", [0, 0.2, 0.5, 1])
def test_uniform_crossover_swaps_at_its_rate(rate):
    assert_shares(crossed(sg.Uniform(rate), 7, 20_000).sum(axis=0), 20_000, rate)


@pytest.mark.parametrize("rate", [0, 1e-300, 0.01, 0.4, 1, None])
def test_mutation_matches_the_binomial(rate):
    genomes, run = np.zeros((20_000, 100), dtype=np.uint8), run_on(sg.Bits(100))
    flipped = sg.BitFlip(rate).apply(genomes, sg.BitFlip(rate).draw(genomes, run), run.space)
    rate = 0.01 if rate is None else rate
    assert_shares(flipped.sum(axis=0), 20_000, rate)
    assert_shares(flipped.any(axis=1).sum(), 20_000, 1 - (1 - rate) ** 100)


def test_balanced_flips_drop_as_often_as_they_add():
    genomes = np.tile((np.arange(200) < 10).astype(np.uint8), (20_000, 1))
    places = sg.BalancedFlip().draw(genomes, run_on(sg.Bits(200))) % 200
    assert [(places < 10).sum(), (places >= 10).sum()] == pytest.approx([10_000, 10_000], rel=0.05)


@pytest.mark.parametrize("rate", [0, 0.3, 1])
def test_pairs_are_crossed_at_the_crossover_rate(rate):
    *_, last = sg.evolve(
        lambda x: x[:, 0],
        sg.Bits(8),
        algorithm=sg.GA(4000, crossover_rate=rate),
        vectorized=True,
        generations=1,
        seed=1,
    )
    assert_shares((mates_of(last.breeding.steps, 4000) >= 0).sum() // 2, 2000, rate)


def test_application_rates_are_exact(rng):
    rates = sg.ApplicationRates({sg.gp.SubtreeCrossover(): 0.5, sg.gp.SubtreeMutation(): 0.3, sg.Reproduction(): 0.2})
    for _ in range(100):
        groups = [step.members for step in rates.assign(200, rng)]
        assert [len(group) for group in groups] == [100, 60, 40] and len(set(np.concatenate(groups))) == 200


def test_a_share_picks_different_members(rng):
    (step,) = sg.Share(sg.BitFlip(), 0.7).assign(10, rng)
    assert len(set(step.members)) == len(step.members) == 7


@pytest.mark.parametrize(
    "rule, survivors",
    [
        (sg.Plus(), [3, 5, 1, 0]),
        (sg.SteadyState("worst"), [0, 1, 5, 3]),
        (sg.SteadyState("worst", only_if_better=True), [0, 1, 5, 3]),
        (sg.SteadyState("parent"), [5, 1, 2, 3]),
        (sg.SteadyState("parent", only_if_better=True), [5, 1, 2, 3]),
        (sg.SteadyState("tournament", tournament_size=200), [0, 1, 5, 3]),
        (sg.OneToOne(), [0, 5, 2, 3]),
    ],
    ids=repr,
)
def test_who_survives(rule, survivors, rng):
    crossed = [Step(sg.NPoint(1), slice(None))]
    candidates = Candidates(np.array([3.0, 5, 1, 9]), np.array([2.0, 6]), np.array([0, 1]), crossed)
    assert rule.survivors(candidates, rng).tolist() == survivors


def test_a_worse_child_enters_only_if_allowed(rng):
    arguments = (Candidates(np.array([3.0, 5]), np.array([1.0]), np.array([0, 1])), rng)
    assert sg.SteadyState(children=1).survivors(*arguments).tolist() == [2, 1]
    assert sg.SteadyState(children=1, only_if_better=True).survivors(*arguments).tolist() == [0, 1]
    assert sg.Comma().survivors(Candidates(np.array([9.0]), np.array([1.0, 2]), np.array([0, 0])), rng).tolist() == [2]


@pytest.mark.parametrize(
    "settings", [{"elitism": 1}, {"replacement": sg.Plus()}, {"replacement": sg.SteadyState()}], ids=str
)
def test_elitist_rules_never_lose_the_best(settings):
    result = sg.maximize(
        sum, sg.Bits(30), algorithm=sg.GA(10, mutation=sg.BitFlip(0.3), **settings), generations=60, seed=1
    )
    assert (np.diff(result.history.best) >= 0).all()


def test_plain_functions_fit_everywhere():
    algorithm = sg.GA(
        11,
        selection=lambda fitness, n, rng: rng.choice(np.argsort(fitness)[-4:], n),
        scaling=lambda fitness: fitness**3,
        crossover=lambda a, b, rng: (a | b, list(a & b)),
        mutation=lambda bits, rng: bits ^ (rng.random(len(bits)) < 0.05),
        replacement=lambda parents, children, rng: np.argsort(np.r_[parents, children])[-len(parents) :],
        penalty=lambda violations: 5 * violations.sum(),
    )
    result = sg.maximize(
        sum, sg.Bits(20), algorithm=algorithm, constraints=sg.Constraint(sum, upper=17), generations=30, seed=1
    )
    assert result.value == 17


@pytest.mark.parametrize(
    "settings, message",
    [
        (lambda: {"mutation": sg.BitFlip(1.5)}, "per_bit_rate"),
        (lambda: {"mutation": lambda bits, rate, rng, more: bits}, "chromosome, rng"),
        (lambda: {"selection": lambda: [0]}, "fitness, n, rng"),
        (lambda: {"crossover_rate": -1}, "crossover_rate"),
        (lambda: {"mutation": 0.01}, r"BitFlip\(0.01\)"),
        (lambda: {"selection": sg.Roulette}, r"Roulette\(\)"),
        (lambda: {"crossover": sg.NPoint(3)}, "fewer points"),
        (lambda: {"population_size": 2, "elitism": 2}, "no room"),
        (lambda: {"replacement": sg.Comma(3)}, "cannot fill"),
        (lambda: {"crossover": sg.gp.SubtreeCrossover()}, "does not work on Bits"),
        (lambda: {"variation": sg.ApplicationRates({sg.BitFlip(): 0.5})}, "add up to 1"),
    ],
)
def test_impossible_requests_are_refused_before_the_run(settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        sg.maximize(pytest.fail, sg.Bits(3), algorithm=sg.GA(**settings()))


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"selection": lambda fitness, n, rng: [-1] * n}, "outside 0 to 49"),
        ({"mutation": lambda bits, rng: bits[1:]}, "3 bits"),
        ({"mutation": lambda bits, rng: bits * 2 + 1}, "0 or 1"),
        ({"crossover": lambda a, b, rng: (a, b, a)}, "valid chromosomes"),
    ],
)
def test_a_faulty_function_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        sg.maximize(sum, sg.Bits(3), algorithm=sg.GA(**settings), seed=1)


def test_a_child_replaces_only_its_own_parents():
    algorithm = sg.GA(50, variation=sg.Share(sg.NPoint(1), 1.0), replacement=sg.SteadyState("parent", children=10))
    _, *generations = sg.evolve(np.sum, sg.Bits(40), algorithm=algorithm, generations=20, seed=1)
    for breeding in (generation.breeding for generation in generations):
        couples = breeding.steps[0].members.reshape(-1, 2).tolist()
        for place in np.flatnonzero(breeding.survivors >= 50):
            (couple,) = (couple for couple in couples if breeding.survivors[place] - 50 in couple)
            assert place in breeding.picks[couple]


@pytest.mark.parametrize("seed", range(10))
def test_application_rates_give_each_child_exactly_one_operator(seed):
    algorithm = sg.GA(10, sg.Everyone(), variation=sg.ApplicationRates({sg.BitFlip(1.0): 0.5, sg.NPoint(1): 0.5}))
    result = sg.maximize(np.sum, sg.Bits(8), algorithm=algorithm, initial=["0" * 8] * 10, generations=1, seed=seed)
    assert Counter(result.population.bits) == {"0" * 8: 5, "1" * 8: 5}


@pytest.mark.parametrize("part", [sg.BitFlip, sg.BalancedFlip, sg.Gaussian, sg.Arithmetic, sg.Ceiling])
def test_an_empty_setting_is_refused(part):
    with pytest.raises(TypeError, match="must be a number"):
        part("")


def test_plus_gives_a_tie_to_the_child():
    algorithm = sg.GA(3, sg.Everyone(), variation=sg.BitFlip(1), replacement=sg.Plus())
    _, second = sg.evolve(lambda bits: 0, sg.Bits(2), algorithm=algorithm, initial=["00"] * 3, generations=1)
    assert second.population.bits == ["11"] * 3
