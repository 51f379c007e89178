import numpy as np
import pytest
from matplotlib import pyplot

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
