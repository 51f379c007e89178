"""What a paper on constraints needs, against the calls that were really made."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from made_up import made_up
from scipy import stats
from support import DATA, Counted, regression_cases

import simplega as sg

pd = pytest.importorskip("pandas")


@pytest.fixture(scope="module")
def table():
    low, high = np.arange(6) - 10.0, np.arange(6) + 10.0
    problems = {
        "p_1": {"old": high, "\u03b5 & 5%": low, "mixed": high + 0.5},
        "p2": {"old": low * 1e-9, "\u03b5 & 5%": high, "mixed": [-99.0, None, None, None, None, None]},
        "p3": {"old": [1.0001] * 6, "\u03b5 & 5%": [1.0002] * 6, "mixed": [None] * 6},
    }
    return made_up(problems).paper_table("old", digits=3, caption="Costs in $ & #1", label="tab:my_costs")


def test_the_papers_table(table):
    assert table.rows == [
        ["p_1", "12.5 ± 1.87", "-7.50 ± 1.87 +", "13.0 ± 1.87 ="],
        ["p2", "-7.50e-09 ± 1.87e-09", "12.5 ± 1.87 -", "-99.0 (1/6) ="],
        ["p3", "1.00 ± 0", "1.00 ± 0 -", "infeasible (0/6) -"],
        ["+ / = / -", "control", "1 / 0 / 2", "0 / 2 / 1"],
    ]
    # One lucky run does not make the best mean, and means that print alike are both bold.
    assert [row[1:] for row in table.bold] == [[False, True, False], [True, False, False], [True, True, False]]
    assert "*-7.50 ± 1.87 +" in repr(table) and table.to_html().count("<strong>") == 4


def test_marks_follow_the_direction_and_holms_correction():
    control, better = np.arange(6.0), np.arange(6.0) + 3.5
    assert 0.05 / 4 < stats.mannwhitneyu(control, better).pvalue < 0.05
    pair = made_up({"p": {"a": control, "b": better}}, "maximize").paper_table()
    assert pair["b"][0].endswith("+") and pair.bold == [[False, False, True]] and "Larger" in pair.note
    among_five = made_up({"p": {"a": control, "b": better, **dict.fromkeys("cde", control)}}, "maximize")
    assert among_five.paper_table()["b"][0].endswith("=")


def test_a_bad_request_for_the_table_is_refused():
    study = made_up({"p": {"Deb": [1.0], "other": [2.0]}})
    assert "too few" in study.paper_table().note
    for options, cause in [({"control": "deb"}, "mean 'Deb'"), ({"digits": 0}, "digits"), ({"label": "a}b"}, "label")]:
        with pytest.raises(ValueError, match=cause):
            study.paper_table(**options)


def test_latex_has_real_minus_signs_and_text_stays_text(table):
    latex = table.to_latex()
    assert r"$-7.50{\times}10^{-9}$" in latex and "{-}7" not in latex and latex.isascii()
    assert r"\caption{Costs in \$ \& \#1}\label{tab:my_costs}" in latex and r"$\epsilon$ \& 5\%" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="this needs pdflatex, and none is on the PATH")
@pytest.mark.parametrize("packages", ["", r"\usepackage{graphicx}"])
def test_latex_compiles_and_fits_the_page(table, packages, tmp_path):
    wide = made_up({"p": {f"[method] {each}": [-1e-9 * each, 1e9] for each in range(6)}})
    suite = made_up({f"g{number}": dict.fromkeys("abcd", (-0.01, 0.03)) for number in range(24)})
    signs = suite.paper_table(caption="\u03f5 \u2264 1, x \u2208 (\u2212\u221e, \u221a2), \u03d5 \u2260 0")
    body = "\n".join(each.to_latex() for each in (table, wide.paper_table(), *wide.tables(), signs))
    source = rf"\documentclass{{article}}{packages}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert r"\newlabel{tab:my_costs}{{1}" in (tmp_path / "paper.aux").read_text()
    assert ("Overfull" in log) == (not packages) and "too large" not in log


def test_violation_feasibility_and_error_are_those_of_the_calls():
    counted = Counted(lambda bits: int(bits.sum()))
    problem = sg.Problem(
        "ones", lambda bits: -bits.sum(), sg.Bits(30), "minimize", [sg.Constraint(counted, lower=24)], -30
    )
    study = sg.compare(problem, {"GA": sg.GA(10, sg.Tournament(3))}, 5, max_evaluations=300)
    most = np.maximum.accumulate(np.reshape(counted.values, (5, 300)), axis=1)
    errors = np.median(np.where(most >= 24, 30 - most, np.inf), axis=0)
    expected = [
        (study.plot("violation"), np.median(np.maximum(24 - most, 0), axis=0)),
        (study.plot("feasibility"), (most >= 24).mean(axis=0)),
        (study.plot("convergence", error=True), np.where(errors < np.inf, errors, np.nan)),
    ]
    for axes, values in expected:
        across, up = axes.lines[0].get_data()
        assert up == pytest.approx(values[across.astype(int) - 1], nan_ok=True) and len(set(up[up >= 0])) > 2
    assert [axes.get_yscale().endswith("log") for axes, _ in expected] == [True, False, True]
    assert expected[0][0].get_ylim()[0] < 0


def test_with_no_feasible_run_convergence_shows_the_violation():
    study = sg.compare(sg.problems.g13(), {"GA": sg.GA(10)}, 3, max_evaluations=100)
    axes = study.plot("convergence", "g13")
    assert "violation" in axes.get_title()
    assert axes.lines[0].get_ydata()[-1] == pytest.approx(np.median(study.runs()["violation"]))
    assert not study.plot("feasibility", "g13").lines[0].get_ydata().any()
    assert "violation" in study.lab_report().figure.axes[0].get_ylabel()
    assert study.figures("g13") == ["violation", "feasibility"]


def test_a_figure_that_cannot_be_drawn_says_why():
    study = sg.compare(sg.Problem("free", sum, sg.Bits(5)), {"GA": sg.GA(4)}, 1, generations=1)
    with pytest.raises(ValueError, match="no constraints"):
        study.plot("violation")
    with pytest.raises(ValueError, match="optimum="):
        study.plot(error=True)


def test_the_runs_have_their_variables_and_constraints(tmp_path):
    space = {"value": sg.Real(0, 1), "n": [sg.Integer(1, 9)] * 2, "shape": sg.Choice([(1, 2), (3, 4)])}
    limit = sg.Constraint(lambda value, n, shape: n.sum(), upper=9, name="load")
    problems = [sg.problems.g08(), sg.Problem("named", lambda value, n, shape: 2 * value, space, constraints=limit)]
    configurations = {"GA": sg.GA(10), "outside": sg.Outside(lambda problem: problem.cost(problem.bounds.mean(axis=1)))}
    for _ in ("run", "read back"):
        study = sg.compare(problems, configurations, 2, max_evaluations=30, folder=tmp_path)
        runs = study.to_pandas()
        g08, named = runs[:4], runs[4:]
        assert g08["g[0]"].tolist() == pytest.approx(g08["x[0]"] ** 2 - g08["x[1]"] + 1)
        assert g08["g[1]"].tolist() == pytest.approx(1 - g08["x[0]"] + (g08["x[1]"] - 4) ** 2)
        assert (named["value"] == 2 * named["value (variable)"]).all() and set(named["shape"]) <= {(1, 2), (3, 4)}
        assert (named["load"] == named["n[0]"] + named["n[1]"]).all()
    study.to_csv(tmp_path / "runs.csv")
    assert pd.read_csv(tmp_path / "runs.csv")["x[1]"].tolist() == pytest.approx(runs["x[1]"], rel=1e-14, nan_ok=True)


def test_every_representation_has_its_answer():
    error = regression_cases().error()
    spaces = [sg.Trees(["+", "*"], ["a", "b"]), sg.Karva("+*", "ab")]
    problems = [sg.Problem(str(number), error, space) for number, space in enumerate(spaces)]
    for problem in (*problems, sg.problems.queens(5), sg.problems.onemax(3)):
        run = sg.compare(problem, {"GA": sg.GA(4)}, 1, generations=0).to_pandas().iloc[0]
        x = problem.solve(algorithm=sg.GA(4), generations=0, seed=0).x
        assert run["x"] == x if problem in problems else run.filter(like="x[").tolist() == list(x)


def test_identical_runs_are_named():
    methods = {"Deb": sg.FeasibilityRules(), "epsilon": sg.EpsilonLevels(), "ranking": sg.StochasticRanking()}
    configurations = {name: sg.GA(40, sg.Tournament(), penalty=method) for name, method in methods.items()}
    study = sg.compare([sg.problems.g24(), sg.problems.g11()], configurations, 2, generations=5)
    assert '"Deb" and "epsilon" made identical runs' in study.findings()["g24"]
    assert "identical" not in study.findings()["g11"]
    assert study.paper_table().note.endswith('"Deb" and "epsilon" made identical runs on g24.')


@pytest.mark.parametrize("folder", ["format_1", "journal_2", "format_2"])
def test_an_old_journal_shows_what_it_kept_and_says_what_it_did_not(folder, tmp_path):
    version = json.loads((DATA / folder / "runs.jsonl").read_text().splitlines()[0])["version"]
    shutil.copy(DATA / folder / "runs.jsonl", tmp_path)
    problem = sg.problems.g08()
    study = sg.compare(problem, {"textbook": sg.GA(10)}, 2, max_evaluations=300, tolerance=50, folder=tmp_path)
    runs = study.to_pandas()
    assert runs.value.tolist() == pytest.approx(problem.objective(runs[["x[0]", "x[1]"]].to_numpy()))
    assert ("g[1]" in runs) == (version > 1) and study.paper_table().rows
    if version == 3:
        assert study.plot("violation").lines and "(infeasible" in study.plot("generations").get_ylabel()
        return
    for kind in ("violation", "feasibility", "generations"):
        with pytest.raises(ValueError, match="format 1 or 2"):
            study.plot(kind)
