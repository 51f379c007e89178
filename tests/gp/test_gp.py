import numpy as np
import pytest
from support import run_on

import simplega as sg
from simplega import gp
from simplega.gp.forest import Forest

OPERATORS = [
    gp.SubtreeCrossover(),
    gp.SubtreeMutation(),
    gp.PointMutation(),
    gp.ShrinkMutation(),
    gp.HoistMutation(),
    gp.Permutation(),
    gp.Encapsulation(),
    gp.Create(),
    gp.Prune(2),
]
SCALE = sg.Primitive("scale", np.multiply, takes=(float, "unit"), returns=float)
PLAIN = sg.Trees(["+", "-", "sin", "IF"], ["x", "y", 1], (-1, 1), max_depth=6, max_size=40)
# Here a truth value has no terminal, and a "unit" is nothing but a terminal.
TYPED = sg.Trees(
    ["+", "<", "AND", "IF", SCALE], ["x", "u"], (-1, 1), returns=float, types={"u": "unit"}, max_depth=6, max_size=40
)


def assert_well_typed(program):
    wanted = [float]
    for node in program.nodes:
        kind = wanted.pop()
        if isinstance(node, sg.Primitive):
            assert node.returns in (kind, "any")
            wanted += [kind if each == "any" else each for each in reversed(node.takes)]
        else:
            assert kind == ("unit" if node == "u" else float)
    assert not wanted


def varied(operator, space, genomes, run):
    return operator.apply(genomes.copy(), operator.draw(genomes, run), space)


def leaf_depths(space, tree):
    forest = Forest([tree], space.grammar)
    return set(forest.depths[forest.arities == 0].tolist())


def test_the_three_ways_to_start(rng):
    def first(method):
        space = sg.Trees(["+", "sin"], ["x", "y"], method=method, initial_depth=(2, 5))
        return [leaf_depths(space, tree) for tree in space.random(200, rng)]

    assert all(depths == {5} for depths in first("full"))
    assert all(min(depths) >= 1 and max(depths) <= 5 for depths in first("grow")) and any(
        len(each) > 1 for each in first("grow")
    )
    assert first("ramped")[:16:2] == [{2}, {3}, {4}, {5}] * 2


@pytest.mark.parametrize("space", [PLAIN, TYPED], ids=["plain", "typed"])
@pytest.mark.parametrize("operator", OPERATORS, ids=repr)
def test_operators_keep_trees_well_formed_typed_and_within_limits(operator, space, rng):
    run, genomes, changed = run_on(space), space.random(60, rng), 0
    for _ in range(5):
        children = varied(operator, space, genomes, run)
        changed += (children != genomes).sum()
        for program in space.decode_each(children):
            assert program.depth <= 6 and program.size <= 40 and space.parse(str(program)) == program
            if space is TYPED:
                assert_well_typed(program)
        genomes = varied(
            OPERATORS[rng.integers(len(OPERATORS))], space, varied(OPERATORS[0], space, children, run), run
        )
    assert changed > 20


@pytest.mark.parametrize(
    "operator, children",
    [
        (gp.HoistMutation(), {"x - y"}),
        (gp.ShrinkMutation(), {"x - x", "y - x"}),
        (gp.Prune(1), {"x - x", "y - x"}),
        (gp.Permutation(), {"x - y - x", "y - x - x", "x - (x - y)"}),
        (gp.PointMutation(), {"x - y + x", "x + y - x", "y - y - x", "x - x - x", "x - y - y"}),
    ],
    ids=lambda each: type(each).__name__,
)
def test_all_that_an_operator_can_make(operator, children):
    space = sg.Trees(["+", "-"], ["x", "y"])
    assert (
        set(map(space.text, varied(operator, space, space.encode_each(["x - y - x"] * 200), run_on(space)))) == children
    )


def test_crossover_exchanges_subtrees_and_prefers_functions():
    space = sg.Trees(["+", "*"], ["x", "y"])
    children = [
        *map(
            space.text, varied(gp.SubtreeCrossover(), space, space.encode_each(["x + x", "y*y"] * 3000), run_on(space))
        )
    ]
    assert all(
        sorted(set("+*") & set(a + b)) == ["*", "+"] and (a + b).count("x") == 2
        for a, b in zip(children[::2], children[1::2])
    )
    assert children[::2].count("y*y") / 3000 == pytest.approx(0.81, abs=0.04)


def test_a_capsule_is_never_split():
    space = sg.Trees(["+", "*", "sin"], ["x", "y"])
    run = run_on(space)
    sealed = varied(gp.Encapsulation(), space, space.encode_each(["sin(x*y)"] * 200), run)
    assert set(map(space.text, varied(gp.SubtreeCrossover(0.5), space, sealed, run))) == {
        "sin(x*y)",
        "x*y",
        "sin(sin(x*y))",
    }
    assert set(map(space.text, varied(gp.Permutation(), space, sealed, run))) == {"sin(x*y)"}


def test_decimation_keeps_the_fittest_of_a_crowd():
    algorithm = sg.GA(20, improver=sg.Decimation(10))
    result = sg.maximize(lambda program: program(x=1, y=2), PLAIN, algorithm=algorithm, generations=1, keep=20, seed=1)
    assert result.evaluations == 40 + 180 and len(result.population) == 20
    assert result.population.objective.min() >= result.top[-1].value - 1


def test_an_impossible_grammar_is_refused():
    with pytest.raises(ValueError, match="No tree"):
        sg.Trees(["AND"], ["x"], returns=bool)
    with pytest.raises(ValueError, match="where a bool is needed"):
        TYPED.encode_each(["IF(x, x, x)"])


@pytest.mark.parametrize(
    "algorithm",
    [
        None,
        sg.GA(),
        sg.GA(
            200, mutation=sg.Chance(gp.SubtreeMutation(), 0.2), replacement=sg.SteadyState("tournament", children=10)
        ),
    ],
    ids=repr,
)
def test_table_2_1_is_solved_on_most_seeds(algorithm):
    cases = sg.Cases([[4, 10], [5, 7], [6, 3], [7, 9]], [116, 74, 45, 130])
    trees = sg.Trees(["+", "-", "*"], ["x", "y"], initial_depth=(1, 3))
    results = [
        sg.minimize(cases.error(), trees, algorithm=algorithm, max_evaluations=5000, seed=seed) for seed in range(7)
    ]
    solved = [result.x for result in results if result.stop_reason == "target"]
    assert len(solved) >= 4 and all(cases.hits()(program) == 4 for program in solved)


def test_own_primitives_and_own_operators():
    hypotenuse = sg.Primitive("hypot", np.hypot, 2)
    space, cases = (
        sg.Trees([hypotenuse, "+"], ["a", "b"], initial_depth=(1, 2)),
        sg.Cases([[3, 4], [5, 12]], [10, 26]),
    )
    doubled = sg.Chance(lambda program, rng: f"({program}) + ({program})" if program.size < 9 else program, 0.5)
    result = sg.minimize(
        cases.error(), space, algorithm=sg.GA(10, variation=doubled), initial=["hypot(a, b)"] * 10, seed=1
    )
    assert str(result.x) == "hypot(a, b) + hypot(a, b)"
