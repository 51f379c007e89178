"""Fitness sharing and deterministic crowding."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.checks import check_number
from ...core.kernels import Array, comparable
from ...core.population import Population, join
from ...core.replacement import Candidates
from ...core.run import Run
from ...core.scaling import Scaling
from ...core.selection import Roulette
from ...core.space import Space
from ...core.variation import Step, mates_of
from ..one_to_one import OneToOne, Shuffled
from .distances import Distance, RelativeDistance


def _check_radius(radius: float) -> None:
    check_number("A niche's radius", radius, 0)
    if not radius:
        raise ValueError("A niche's radius must be above 0. Half the distance between neighbouring peaks is usual.")


@dataclass(frozen=True)
class Sharing(Scaling):
    """f' = f / the sum over everyone of sh(d), where sh(d) = 1 - (d / radius)**alpha within the radius.

    A crowd divides its peak's fitness, so each peak holds members in proportion to its height
    (Goldberg and Richardson 1987). Negative fitness is first shifted, as for the roulette.
    """

    radius: float
    alpha: float = 1.0
    distance: Callable[[Any, Any], float] | None = None

    def __post_init__(self) -> None:
        _check_radius(self.radius)
        check_number("Sharing's alpha", self.alpha, 0.01)

    def check(self, space: Space) -> None:
        Distance(space, self.distance)

    def scale(self, fitness: Array) -> Array:
        return fitness + Roulette().shift(fitness)

    def __call__(self, fitness: ArrayLike, run: Run[Any] | None = None) -> Array:
        if run is None:
            raise TypeError("Sharing needs the population. Give it as GA(scaling=...), or call its niche_counts.")
        return super().__call__(comparable(fitness)) / self.niche_counts(run.population)

    def niche_counts(self, population: Population) -> Array:
        table = Distance(population.space, self.distance).table(population)
        return np.concatenate([(1 - np.minimum(rows / self.radius, 1) ** self.alpha).sum(axis=1) for rows in table])


@dataclass(frozen=True)
class Crowding(OneToOne):
    """Deterministic crowding (Mahfoud 1992): each of two children competes with the parent that it is nearer to.

    Nearness is measured in shares of each variable's range. Unless the GA names a selection, everyone mates once, at
    random. The `radius`, in the variables' own units, only tells `result.peaks` apart.
    """

    radius: float | None = None
    distance: Callable[[Any, Any], float] | None = None
    usual_selection = Shuffled()

    def __post_init__(self) -> None:
        _check_radius(1 if self.radius is None else self.radius)
        if self.distance and self.radius is None:
            raise ValueError("With your own distance, give the radius too: how far apart two peaks must be.")

    def check(self, space: Space) -> None:
        Distance(space, self.distance)

    def __call__(
        self, parents: Population, children: Population, picks: Array, steps: Sequence[Step], run: Run[Any]
    ) -> tuple[Population, Array]:
        everyone = join([parents, children])
        fitness = run.fitness_of(everyone)
        size = len(parents)
        rivals = self._rivals(everyone, picks, steps, size)
        survivors = self.survivors(Candidates(fitness[:size], fitness[size:], rivals), run.rng)
        return everyone.take(survivors), survivors

    def _rivals(self, everyone: Population, picks: Array, steps: Sequence[Step], size: int) -> Array:
        """Of the two ways to match a pair's children with its parents, the one with the smaller sum of distances."""
        distance = Distance(everyone.space, self.distance) if self.distance else RelativeDistance(everyone.space)
        points = distance.points(everyone)
        mates = mates_of(steps, len(picks))[:size]
        mothers = picks[:size]
        fathers = np.where(mates < 0, mothers, picks[mates])
        gain = distance.between(points[size:], points[mothers]) - distance.between(points[size:], points[fathers])
        has_sibling = (mates >= 0) & (mates < size)
        return np.where(gain + np.where(has_sibling, gain.take(mates, mode="clip"), 0) > 0, fathers, mothers)
