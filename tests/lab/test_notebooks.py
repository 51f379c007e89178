"""The labs: as the lecturer has them, as a student first opens them, and with other answers than the lecturer's."""

import functools
import io
import random
import re
from contextlib import redirect_stdout
from unittest import mock

import pytest
from answers import ANSWERS, FROM_THE_START, WORST

import simplega as sg
from simplega.lab.course.notebooks import LABS, copy_of

NUMBERS = range(1, 8)


def code_of(number, solutions=True):
    cells = copy_of(LABS[number - 1], "", solutions)["cells"]
    return {cell["id"]: "".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"}


def verdicts(cells, names):
    random.seed(1)
    with redirect_stdout(io.StringIO()) as printed:
        for cell in cells:
            exec(cell, names)
    return re.findall(r"(?m)^Task \w+: (.*)", printed.getvalue())


@functools.cache
def solved(number):
    names = {}
    return verdicts(code_of(number).values(), names), names


def verdict_on(number, *cells):
    """A lab's functions look each other up in the one namespace, so it is lent, and then put back.

    The solutions' own run has drawn each plot already.
    """
    _, names = solved(number)
    before = dict(names)
    try:
        with mock.patch.object(sg, "plots"):
            (verdict,) = verdicts(cells, names)
    finally:
        names.update(before)
    return verdict


@pytest.mark.parametrize("number", NUMBERS)
def test_the_solutions_are_right_and_every_task_has_other_answers_to_try(number):
    tasks = [name.removeprefix("task-") for name in code_of(number) if name.startswith("task-")]
    assert solved(number)[0] == ["right."] * len(tasks)
    assert dict.fromkeys(tasks, (2, 3)) == {
        task: (len(right), len(wrong)) for (lab, task), (right, wrong) in ANSWERS.items() if lab == number
    }


@pytest.mark.parametrize("number", NUMBERS)
def test_the_students_copy_gives_no_answer_away(number):
    code = code_of(number, solutions=False)
    assert "SOLUTION" not in "".join(code.values())
    needed = [cell for name, cell in code.items() if name.startswith(("install", "setup", "answer", "task"))]
    assert set(verdicts(needed, {})) == {"not answered yet."}


@pytest.mark.parametrize("number, task", ANSWERS)
def test_unusual_right_answers_pass_and_wrong_ones_do_not(number, task):
    check = code_of(number)[f"task-{task}"]
    right, wrong = ANSWERS[number, task]
    # A last task repeats checks that its right answers have passed in their own tasks.
    is_last = f"task-{task}" == list(code_of(number))[-1]
    for answer in right:
        assert verdict_on(number, answer, last_task_by_its_outcome(number) if is_last else check) == "right.", answer
    for answer in wrong:
        verdict = verdict_on(number, answer, check)
        assert verdict.startswith("not right yet. ") and "NameError" not in verdict, answer


def last_task_by_its_outcome(number):
    *_, last = code_of(number).values()
    return re.sub(r"(sg\.lab\.)?check_.*", "", last)


@pytest.mark.parametrize("number", NUMBERS)
def test_random_search_fails_the_last_task(number):
    last, count = re.subn(
        r"(?s)(yours = .*?\n)(.*)(sg\.random_search\((?:\w+|[\w.]+\(\w+\))\))",
        r"yours = \3\n\2\3",
        last_task_by_its_outcome(number),
    )
    assert count == 1
    assert re.fullmatch(r"not right yet\. (?!\w+Error).*", verdict_on(number, last))


def test_selecting_the_worst_does_not_open_the_lock():
    assert verdict_on(1, WORST, last_task_by_its_outcome(1)) == "not right yet. The lock is still shut."


@pytest.mark.parametrize("children", ["[1000, 11101, 1011, 10000]", "['1000', '11101']", "8", "None", "[[0, 1, 2]]"])
def test_children_in_no_known_form_are_told_the_forms(children):
    assert "Give a list of chromosomes" in verdict_on(1, f"children = {children}", code_of(1)["task-1"])


@pytest.mark.parametrize(
    "number, task, answer, told",
    [
        (1, "1", "children = [('01000', '11101'), (11, 16)]", "^right"),
        (1, "1", "children = '0|1000 1|1101 010|11 100|00'", "^right"),
        (1, "1", "children = '8, 29, 11, 16'", "^right"),
        (1, "2", "largest, operator = [27], 'Mutation.'", "^right"),
        (2, "1", "in_tournament = '7/16'", "^right"),
        (2, "1", "shifted = 0.253", "If you rounded"),
        (2, "1", "shifted = 0.3", "0.3. The total grows"),
        (2, "5", "mutation_rate = lambda length: None", "return missing"),
        (4, "4", "charge = lambda v: 100 + v if v else 0", "each step further out"),
        (5, "1", "child = '1 6 | 2 3 4 | 0 7 5'", "^right"),
        (5, "2a", FROM_THE_START.replace("len(mother)", "8"), "whatever its length"),
        (6, "3", "survivors = lambda m, d, a, b, f, distance: (max(a, m), max(b, d))", "The fitter of each"),
        (7, "5", "fitness = lambda a, b: 2 ** (a == b).sum()", "every row right your fitness is 0"),
        (7, "5", "fitness = lambda a, b: a == b", "one number"),
    ],
)
def test_an_answer_is_told_what_fits_it(number, task, answer, told):
    assert re.search(told, verdict_on(number, answer, code_of(number)[f"task-{task}"]))
