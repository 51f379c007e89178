"""NSGA-II (Deb et al. 2002) on ZDT1. `Pareto` ranks by front and then by crowding; the rest is an ordinary GA."""

import numpy as np

import simplega as sg


def zdt1(x):
    g = 1 + 9 * np.mean(x[1:])
    return x[0], g * (1 - np.sqrt(x[0] / g))


def true_front(first):
    return 1 - np.sqrt(first)


def draw(x, axes):
    """The film follows one solution: the best in the first objective."""
    axes.plot(line := np.linspace(0, 1, 200), true_front(line), "k", label="true front")
    axes.plot(*zdt1(x), "r*", markersize=15, label="best in the first objective")
    axes.set(xlabel="first objective", ylabel="second objective")
    axes.legend(loc="upper right")


nsga_ii = sg.GA(
    population_size=100,
    selection=sg.Tournament(2),
    crossover=sg.SimulatedBinary(eta=20),
    crossover_rate=0.9,
    mutation=sg.Polynomial(eta=20),
    replacement=sg.Plus(),
)
film = sg.lab.Animation("nsga_ii.gif", draw=draw)
result = sg.minimize(sg.Pareto(zdt1), [sg.Real(0, 1)] * 5, algorithm=nsga_ii, generations=35, watch=film, seed=1)
print(result)
draw(result.x, axes := sg.plots.front(result))
axes.figure.savefig("nsga_ii.png")

first, second = np.array(sorted(solution.value for solution in result.front)).T
assert np.median(second - true_front(first)) < 0.01 and np.diff([0, *first, 1]).max() < 0.05  # Near, and with no gap.
