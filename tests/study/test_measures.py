"""A study's figures against the calls that were really made, and against published examples."""

import numpy as np
import pytest
from scipy import optimize, stats
from support import Counted

import simplega as sg
from simplega.study import running, statistics


def logged(budget=600, seeds=3, **configurations):
    """A study of a sphere, and every value that each run saw, in order."""
    counted = Counted(lambda x: float(x @ x))
    problem = sg.Problem("sphere", counted, [sg.Real(-5, 5, bits=16, gray=True)] * 4, optimum=0)
    configurations = configurations or {"GA": sg.GA(50, sg.Tournament(3))}
    study = sg.compare(problem, configurations, seeds, max_evaluations=budget, tolerance=1)
    return study, np.split(counted.values, np.cumsum(study.runs()["evaluations"])[:-1])


def test_the_first_hit_and_every_budget_are_exact():
    study, seen = logged()
    assert study.runs()["evaluations_to_target"] == [np.argmax(values <= 1) + 1 for values in seen]
    for budget in (1, 37, 123, 599):
        assert study.at(budget).runs()["value"] == [values[:budget].min() for values in seen]
    across, up = study.plot().lines[0].get_data()
    assert up.tolist() == [np.median([values[:budget].min() for values in seen]) for budget in across]
    assert study.budgets([100, 600])["100"] == [np.median([values[:100].min() for values in seen])]


def test_a_thinned_curve_is_exact_where_it_answers_at_all(monkeypatch):
    monkeypatch.setattr(running, "ROOM", 0)
    monkeypatch.setattr(running, "LEAST_ROOM", 10)
    study, seen = logged(annealing=sg.simulated_annealing)
    assert study.at(430).runs()["value"] == [values[:430].min() for values in seen]
    with pytest.raises(ValueError, match="two significant digits"):
        study.at(431)


def test_the_share_of_targets_is_cocos_count():
    study, seen = logged()
    reached = [[values[:budget].min() <= gap for values in seen for gap in (10, 1, 0.1)] for budget in (50, 600)]
    assert study.targets([50, 600], precisions=[10, 1, 0.1]).rows == [["GA", *np.mean(reached, axis=1).round(3)]]
    assert 0 < study.targets([20])["20"][0] < study.targets([600])["600"][0] == 1


def test_the_lab_report_is_the_mean_of_the_runs():
    problem, algorithm = sg.problems.onemax(16), sg.GA(20, sg.Tournament())
    results = [problem.solve(algorithm=algorithm, generations=25, seed=seed) for seed in range(5)]
    figure, table = sg.compare(problem, {"GA": algorithm}, 5, generations=25).lab_report()
    for axes in (figure.axes[0], sg.plots.convergence(results)):
        assert [line.get_label() for line in axes.lines] == ["best", "mean", "worst"] and len(axes.collections) == 3
        for line in axes.lines:
            assert line.get_ydata() == pytest.approx(
                np.mean([each.history[line.get_label()] for each in results], axis=0)
            )
    assert table["generation of success"] == [np.mean([each.generation for each in results if each.value == 16])]
    assert table["deviation"] == pytest.approx([np.std([each.value for each in results], ddof=1)])
    assert len(sg.plots.convergence({"one": results[0], "rest": results[1:]}, against="evaluations").lines) == 2


def test_infeasible_runs_are_ranked_by_violation():
    problem = sg.Problem("far", sum, sg.Bits(80), constraints=[sg.Constraint(sum, lower=99)])
    study = sg.compare(problem, {"random": sg.random_search, "climbing": sg.hill_climbing}, 6, max_evaluations=400)
    assert study.tests()["better"] == ["climbing"] and "median violation" in study.findings()["far"]
    assert (
        study.at(1).summary()["violation"][0]
        > study.at(100).summary()["violation"][0]
        > study.summary()["violation"][0]
    )


def test_friedman_and_nemenyi_give_demsars_figures():
    """The ranks of four variants of C4.5 on 14 data sets, from table 6 of Demsar (2006)."""
    places = np.array([
        [4, 3, 2, 1], [1, 2, 3, 4], [4, 1, 2, 3], [4, 1, 3, 2], [4, 2, 3, 1], [1, 2.5, 4, 2.5], [3, 2, 4, 1],
        [2.5, 2.5, 4, 1], [4, 3, 2, 1], [2.5] * 4, [4, 2.5, 1, 2.5], [3, 2, 4, 1], [4, 1, 2, 3], [3, 1, 4, 2],
    ])  # fmt: skip
    mean_ranks, p, difference = statistics.friedman(-places)
    assert mean_ranks.round(3).tolist() == [3.143, 2.0, 2.893, 1.964] and round(difference, 2) == 1.25
    ties = 1 - (3 * 6 + 60) / (14 * 60)  # He leaves out this correction, which SciPy makes.
    assert stats.chi2.isf(p, 3) * ties == pytest.approx(9.28, abs=0.01)


