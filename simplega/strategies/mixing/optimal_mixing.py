"""`OptimalMixing`: how the pyramid shares a run with the GA."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.bits import BitSpace
from ...core.checks import check_number, check_whole
from ...core.kernels import Array, fittest, index_of_best
from ...core.population import Population, join
from ...core.run import Learner, Run, new_state
from ..parts import Improver
from .climbers import Climber, as_climbers, as_strings
from .linkage import MAX_POSITIONS, dependence, linkage_tree
from .pyramid import Levels, Pyramid

#: While the GA is stuck, each generation gives mixing this many evaluations a bit, up to this many in all.
EVALUATIONS_PER_BIT, LONGEST_TURN = 20, 10_000


@dataclass
class Turns(Levels):
    #: The evaluations that mixing may still make; negative after a round that overran.
    mixing_credit: float = 0.0
    #: That of the GA's best so far, and the generation until which the GA counts as making progress.
    standing: list[float] | None = None
    busy_until: int = 0


@dataclass(frozen=True)
class OptimalMixing(Improver, Learner[Turns]):
    """An improver for bit strings whose building blocks lie scattered. It needs no population size.

    Random strings climb to local optima and enter the bottom of a pyramid. At each level, they take
    clusters of linked bits from that level's members, keeping each change that is no worse; those that
    gain are added to the level above. The best that comes out joins the GA's population.

    It shares the evaluations with the GA. While the GA has bettered its own population within `patience`
    generations, mixing gets `busy_share` of them; otherwise nearly all. With `ga_first`, a busy GA is also
    left alone: a far fitter newcomer would take its population over, and end its progress by crossover.
    """

    patience: int = 20
    busy_share: float = 0.2
    ga_first: bool = False
    state: Turns = new_state(Turns)
    works_on = BitSpace

    def __post_init__(self) -> None:
        check_whole("OptimalMixing's patience", self.patience)
        check_number("OptimalMixing's busy_share", self.busy_share, 0, 0.99)

    def __call__(self, population: Population, run: Run[BitSpace]) -> Population:
        state = self.state
        progressing = self._ga_is_progressing(population, run)
        if progressing:
            state.mixing_credit += len(population) * self.busy_share / (1 - self.busy_share)
        else:
            state.mixing_credit += min(EVALUATIONS_PER_BIT * run.space.length, LONGEST_TURN)
        if state.mixing_credit <= 0:
            return population
        best = self._mixed(population, run)
        if progressing and self.ga_first:
            return population
        population = _with_newcomer(population, best, run)
        state.standing = max(_best_standing(population, run), state.standing or [])
        return population

    def _mixed(self, population: Population, run: Run[BitSpace]) -> Climber:
        pyramid = Pyramid(self.state, run)
        (leader,) = as_climbers(population.take(fittest(run.fitness_of(population), 1)), run)
        climbers = pyramid.round(leader)
        while pyramid.spent < self.state.mixing_credit:
            climbers += pyramid.round(leader)
        pyramid.save()
        self.state.mixing_credit -= pyramid.spent
        return max(climbers, key=lambda climber: climber.standing)

    def _ga_is_progressing(self, population: Population, run: Run[BitSpace]) -> bool:
        state = self.state
        standing = _best_standing(population, run)
        if state.standing is None:
            state.standing = [-np.inf] if self.ga_first else standing
        if standing > state.standing:
            state.standing = standing
            state.busy_until = run.generation + self.patience
        return run.generation < state.busy_until

    def learned_linkage(self, length: int) -> tuple[Array, list[int]]:
        """For plotting: the dependence among all that it has kept, and an order that puts linked bits together."""
        check_whole("The bits to show the linkage of", length, 1, MAX_POSITIONS)
        solutions = np.unpackbits(np.concatenate(self.state.pyramid), axis=1, count=length)
        linked = max(linkage_tree(solutions, np.random.default_rng(0)), key=len, default=[])
        return dependence(solutions), list(dict.fromkeys([*linked, *range(length)]))


def _best_standing(population: Population, run: Run[BitSpace]) -> list[float]:
    keys = run.goal.standing(population)
    best = int(index_of_best(keys))
    return [key.item(best) for key in keys]


def _with_newcomer(population: Population, climber: Climber, run: Run[BitSpace]) -> Population:
    if climber.bits in as_strings(population.genomes, run):
        return population
    source, row = climber.source
    newcomer = source.take(np.array([row]))
    loser = fittest(run.fitness_of(join([population, newcomer])), len(population) + 1)[-1]
    return population if loser == len(population) else population.replaced(np.array([loser]), newcomer)
