"""A run as an animated GIF, for slides."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..core.bits import BitSpace
from ..core.kernels import Array
from ..core.population import join
from ..plots.landscapes import draw_evaluated, draw_ground, draw_population, places
from ..plots.runs import bit_matrix
from ..plots.tours import tour
from ..running.result import Generation
from ..running.setup import Setup
from ..support.files import written_atomically
from .film import Film
from .scenery import Draw, leader_of, map_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: In inches.
SIZE = (7.2, 4.8)


class Animation(Film):
    """For `watch=`: the population on its landscape, the best tour, or else the bits, in at most 60 frames.

    `draw(x, axes)` replaces those with your own picture of each generation's fittest solution.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        frames_per_second: float = 4,
        landscape: bool | None = None,
        cities: ArrayLike | None = None,
        draw: Draw | None = None,
    ) -> None:
        super().__init__(path, 60, landscape, cities, draw)
        self.milliseconds = round(1000 / frames_per_second)

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self.map = map_for(setup, self.cities)
        if not isinstance(setup.space, BitSpace) and self.map is None and not self.painter:
            raise ValueError(
                "An animation shows bit strings, or tours given their cities=. Otherwise, give draw=, or use a Replay."
            )

    def frame(self, generation: Generation) -> Generation:
        return generation._replace(breeding=None)

    def write(self) -> None:
        from PIL import Image

        images = [Image.fromarray(pixels).convert("RGB") for pixels in self._pixels()]
        assert self.path
        with written_atomically(self.path) as file:
            images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=self.milliseconds, loop=0)

    def _pixels(self) -> Iterator[Array]:
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        for generation, figure in zip(self.frames.values(), self._own_figures() if self.painter else self._figures()):
            is_unfinished = generation.stop_reason and self.seen > 1 and not self.latest.breeding
            number, note = (
                (generation.number - 1, "; the next was cut short") if is_unfinished else (generation.number, "")
            )
            figure.suptitle(f"Generation {number}{note}")
            (canvas := FigureCanvasAgg(figure)).draw()
            yield np.array(canvas.buffer_rgba())

    def _own_figures(self) -> Iterator[Figure]:
        assert self.painter
        for generation in self.frames.values():
            yield self.painter.paint(leader_of(generation), SIZE)

    def _figures(self) -> Iterator[Figure]:
        from matplotlib.figure import Figure

        figure, dots = Figure(SIZE, layout="constrained"), None
        axes = figure.subplots()
        if self.has_ground:
            draw_ground(ground, axes) if (ground := self.survey()) else draw_evaluated(join(self.evaluated), axes)
            dots = draw_population(self.latest.population, axes)
        draw = bit_matrix if self.map is None else partial(tour, cities=self.map)
        for generation in self.frames.values():
            if dots:
                dots.set_offsets(places(generation.population).T)
            else:
                axes.clear()
                draw(generation, axes=axes).set_title("")
            yield figure
            figure.set_layout_engine("none")  # Laid out once, so that nothing jitters.
