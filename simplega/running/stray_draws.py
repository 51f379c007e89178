"""Noticing that the user's code draws from a global generator, which the seed does not set."""

from __future__ import annotations

import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def noting_draws(unseeded: set[str]) -> Iterator[None]:
    """Adds the name of each generator that moved meanwhile. They are only read, once before and once after."""
    before = _states()
    try:
        yield
    finally:
        unseeded.update(name for name, state in _states().items() if state != before[name])


def _states() -> dict[str, object]:
    return {"random": random.getstate(), "numpy.random": pickle.dumps(np.random.get_state(legacy=False))}  # noqa: NPY002
