"""Figures, verdicts and pages that must not mislead."""

import re

import numpy as np
import pytest
from made_up import made_up
from scipy import stats

import simplega as sg
from simplega.study import statistics

#: A4 less the report's margins, in CSS pixels.
A4 = int((210 - 2 * 12) / 25.4 * 96)


def lines_of(axes):
    return {line.get_label(): line.get_ydata() for line in axes.lines}


def test_the_lab_figure_counts_only_feasible_individuals():
    problem, algorithm = sg.problems.g24(), sg.GA(30, sg.Tournament())
    figure, table = sg.compare(problem, {"GA": algorithm}, 3, generations=6).lab_report()
    options = {"algorithm": algorithm, "generations": 6, **problem.options}
    runs = [
        [each.population for each in sg.evolve(problem.objective, problem.space, "minimize", seed=seed, **options)]
        for seed in range(3)
    ]
    lines = lines_of(figure.axes[0])
    for name, of in {"best": np.min, "mean": np.mean, "worst": np.max}.items():
        assert lines[name] == pytest.approx(
            np.mean([[of(p.objective[p.feasible]) for p in run] for run in runs], axis=0)
        )
    assert not lines.keys() & set(table.header)


def test_the_worst_does_not_set_the_scale():
    problem = sg.Problem("cliff", lambda x: -1e5 if x == 0 else x, sg.Integer(0, 2**11 - 1), "maximize")
    axes = sg.compare(problem, {"GA": sg.GA(3000, sg.Everyone())}, 2, generations=3).lab_report().figure.axes[0]
    assert lines_of(axes)["worst"].min() < -1e4 < -1e3 < axes.get_ylim()[0]


def test_panels_share_their_axes_and_count_the_runs_that_they_lack():
    def fragile(population, run):
        return population if run.generation != 1 or population.genomes[0, 0] else 1 / 0

    configurations = {"fragile": sg.GA(10, improver=fragile), "large": sg.GA(40)}
    study = sg.compare(sg.problems.onemax(20), configurations, 8, max_evaluations=200)
    figure, _ = study.lab_report(label="size in $")
    first, second, overlay = figure.axes
    crashed, title = len(study.errors().rows), first.get_title().replace("\n", " ")
    assert 0 < crashed < 8 and f"only {8 - crashed} of 8 runs at the end; {crashed} crashed" in title
    assert np.isnan(lines_of(first)["best"]).all() and first.lines[0].get_alpha() < 1
    assert first.get_xlim() == second.get_xlim() and overlay.get_legend().get_title().get_text() == r"size in \$"
    assert np.array_equal(lines_of(overlay)["large"], lines_of(second)["best"])


def test_a_panel_counts_the_runs_that_lost_their_feasible_individuals():
    problem = sg.Problem("rare", sum, sg.Bits(3), constraints=sg.Constraint(sum, lower=3))
    algorithm = sg.GA(6, sg.Everyone(), mutation=sg.BitFlip(0.5))
    study = sg.compare(problem, {"GA": algorithm}, 8, generations=20)
    ends = [problem.solve(algorithm=algorithm, generations=20, seed=seed).history[-1] for seed in range(8)]
    kept = sum(end["feasible_share"] > 0 for end in ends)
    assert all(study.runs()["feasible"]) and f"only {kept} of 8" in study.lab_report().figure.axes[0].get_title()


def test_fronts_are_told_apart_and_their_lab_report_says_what_it_shows():
    pytest.importorskip("moocore")
    problem = sg.Problem("front", sg.Pareto(abs, lambda x: 1 - x), sg.Real(0, 1))
    probes = {str(x): sg.Outside(lambda problem, x=x: problem.cost([[x], [0.1], [0.9]])) for x in (0.2, 0.5)}
    study = sg.compare(problem, probes | {"GA": sg.GA(4)}, 1, max_evaluations=8)
    assert "identical" not in study.at(2).findings()["front"]
    figure, table = study.lab_report()
    assert "first objective" in figure.axes[-1].get_ylabel() and "hypervolume" in table.note


def test_at_an_earlier_budget_the_lab_figure_has_the_unfinished_runs():
    grid = sg.grid(sg.GA(10, sg.Tournament()), mutation=[sg.BitFlip(0.01), sg.BitFlip(0.1)])
    long, short = (sg.compare(sg.problems.onemax(20), grid, 4, max_evaluations=budget) for budget in (300, 100))
    axes = long.at(100).plot("generations")
    np.testing.assert_equal(lines_of(axes), lines_of(short.plot("generations")))
    assert axes.get_legend().get_title().get_text() == "mutation rate"


def test_a_box_has_the_tables_median():
    study = made_up({"p": {"most": [1.0, 2.0, 7.0, None, None], "few": [1.0, None, None, None, None]}})
    axes = study.plot("box")
    few, most = (line.get_xdata()[0] for line in axes.lines if line.get_linewidth() == 2)
    (strip,) = axes.patches
    assert study.summary()["median"] == [most, "infeasible"] and most == 7
    assert max(axes.get_xticks()) < strip.get_x() < few < strip.get_x() + strip.get_width()


