"""What counts as a gain, and when there has been none for too long: for searches, restarts and the stop rule."""

from __future__ import annotations

import math
import zlib
from dataclasses import dataclass, field

import numpy as np

from ..core.best import Solution
from ..core.encoding import GeneSpace
from ..core.kernels import Array
from ..core.population import Population
from ..core.run import Run
from ..core.space import Space
from .differential import coarse_genes

#: Smaller gains do not count until they add up to this, so that whatever only crawls gives way.
WORTHWHILE = 1e-3
#: This many independent starts must end in one place before they are believed.
AGREEING = 3
#: So many ends are enough to tell how often the best is reached.
MOST_ENDS = 500


def gain(now: float, before: float, origin: float) -> float:
    """As a share of the value; or of the way come from the `origin`, where a large offset would hide it."""
    if not now > before:
        return 0.0
    way = abs(now - origin)
    scale = min(abs(now), way) + 1e-9 * way  # Where the value tends to zero, gains end with its last digits.
    return (now - before) / scale if 0 < scale < math.inf else math.inf


def gain_of(now: Solution | None, before: Solution | None, origin: float) -> float:
    """While nothing is feasible, in the violation."""
    if now is None or before is None or now.feasible != before.feasible:
        return math.inf if now and (not before or now.feasible) else 0.0
    return (
        gain(float(now.score), float(before.score), origin)
        if now.feasible
        else gain(-now.violation, -before.violation, 0)
    )


def is_stuck(idle: float, took: float, patience: float) -> bool:
    """Whatever has come far deserves as long again as it `took`."""
    return idle >= max(patience, took)


def place_of(solution: Solution) -> list[float]:
    """Its score, and a number for its discrete part. Two starts have ended in one place if both agree."""
    return [float(solution.score) if solution.feasible else math.nan, discrete_code(solution.genomes, solution.space)]


def discrete_code(genome: Array, space: Space) -> int:
    symbols = space.coding.numbers(genome)[0, coarse_genes(space.coding)] if isinstance(space, GeneSpace) else genome
    return zlib.crc32(str(symbols.tolist()).encode())


@dataclass
class Starts:
    """What a part knows that makes independent starts."""

    #: The score of a typical random solution.
    origin: float = math.nan
    ends: list[list[float]] = field(default_factory=list)

    def see(self, run: Run) -> None:
        if math.isnan(self.origin):
            merit = run.goal.merit(run.population)
            self.origin = float(np.median(merit[np.isfinite(merit)])) if np.isfinite(merit).any() else 0.0

    def end_at(self, found: Population, run: Run) -> None:
        if len(self.ends) < MOST_ENDS:
            self.ends.append(place_of(run.goal.champion(found)))
