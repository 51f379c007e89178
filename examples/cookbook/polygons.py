"""A few triangles, painted one over another, come to look like a picture."""

import numpy as np

import simplega as sg

Y, X = np.mgrid[0:1:24j, 0:1:24j].astype(np.float32)
# A boat, in greys from 0 to 1. For a photograph, shrink it to this size.
PICTURE = np.ones_like(X)
PICTURE[(Y < 0.65) & (X > 0.3) & (X - 0.3 < 0.8 * (Y - 0.05))] = 0.6
PICTURE[(Y > 0.7) & (Y < 0.92) & (abs(X - 0.5) < 1.15 - Y)] = 0.1
TRIANGLES = 5


def painted(population):
    """Everyone's picture at once. A triangle is three corners and a grey."""
    canvases = np.ones((len(population), *X.shape), np.float32)
    for *corners, grey in population.astype(np.float32).T.reshape(TRIANGLES, 7, -1, 1, 1):
        xs, ys = corners[:3], corners[3:]
        sides = [(xs[i - 1] - xs[i]) * (Y - ys[i]) > (ys[i - 1] - ys[i]) * (X - xs[i]) for i in range(3)]
        canvases = np.where((sides[0] == sides[1]) & (sides[1] == sides[2]), grey, canvases)
    return canvases


def error(population):
    return ((painted(population) - PICTURE) ** 2).mean(axis=(1, 2))


def draw(x, axes):
    axes.imshow(np.hstack([PICTURE, painted(x[None])[0]]), cmap="gray", vmin=0, vmax=1)
    axes.set(xticks=[], yticks=[], xlabel="the picture, and the triangles")


space = [sg.Real(0, 1, bits=8)] * (7 * TRIANGLES)
algorithm = sg.GA(100, sg.Tournament(3), crossover=sg.GeneUniform(), mutation=sg.Gaussian(0.05), elitism=1)
film = sg.lab.Animation("polygons.gif", draw=draw)
result = sg.minimize(error, space, algorithm=algorithm, vectorized=True, generations=512, watch=film, seed=1)
print(result)

assert result.value < 0.1 * PICTURE.var()  # The variance is the least error of any one grey.
