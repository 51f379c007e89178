"""The labs, as the lecturer has them and as a student first opens them."""

import json
import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
for_students = runpy.run_path(EXAMPLES / "solutions" / "make_labs.py")["for_students"]


def verdicts(path, capsys):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), {})
    return re.findall(r"(?m)^Task \w+: (.*)", capsys.readouterr().out)


@pytest.mark.parametrize("solution", sorted(EXAMPLES.glob("solutions/*.ipynb")), ids=lambda path: path.stem)
def test_the_solutions_are_right_and_the_students_copy_gives_none_away(solution, capsys):
    assert set(verdicts(solution, capsys)) == {"right."}
    assert (EXAMPLES / solution.name).read_text(encoding="utf-8") == for_students(solution)


def test_an_untouched_lab_runs_and_says_what_is_open(capsys):
    assert verdicts(EXAMPLES / "lab_1_by_hand.ipynb", capsys) == ["not answered yet."] * 6
