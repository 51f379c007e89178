"""The default on letters, assignments and IOHprofiler's problems, beside a (1+1) EA, the fast GA and annealing.

    python benchmarks/discrete.py [phrases] [families] [ioh]

The default was developed on instances 0 to 3 of each family, and on IOHprofiler's 2, 10, 15 to 19 and 23.
"""

import math
import string
import sys

import common
import numpy as np
from discrete_problems import FAMILIES, instance
from scipy.stats import rankdata

import simplega as sg

BUDGET, INSTANCES = 50_000, range(100, 104)
PHRASES = {
    "Hello, World!": [chr(code) for code in range(32, 127)],
    "METHINKS IT IS LIKE A WEASEL": string.ascii_uppercase + " ",
}


def evaluations_to_match(phrase, seed):
    letters = np.array(list(phrase), dtype=object)
    result = sg.maximize(
        lambda x: (x == letters).sum(), [sg.Choice(PHRASES[phrase])] * len(phrase), seed=seed, progress=False
    )
    return result.top[0].evaluation if result.value == len(phrase) else np.inf


def phrases():
    common.header("phrase, no options", "solved of 20", "median evaluations")
    for phrase in PHRASES:
        spent = np.array(common.in_parallel(evaluations_to_match, [phrase], range(100, 120)))
        common.row(phrase, int((spent < np.inf).sum()), np.median(spent))


def annealed(measure, values, budget, rng):
    """The best feasible cost. It changes a gene or swaps two, cooling over the whole budget from a measured heat.

    `measure` gives a cost and a violation. A unit of violation costs twice what the worst single change does.
    """
    x = [int(rng.integers(len(each))) for each in values]

    def neighbour(x, i, j, luck, kind):
        y = x.copy()
        if kind < 0.5 and x[i] != x[j] and len(values[i]) == len(values[j]):
            y[i], y[j] = y[j], y[i]
        else:
            y[i] = (y[i] + 1 + int(luck * (len(values[i]) - 1))) % len(values[i])
        return y

    draws = [
        (*pair, *luck)
        for pair, luck in zip(rng.integers(len(x), size=(budget, 2)).tolist(), rng.random((budget, 2)).tolist())
    ]
    cost, violation = measure(x)
    changes = np.abs(np.array([measure(neighbour(x, *draw)) for draw in draws[:100]]) - [cost, violation])
    heat, step = (column[column > 0].mean() if column.any() else 1.0 for column in changes.T)
    weight, best = 2 * max(changes[:, 0].max(), heat) / step, math.inf
    energy = cost + weight * violation
    for count, draw in enumerate(draws[101:]):
        cost, violation = measure(y := neighbour(x, *draw))
        best = best if violation else min(best, cost)
        if cost + weight * violation - energy <= -heat * 0.01 ** (count / budget) * math.log(1 - rng.random()):
            x, energy = y, cost + weight * violation
    return best


def gaps(family, number):
    """Ours and the annealer's, in per cent."""
    problem = instance(family, number)
    genes = [sg.Integer(0, 1)] * problem.space.n if isinstance(problem.space, sg.Bits) else problem.space
    limits = [(each.fn, *each.stated()[:2]) for each in problem.constraints]

    def measure(x):
        x = np.array([x])
        broken = sum(
            np.maximum(np.maximum(lower - (value := fn(x)), value - upper), 0).sum() for fn, lower, upper in limits
        )
        return problem.objective(x)[0], broken

    result = problem.solve(max_evaluations=BUDGET, seed=number, progress=False)
    theirs = annealed(measure, [range(gene.last + 1) for gene in genes], BUDGET, np.random.default_rng(number))
    return (
        100 * (np.array([result.value if result.feasible else np.inf, theirs]) - problem.optimum) / abs(problem.optimum)
    )


def families():
    common.header("mean gap, %", "simplega", "annealer")
    for family in FAMILIES:
        means = np.mean(common.in_parallel(gaps, [family], INSTANCES), axis=0)
        common.row(
            family.replace("_", " "),
            *(round(each, 2) + 0.0 if each < np.inf else "not always feasible" for each in means),
        )


def one_plus_one(function, rates, budget, rng):
    """Each child has at least one bit flipped."""
    x = rng.integers(2, size=100)
    value = function(x)
    for count in np.maximum(rng.binomial(100, rates(budget - 1)), 1):
        y = x.copy()
        y[rng.permutation(100)[:count]] ^= 1
        if (new := function(y)) >= value:
            x, value = y, new
    return value


def pbo_values(budget, number, seed):
    import ioh

    problem, rng = ioh.get_problem(number, 1, 100, ioh.ProblemClass.PBO), np.random.default_rng(seed)
    strengths = np.arange(1, 51)
    chances = strengths**-1.5 / (strengths**-1.5).sum()

    def function(x):
        return problem(x.tolist())

    return [
        sg.maximize(function, sg.Bits(100), vectorized=True, max_evaluations=budget, seed=seed, progress=False).value,
        one_plus_one(function, lambda count: np.full(count, 0.01), budget, rng),
        one_plus_one(function, lambda count: rng.choice(strengths, count, p=chances) / 100, budget, rng),
        -annealed(lambda x: (-problem(x), 0), [range(2)] * 100, budget, rng),
    ]


def ioh():
    common.header("mean rank", "simplega", "(1+1) EA", "fast GA", "annealing", "problems where we are over 10% behind")
    for budget, seeds in ((5000, range(100, 110)), (50_000, range(100, 103))):
        means = np.reshape(common.in_parallel(pbo_values, [budget], range(1, 26), seeds), (25, -1, 4)).mean(axis=1)
        best = means[:, 1:].max(axis=1)
        behind = [
            f"{at + 1} ({means[at, 0]:.3g} for {best[at]:.3g})"
            for at in np.flatnonzero(means[:, 0] < best - abs(best) / 10)
        ]
        common.row(budget, *rankdata(-means.round(9), axis=1).mean(axis=0), ", ".join(behind) or "none")


if __name__ == "__main__":
    parts = {"phrases": phrases, "families": families, "ioh": ioh}
    for name in sys.argv[1:] or parts:
        parts[name]()
