import tracemalloc

import numpy as np
import pytest

import simplega as sg
from simplega.strategies.mixing.linkage import dependence, linkage_tree


def test_dependence_agrees_with_scipys_entropy(rng):
    entropy = pytest.importorskip("scipy.stats").entropy
    bits = (rng.random((40, 2)) < [0.3, 0.6]).astype(np.uint8)
    joint = entropy(np.bincount(2 * bits[:, 0] + bits[:, 1]))
    assert dependence(bits)[0, 1] == pytest.approx(
        (sum(entropy(np.bincount(column)) for column in bits.T) - joint) / joint
    )


def test_the_tree_is_scipys_average_linkage(rng):
    hierarchy = pytest.importorskip("scipy.cluster.hierarchy")
    bits = (rng.normal(size=(400, 4)) @ rng.normal(size=(4, 15)) > 0).astype(np.uint8)
    _, nodes = hierarchy.to_tree(hierarchy.linkage(1 - dependence(bits)[np.triu_indices(15, 1)], "average"), rd=True)
    assert sorted(map(sorted, linkage_tree(bits, rng))) == sorted(sorted(node.pre_order()) for node in nodes)


@pytest.mark.parametrize(
    "make, budget",
    [
        (lambda seed: sg.problems.trap(105, 7, seed), 120_784),
        (lambda seed: sg.problems.hiff(128, seed), 40_000),
        (lambda seed: sg.problems.nk_landscape(40, 3, seed, seed), 100_000),
        (lambda seed: sg.problems.leading_ones(60, seed), 10_000),
    ],
    ids=["trap", "hiff", "nk", "leading ones"],
)
def test_the_default_solves_scattered_blocks(make, budget):
    for seed in range(3):
        problem = make(seed)
        assert problem.solve(target=problem.optimum, max_evaluations=budget, seed=seed).stop_reason == "target"


def test_the_classic_ga_does_not():
    assert (
        sg.problems.trap(105, 7, 1).solve(algorithm=sg.GA(100, sg.Tournament(3)), max_evaluations=120_784, seed=1).value
        < 100
    )


def test_constraints_are_honoured():
    # Two blocks of four ones fit under the limit, and the other three blocks score best when empty.
    limit = sg.Constraint(lambda bits: bits.sum(axis=1), upper=9)
    result = sg.problems.trap(20, 4, 1).solve(
        constraints=limit, algorithm=sg.GA(10, improver=sg.OptimalMixing()), max_evaluations=5000, seed=1
    )
    assert (result.feasible, result.value) == (True, 2 * 4 + 3 * 3)


def test_a_long_string_needs_no_square_memory(rng):
    solutions = rng.integers(0, 2, (20, 10_000), dtype=np.uint8)
    tracemalloc.start()
    assert sg.problems.onemax(10_000).solve(target=10_000, seed=1).evaluations < 11_000
    linkage_tree(solutions, rng)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000**2


def test_climbs_follow_the_penalty():
    """A one earns 1, and past five of them costs 0.5: under that penalty, all ones are best."""
    algorithm = sg.GA(4, variation=[], penalty=sg.Penalty("linear", 0.5), improver=sg.OptimalMixing())
    few = [sg.Constraint(np.sum, upper=5)]
    result = sg.maximize(np.sum, sg.Bits(40), constraints=few, algorithm=algorithm, generations=1, seed=1)
    assert "1" * 40 in result.population.bits


def test_settled_bits_spare_the_climbs_on_a_trap(monkeypatch):
    def cost():
        problem, algorithm = sg.problems.trap(105, 7, shuffle=1), sg.GA(4, improver=sg.OptimalMixing(0.99))
        return sum(
            problem.solve(algorithm=algorithm, target=problem.optimum, seed=seed).evaluations for seed in range(4)
        )

    with_them = cost()
    monkeypatch.setattr("simplega.strategies.mixing.pyramid.SETTLED_SHARE", 1)
    assert with_them < 0.8 * cost()
