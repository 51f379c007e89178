import itertools
import math

import numpy as np
import pytest
from support import Counted

import simplega as sg
from simplega.core.penalties import feasible_first

SHAPES = {
    "constant": lambda v: v > 0,
    "logarithmic": math.log1p,
    "linear": float,
    "quadratic": lambda v: v * v,
    "exponential": math.expm1,
}
METHODS = [
    *map(sg.Penalty, SHAPES),
    sg.DeathPenalty(),
    sg.DynamicPenalty(),
    sg.AdaptivePenalty(),
    sg.FeasibilityRules(),
    sg.StochasticRanking(),
    sg.EpsilonLevels(10),
]


def itself(x):
    return x


def fitness_of(values, penalty, constraints, generations=1):
    """The fitness that selection sees, for a population that never changes."""
    algorithm = sg.GA(len(values), sg.Everyone(), variation=[], penalty=penalty)
    run = sg.evolve(
        itself,
        sg.Integer(0, 15),
        algorithm=algorithm,
        constraints=constraints,
        initial=values,
        generations=generations,
        seed=1,
    )
    return [generation.breeding.fitness for generation in list(run)[1:]]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("weight", [[2, 5], {"high": 5, "low": 2}], ids=["list", "dict"])
def test_static_penalties_follow_their_formulas(shape, weight):
    constraints = [sg.Constraint(itself, lower=3, name="low"), sg.Constraint(itself, upper=10, name="high")]
    (fitness,) = fitness_of([0, 3, 10, 14], sg.Penalty(shape, weight), constraints)
    assert fitness == pytest.approx([-2 * SHAPES[shape](3), 3, 10, 14 - 5 * SHAPES[shape](4)])


def test_the_dynamic_penalty_rescores_survivors():
    seen = fitness_of([4, 13], sg.DynamicPenalty(raw=True), sg.Constraint(itself, upper=10), 3)
    assert [each.tolist() for each in seen] == [[4, 13 - (0.5 * t) ** 2 * 9] for t in (1, 2, 3)]


def test_the_adaptive_penalty_rises_until_the_fittest_is_feasible():
    constraint = sg.Constraint(lambda x: {0: 0, 14: 100, 15: 1}[x], upper=0)
    leaders = [each.argmax() for each in fitness_of([0, 14, 15], sg.AdaptivePenalty(), constraint, 12)]
    assert leaders[0] == 2 and 0 in leaders


def test_ranking_methods_order_as_defined():
    values, constraint = [12, 3, 15, 9, 11], sg.Constraint(itself, upper=10)

    def order(penalty, generations=1):
        return [values[at] for at in np.argsort(-fitness_of(values, penalty, constraint, generations)[-1])]

    assert (
        order(sg.FeasibilityRules())
        == order(sg.StochasticRanking(0))
        == order(sg.EpsilonLevels(3, 0.75), 4)
        == [9, 3, 11, 12, 15]
    )
    assert order(sg.StochasticRanking(1)) == [15, 12, 11, 9, 3]
    assert order(sg.EpsilonLevels(3, 0.75)) == [12, 11, 9, 3, 15]
    assert fitness_of(values, sg.DeathPenalty(), constraint)[0].tolist() == [-np.inf, 3, -np.inf, 9, -np.inf]


@pytest.mark.parametrize("penalty", [None, *METHODS], ids=repr)
def test_the_scale_of_a_constraint_does_not_matter(penalty):
    def run(scale):
        constraints = [sg.Constraint(lambda x: scale * x[:, 0], upper=0), sg.Constraint(lambda x: x[:, 1], upper=0)]
        algorithm = sg.GA(20, sg.Tournament(2), penalty=penalty)
        return sg.maximize(
            lambda x: x.sum(axis=1),
            [sg.Real(-1, 4)] * 2,
            constraints=constraints,
            algorithm=algorithm,
            vectorized=True,
            generations=10,
            seed=1,
        )

    assert run(1).population.bits == run(2**40).population.bits


