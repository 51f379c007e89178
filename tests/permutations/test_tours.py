"""Tours. The files and their optima are TSPLIB's (Reinelt 1991)."""

import itertools
import sys

import numpy as np
import pandas
import pytest
from scipy.spatial.distance import cdist
from support import DATA

import simplega as sg
from simplega.cli import main
from simplega.strategies.tours.shortening import Tour


@pytest.mark.parametrize("name, optimum", [("gr17", 2085), ("ulysses22", 7013), ("att48", 10628)])
def test_two_opt_reaches_the_published_optimum(name, optimum):
    problem = sg.problems.read_tsplib(DATA / f"{name}.tsp")
    assert problem.solve(algorithm=sg.GA(10, improver=problem.two_opt()), generations=15, seed=1).value == optimum


def written(tmp_path, *lines):
    (path := tmp_path / "tour.tsp").write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("rule, distance", [("EUC_2D", 2), ("CEIL_2D", 3), ("MAN_2D", 3), ("MAX_2D", 2), ("ATT", 1)])
def test_the_rules_for_distances(rule, distance, tmp_path):
    path = written(
        tmp_path, "dimension 2", f"edge_weight_type : {rule.lower()}", "NODE_COORD_SECTION", "2 1 2", "", "1 0 0"
    )
    assert sg.problems.read_tsplib(path).distances.tolist() == [[0, distance], [distance, 0]]


@pytest.mark.parametrize(
    "layout, numbers",
    [
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("FULL_MATRIX", "9 1 2 3 1 9 4 5 2 4 9 6 3 5 6 9"),
    ],
)
def test_the_layouts_of_a_matrix(layout, numbers, tmp_path):
    header = ["DIMENSION: 4", "EDGE_WEIGHT_TYPE: EXPLICIT", f"EDGE_WEIGHT_FORMAT: {layout}", "EDGE_WEIGHT_SECTION"]
    distances = sg.problems.read_tsplib(written(tmp_path, *header, numbers, "EOF")).distances
    assert distances.tolist() == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
    with pytest.raises(ValueError, match="needs"):
        sg.problems.read_tsplib(written(tmp_path, *header, numbers[2:]))


@pytest.mark.parametrize("size", [2, 3, 5, 8, 9, 40])
def test_shortening_keeps_every_city_and_never_lengthens(size, rng):
    problem = sg.problems.salesman(rng.integers(6, size=(size, 2)))
    for order in problem.space.random(10, rng):
        shorter = Tour(problem.distances).shortened(order, 20, rng)
        assert sorted(shorter) == list(range(size)) and problem.objective(shorter) <= problem.objective(order) + 1e-9


def reversals(order):
    for start, stop in itertools.combinations(range(len(order) + 1), 2):
        yield [*order[:start], *order[start:stop][::-1], *order[stop:]]


def test_or_opt_shortens_a_tour_that_no_reversal_can(rng):
    shortened = 0
    for _ in range(30):
        problem, order = sg.problems.salesman(rng.random((10, 2))), [*range(10)]
        while problem.objective(best := min(reversals(order), key=problem.objective)) < problem.objective(order) - 1e-9:
            order = best
        shorter = Tour(problem.distances).shortened(np.array(order), 0, rng)
        shortened += problem.objective(shorter) < problem.objective(order) - 1e-9
    assert shortened


#: A rectangle of 3 by 4, whose shortest tour is its perimeter, 14.
CORNERS = np.array([[0, 0], [3, 0], [3, 4], [0, 4]])
RECTANGLE = cdist(CORNERS, CORNERS)
NO_ROAD = [sys.maxsize, 2**31 - 1, 2**64 - 1, 10**30, 9999, 1e12, 1e100, sys.float_info.max, np.inf]


def rectangle_with(value, *roads):
    matrix = RECTANGLE.astype(int).tolist()
    for one, other in roads:
        matrix[one][other] = matrix[other][one] = value
    return matrix


@pytest.mark.parametrize("no_road", NO_ROAD)
@pytest.mark.parametrize(
    "roads, length", [([(0, 2), (1, 3)], 14), ([(0, 1)], 18), ([(0, 0), (1, 1), (2, 2), (3, 3), (1, 2)], 16)]
)
def test_a_closed_road_is_avoided(no_road, roads, length):
    problem = sg.problems.salesman(distances=rectangle_with(no_road, *roads))
    for algorithm in (None, sg.GA(4, improver=problem.two_opt())):
        assert problem.solve(algorithm=algorithm, generations=3, seed=1).value == length


