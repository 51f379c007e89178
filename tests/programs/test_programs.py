import math
import pickle

import numpy as np
import pytest

import simplega as sg
from simplega.programs.primitives import BUILT_IN

NAIVE = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "neg": lambda a: -a,
    "sin": math.sin,
    "cos": math.cos,
    "pdiv": lambda a, b: 1.0 if abs(b) <= 1e-12 else a / b,
    "plog": lambda a: 0.0 if abs(a) <= 1e-12 else math.log(abs(a)),
    "psqrt": lambda a: abs(a) ** 0.5,
    "<": lambda a, b: a < b,
    ">=": lambda a, b: a >= b,
    "IF": lambda test, a, b: a if test > 0 else b,
    "AND": lambda a, b: a > 0 and b > 0,
    "OR": lambda a, b: a > 0 or b > 0,
    "NOT": lambda a: a <= 0,
    "XOR": lambda a, b: (a > 0) != (b > 0),
    "NAND": lambda a, b: not (a > 0 and b > 0),
    "NOR": lambda a, b: not (a > 0 or b > 0),
    "max": max,
}
SMOOTH = ["+", "-", "*", "/", "neg", "sin", "cos", "ln", "sqrt", "max"]
LOGIC = ["AND", "OR", "NOT", "XOR", "NAND", "NOR", "IF"]


def nested(nodes):
    node = next(nodes)
    return (node, *(nested(nodes) for _ in range(getattr(node, "arity", 0))))


def naive(tree, values):
    """A recursive evaluator that shares nothing with the library's."""
    node, *children = tree
    if not children:
        return values.get(node, 0.0) if isinstance(node, str) else node
    if node.name == "loop":
        outside = values | {"acc": 0.0, "i": 0.0}
        total = naive(children[1], outside)
        for turn in range(1, 1 + int(min(max(naive(children[0], outside), 0), 10))):
            total = naive(children[2], values | {"acc": total, "i": float(turn)})
        return total
    return float(NAIVE[node.name](*(naive(child, values) for child in children)))


def naive_outputs(program, X):
    tree = nested(iter(program.nodes))
    return np.array([naive(tree, dict(zip(program.names, row))) for row in X.tolist()])


def table(rows, rng):
    X = rng.uniform(-3, 3, (rows, 2))
    X[:4] = [[0, 0], [0, 1], [2, 0], [2, 2]]
    return X


def random_programs(functions, count, rng, names=("x", "y"), depth=4):
    trees = sg.Trees(functions, [*names, 0, 2], constants=(-2, 2), initial_depth=(1, depth))
    return trees.decode_all(trees.random(count, rng))


@pytest.mark.parametrize("rows", [5, 100, 1600, 2400, 20_000])
@pytest.mark.parametrize(
    "functions", [SMOOTH, [*LOGIC, "<", ">=", "+"], ["+", "-", "sin", "loop"]], ids=["smooth", "logic", "loop"]
)
def test_every_order_of_evaluation_agrees_with_a_naive_one(functions, rows, rng):
    programs, X = random_programs(functions, 40, rng, depth=3), table(rows, rng)
    checked = np.r_[0:5, rows - 3 : rows]
    for program, outputs in zip(programs, programs.predict(X)):
        assert outputs[checked] == pytest.approx(naive_outputs(program, X[checked]), rel=1e-7, abs=1e-7)
        np.testing.assert_allclose(outputs, program.predict(X), rtol=1e-9)


def test_values_kept_between_generations_are_the_right_ones(rng):
    X = table(2000, rng)
    error, trees = (
        sg.Cases(X, np.sin(X[:, 0] * X[:, 1]), ["x", "y"]).error(),
        sg.Trees(SMOOTH, ["x", "y"], (-1, 1), max_size=30),
    )
    for space in (trees, sg.Trees(SMOOTH, ["y", "x"], max_size=30)):
        for generation in sg.evolve(error, space, "minimize", algorithm=sg.GA(40), generations=4, seed=1):
            expected = [
                np.abs(program(x=X[:, 0], y=X[:, 1]) - error.cases.y).sum() for program in generation.population.x
            ]
            assert generation.population.objective == pytest.approx(expected)


