"""Twelve queens. An order gives each row its own column, which leaves only the diagonals."""

import itertools

import numpy as np

import simplega as sg

N = 12
ROWS = np.arange(N)


def clashes(columns):
    return 2 * N - len(set(columns + ROWS)) - len(set(columns - ROWS))


def draw(columns, axes):
    axes.imshow((ROWS[:, None] + ROWS) % 2, cmap="Greys", vmax=4)
    axes.scatter(columns, ROWS, s=400, marker="$♛$", color="darkred")
    axes.set(xticks=[], yticks=[], xlabel=f"{clashes(columns)} clashes")


algorithm = sg.GA(100, sg.Tournament(3), crossover=sg.PartiallyMapped(), mutation=sg.SwapMutation(0.8))
film = sg.lab.Animation("queens.gif", draw=draw)
result = sg.minimize(clashes, sg.Permutation(N), algorithm=algorithm, target=0, watch=film, seed=1)
print(result)

for (row, column), (other_row, other_column) in itertools.combinations(enumerate(result.x), 2):
    assert abs(column - other_column) not in (0, other_row - row)
