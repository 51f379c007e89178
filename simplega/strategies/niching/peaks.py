"""The peaks on which a population stands."""

from __future__ import annotations

import numpy as np

from ...core.best import BestEver, Solution
from ...core.kernels import as_floats, ranks
from ...core.population import Population
from ..algorithm import GA
from ..islands import Islands
from .distances import Distance, RelativeDistance
from .methods import Crowding, Sharing


def _niching_in(algorithm: GA | Islands | str) -> Sharing | Crowding | None:
    settings = algorithm.algorithm if isinstance(algorithm, Islands) else algorithm
    parts = (settings.scaling, settings.replacement) if isinstance(settings, GA) else ()
    return next((part for part in parts if isinstance(part, Sharing | Crowding)), None)


def peaks_of(
    population: Population, best_ever: BestEver, algorithm: GA | Islands | str, radius: float | None, generation: int
) -> list[Solution]:
    """The best ever; then each member that has no better one within the radius, and is no lone stray."""
    if (best := best_ever.best) is None:
        return []
    niching = _niching_in(algorithm)
    if radius is None and not niching:
        raise ValueError("Nothing here says how far apart two peaks are. Use result.peaks_within(radius).")
    if radius := radius or (niching.radius if niching else None):
        distance = Distance(population.space, niching.distance if niching else None)
    else:
        distance, radius = RelativeDistance(population.space), 1
    keys = best_ever.goal.standing(population)
    heights = ranks(*map(as_floats, keys), -np.arange(len(population)))
    neighbours = (heights[row < radius] for rows in distance.table(population) for row in rows)
    is_summit = [len(near) > 1 and near.max() == height for near, height in zip(neighbours, heights)]
    leader = Population(best.space, best.genomes, np.empty(1))
    from_best = distance.between(distance.points(population), distance.points(leader))
    is_sound = population.feasible & (keys[0] > -np.inf)
    rows = np.flatnonzero(is_summit & (from_best >= radius) & is_sound)
    return [best, *(Solution.of(population, row, keys, generation) for row in rows[np.argsort(-heights[rows])])]
