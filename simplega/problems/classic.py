"""The textbooks' functions."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.encoding import Integer
from ..core.kernels import Array
from ..core.reals import Real
from .problem import Problem, ready_made


def x_squared() -> Problem:
    """Goldberg's first example: maximise x**2 on the whole numbers 0 to 31."""
    return ready_made("x_squared", lambda x: x**2, Integer(0, 31), "maximize", optimum=961, solution=31)


def michalewicz_1d() -> Problem:
    """Maximise x sin(10 pi x) + 1 on [-1, 2], to six decimals."""

    def wave(x: Any) -> Any:
        return x * np.sin(10 * np.pi * x) + 1

    space = Real(-1, 2, precision=1e-6)
    return ready_made("michalewicz_1d", wave, space, "maximize", optimum=2.850274, solution=1.850547)


def michalewicz_2d() -> Problem:
    """Maximise 21.5 + x1 sin(4 pi x1) + x2 sin(20 pi x2), to four decimals."""

    def waves(x: Array) -> Array:
        x1, x2 = x.T
        return 21.5 + x1 * np.sin(4 * np.pi * x1) + x2 * np.sin(20 * np.pi * x2)

    space = [Real(-3, 12.1, precision=1e-4), Real(4.1, 5.8, precision=1e-4)]
    return ready_made("michalewicz_2d", waves, space, "maximize", optimum=38.850292, solution=[11.625531, 5.725031])


def dejong_f1(gray: bool = False) -> Problem:
    """The sphere. Its grid misses 0, so the best that can be coded is 7.51e-5."""
    space = [Real(-5.12, 5.12, bits=10, gray=gray)] * 3
    return ready_made("dejong_f1", lambda x: (x**2).sum(axis=-1), space, optimum=0, solution=[0] * 3)


def dejong_f2(gray: bool = False) -> Problem:
    """Rosenbrock's curved valley."""

    def valley(x: Array) -> Array:
        x1, x2 = x.T
        return 100 * (x1**2 - x2) ** 2 + (1 - x1) ** 2

    return ready_made("dejong_f2", valley, [Real(-2.048, 2.048, bits=12, gray=gray)] * 2, optimum=0, solution=[1, 1])


def dejong_f3(gray: bool = False) -> Problem:
    """A staircase, flat almost everywhere."""
    space = [Real(-5.12, 5.12, bits=10, gray=gray)] * 5
    return ready_made("dejong_f3", lambda x: np.floor(x).sum(axis=-1), space, optimum=-30, solution=[-5.12] * 5)


def dejong_f4(seed: int = 0, gray: bool = False) -> Problem:
    """A quartic with Gaussian noise; the optimum is that without noise. Make a new one to repeat a run."""
    noise = np.random.default_rng(seed)

    def quartic(x: Array) -> Array:
        return (x * x) ** 2 @ np.arange(1, 31)

    def noisy_quartic(x: Array) -> Array:
        return quartic(x) + noise.standard_normal(x.shape[:-1])

    space = [Real(-1.28, 1.28, bits=8, gray=gray)] * 30
    return ready_made(
        "dejong_f4", noisy_quartic, space, optimum=0, solution=[0] * 30, noisy=True, true_objective=quartic
    )


def dejong_f5(gray: bool = False) -> Problem:
    """Shekel's foxholes: 25 narrow pits in a plain."""
    steps = np.arange(-32, 33, 16)
    holes = np.column_stack([np.tile(steps, 5), np.repeat(steps, 5)])

    def foxholes(x: Array) -> Array:
        squares = (x[..., None, :] - holes) ** 2
        depths = np.arange(1, 26) + (squares * squares * squares).sum(axis=-1)
        return 1 / (0.002 + (1 / depths).sum(axis=-1))

    space = [Real(-65.536, 65.536, bits=17, gray=gray)] * 2
    return ready_made("dejong_f5", foxholes, space, optimum=0.998004, solution=[-31.978, -31.978])


def rastrigin(variables: int = 10, gray: bool = False) -> Problem:
    """A bowl covered in regular dimples."""

    def dimpled_bowl(x: Array) -> Array:
        return (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=-1)

    return ready_made(
        "rastrigin", dimpled_bowl, [Real(-5.12, 5.12, gray=gray)] * variables, optimum=0, solution=[0] * variables
    )


def schwefel(variables: int = 10, gray: bool = False) -> Problem:
    """The second-best valley lies far from the best."""

    def valleys(x: Array) -> Array:
        return (418.9828872724338 - x * np.sin(np.sqrt(np.abs(x)))).sum(axis=-1)

    return ready_made(
        "schwefel", valleys, [Real(-500, 500, gray=gray)] * variables, optimum=0, solution=[420.968746] * variables
    )


def quartic() -> Problem:
    """Koza's first regression: a tree for x^4 + x^3 + x^2 + x, judged by its absolute error at 20 points of [-1, 1]."""
    from ..gp.trees import Trees  # Loaded only here, so that the problems of numbers do not wait for it.
    from ..programs.cases import Cases

    x = np.linspace(-1, 1, 20)
    error = Cases(x, x**4 + x**3 + x**2 + x, names=["x"]).error("absolute")
    return Problem("quartic", error, Trees(["+", "-", "*"], ["x"], initial_depth=(1, 3), max_depth=7), optimum=0)
