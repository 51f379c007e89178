"""Orders. The worked examples are from Eiben and Smith (2015, chapter 4), who count items from 1."""

import itertools
from collections import Counter

import numpy as np
import pytest
from support import assert_same_run, assert_shares, run_on

import simplega as sg

CROSSOVERS = [sg.OrderCrossover(), sg.PartiallyMapped(), sg.CycleCrossover(), sg.EdgeCrossover()]
MUTATIONS = [sg.SwapMutation(), sg.InsertMutation(), sg.InversionMutation(), sg.ScrambleMutation()]
MOTHER, FATHER = "123456789", "937826514"


def applied(operator, parents, choices):
    genomes = np.array([[int(item) - 1 for item in parent] for parent in parents])
    children = operator.apply(genomes, np.array(choices), sg.Permutation(9))
    return ["".join(map(str, child + 1)) for child in children]


def test_the_books_crossovers():
    assert applied(sg.OrderCrossover(), [MOTHER, FATHER], [[3, 7]])[0] == "382456719"
    assert applied(sg.PartiallyMapped(), [MOTHER, FATHER], [[3, 7]])[1] == "932456718"
    # The book exchanges every second cycle; its third is the 6 alone, so keeping only the first gives the same.
    assert applied(sg.CycleCrossover(), [MOTHER, FATHER], []) == ["137426589", "923856714"]


def test_edge_crossover_on_michalewiczs_example():
    luck = [[0, 5, 6, 0, 2, 3, 4, 4, 9]] * 2  # His choices, wherever two neighbours tie.
    assert applied(sg.EdgeCrossover(), [MOTHER, "412876935"], luck)[0] == "145678239"


def test_the_books_mutations():
    assert applied(sg.SwapMutation(), [MOTHER], [[1, 4]]) == ["153426789"]
    assert applied(sg.InsertMutation(), [MOTHER], [[4, 2]]) == ["125346789"]
    assert applied(sg.InversionMutation(), [MOTHER], [[1, 4]]) == ["154326789"]
    assert applied(sg.ScrambleMutation(), [MOTHER], [[1, 4, 2, 0, 4, 3, 8, 1, 5, 6, 7]]) == ["135426789"]


@pytest.mark.parametrize("operator", CROSSOVERS + MUTATIONS, ids=str)
@pytest.mark.parametrize("length", [2, 3, 20])
def test_children_are_orders_and_twins_breed_true(operator, length, rng):
    run = run_on(space := sg.Permutation(length))
    parents = space.random(200, rng)
    parents[1] = parents[0]
    children = operator.apply(parents.copy(), operator.draw(parents, run), space)
    assert (np.sort(children, axis=1) == np.arange(length)).all()
    assert length < 20 or (children != parents).any(axis=1).mean() > 0.7
    assert operator in [*MUTATIONS, sg.EdgeCrossover()] or (children[0] == parents[0]).all()


def test_every_order_is_equally_likely_at_first(rng):
    counts = Counter(map(tuple, sg.Permutation(4).random(12_000, rng).tolist()))
    assert len(counts) == 24
    assert_shares(np.array(list(counts.values())), 12_000, 1 / 24)


def test_named_items_come_as_a_list_and_are_saved(tmp_path):
    space, wanted = sg.Permutation(["Oslo", "Rome", "Bern", "Oslo"]), ["Bern", "Oslo", "Oslo", "Rome"]
    result = sg.maximize(lambda order: int(order == wanted), space, checkpoint=tmp_path / "run", seed=1)
    assert result.x == sg.load(tmp_path / "run").x == wanted and result.evaluations <= 24
    for initial in (wanted, [wanted], ["2 0 3 1"]):
        assert sg.maximize(len, space, initial=initial, max_evaluations=1).x == wanted


def test_an_operator_for_bits_is_refused():
    with pytest.raises(ValueError, match="would lose items"):
        sg.minimize(sum, sg.Permutation(5), algorithm=sg.GA(crossover=sg.NPoint(1)))


def one_point(mother, father, rng):
    return np.append(mother[:2], father[2:]), np.append(father[:2], mother[2:])


