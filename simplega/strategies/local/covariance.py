"""`CovarianceSearch`: for kinks and steps, where slopes do not pay. It is CMA-ES, from the `cmaes` package."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.encoding import GeneSpace
from ...core.population import Population, join
from ...core.run import Run, new_state
from ...core.space import Space
from ..search import Effort, Search
from .descent import MANY_GENES
from .search import check_reals
from .slopes import Slice

#: The first steps as a share of each range: from a random place (Hansen 2016), and from one that is good already.
FIRST_STEP, NEAR_STEP = 0.2, 0.05


@dataclass
class Distribution(Effort):
    #: The strategy's own state; empty when it has converged.
    strategy: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class CovarianceSearch(Search[Distribution]):
    """A search that samples the real genes from a normal distribution, which it moves and shapes by their ranks.

    It begins around the fittest, whose other genes it holds. Each time it has converged it begins again at random,
    with twice as many samples (Auger and Hansen 2005).
    """

    least_share: float = 0.85
    state: Distribution = new_state(Distribution)

    works_on = GeneSpace

    def check(self, space: Space) -> None:
        super().check(space)
        check_reals(self, space)

    def search(self, start: Population, allowance: int, run: Run[GeneSpace]) -> Population:
        region, found = Slice(start.genomes, run), []
        strategy = self._strategy(region, run)
        for _ in range(math.ceil(allowance / strategy.population_size)):
            points = np.array([strategy.ask() for _ in range(strategy.population_size)])
            # Folding the line back at each bound leaves the distribution unbounded, and a bound within reach.
            found.append(sampled := region.evaluated(region.inside((1 - np.abs(points % 2 - 1)) * region.last)))
            fitness = run.fitness_of(sampled)
            with np.errstate(all="ignore"):
                strategy.tell(list(zip(points, -fitness)))
                has_converged = strategy.should_stop() or not np.isfinite(strategy.mean).all()
            if has_converged:
                break
        self.state.strategy = {} if has_converged else strategy.__getstate__()
        if has_converged:
            self.state.end_at(join(found), run)
        return run.goal.leader(join(found))

    def _strategy(self, region: Slice, run: Run[GeneSpace]) -> Any:
        import cmaes

        state, count, restarts = self.state, len(region.last), len(self.state.ends)
        mean = run.rng.random(count) if restarts else region.start / region.last
        size = (4 + int(3 * math.log(count))) * 2 ** min(restarts, 6)
        strategy = (cmaes.CMA if count <= MANY_GENES else cmaes.SepCMA)(
            mean, FIRST_STEP if restarts else NEAR_STEP, population_size=size
        )
        if state.strategy.keys() == strategy.__getstate__().keys():  # Another release of cmaes may keep other things.
            strategy.__setstate__(dict(state.strategy))
        strategy.reseed_rng(run.rng.integers(2**32))
        return strategy
