"""Operators on whole genes, against their distributions in closed form."""

import numpy as np
import pytest
from scipy import stats
from support import assert_shares, run_on

import simplega as sg

TRIALS = 6000


def bred(operator, variables, *parents):
    """The values of many children of these parents."""
    run = run_on(space := sg.Chromosome(variables))
    genomes = np.tile(space.encode_values(parents), (TRIALS // len(parents), 1))
    return space.decode_all(operator.apply(genomes, operator.draw(genomes, run), space))


def assert_follows(values, cdf):
    assert stats.kstest(values, cdf).pvalue > 1e-6


@pytest.mark.parametrize("gray", [False, True])
def test_values_are_drawn_evenly_at_first_and_by_resetting(gray, rng):
    variable = sg.Integer(1, 9, gray=gray)
    for values in (variable.decode_all(variable.random(TRIALS, rng)), bred(sg.RandomReset(1), [variable], [3])[:, 0]):
        assert_shares(np.bincount(values)[1:], TRIALS, [1 / 9] * 9)


def test_creep_moves_a_little_and_at_its_rate():
    values = bred(sg.Creep(0.4, reach=2), [sg.Integer(0, 9)], [1])[:, 0]
    assert_shares(np.bincount(values), TRIALS, [0.2, 0.6, 0.1, 0.1])


@pytest.mark.parametrize("bits", [52, 80])
def test_gaussian_and_polynomial_steps(bits):
    variables = [sg.Real(-10, 10, bits=bits)]
    assert_follows(bred(sg.Gaussian(1, deviation=0.05), variables, [2])[:, 0], stats.norm(2, 1).cdf)
    steps = bred(sg.Polynomial(1, eta=20), variables, [0])[:, 0] / 20
    assert_follows(steps, lambda d: 0.5 + np.sign(d) * (1 - (1 - np.abs(d)) ** 21) / 2)


def test_gene_swap_trades_values_between_genes_of_one_variable():
    children = bred(
        sg.GeneSwap(), [sg.Integer(0, 9), sg.Integer(0, 7), sg.Integer(0, 9), sg.Integer(0, 9)], [1, 7, 2, 3]
    )
    kinds, counts = np.unique(children, axis=0, return_counts=True)
    assert kinds.tolist() == [[1, 7, 3, 2], [2, 7, 1, 3], [3, 7, 2, 1]]
    assert_shares(counts, TRIALS, [1 / 3] * 3)


@pytest.mark.parametrize("operator, kinds", [(sg.GeneNPoint(1), 6), (sg.GeneNPoint(2), 6), (sg.GeneUniform(), 16)])
def test_exchanging_never_cuts_a_gene(operator, kinds):
    children = bred(operator, [sg.Integer(0, 15)] * 4, [0] * 4, [15] * 4)
    assert set(children.ravel()) == {0, 15} and len(np.unique(children, axis=0)) == kinds


def test_mixing_crossovers():
    variables, parents = [sg.Real(-100, 100)], ([1], [3])
    assert bred(sg.Arithmetic(0.25), variables, *parents)[:2, 0] == pytest.approx([1.5, 2.5])
    assert_follows(bred(sg.Blend(0.5), variables, *parents)[:, 0], stats.uniform(0, 4).cdf)
    one, other = bred(sg.SimulatedBinary(eta=5, per_gene_rate=1), variables, *parents).reshape(-1, 2).T
    assert one + other == pytest.approx(4)
    assert_follows(np.abs(one - other) / 2, lambda beta: np.where(beta < 1, beta**6 / 2, 1 - beta**-6 / 2))


def test_half_uniform_exchanges_half_of_the_differences():
    children = bred(sg.HalfUniform(), [sg.Bits(9)], [1, 1, 0, 0, 0, 0, 0, 0, 0], [1, 1, 0, 1, 1, 1, 1, 1, 1])[0::2]
    assert (children[:, :3] == [1, 1, 0]).all() and (children[:, 3:].sum(axis=1) == 3).all()
    assert_shares(children[:, 3:].sum(axis=0), TRIALS // 2, [0.5] * 6)


def nudge(x, rng):
    x[rng.integers(len(x))] += rng.normal(0, 0.3)
    return x


def test_an_operator_meant_for_values_is_an_error_on_bits():
    with pytest.warns(UserWarning, match="on_values"), pytest.raises(ValueError, match="on_values"):
        sg.minimize(np.sum, [sg.Real(-1, 1)] * 3, algorithm=sg.GA(mutation=nudge))


def test_an_operator_on_values_works_as_meant():
    assert_follows(bred(sg.on_values(nudge), [sg.Real(-5, 5)], [1])[:, 0], stats.norm(1, 0.3).cdf)
    chance = stats.norm.cdf(-0.5 / 0.3)
    values = bred(sg.on_values(nudge), [sg.Integer(0, 5)], [5])[:, 0]
    assert_shares(np.bincount(values)[4:], TRIALS, [chance, 1 - chance])
    middle = sg.on_values(lambda mother, father, rng: ((mother + father) / 2, father))
    assert bred(middle, [sg.Integer(0, 9)], [2], [6])[:2, 0].tolist() == [4, 6]
