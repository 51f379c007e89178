"""A run as one HTML file to step through. Everything is worked out here; the page only shows it."""

from __future__ import annotations

import base64
import gzip
import json
import math
import os
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.best import Solution, index_of_best
from ..core.bits import BitSpace
from ..core.kernels import Array
from ..core.loop import Breeding
from ..core.population import Population
from ..core.selection import Selection
from ..core.space import Space
from ..permutations.space import Permutation
from ..plots.landscapes import landscape_variables, places
from ..plots.style import as_data_url
from ..running.result import Generation
from ..support.files import write_text
from ..support.names import stable_repr
from .film import Film
from .steps import retell

MAX_FRAMES, MAX_ROWS, MAX_SYMBOLS, MAX_BYTES = 256, 120, 80, 2_900_000
#: Of each generation, tours are kept up to this many cities in all.
MAX_TOUR_CITIES = 6000


class Replay(Film):
    """For `watch=`: write the run to `path` as a page that works offline.

    With one or two variables, it draws the landscape of a formula or a ready-made problem. For your own function
    it draws the points that were evaluated, unless `landscape=True` allows up to 22,500 more calls after the run.
    With the coordinates of `cities`, which a ready-made problem has already, it draws the tours.
    Long runs and large populations are thinned.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        title: str = "A run of the genetic algorithm",
        landscape: bool | None = None,
        cities: ArrayLike | None = None,
    ) -> None:
        super().__init__(path, MAX_FRAMES, landscape, cities)
        self.title = title
        #: For each member, its ancestor in the latest frame, following the parent that it was copied from.
        self.line: Array | None = None

    def __call__(self, generation: Generation) -> None:
        if (breeding := generation.breeding) and self.line is not None:
            self.line = self.line[
                np.concatenate([np.arange(len(breeding.parents)), breeding.picks])[breeding.survivors]
            ]
            self.line = np.resize(self.line, len(generation.population))
            self.line[_improved(breeding, generation.population)] = -1
        super().__call__(generation)

    def thin(self) -> None:
        for dropped, kept in zip(self.frames[1:-1:2], self.frames[2::2]):
            kept["line"] = [dropped["line"][at] if 0 <= at < MAX_ROWS else -1 for at in kept["line"]]
        super().thin()

    def frame(self, generation: Generation) -> dict[str, Any]:
        population, breeding = generation.population, generation.breeding
        line = self.line
        self.line = np.arange(len(population))
        frame = {
            "number": generation.number,
            "evaluations": generation.evaluations,
            "best": generation.best and _best_text(generation.best),
            "population": _members(population),
            "line": [] if line is None else line[:MAX_ROWS].tolist(),
        }
        if self.map is not None:
            leader = int(index_of_best(generation.setup.goal.standing(population)))
            shown = min(len(population), MAX_ROWS, MAX_TOUR_CITIES // len(self.map))
            frame["leader"] = leader
            frame["tours"] = {row: population.genomes[row].tolist() for row in (leader, *range(shown))}
        return frame | (_breeding(breeding, generation) if breeding else {})

    def write(self) -> None:
        picture = self._picture()
        while len(page := self._page(picture)) > MAX_BYTES and len(self.frames) > 2:
            self.thin()
        write_text(self.path, page)

    def _page(self, picture: dict[str, Any] | None) -> str:
        history = self.latest.history
        space = self.latest.setup.space
        rows = np.unique(np.linspace(0, len(history) - 1, 600).astype(int))
        data = {
            "title": self.title,
            "algorithm": stable_repr(self.latest.setup.algorithm),
            "notice": self._notice(),
            "bits": isinstance(space, BitSpace),
            "frames": self.frames,
            "picture": picture,
            "cities": None if self.map is None else self.map.tolist(),
            "curves": {name: _numbers(history[name][rows], 7) for name in ("generation", "best", "mean")},
        }
        packed = base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()
        files = resources.files(__package__)
        page, style, script = (
            files.joinpath(f"replay.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
        )
        return page.replace("/* STYLE */", style).replace("/* SCRIPT */", script).replace("DATA_GOES_HERE", packed)

    def _notice(self) -> str:
        population = self.latest.population
        parts = []
        if self.stride > 1:
            parts.append(f"{len(self.frames)} of {self.seen:,} generations")
        if max(len(population), self.latest.setup.parts[0].child_count) > MAX_ROWS:
            parts.append(f"the first {MAX_ROWS} individuals of each generation")
        if isinstance(population.space, Permutation):
            if len(population.bits[0]) > MAX_SYMBOLS:
                parts.append(f"the first {MAX_SYMBOLS} characters of each order")
        elif population.space.length > MAX_SYMBOLS:
            parts.append(f"the first {MAX_SYMBOLS} of {population.space.length:,} positions")
        return f"This run was thinned. The page shows {', and '.join(parts)}." if parts else ""

    def _picture(self) -> dict[str, Any] | None:
        """The landscape as an image, with where its axes lie on it and what they span."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        if not self.has_ground:
            return None
        with rc_context({"font.size": 13}):
            figure = Figure((6.4, 4.2), layout="constrained")
            axes = self.draw_ground(figure.subplots())
            if axes.get_legend_handles_labels()[1]:
                axes.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2, frameon=False)
            source = as_data_url(figure, dpi=150)
        return {
            "source": source,
            "box": [float(edge) for edge in axes.get_position().extents],
            "x": axes.get_xlim(),
            "y": axes.get_ylim(),
            "logs": [axes.get_xscale() == "log", axes.get_yscale() == "log"],
        }


