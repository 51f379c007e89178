"""The pictures of the manual "Learn and teach": one for each step of the textbook GA, penalties and GP."""

import numpy as np
from gallery import save
from matplotlib import pyplot as plt

import simplega as sg

BLUE, ORANGE, BLACK, PLAIN = "#cfe6f5", "#fbd88a", "#111111", "#f3f3f3"
FIRST, SPACE = ["01101", "11000", "01000", "10011"], sg.Integer(0, 31)


def blank(width, height):
    """Axes with no frame, in which one unit is the box of a bit."""
    axes = plt.figure(figsize=(0.5 * width, 0.5 * height)).add_axes((0, 0, 1, 1))
    axes.set(xlim=(0, width), ylim=(0, height))
    axes.axis("off")
    return axes


def words(axes, x, y, text, **style):
    axes.text(x, y, text, **{"ha": "center", "va": "center", "size": 13, **style})


def string(axes, left, bottom, bits, colours):
    for at, (bit, colour) in enumerate(zip(bits, colours)):
        axes.add_patch(plt.Rectangle((left + at, bottom), 1, 1, facecolor=colour, edgecolor="grey"))
        words(axes, left + at + 0.5, bottom + 0.5, bit, size=16, color="white" if colour == BLACK else BLACK)


def encode():
    axes = blank(12, 2)
    string(axes, 2, 0.1, "01101", [PLAIN, BLUE, BLUE, PLAIN, BLUE])
    for at, worth in enumerate(["worth", 16, 8, 4, 2, 1]):
        words(axes, at + 1.5 - 0.4 * (not at), 1.5, worth, color="dimgrey")
    words(axes, 7.4, 0.6, "8 + 4 + 1 = 13", ha="left")
    return axes


def evaluate():
    axes = plt.subplots(figsize=(5.5, 3))[1]
    axes.plot(np.arange(32) ** 2, ".", color="#0072b2")
    for bits in FIRST:
        x = SPACE.decode(bits)
        axes.plot(x, x**2, "o", color="#e69f00", markeredgecolor=BLACK, markersize=9)
        axes.annotate(bits, (x, x**2), (-8, 8), textcoords="offset points", ha="right")
    axes.set(xlabel="x", ylabel="x\u00b2")
    return axes


def select():
    axes = plt.subplots(figsize=(3.4, 3.4))[1]
    chances = sg.Roulette().probabilities([SPACE.decode(bits) ** 2 for bits in FIRST])
    labels = [f"{number}: {bits}" for number, bits in enumerate(FIRST, 1)]
    look = {"colors": [BLUE, ORANGE, PLAIN, "#d3efe6"], "wedgeprops": {"edgecolor": "grey"}, "pctdistance": 0.75}
    axes.pie(chances, labels=labels, autopct="%.0f%%", startangle=90, counterclock=False, **look)
    return axes


def cross():
    axes = blank(15.5, 3.6)
    for bottom, parent, child, own, mate in (
        (1.6, "11000", "11011", BLUE, ORANGE),
        (0.3, "10011", "10000", ORANGE, BLUE),
    ):
        string(axes, 1.3, bottom, parent, [own] * 5)
        string(axes, 9, bottom, child, [own] * 2 + [mate] * 3)
        words(axes, 0.6, bottom + 0.5, SPACE.decode(parent))
        words(axes, 14.7, bottom + 0.5, SPACE.decode(child))
    axes.plot([3.3, 3.3], [0, 2.9], "--", color="#d55e00", linewidth=2.5)
    for x, y, text in ((3.8, 3.25, "parents"), (11.5, 3.25, "children"), (7.65, 1.45, "\u2192")):
        words(axes, x, y, text)
    return axes


def mutate():
    axes = blank(15.5, 1.3)
    string(axes, 1.3, 0.15, "11011", [PLAIN] * 5)
    string(axes, 9, 0.15, "11111", [PLAIN, PLAIN, BLACK, PLAIN, PLAIN])
    for x, text in ((0.6, 27), (7.65, "\u2192"), (14.7, 31)):
        words(axes, x, 0.65, text)
    return axes


def best_ever():
    textbook = sg.GA(4, sg.Roulette(), crossover=sg.NPoint(1), crossover_rate=0.9, mutation=sg.BitFlip(0.05))
    result = sg.maximize(lambda x: x**2, SPACE, algorithm=textbook, initial=FIRST, generations=20, seed=5)
    return sg.plots.convergence(result, plt.subplots(figsize=(6.4, 3.4))[1])


def penalty():
    axes, side = plt.subplots(figsize=(6.4, 3.4))[1], np.linspace(0, 10, 1001)
    for weight, style in ((1, "-"), (5, "--"), (100, ":")):
        axes.plot(side, side**2 - weight * np.maximum(4 * side - 20, 0), style, label=f"weight {weight}", linewidth=2)
    axes.axvspan(5, 10, color="grey", alpha=0.15, linewidth=0, label="infeasible")
    axes.set(xlabel="x, with y the same", ylabel="fitness", xlim=(0, 10), ylim=(-10, 85))
    axes.legend()
    return axes


def subtree():
    programs = {
        "mother": "x*x + x",
        "father": "(x - x*x)*x",
        "child: her last x gives way to his x - x*x": "x*x + (x - x*x)",
    }
    for axes, (title, text) in zip(plt.subplots(1, 3, figsize=(10, 2.8))[1], programs.items()):
        sg.plots.tree(sg.Program.parse(text, ["x"]), axes).set_title(title)
    return axes


def bloat():
    x, trees = np.linspace(-1, 1, 20), sg.Trees(["+", "-", "*"], ["x"], initial_depth=(2, 5))
    error, runs = sg.Cases(x, np.sin(3 * x)).error(), {}
    for name, scaling in {"plain": None, "with parsimony": sg.Parsimony(0.005)}.items():
        runs[name] = sg.minimize(error, trees, algorithm=sg.GA(200, sg.Tournament(7), scaling), generations=40, seed=1)
    return sg.plots.mean_size(runs, plt.subplots(figsize=(6.4, 3.4))[1])


for step in (encode, evaluate, select, cross, mutate, best_ever, penalty, subtree, bloat):
    save(step().figure, f"step_{step.__name__}")
