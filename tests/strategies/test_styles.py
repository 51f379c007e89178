"""A user's own operator gets the form that it was written for, whatever its rate, and at the cost of a few calls."""

import functools
import itertools
import logging
import random
import warnings

import numpy as np
import pytest
from scipy import stats
from support import assert_same_run

import simplega as sg

DEBUG = False


def negating(bits, rate):
    if DEBUG:
        print("".join("1" if bit else "0" for bit in bits))
    return [int(not bit) if random.random() < rate else bit for bit in bits]


def subtracting(bits, rate):
    return [1 - bit if random.random() < rate else bit for bit in bits]


def in_place(bits, rate):
    for place in range(len(bits)):
        if random.random() < rate:
            bits[place] ^= 1


def masking(bits, rate):
    return np.where([random.random() < rate for _ in bits], bits == 0, bits)


def characters(bits, rate):
    return [("1" if bit == "0" else "0") if random.random() < rate else bit for bit in bits]


def joining(bits, rate):
    return "".join(characters(bits, rate))


def comparing(bits, rate):
    return "".join("1" if (bit == "1") != (random.random() < rate) else "0" for bit in bits)


def slicing(bits, rate):
    for place in range(len(bits)):
        if random.random() < rate:
            bits = bits[:place] + {"0": "1", "1": "0"}[bits[place]] + bits[place + 1 :]
    return bits


def characters_in_place(bits, rate):
    for place, bit in enumerate(bits):
        if random.random() < rate:
            bits[place] = "1" if bit == "0" else "0"


def branching(bits, rate):
    """On numbers it neither fails nor does anything."""
    child = list(bits)
    for place, bit in enumerate(bits):
        if random.random() < rate and bit in ("0", "1"):
            child[place] = "10"[int(bit)]
    return child


def lists_to_text(bits, rate):
    return "".join(map(str, negating(bits, rate)))


def text_to_lists(bits, rate):
    return [int(bit) for bit in characters(bits, rate)]


FLIPS = [
    negating,
    subtracting,
    in_place,
    masking,
    characters,
    joining,
    comparing,
    slicing,
    characters_in_place,
    branching,
]
CONVERTERS = [lists_to_text, text_to_lists]


def counted(function):
    @functools.wraps(function)
    def counting(*arguments, **keywords):
        counting.calls += 1
        return function(*arguments, **keywords)

    counting.calls = 0
    return counting


def flips_of(mutation, length, generations, size=20):
    """How many zeros were turned into ones and ones into zeros, and how many there were of each."""
    algorithm = sg.GA(size, sg.Everyone(), crossover=None, mutation=mutation)
    run = sg.evolve(sum, sg.Bits(length), algorithm=algorithm, generations=generations, seed=1)
    genomes = np.array([each.population.genomes for each in run])
    before, after = genomes[:-1], genomes[1:]
    return [(int((after[before == bit] != bit).sum()), int((before == bit).sum())) for bit in (0, 1)]


def assert_flips_at(rate, flips):
    for flipped, among in flips:
        assert stats.binomtest(flipped, among, rate).pvalue > 1e-5


@pytest.fixture(autouse=True)
def seeded_and_strict():
    random.seed(1)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield


def test_a_debug_line_changes_nothing():
    algorithm = sg.GA(20, sg.Tournament(3), mutation=negating)
    assert sg.maximize(sum, sg.Bits(30), algorithm=algorithm, initial=["0" * 30] * 20, seed=1).value == 30


def branching_with_rng(bits, rng):
    for place, bit in enumerate(bits):
        if rng.random() < 0.03 and bit in ("0", "1"):
            bits[place] = "10"[int(bit)]
    return bits


def setting_a_zero(bits):
    """On a list it finds no zero."""
    bits = bits.copy()
    if len(zeros := np.flatnonzero(bits == 0)):
        bits[random.choice(zeros)] = 1
    return bits


@pytest.mark.parametrize("mutation", [branching_with_rng, setting_a_zero])
def test_a_form_in_which_nothing_happens_gives_way(mutation):
    options = {"algorithm": sg.GA(20, sg.Tournament(3), mutation=mutation), "initial": ["0" * 30] * 20}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*one way only")
        assert sg.maximize(sum, sg.Bits(30), generations=60, seed=1, **options).value == 30


def test_a_rare_mutation_of_arrays_is_never_given_lists_of_numbers():
    def fill(bits, rng):
        if rng.random() < 0.01:
            bits[bits == 0] = 1
        return bits

    for seed in range(5):
        options = {"algorithm": sg.GA(20, sg.Tournament(3), mutation=fill), "initial": ["0" * 30] * 20}
        assert sg.maximize(sum, sg.Bits(30), generations=60, seed=seed, **options).value == 30


@pytest.mark.parametrize("flip", FLIPS + CONVERTERS)
def test_a_mutation_that_takes_a_rate_flips_both_ways_at_it(flip):
    assert_flips_at(1 / 40, flips_of(flip, 40, 15))
    sg.lab.check_mutation(flip, rate=0.2)


@pytest.mark.parametrize("rate, generations", [(0.02, 30), (0.002, 150)])
@pytest.mark.parametrize("flip", FLIPS)
def test_so_does_one_with_a_low_rate_of_its_own(flip, rate, generations):
    assert_flips_at(rate, flips_of(lambda bits: flip(bits, rate), 12, generations))