@pytest.mark.parametrize("rows", [3, 64, 65, 5000, 100_000])
def test_logic_on_words_agrees_with_logic_on_floats(rows, rng):
    trees, X, y = (
        sg.Trees(LOGIC, ["p", "q", "r", True, False]),
        rng.integers(0, 2, (rows, 3)),
        rng.integers(0, 2, rows),
    )
    programs, cases = trees.decode_all(trees.random(20, rng)), sg.Cases(X, y)
    hits = [(program.predict(X) == y).sum() for program in programs]
    assert cases.hits()(programs).tolist() == hits and cases.error("squared")(programs).tolist() == [
        rows - each for each in hits
    ]


@pytest.mark.parametrize(
    "functions", [SMOOTH, [*LOGIC, "<", ">=", "-", "neg"], ["+", "*", "/", "loop"]], ids=["smooth", "logic", "loop"]
)
def test_every_exported_form_predicts_the_same(functions, rng):
    sympy = pytest.importorskip("sympy")
    names, X = ["lambda", "flow rate"], table(12, rng)
    for program in random_programs(functions, 40, rng, names, depth=2 if "loop" in functions else 4):
        expected, source = program.predict(X), {}
        assert sg.Program.parse(str(program), names).predict(X).tolist() == expected.tolist()
        assert sg.Program.parse_prefix(program.to_prefix(), names) == program == pickle.loads(pickle.dumps(program))
        exec(program.to_python(), source)
        assert source["program"](*X.T) == pytest.approx(expected)
        if "loop" not in functions:
            symbols, expression = [sympy.Symbol(name) for name in names], program.to_sympy()
            assert sympy.lambdify(symbols, expression, "numpy")(*X.T) + 0 * expected == pytest.approx(
                expected, abs=1e-7
            )
            assert float(expression.subs(dict(zip(symbols, X[2])))) == pytest.approx(expected[2], abs=1e-7)


@pytest.mark.parametrize("name", sorted(set(BUILT_IN) - {"loop"}))
def test_each_primitive_exports(name, rng):
    sympy, pyplot = pytest.importorskip("sympy"), pytest.importorskip("matplotlib.pyplot")
    names, X, source = ["a", "b", "c"], rng.uniform(0.1, 0.9, (6, 3)), {}
    program = sg.Program((BUILT_IN[name], *names[: BUILT_IN[name].arity]), tuple(names))
    exec(program.to_python(), source)
    assert source["program"](*X.T) == pytest.approx(program.predict(X))
    assert sympy.lambdify(sympy.symbols(names), program.to_sympy(), "numpy")(*X.T) == pytest.approx(program.predict(X))
    assert pyplot.figure().text(0, 0, f"${program.to_latex()}$").get_window_extent().width > 0


@pytest.mark.parametrize(
    "name",
    ["N", "E", "I", "S", "lambda", "flow rate", "pi", "e", "sin", "not", "np", "2x", "a`b", "step1", "x²", "acc"],
)
def test_any_name_stays_a_variable(name):
    program, source = sg.Program((BUILT_IN["*"], 0.0004, name), (name,)), {}
    assert sg.Program.parse(str(program), [name]) == sg.Program.parse_prefix(program.to_prefix(), [name]) == program
    exec(program.to_python(), source)
    assert source["program"](5) == program(5) == 0.002
    assert [symbol.name for symbol in program.to_sympy().free_symbols] == [name]


