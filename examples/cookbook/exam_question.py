"""One generation by hand, as an exam question. Each student number gives a different paper, with its model answer."""

import numpy as np

import simplega as sg


def draw(x, axes):
    axes.plot(np.arange(32), np.arange(32) ** 2, ".", x, x**2, "r*", markersize=12)
    axes.set(xlabel=f"x; the star is the fittest, {x}", ylabel="f(x)")


for student in (1001, 1002, 1003):
    rng = np.random.default_rng(student)
    values = rng.choice(np.arange(4, 28), 4, replace=False)
    strings = [f"{value:05b}" for value in values]
    # No spin is so near the edge of a slice that rounding by hand could move it into the next.
    edges = np.cumsum(values**2) / np.sum(values**2)
    spins = rng.choice([spin / 100 for spin in range(1, 100) if abs(edges - spin / 100).min() > 0.01], 4).tolist()
    cuts, (place, bit) = rng.integers(1, 5, 2).tolist(), rng.integers(1, [5, 6]).tolist()
    print(f"Student {student}. Maximise f(x) = x^2, with x in five bits. The population is {', '.join(strings)}.")
    print(f"(a) Fill the mating pool by roulette, with the spins {spins}.")
    print(f"(b) Cross the first pair after bit {cuts[0]}, and the second after bit {cuts[1]}.")
    print(f"(c) Flip bit {bit} of child {place}, counting from the left. What is the new total fitness?\n")

    choices = {"spins": spins, "cuts": cuts, "flips": [(place, bit)], "algorithm": sg.GA(crossover_rate=1)}
    film = sg.lab.Animation(f"exam_{student}.gif", draw=draw)
    answer = sg.lab.worked_generation(lambda x: x**2, sg.Integer(0, 31), strings, watch=film, **choices)
    print(f"Model answer for student {student}\n\n{answer}\n")

    # The same on paper, with nothing but strings.
    a, b, c, d = (strings[member] for member in np.searchsorted(edges, spins))
    mates = [(a, b, cuts[0]), (b, a, cuts[0]), (c, d, cuts[1]), (d, c, cuts[1])]
    children = [int(one[:cut] + other[cut:], 2) for one, other, cut in mates]
    children[place - 1] ^= 2 ** (5 - bit)
    assert answer.tables[-1]["sum"][-1] == sum(child**2 for child in children)
