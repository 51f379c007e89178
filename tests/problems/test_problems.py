import itertools

import numpy as np
import pytest

from simplega import problems

WITH_SOLUTION = [name for name, make in problems.BY_NAME.items() if make().solution is not None and name != "dejong_f4"]


def every_string(length):
    return np.array(list(itertools.product([0, 1], repeat=length)))


@pytest.mark.parametrize("name", WITH_SOLUTION)
def test_the_known_solution_has_the_known_value(name):
    problem = problems.BY_NAME[name]()
    solution = np.array(problem.solution, dtype=float)
    assert problem.objective(solution) == pytest.approx(problem.optimum, rel=1e-5, abs=1e-6)
    assert problem.objective(np.array([solution] * 3)) == pytest.approx([problem.objective(solution)] * 3)
    for constraint in problem.constraints:
        lower, upper = constraint.limits()
        assert lower - 1e-5 * abs(lower) - 1e-6 <= constraint.fn(solution) <= upper + 1e-5 * abs(upper) + 1e-6


def test_the_noise_of_f4_is_standard():
    values = problems.dejong_f4().objective(np.ones((10_000, 30)))
    assert [values.mean(), values.std()] == pytest.approx([465, 1], abs=0.05)


@pytest.mark.parametrize("make", problems.CEC2006, ids=lambda make: make.__name__)
def test_cec2006_agrees_with_pymoo(make, rng):
    ours = make()
    theirs = pytest.importorskip("pymoo.problems").get_problem(f"g{int(ours.name[1:])}")
    low, high = np.array([(variable.low, variable.high) for variable in ours.space]).T
    assert np.r_[low, high] == pytest.approx(np.r_[theirs.xl, theirs.xu], abs=1e-4)
    X = rng.uniform(low, high, (200, len(low)))
    f, *sides = theirs.evaluate(X, return_values_of=["F", "G", "H"])
    assert ours.objective(X) == pytest.approx(f[:, 0])
    # The order of the constraints differs, and pymoo writes g11's equality as an inequality.
    mine = np.column_stack([constraint.fn(X) for constraint in ours.constraints])
    assert np.sort(np.abs(mine), axis=1) == pytest.approx(np.sort(np.abs(np.hstack(sides)), axis=1))
    if ours.name != "g11":
        assert (
            sum((constraint.fn(X) > 0).sum() for constraint in ours.constraints if constraint.name == "g")
            == (sides[0] > 0).sum()
        )
    assert ours.optimum == pytest.approx(theirs.pareto_front()[0, 0], rel=1e-3)


@pytest.mark.parametrize(
    "problem",
    [
        problems.onemax(8),
        problems.royal_road(8, 4, 1),
        problems.leading_ones(8, 2),
        problems.trap(12, 4, 3),
        problems.hiff(8, 4),
        problems.nk_landscape(11, 3, 5, shuffle=1),
        problems.nk_landscape(5, 4),
    ],
    ids=lambda problem: problem.name,
)
def test_bit_optima_by_brute_force(problem):
    strings = every_string(problem.space.length)
    values = problem.objective(strings)
    assert values.max() == problem.optimum and [problem.objective(row) for row in strings[:50]] == values[:50].tolist()


def test_values_by_hand():
    assert problems.trap(8, 4).objective(np.array([0, 0, 1, 0, 1, 1, 1, 1])) == 2 + 4
    assert problems.hiff(8).objective(np.array([0, 0, 1, 1, 1, 1, 1, 1])) == 8 + 8 + 4
    assert problems.royal_road(8, 4).objective(np.array([1, 1, 1, 0, 1, 1, 1, 1])) == 4


def test_the_knapsack_optimum_by_brute_force():
    problem, strings = problems.random_knapsack(12), every_string(12)
    assert problem.objective(strings)[strings @ problem.weights[0] <= problem.capacities].max() == problem.optimum


def test_the_greedy_repair_leaves_a_full_legal_packing(rng):
    problem = problems.knapsack(rng.integers(1, 50, 30), rng.integers(0, 20, (3, 30)), [60, 90, 120])
    for bits in problem.greedy_repair()(rng.integers(0, 2, (50, 30))):
        room = problem.capacities - problem.weights @ bits
        assert (room >= 0).all() and (problem.weights.T[bits == 0] > room).any(axis=1).all()


@pytest.mark.parametrize(
    "text",
    [
        "3 10\n5 4\n6.5 5\n3 2\n",
        "\ufeff3\t10\r\n\r\n5\t4\r\n6,5\t5\r\n3\t2",
        "My items\n3;10\nprofit;weight\n5;4\n6,5;5\n;\n3;2\n",
        "3,10\n5,4\n6.5,5\n3,2\n",
        "3 10\n5 4\n6.5 5\n3 2\n1 1 0\n",
    ],
)
def test_a_knapsack_file_as_people_save_it(text, tmp_path):
    (path := tmp_path / "items").write_bytes(text.encode())
    problem = problems.read_knapsack(path)
    assert (problem.profits.tolist(), problem.weights.tolist(), problem.capacities.tolist()) == (
        [5, 6.5, 3],
        [[4, 5, 2]],
        [10],
    )