@pytest.mark.parametrize(
    "text, value",
    [
        ("x^2", 9),
        ("-x^2", -9),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("2x + 3(x - 1)", 12),
        ("(x + 1)(x - 1)", 8),
        ("x² − 1", 8),
        ("1 - 2 - 3", -4),
        ("12/x/2", 2),
        ("SIN(PI/2) * log(e)", 1),
        ("max(1, x, 2)", 3),
        ("1e1x", 30),
        ("x > 2 and not x > 4", 1),
        ("--x", 3),
        ("-2^2", -4),
        ("loop(x, 1, acc * i)", 6),
        ("loop(99, 0, acc + 1)", 10),
    ],
)
def test_formulas_as_students_type_them(text, value):
    assert sg.Program.parse(text, ["x"])(3) == pytest.approx(value)


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "empty"),
        ("x +", "ends too soon"),
        ("(x", "never closed"),
        ("x)", "pairs"),
        ("sin x", "brackets"),
        ("sinn(x)", "Did you mean 'sin'"),
        ("y", "Unknown variable"),
        ("1/2x", "ambiguous"),
        ("1,5*x", "decimals take a point"),
        ("sin(x, x)", "takes 1"),
        ("x(x + 1)", "To multiply"),
        ("__import__('os')", "Unknown"),
        ("x.real", "in place of"),
        ("1e999", "too large"),
        ("x+" * 20_000 + "x", "nodes at most"),
    ],
    ids=lambda text: text[:16],
)
def test_bad_formulas_are_explained(text, message):
    with pytest.raises(ValueError, match=message):
        sg.Program.parse(text, ["x"])


@pytest.mark.parametrize("text", ["(+ x)", "(+ (* x x x))", "+ x x x", "(+ x x", "(x)"])
def test_bad_prefix_text_is_refused(text):
    with pytest.raises(ValueError):
        sg.Program.parse_prefix(text, ["x"])


def test_two_thousand_nested_negations(tmp_path):
    program, source = sg.Program.parse("-(" * 2000 + "x" + ")" * 2000, ["x"]), {}
    assert (program.depth, program(3), sg.Cases([1, 2], [1, 2]).hits()(program)) == (2000, 3, 2)
    assert sg.Program.parse_prefix(program.to_prefix(), ["x"]) == program and program.to_latex()
    exec(program.to_python(), source)
    sg.save_model(program, tmp_path / "deep.json")
    assert source["program"](3) == 3 and sg.load_model(tmp_path / "deep.json")[0] == program
    with pytest.raises(ValueError, match="depth of 100"):
        program.to_sympy()


def test_latex_brackets_only_what_it_must():
    assert sg.Program.parse("(a + b)^2 / (a - (b - 1e-7))", ["a", "b"]).to_latex() == (
        r"\frac{{\left(a + b\right)}^{2}}{a - \left(b - 1 \cdot 10^{-7}\right)}"
    )


def test_kozas_measures_on_table_2_1():
    cases = sg.Cases([[4, 10], [5, 7], [6, 3], [7, 9]], [116, 74, 45, 130], ["x", "y"])
    right, wrong = (sg.Program.parse(text, ["y", "x"]) for text in ("x*x + y*y", "x*x + y*y + x - 4"))
    measures = [
        cases.hits(),
        cases.hits(1),
        cases.error(),
        cases.error("squared"),
        cases.standardized_fitness(cases.hits()),
        cases.adjusted_fitness(),
    ]
    assert [measure(right) for measure in measures] == [4, 4, 0, 0, 0, 1]
    assert [measure(wrong) for measure in measures] == [1, 2, 6, 14, 3, 1 / 7]


def test_cases_refuse_mistakes_before_the_run():
    cases, trees = sg.Cases([1, 2], [1, 4], ["x"]), sg.Trees(["*"], ["x"])
    with pytest.raises(ValueError, match="meant for minimize"):
        sg.maximize(cases.error(), trees)
    with pytest.raises(ValueError, match="Unknown column"):
        sg.minimize(cases.error(), sg.Trees(["*"], ["z"]))
    with pytest.raises(ValueError, match="Row 2"):
        sg.Cases([1, np.nan], [1, 2])
    with pytest.raises(ValueError, match="np.vectorize"):
        sg.Trees([sg.Primitive("biggest", max, 2)], ["x"])
