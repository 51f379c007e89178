"""Differential variation: read as numbers, the differences within a population are steps that fit the landscape."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array, fittest, random_below
from ..core.checks import check_probability
from ..core.run import Run
from ..core.variation import Operator
from .chromosome import Chromosome


@dataclass(frozen=True)
class Differential(Operator):
    """Read the genes as integers and write back x + F (good - x) + F (a - b), in a share of them.

    `good` is one of the best `good_share` of the population, and a and b are any two members.
    F and the share of genes changed differ from child to child, around values that drift toward
    those of children who took their parent's place, as in JADE (Zhang and Sanderson 2009).
    It is meant for `Everyone()` and `OneToOne()`; with others, the values stay where they start.
    """

    good_share: float = 0.2
    learning_rate: float = 0.1
    works_on = Chromosome

    def __post_init__(self) -> None:
        check_probability("Differential's good_share", self.good_share)
        check_probability("Differential's learning_rate", self.learning_rate)

    def draw(self, genomes: Array, run: Run) -> Array:
        """The children's genes, as numbers."""
        space: Any = run.space
        everyone = space.numbers(run.population.genomes)
        parents = everyone if np.array_equal(genomes, run.population.genomes) else space.numbers(genomes)
        self._learn(everyone, run.memory)
        weights, shares = _rates(len(parents), run)
        targets = self._targets(parents, everyone, weights, run)
        changed = run.rng.random(parents.shape) < shares[:, None]
        changed[np.arange(len(parents)), random_below(parents.shape[1], len(parents), run.rng)] = True
        children = np.where(changed, _within_range(targets, parents, space.last), parents)
        run.memory["trial"] = [parents, children, weights, shares]
        return children

    def apply(self, genomes: Array, choices: Array, space: Chromosome) -> Array:
        return space.from_numbers(choices)

    def _targets(self, parents: Array, everyone: Array, weights: Array, run: Run) -> Array:
        space: Any = run.space
        good = fittest(run.fitness, max(1, int(self.good_share * len(everyone))))
        # Recently beaten parents may serve as b: their difference from a points the way of progress.
        known = np.concatenate([everyone, run.memory.get("beaten", everyone[:0])])
        g, a, b = random_below(np.array([[len(good)], [len(everyone)], [len(known)]]), (3, len(parents)), run.rng)
        leaders, others = everyone.take(good[g], axis=0), everyone.take(a, axis=0)
        steps = weights[:, None] * (leaders - parents + others - known.take(b, axis=0))
        if space.coarse.any():
            return _for_coarse_genes(parents, steps, leaders, others, run)
        return parents + np.floor(steps + 0.5).astype(parents.dtype)

    def _learn(self, everyone: Array, memory: dict[str, Any]) -> None:
        if "trial" not in memory or memory["trial"][1].shape != everyone.shape:
            return
        parents, children, weights, shares = memory["trial"]
        won = (children == everyone).all(axis=1).nonzero()[0]
        if len(won):
            weight, share = memory.get("rates", FIRST_RATES)
            weight += self.learning_rate * (_lehmer_mean(weights[won]) - weight)
            share += self.learning_rate * (_lehmer_mean(shares[won]) - share)
            beaten = np.concatenate([parents.take(won, axis=0), memory.get("beaten", parents[:0])])
            memory.update(rates=[float(weight), float(share)], beaten=beaten[: len(everyone)])


#: The F and the share of genes changed that a run starts around.
FIRST_RATES = (0.6, 0.8)


def _lehmer_mean(values: Array) -> float:
    """It leans to the larger values, which offsets how easily small changes succeed."""
    return values.dot(values) / (values.sum() + 1e-12)


def _rates(count: int, run: Run) -> tuple[Array, Array]:
    weight, share = run.memory.get("rates", FIRST_RATES)
    weights = np.minimum(np.maximum(weight + 0.1 * run.rng.standard_cauchy(count), 0.3), 1.0)
    return weights, np.minimum(np.maximum(run.rng.normal(share, 0.15, count), 0.0), 1.0)


def _for_coarse_genes(parents: Array, steps: Array, leaders: Array, others: Array, run: Run) -> Array:
    """A gene with few values soon has the same one in everybody, and then its differences are all zero.

    So now and then it moves by one regardless. A gene whose values have no order is copied or redrawn.
    """
    space: Any = run.space
    chance, rounding = run.rng.random((2, *parents.shape))
    stirred = space.coarse & (chance < 0.2 / parents.shape[1])
    steps = steps + stirred * np.where(rounding < 0.5, -1, 1)
    targets = parents + np.floor(steps + rounding).astype(parents.dtype)
    if space.unordered.any():
        redrawn = random_below(np.where(space.unordered, space.last + 1, 1).astype(float), parents.shape, run.rng)
        copied = np.where(rounding < 0.3, leaders, np.where(rounding < 0.6, others, parents))
        targets = np.where(space.unordered, np.where(stirred, redrawn, copied), targets)
    return targets


def _within_range(targets: Array, parents: Array, last: Array) -> Array:
    """A gene that would leave its range goes halfway from its parent to the end that it passed."""
    ends = np.minimum(np.maximum(targets, 0), last)
    return np.where(ends == targets, targets, (parents + ends + (targets > 0)) >> 1)
