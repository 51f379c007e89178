"""An easy Sudoku. Each row is an order of the digits that it lacks, so only columns and boxes can go wrong."""

import numpy as np

import simplega as sg

PUZZLE = "025001900 040050783 300009002 000403510 051700320 930160008 004980001 290010805 018504090"
CLUES = np.array([[int(digit) for digit in row] for row in PUZZLE.split()])
DIGITS = set(range(1, 10))


def filled(rows):
    grid = CLUES.copy()
    grid[CLUES == 0] = sum(rows, [])
    return grid


def repeats(rows):
    grid = filled(rows)
    boxes = grid.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
    return sum(9 - len(set(group)) for group in grid.T.tolist() + boxes.tolist())


def draw(rows, axes):
    axes.imshow(CLUES > 0, cmap="Greys", vmax=6)
    for (row, column), digit in np.ndenumerate(filled(rows)):
        axes.text(column, row, digit, ha="center", va="center", size=15, color="k" if CLUES[row, column] else "b")
    axes.hlines([2.5, 5.5], -0.5, 8.5, "black")
    axes.vlines([2.5, 5.5], -0.5, 8.5, "black")
    axes.set(xticks=[], yticks=[], xlabel=f"{repeats(rows)} repeats")


space = [sg.Permutation(sorted(DIGITS - set(row))) for row in CLUES]
algorithm = sg.GA(
    300, sg.Tournament(2), crossover=sg.GeneNPoint(2), mutation=sg.GeneSwap(), replacement=sg.Plus(distinct=True)
)
film = sg.lab.Animation("sudoku.gif", draw=draw)
result = sg.minimize(repeats, space, algorithm=algorithm, target=0, generations=300, watch=film, seed=1)
print(grid := filled(result.x))

boxes = [grid[row : row + 3, column : column + 3].ravel() for row in (0, 3, 6) for column in (0, 3, 6)]
assert all(set(group) == DIGITS for group in [*grid, *grid.T, *boxes])