def test_or_library_and_dimacs_files(tmp_path):
    (path := tmp_path / "file").write_text("2\n1 1 0\n4 2 3\n3 2 9\n4 5\n6\n1 2 3\n3 2 1\n4 5\n")
    problem = problems.read_multidimensional_knapsack(path, 2)
    assert (problem.optimum, problem.weights.tolist(), problem.capacities.tolist()) == (
        9,
        [[1, 2, 3], [3, 2, 1]],
        [4, 5],
    )
    path.write_text("c a comment\nP CNF 3 3\n1 -2\n0 2 3 0\n -1 0\n%\n0\n")
    assert problems.read_maxsat(path).objective(every_string(3)).tolist() == [2, 3, 2, 2, 1, 2, 2, 2]


@pytest.mark.parametrize(
    "read, text, message",
    [
        (problems.read_knapsack, "3 10\n5 4\n6 5\n", "announces 3"),
        (problems.read_knapsack, "2 10\n5 4\n6 five\n", "line 3"),
        (problems.read_knapsack, "1 1,500\n5 4\n", "1,500"),
        (problems.read_knapsack, "", "no numbers"),
        (problems.read_multidimensional_knapsack, "1\n999999999 999999999 0\n1 2", "Is it whole"),
        (problems.read_maxsat, "p cnf 2 1\n1 3 0\n", "line 2"),
        (problems.read_maxsat, "p cnf 2 2\n1 2 0\n", "announces 2"),
    ],
)
def test_broken_files_are_explained(read, text, message, tmp_path):
    (path := tmp_path / "file").write_text(text)
    with pytest.raises(ValueError, match=message):
        read(path)


def test_decimal_weights_add_exactly_in_any_batch(rng):
    tenths = rng.integers(1, 99, 60)
    problem, packings = problems.knapsack(tenths / 10, tenths / 10, 30.3), rng.integers(0, 2, (200, 60))
    for function in (problem.objective, problem.constraints[0].fn):
        assert np.ravel(function(packings)).tolist() == (packings @ tenths / 10).tolist()
    assert problems.knapsack([1, 1], [0.1, 0.2], 0.3).solve(generations=1, seed=1).value == 2
    rough = problems.knapsack(rng.random(60), rng.random(60), 9)
    assert rough.objective(packings).tolist() == [rough.objective(packing) for packing in packings]


PISINGER = "knapPI_1_3_100_{}\nn 3\nc {}\nz 11\ntime 0.00\n1,5,4,1\n2,6,5,1\n3,3,2,0\n-----\n\n"
MKNAP2 = " 2 3\n 4 5\n 6\n 7 8\n 1 2 3\n 3 2 1\n\n 15\n"


def test_pisingers_own_layout(tmp_path):
    (path := tmp_path / "file").write_text(PISINGER.format(1, 9) + PISINGER.format(2, 10))
    assert [problems.read_knapsack(path, number).capacities.tolist() for number in (None, 2)] == [[9], [10]]
    problem = problems.read_knapsack(path)
    assert (problem.profits.tolist(), problem.weights.tolist(), problem.optimum) == ([5, 6, 3], [[4, 5, 2]], 11)
    with pytest.raises(ValueError, match="read_knapsack"):
        problems.read_multidimensional_knapsack(path)


@pytest.mark.parametrize(
    "text, number",
    [
        (MKNAP2, 1),
        (f"48 problems: 2 28 // say\n+++\nproblem A1.DAT\n+++\n1 1 1 1 1 1\n+++\nproblem B.DAT\n+++\n{MKNAP2}", 2),
    ],
)
def test_the_mknap2_layout(text, number, tmp_path):
    (path := tmp_path / "file").write_text(text)
    problem = problems.read_multidimensional_knapsack(path, number)
    assert (problem.profits.tolist(), problem.capacities.tolist(), problem.optimum) == ([4, 5, 6], [7, 8], 15)
    assert problem.weights.tolist() == [[1, 2, 3], [3, 2, 1]]
    with pytest.raises(ValueError, match="read_multidimensional_knapsack"):
        problems.read_knapsack(path)


@pytest.mark.parametrize("text", ["1 1.200\n2,5 4\n", "1 1,200\n2.5 4\n", "1;1.200,0\n2,5;4\n"])
def test_thousands_are_read_where_the_decimal_sign_is_clear(text, tmp_path):
    (path := tmp_path / "items").write_text(text)
    problem = problems.read_knapsack(path)
    assert (problem.profits.tolist(), problem.capacities.tolist()) == ([2.5], [1200])
