"""`Annealing`: a search by one walker."""

from __future__ import annotations

from dataclasses import InitVar, dataclass
from typing import Any

from ...core.bits import BitSpace
from ...core.population import Population, join
from ...core.run import Run, new_state
from ...core.space import Space
from ...permutations.space import Permutation
from ..search import Search
from .walk import Walk, Walker


@dataclass(frozen=True)
class Annealing(Search[Walker]):
    """A search that descends from a new start, then anneals from the best ever; in cycles that grow longer.

    It changes, swaps and creeps genes, or swaps, reverses and shifts items, favouring the moves that pay.
    Real genes are held, unless there are no others.
    """

    least_share: float = 0.65
    state: Walker = new_state(Walker)
    #: Another name for `least_share`.
    share: InitVar[float | None] = None

    def __post_init__(self, share: float | None) -> None:
        if share is not None:
            object.__setattr__(self, "least_share", share)
        super().__post_init__()

    def check(self, space: Space) -> None:
        if not isinstance(space, BitSpace | Permutation):
            raise ValueError(f"Annealing does not work on {type(space).__name__}. Leave it out.")

    def search(self, start: Population, allowance: int, run: Run[Any]) -> Population:
        walk, limit, found, record = Walk(self.state, run), run.spent + allowance, [start], run.best_ever.best
        if self.state.row is None:
            walk.start_at(start.genomes)
        while run.spent < limit:
            tried = walk.step()
            if run.best_ever.best is not record:
                record, found = run.best_ever.best, [start, tried]
        return run.goal.leader(join(found))
