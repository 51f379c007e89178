from itertools import combinations

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.text import Text
from support import DATA

import simplega as sg


@pytest.fixture(scope="module")
def result():
    return sg.problems.g08().solve(algorithm=sg.GA(12), generations=8, seed=1)


def test_plots_draw_the_runs_own_numbers_on_the_axes_given(result):
    axes = pyplot.subplots()[1]
    assert (
        sg.plots.diversity(result, axes) is axes
        and axes.lines[0].get_ydata().tolist() == result.history.diversity.tolist()
    )
    assert (
        sg.plots.convergence(result, against="evaluations").lines[2].get_xydata().tolist()
        == np.column_stack([result.history.evaluations, result.history.mean]).tolist()
    )
    assert sorted(map(bytes, sg.plots.bit_matrix(result).images[0].get_array().data)) == sorted(
        map(bytes, result.population.genomes)
    )
    assert (
        sg.plots.objective_against_violation(result).lines[0].get_xdata().tolist() == result.history.violation.tolist()
    )


def test_landscapes_put_the_population_in_its_place(result):
    problem = sg.problems.g08()
    axes = sg.plots.landscape(problem.objective, result, constraints=problem.constraints, vectorized=True)
    assert axes.collections[-1].get_offsets().tolist() == np.array(result.population.x).tolist()
    assert "infeasible" in axes.get_legend_handles_labels()[1]
    curve = sg.plots.landscape(lambda x: x**2, sg.maximize(lambda x: x**2, sg.Integer(0, 31), generations=0)).lines[0]
    assert curve.get_xydata().tolist() == [[x, x**2] for x in range(32)]


def test_trees_show_every_node_and_names_stay_text():
    axes = sg.plots.tree(sg.Program.parse(r"sin(`$\bad{$`) + 2", [r"$\bad{$"]))
    axes.figure.canvas.draw()
    assert [text.get_text() for text in axes.texts] == ["+", "sin", r"\$\bad{\$", "2"]
    genes = sg.plots.genes(sg.Karva("+*", "x", head=1, genes=2).parse("*xx xxx"))
    assert genes.texts[-1].get_text() == "[x*x] + [x]"


def test_the_best_is_never_drawn_above_the_best_ever():
    run = sg.maximize(
        lambda x: x**2, sg.Integer(0, 31), algorithm=sg.GA(4), generations=30, initial=[1, 2, 3, 4], seed=3
    )
    ever, best, _ = (line.get_path().vertices.T for line in sg.plots.convergence(run).lines)
    between = np.arange(0.5, 30)
    assert np.ptp(ever[1]) > 0 and (np.interp(between, *best) <= np.interp(between, *ever)).all()


def test_lines_that_count_the_infeasible_say_so(result):
    assert sg.plots.convergence(result).get_legend_handles_labels()[1][-1] == "mean, with the infeasible"


@pytest.mark.parametrize("search, optimum", [(sg.maximize, 300), (sg.minimize, -45)])
def test_the_error_is_on_a_log_scale(search, optimum):
    runs = [search(lambda x: x, sg.Integer(0, 255), algorithm=sg.GA(4), generations=9, seed=seed) for seed in range(3)]
    errors = np.abs([each.history.best_ever - optimum for each in runs])
    axes = sg.plots.convergence(runs[0], optimum=optimum)
    assert axes.get_yscale() == "log" and axes.lines[0].get_ydata().tolist() == errors[0].tolist()
    (median,) = sg.plots.convergence({"all": runs}, optimum=optimum).lines
    assert median.get_ydata().tolist() == np.median(errors, axis=0).tolist()


def test_a_run_that_is_never_feasible_counts_as_the_worst():
    limit = sg.Constraint(abs, upper=9)
    runs = [
        sg.minimize(abs, sg.Integer(0, 31), algorithm=sg.GA(1), constraints=limit, initial=[x], generations=0)
        for x in (2, 20, 5)
    ]
    assert sg.plots.convergence(runs, lines=["best"], optimum=0).lines[0].get_ydata().tolist() == [5]
    assert "too few feasible" in sg.plots.convergence({"lost": runs[1]}, optimum=0).lines[0].get_label()


def test_an_optimum_that_is_reached_stays_on_the_log_scale():
    run = sg.maximize(sum, sg.Bits(8), algorithm=sg.GA(6, elitism=1), target=8, seed=1)
    ever, *_, reached = sg.plots.convergence(run, optimum=8).lines
    assert 0 < ever.get_ydata()[-1] == reached.get_ydata()[0] < 1 and "optimum reached" in reached.get_label()
    with pytest.raises(ValueError, match="objective's lines"):
        sg.plots.convergence(run, lines=["diversity"], optimum=8)


@pytest.mark.parametrize("size", [(6.4, 4.2), (4, 3)])
def test_a_tours_labels_do_not_collide(size):
    problem = sg.problems.read_tsplib(DATA / "ulysses22.tsp")
    axes = sg.plots.tour(range(22), problem, pyplot.subplots(figsize=size, layout="constrained")[1])
    axes.figure.canvas.draw()
    boxes = [Text.get_window_extent(text) for text in axes.texts if text.get_visible()]
    assert len(boxes) == 22 and not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert not any(box.contains(*dot) for box in boxes for dot in axes.transData.transform(problem.cities))
