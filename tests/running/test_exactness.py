"""Numbers reach the user's function, and come back from it, unchanged."""

import itertools
import math
import pickle
import sys
import zlib
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from support import Counted, assert_same_run

import simplega as sg

ALL_100 = [100] * 12


def value_at(objective, point, budget=1):
    space = [sg.Integer(-100, 100)] * len(point)
    options = {"algorithm": sg.GA(1), "generations": 0, "max_evaluations": budget}
    return sg.maximize(objective, space, initial=[point], **options).value


def test_a_product_that_wraps_is_refused_and_the_remedy_finds_the_largest():
    with pytest.raises(OverflowError, match=r"astype\(object\)"):
        sg.maximize(np.prod, [sg.Integer(1, 100)] * 12, target=10**24, max_evaluations=2000, seed=1)
    result = sg.maximize(lambda x: np.prod(x.astype(object)), [sg.Integer(1, 100)] * 12, target=10**24, seed=1)
    assert (result.value, result.x.tolist()) == (10**24, ALL_100)


@pytest.mark.parametrize("space", [sg.Integer(0, 100), sg.Choice([3, 100, 77]), {"x": sg.Integer(0, 100)}], ids=str)
@pytest.mark.parametrize("power", [10, 11, 12])
def test_a_vectorised_power(space, power):
    with pytest.raises(OverflowError, match="wrap"):
        sg.maximize(lambda x: x**power, space, vectorized=True, generations=20, seed=1)


def test_a_wrap_that_hides_the_optimum_or_passes_a_limit_is_refused():
    with pytest.raises(OverflowError):  # 3 wraps below 2, whose own value is right.
        sg.maximize(lambda x: x**40, sg.Integer(0, 3), vectorized=True, seed=1)
    for seed in range(5):  # Only products near the optimum wrap, and most of those to below zero.
        with pytest.raises(OverflowError):
            sg.maximize(np.prod, [sg.Integer(1, 82)] * 10, max_evaluations=3000, seed=seed)
    with pytest.raises(OverflowError):
        sg.maximize(sum, [sg.Integer(1, 100)] * 12, constraints=sg.Constraint(np.prod, upper=10**9), generations=30)


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("noise", ["normal", "poisson", "coin"])
def test_noise_is_not_taken_for_a_wrap(noise, noisy, rng):
    draw = {"normal": rng.normal, "poisson": rng.poisson, "coin": lambda: int(rng.integers(2))}[noise]
    for seed in range(20):
        options = {"algorithm": sg.GA(6), "generations": 2, "noisy": noisy, "seed": seed}
        assert sg.maximize(lambda x: x.sum() + draw(), [sg.Integer(0, 9)] * 3, **options).value > 0


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize("space", [[sg.Integer(1, 9)] * 4, {"x": [sg.Integer(1, 9)] * 4}], ids=str)
def test_integers_arrive_as_plain_arrays(space):
    def objective(x):
        assert type(x) is np.ndarray
        return np.tensordot(x, x, 1) + np.percentile(x, 90) + (x * np.matrix(np.eye(4))).sum()

    assert sg.maximize(objective, space, seed=1).value == 4 * 81 + 9 + 36


