"""A run's answer as cells of a table, one for each variable."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.bits import Bits
from ..core.space import Space
from .journal import genome_of
from .records import Record

#: A longer string of raw bits gets no column for each. The chromosome holds them all.
MOST_BITS = 1000


def variables_of(record: Record, space: Space) -> Iterator[tuple[str, Any]]:
    if record.chromosome and not (isinstance(space, Bits) and space.length > MOST_BITS):
        (x,) = space.decode_each(genome_of(record, space))
        for name, value in (x if space.named else {"x": x}).items():
            yield from _one_by_one(name, value)


def _one_by_one(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, np.ndarray | list):
        for place, each in enumerate(value.tolist() if isinstance(value, np.ndarray) else value):
            yield from _one_by_one(f"{name}[{place}]", each)
    else:
        yield name, value