@pytest.mark.parametrize("no_road, length", [(sys.maxsize, 2.0**63), (np.inf, 1e100)])
def test_a_tour_that_needs_a_closed_road_pays_for_it(no_road, length):
    problem = sg.problems.salesman(distances=rectangle_with(no_road, (0, 1), (0, 2)))
    assert problem.solve(generations=3, seed=1).value == length


def test_the_default_finds_open_roads_where_no_random_tour_has_only_those(rng):
    points = rng.permutation(np.exp(2j * np.pi * np.arange(20) / 20))
    distances = np.abs(points[:, None] - points)
    result = sg.problems.salesman(distances=np.where(distances < 1, distances, np.inf)).solve(
        max_evaluations=5000, seed=1
    )
    assert result.value == pytest.approx(40 * np.sin(np.pi / 20))


@pytest.mark.parametrize("no_road", NO_ROAD)
def test_two_opt_finds_the_way_round_a_circle_with_few_roads(no_road, rng):
    points = rng.permutation(np.exp(2j * np.pi * np.arange(40) / 40))
    distances = np.abs(points[:, None] - points)
    two_opt = sg.TwoOpt(np.where(distances < 0.7, distances, no_road))
    order = two_opt.tour.shortened(np.arange(40), 200, rng)
    assert distances[order, np.roll(order, 1)].sum() == pytest.approx(80 * np.sin(np.pi / 40))


@pytest.mark.parametrize(
    "given, length",
    [
        ({"cities": CORNERS}, 14),
        ({"cities": np.c_[CORNERS, [1, 1, 1, 1]]}, 14),
        ({"cities": np.c_[1:5, CORNERS], "distances": RECTANGLE}, 14),
        ({"distances": (RECTANGLE * 50).astype(np.uint8)}, 700),
        ({"distances": RECTANGLE * 2.0**70}, 14 * 2**70),
        ({"distances": (RECTANGLE * 2**60).astype(np.int64)}, 14 * 2**60),
        ({"distances": np.where(np.eye(4), np.nan, RECTANGLE)}, 14),
        ({"distances": -RECTANGLE}, -18),
        ({"distances": pandas.DataFrame(RECTANGLE, [*"abcd"], [*"abcd"])[[*"badc"]]}, 14),
        ({"distances": pandas.DataFrame(RECTANGLE, [1, 2, 3, 4], [*"1234"]).iloc[[2, 0, 1, 3]]}, 14),
        ({"distances": pandas.DataFrame(RECTANGLE, columns=[*"abcd"])}, 14),
        ({"distances": np.ma.masked_equal(RECTANGLE, 0)}, 14),
        ({"distances": np.abs(np.arange(5) - np.arange(5)[:, None])}, 8),
    ],
)
def test_tables_that_have_one_meaning(given, length):
    assert sg.problems.salesman(**given).solve(generations=3, seed=1).value == length


@pytest.mark.parametrize(
    "given, message",
    [
        ({"cities": RECTANGLE}, "write distances="),
        ({"cities": rectangle_with(np.inf, (0, 2))}, "write distances="),
        ({"cities": CORNERS.T}, "2 by 4"),
        ({"cities": np.c_[1:5, CORNERS]}, "Column 0 .* ids"),
        ({"cities": np.c_[CORNERS, [2, 0, 3, 1]]}, "Column 2 .* ids"),
        ({"cities": np.c_[[10, 20, 35, 90], CORNERS]}, "Column 0 .* ids"),
        ({"cities": np.c_[[507, 112, 903, 44], CORNERS + 0.5]}, "Column 0 .* ids"),
        ({"cities": np.c_[[40, 30, 20, 10], CORNERS]}, "Column 0 .* ids"),
        ({"cities": np.c_[[17, 4, 230, 9], CORNERS]}, "Column 0 .* ids"),
        ({"cities": np.ma.masked_equal(CORNERS, 3)}, "finite numbers"),
        ({"distances": np.ma.masked_equal(rectangle_with(0, (0, 2)), 0)}, "masked"),
        ({"distances": pandas.DataFrame(RECTANGLE, [*"abcd"], [*"BADC"])}, "different labels"),
        *[
            ({"distances": np.r_[[[corner, *ids]], np.c_[ids, RECTANGLE]]}, "first row and column")
            for corner in (0, np.nan)
            for ids in ([0, 1, 2, 3], [1, 2, 3, 4], [101, 102, 103, 104], [40, 30, 20, 10], [17, 4, 230, 9])
        ],
        ({"cities": [["Oslo", 0, 0], ["Rome", 3, 0]]}, "no names"),
        ({"cities": CORNERS[:3], "distances": RECTANGLE}, "3 cities, and distances for 4"),
        ({"distances": np.triu(RECTANGLE)}, "half .* np.triu"),
        ({"distances": np.tril(RECTANGLE)}, "half .* np.tril"),
        ({"distances": np.where(np.tri(4), RECTANGLE, np.nan)}, "half .* np.tril"),
        ({"distances": np.where(np.tri(4), RECTANGLE, np.inf)}, "half .* np.tril"),
        ({"distances": [[0], [3, 0], [5, 4, 0]]}, "a full row"),
        ({"distances": np.c_[1:5, RECTANGLE]}, "no names or ids"),
        ({"distances": rectangle_with(None, (0, 2))}, r"\[0, 2\] is nan"),
        ({"distances": rectangle_with(-1, (0, 2))}, "-1 mean that there is no road"),
    ],
)
def test_tables_that_could_be_misread_are_refused(given, message):
    with pytest.raises(ValueError, match=message):
        sg.problems.salesman(**given)


