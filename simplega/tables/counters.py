"""Columns that only count the rows. A formula of one says nothing about a new row."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

import numpy as np

from ..core.kernels import Array

#: Names that mean nothing else, whatever the numbers; and names that count only if the numbers run 1, 2, 3.
IDENTIFIERS = re.compile(r"row ?(names?|id|no|num|number)?|index|idx|id|unnamed 0|(serial|sr|sl|s|lfd) ?(no|nr|number)")
COUNTERS = re.compile(
    r"|no|nr|num|number|obs|observation|case|sample|trial|run|record|entry|item|line|point|.* (id|no|nr)"
)
FEWEST_ROWS = 4


def row_counters(X: Array, names: Sequence[str], keep: Collection[str] = ()) -> list[str]:
    """Those that are named as counters, or run 1, 2, 3 in step with another column. The last input is never one."""
    found: list[str] = []
    for column, name in enumerate(names):
        others = [at for at, other in enumerate(names) if at != column and other not in found]
        if name not in keep and others and len(X) >= FEWEST_ROWS and _counts_rows(X, column, name, others):
            found.append(name)
    return found


def _counts_rows(X: Array, column: int, name: str, others: list[int]) -> bool:
    values = X[:, column]
    if (values[:100] % 1).any() or (values % 1).any() or len(np.unique(values)) < len(values):
        return False
    words = " ".join(re.findall(r"[^\W_]+", name.lower()))
    if IDENTIFIERS.fullmatch(words) and name != "Id":  # That one is a transistor's drain current.
        return True
    if values.min() not in (0, 1) or np.ptp(values) != len(values) - 1:
        return False
    if COUNTERS.fullmatch(words) or words == "id":
        return True
    order = values.argsort()
    steps = (np.diff(X[order, other]) for other in others)
    return any(step[0] and np.allclose(step, step[0], rtol=1e-6, atol=0) for step in steps)
