"""Programs that act, and walking a program's nodes."""

import pickle

import pytest
from support import assert_same_run

import simplega as sg

SPACE = sg.Trees.of_actions(up=0, down=0, if_low=2, both=2)


def height(program):
    steps = []
    program.run(
        up=lambda: steps.append(1),
        down=lambda: steps.append(-1),
        if_low=lambda yes, no: yes() if sum(steps) < 2 else no(),
        both=lambda first, second: (first(), second()),
    )
    return sum(steps)


def miss(program):
    return abs(height(program) - 11)


def test_a_branch_acts_only_when_it_is_called():
    assert height(SPACE.parse("both(if_low(up, down), both(if_low(up, down), if_low(up, down)))")) == 1
    assert height(SPACE.parse("down")) == -1


def test_the_deepest_tree_runs_and_a_deeper_is_refused():
    space = sg.Trees.of_actions(up=0, down=0, if_low=2, both=2, max_depth=100)
    program = space.parse("both(up, " * 100 + "up" + ")" * 100)
    assert height(program) == height(pickle.loads(pickle.dumps(program))) == 101
    with pytest.raises(ValueError, match="max_depth"):
        SPACE.parse(str(program))
    with pytest.raises(ValueError, match="max_depth"):
        sg.Trees.of_actions(up=0, both=2, max_depth=101)


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda program: program.run(up=int, both=max), "none for: down, if_low"),
        (lambda program: program.run(up=int, dwon=int), "Did you mean 'down'"),
        (lambda program: program.run(up=None, down=int, both=max, if_low=max), "up must be a function"),
        (lambda program: program(1), "no formula"),
        (lambda program: program.predict([[1, 2]]), "no formula"),
        (lambda program: program.to_python(), "no formula"),
        (lambda _: sg.minimize(sg.Cases([[1, 2]], [1], names=["up", "down"]).error(), SPACE), "no formula"),
        (lambda _: sg.Program.parse("x", ["x"]).run(x=int), "is a formula"),
        (lambda _: SPACE.parse("up + down"), "do not allow"),
        (lambda _: SPACE.parse("both(up, 1)"), "do not allow"),
        (lambda _: sg.Trees.of_actions(up=0), "one with some"),
        (lambda _: sg.Trees.of_actions(both=2), "no branches"),
        (lambda _: sg.Trees.of_actions(up=print, both=2), "up's branches"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake(SPACE.parse("up"))


def test_text_parses_back_whatever_the_names(rng):
    space = sg.Trees.of_actions(e=0, sin=0, NOT=0, self=0, cls=0, add=1, max=3, loop=2, IF=2)
    for program in space.decode_each(space.random(40, rng)):
        assert space.parse(str(program)) == space.parse_prefix(program.to_prefix()) == program


def test_it_is_drawn_saved_and_resumed(tmp_path):
    options, path = {"algorithm": sg.GA(20), "seed": 1}, tmp_path / "run.zip"
    program = sg.minimize(miss, SPACE, generations=2, checkpoint=path, **options).x
    resumed = sg.minimize(miss, SPACE, generations=4, resume=path, **options)
    assert_same_run(resumed, sg.minimize(miss, SPACE, generations=4, **options))
    sg.save_model(program, tmp_path / "model.json")
    for opened in (sg.load(path).x, sg.load_model(tmp_path / "model.json")[0]):
        assert opened == program and height(opened) == height(program)
    assert [text.get_text() for text in sg.plots.tree(SPACE.parse("both(up, down)")).texts] == ["both", "up", "down"]


def test_the_default_finds_a_program():
    assert sg.minimize(miss, SPACE, target=0, generations=10, seed=1).value == 0


def test_a_walk_needs_no_recursion():
    program = sg.Program.parse("sin(" * 3000 + "x" + ")" * 3000, ["x"])
    assert [node.label for node in program.walk()] == ["sin"] * 3000 + ["x"]
    label, (first, second) = SPACE.parse("both(up, if_low(down, up))").root
    assert (label, first, second.label) == ("both", ("up", ()), "if_low")
