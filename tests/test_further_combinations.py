"""Niching, hooks, tuning and simulators, with each space and the other parts: a true run, or a refusal before it."""

import itertools

import numpy as np
import pytest
from support import assert_same_run
from test_combinations import CASES, PARTS, SPACES

import simplega as sg

ALL_SPACES = SPACES | {"order": (sg.Permutation(7), lambda x: float(np.sin(x @ np.arange(7) ** 2)), lambda x: x[0] + 3)}
SETTINGS = {
    "sharing": {"scaling": sg.Sharing(2)},
    "crowding": {"replacement": sg.Crowding()},
    "ceiling": {"scaling": sg.Ceiling()},
    "reciprocal": {"scaling": sg.Reciprocal()},
    "parsimony": {"scaling": sg.Parsimony()},
    "relative fitness": {"fitness": lambda population: [population.bits.count(each) for each in population.bits]},
    "schedule": {"mutation": sg.Schedule(lambda generation: sg.Chance(sg.Reproduction(), 1 / (1 + generation)))},
    "nudge": {"mutation": sg.NudgeConstant()},
    "fitting": {"improver": sg.FitConstants(CASES)},
    "annealing": {"improver": sg.Annealing()},
}
#: For each setting that does not work everywhere, the spaces on which it does.
WORKS_ON = {
    "sharing": {"bits", "numbers", "order", "karva"},
    "crowding": {"bits", "numbers", "order", "karva"},
    "parsimony": {"trees", "karva"},
    "nudge": {"trees", "karva"},
    "fitting": {"trees", "karva"},
    "annealing": {"bits", "numbers", "order"},
}
WAYS = ["plain", "replayed", "islands", "caught", "cheap", "named outputs", "cached", "pareto"]


#: Of all combinations, this share is run, which keeps the suite short.
SHARE = 0.4


def combinations():
    rng = np.random.default_rng(2027)
    for space, setting, way in itertools.product(ALL_SPACES, SETTINGS, WAYS):
        if space in WORKS_ON.get(setting, ALL_SPACES):
            others = {part: PARTS[part][rng.integers(len(PARTS[part]))] for part in ("selection", "replacement")}
            if rng.random() < SHARE:
                yield space, setting, way, others


@pytest.mark.parametrize("name, setting", [(a, b) for a in ALL_SPACES for b in WORKS_ON if a not in WORKS_ON[b]])
def test_a_part_refuses_a_space_that_it_cannot_work_on(name, setting):
    space, function, _ = ALL_SPACES[name]
    with pytest.raises(ValueError, match="does not work|distance|needs Trees"):
        sg.evolve(function, space, "minimize", algorithm=sg.GA(6, **SETTINGS[setting]))


@pytest.mark.parametrize("name, setting, way, others", list(combinations()))
def test_the_answer_is_the_best_call_and_a_resumed_run_is_the_same(name, setting, way, others, tmp_path):
    space, function, measure = ALL_SPACES[name]
    calls = []

    def objective(x):
        if way == "caught" and measure(x) % 3 == 0:
            raise ArithmeticError
        calls.append((max(measure(x) - 6, 0), function(x)))
        return {"objective": calls[-1][1], "size": measure(x)} if way == "named outputs" else calls[-1][1]

    algorithm = sg.GA(8, elitism=0, **({} if setting == "crowding" else others) | SETTINGS[setting])
    options = {
        "algorithm": sg.Islands(algorithm, 2, every=2) if way == "islands" else algorithm,
        "constraints": sg.Constraint("size" if way == "named outputs" else measure, upper=6, cheap=way == "cheap"),
        "catch": ArithmeticError if way == "caught" else None,
        "cache": way == "cached",
        "generations": 8,
        "max_evaluations": 150,
        "seed": 3,
    }
    goal = sg.Pareto(objective, measure) if way == "pareto" else objective
    watchers = [sg.lab.Replay(tmp_path / "run.html")] * (way == "replayed")
    whole = sg.minimize(goal, space, watch=watchers, **options)
    if calls:  # A cheap constraint may let none through.
        assert (whole.violation, np.ravel(whole.value)[0]) == min(each for each in calls if each[1] == each[1])
    sg.minimize(goal, space, checkpoint=tmp_path / "run", **options | {"generations": 3})
    assert_same_run(sg.minimize(goal, space, resume=tmp_path / "run", **options), whole)
