"""What the replay and the animation share: a bounded number of frames, and the ground to draw them on."""

from __future__ import annotations

import time
import warnings
from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.population import Population
from ..plots.landscapes import Survey, landscape_variables
from ..running.result import Generation
from ..running.setup import Setup
from ..running.watching import Watcher
from ..support.files import FilePath, writable
from .scenery import Draw, Painter, surveyed

#: Surveying the landscape may take about this long, going by the run's own pace.
SURVEY_SECONDS = 10
#: Of each frame's population, this many are kept to stand in for the landscape.
POINTS_PER_FRAME = 120


class Film(Watcher):
    """A watcher that keeps evenly spaced generations, and writes its file when the run ends."""

    latest: Generation

    def __init__(
        self, path: FilePath | None, most: int, landscape: bool | None, cities: ArrayLike | None, draw: Draw | None
    ) -> None:
        self.path = None if path is None else writable(path)
        self.most = most
        self.landscape = landscape
        self.cities = cities
        self.painter = None if draw is None else Painter(draw)
        self._forget()

    def _forget(self) -> None:
        #: By their generations' places in the run; and the place of the one that found the best ever.
        self.frames: dict[int, Any] = {}
        self.record = 0
        self.evaluated: list[Population] = []
        self.stride = 1
        self.seen = 0
        self.started = time.time()
        #: Why the file was not written at the end of the run, if it was not.
        self.failure: Exception | None = None
        self.is_over = False

    def start(self, setup: Setup) -> None:
        self._forget()

    @abstractmethod
    def frame(self, generation: Generation) -> Any: ...

    @abstractmethod
    def write(self) -> None:
        """Write the file, with the generations so far."""

    def __call__(self, generation: Generation) -> None:
        if not self.seen and self.painter:
            self.painter.paint(generation.population)  # So that a mistake in it shows now, and not after the run.
        if self.seen and generation.best is not self.latest.best:
            self.record = self.seen
        self.latest = generation
        if self.seen % self.stride == 0 or self.seen == self.record or generation.stop_reason:
            self._keep(self.seen)
        self.seen += 1
        if generation.stop_reason:
            self._write_or_warn()
        elif len(self.frames) > self.most:
            self.thin()

    def _keep(self, place: int) -> None:
        self.frames[place], population = self.frame(self.latest), self.latest.population
        self._prune()
        if landscape_variables(population.space):
            self.evaluated.append(population.take(np.arange(len(population))[:POINTS_PER_FRAME]))

    def cut_off(self) -> None:
        if self.frames and not self.is_over:
            if self.seen - 1 not in self.frames:
                self._keep(self.seen - 1)
            self._write_or_warn()

    def _write_or_warn(self) -> None:
        self.is_over = True
        try:
            self.write()
        except Exception as error:  # The run is finished, and its result is worth more than a picture of it.
            self.failure = error
            warnings.warn(f"{self.path} was not written ({error}). Mend that, and call its write().", stacklevel=2)

    def thin(self) -> None:
        self.stride = 2 * self.stride
        self._prune()

    def _prune(self) -> None:
        """The last frame stays, and so does the one that found the best ever."""
        places = list(self.frames)
        for place, following in zip(places, places[1:]):
            if place % self.stride and place != self.record:
                self.hand_over(self.frames.pop(place), self.frames[following])

    def hand_over(self, dropped: Any, following: Any) -> None:
        """Let a frame take over what it needs of the one before it."""

    @property
    def has_ground(self) -> bool:
        return self.landscape is not False and bool(self.evaluated)

    def survey(self) -> Survey | None:
        """The landscape, where that is free or was asked for."""
        pace = self.latest.evaluations / max(time.time() - self.started, 1e-6)
        return surveyed(self.latest.setup, SURVEY_SECONDS * pace if self.landscape else 0)