CALCULATIONS = {
    "math.prod": (math.prod, 10**24),
    "a method": (lambda x: x.cumprod()[-1], 10**24),
    "an entry's power": (lambda x: x[0] ** 10, 10**20),
    "an entry as exponent": (lambda x: 2 ** x[0], 2**100),
    "unpacked": (lambda x: (lambda a, b, *_: (-a // 1) ** 5 * abs(b) ** 5)(*x), -(10**20)),
    "an entry times an array": (lambda x: (x[0] * np.array([10**17, 1])).sum(), 10**19 + 100),
    "a sum's power": (lambda x: x.sum() ** 7, 1200**7),
    "intermediate, divided": (lambda x: np.prod(x) / 1e20, 1e4),
    "intermediate, cancelled": (lambda x: (x**10 + 1 - x**10).sum(), 12),
    "intermediate, in a logarithm": (lambda x: np.log10(np.prod(x)) + np.log10(x**10).mean(), 44),
    "intermediate, compared": (lambda x: (x**10 > 9e19).sum(), 12),
    "@": (lambda x: x**5 @ x**5, 12 * 10**20),
    "dot": (lambda x: np.dot(x**5, x**5) - (x**5).dot(x**5) + np.einsum("i,i", x**5, x**5), 12 * 10**20),
    "polyval": (lambda x: np.polyval(x, 100), sum(100**k for k in range(1, 13))),
    "where": (lambda x: np.where(x > 0, x, 1).prod(), 10**24),
    "joined": (lambda x: np.concatenate([np.sort(x), [2]]).prod(), 2 * 10**24),
    "shifted": (lambda x: (1 << x).max(), 2**100),
    "in place": (lambda x: x.__ipow__(10).sum(), 12 * 10**20),
    "entries in a list": (lambda x: np.prod([x[0] ** 4, x[1] ** 4, x[2] ** 4]), 10**24),
}


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("name", CALCULATIONS)
def test_no_answer_rests_on_a_wrap(name):
    function, right = CALCULATIONS[name]
    try:
        assert value_at(function, ALL_100, budget=10) == right
    except OverflowError as error:
        assert "astype" in str(error)


def test_a_budget_of_one_is_spent_in_wide_numbers():
    assert value_at(np.prod, ALL_100) == 10**24
    assert value_at(CALCULATIONS["intermediate, in a logarithm"][0], ALL_100) == 44


@pytest.mark.parametrize(
    "objective, space",
    [
        (lambda x: np.prod(x) + np.arange(4)[x % 4].sum(), [sg.Integer(10**7, 10**8)] * 3),
        (lambda a, b, c: np.prod([a, b, c]), dict.fromkeys("abc", sg.Integer(10**7, 10**8))),
        (lambda bits: bits @ 3 ** np.arange(60), sg.Bits(60)),
    ],
)
def test_a_wrap_that_no_other_numbers_can_show_is_told_by_its_size(objective, space):
    with pytest.raises(OverflowError, match="astype"):
        sg.maximize(objective, space, max_evaluations=200, catch=True, seed=1)


@pytest.mark.parametrize(
    "objective",
    [
        lambda x: "".join(map(str, x)).count("0"),
        lambda x: int(np.argsort(x) @ np.arange(40)),
        lambda x: (x[0] > 3) + (x[1] > 3) + (x[2] > 3),
        lambda x: zlib.crc32(x.tobytes()),
        lambda x: np.where(x[0] > 3, -sys.maxsize, x.sum()),
    ],
)
def test_a_function_that_only_minds_the_type_is_no_wrap(objective):
    result = sg.maximize(objective, [sg.Integer(0, 9)] * 40, max_evaluations=300, seed=1)
    assert (result.value, result.evaluations) == (objective(result.x), 300)


def test_the_check_takes_no_call_from_the_initial_solutions():
    options = {"algorithm": sg.GA(4), "initial": [[0, 0], [1, 1], [3, 3], [2, 2]], "max_evaluations": 4}
    assert sg.maximize(sum, [sg.Integer(0, 3)] * 2, **options).value == 6


def test_arithmetic_that_only_floats_would_round_is_no_wrap():
    assert value_at(lambda x: (x[0] * 90_000_000_000_000_001 + 7) % 1000, [99], budget=9) == 106


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.arange(10.0)[x].sum() + [5, 6, 7, 8][x[0]] + {3: 1}[x[0]] + np.eye(9)[x[:-1], x[1:]].sum(),
        lambda x: np.bincount(x).max() + len(set(x)) + len(np.unique(x)) + x.argmax() + np.median(x) + x.std(),
        lambda x: np.sin(x).sum() + np.linalg.norm(x) + x.sum().item() + x[0] / x[1] + 7 % x[2] + np.diff(x).sum(),
        lambda x: np.add.reduceat(x, [0, 2]).max() + np.outer(x, x).sum() + np.clip(x, 2, 3).sum(where=x > 1),
        lambda x: pickle.loads(pickle.dumps(x)).sum() + len(str(x)) + sum(range(x[0])) + (0.5 * x[0] + x[1] ** 0.5),
    ],
)
def test_the_integers_still_behave_as_numpys(function):
    assert value_at(function, [3, 1, 4, 1]) == value_at(function, [3, 1, 4, 1], 9) == function(np.array([3, 1, 4, 1]))


def test_raw_bits_stay_plain_arrays():
    assert sg.maximize(lambda bits: type(bits) is np.ndarray, sg.Bits(3), generations=0).value == 1


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("limit", [10**18, 10**18 + 1, 1e18])
def test_a_limit_past_2_to_the_53_is_exact(limit, vectorized):
    space, constraint = sg.Integer(10**18 - 100, 10**18 + 64), sg.Constraint(lambda x: x, upper=limit)
    result = sg.maximize(lambda x: x, space, constraints=constraint, vectorized=vectorized, generations=30, seed=1)
    assert (result.x, result.value, result.feasible) == (int(limit), int(limit), True)


@pytest.mark.parametrize("algorithm", [None, sg.GA(50, sg.Tournament(3), elitism=1)], ids=repr)
def test_the_binary_value_of_100_bits(algorithm, tmp_path):
    def run(**options):
        number = Counted(lambda bits: int("".join(map(str, bits)), 2))
        result = sg.maximize(number, sg.Bits(100), algorithm=algorithm, target=2**100 - 1, keep=2, seed=1, **options)
        assert "resume" in options or result.value == max(number.values)
        return result

    whole = run()
    assert (whole.value, whole.stop_reason) == (2**100 - 1, "target")
    run(max_evaluations=170, checkpoint=tmp_path / "run")
    assert_same_run(run(resume=tmp_path / "run"), whole)


@pytest.mark.parametrize("kind", [Fraction, Decimal])
def test_fractions_and_decimals_are_exact(kind, tmp_path):
    def amount(x):
        return kind(3) / 10 + kind(x) / 10**25

    limit = sg.Constraint(amount, upper=0.3)
    result = sg.maximize(
        amount, sg.Integer(-5, 5), constraints=limit, generations=3, seed=1, checkpoint=tmp_path / "run"
    )
    assert (result.x, result.value, sg.load(tmp_path / "run").x) == (0, 0.3, 0)


def test_a_choice_passes_each_option_as_it_is():
    options = [1, 2, 0.5, 1.0, True]
    seen = Counted(float)
    sg.maximize(seen, sg.Choice(options), generations=1, seed=1)
    assert set(map(repr, seen.arguments)) == set(map(repr, options))
    assert [repr(sg.Choice(options).decode(sg.Choice(options).encode(each))) for each in options] == [
        *map(repr, options)
    ]


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("space", [sg.Real(0, 4), sg.Integer(0, 9)], ids=repr)
def test_masked_means_undefined(space, vectorized):
    result = sg.minimize(lambda x: np.ma.sqrt(x - 2) + 5, space, vectorized=vectorized, generations=60, seed=1)
    assert result.value == pytest.approx(5, abs=1e-3)
    assert result.history.undefined[0] > 0


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_feasible_start_on_its_limits_stays_feasible(vectorized, rng):
    for x, y in rng.uniform(1, 9, (20, 2)).round(2).tolist():
        limits = [
            sg.Constraint(lambda x, y: x + y, upper=x + y),
            sg.Constraint(lambda x, y: x + 2 * y, lower=x + 2 * y),
        ]
        result = sg.maximize(
            lambda x, y: x, {"x": sg.Real(0, 10), "y": sg.Real(0, 10)}, constraints=limits,
            initial=[{"x": x, "y": y}], vectorized=vectorized, max_evaluations=1,
        )  # fmt: skip
        assert result.feasible
        assert result.x == pytest.approx({"x": x, "y": y}, abs=1e-7)


def test_a_start_that_the_grid_cannot_keep_feasible_is_refused():
    limit = sg.Constraint(lambda x: x[0], equals=0.5)
    with pytest.raises(ValueError, match="more bits"):
        sg.maximize(sum, [sg.Real(0, 1, bits=4)], constraints=limit, initial=[[0.5]])
    assert not sg.maximize(sum, [sg.Real(0, 1, bits=4)], constraints=limit, initial=[[0.9]], generations=0).feasible


@pytest.mark.parametrize("space", [sg.Bits(3), [sg.Integer(0, 3)] * 3], ids=str)
def test_one_flat_array_is_one_individual(space):
    assert sg.maximize(sum, space, initial=np.array([1, 0, 1]), max_evaluations=1).x.tolist() == [1, 0, 1]


@pytest.mark.parametrize("vectorized, shape", [(False, (1,)), (False, (1, 1)), (True, (-1, 1))])
def test_an_array_of_one_element_is_a_number(vectorized, shape):
    result = sg.maximize(lambda x: np.reshape(x / 2, shape), sg.Integer(0, 7), vectorized=vectorized, seed=1)
    assert result.value == 3.5


@pytest.mark.parametrize(
    "options", [{}, {"cache": True}, {"algorithm": sg.GA(2, elitism=1), "initial": [0, 1]}], ids=str
)
def test_one_nan_from_a_constraint_of_several_numbers_is_undefined(options):
    limit = sg.Constraint(lambda x: [x, -x] if x > 3 else math.nan, upper=6, name="pair")
    result = sg.minimize(lambda x: x, sg.Integer(0, 7), constraints=limit, generations=60, seed=1, **options)
    assert (result.x, result.constraints) == (4, {"pair[0]": 4, "pair[1]": -4})


def test_the_front_is_within_its_limit_and_nothing_evaluated_dominates_it():
    seen = []

    def both(X):
        seen.append(np.column_stack([X[:, 0], 1 - X[:, 0] + X[:, 1] / 200]))
        return seen[-1]

    result = sg.minimize(sg.Pareto(both), [sg.Real(0, 1)] * 2, vectorized=True, max_evaluations=12_000, seed=1)
    everyone = np.concatenate(seen)
    assert 900 < len(result.front) <= 1000
    for member in result.front:
        assert not ((everyone <= member.value).all(axis=1) & (everyone < member.value).any(axis=1)).any()


def test_the_cache_pays_once_for_a_value_with_two_codes():
    objective = Counted(sum)
    sg.maximize(objective, [sg.Integer(1, 6)] * 3, algorithm=sg.GA(200), cache=True, generations=40, seed=1)
    calls = [tuple(x) for x in objective.arguments[:-3]]  # The last three check the answer for a wrap.
    assert len(calls) == len(set(calls)) > 150
    assert set(calls) <= set(itertools.product(range(1, 7), repeat=3))


def test_the_cache_pays_once_for_genes_that_express_the_same():
    objective = Counted(lambda program: program.size)
    sg.maximize(objective, sg.Karva("+", "ab", head=2), cache=True, generations=5, seed=1)
    assert len(objective.arguments) == len({program.to_prefix() for program in objective.arguments})
