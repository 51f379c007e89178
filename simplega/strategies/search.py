"""The one way to host a search in the GA: its share of the evaluations, its start, and what becomes of its find."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, TypeVar

from ..core.checks import check_number
from ..core.kernels import fittest
from ..core.population import Population, join
from ..core.run import Learner, Run
from .parts import Improver
from .progress import WORTHWHILE, Starts, gain_of

#: What a search has earned is multiplied by this power of the part of its evaluations that came before its last gain.
#: So one that began at sixteen for each of the GA's is level with it when it has spent two and a half times as much.
FADING = 3


@dataclass
class Effort(Starts):
    #: The GA's evaluations that its own have not yet been set against; negative after a turn that overran.
    credit: float = 0.0
    #: Its evaluations in all, and up to its last gain; and the small gains that it has made since.
    spent: int = 0
    useful: int = 0
    gained: float = 0.0


EffortT = TypeVar("EffortT", bound=Effort)


@dataclass(frozen=True)
class Search(Improver, Learner[EffortT]):
    """Of its own and the GA's evaluations, it has `most_share` while it gains, and fades to `least_share`."""

    least_share: float
    most_share: float = 16 / 17

    survives_restart = True

    def __post_init__(self) -> None:
        for share in (self.least_share, self.most_share):
            check_number(f"{type(self).__name__}'s share", share, 0, 0.999)

    @abstractmethod
    def search(self, start: Population, allowance: int, run: Run[Any]) -> Population:
        """Spend about `allowance` evaluations, and return the best that was found. `start` is the fittest member."""

    def credit_for(self, gain: float) -> float:
        """What a turn's gain counts for."""
        return gain

    def __call__(self, population: Population, run: Run[Any]) -> Population:
        state = self.state
        state.see(run)
        state.credit += len(population)
        while state.credit > 0:
            record, before, ratio = run.best_ever.best, run.spent, self._ratio(run)
            start = population.take(fittest(run.fitness_of(population), 1))
            population = written_back(self.search(start, int(state.credit * ratio) + 1, run), population, run)
            spent = max(run.spent - before, 1)
            state.credit -= spent / ratio
            state.spent += spent
            state.gained += self.credit_for(gain_of(run.best_ever.best, record, state.origin))
            if state.gained > WORTHWHILE:
                state.useful, state.gained = state.spent, 0.0
        return population

    def _ratio(self, run: Run[Any]) -> float:
        """Its evaluations for each of the GA's. One that rests gives way to those that gain."""
        searches = [each for each in run.parts if isinstance(each, Search)] or [self]
        others = sum(each._earned(each is searches[0]) for each in searches if each is not self)
        return max(self._earned(self is searches[0]), _odds(self.least_share) / (1 + others), _odds(0.001))

    def _earned(self, is_first: bool) -> float:
        """The first search begins with the most, and the others must earn it."""
        state = self.state
        return _odds(self.most_share) * ((state.useful / state.spent) ** FADING if state.spent else is_first)


def _odds(share: float) -> float:
    return share / (1 - share)


def written_back(found: Population, population: Population, run: Run[Any]) -> Population:
    """It takes the place of the least fit if it is the fittest. Lesser finds would crowd the population."""
    fitness = run.fitness_of(join([population, found]))
    return population.replaced(fittest(-fitness[:-1], 1), found) if fitness[-1] > fitness[:-1].max() else population
