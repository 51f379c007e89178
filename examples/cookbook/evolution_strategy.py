"""A self-adaptive (15, 100) evolution strategy. Each individual carries its own step size, which evolves with it."""

import numpy as np

import simplega as sg

N = 10
CENTRE = np.linspace(-2, 2, N)


def sphere(x, step):
    return np.sum((x - CENTRE) ** 2)


def mutate(parent, rng):
    """The step changes first, so that it is judged by the move that it makes."""
    step = parent["step"] * np.exp(rng.normal() / np.sqrt(N))
    return {"x": parent["x"] + step * rng.normal(size=N), "step": step}


def draw(solution, axes):
    axes.plot(CENTRE, "kx", markersize=12, label="optimum")
    axes.errorbar(range(N), solution["x"], solution["step"], fmt="o", label=f"x, with a step of {solution['step']:.0e}")
    axes.set(xlabel="variable", ylim=(-5, 5))
    axes.legend(loc="upper left")


space = {"x": [sg.Real(-5, 5)] * N, "step": sg.Real(1e-9, 3, log=True)}
rng = np.random.default_rng(1)
first = [{"x": rng.uniform(-5, 5, N), "step": 1} for _ in range(15)]
variation = [sg.Arithmetic(0.5), sg.on_values(mutate)]
algorithm = sg.GA(15, sg.Shuffled(), variation=variation, replacement=sg.Comma(100))
film = sg.lab.Animation("evolution_strategy.gif", draw=draw)
result = sg.minimize(sphere, space, algorithm=algorithm, initial=first, generations=64, watch=film, seed=1)
print(result)

assert np.allclose(result.x["x"], CENTRE, atol=1e-3) and result.x["step"] < 1e-3
