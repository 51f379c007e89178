"""What is left out of a `GA`, what is switched off, and what is named."""

import inspect

import numpy as np
import pytest

import simplega as sg

KARVA = sg.Karva("+-*/", "a", head=6, genes=3, constants=(-1, 1))
SPACES = [sg.Bits(30), sg.Trees(["+", "*"], ["a"]), KARVA]


def steps(space, **settings):
    algorithm = sg.maximize(lambda x: 0, space, algorithm=sg.GA(10, **settings), generations=0).algorithm
    return algorithm.steps(space)


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize(
    "off",
    [
        {"crossover": None, "mutation": None},
        {"crossover": False, "mutation": False},
        {"crossover_rate": 0, "mutation": None},
        {"variation": None},
        {"variation": []},
    ],
)
def test_with_variation_switched_off_nothing_new_appears(space, off):
    first, *_, last = sg.evolve(lambda x: 1, space, algorithm=sg.GA(20, **off), generations=5, seed=1)
    assert set(last.population.bits) <= set(first.population.bits)


@pytest.mark.parametrize("setting", ["selection", "crossover_rate"])
def test_what_cannot_be_off_is_refused(setting):
    with pytest.raises((TypeError, ValueError), match="Everyone|must be a number"):
        sg.GA(**{setting: None})


def test_no_elitism_means_none_where_the_textbook_has_one():
    _, second = sg.evolve(lambda x: 1, KARVA, algorithm=sg.GA(10, elitism=None), generations=1)
    assert len(second.breeding.children) == 10


def test_naming_one_gep_operator_keeps_the_others():
    usual = steps(KARVA)
    assert steps(KARVA, mutation=sg.gep.SymbolMutation(0.05)) == [sg.gep.SymbolMutation(0.05), *usual[1:]]
    assert steps(KARVA, crossover=sg.NPoint(2)) == [*usual[:6], sg.Chance(sg.NPoint(2), 0.7)]
    assert [step.rate for step in steps(KARVA, crossover_rate=0.35)[6:]] == pytest.approx([0.15, 0.15, 0.05])


def test_a_crossover_may_bring_its_own_rate():
    share = sg.Share(sg.NPoint(1), 0.5)
    assert steps(sg.Bits(8), crossover=share, mutation=None) == [share]
    with pytest.raises(ValueError, match="its own rate"):
        sg.GA(crossover=share, crossover_rate=0.5)


def test_plain_functions_fit_each_place():
    def flip(bits, generate):
        return 1 - bits

    def clear(mother, father, rng):
        return 0 * mother, 0 * father

    result = sg.maximize(np.sum, sg.Bits(3), algorithm=sg.GA(4, variation=[sg.Chance(clear, 1), flip]), generations=1)
    assert result.population.bits == ["111"] * 4


def test_an_improver_must_keep_the_size():
    with pytest.raises(ValueError, match="population of 50"):
        sg.maximize(np.sum, sg.Bits(8), algorithm=sg.GA(improver=lambda population, run: population.take(np.arange(5))))


def test_a_change_that_the_default_cannot_make_is_refused():
    with pytest.raises(ValueError, match="one step"):
        sg.maximize(len, SPACES[1], algorithm=sg.Default(crossover=None))
    with pytest.raises(ValueError, match="no crossover"):
        sg.maximize(abs, sg.Real(0, 1), algorithm=sg.Default(crossover_rate=0.5))


def test_an_option_of_the_run_is_sent_there():
    with pytest.raises(TypeError, match=r"generations= belongs to the run"):
        sg.GA(4, generations=5)


@pytest.mark.parametrize("kind, name", [(sg.GA, "crossover_rate"), (sg.Default, "mutation"), (sg.Constraint, "upper")])
def test_help_shows_the_settings(kind, name):
    assert name in inspect.signature(kind).parameters
