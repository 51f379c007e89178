"""A few solutions that together show nearly every symbol, so that an edit to a function is likely to change one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..core.kernels import Array
from ..core.population import Population, join
from .setup import Setup

#: Each shows at least half of what the others have not, and the best of many far more.
SAMPLES = 6


def unlike_rows(genomes: Array, most: int) -> list[int]:
    """After the first, each shows the most symbols that none before it has shown in the same position."""
    rows, symbols = [0], genomes.reshape(len(genomes), -1)
    is_new = symbols != symbols[0]
    while len(rows) < most and is_new.any():
        rows.append(int(is_new.sum(axis=1).argmax()))
        is_new &= symbols != symbols[rows[-1]]
    return rows


def unlike_members(populations: Sequence[Population | None], setup: Setup) -> Population | None:
    """Of those that were evaluated and defined."""
    if not (known := [each for each in populations if each]):
        return None
    everyone = join(known)
    scores = setup.goal.standing(everyone)[1]
    is_usable = (scores > -np.inf) & (everyone.evaluation > 0)
    # The lowest score is often a flat penalty, which tells nothing of the solution that has it.
    is_above = is_usable & (scores > scores[is_usable].min(initial=np.inf))
    rows = np.flatnonzero(is_above if is_above.any() and not setup.noisy else is_usable)
    return everyone.take(rows[unlike_rows(everyone.genomes[rows], SAMPLES)]) if len(rows) else None