def test_a_students_broken_crossover_is_told_what_it_lost():
    algorithm = sg.GA(2, sg.Everyone(), crossover=one_point, crossover_rate=1, elitism=0)
    with pytest.raises(ValueError, match="has lost 2, 3, and repeats 0, 1"):
        sg.minimize(sum, sg.Permutation(4), algorithm=algorithm, initial=["0 1 2 3", "2 3 0 1"])
    with pytest.raises(sg.lab.OperatorFault, match="has lost"):
        sg.lab.check_crossover(one_point, like=sg.OrderCrossover())


def test_a_students_operator_is_compared_with_its_model():
    def order(mother, father, rng):
        start, stop = sorted(rng.choice(len(mother), 2, replace=False))
        rest = [item for item in father if item not in mother[start:stop]]
        return [*rest[:start], *mother[start:stop], *rest[start:]]

    def reverse(order, rng):
        start, stop = sorted(rng.choice(len(order) + 1, 2, replace=False))
        return [*order[:start], *order[start:stop][::-1], *order[stop:]]

    assert "keeps every item" in sg.lab.check_crossover(order, like=sg.OrderCrossover())
    assert "keeps every item" in sg.lab.check_mutation(reverse, like=sg.InversionMutation())
    for model in (sg.PartiallyMapped(), sg.CycleCrossover(), sg.EdgeCrossover()):
        with pytest.raises(sg.lab.OperatorFault, match="cannot make"):
            sg.lab.check_crossover(order, like=model)
    with pytest.raises(sg.lab.OperatorFault, match="cannot make"):
        sg.lab.check_mutation(reverse, like=sg.SwapMutation())


def test_a_worked_generation_takes_the_books_cuts():
    first = [[int(item) - 1 for item in parent] for parent in (MOTHER, FATHER)]
    algorithm = sg.GA(mutation=sg.SwapMutation(), elitism=0)
    choices = {"picks": [1, 2], "cuts": [(3, 7)], "flips": [(1, 1, 9)]}
    trace = sg.lab.worked_generation(lambda x: x[0], sg.Permutation(9), first, algorithm=algorithm, **choices)
    assert trace.tables[1]["offspring"][0] == "8 7 1 3 4 5 6 0 2"


@pytest.mark.parametrize("n, boards", [(4, 2), (5, 10), (6, 4)])
def test_queens_has_the_known_count_of_solutions(n, boards):
    assert (sg.problems.queens(n).objective(np.array(list(itertools.permutations(range(n))))) == 0).sum() == boards


def test_a_constraint_on_an_order_is_met():
    before = sg.Constraint(lambda order: np.argmax(order == 6) - np.argmax(order == 0), upper=0)
    result = sg.maximize(lambda order: order @ np.arange(7), sg.Permutation(7), constraints=before, seed=1)
    allowed = [order for order in itertools.permutations(range(7)) if order.index(6) < order.index(0)]
    assert result.feasible and result.value == (np.array(allowed) @ np.arange(7)).max()


@pytest.mark.parametrize("stop", [10, 100, 900, 1300])
def test_a_run_resumes_exactly(stop, tmp_path, rng):
    problem = sg.problems.salesman(rng.random((30, 2)))
    problem.solve(max_evaluations=stop, seed=1, checkpoint=tmp_path / "run")
    assert_same_run(
        problem.solve(max_evaluations=2500, resume=tmp_path / "run"), problem.solve(max_evaluations=2500, seed=1)
    )


def test_a_study_and_workers_take_orders(tmp_path):
    configurations = {"default": None, "textbook": sg.GA(), "climbing": sg.hill_climbing}
    for _ in range(2):
        study = sg.compare(
            sg.problems.queens(8), configurations, 2, max_evaluations=2000, folder=tmp_path, progress=False
        )
        assert all(record.value == 0 for record in study.groups["queens"]["default"])
    options = {"algorithm": sg.GA(10), "generations": 2, "seed": 1}
    assert_same_run(sg.problems.queens().solve(n_jobs=2, **options), sg.problems.queens().solve(**options))
