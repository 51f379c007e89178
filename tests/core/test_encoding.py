import itertools

import numpy as np
import pytest

import simplega as sg


def all_strings(length):
    return ["".join(bits) for bits in itertools.product("01", repeat=length)]


@pytest.mark.parametrize("gray", [False, True])
@pytest.mark.parametrize("low, high", [(0, 0), (0, 1), (-5, 5), (1, 6), (0, 31), (0, 32), (-100, -3)])
def test_every_code_is_in_range_and_every_value_is_reachable(low, high, gray):
    variable = sg.Integer(low, high, gray=gray)
    values = [variable.decode(bits) for bits in all_strings(variable.length)]
    assert set(values) == set(range(low, high + 1))
    assert max(map(values.count, values)) <= 2
    assert all(variable.decode(variable.encode(value)) == value for value in range(low, high + 1))


@pytest.mark.parametrize("gray", [False, True])
@pytest.mark.parametrize("bits", [31, 32, 33, 53, 56, 57, 63, 64, 65, 200])
def test_wide_integers_are_exact(bits, gray):
    variable = sg.Integer(-7, 2**bits - 100, gray=gray)
    for value in (-7, 0, 2 ** (bits - 1) + 1, 2**bits - 101, 2**bits - 100):
        number = value + 7
        assert variable.encode(value) == format(number ^ (number >> 1) if gray else number, f"0{bits}b")
        assert variable.decode(variable.encode(value)) == value
    assert -7 <= variable.decode("1" * bits) <= 2**bits - 100


def test_the_default_finds_one_value_among_2_to_the_100():
    wanted = 3**60
    result = sg.minimize(lambda x: abs(x - wanted), sg.Integer(0, 2**100), target=0, seed=1)
    assert result.x == wanted


def test_gray_neighbours_differ_in_one_bit():
    codes = [int(sg.Integer(0, 255, gray=True).encode(value), 2) for value in range(256)]
    assert all((a ^ b).bit_count() == 1 for a, b in itertools.pairwise(codes))


@pytest.mark.parametrize(
    "low, high, precision, bits", [(-1, 2, 1e-6, 22), (-3, 12.1, 1e-4, 18), (0, 31, 1, 5), (0, 0.7, 0.1, 3)]
)
def test_bits_follow_from_precision(low, high, precision, bits):
    assert sg.Real(low, high, precision).length == bits


def test_the_ends_of_any_real_range_are_exact(rng):
    for _ in range(200):
        low, high = np.sort(rng.normal(size=2) * 10.0 ** rng.integers(-5, 9)).tolist()
        variable = sg.Real(low, high, bits=int(rng.integers(1, 70)))
        assert variable.decode("0" * variable.length) == low
        assert variable.decode("1" * variable.length) == high
        value = rng.uniform(low, high)
        step = (high - low) / (2**variable.length - 1)
        assert abs(variable.decode(variable.encode(value)) - value) <= step / 2 + 1e-15 * (abs(low) + abs(high))


def test_a_mixed_chromosome_is_its_genes_end_to_end(rng):
    parts = {
        "n": sg.Integer(-3, 9),
        "r": sg.Real(0, 1, bits=13, gray=True),
        "c": sg.Choice([None, "b", (1, 2)]),
        "b": sg.Bits(3),
    }
    chromosome = sg.Chromosome(parts)
    for _ in range(50):
        genes = {name: "".join(rng.choice(["0", "1"], part.length)) for name, part in parts.items()}
        decoded = chromosome.decode("".join(genes.values()))
        assert decoded["b"].tolist() == [int(bit) for bit in genes["b"]]
        assert all(decoded[name] == parts[name].decode(genes[name]) for name in "nrc")
        assert repr(chromosome.decode(chromosome.encode(decoded))) == repr(decoded)


def test_what_the_function_receives():
    seen = {}

    def remember(*positional, **named):
        seen.update(named, positional=positional)
        return 0

    sg.maximize(
        remember,
        {"n": sg.Integer(0, 3), "r": sg.Real(0, 1), "c": sg.Choice([1, 2.5])},
        max_evaluations=1,
        initial=[{"n": 1, "r": 0, "c": 1}],
    )
    assert [type(seen[name]) for name in "nrc"] == [int, float, int]
    sg.maximize(remember, [sg.Integer(0, 3), sg.Integer(0, 3)], generations=0)
    assert seen["positional"][0].dtype == np.int64
    sg.maximize(remember, [sg.Integer(0, 3), sg.Real(0, 1), sg.Bits(2)], generations=0)
    assert seen["positional"][0].dtype == float and seen["positional"][0].shape == (4,)


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: sg.Integer(5, 1), "at least 5"),
        (lambda: sg.Integer(0, 1.5), "whole number"),
        (lambda: sg.Real(1, 1), "low < high"),
        (lambda: sg.Real(0, float("inf")), "finite"),
        (lambda: sg.Real(0, 1, precision=0), "positive precision"),
        (lambda: sg.Choice([]), "at least one"),
        (lambda: sg.Choice({"a", "b"}), "sorted"),
        (lambda: sg.Bits(0), "from 1"),
        (lambda: sg.Integer(0, 31).encode(32), "not a value"),
        (lambda: sg.Integer(0, 31).decode("0101"), "5 bits"),
        (lambda: sg.Integer(0, 31).decode("01021"), "0 or 1"),
        (lambda: sg.maximize(abs, (0, 31)), "Integer"),
    ],
)
def test_mistakes_are_named(attempt, message):
    with pytest.raises((ValueError, TypeError), match=message):
        attempt()
