"""What the replay and the animation share: a bounded number of frames, and the ground to draw them on."""

from __future__ import annotations

import time
import warnings
from abc import abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.kernels import Array
from ..core.population import Population, join
from ..permutations.space import Permutation
from ..plots.landscapes import Survey, draw_evaluated, draw_ground, landscape_variables, survey
from ..plots.tours import map_of
from ..problems.orders import TourLength
from ..running.result import Generation
from ..running.setup import Setup
from ..running.watching import Watcher
from ..support.files import FilePath, writable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Surveying the landscape may take about this long, going by the run's own pace.
SURVEY_SECONDS = 10
#: Points along each variable, by the count of variables; and the fewest that still make a picture.
SURVEY_POINTS, FEWEST_POINTS = {1: 600, 2: 150}, 12
#: Of each frame's population, this many are kept to stand in for the landscape.
POINTS_PER_FRAME = 120


class Film(Watcher):
    """A watcher that keeps evenly spaced generations, and writes its file when the run ends."""

    latest: Generation

    def __init__(self, path: FilePath | None, most: int, landscape: bool | None, cities: ArrayLike | None) -> None:
        self.path = None if path is None else writable(path)
        self.most = most
        self.landscape = landscape
        self.cities = cities
        #: For a run on tours, a row (x, y) for each city.
        self.map: Array | None = None
        self._forget()

    def _forget(self) -> None:
        self.frames: list[Any] = []
        self.evaluated: list[Population] = []
        self.stride = 1
        self.seen = 0
        self.started = time.time()
        #: Why the file was not written at the end of the run, if it was not.
        self.failure: Exception | None = None
        self.is_over = False
        #: Whether the latest generation is only the one before it, because a stop rule cut it short.
        self.is_cut_short = False

    def start(self, setup: Setup) -> None:
        self._forget()
        objective = setup.caller.functions[0].call
        cities = objective.cities if self.cities is None and isinstance(objective, TourLength) else self.cities
        if cities is not None and not isinstance(setup.space, Permutation):
            raise ValueError("cities= is for a run on a Permutation. Leave it out.")
        self.map = None if cities is None else map_of(cities, setup.space.length)

    @abstractmethod
    def frame(self, generation: Generation) -> Any: ...

    @abstractmethod
    def write(self) -> None:
        """Write the file, with the generations so far."""

    def __call__(self, generation: Generation) -> None:
        self.is_cut_short = (
            bool(self.seen) and generation.population is self.latest.population and not generation.breeding
        )
        self.latest = generation
        if self.seen % self.stride == 0 or generation.stop_reason:
            self.frames.append(self.frame(generation))
            if landscape_variables(generation.population.space):
                self.evaluated.append(
                    generation.population.take(np.arange(len(generation.population))[:POINTS_PER_FRAME])
                )
        self.seen += 1
        if generation.stop_reason:
            self._write_or_warn()
        elif len(self.frames) > self.most:
            self.thin()

    def cut_off(self) -> None:
        if self.frames and not self.is_over:
            if (self.seen - 1) % self.stride:
                self.frames.append(self.frame(self.latest))
            self._write_or_warn()

    def _write_or_warn(self) -> None:
        self.is_over = True
        try:
            self.write()
        except Exception as error:  # The run is finished, and its result is worth more than a picture of it.
            self.failure = error
            warnings.warn(f"{self.path} was not written ({error}). Mend that, and call its write().", stacklevel=2)

    def thin(self) -> None:
        """Drop every second frame, but never the last."""
        self.frames = self.frames[:-1:2] + self.frames[-1:]
        self.stride = 2 * self.stride

    @property
    def has_ground(self) -> bool:
        return self.landscape is not False and bool(self.evaluated)

    def draw_ground(self, axes: Axes) -> Axes:
        """The landscape where that is free or was asked for, and otherwise the points that the run evaluated."""
        ground = self._survey()
        return draw_ground(ground, axes) if ground else draw_evaluated(join(self.evaluated), axes)

    def _survey(self) -> Survey | None:
        setup = self.latest.setup
        dimensions = len(landscape_variables(setup.space))
        points = SURVEY_POINTS[dimensions]
        if not all(setup.fingerprints):
            affordable = SURVEY_SECONDS * self.latest.evaluations / max(time.time() - self.started, 1e-6)
            points = min(points, int(affordable ** (1 / dimensions))) if self.landscape else 0
        try:
            return survey(setup.caller, setup.constraints, points) if points >= FEWEST_POINTS else None
        except Exception:  # The function fails somewhere that the run never went.
            return None
