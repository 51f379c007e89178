"""`OptimalMixing`: the population pyramid as a search."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.bits import BitSpace
from ...core.checks import check_whole
from ...core.kernels import Array
from ...core.population import Population
from ...core.run import Run, new_state
from ..search import Search
from .climbers import as_climbers
from .linkage import MAX_POSITIONS, dependence, linkage_tree
from .pyramid import Levels, Pyramid


@dataclass(frozen=True)
class OptimalMixing(Search[Levels]):
    """A search for bit strings whose building blocks lie scattered. It needs no population size.

    Random strings climb to local optima and enter the bottom of a pyramid. At each level, they take
    clusters of linked bits from that level's members, keeping each change that is no worse; those that
    gain are added to the level above.
    """

    least_share: float = 0.9
    state: Levels = new_state(Levels)

    works_on = BitSpace

    def search(self, start: Population, allowance: int, run: Run[BitSpace]) -> Population:
        pyramid, limit = Pyramid(self.state, run), run.spent + allowance
        (leader,) = as_climbers(start, run)
        climbers = pyramid.round(leader)
        while run.spent < limit:
            climbers += pyramid.round()
        pyramid.save()
        return max(climbers, key=lambda climber: climber.standing).evaluated

    def learned_linkage(self, length: int) -> tuple[Array, list[int]]:
        """For plotting: the dependence among all that it has kept, and an order that puts linked bits together."""
        check_whole("The bits to show the linkage of", length, 1, MAX_POSITIONS)
        solutions = np.unpackbits(np.concatenate(self.state.pyramid), axis=1, count=length)
        linked = max(linkage_tree(solutions, np.random.default_rng(0)), key=len, default=[])
        return dependence(solutions), list(dict.fromkeys([*linked, *range(length)]))
