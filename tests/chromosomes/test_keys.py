"""Orders beside other variables."""

import itertools
import pickle

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support import assert_same_run, assert_shares, run_on

import simplega as sg

TOWNS = ["Oslo", "Rome", "Bern", "Oslo"]
ROWS = [sg.Permutation(4)] * 3
RAGGED = [sg.Permutation(3), sg.Permutation(TOWNS), sg.Real(0, 1), sg.Integer(1, 6), sg.Choice("ab"), sg.Bits(2)]
SHOP = {"order": sg.Permutation(5), "towns": sg.Permutation(TOWNS), "machine": [sg.Integer(0, 2)] * 5, "rows": ROWS}
SPACES = pytest.mark.parametrize("variables", [ROWS, RAGGED, SHOP], ids=["rows", "ragged", "shop"])


def score(*alone, **named):
    """It depends on every value, and on where that stands."""
    text = str([np.asarray(each).tolist() for each in (alone[0] if alone else named.values())])
    return sum(place**2 * ord(letter) for place, letter in enumerate(text)) % 1009


def test_items_are_sorted_by_their_keys_and_ties_keep_their_order():
    space = sg.Chromosome([sg.Permutation([1, 2, 3, 4, 5])])
    assert space.decode("".join(f"{key:07b}" for key in (46, 91, 33, 75, 51))) == [[3, 1, 5, 4, 2]]
    assert sg.Chromosome([sg.Permutation(40)]).decode("1" * 400)[0].tolist() == [*range(40)]


def test_every_order_can_be_coded_and_is_about_as_likely(rng):
    space, orders = sg.Chromosome([sg.Permutation(4)]), [*itertools.permutations(range(4))]
    assert [tuple(space.decode(space.encode([order]))[0]) for order in orders] == orders
    _, counts = np.unique(space.decode_all(space.random(3000, rng)), axis=0, return_counts=True)
    assert_shares(counts, 3000, [1 / 24] * 24)


def test_each_arrives_as_it_would_alone():
    x = sg.minimize(score, RAGGED, generations=1, seed=1).x
    assert [type(each) for each in x] == [np.ndarray, list, float, int, str, np.ndarray]
    assert x[0].dtype == np.int64 and sorted(x[0]) == [0, 1, 2] and sorted(x[1]) == sorted(TOWNS)
    x = sg.minimize(score, SHOP, generations=1, seed=1).x
    assert [type(each) for each in x.values()] == [np.ndarray, list, np.ndarray, list]


@SPACES
def test_a_solution_is_coded_and_begins_a_run(variables, rng):
    space = pickle.loads(pickle.dumps(sg.Chromosome(variables)))
    genomes = space.random(6, rng)
    solutions = list(space.decode_each(genomes))
    for again in (space.encode_each(solutions), space.encode_all(space.decode_all(genomes))):
        np.testing.assert_equal(list(space.decode_each(again)), solutions)
        assert space.identities(again) == space.identities(genomes)
    assert len(set(space.identities(genomes))) == 6
    first = next(iter(sg.evolve(score, variables, algorithm=sg.GA(), initial=solutions, seed=1)))
    np.testing.assert_equal(first.population.x[:6], solutions)


def test_what_is_no_order_is_refused():
    with pytest.raises(ValueError, match="has lost 1, and repeats 2"):
        sg.minimize(score, ROWS, initial=[[[0, 2, 2, 3]] * 3])
    with pytest.raises(ValueError, match="has 3 values"):
        sg.minimize(score, ROWS, initial=[[[0, 1, 2, 3]] * 2])
    with pytest.raises(TypeError, match="by itself"):
        sg.minimize(score, [sg.Permutation(3), sg.Trees(["+"], ["x"])])


def test_a_vectorised_function_gets_a_row_for_each_individual(rng):
    for variables in (ROWS, RAGGED):
        genomes = (space := sg.Chromosome(variables)).random(7, rng)
        np.testing.assert_equal([*map(list, space.decode_all(genomes))], [*space.decode_each(genomes)])
    batch = (space := sg.Chromosome(SHOP)).decode_all(space.random(7, rng))
    assert [each.shape for each in batch.values()] == [(7, 5), (7, 4), (7, 5), (7, 3, 4)]


@SPACES
@pytest.mark.parametrize("algorithm", [None, sg.GA(10)])
def test_a_run_is_saved_opened_and_resumed(variables, algorithm, tmp_path):
    options, path = {"algorithm": algorithm, "seed": 1}, tmp_path / "run.zip"
    half = sg.minimize(score, variables, max_evaluations=150, checkpoint=path, **options)
    np.testing.assert_equal(sg.load(path).x, half.x)
    resumed = sg.minimize(score, variables, max_evaluations=400, resume=path, **options)
    assert_same_run(resumed, sg.minimize(score, variables, max_evaluations=400, **options))


def test_other_keys_for_the_same_orders_are_the_same_solution():
    result = sg.minimize(score, [sg.Permutation(3), sg.Permutation(2)], keep=20, seed=1)
    assert len(result.top) == result.evaluations == 12 and result.stop_reason == "exhausted"


