"""Differential variation: read as numbers, the differences within a population are steps that fit the landscape."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..chromosomes.choice import Choice
from ..core.checks import check_probability
from ..core.encoding import GeneCoding, GeneSpace
from ..core.kernels import Array, fittest, random_below
from ..core.reals import Real
from ..core.run import Learner, Run, new_state
from ..core.variation import Operator

#: The F and the share of genes changed that a run starts around, and how far each child's own stray from those.
FIRST_RATES, WEIGHT_SPREAD, SHARE_SPREAD = (0.6, 0.8), 0.1, 0.15
#: With a smaller F, a population shrinks faster than it moves.
LEAST_WEIGHT = 0.3
#: A real of fewer bits than this has so few values that it is moved as an integer is.
COARSE_BITS = 12
#: The share of children in which one coarse gene moves regardless of the differences.
STIRRED_SHARE = 0.2
#: The chance that an unordered gene is copied from the good individual; and, again, from another.
COPYING_RATE = 0.3


class Trial(NamedTuple):
    """The children that await their fate: their parents' genes, and the rates that made each."""

    parents: Array
    weights: Array
    shares: Array
    population_size: int


@dataclass
class Experience:
    rates: tuple[float, float] = FIRST_RATES
    #: The genes of parents who lately lost their place.
    beaten: Array | None = None
    trial: Trial | None = None


@dataclass(frozen=True)
class Differential(Operator[GeneSpace], Learner[Experience]):
    """Read the genes as integers and write back x + F (good - x) + F (a - b), in a share of them.

    `good` is one of the best `good_share` of the population, and a and b are any two members.
    F and the share of genes changed differ from child to child, around values that drift toward
    those of the children who survived, as in JADE (Zhang and Sanderson 2009).
    """

    good_share: float = 0.2
    learning_rate: float = 0.1
    state: Experience = new_state(Experience)
    works_on = GeneSpace
    learns = True

    def __post_init__(self) -> None:
        check_probability("Differential's good_share", self.good_share)
        check_probability("Differential's learning_rate", self.learning_rate)

    def draw(self, genomes: Array, run: Run[GeneSpace]) -> Array:
        """The children's genes, as numbers."""
        coding = run.space.coding
        rng = run.rng
        everyone = coding.numbers(run.population.genomes)
        parents = everyone if np.array_equal(genomes, run.population.genomes) else coding.numbers(genomes)
        weight, share = self.state.rates
        weights = np.minimum(np.maximum(weight + WEIGHT_SPREAD * rng.standard_cauchy(len(parents)), LEAST_WEIGHT), 1.0)
        shares = np.minimum(np.maximum(rng.normal(share, SHARE_SPREAD, len(parents)), 0.0), 1.0)
        targets = self._targets(parents, everyone, weights, run)
        changed = rng.random(parents.shape) < shares[:, None]
        changed[np.arange(len(parents)), random_below(parents.shape[1], len(parents), rng)] = True
        self.state.trial = Trial(parents, weights, shares, len(everyone))
        return np.where(changed, _within_range(targets, parents, coding.last), parents)

    def apply(self, genomes: Array, choices: Array, space: GeneSpace) -> Array:
        return space.coding.genomes(choices)

    def _targets(self, parents: Array, everyone: Array, weights: Array, run: Run[GeneSpace]) -> Array:
        good = fittest(run.fitness, max(1, int(self.good_share * len(everyone))))
        # Recently beaten parents may serve as b: their difference from a points the way of progress.
        known = everyone if self.state.beaten is None else np.concatenate([everyone, self.state.beaten])
        g, a, b = random_below(np.array([[len(good)], [len(everyone)], [len(known)]]), (3, len(parents)), run.rng)
        leaders = everyone.take(good[g], axis=0)
        others = everyone.take(a, axis=0)
        steps = weights[:, None] * (leaders - parents + others - known.take(b, axis=0))
        if coarse_genes(run.space.coding).any():
            return _for_coarse_genes(parents, steps, leaders, others, run)
        return parents + np.floor(steps + 0.5).astype(parents.dtype)

    def learn(self, survived: Array) -> None:
        state = self.state
        trial = self.state.trial
        state.trial = None
        if trial is None or not len(won := survived.nonzero()[0]):
            return
        weight, share = state.rates
        weight += self.learning_rate * (_lehmer_mean(trial.weights[won]) - weight)
        share += self.learning_rate * (_lehmer_mean(trial.shares[won]) - share)
        state.rates = (float(weight), float(share))
        beaten = trial.parents.take(won, axis=0)
        state.beaten = (beaten if state.beaten is None else np.concatenate([beaten, state.beaten]))[
            : trial.population_size
        ]


def _lehmer_mean(values: Array) -> float:
    """It leans to the larger values, which offsets how easily small changes succeed."""
    return values.dot(values) / (values.sum() + 1e-12)


@lru_cache(maxsize=4)
def coarse_genes(coding: GeneCoding) -> Array:
    """Which genes have few values."""
    return np.array(
        [not isinstance(gene, Real) or bool(gene.step) or gene.length < COARSE_BITS for gene in coding.genes]
    )


@lru_cache(maxsize=4)
def _unordered_genes(coding: GeneCoding) -> Array:
    """Which genes have neighbouring values with nothing in common."""
    return np.array([isinstance(gene, Choice) and not gene.is_ordered for gene in coding.genes])


def _for_coarse_genes(parents: Array, steps: Array, leaders: Array, others: Array, run: Run[GeneSpace]) -> Array:
    """A gene with few values soon has the same one in everybody, and then its differences are all zero.

    So now and then it moves by one regardless. A gene whose values have no order is copied or redrawn.
    """
    coding = run.space.coding
    unordered = _unordered_genes(run.space.coding)
    chance, rounding = run.rng.random((2, *parents.shape))
    stirred = coarse_genes(coding) & (chance < STIRRED_SHARE / parents.shape[1])
    steps = np.where(stirred, steps + np.where(rounding < 0.5, -1, 1), steps)
    targets = parents + np.floor(steps + rounding).astype(parents.dtype)
    if unordered.any():
        redrawn = random_below(np.where(unordered, coding.last + 1, 1).astype(float), parents.shape, run.rng)
        copied = np.where(rounding < COPYING_RATE, leaders, np.where(rounding < 2 * COPYING_RATE, others, parents))
        targets = np.where(unordered, np.where(stirred, redrawn, copied), targets)
    return targets


def _within_range(targets: Array, parents: Array, last: Array) -> Array:
    """A gene that would leave its range goes halfway from its parent to the end that it passed."""
    ends = np.minimum(np.maximum(targets, 0), last)
    return np.where(ends == targets, targets, ends + np.sign(parents - ends) * (abs(parents - ends) // 2))
