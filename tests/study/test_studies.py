import json
import subprocess
import sys
import time

import numpy as np
import pytest
from support import Counted, regression_cases

import simplega as sg
from simplega.study import statistics
from simplega.study.baselines import BASELINES

stats = pytest.importorskip("scipy.stats")
GRID = sg.grid(sg.GA(20), selection=[sg.Roulette(), sg.Tournament(3)], elitism=[0, 1])


@pytest.fixture(scope="module")
def study():
    return sg.compare(sg.problems.onemax(24), GRID | {"<b>$random</b>": sg.random_search}, 12, max_evaluations=600)


def test_a_study_is_its_runs(study):
    runs = study.to_pandas()
    assert len(runs) == 60 and (runs.evaluations == 600).all()
    alone = sg.problems.onemax(24).solve(algorithm=sg.GA(20, sg.Tournament(3), elitism=1), max_evaluations=600, seed=7)
    row = runs.query("selection == 'Tournament(3)' and elitism == '1' and seed == 7").iloc[0]
    assert (row.chromosome, row.evaluations_to_target) == (alone.bits, alone.top[0].evaluation)
    summary, groups = study.summary(), runs.groupby("configuration").value
    names = summary["configuration"]
    assert summary["median"] == groups.median()[names].tolist() == sorted(summary["median"], reverse=True)
    assert summary["Q1"] == groups.quantile(0.25)[names].tolist()
    assert summary["missed"] == groups.agg(lambda values: (values < 24).sum())[names].tolist()
    assert summary["expected cost"][-1] == np.inf and "feasible" not in summary.header


def test_the_tests_are_scipys_with_holms_correction(study):
    values = {name: [record.value for record in records] for name, records in study.groups["onemax"].items()}
    for tests, count in ((study.tests(), 4), (study.tests(all_pairs=True), 10)):
        assert len(tests.rows) == count and tests["better"][3] == study.summary()["configuration"][0]
        for _, first, second, p, _, effect, _ in tests.rows[2:4]:
            assert p == pytest.approx(
                stats.mannwhitneyu(values[first], values[second]).pvalue, rel=0.25, abs=1e-3
            )  # There are ties.
            assert effect == pytest.approx(
                np.mean([(a > b) + (a == b) / 2 for a in values[first] for b in values[second]]), abs=1e-3
            )
        assert min(tests["corrected p"]) == pytest.approx(count * min(tests["p"]), rel=1e-2)


def test_wilsons_interval():
    assert statistics.rate_with_interval(81, 263) == "0.31 (0.26 to 0.37)"  # Newcombe (1998): 0.2553 to 0.3662.


def test_the_report_is_one_file_and_names_stay_text(study, tmp_path):
    study.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert page.count('src="data:image/svg') == 5 and "http" not in page and "<b>" not in page
    assert "&lt;b&gt;$random" in page and np.__version__ in page
    assert (
        r"\<b\>\$random" in study.summary().to_markdown()
        and r"\textless{}b\textgreater{}\$random" in study.summary().to_latex()
    )


def test_every_representation_with_the_baselines():
    error = regression_cases().error()
    problems = [
        sg.Problem("trees", error, sg.Trees(["+", "*"], ["a", "b"])),
        sg.Problem("karva", error, sg.Karva("+*", "ab")),
        sg.problems.g06(),
    ]
    problems += [
        sg.problems.queens(6),
        sg.problems.onemax(9),
        sg.Problem("mixed", lambda n, c: n, {"n": sg.Integer(0, 999), "c": sg.Choice("abc")}),
    ]
    study = sg.compare(problems, {"default": None, **BASELINES}, 2, max_evaluations=40)
    assert len(study.records) == 60 and not study.errors().rows
    assert study.contests["g06"].median("random_search") == "infeasible"  # That is not hidden.
    assert "\n'" not in study.runs().to_csv() and ",'+" in study.runs().to_csv().replace(",'*", ",'+")


def test_one_failure_does_not_sink_the_rest_and_only_it_is_done_again(tmp_path):
    def flaky(x):
        if len(objective.arguments) == 25:
            raise RuntimeError("licence server down")
        return x

    objective = Counted(flaky)
    arguments = (sg.Problem("line", objective, sg.Integer(0, 99)), {"GA": sg.GA(10)}, 4)
    assert sg.compare(*arguments, generations=1, folder=tmp_path).errors().rows == [
        ["line", "GA", 1, "RuntimeError: licence server down"]
    ]
    calls = len(objective.arguments) + 20  # A few more check that the function is the same.
    assert (
        not sg.compare(*arguments, generations=1, folder=tmp_path).errors().rows
        and 1 <= len(objective.arguments) - calls <= 7
    )
    with pytest.raises(ValueError, match="other settings"):
        sg.compare(*arguments, generations=2, folder=tmp_path)