def test_a_files_closed_roads(tmp_path):
    header = ["DIMENSION: 4", "EDGE_WEIGHT_TYPE: EXPLICIT", "EDGE_WEIGHT_FORMAT: UPPER_ROW", "EDGE_WEIGHT_SECTION"]
    problem = sg.problems.read_tsplib(written(tmp_path, *header, f"3 {sys.maxsize} 4 4 {sys.maxsize} 3"))
    assert problem.solve(generations=3, seed=1).value == 14


def test_one_way_distances_are_refused_by_two_opt():
    with pytest.raises(ValueError, match="both ways"):
        sg.TwoOpt([[0, 1], [2, 0]])


@pytest.mark.parametrize("closed", [True, False])
def test_learned_joins_find_a_black_boxs_distances(closed, rng):
    """The cities lie on a circle, so the best order goes round it."""
    cities = rng.permutation(np.exp(2j * np.pi * np.arange(60) / 60))

    def length(orders):
        steps = np.abs(cities[orders] - cities[np.roll(orders, 1, axis=1)])
        return steps[:, 0 if closed else 1 :].sum(axis=1)

    options = {"vectorized": True, "max_evaluations": 6000, "seed": 1}
    best = (60 if closed else 59) * 2 * np.sin(np.pi / 60)
    learning = sg.Default(improver=[sg.Annealing(0.95), sg.LearnedJoins()])
    assert sg.minimize(length, sg.Permutation(60), algorithm=learning, **options).value == pytest.approx(best)
    assert sg.minimize(length, sg.Permutation(60), algorithm=sg.Default(improver=[]), **options).value > 1.2 * best


def test_learning_costs_almost_nothing_where_joins_do_not_add_up():
    def spent(improver):
        return sg.problems.queens(20).solve(algorithm=sg.GA(improver=improver), generations=9, seed=1).evaluations

    assert spent(sg.LearnedJoins()) - spent(None) == 5


def test_the_tour_plot_draws_the_best_tour():
    problem = sg.problems.read_tsplib(DATA / "att48.tsp")
    result = problem.solve(generations=1, seed=1)
    assert (sg.plots.tour(result, problem).lines[0].get_xydata()[:-1] == problem.cities[result.x]).all()


@pytest.mark.parametrize("head", ["def cost(x, n):", "def cost(both):\n    x, n = both"])
def test_the_command_line_takes_an_order_beside_other_variables(tmp_path, capsys, head):
    (tmp_path / "mine.py").write_text(f"{head}\n    return x.index('a') + 2 * x.index('b') + 100 * n")
    variables = ["--var", "x=order:a,b,c", "--var", "n=0..7", "--subject-to", "n >= 3"]
    main(["minimize", f"{tmp_path / 'mine.py'}:cost", *variables, "--generations=5", "--seed=1"])
    assert "['b', 'a', 'c']" in (printed := capsys.readouterr().out) and "301" in printed


def test_the_command_line_solves_a_file_and_an_order_of_ones_own(tmp_path, capsys):
    outputs = [
        f"--{kind}={tmp_path / name}" for kind, name in (("plot", "a.png"), ("replay", "a.html"), ("gif", "a.gif"))
    ]
    main(["solve", "tsp", str(DATA / "ulysses22.tsp"), "--two-opt", "--generations=3", "--seed=1", *outputs])
    assert "7013" in capsys.readouterr().out and len(list(tmp_path.iterdir())) == 3
    (tmp_path / "mine.py").write_text("def cost(x):\n    return x.index('a') + 2 * x.index('b')")
    main(
        ["minimize", f"{tmp_path / 'mine.py'}:cost", "--var", "x=order:a,b,c", "--crossover=pmx", "--mutation=swap:0.5"]
    )
    assert "['b', 'a', 'c']" in capsys.readouterr().out
