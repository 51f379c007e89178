"""The population pyramid (Goldman and Punch 2014): strings climb, then mix their way up from level to level."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...core.bits import BitSpace
from ...core.kernels import Array, random_below
from ...core.run import Run
from ..search import Effort
from .climbers import Climber, Proposals, as_climbers, as_genomes, as_strings, climb, conform, mask_of, mix, run_in_step
from .linkage import linkage_tree

#: A level keeps its latest solutions: up to this many bits in all, within these counts.
MAX_LEVEL_BITS, SMALLEST_LEVEL, LARGEST_LEVEL = 2 * 10**6, 20, 5000
#: A position is settled when this share of climbs agree on it: seven in a row suffice. Settled bits are set a group
#: at a time, except in a few climbs that test every bit. It pays where local optima share bits, as on traps.
SETTLED_SHARE, GROUP, CHECKING_RATE = 0.88, 4, 0.05
#: Stop rules that count generations wait for a climb to end, so even the first is bounded.
FIRST_CLIMB_EVALUATIONS = 50_000
#: A batch is a quarter of the climbs so far, within these: one more then teaches little, and batches are quicker.
SMALLEST_BATCH, LARGEST_BATCH = 4, 32


@dataclass
class Levels(Effort):
    #: Each level's strings, packed eight bits to a byte.
    pyramid: list[Array] = field(default_factory=list)
    #: How many strings have climbed, and how many of them ended with a 1 in each position.
    climbs: int = 0
    climbed_ones: Array | float = 0.0


class Pyramid:
    """The levels as Python integers, for the length of one turn of mixing."""

    def __init__(self, state: Levels, run: Run[BitSpace]) -> None:
        self.state, self.run = state, run
        self.length = run.space.length
        self.levels = [as_strings(np.unpackbits(level, axis=1, count=self.length), run) for level in state.pyramid]
        self.seen = {bits for level in self.levels for bits in level}

    def save(self) -> None:
        self.state.pyramid = [np.packbits(as_genomes(level, self.run), axis=1) for level in self.levels]

    def round(self, leader: Climber | None = None) -> list[Climber]:
        """Send a batch up the pyramid."""
        run, state = self.run, self.state
        count = min(max(state.climbs // 4, SMALLEST_BATCH), LARGEST_BATCH) if state.climbs else 1
        climbers = as_climbers(run.evaluate(run.space.random(count, run.rng)), run)
        if leader and leader.bits not in self.seen:  # What the GA has found should be mixed in too.
            climbers[0] = Climber(leader.bits, leader.standing, leader.source)
        run_in_step(climbers, [self._climb(climber) for climber in climbers], run)
        state.end_at(climbers[-1].evaluated, run)
        state.climbs += count
        state.climbed_ones = state.climbed_ones + as_genomes([each.bits for each in climbers], run).sum(axis=0)
        rising = [climber for climber in climbers if self._add(climber, 0)] or climbers[:1]
        for level, donors in enumerate(self.levels):
            before = [climber.standing for climber in rising]
            self._mix(rising, donors)
            for climber, standing in zip(rising, before):
                if climber.standing > standing:
                    self._add(climber, level + 1)
            rising = list({climber.bits: climber for climber in rising}.values())
        return climbers

    def _add(self, climber: Climber, level: int) -> bool:
        if climber.bits in self.seen:
            return False
        if level == len(self.levels):
            self.levels.append([])
        self.levels[level].append(climber.bits)
        self.seen.add(climber.bits)
        del self.levels[level][: -max(min(MAX_LEVEL_BITS // self.length, LARGEST_LEVEL), SMALLEST_LEVEL)]
        return True

    def _climb(self, climber: Climber) -> Proposals:
        """Where nearly all earlier climbs ended on the same bit, this one goes there directly."""
        rng = self.run.rng
        state = self.state
        share = np.broadcast_to((state.climbed_ones + 1) / (state.climbs + 2), self.length)
        settled = (np.maximum(share, 1 - share) > SETTLED_SHARE) & (rng.random() > CHECKING_RATE)
        order = rng.permutation(self.length)
        (bits,) = as_genomes([climber.bits], self.run)
        astray = order[(settled & (bits != (share > 0.5)))[order]].tolist()
        yield from conform(climber, [astray[at : at + GROUP] for at in range(0, len(astray), GROUP)], self.length)
        # The first climb keeps going, which solves an easy problem. Later, mixing is the better buy.
        passes = 1 if state.climbs else max(FIRST_CLIMB_EVALUATIONS // self.length, 3)
        yield from climb(climber, order[~settled[order]].tolist(), self.length, passes)

    def _mix(self, climbers: list[Climber], donors: list[int]) -> None:
        rng = self.run.rng
        clusters = linkage_tree(as_genomes(donors, self.run), rng)
        masks = [mask_of(clusters[at], self.length) for at in rng.permutation(len(clusters))]
        shuffled = [donors[at] for at in rng.permutation(len(donors))]
        searches = [
            mix(climber, masks, shuffled, random_below(len(donors), len(masks), rng).tolist()) for climber in climbers
        ]
        run_in_step(climbers, searches, self.run)
