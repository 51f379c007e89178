"""A run as an animated GIF, for slides."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.bits import BitSpace
from ..core.kernels import index_of_best
from ..plots.landscapes import draw_population, places
from ..plots.runs import bit_matrix
from ..plots.tours import tour
from ..running.result import Generation
from ..running.setup import Setup
from ..support.files import written_atomically
from .film import Film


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
        draw: Callable[[Any, Any], object] | None = None,
    ) -> None:
        super().__init__(path, 60, landscape, cities)
        self.draw = draw
        self.milliseconds = round(1000 / frames_per_second)

    def start(self, setup: Setup) -> None:
        super().start(setup)
        if not isinstance(setup.space, BitSpace) and self.map is None and not self.draw:
            raise ValueError("An animation shows bit strings, or tours given their cities=. Otherwise, use a Replay.")

    def frame(self, generation: Generation) -> Generation:
        return generation._replace(breeding=None)

    def write(self) -> None:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
        from PIL import Image

        canvas = FigureCanvasAgg(Figure((7.2, 4.8), layout="constrained"))
        images = []
        axes = canvas.figure.subplots()
        dots = not self.draw and self.has_ground and draw_population(self.frames[0].population, self.draw_ground(axes))
        draw = bit_matrix if self.map is None else partial(tour, cities=self.map)
        for generation in self.frames:
            if dots:
                dots.set_offsets(places(generation.population).T)
            elif self.draw:
                axes.clear()
                population = generation.population
                self.draw(population.x[int(index_of_best(generation.setup.goal.standing(population)))], axes)
            else:
                axes.clear()
                draw(generation, axes=axes)
            is_unfinished = self.is_cut_short and generation is self.frames[-1]
            axes.set_title(
                f"Generation {generation.number - is_unfinished}" + "; the next was cut short" * is_unfinished
            )
            canvas.draw()
            canvas.figure.set_layout_engine("none")  # Laid out once, so that nothing jitters.
            images.append(Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB"))
        assert self.path
        with written_atomically(self.path) as file:
            images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=self.milliseconds, loop=0)
