"""One walker under Metropolis's rule, with a temperature and penalty weights that set themselves."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.kernels import Array
from ...core.penalties import PenaltyMethod
from ...core.population import Population
from ...core.run import Run
from ..constraint_methods import AdaptivePenalty, chosen_method
from ..search import Effort
from .moves import GeneMoves, Sweep, moves_for

#: The worsening moves accepted in one sweep of the neighbourhood: as a cycle begins, for each position; and as it ends.
#: That undoes part of the best ever and not all. The share of them that is accepted is never more than the last.
HOT_PER_POSITION, COLD, HOTTEST = 0.25, 0.2, 0.02
#: The first cycle takes this many sweeps, and each is this many times as long as the last, so any budget is served.
FIRST_SWEEPS, LENGTHENING = 10, 1.5
#: Before each cycle it descends from a new start, which is all that an easy problem needs, until there is no gain in
#: this many sweeps or in this many evaluations for each position, whichever is longer.
IDLE_SWEEPS, IDLE_PER_POSITION = 2, 20
#: The temperature is fitted to this many of the latest worsenings.
REMEMBERED = 400
#: Moves are evaluated in batches, of a size that holds this many acceptable ones on average, within these limits.
ACCEPTED_IN_A_BATCH, SMALLEST_BATCH, LARGEST_BATCH = 0.5, 2, 24
#: For each evaluation: how fast a broken constraint's weight rises, and how fast old successes are forgotten.
WEIGHT_RATE, FORGETTING = 0.001, 0.002
#: The weights fall as fast while the walker is feasible. While it is not, those that hold fall at this share of it.
EASING = 0.1
#: In the first descent they change this many times as fast, since the first weights are only a guess.
HASTE = 5
#: No kind of move is tried less often than this share of the best kind.
RAREST_KIND = 0.2


@dataclass
class Walker(Effort, Sweep):
    #: Its row, its score and its violations.
    row: Array | None = None
    score: float = 0.0
    violations: Array = field(default_factory=lambda: np.empty(0))
    weights: Array = field(default_factory=lambda: np.empty(0))
    #: Evaluations into this cycle, and its length; 0 during the first descent, when they count from the last gain.
    elapsed: int = 0
    cycle: int = 0
    temperature: float = 0.0
    #: Evaluations since the temperature was fitted.
    unfitted: int = 0
    worsenings: list[float] = field(default_factory=list)
    acceptance: float = 0.5
    #: For each kind of move, a fading count of its tries and of its gains.
    tries: Array = field(default_factory=lambda: np.empty(0))
    gains: Array = field(default_factory=lambda: np.empty(0))


class Walk:
    """The walker at work, for one generation."""

    def __init__(self, walker: Walker, run: Run[Any]) -> None:
        self.walker, self.run = walker, run
        self.moves = moves_for(run.space, walker, run.rng)
        self.sweep = self.moves.neighbourhood
        # A penalty that the user chose is followed. Any other method ranks, or adapts to the population and not to us.
        method = chosen_method(run)
        self.penalty = method if isinstance(method, PenaltyMethod) and not isinstance(method, AdaptivePenalty) else None
        if not len(walker.tries):
            walker.tries, walker.gains = np.full((2, len(self.moves.kinds)), [[10.0], [1.0]])

    def start_at(self, genomes: Array) -> None:
        self.walker.row = self.moves.rows(genomes)[0]
        scores, violations = self._measures(self.run.evaluate(genomes))
        self.walker.score, self.walker.violations = scores.item(0), violations[0]

    def _measures(self, population: Population) -> tuple[Array, Array]:
        if self.penalty or not population.violations.size:
            fitness = self.penalty.fitness(population, self.run) if self.penalty else self.run.fitness_of(population)
            return fitness, np.empty((len(population), 0))
        violations = population.violations
        if len(self.walker.weights) != violations.shape[1]:
            self.walker.weights = _first_weights(self.run.goal.merit(self.run.population), violations)
            self.walker.violations = np.full(violations.shape[1], np.inf)
        return self.run.goal.merit(population), violations

    def step(self) -> Population:
        """Try a batch of moves, and take the best of those that pass."""
        walker, rng = self.walker, self.run.rng
        assert walker.row is not None
        count = int(min(max(ACCEPTED_IN_A_BATCH / (walker.acceptance + 1e-9), SMALLEST_BATCH), LARGEST_BATCH))
        luck = rng.random((5, count))
        rows, kinds = walker.row[None].repeat(count, axis=0), self._kinds(luck[0])
        for row, kind, numbers in zip(rows, kinds.tolist(), luck[2:].T.tolist()):
            self.moves.kinds[kind](row, *numbers)
        tried = self.run.evaluate(genomes := self.moves.genomes(rows))
        scores, violations = self._measures(tried)
        losses = self._losses(scores, violations)
        passes = losses <= -walker.temperature * np.log1p(-luck[1])
        if passes.any():
            best = np.where(passes, losses, np.inf).argmin()
            walker.row = (rows if tried.genomes is genomes else self.moves.rows(tried.genomes))[best]
            walker.score, walker.violations = scores.item(best), violations[best]
        self._learn(kinds, losses, passes)
        return tried

    def _kinds(self, luck: Array) -> Array:
        rates = self.walker.gains / self.walker.tries + 1e-12
        if (
            not self.walker.cycle
            and self.walker.elapsed < IDLE_SWEEPS * self.sweep
            and isinstance(self.moves, GeneMoves)
        ):
            rates[0] = rates.sum()  # Single changes are tried in order, and so are the surest way down.
        edges = np.maximum(rates, RAREST_KIND * rates.max()).cumsum()
        return edges.searchsorted(luck * edges[-1])

    @np.errstate(invalid="ignore", over="ignore")
    def _losses(self, scores: Array, violations: Array) -> Array:
        """From one undefined solution to another is no loss, so that the walker can find its way out."""
        walker = self.walker
        losses = walker.score - scores
        if violations.size:
            losses += (violations - walker.violations) @ walker.weights
        return np.where(losses == losses, losses, 0.0)

    def _learn(self, kinds: Array, losses: Array, passes: Array) -> None:
        walker, count = self.walker, len(kinds)
        kept = 1 - FORGETTING * count
        walker.tries = kept * walker.tries + np.bincount(kinds, minlength=len(walker.tries)) + 1e-3
        walker.gains = kept * walker.gains + np.bincount(kinds, losses < 0, len(walker.tries))
        walker.acceptance += (np.count_nonzero(passes) - count * walker.acceptance) / 100
        walker.worsenings += losses[(losses > 0) & (losses < np.inf)].tolist()
        walker.elapsed += count
        if len(walker.violations):
            broken = walker.violations > 0
            change = np.where(broken, 1.0, -EASING if broken.any() else -1.0)
            rate = WEIGHT_RATE * count * (1 if walker.ends else HASTE)
            walker.weights = np.clip(walker.weights * (1 + rate * change), 1e-200, 1e200)
        elif not walker.cycle and losses.min() < 0:
            walker.elapsed = 0
        walker.unfitted += count
        if walker.unfitted > REMEMBERED // 8:
            self._cool()

    def _begin(self, cycle: int, genomes: Array) -> None:
        self.walker.elapsed, self.walker.cycle, self.walker.temperature = 0, cycle, 0.0
        self.start_at(genomes)

    def _cool(self) -> None:
        walker = self.walker
        walker.unfitted = 0
        del walker.worsenings[:-REMEMBERED]
        if walker.cycle and walker.elapsed >= walker.cycle:
            self._begin(0, self.run.space.random(1, self.run.rng))
        elif not walker.cycle and walker.elapsed >= max(
            IDLE_SWEEPS * self.sweep, IDLE_PER_POSITION * self.moves.length
        ):
            assert walker.row is not None
            walker.end_at(ended := self.run.evaluate(self.moves.genomes(walker.row[None])), self.run)
            cycle = int(FIRST_SWEEPS * self.sweep * LENGTHENING ** (len(walker.ends) - 1))
            self._begin(cycle, (self.run.best_ever.best or ended).genomes)
        if walker.cycle and walker.worsenings:
            hot = min(HOT_PER_POSITION * self.moves.length / self.sweep, HOTTEST)
            share = hot * min(COLD / self.sweep / hot, 0.1) ** (walker.elapsed / walker.cycle)
            walker.temperature = temperature_for(np.array(walker.worsenings), share)


def temperature_for(worsenings: Array, share: float) -> float:
    """The T at which the mean of exp(-worsening / T) is `share`, by Newton's method on 1 / T.

    >>> round(temperature_for(np.array([2.0, 2.0]), math.exp(-4)), 6)
    0.5
    """
    least = worsenings.min()
    gaps = worsenings / np.maximum(least, worsenings / 1e12)
    coldness = -math.log(share) / gaps.mean()
    for _ in range(8):
        chances = np.exp(-coldness * gaps)
        coldness += math.log(chances.mean() / share) * chances.sum() / (chances @ gaps)
    return min(float(least) / float(coldness), 1e300)


def _first_weights(merit: Array, violations: Array) -> Array:
    """A typical violation costs as much as the population's objective varies."""
    finite = merit[np.isfinite(merit)]
    sizes = np.where(np.isfinite(violations), violations, 0).max(axis=0)
    return (np.ptp(finite) or 1.0 if len(finite) else 1.0) / np.where(sizes > 0, sizes, sizes.max() or 1.0)
