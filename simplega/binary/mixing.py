"""Linkage learning with optimal mixing, after the parameter-less population pyramid (Goldman and Punch 2014)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, fittest, random_below
from ..core.best import index_of_best
from ..core.checks import check_number, check_whole
from ..core.population import Population, join
from ..core.run import Run
from ..core.space import Space
from .climbers import Climber, Search, as_climbers, as_genomes, as_strings, climb, conform, mask_of, mix, run_in_step
from .linkage import MAX_POSITIONS, dependence, linkage_tree
from .space import BitSpace

#: A level of the pyramid keeps its latest solutions, up to this many bits in all.
MAX_LEVEL_BITS = 2 * 10**6
#: A position is settled when this share of climbs agree on it. Settled bits are set a group at a time,
#: except in a few climbs that test every bit.
SETTLED_SHARE, GROUP, CHECKING_RATE = 0.88, 4, 0.05
#: Stop rules that count generations wait for a climb to end, so even the first is bounded.
FIRST_CLIMB_EVALUATIONS = 50_000


@dataclass(frozen=True)
class OptimalMixing:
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

    def __post_init__(self) -> None:
        check_whole("OptimalMixing's patience", self.patience)
        check_number("OptimalMixing's busy_share", self.busy_share, 0, 0.99)

    def check(self, space: Space) -> None:
        if not isinstance(space, BitSpace):
            raise ValueError(f"OptimalMixing works on bit strings, not on {type(space).__name__}. Leave it out.")

    def __call__(self, population: Population, run: Run) -> Population:
        busy = self._is_busy(population, run)
        allowance = (
            run.child_count * self.busy_share / (1 - self.busy_share) if busy else min(20 * run.space.length, 10_000)
        )
        credit = run.memory.get("mixing_credit", 0.0) + allowance
        if credit > 0:
            pyramid = Pyramid(run)
            leader = as_climbers(run.leader(population), run)[0]
            climbers = pyramid.round(leader)
            while pyramid.spent < credit:
                climbers += pyramid.round(leader)
            pyramid.save()
            credit -= pyramid.spent
            if not (busy and self.ga_first):
                population = _with_newcomer(population, max(climbers, key=lambda climber: climber.key), run)
                run.memory["standing"] = max(_standing(population, run), run.memory["standing"])
        run.memory["mixing_credit"] = credit
        return population

    def _is_busy(self, population: Population, run: Run) -> bool:
        standing = _standing(population, run)
        if standing > run.memory.setdefault("standing", [-np.inf] if self.ga_first else standing):
            run.memory.update(standing=standing, busy_until=run.generation + self.patience)
        return run.generation < run.memory.get("busy_until", 0)


def _standing(population: Population, run: Run) -> list[float]:
    keys = run.goal.standing(population)
    best = int(index_of_best(keys))
    return [key.item(best) for key in keys]


def _with_newcomer(population: Population, climber: Climber, run: Run) -> Population:
    if climber.bits in as_strings(population.genomes, run):
        return population
    source, row = climber.source
    newcomer = source.take(np.array([row]))
    loser = fittest(run.fitness_of(join([population, newcomer])), len(population) + 1)[-1]
    return population if loser == len(population) else population.replaced(np.array([loser]), newcomer)


class Pyramid:
    def __init__(self, run: Run) -> None:
        self.run, self.length, self.spent = run, run.space.length, 0
        self.levels = [
            as_strings(np.unpackbits(level, axis=1, count=self.length), run) for level in run.memory.get("pyramid", [])
        ]
        self.seen = {bits for level in self.levels for bits in level}
        #: How many strings have climbed, and how many of them ended with a 1 in each position.
        self.climbs, self.ones = (run.memory.get("climbs", 0), run.memory.get("climbed_ones", np.zeros(self.length)))

    def save(self) -> None:
        levels = [np.packbits(as_genomes(level, self.run), axis=1) for level in self.levels]
        self.run.memory.update(pyramid=levels, climbs=self.climbs, climbed_ones=self.ones)

    def round(self, leader: Climber) -> list[Climber]:
        """Send a batch up the pyramid. Batches grow with experience, since one more then teaches little."""
        run, count = self.run, min(max(self.climbs // 4, 4), 32) if self.climbs else 1
        climbers = as_climbers(run.evaluate(run.space.random(count, run.rng)), run)
        if not self.spent and leader.bits not in self.seen:  # What the GA has found should be mixed in too.
            climbers[0] = Climber(leader.bits, leader.key, leader.source)
        self.spent += count + run_in_step(climbers, [self._climb(climber) for climber in climbers], run)
        self.climbs, self.ones = (
            self.climbs + count,
            self.ones + as_genomes([each.bits for each in climbers], run).sum(axis=0),
        )
        rising = [climber for climber in climbers if self._add(climber, 0)] or climbers[:1]
        for level, donors in enumerate(self.levels):
            before = [climber.key for climber in rising]
            self._mix(rising, donors)
            for climber, key in zip(rising, before):
                if climber.key > key:
                    self._add(climber, level + 1)
            rising = list({climber.bits: climber for climber in rising}.values())
        return climbers

    def _add(self, climber: Climber, level: int) -> bool:
        if climber.bits in self.seen:
            return False
        self.levels += [[]] * (level == len(self.levels))
        self.levels[level].append(climber.bits)
        self.seen.add(climber.bits)
        del self.levels[level][: -max(min(MAX_LEVEL_BITS // self.length, 5000), 20)]
        return True

    def _climb(self, climber: Climber) -> Search:
        """Where nearly all earlier climbs ended on the same bit, this one goes there directly.

        Now and then it checks.
        """
        rng, share = self.run.rng, (self.ones + 1) / (self.climbs + 2)
        settled = (np.maximum(share, 1 - share) > SETTLED_SHARE) & (rng.random() > CHECKING_RATE)
        order, bits = rng.permutation(self.length), as_genomes([climber.bits], self.run)[0]
        astray = order[(settled & (bits != (share > 0.5)))[order]].tolist()
        yield from conform(climber, [astray[at : at + GROUP] for at in range(0, len(astray), GROUP)], self.length)
        # The first climb keeps going, which solves an easy problem. Later, mixing is the better buy.
        passes = 1 if self.climbs else max(FIRST_CLIMB_EVALUATIONS // self.length, 3)
        yield from climb(climber, order[~settled[order]].tolist(), self.length, passes)

    def _mix(self, climbers: list[Climber], donors: list[int]) -> None:
        rng, solutions = self.run.rng, as_genomes(donors, self.run)
        clusters = linkage_tree(solutions, rng)
        masks = [mask_of(clusters[at], self.length) for at in rng.permutation(len(clusters))]
        shuffled = [donors[at] for at in rng.permutation(len(donors))]
        searches = [
            mix(climber, masks, shuffled, random_below(len(donors), len(masks), rng).tolist()) for climber in climbers
        ]
        self.spent += run_in_step(climbers, searches, self.run)


def learned_linkage(run: Run) -> tuple[Array, list[int]]:
    """For plotting: the dependence among all that mixing has kept, and an order that puts linked bits together."""
    if not run.memory.get("pyramid"):
        raise ValueError("This run has not mixed yet. Use the default algorithm on Bits, or improver=OptimalMixing().")
    check_whole("The bits to show the linkage of", run.space.length, 1, MAX_POSITIONS)
    solutions = np.unpackbits(np.concatenate(run.memory["pyramid"]), axis=1, count=run.space.length)
    linked = max(linkage_tree(solutions, np.random.default_rng(0)), key=len, default=[])
    return dependence(solutions), list(dict.fromkeys([*linked, *range(run.space.length)]))
