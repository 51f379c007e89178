"""`simplega course`, the first cell of its notebooks, and marking by nbgrader."""

import importlib.util
import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from types import SimpleNamespace

import pytest

from simplega import lab
from simplega.cli import main

FIRST, WHEEL = "lab_1_by_hand.ipynb", "simplega-0.1.0-py3-none-any.whl"
URL = "git+https://example.org/course/simplega.git"


def course(folder, *options):
    return main(["course", str(folder), *map(str, options)])


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def wheel_in(folder, member="simplega/lab/course/notebooks.py"):
    with zipfile.ZipFile(folder / WHEEL, "w") as archive:
        archive.writestr(member, "")
    return folder / WHEEL


@pytest.fixture
def installed_by(monkeypatch):
    """What a folder's first cell asks pip for. No pip runs."""

    def run(folder, missing=True):
        asked = []
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            patch.setattr(
                subprocess, "run", lambda command, **_: asked.append(command) or SimpleNamespace(returncode=0)
            )
            if missing:
                patch.setattr(importlib.util, "find_spec", lambda _: None)
            exec("".join(read(folder / FIRST)["cells"][0]["source"]), {})
        assert all(command[:-1] == [sys.executable, "-m", "pip", "install"] for command in asked)
        return [command[-1] for command in asked]

    return run


@pytest.mark.parametrize(
    "named, source",
    [
        (URL + "@v1", URL + "@v1"),
        (URL.removeprefix("git+"), URL),
        ("git@example.org:course/simplega.git", "git+ssh://git@example.org/course/simplega.git"),
        (f"https://example.org/it's/{WHEEL}?a={{b}}", f"https://example.org/it's/{WHEEL}?a={{b}}"),
    ],
)
def test_the_first_cell_installs_from_the_url_only_if_it_must(tmp_path, installed_by, named, source):
    assert course(tmp_path, "--install-from", named) == 0
    assert len(list(tmp_path.iterdir())) == 7
    assert installed_by(tmp_path) == [source]
    assert installed_by(tmp_path, missing=False) == []


def test_a_wheel_goes_beside_the_notebooks(tmp_path, installed_by):
    wheel, folder = wheel_in(tmp_path), tmp_path / "new" / "labs"
    assert course(folder, "--install-from", wheel) == course(folder, "--install-from", folder / WHEEL) == 0
    assert (folder / WHEEL).read_bytes() == wheel.read_bytes()
    assert installed_by(folder) == [WHEEL]
    (folder / WHEEL).unlink()
    with pytest.raises(RuntimeError, match="upload it"):
        installed_by(folder)


def test_with_no_source_students_are_told_to_ask(tmp_path, installed_by, capsys):
    course(tmp_path)
    assert "--install-from" in capsys.readouterr().err
    with pytest.raises(RuntimeError, match="Ask your lecturer"):
        installed_by(tmp_path)


def test_a_source_that_is_not_ours_is_refused_before_anything_is_written(tmp_path, capsys):
    strangers = wheel_in(tmp_path, "simplega/__init__.py")
    for source in ("simplega", "simplega==0.1.0", tmp_path, tmp_path / "absent" / WHEEL, strangers):
        assert course(tmp_path / "labs", "--install-from", source) == 2
    assert "unrelated" in capsys.readouterr().err and not (tmp_path / "labs").exists()


@pytest.mark.parametrize("change", [lambda text: text.replace("picks = ...", "picks = [1]"), lambda _: "[]", str.upper])
def test_a_changed_notebook_is_left_alone(tmp_path, capsys, change):
    course(tmp_path)
    work = change((tmp_path / FIRST).read_text(encoding="utf-8"))
    (tmp_path / FIRST).write_text(work, encoding="utf-8")
    assert course(tmp_path, "--install-from", URL) == 2
    assert f"{FIRST}. For fresh copies, move or rename" in capsys.readouterr().err
    assert (tmp_path / FIRST).read_text(encoding="utf-8") == work
    assert URL in (tmp_path / "lab_6_niching.ipynb").read_text(encoding="utf-8")


@pytest.mark.parametrize("first, second", [([], ["--solutions"]), (["--solutions"], [])])
def test_the_two_copies_are_not_mixed_even_once_they_have_been_worked_on(tmp_path, capsys, first, second):
    course(tmp_path, *first)
    (tmp_path / FIRST).unlink()
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes().replace(b'"execution_count": null', b'"execution_count": 1'))
    assert course(tmp_path, *second) == 2
    assert "not mixed" in capsys.readouterr().err and not (tmp_path / FIRST).exists()


@pytest.mark.parametrize("answer", [lambda: 5, lambda: ..., lambda: 1 / 0])
def test_a_wrong_answer_fails_its_cell_only_when_it_is_graded(monkeypatch, answer):
    def cell():
        with lab.task("1"):
            lab.check_answer(answer(), lab.answer_key(4))

    cell()
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises((AssertionError, NotImplementedError, ZeroDivisionError)):
        cell()


@pytest.mark.filterwarnings("ignore:Object of type")  # From nbgrader's own use of SQLAlchemy.
def test_nbgrader_marks_a_right_and_a_wrong_submission(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # nbgrader calls alembic by name.
    api = pytest.importorskip("nbgrader.api")
    from nbgrader.converters import Autograde, GenerateAssignment
    from nbgrader.coursedir import CourseDirectory

    monkeypatch.chdir(tmp_path)
    name = "lab_3_representation.ipynb"
    course("students")
    course("source/labs", "--solutions")
    where = {"root": str(tmp_path), "assignment_id": "labs"}
    GenerateAssignment(CourseDirectory(**where)).start()
    released = [path.read_text(encoding="utf-8") for path in tmp_path.glob("release/labs/*")]
    assert len(released) == 7 and "SOLUTION" not in "".join(released)
    answers = {cell["id"]: "".join(cell["source"]) for cell in read(tmp_path / "source/labs" / name)["cells"]}
    answers = {id: text for id, text in answers.items() if id.startswith("answer")}

    def marks(student, handed_out, changes):
        notebook = read(tmp_path / handed_out / name)
        for cell in notebook["cells"]:
            cell["source"] = (answers | changes).get(cell["id"], cell["source"])
        (folder := tmp_path / "submitted" / student / "labs").mkdir(parents=True)
        (folder / name).write_text(json.dumps(notebook))
        Autograde(directory := CourseDirectory(**where, student_id=student)).start()
        with api.Gradebook(directory.db_url) as book:
            grades = book.find_submission_notebook(name.removesuffix(".ipynb"), "labs", student).grades
            return {grade.name: grade.score for grade in grades}

    noisy = answers["answer-2"].replace("    x = 0", "    __import__('warnings').warn('harmless')\n    x = 0")
    assert marks("right", "release/labs", {"answer-2": noisy}) == {"task-1": 2, "task-2": 3, "task-3": 2, "task-4": 3}
    wrong = {"answer-2": "encode = lambda x: f'{x:05b}'", "answer-3": "loser, stuck_at = 'gray', 15", "task-3": "pass"}
    assert marks("wrong", "students", wrong) == {"task-1": 2, "task-2": 0, "task-3": 0, "task-4": 0}
