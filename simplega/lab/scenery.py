"""What a run is shown against: a landscape, a map of cities, or the user's own picture of a solution."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from ..core.kernels import Array
from ..core.population import Population
from ..permutations.space import Permutation
from ..plots.landscapes import Survey, landscape_variables, survey
from ..plots.style import as_data_url
from ..plots.tours import map_of
from ..problems.orders import TourLength
from ..running.result import Generation
from ..running.setup import Setup

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Points along each variable, by the count of variables; and the fewest that still make a picture.
SURVEY_POINTS, FEWEST_POINTS = {1: 600, 2: 150}, 12
#: It gets a solution, as the objective does, and a matplotlib Axes.
Draw = Callable[[Any, Any], object]


def surveyed(setup: Setup, calls: float) -> Survey | None:
    """A formula or a ready-made problem is free. The user's own function may take this many `calls`."""
    dimensions = len(landscape_variables(setup.space))
    points = SURVEY_POINTS[dimensions]
    if not all(setup.fingerprints):
        points = min(points, int(calls ** (1 / dimensions)))
    try:
        return survey(setup.caller, setup.constraints, points) if points >= FEWEST_POINTS else None
    except Exception:  # The function fails somewhere that the run never went.
        return None


def map_for(setup: Setup, cities: ArrayLike | None) -> Array | None:
    """A row (x, y) for each city, if they were given or the problem has them."""
    objective = setup.caller.functions[0].call
    cities = objective.cities if cities is None and isinstance(objective, TourLength) else cities
    if cities is not None and not isinstance(setup.space, Permutation):
        raise ValueError("cities= is for a run on a Permutation. Leave it out.")
    return None if cities is None else map_of(cities, setup.space.length)


def leader_of(generation: Generation) -> Population:
    """The generation's best, as a population of one."""
    return generation.setup.goal.leader(generation.population)


@dataclass(frozen=True)
class Painter:
    draw: Draw

    def __post_init__(self) -> None:
        if not callable(self.draw):
            raise TypeError(f"draw is a function, such as lambda x, axes: axes.plot(x); not {self.draw!r:.80}.")

    def paint(self, population: Population, inches: tuple[float, float] = (4.8, 3.2)) -> Figure:
        """Its first member, on a figure of its own, since the user's function may add a colour bar or more axes."""
        from matplotlib.figure import Figure

        figure = Figure(inches, layout="constrained")
        self.draw(population.x[0], figure.subplots())
        return figure

    def picture(self, population: Population) -> str:
        return as_data_url(self.paint(population), dpi=110)