@pytest.mark.parametrize("penalty", [sg.Penalty("linear", 1e-6), *METHODS], ids=repr)
def test_the_answer_is_the_best_feasible_ever_seen(penalty):
    objective = Counted(itself)
    result = sg.maximize(
        objective,
        sg.Integer(0, 255),
        constraints=sg.Constraint(itself, upper=100),
        algorithm=sg.GA(20, penalty=penalty),
        generations=20,
        seed=1,
    )
    assert result.feasible and result.violation == 0 and result.value == max(x for x in objective.values if x <= 100)


@pytest.mark.parametrize("algorithm", [None, sg.GA(), sg.GA(penalty=sg.DeathPenalty())], ids=repr)
def test_nothing_feasible_is_plainly_marked(algorithm):
    constraints = [sg.Constraint(itself, lower=20, name="large"), sg.Constraint(itself, upper=10, name="small")]
    result = sg.maximize(
        itself, sg.Integer(0, 31), constraints=constraints, algorithm=algorithm, target=0, generations=30, seed=1
    )
    assert (result.feasible, result.x, result.violation, result.stop_reason) == (False, 20, 10, "generations")
    assert result.violations == {"large": 0, "small": 10} and result.constraints == {"large": 20, "small": 20}
    assert "NO" in repr(result) and not result.history.feasible_share.any()


def test_several_values_tolerances_and_nan():
    def sides(x):
        return [x, 2 * x]

    constraints = [
        sg.Constraint(sides, upper=[9, 4]),
        sg.Constraint(itself, equals=2, tolerance=0.5),
        sg.Constraint(lambda x: np.nan, lower=0),
    ]
    result = sg.maximize(itself, sg.Integer(3, 3), constraints=constraints, generations=25)
    assert result.violations == {"sides[0]": 0, "sides[1]": 2, "itself": 0.5, "constraint 3": np.inf}


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize(
    "constraint", [lambda x: x - 3, sg.Constraint(lambda x: x > 3, lower=1)], ids=["bare", "boolean"]
)
def test_constraints_must_say_their_direction(constraint, vectorized):
    with pytest.raises(TypeError, match="upper=10"):
        sg.maximize(itself, sg.Integer(0, 9), constraints=[constraint], vectorized=vectorized)


@pytest.mark.parametrize("vectorized", [False, True])
def test_the_repaired_solution_is_the_one_scored_and_returned(vectorized):
    def even(a, b):
        return {"a": a - a % 2, "b": b}

    space = {"a": sg.Integer(0, 15), "b": sg.Choice([1, 2])}
    result = sg.maximize(lambda a, b: a * b, space, repair=even, vectorized=vectorized, generations=5, seed=1)
    assert (result.x, result.value) == ({"a": 14, "b": 2}, 28) and all(x["a"] % 2 == 0 for x in result.population.x)


@pytest.mark.parametrize(
    "name", ["g01", "g03", "g05", "g06", "g07", "g10", "g13", "pressure_vessel", "welded_beam", "spring"]
)
def test_the_default_finds_constrained_optima(name):
    problem = sg.problems.BY_NAME[name]()
    target = problem.optimum + 5e-5 * abs(problem.optimum)
    results = [problem.solve(max_evaluations=50_000, target=target, seed=seed) for seed in range(3)]
    assert all(result.feasible for result in results)
    assert np.median([result.value for result in results]) == pytest.approx(problem.optimum, rel=1e-4)


def test_an_equality_is_met_even_on_a_small_budget():
    result = sg.problems.g11().solve(max_evaluations=5000, seed=1)
    assert result.feasible and result.value < 0.85


def test_the_default_needs_no_options():
    assert all(sg.problems.michalewicz_2d().solve(seed=seed).value >= 38.85 for seed in range(3))


