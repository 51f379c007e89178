"""NSGA-II (Deb et al. 2002) on ZDT1. `Pareto` ranks by front and then by crowding; the rest is an ordinary GA."""

import numpy as np

import simplega as sg


def zdt1(x):
    g = 1 + 9 * np.mean(x[1:])
    return x[0], g * (1 - np.sqrt(x[0] / g))


def true_front(first):
    return 1 - np.sqrt(first)


def draw(x, axes):
    """The answer is a whole population. A film of under 60 generations shows each, so they are drawn in turn."""
    axes.plot(line := np.linspace(0, 1, 200), true_front(line), "k", label="true front")
    axes.plot(*generations.pop(0).population.objective.T, ".", label="population")
    axes.set(xlim=(0, 1), ylim=(0, 3), xlabel="first objective", ylabel="second objective")
    axes.legend(loc="upper right")


nsga_ii = sg.GA(
    population_size=100,
    selection=sg.Tournament(2),
    crossover=sg.SimulatedBinary(eta=20),
    crossover_rate=0.9,
    mutation=sg.Polynomial(eta=20),
    replacement=sg.Plus(),
)
generations = []
watch = [generations.append, sg.lab.Animation("nsga_ii.gif", draw=draw)]
result = sg.minimize(sg.Pareto(zdt1), [sg.Real(0, 1)] * 5, algorithm=nsga_ii, generations=35, watch=watch, seed=1)
print(result)

first, second = np.array(sorted(solution.value for solution in result.front)).T
assert np.median(second - true_front(first)) < 0.01 and np.diff([0, *first, 1]).max() < 0.05  # Near, and with no gap.
