"""A user's operator on values, and the notice for one that is given bits."""

import warnings

import numpy as np
import pytest
from support import run_on

import simplega as sg

QUEENS = [sg.Integer(0, 7)] * 8


def swap(x, rng):
    one, other = rng.integers(len(x), size=2)
    x[one], x[other] = x[other], x[one]
    return x


def cross(mother, father, rng):
    return father, mother


def flip(bits, rate):
    return [1 - bit for bit in bits]


def notices(space, algorithm):
    """Those that are given before the first evaluation, which are all."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = sg.maximize(lambda x: len(caught), space, algorithm=algorithm, generations=2, seed=1)
    assert result.generation == 0 and result.value == len(caught)
    return [str(each.message) for each in caught]


@pytest.mark.parametrize(
    "algorithm",
    [
        sg.GA(4, mutation=swap),
        sg.GA(4, crossover=cross, mutation=sg.Chance(swap, 0.5)),
        sg.GA(4, mutation=sg.lab.on_lists(swap)),
        sg.GA(4, mutation=lambda x, run: x),
        sg.Islands(sg.GA(10, mutation=swap), count=3),
    ],
)
def test_it_is_said_once_that_a_function_gets_bits(algorithm):
    (notice,) = notices(QUEENS, algorithm)
    assert "24 bits, and not its 8 values" in notice and "on_values" in notice


@pytest.mark.parametrize(
    "space, mutation",
    [
        (QUEENS, sg.on_values(swap)),
        (QUEENS, flip),
        (QUEENS, sg.lab.on_lists(flip, 0.1)),
        (QUEENS, lambda text: text.replace("01", "10")),
        (sg.Bits(8), swap),
        ([sg.Integer(0, 1)] * 8, swap),
        (sg.Integer(0, 31), swap),
        (sg.Permutation(8), swap),
    ],
)
def test_nothing_is_said_where_nobody_is_misled(space, mutation):
    assert not notices(space, sg.GA(4, mutation=mutation))


def children(function, variables, rng):
    run, operator = run_on(space := sg.Chromosome(variables)), sg.on_values(function)
    genomes = rng.integers(2, size=(30, space.length), dtype=np.uint8)
    return space, genomes, operator.apply(genomes.copy(), operator.draw(genomes, run), space)


@pytest.mark.parametrize("more", [[], [sg.Real(1, 9, log=True, bits=5)], [sg.Real(0, 9, step=0.7)]])
def test_each_value_goes_to_the_nearest_of_all_that_its_variable_has(more, rng):
    variables = [sg.Integer(-3, 9), sg.Integer(1, 6, gray=True), sg.Real(-1, 8, bits=4), *more]
    wanted = rng.uniform(-5, 12, (30, len(variables)))
    rows = iter(wanted)
    space, _, genomes = children(lambda x, rng: next(rows), variables, rng)
    for variable, asked, given in zip(variables, wanted.T, space.decode_all(genomes).T):
        values = np.array([variable.decode(f"{code:0{variable.length}b}") for code in range(2**variable.length)])
        scale = np.log if getattr(variable, "log", False) else np.array
        assert (given == values[abs(scale(values) - scale(asked.clip(values.min()))[:, None]).argmin(axis=1)]).all()


def test_what_is_not_changed_keeps_its_bits(rng):
    variables = {"a": [sg.Integer(1, 5), sg.Real(-1, 1)], "b": sg.Bits(3), "c": sg.Choice("xyz"), "d": sg.Real(0, 9)}
    _, parents, genomes = children(lambda x, rng: x, variables | {"e": sg.Integer(0, 10**30)}, rng)
    assert (parents == genomes).all()


@pytest.mark.parametrize("function", [lambda x, rng: None, lambda x, rng: x[1:], lambda x, rng: x * np.nan])
def test_what_is_no_solution_is_refused(function, rng):
    with pytest.raises(ValueError, match="must return a solution"):
        children(function, QUEENS, rng)
