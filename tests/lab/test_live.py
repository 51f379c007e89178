"""The live lab's session and server, with no browser."""

import http.client
import json
import subprocess
import sys
from urllib.parse import urlsplit

import numpy as np
import pytest
from support import served

import simplega as sg
from simplega.cli import main
from simplega.lab.lecture.menu import MENU
from simplega.lab.lecture.plans import Own
from simplega.lab.lecture.session import Session
from simplega.lab.scenery import Painter
from simplega.lab.steps import written


class Asking(Session):
    def __call__(self, action, **details):
        return json.loads(self.answer(json.dumps({"action": action, **details})))

    def breed(self, count):
        return [self("advance", generations=1) for _ in range(count)][-1]

    def copied(self, **names):
        """The result of the code that it offers."""
        exec(self("code")["code"], names)
        return names["result"]

    def is_repeated_by_its_code(self, **names):
        population = self.copied(**names).population
        return written(population.space, population.genomes) == written(
            population.space, self.frames.latest.population.genomes
        )


@pytest.mark.parametrize("problem", [*MENU, "formula"])
def test_every_option_of_every_control_takes_effect_and_the_code_repeats_it(problem):
    ask = Asking()
    first = ask("start", settings={"problem": problem, "population": "8"})
    settings, changes = first["settings"], 0
    numbers = {
        "population": ["11", "5"],
        "crossover_rate": ["0.5"],
        "mutation_rate": ["0.3"],
        "elitism": ["2"],
        "seed": ["7"],
        "weight": ["0.5"],
    }
    for control in first["controls"]:
        is_of_the_problem = control["name"] in ("problem", "direction")
        for value in [] if is_of_the_problem else control["options"] or numbers.get(control["name"], []):
            if value != settings[control["name"]]:
                frame = ask.breed(1)["frame"]
                assert len(frame["population"]["text"]) == int(settings["population"])
                settings, changes = {**settings, control["name"]: value}, changes + 1
                assert ask("change", settings=settings)["changes"][-1][0] == frame["number"] == changes
    ask.breed(2)
    assert ask.is_repeated_by_its_code() and ask("code")["code"].count(".solve(") == changes + 1


def test_a_change_acts_on_the_population_that_is_there():
    ask = Asking()
    settings = ask("start", settings={"problem": "square", "crossover": "none", "mutation_rate": "0"})["settings"]
    before = ask.breed(1)["frame"]["population"]
    ask("change", settings={**settings, "mutation_rate": "0.5"})
    assert ask("change", settings=settings)["changes"] == []
    ask("change", settings={**settings, "mutation_rate": "1"})
    frame = ask.breed(1)["frame"]
    assert [int(x) for x in frame["population"]["x"]] == [31 - int(before["x"][pick - 1]) for pick in frame["picks"]]
    ask("change", settings={**settings, "coding": "Gray"})
    parents = ask.breed(1)["frame"]["parents"]
    assert parents["x"] == frame["population"]["x"]
    assert parents["text"] == [f"{int(x) ^ int(x) >> 1:05b}" for x in parents["x"]]


