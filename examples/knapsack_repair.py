"""A repair hook: every packing is made legal before it is scored."""

import numpy as np

import simplega as sg

knapsack = sg.problems.random_knapsack(200)
profits, (weights,), (capacity,) = knapsack.profits, knapsack.weights, knapsack.capacities
best_first = np.argsort(-profits / weights)


def greedy(bits):
    """Keep the chosen items, best value first, while they fit; then fill up with the others."""
    packed, room = np.zeros_like(bits), capacity
    for item in sorted(best_first, key=lambda item: not bits[item]):
        if weights[item] <= room:
            packed[item], room = 1, room - weights[item]
    return packed


limit = sg.Constraint(lambda bits: bits @ weights, upper=capacity, name="weight")
for name, repair in (("black box", None), ("repaired", greedy)):
    result = sg.maximize(
        lambda bits: bits @ profits, sg.Bits(200), constraints=limit, repair=repair, max_evaluations=5000, seed=1
    )
    print(f"{name}: {result.value:.0f} of {knapsack.optimum:.0f}")

# For several capacities, and vectorised, there is one ready made.
print(f"ready made: {knapsack.solve(repair=knapsack.greedy_repair(), max_evaluations=5000, seed=1).value:.0f}")