def test_a_killed_study_does_only_what_is_missing(tmp_path):
    code = (
        "import sys, simplega as sg; sg.compare(sg.problems.onemax(), "
        "{'GA': sg.GA()}, 60, generations=100, folder=sys.argv[1])"
    )
    process, journal = subprocess.Popen([sys.executable, "-c", code, tmp_path]), tmp_path / "runs.jsonl"
    while process.poll() is None and (not journal.exists() or journal.read_text().count("\n") < 3):
        time.sleep(0.005)
    process.kill()
    process.wait()
    kept = journal.read_text()
    journal.write_text(kept + '{"version": 1, "prob')
    study = sg.compare(sg.problems.onemax(), {"GA": sg.GA()}, 60, generations=100, folder=tmp_path)
    assert journal.read_text().startswith(kept) and [
        json.loads(line)["seed"] for line in journal.read_text().splitlines()
    ] == [*range(60)]
    assert study.records[0].value == sg.problems.onemax().solve(algorithm=sg.GA(), generations=100, seed=0).value


def test_mistakes_are_refused_before_any_run():
    problem = sg.Problem("never", pytest.fail, sg.Bits(3))
    with pytest.raises(ValueError, match="fewer points"):
        sg.compare(problem, {"fine": sg.GA(), "bad": sg.GA(crossover=sg.NPoint(5))})
    with pytest.raises(ValueError, match="max_evaluations"):
        sg.compare(problem, {"climbing": sg.hill_climbing}, generations=10)
    with pytest.raises(ValueError, match="Did you mean 'selection'"):
        sg.grid(selektion=[sg.Rank()])


def test_a_folder_never_returns_another_problems_runs(tmp_path):
    x, trees = np.arange(1.0, 9), sg.Trees(["+", "*"], ["x"])
    pairs = [
        [sg.Problem("table", sg.Cases(x, y).error(), trees) for y in (x * x, np.sin(x))],
        [sg.problems.trap(70, block) for block in (2, 10)],
        [
            sg.Problem("own", lambda bits, weight=weight: weight * bits.sum(), sg.Bits(9), "maximize")
            for weight in (1, 2)
        ],
    ]
    for first, second in pairs:
        study = sg.compare(first, {"GA": sg.GA(10)}, 2, generations=2, folder=tmp_path)
        kept = (tmp_path / "runs.jsonl").read_text()
        with pytest.raises(ValueError, match="another .* new folder"):
            sg.compare(second, {"GA": sg.GA(10)}, 2, generations=2, folder=tmp_path)
        assert sg.compare(first, {"GA": sg.GA(10)}, 2, generations=2, folder=tmp_path).records == study.records
        assert (tmp_path / "runs.jsonl").read_text() == kept


def against_random_search(objective, direction, **problem):
    problem = sg.Problem("bits", objective, sg.Bits(40), direction, **problem)
    return sg.compare(problem, {"random": sg.random_search, "default": None}, 6, max_evaluations=1500)


def test_each_objectives_own_direction_counts():
    ones = sg.Lexicographic(sum, lambda bits: bits[0], directions=["maximize", "minimize"])
    study = against_random_search(ones, "minimize", optimum=40)
    assert (study.tests()["better"], study.summary()["missed"]) == (["default"], [0, 6])


def test_later_objectives_break_ties():
    assert against_random_search(sg.Lexicographic(lambda bits: 0, sum), "maximize").tests()["better"] == ["default"]


def test_a_pareto_problem_is_judged_by_its_whole_front(tmp_path):
    pytest.importorskip("moocore")
    study = against_random_search(sg.Pareto(lambda bits: bits[0], lambda bits: bits[1:].sum() - bits[0]), "minimize")
    assert study.tests()["better"] == ["default"]
    assert "hypervolume" in study.summary().note
    study.report(tmp_path / "report.html")
    # By hand: the front is (0, 1) and (1, 0), and the reference point (1.1, 1.1).
    corners = sg.Problem("corners", sg.Pareto(abs, lambda x: 1 - x), sg.Integer(0, 1))
    for _ in ("run", "read back"):
        study = sg.compare(corners, {"GA": sg.GA()}, 1, generations=1, folder=tmp_path)
        assert study.summary()["median"] == pytest.approx([2 * 1.1 * 0.1 - 0.1**2])


def test_a_noisy_problem_is_judged_by_its_true_value():
    problem = sg.problems.dejong_f4()
    study = sg.compare(problem, {"default": None}, 3, max_evaluations=20_000)
    answers = [sg.Chromosome(problem.space).decode(record.chromosome) for record in study.records]
    assert study.runs()["value"] == pytest.approx([x**4 @ np.arange(1, 31) for x in answers])
    assert study.summary()["missed"] == [3]


@pytest.mark.parametrize(
    "first, second, p",
    [
        ([1, 1, 1], [0, 0, 0], 2 / 20),
        ([2], [1], 1),
        ([2, 2], [1, 1], 2 / 6),
        ([1] * 10, [1] * 6 + [0] * 4, stats.fisher_exact([[10, 0], [6, 4]]).pvalue),
    ],
)
def test_tied_runs_get_the_exact_p(first, second, p):
    assert statistics.rank_test(np.array(first), np.array(second))[0] == pytest.approx(p, rel=0.1)