def test_hypervolume_nears_that_of_zdt1s_front_and_is_known_at_earlier_budgets():
    """From (1.1, 1.1), the front f2 = 1 - sqrt(f1) dominates 1.21 - 1/3."""
    pytest.importorskip("moocore")
    problem = sg.Problem("front", sg.Pareto(lambda x: (x, 1 - x**0.5)), sg.Real(0, 1, bits=9))
    whole, short = (
        sg.compare(problem, {"random": sg.random_search}, 1, max_evaluations=budget) for budget in (5000, 200)
    )
    assert whole.records[0].value == pytest.approx(1.21 - 1 / 3, abs=2e-3)
    assert np.array_equal(whole.at(200).records[0].front, short.records[0].front)
    assert whole.at(20).records[0].value < whole.at(200).records[0].value < whole.records[0].value


def test_an_outside_optimiser_is_counted_and_stopped_by_our_meter(tmp_path):
    def simplex(problem):
        optimize.minimize(problem.cost, [1, 2, 3, 4], method="Nelder-Mead", options={"xatol": 0, "fatol": 0})

    study, (seen,) = logged(150, 1, simplex=sg.Outside(simplex))
    direct = Counted(lambda x: float(np.clip(x, -5, 5) @ np.clip(x, -5, 5)))
    optimize.minimize(direct, [1, 2, 3, 4], method="Nelder-Mead")
    assert len(seen) == 150 and seen[:40] == pytest.approx(direct.values[:40]) and study.records[0].value == seen.min()


def test_cost_and_constraints_at_one_point_are_one_evaluation(tmp_path):
    def probe(problem):
        assert problem.cost([[1, 7.6], [2, 99]]).tolist() == [-9, -11]
        assert problem.constraints([1, 7.6]).tolist() == [-1] and problem.integers.tolist() == [False, True]

    space = {"x": sg.Real(0, 4, bits=3), "n": sg.Integer(0, 9)}
    problem = sg.Problem(
        "sum", lambda x, n: round(x + n, 9), space, "maximize", [sg.Constraint(lambda x, n: round(x + n, 9), upper=10)]
    )
    for _ in ("run", "read back"):
        study = sg.compare(problem, {"probe": sg.Outside(probe), "GA": sg.GA(2)}, 1, max_evaluations=9, folder=tmp_path)
        record = study.records[0]
        assert (record.error, record.evaluations, record.value, record.stop_reason) == ("", 2, 9, "returned")


def test_an_outside_optimiser_pays_for_each_repeated_question():
    def probe(problem):
        for ask in (problem.constraints, problem.cost, problem.cost, problem.constraints, problem.constraints):
            ask([1.2, 4.2])

    assert sg.compare(sg.problems.g08(), {"probe": sg.Outside(probe)}, 1, max_evaluations=9).records[0].evaluations == 3


def test_steepest_ascent_takes_the_best_flip_and_starts_again_at_a_peak():
    space, weights = sg.Bits(6), np.array([1, 32, 2, 16, 4, 8])
    generations = sg.evolve(
        lambda bits: bits @ weights,
        space,
        algorithm=sg.steepest_ascent(space),
        initial=["000000"],
        generations=7,
        seed=1,
    )
    *climb, restarted = [each.population.objective[0] for each in generations]
    assert climb == [0, 32, 48, 56, 60, 62, 63] and restarted < 63


def test_annealing_leaves_local_optima_that_hold_a_climber():
    configurations = {"annealing": sg.simulated_annealing, "climbing": sg.hill_climbing}
    study = sg.compare(sg.problems.nk_landscape(40, 3), configurations, 10, max_evaluations=2500)
    assert study.summary()["configuration"][0] == "annealing"
    space = sg.Bits(40)
    walk = [
        each.population.objective[0]
        for each in sg.evolve(sum, space, algorithm=sg.simulated_annealing(space, 900), max_evaluations=900, seed=1)
    ]
    assert (np.diff(walk[:200]) < 0).sum() > 5 and (np.diff(walk[800:]) >= 0).all()


def test_findings_say_who_won_and_when_nobody_can(tmp_path):
    problems = [sg.problems.onemax(30), sg.Problem("broken", lambda x: 1 / 0, sg.Bits(3))]
    configurations = {
        "random": sg.random_search,
        "\u767b\u5c71": sg.hill_climbing,
        "blind": sg.GA(selection=sg.Everyone()),
    }
    few, enough = (sg.compare(problems, configurations, seeds, max_evaluations=300) for seeds in (4, 5))
    assert "4 seeds are too few" in few.findings()["onemax"] and "at least 5" in few.findings()["onemax"]
    assert (
        enough.findings()["onemax"].startswith('Larger is better. "\u767b\u5c71" leads')
        and "all 2 others" in enough.findings()["onemax"]
    )
    assert enough.findings()["broken"].startswith("Every run crashed") and enough.summary()["crashed"][3:] == [5, 5, 5]
    enough.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.index("leads") < page.index("<table") and "-inf" not in page and "plot for broken" not in page


def test_a_leader_among_equals_is_seldom_declared():
    problem = sg.problems.onemax(200)
    configurations = {str(number): {"algorithm": sg.GA(number)} for number in range(10, 18)}
    rng, declared = np.random.default_rng(0), 0
    study = sg.compare(problem, configurations, 10, generations=0)
    for _ in range(100):
        for record in study.records:
            record.value = rng.normal()
        declared += set(study.at(10**6).tests()["better"]) != {"not shown"}
    assert declared <= 8