def test_tied_mean_ranks_share_the_lead():
    study = made_up({"p": {"a": [1.0], "b": [2.0], "c": [3.0]}, "q": {"a": [2.0], "b": [1.0], "c": [3.0]}})
    words = study.findings()["Over all problems"]
    assert words.startswith('"a" and "b" share the lead, with a mean rank of 1.50. That could be luck')
    assert study.ranks().bold == [True, True, False]


def test_a_leader_that_loses_most_meetings_is_said_to():
    erratic, steady = [1.0] * 16 + [9.0] * 14, [0.5] * 14 + [2.0] * 16
    assert stats.mannwhitneyu(steady, erratic, alternative="less").pvalue < 0.01
    words = made_up({"p": {"erratic": erratic, "steady": steady}}).findings()["p"]
    assert '"erratic" leads' in words and words.endswith('it loses to "steady" by more than luck.')


def test_a_lead_in_mean_rank_counts_only_past_the_critical_difference():
    study = made_up({name: {"a": [1.0], "b": [2.0], "c": [3.0]} for name in "pqrstu"})
    assert re.search('beats "c" by more .* over "b" could be luck', study.findings()["Over all problems"])
    # Demsar (2006), table 5: at 0.10, the critical value for four is 2.291, where it is 2.569 at 0.05.
    assert statistics.nemenyi_p(2.291, 2.569, 4) == pytest.approx(0.10, abs=1e-3)


@pytest.mark.parametrize("delay, claim", [(1, "could be luck"), (100, 'It beats "late" by more than luck')])
def test_a_lead_in_speed_is_tested_too(delay, claim):
    study = sg.compare(sg.problems.onemax(2), {"late": sg.GA(30), "soon": sg.GA(32)}, 8, generations=0)
    for record in study.records:
        record.evaluations_to_target = 10 + 2 * record.seed + delay * (record.configuration == "late")
    assert (stats.mannwhitneyu(*np.reshape(study.runs()["evaluations_to_target"], (2, 8))).pvalue > 0.5) == (delay == 1)
    speed = study.at(10**6).findings()["onemax"].split("In speed, ")[1]
    assert speed.startswith('"soon" leads, with a median of 17 evaluations') and claim in speed


def test_configurations_whose_names_print_alike_are_refused():
    with pytest.raises(ValueError, match="Rename"):
        sg.compare(sg.problems.onemax(), {1: sg.GA(), "1": None})


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """With every column that a table can have, long numbers, and long names."""
    configurations = {
        f"selection=Tournament({size}), elitism=1": sg.GA(10, sg.Tournament(size)) for size in range(2, 9)
    }
    configurations["a_very_long_name_" * 5] = sg.GA(10, fitness=lambda population: 1 / 0)
    study = sg.compare(sg.problems.g08(), configurations, 4, max_evaluations=150)
    for record in study.records:
        record.value, record.feasible = -1.2345678e-9 * (1 + record.seed), not record.error
    study.records[-5].feasible, study.records[-5].violation = False, 1.23e-5
    with pytest.MonkeyPatch.context() as patch:  # Pictures are slow to draw, and shrink to any width.
        patch.setattr("simplega.study.report._picture", lambda draw, description, wide=False: f"<i>{description}</i>")
        study.at(10**6).report(path := tmp_path_factory.mktemp("study") / "report.html", "seeds = 4 # " + "long" * 99)
    return path


def test_the_report_counts_g08s_two_constraints_and_does_not_fold_the_lab_figure(report):
    page = report.read_text(encoding="utf-8")
    assert re.search(r'data-column="constraints"[^>]*>(\d+)', page)[1] == "2"
    assert page.index("generations of g08") < page.index("<details") and "violation plot" in page


def test_every_cell_is_whole_on_a4_and_on_a_phone(report, page):
    lost = """cells => cells.filter(cell => cell.textContent && !cell.closest('.copy') && !(
        cell.checkVisibility() && cell.getBoundingClientRect().right <= innerWidth
        && cell.scrollWidth <= cell.clientWidth + 1
    )).map(cell => cell.textContent)"""
    page.set_viewport_size({"width": A4, "height": 1000})
    page.goto(report.as_uri())
    page.emulate_media(media="print")
    assert page.locator("td").count() > 400 and page.locator("td, pre").evaluate_all(lost) == []
    assert page.locator("h2").evaluate_all("all => all.every(h => getComputedStyle(h).breakAfter == 'avoid')")
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert page.locator("td").evaluate_all(lost) == []
    median = page.locator("td[data-column=median]").first
    assert "median" in median.evaluate("cell => getComputedStyle(cell, '::before').content")
