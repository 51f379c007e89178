"""Helpers for the tests."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import simplega as sg

DATA = Path(__file__).parent / "data"


class Counted:
    """A function that remembers its calls."""

    def __init__(self, function):
        self.function, self.arguments, self.values = function, [], []

    def __call__(self, x):
        self.arguments.append(np.copy(x) if isinstance(x, np.ndarray) else x)
        self.values.append(self.function(x))
        return self.values[-1]


def run_on(space, seed=0, **options):
    """A `Run`, for calling an operator's `draw`."""
    idle = sg.GA(2, variation=[])
    _, second = sg.evolve(lambda *_, **__: 0, space, algorithm=idle, generations=1, seed=seed, **options)
    return second.breeding.run


def assert_shares(counts, trials, probabilities):
    """Within five standard deviations, which a right answer fails once in two million tries."""
    expected = np.asarray(probabilities) * trials
    assert np.all(np.abs(counts - expected) <= 5 * np.sqrt(expected * (1 - np.asarray(probabilities))) + 1e-6)


def assert_same_run(first, second):
    assert first.history == second.history
    assert first.population.bits == second.population.bits
    for name in ("bits", "value", "generation", "evaluations", "stop_reason", "violations", "seed"):
        assert getattr(first, name) == getattr(second, name), name
    for name in ("top", "front"):
        assert [each.bits for each in getattr(first, name)] == [each.bits for each in getattr(second, name)]


def regression_cases(rows=12):
    X = np.random.default_rng(0).uniform(-2, 2, (rows, 2))
    return sg.Cases(X, np.exp(X[:, 0]) * X[:, 1] + 0.3, names=["a", "b"])


def column(page, name, table="members"):
    number = 1 + page.locator(f"#{table} th").all_inner_texts().index(name)
    return page.locator(f"#{table} td:nth-child({number})").all_inner_texts()


#: .ci/windows names another Python to serve the live lab.
PYTHON = os.environ.get("SIMPLEGA_PYTHON", "").split() or [sys.executable]


@contextmanager
def served(*arguments):
    """Runs Python with these arguments, and gives the address that it prints."""
    with subprocess.Popen(
        [*PYTHON, "-u", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            yield re.search(r"http://[\d.:]+/", server.stdout.readline())[0]
        finally:
            server.kill()
