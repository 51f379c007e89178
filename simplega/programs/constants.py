"""Ephemeral random constants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.checks import check_number
from ..core.kernels import Array


class RandomConstants:
    """Ephemeral random constants: uniform in a tuple `(low, high)`, one of a list, or from a function of `rng`."""

    def __init__(self, source: Any) -> None:
        self.source = source
        if callable(source):
            return
        if not isinstance(source, Sequence) or not source or (isinstance(source, tuple) and len(source) != 2):
            raise TypeError(f"constants is a range (low, high), a list of values or a function; not {source!r}.")
        for value in source:
            check_number("A constant", value)

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        if callable(self.source):
            return np.array([self.source(rng) for _ in range(count)], dtype=float)
        if isinstance(self.source, tuple):
            return self.source[0] + rng.random(count) * (self.source[1] - self.source[0])
        return rng.choice(np.array(self.source, dtype=float), count)
