import json
import os
import re
import subprocess
import sys

import pytest

from simplega.cli import main

STUDY = """
seeds = 3
max-evaluations = 200
baselines = ["random search"]

[problems.wave]
maximize = "x * sin(x)"
variables = ["x=0.0..10"]
subject_to = "x <= 5"
optimum = 1.8197

[problems.ones]
builtin = "onemax:12"

[problems.fit]
representation = "karva"
table = "table.csv"
target = "y"
genes = 2

[configurations.default]
default = true

[grid]
population_size = 10
Selection = ["roulette", "Tournament:3"]
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(
        "a,b,y\n" + "".join(f"{a},{a % 7 + 1},{3 * a / (a % 7 + 1)}\n" for a in range(1, 41))
    )

    def run(*arguments, status=0):
        assert main(arguments) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out) if "--json" in arguments else output.out

    return run


def test_the_front_door_as_a_process(tmp_path):
    command = [
        sys.executable,
        "-m",
        "simplega",
        "maximize",
        "x^2",
        "--var",
        "x=0..31",
        "--seed",
        "1",
        "--json",
        "--plot",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    answer = json.loads(done.stdout)
    assert (answer["x"], answer["value"], answer["feasible"]) == ({"x": 31}, 961, True) and answer["evaluations"] > 0
    assert (tmp_path / "convergence.png").stat().st_size > 10_000


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_progress_bar_shows_in_a_terminal_and_never_in_a_pipe():
    import pty
    import termios

    command = [
        sys.executable,
        "-c",
        "import simplega as sg; sg.maximize(sum, sg.Bits(9), generations=3, progress=True)",
    ]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    reader, writer = pty.openpty()
    getattr(termios, "tcsetwinsize", lambda *_: None)(writer, (24, 80))
    subprocess.run(command, stderr=writer, check=True, env=os.environ | {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"})
    assert b"generations" in os.read(reader, 10_000)


def test_a_progress_bar_and_a_study_leave_no_thread_and_no_start_method_behind():
    code = (
        "import multiprocessing, threading, simplega as sg; sg.maximize(sum, sg.Bits(9), generations=3, progress=True);"
        "sg.compare(sg.problems.onemax(9), {'GA': sg.GA(4)}, 2, generations=2);"
        "assert threading.active_count() == 1; multiprocessing.set_start_method('spawn')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_default_that_bred_nothing_points_to_the_textbook(capsys):
    for more, is_told in ([], True), (["--textbook"], False):
        assert main(["maximize", "x^2", "--var", "x=0..31", "--seed", "1", *more]) == 0
        assert ("add --textbook" in capsys.readouterr().err) == is_told


def test_constraints_and_kinds_of_variable(run):
    answer = run(
        "maximize",
        "-(x - 3)^2 + y*k",
        "--var",
        "x=-2*pi..2*pi",
        "--var",
        "y = 0..10",
        "--var",
        "k=1,2,0.5",
        "--subject-to",
        "x + y < 10",
        "--subject-to",
        "1 <= y <= 6",
        "--seed",
        "1",
        "--json",
    )
    assert answer["x"] == pytest.approx({"x": 3, "y": 6, "k": 2}, abs=1e-4)
    assert run("maximize", "f(x) = x", "--var", "x=0..9", "--subject-to", "x < 5", "--json")["x"] == {"x": 4}


@pytest.mark.parametrize(
    "extent, lowest, highest",
    [("0..7", 0, 7), ("0..1:0.25", 0, 1), ("0..2: STEP = 1/2", 0, 2), ("1e-9..1:log", 1e-9, 1), ("1..100:log", 1, 100)],
)
def test_the_ends_of_each_kind_of_range(run, extent, lowest, highest):
    ends = [
        run(goal, "x", "--var", f"x={extent}", "--seed", "1", "--json")["value"] for goal in ("minimize", "maximize")
    ]
    assert ends == pytest.approx([lowest, highest], rel=1e-3, abs=0)


def test_operators_by_name(run):
    options = (
        "--selection tournament:3 --crossover two-point --mutation-rate 0.02 --scaling sigma "
        "--penalty quadratic:10 --replacement steady-state:parent:if-better"
    )
    algorithm = run("solve", "g06", *options.split(), "--generations", "2", "--json")["algorithm"]
    assert all(
        part in algorithm
        for part in ("size=3", "points=2", "rate=0.02", "Sigma", "weight=10", "'parent', only_if_better=True")
    )


def test_the_help_lists_every_name_that_is_taken(run, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    with pytest.raises(SystemExit):
        main(["solve", "--help"])
    listed = set(re.findall(r"[\w-]+", capsys.readouterr().out))
    assert {"inverse-tournament", "tsp"} <= listed
    for setting in ("selection", "scaling", "crossover", "mutation", "replacement", "penalty"):
        taken = run("solve", "onemax", f"--{setting}", "?", status=2).partition("Choose from:")[2]
        assert taken and set(re.findall(r"[\w-]+", taken)) <= listed


@pytest.mark.parametrize("definition", ["def f(a, b): return a - b", "def f(x): return x[0] - x[1]"])
def test_a_function_from_a_file(run, tmp_path, definition):
    (tmp_path / "own.py").write_text(definition)
    assert run("minimize", "own.py:f", "--var", "a=0..3", "--var", "b=0..3", "--json")["value"] == -3


def test_a_failing_function_gives_its_line_and_the_best_so_far(run, tmp_path):
    (tmp_path / "own.py").write_text("def f(x):\n    return 1 / x\n")
    message = run("maximize", "own.py:f", "--var", "x=0..3", "--initial", "10", "00", status=2)
    assert "own.py, line 2: ZeroDivisionError" in message and "0.5" in message


def test_files_traces_and_resuming(run, tmp_path):
    (tmp_path / "items").write_text("3 9\n5 4\n6 5\n7 6\n")
    assert run("solve", "knapsack", "items", "--repair", "--generations", "2", "--json")["value"] == 11
    common = ["maximize", "x^2", "--var", "x=0..31", "--population-size", "4", "--seed", "1"]
    assert "1754" in run(
        *common,
        "--initial",
        "01101",
        "11000",
        "01000",
        "10011",
        "--picks",
        "1",
        "2",
        "2",
        "4",
        "--cuts",
        "4",
        "2",
        "--flips",
    )
    run(
        *common,
        "--generations",
        "2",
        "--checkpoint",
        "run",
        "--trace",
        "t.md",
        "--history",
        "h.csv",
        "--replay",
        "r.html",
    )
    assert {"t.md", "h.csv", "r.html"} <= set(os.listdir())
    assert run(*common, "--generations", "9", "--resume", "run", "--json") == run(
        *common, "--generations", "9", "--json"
    )


def test_regress_then_predict_by_name(run, tmp_path):
    answer = run(
        "regress",
        "table.csv",
        "--target",
        "Y",
        "--seed",
        "1",
        "--save",
        "model.json",
        "--plot",
        "--export",
        "latex",
        "--json",
    )
    assert (answer["formula"], answer["rows"], answer["test_r2"]) == ("3*a/b", 40, pytest.approx(1))
    (tmp_path / "new.csv").write_text("b;note;a\n2;x;1\n;y;2\n0,5;z;1\n")
    assert run("predict", "model.json", "new.csv") == "row,predicted y\n2,1.5\n3,\n4,6.0\n"
    assert "--overwrite" in run("regress", "table.csv", "--target", "y", "--save", "model.json", status=2)


def test_the_sample_model_of_format_1(run):
    from support import DATA

    assert run("predict", str(DATA / "format_1/model.json"), "table.csv").splitlines()[1] == "2,1.5"


def test_a_study_from_toml(run, tmp_path):
    (tmp_path / "plan.toml").write_text(STUDY)
    assert "Tournament(3)" in run("study", "plan.toml")
    assert len((tmp_path / "plan-results" / "runs.csv").read_text().splitlines()) == 1 + 3 * 4 * 3
    assert {"report.html", "tables.md", "tables.tex"} <= set(os.listdir("plan-results"))
    for right, wrong in (
        ("seeds", "seds"),
        ("population_size", "populaton_size"),
        ("subject_to", "subjects_to"),
        ("roulette", "rulette"),
    ):
        (tmp_path / "plan.toml").write_text(STUDY.replace(right, wrong))
        assert f"Did you mean '{right}'" in run("study", "plan.toml", status=2)


@pytest.mark.parametrize(
    "command, message",
    [
        ("maximize x^ --var x=0..3", "ends too soon"),
        ("maximize y --var x=0..3", "Unknown variable 'y'"),
        ("maximize __import__('os').getpid() --var x=0..3", "Unknown"),
        ("maximize x --var x=0-3", "x=0..31"),
        ("maximize x --var x=0,5..1,5", "point"),
        ("maximize x --var x=3..0", "at least 3"),
        ("maximize x --var x=0..3 --subject-to x+1", "needs <="),
        ("maximize x --var x=0..3 --mutation-rate 2", "from 0 to 1"),
        ("maximize x --var x=0..3 --selection tornament", "Did you mean 'tournament'"),
        ("maximize x --var x=0..3 --plot nowhere/a.png", "Cannot write"),
        ("maximize ln(-1-x) --var x=0..3", "NaN for all"),
        ("maximize absent.py:f --var x=0..3", "No such file"),
        ("solve knapsack", "path"),
        ("regress table.csv", "The columns are: a, b, y"),
        ("regress table.csv --target y --save table.csv --overwrite", "named twice"),
        ("predict table.csv table.csv", "not a simplega model"),
        ("study table.csv", "not valid TOML"),
    ],
)
def test_mistakes_get_a_message_and_no_traceback(run, command, message):
    assert message in run(*command.split(), status=2)


def test_a_trace_to_the_screen(run):
    assert "mating pool" in run("maximize", "x", "--var", "x=0..7", "--textbook", "--generations", "1", "--trace", "-")


def test_another_formula_is_not_resumed(run):
    common = ["--var", "x=0..31", "--generations", "2"]
    run("maximize", "x^2", *common, "--subject-to", "x <= 20", "--checkpoint", "run")
    for formula, relation in (("-x", "x <= 20"), ("x^2", "2x <= 20")):
        message = run("maximize", formula, *common, "--subject-to", relation, "--resume", "run", status=2)
        assert "another formula" in message


def test_whole_numbers_that_a_formula_would_round_are_refused(run):
    assert "2^53" in run("maximize", "x", "--var", f"x=0..{10**18}", status=2)
    assert "2^53" in run("maximize", "x", "--var", f"x=0..{10**10}", "--subject-to", f"x*x <= {10**18 + 1}", status=2)


@pytest.mark.parametrize(
    "option, name",
    [("--history", "h"), ("--replay", "r"), ("--trace", "t.md"), ("--trace", "t.html"), ("--plot", "p.png")],
)
def test_an_output_replaces_only_its_own_kind(run, tmp_path, option, name):
    common = ["solve", "onemax:4", "--textbook", "--generations", "1"]
    run(*common, "--checkpoint", name)
    checkpoint = (tmp_path / name).read_bytes()
    assert "--overwrite" in run(*common, option, name, status=2)
    assert (tmp_path / name).read_bytes() == checkpoint
    run(*common, option, name, "--overwrite")
    run(*common, option, name)
    assert (tmp_path / name).read_bytes() != checkpoint


def test_a_study_does_not_replace_its_own_input(run, tmp_path):
    (tmp_path / "runs.csv").write_text(table := (tmp_path / "table.csv").read_text())
    (tmp_path / "plan.toml").write_text(STUDY.replace("table.csv", "runs.csv"))
    assert "runs.csv is named twice" in run("study", "plan.toml", "--folder", ".", "--overwrite", status=2)
    assert (tmp_path / "runs.csv").read_text() == table


def test_a_study_notices_a_changed_relation_beside_a_files_function(run, tmp_path):
    (tmp_path / "own.py").write_text("def f(x): return x")
    plan = 'seeds = 2\ngenerations = 1\n[problems.p]\nmaximize = "own.py:f"\nvariables = "x=0..31"\nsubject_to = "{}"\n'
    (tmp_path / "plan.toml").write_text(plan.format("2x <= 20") + "[configurations.GA]")
    assert run("study", "plan.toml") == run("study", "plan.toml")
    (tmp_path / "plan.toml").write_text(plan.format("x <= 20") + "[configurations.GA]")
    assert "another formula" in run("study", "plan.toml", status=2)
