"""Tours. The files and their optima are TSPLIB's (Reinelt 1991)."""

import numpy as np
import pytest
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


def test_one_way_distances_are_refused_by_two_opt():
    with pytest.raises(ValueError, match="both ways"):
        sg.TwoOpt([[0, 1], [2, 0]])


@pytest.mark.parametrize("closed", [True, False])
def test_the_default_learns_a_black_boxs_distances(closed, rng):
    """The cities lie on a circle, so the best order goes round it."""
    cities = rng.permutation(np.exp(2j * np.pi * np.arange(60) / 60))

    def length(orders):
        steps = np.abs(cities[orders] - cities[np.roll(orders, 1, axis=1)])
        return steps[:, 0 if closed else 1 :].sum(axis=1)

    options = {"vectorized": True, "max_evaluations": 6000, "seed": 1}
    best = (60 if closed else 59) * 2 * np.sin(np.pi / 60)
    assert sg.minimize(length, sg.Permutation(60), **options).value == pytest.approx(best)
    assert sg.minimize(length, sg.Permutation(60), algorithm=sg.Default(improver=[]), **options).value > 1.2 * best


def test_learning_costs_almost_nothing_where_joins_do_not_add_up():
    def spent(improver):
        return sg.problems.queens(20).solve(algorithm=sg.GA(improver=improver), generations=9, seed=1).evaluations

    assert spent(sg.LearnedJoins()) - spent(None) == 5


def test_the_tour_plot_draws_the_best_tour():
    problem = sg.problems.read_tsplib(DATA / "att48.tsp")
    result = problem.solve(generations=1, seed=1)
    assert (sg.plots.tour(result, problem).lines[0].get_xydata()[:-1] == problem.cities[result.x]).all()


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