def _best_text(best: Solution) -> str:
    return f"{float(np.ravel(best.value)[0]):.7g}" + ("" if best.feasible else " (infeasible)")


def _improved(breeding: Breeding, population: Population) -> Array:
    """Who was put in by an improver, and so is neither a parent nor a child."""
    if len(population) != len(breeding.survivors):  # A restart has made a larger population.
        return np.ones(len(population), dtype=bool)
    bred = np.concatenate([breeding.parents.genomes, breeding.children.genomes])[breeding.survivors]
    return (bred != population.genomes).reshape(len(bred), -1).any(axis=1)


def _number(value: float, digits: int) -> float | None:
    return float(f"{value:.{digits}g}") if math.isfinite(value) else None


def _numbers(values: Array, digits: int) -> list[float | None]:
    return [_number(value, digits) for value in values.tolist()]


def _texts(space: Space, genomes: Array) -> list[str]:
    texts = [space.text(genome) for genome in genomes[:MAX_ROWS]]
    return [text if len(text) <= MAX_SYMBOLS else text[:MAX_SYMBOLS] + "\u2026" for text in texts]


def _members(population: Population) -> dict[str, Any]:
    shown = population.take(np.arange(min(len(population), MAX_ROWS)))
    members = {
        "text": _texts(shown.space, shown.genomes),
        "f": _numbers(shown.objective.reshape(len(shown), -1)[:, 0], 6),
    }
    if shown.violations.size:
        members["violation"] = _numbers(shown.violation, 3)
    if landscape_variables(shown.space):
        members["x"] = [_numbers(row, 5) for row in places(shown)[: len(landscape_variables(shown.space))]]
    return members


def _breeding(breeding: Breeding, generation: Generation) -> dict[str, Any]:
    story = retell(breeding, MAX_ROWS)
    space = breeding.parents.space
    count = min(len(breeding.children), MAX_ROWS)
    selection = generation.setup.parts[0].selection
    copies = np.bincount(breeding.picks, minlength=len(breeding.parents))
    chances = selection.probabilities(breeding.fitness) if isinstance(selection, Selection) else None
    size = len(breeding.parents)
    survivors = np.resize(breeding.survivors, len(generation.population))[:MAX_ROWS].tolist()
    # Parents are numbered from 1, and 0 stands for nobody.
    mothers = breeding.picks + 1
    fathers = np.where(story.mates >= 0, breeding.picks[story.mates] + 1, 0)
    frame = {
        "parents": _members(breeding.parents),
        "children": _members(breeding.children),
        "wheel": "chance of being picked" if chances is not None else "share of the picks",
        "chances": _numbers((copies / copies.sum() if chances is None else chances)[:MAX_ROWS], 3),
        "copies": copies[:MAX_ROWS].tolist(),
        "couples": np.column_stack([mothers, fathers])[:count].tolist(),
        "pool": _texts(space, story.pool[:count]),
        "notes": ["; ".join(filter(None, notes))[:200] for notes in zip(*story.notes.values(), [""] * count)],
        "origins": [
            None if new else {"kept": at + 1} if at < size else [int(mothers[at - size]), int(fathers[at - size])]
            for at, new in zip(survivors, _improved(breeding, generation.population))
        ],
    }
    if isinstance(space, BitSpace):
        frame["crossed"] = _texts(space, story.crossed[:count])
        frame["exchanged"] = _texts(space, story.exchanged[:count])
        frame["flipped"] = _texts(space, story.crossed[:count] ^ breeding.children.genomes[:count])
    return frame