def test_an_order_stays_indices_when_the_answer_is_checked_for_wrapping():
    def product(order, n):
        assert order.dtype == np.int64
        return np.prod(n[order])

    with pytest.raises(OverflowError):
        sg.minimize(product, {"order": sg.Permutation(3), "n": [sg.Integer(10**7, 10**8)] * 3}, generations=2, seed=1)


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_feasible_start_stays_feasible_on_the_grid(vectorized):
    limit = sg.Constraint(lambda x: x[:, 1].astype(float) if vectorized else x[1], upper=0.3)
    options = {"constraints": [limit], "initial": [[[1, 0], 0.3]], "vectorized": vectorized, "algorithm": sg.GA(2)}
    run = sg.evolve(limit.fn, [sg.Permutation(2), sg.Real(0, 1, bits=3)], **options)
    np.testing.assert_equal(next(iter(run)).population.x[0], [[1, 0], 2 / 7])


def test_gene_swap_stays_within_one_order():
    rows = sg.Chromosome([sg.Permutation(4)])
    run = run_on(space := sg.Chromosome({"a": rows, "b": rows}))
    genomes = space.encode_each([{"a": [[0, 1, 2, 3]], "b": [[0, 1, 2, 3]]}] * 50)
    children = space.decode_all(sg.GeneSwap().apply(genomes, sg.GeneSwap().draw(genomes, run), space))
    assert ((np.hstack([*children.values()]) != np.arange(4)).sum(axis=(1, 2)) == 2).all()


def test_an_operator_on_values_gets_orders(rng):
    def reverse(x, rng):
        x["towns"].reverse()
        x["rows"][1] = x["rows"][1][::-1]
        return x

    run, operator = run_on(space := sg.Chromosome(SHOP)), sg.on_values(reverse)
    genomes = space.random(20, rng)
    children = operator.apply(genomes.copy(), operator.draw(genomes, run), space)
    np.testing.assert_equal([*space.decode_each(children)], [reverse(x, rng) for x in space.decode_each(genomes)])
    assert (children[:, :35] == genomes[:, :35]).all()


def test_traces_and_studies(tmp_path):
    watchers = [sg.lab.Trace(1), sg.lab.Replay(tmp_path / "run.html")]
    sg.minimize(score, RAGGED, algorithm=sg.GA(4), generations=1, watch=watchers, seed=1)
    assert "Oslo" in str(watchers[0]) and (tmp_path / "run.html").exists()
    problem = sg.Problem("rows", score, ROWS, "minimize")
    algorithms = {"GA": sg.GA(10), "climbing": sg.hill_climbing, "annealing": sg.simulated_annealing}
    assert "climbing" in str(sg.compare([problem], algorithms, seeds=2, max_evaluations=60))


def test_niching_measures_orders_and_not_their_keys():
    algorithm = sg.GA(60, scaling=sg.Sharing(1))
    peaks = sg.maximize(lambda x: 1, [sg.Permutation(3)], algorithm=algorithm, generations=5, seed=1).peaks
    assert sorted(tuple(peak.x[0]) for peak in peaks) == [*itertools.permutations(range(3))]


def test_the_default_solves_an_easy_sudoku():
    puzzle = "025001900 040050783 300009002 000403510 051700320 930160008 004980001 290010805 018504090"
    clues = np.array([[*map(int, row)] for row in puzzle.split()])

    def faults(rows):
        grid = np.array(rows) + 1
        groups = grid.T.tolist() + grid.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9).tolist()
        return sum(9 - len(set(group)) for group in groups) + 10 * np.sum((grid != clues) & (clues > 0))

    assert sg.minimize(faults, [sg.Permutation(9)] * 9, target=0, max_evaluations=60_000, seed=1).value == 0


def test_the_default_finds_the_best_order_and_machines():
    hours = np.random.default_rng(0).integers(1, 20, (12, 3))

    def total_wait(order, machine):
        own = hours[order, machine[order], None] * (machine[order, None] == range(3))
        return own.cumsum(axis=0)[own > 0].sum()

    # A job that is k-th from the end of its machine's queue delays k jobs, which makes this an assignment problem.
    costs = np.hstack([hours * k for k in range(1, 13)])
    least = costs[linear_sum_assignment(costs)].sum()
    shop = {"order": sg.Permutation(12), "machine": [sg.Integer(0, 2)] * 12}
    assert sg.minimize(total_wait, shop, target=least, max_evaluations=5000, seed=1).value == least


@pytest.mark.parametrize("items", [7, 40])
def test_the_default_finds_an_order_beside_reals(items):
    corners = np.exp(2j * np.pi * np.random.default_rng(0).permutation(items) / items)

    def cost(order, x):
        return abs(corners[order] - np.roll(corners[order], 1)).sum() + np.sum((x - 0.3) ** 2)

    perimeter = 2 * items * np.sin(np.pi / items)
    space = {"order": sg.Permutation(items), "x": [sg.Real(-1, 1)] * 3}
    result = sg.minimize(cost, space, target=perimeter + 1e-9, max_evaluations=12_000, seed=1)
    assert result.stop_reason == "target" and "Annealing" in str(result)


def test_an_operator_on_orders_names_those_that_work_on_keys():
    orders = [sg.Permutation(5), sg.Permutation(4)]
    with pytest.raises(ValueError, match=r"use GeneNPoint\(\) and GeneSwap\(\)"):
        sg.minimize(len, orders, algorithm=sg.GA(10, crossover=sg.PartiallyMapped()))
    with pytest.raises(ValueError, match="does not work on Bits"):
        sg.minimize(len, sg.Bits(5), algorithm=sg.GA(10, crossover=sg.PartiallyMapped()))
    advised = sg.GA(10, crossover=sg.GeneNPoint(), mutation=sg.GeneSwap())
    assert sg.minimize(lambda x: x[0][0], orders, algorithm=advised, generations=5, seed=1).value == 0
