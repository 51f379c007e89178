"""`Annealing`: how a walker shares a run with the GA."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...core.bits import BitSpace
from ...core.checks import check_number
from ...core.kernels import fittest, index_of_best
from ...core.population import Population
from ...core.run import Learner, Run, new_state
from ...core.space import Space
from ...permutations.space import Permutation
from ..parts import Improver
from .walk import Walk, Walker


@dataclass
class Turns(Walker):
    #: The others' evaluations that its own have not yet been set against.
    credit: float = 0.0


@dataclass(frozen=True)
class Annealing(Improver, Learner[Turns]):
    """An improver that anneals one solution, in cycles that grow longer and each begin at the best ever.

    It changes, swaps and creeps genes, or swaps, reverses and shifts items, favouring the moves that pay.
    It gets `first_share` of the evaluations until its first descent is stuck, and `share` of them after that.
    """

    share: float = 0.65
    first_share: float = 0.9
    state: Turns = new_state(Turns)
    survives_restart = True

    def __post_init__(self) -> None:
        check_number("Annealing's share", self.share, 0.001, 0.999)
        check_number("Annealing's first_share", self.first_share, 0.001, 0.999)

    def check(self, space: Space) -> None:
        if not isinstance(space, BitSpace | Permutation):
            raise ValueError(f"Annealing does not work on {type(space).__name__}. Leave it out.")

    def __call__(self, population: Population, run: Run[Any]) -> Population:
        state, best = self.state, run.best_ever.best
        state.credit += len(population) + run.spent
        walk = Walk(state, run)
        if state.row is None:
            walk.start_at(population.genomes[fittest(run.fitness_of(population), 1)])
        found = None
        while state.credit > 0:
            tried = walk.step()
            share = self.share if state.cycle else self.first_share
            state.credit -= len(tried) * (1 - share) / share
            if run.best_ever.best is not best:
                best, found = run.best_ever.best, tried
        if found is None:
            return population
        newcomer = found.take(index_of_best(run.goal.standing(found))[None])
        return population.replaced(fittest(-run.fitness_of(population), 1), newcomer)