@pytest.mark.parametrize("flip", FLIPS)
def test_the_form_does_not_depend_on_the_luck_of_the_first_calls(flip):
    for _ in range(10):
        assert_flips_at(0.05, flips_of(counted(lambda bits: flip(bits, 0.05)), 5, 10))


@pytest.mark.parametrize("flip", FLIPS)
def test_a_check_finds_the_form_at_a_low_rate(flip):
    sg.lab.check_mutation(lambda bits: flip(bits, 0.005), rate=0.005)


@pytest.mark.parametrize("flip", [*FLIPS, lambda bits, rate: bits])
def test_twenty_mutations_take_little_more_than_twenty_calls(flip):
    with_a_rate, without = counted(flip), counted(lambda bits: flip(bits, 0.02))
    for mutation in (with_a_rate, without):
        flips_of(mutation, 20, 1)
        assert 20 <= mutation.calls <= 40


def test_a_function_of_arrays_and_the_generator_is_called_by_the_run_alone():
    mutation = counted(lambda bits, rng: bits)
    flips_of(mutation, 20, 10)
    assert mutation.calls == 200


def test_a_selection_costs_a_few_calls():
    """A decorator's own `*arguments` are one more style to try."""
    selection = counted(lambda population, fitness, n: random.choices(range(len(fitness)), fitness, k=n))
    sg.maximize(sum, sg.Bits(20), algorithm=sg.GA(20, selection), generations=20, seed=1)
    assert 20 < selection.calls <= 25


@pytest.mark.parametrize("flip, annotation", [(lists_to_text, list[int]), (text_to_lists, str)])
def test_a_form_that_cannot_be_told_is_warned_of_and_an_annotation_settles_it(flip, annotation):
    def annotated(bits: annotation):
        return flip(bits, 0.02)

    with pytest.warns(UserWarning, match="one way only.*annotate"):
        flips_of(lambda bits: flip(bits, 0.02), 20, 30)
    assert_flips_at(0.02, flips_of(annotated, 20, 30))


@pytest.mark.parametrize(
    "annotation, kinds",
    [
        (str, (str, str)),
        ("list[str]", (list, str)),
        (list[int], (list, int)),
        (np.ndarray, (np.ndarray, np.int64)),
        ("npt.NDArray[np.int64]", (np.ndarray, np.int64)),
    ],
)
def test_an_annotation_chooses_the_form(annotation, kinds):
    seen = set()

    def mutate(bits: annotation):
        seen.add((type(bits), type(bits[0])))
        return bits

    flips_of(mutate, 8, 10)
    assert seen == {kinds}


@pytest.mark.parametrize("forgetful", [lambda bits: None, lambda bits, rng: None, lambda bits, run: None])
def test_a_missing_return_is_an_error(forgetful):
    with pytest.raises(ValueError, match="valid chromosomes"):
        flips_of(forgetful, 8, 1)


def test_the_functions_own_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        flips_of(lambda bits: negating(bits, 1 / 0), 8, 1)


@pytest.mark.parametrize("seed", range(3))
def test_the_seed_gives_one_run_whenever_the_form_is_found(seed):
    def flip(bits, rng):
        for place, bit in enumerate(bits):
            if rng.random() < 0.002:
                bits[place] = "1" if bit == "0" else "0"
        return bits

    def annotated(bits: list[str], rng):
        return flip(bits, rng)

    algorithms = (sg.GA(10, mutation=each) for each in (flip, annotated))
    assert_same_run(*(sg.maximize(sum, sg.Bits(10), algorithm=each, generations=40, seed=seed) for each in algorithms))


def test_the_style_is_logged(caplog):
    with caplog.at_level(logging.INFO, "simplega"):
        flips_of(characters_in_place, 20, 1)
    assert (
        caplog.messages[-1] == "characters_in_place(chromosome, rate) is given lists of characters, and returns nothing"
    )


def test_the_global_generator_moves_on_by_the_functions_own_draws():
    draws = []
    flips_of(lambda bits: draws.append(random.random()) or bits, 8, 1)
    same = random.Random(1)
    assert [*draws, random.random()] == [same.random() for _ in range(len(draws) + 1)]


@pytest.mark.parametrize("error", [ZeroDivisionError, ValueError, IndexError])
@pytest.mark.parametrize("failing_call", [1, 2, 50])
@pytest.mark.parametrize("takes_rng", [True, False])
@pytest.mark.parametrize("place", ["mutation", "crossover"])
def test_an_error_that_comes_once_is_not_taken_for_a_wrong_form(error, failing_call, takes_rng, place):
    calls = itertools.count(1)

    def idle(*parents):
        if next(calls) == failing_call:
            raise error("mine")
        return parents

    with_rng = {"mutation": lambda bits, rng: idle(bits), "crossover": lambda a, b, rng: idle(a, b)}
    without = {"mutation": lambda bits: idle(bits), "crossover": lambda a, b: idle(a, b)}
    algorithm = sg.GA(20, **{place: (with_rng if takes_rng else without)[place]})
    with pytest.raises(error, match="mine"):
        sg.maximize(sum, sg.Bits(8), algorithm=algorithm, generations=20, seed=1)