def test_the_default_on_a_mixed_space_agrees_with_brute_force():
    prices = {"oak": 3.0, "steel": 1.7, "glass": 2.2, "clay": 4.1, "wool": 2.9}
    space = {
        "material": sg.Choice(list(prices)),
        "count": sg.Integer(1, 40),
        "ratio": sg.Real(0, 1),
        "extras": sg.Bits(4),
    }

    def cost(material, count, ratio, extras):
        return prices[material] * count + 50 * (ratio - 0.3) ** 2 + extras @ [1, -2, 3, -1]

    strength = sg.Constraint(lambda material, count, **_: count * len(material) ** 2, lower=400)
    best = min(
        cost(m, n, 0.3, np.array([0, 1, 0, 1]))
        for m, n in itertools.product(prices, range(1, 41))
        if n * len(m) ** 2 >= 400
    )
    assert sg.minimize(cost, space, constraints=strength, max_evaluations=10_000, seed=1).value == pytest.approx(best)


def test_knapsacks_are_solved_with_and_without_repair():
    problem = sg.problems.random_knapsack(60, seed=3)
    assert problem.solve(max_evaluations=20_000, seed=1).value >= 0.995 * problem.optimum
    repaired = problem.solve(repair=problem.greedy_repair(), max_evaluations=5000, seed=1)
    assert repaired.value >= 0.998 * problem.optimum and repaired.history.feasible_share.min() == 1


def test_a_tight_limit_on_a_long_string_is_reached():
    limit = sg.Constraint(lambda bits: bits.sum(axis=1), upper=20)
    assert sg.maximize(
        lambda bits: bits[:, 0], sg.Bits(3000), constraints=limit, vectorized=True, max_evaluations=5000, seed=1
    ).feasible


def test_a_constraint_that_never_binds_leaves_the_roulette_alone():
    options = {"algorithm": sg.GA(4), "initial": ["01101", "11000", "01000", "10011"], "generations": 1, "seed": 1}
    options["constraints"] = [sg.Constraint(lambda x: x, upper=1000)]
    _, second = sg.evolve(lambda x: x**2, sg.Integer(0, 31), **options)
    assert sg.Roulette().probabilities(second.breeding.fitness).round(3).tolist() == [0.144, 0.492, 0.055, 0.309]
    assert "FeasibilityRules()" in repr(sg.maximize(lambda x: x**2, sg.Integer(0, 31), **options).algorithm)


@pytest.mark.parametrize("offset, unit", [(0, 1), (1e17, 16), (-1e17, 16), (0, 1e-300), (0, 0)])
def test_feasibility_rules_keep_debs_order_at_any_scale(offset, unit, rng):
    merit = offset + unit * rng.integers(3, size=40).astype(float)
    violation = rng.choice([0, 0, 1e-200, 1, 1e200], 40)
    keys = [(-amount, 0 if amount else each) for each, amount in zip(merit, violation)]
    fitness = feasible_first(merit, violation)
    assert all((fitness[i] > fitness[j]) == (keys[i] > keys[j]) for i in range(40) for j in range(40))


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_with_no_weight_a_typical_violation_never_pays(unit):
    limit = sg.Constraint(lambda x: unit * x, upper=unit * 3)
    options = {"algorithm": sg.GA(8, penalty=sg.Penalty()), "initial": range(8), "generations": 1}
    _, second = sg.evolve(lambda x: x, sg.Integer(0, 7), constraints=limit, **options)
    # By hand: the objective spreads over 7, and the median of the violations 1, 2, 3 and 4 is 2.5.
    assert second.breeding.fitness == pytest.approx([x - 10 * 7 * max(x - 3, 0) / 2.5 for x in range(8)])


def test_a_limit_with_no_name_is_not_taken_for_the_lower():
    with pytest.raises(TypeError, match=r"Is 20 the least that is allowed, or the most\?.*upper=10"):
        sg.Constraint(itself, 20)
