"""A week's roster. Rules are constraints, which must hold; wishes are the objective."""

import numpy as np

import simplega as sg

NURSES, DAYS = ["A", "B", "C", "D", "E", "F"], ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
OFF, DAY, NIGHT = SHIFTS = range(3)
#: Each is a nurse and a day that they would like off. Three ask for Sunday, when only two can be spared.
WISHES = [(0, 0), (0, 6), (1, 2), (1, 6), (2, 4), (2, 6), (3, 1), (3, 5), (4, 3), (5, 0), (5, 5)]


def refused(**week):
    return sum(week[NURSES[nurse]][day] != OFF for nurse, day in WISHES)


def broken_rules(**week):
    roster = np.array([*week.values()])
    short = np.maximum(3 - (roster == DAY).sum(axis=0), 0) + np.maximum(1 - (roster == NIGHT).sum(axis=0), 0)
    overtime = np.maximum((roster != OFF).sum(axis=1) - 5, 0)
    return short.sum(), overtime.sum(), ((roster[:, :-1] == NIGHT) & (roster[:, 1:] == DAY)).sum()


def draw(week, axes):
    axes.imshow([*week.values()], cmap="Blues", vmin=OFF, vmax=NIGHT)
    axes.scatter(*np.transpose(WISHES)[::-1], s=200, marker="*", color="darkorange")
    axes.set(xticks=range(7), xticklabels=DAYS, yticks=range(6), yticklabels=NURSES, ylabel="nurse")
    axes.set_xlabel("white: off    blue: day    dark: night    star: a wish to be off")


space = {nurse: [sg.Choice(SHIFTS)] * 7 for nurse in NURSES}
algorithm = sg.GA(
    100,
    sg.Tournament(2),
    variation=[sg.GeneUniform(), sg.Chance(sg.GeneSwap(), 0.5), sg.RandomReset()],
    replacement=sg.Plus(distinct=True),
    penalty=sg.Penalty("linear", weight=1.5),  # So mild that the search can pass through a broken rule.
)
rules, film = sg.Constraint(broken_rules, upper=0), sg.lab.Animation("nurse_roster.gif", draw=draw)
result = sg.minimize(refused, space, constraints=rules, algorithm=algorithm, target=1, watch=film, seed=1)
print(result)

weeks = ["".join("-DN"[shift] for shift in week) for week in result.x.values()]
assert all(day.count("D") >= 3 and "N" in day for day in zip(*weeks))
assert all(week.count("-") >= 2 and "ND" not in week for week in weeks) and result.value == 1