def test_the_band_is_that_of_twenty_runs():
    ask = Asking()
    ask("start", settings={"problem": "onemax", "population": "6", "seed": "5"})
    reply = ask("band", isFirst=True)
    while "band" not in reply:
        reply = ask("band", isFirst=False)
    algorithm = sg.GA(6, sg.Tournament(2), mutation=sg.BitFlip(0.03))
    runs = [sg.problems.onemax(40).solve(algorithm=algorithm, generations=50, seed=seed) for seed in range(5, 25)]
    bests = np.sort([run.history.best for run in runs], axis=0)
    assert [reply["band"][name] for name in ("low", "best", "high")] == [
        *map(list, (bests[2], np.median(bests, axis=0), bests[17]))
    ]


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ({"population": "0"}, "Population"),
        ({"population": "1000000"}, "Population"),
        ({"mutation_rate": "1.5"}, "Mutation per bit"),
        ({"mutation_rate": "nan"}, "Mutation per bit"),
        ({"seed": ""}, "Seed"),
        ({"elitism": "99"}, "elit"),
        ({"selection": "roulete"}, "roulette"),
        ({"problem": "formula", "formula": "__import__('os').getcwd()"}, ""),
        ({"problem": "formula", "formula": "mine.py:f"}, ""),
        ({"problem": "formula", "formula": "x+" * 300 + "x"}, "Formula"),
        ({"problem": "formula", "variables": "x=0..9; y=bits:100000"}, "bits"),
        ({"problem": "formula", "formula": "y"}, "y"),
    ],
    ids=lambda each: str(each)[:50],
)
def test_bad_settings_get_a_message_and_the_run_is_kept(bad, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w')\nf = abs")
    ask = Asking()
    settings = ask("start", settings={})["settings"]
    ask.breed(2)
    assert words in ask("change", settings=settings | bad)["error"] and not (tmp_path / "ran").exists()
    assert ask.breed(1)["frame"]["number"] == 3 and ask.is_repeated_by_its_code()


def test_the_users_own_problem_is_drawn_and_its_failure_is_told():
    drawn, calls = [], []

    def objective(n, colour):
        calls.append(n)
        return n / (len(calls) != 70)

    space = {"n": sg.Integer(0, 99), "colour": sg.Choice(["red", "green", "blue"])}
    ask = Asking(Own(sg.Problem("mine", objective, space, "maximize"), Painter(lambda x, axes: drawn.append(x))))
    first = ask("start", settings={})
    assert first["picture"].startswith("data:image/png") and drawn[0]["n"] == max(calls)
    ask.breed(3)
    assert "ZeroDivisionError" in ask.breed(1)["error"] and "Reset" in ask.breed(1)["error"]
    assert ask.is_repeated_by_its_code(objective=objective, space=space)


def test_the_session_needs_nothing_that_a_browser_lacks():
    script = """if True:
        import json, sys
        sys.modules.update(dict.fromkeys(["scipy", "matplotlib", "joblib", "tqdm", "cmaes", "filelock", "cloudpickle"]))
        from simplega.lab.lecture.menu import MENU
        from simplega.lab.lecture.session import Session
        for name in [*MENU, "formula"]:
            session = Session()
            for action in ("start", "advance"):
                question = {"action": action, "settings": {"problem": name}, "generations": 2}
                assert "frame" in (reply := json.loads(session.answer(json.dumps(question)))), reply
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_server_answers_only_its_own_page():
    with served("-c", "import simplega as sg; sg.lab.live(sum, sg.Bits(8), port=0, browser=False)") as address:
        own = urlsplit(address).netloc
        assert own.startswith("127.0.0.1:")

        def status(method="POST", path="/ask/1", body='{"action": "start", "settings": {}}', **headers):
            connection = http.client.HTTPConnection(own, timeout=20)
            headers = {"Content-Type": "application/json"} | {
                name.replace("_", "-"): value for name, value in headers.items()
            }
            connection.request(method, path, body if method == "POST" else None, headers)
            with connection.getresponse() as reply:
                connection.close()
                return reply.status

        assert status() == status(Origin=f"http://{own}") == status("GET", "/") == status(body="{") == 200
        assert status(Origin="https://other.example") == status(Origin="null") == status(Host="other.example") == 403
        assert status("GET", "/", Sec_Fetch_Site="cross-site") == status(Sec_Fetch_Site="same-site") == 403
        assert status(Content_Type="text/plain") == status("GET", "/../setup.cfg") == 404


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["x^2"], "--var"),
        (["x^", "--var", "x=0..9"], "ends too soon"),
        (["--runtime", "."], "--site"),
        (["--site", "new", "--runtime", "."], "pyodide.mjs"),
        (["--site", "."], "would be lost"),
        (["mine.py:f", "--var", "x=0..9", "--site", "new"], "no code of yours"),
        (["--port", "70000"], "port"),
    ],
)
def test_mistakes_on_the_command_line(arguments, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "index.html").write_text("mine")
    (tmp_path / "mine.py").write_text("def f(x): return x")
    assert main(["live", "--no-browser", *arguments]) == 2 and words in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine" and not (tmp_path / "new").exists()


def test_a_picture_that_fails_loses_no_part_of_the_curve_or_of_an_ancestry():
    failures = iter([False, True, False])
    problem = sg.Problem("mine", sum, sg.Bits(60), "maximize")
    plain, ask = Asking(Own(problem)), Asking(Own(problem, Painter(lambda x, axes: 1 / (not next(failures)))))
    for each in (plain, ask):
        each("start", settings={})
    assert "ZeroDivisionError" in ask.breed(1)["error"] and "generations=0" in ask("code")["code"]
    first, second, news = plain.breed(1)["frame"], plain.breed(1)["frame"], ask.breed(1)
    assert news["curves"]["generation"] == [1, 2]
    assert news["frame"]["line"] == [first["line"][parent - 1] for parent in second["line"]]


def test_the_code_repeats_a_noisy_problem():
    ask = Asking(Own(sg.Problem("mine", sum, sg.Bits(20), "maximize", noisy=True)))
    ask("start", settings={"elitism": "2"})
    ask.breed(3)
    assert "noisy=True" in ask("code")["code"] and ask.is_repeated_by_its_code(objective=sum, space=sg.Bits(20))


@pytest.mark.parametrize(("size", "words"), [("20", "last 4 are new"), ("10", "last 6 were dropped")])
def test_parents_that_a_new_size_adds_or_drops_are_named(size, words):
    ask = Asking()
    settings = ask("start", settings={})["settings"]
    ask.breed(1)
    ask("change", settings=settings | {"population": size})
    assert words in ask.breed(1)["frame"]["fitnessNote"] and "last" not in ask.breed(1)["frame"]["fitnessNote"]


def test_mistakes_in_python_are_raised_before_anything_is_served():
    with pytest.raises(TypeError, match="has its own"):
        sg.lab.live(sg.problems.onemax(8), direction="minimize", port=-1)
    with pytest.raises(AttributeError, match="plott"):
        sg.lab.live(sum, sg.Bits(8), draw=lambda x, axes: axes.plott(x), port=-1)
