"""The replay's watcher, and the page that it writes."""

from __future__ import annotations

import base64
import gzip
import html
import json
import os
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.best import Solution
from ...core.kernels import Array
from ...gep.karva import Karva
from ...plots.style import as_data_url
from ...programs.space import ProgramSpace
from ...running.result import Generation
from ...running.setup import Setup
from ...support.files import write_text
from ...support.names import stable_repr
from ..film import Film
from ..given import observe_selection
from .families import Families
from .frames import breeding_frame, improved
from .rows import MAX_ROWS, MAX_SYMBOLS, members, number_text, plottable, shown_rows

MAX_FRAMES, MAX_BYTES, MAX_CURVE_POINTS = 256, 2_900_000, 600
#: Of each generation, tours are kept up to this many cities in all.
MAX_TOUR_CITIES = 6000
SCRIPTS = ("elements", "drawings", "trees", "phases", "replay")
#: In place of an ancestor's number: an improver began the line; or the page does not hold the one who links it.
IMPROVER, NOT_HELD = 0, -1


class Replay(Film):
    """For `watch=`: write the run to `path` as a page that works offline. It also shows inside a notebook.

    With one or two variables, it draws the landscape of a formula or a ready-made problem. For your own function
    it draws the points that were evaluated, unless `landscape=True` allows up to 22,500 more calls after the run.
    With the coordinates of `cities`, which a ready-made problem has already, it draws the tours.
    Long runs and large populations are thinned. Each run replaces the one before.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        title: str = "A run of the genetic algorithm",
        landscape: bool | None = None,
        cities: ArrayLike | None = None,
    ) -> None:
        super().__init__(path, MAX_FRAMES, landscape, cities)
        self.title = title

    def _forget(self) -> None:
        super()._forget()
        #: For each member, the number of its ancestor in the latest frame, through the parents that it was copied from.
        self.line: Array | None = None
        self.page = ""

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self.observed = observe_selection(setup)

    def __call__(self, generation: Generation) -> None:
        if (breeding := generation.breeding) and self.line is not None:
            forebears = np.concatenate([np.arange(len(breeding.parents)), breeding.picks])[breeding.survivors]
            self.line = np.resize(self.line[forebears], len(generation.population))
            self.line[improved(breeding, generation)] = IMPROVER
        super().__call__(generation)

    def thin(self) -> None:
        for dropped, kept in zip(self.frames[1:-1:2], self.frames[2::2]):
            links = dict(zip(dropped["population"]["number"], dropped["line"])) | {IMPROVER: IMPROVER}
            kept["line"] = [links.get(number, NOT_HELD) for number in kept["line"]]
        super().thin()

    def frame(self, generation: Generation) -> dict[str, Any]:
        population, breeding, setup = generation.population, generation.breeding, generation.setup
        rows, leader = shown_rows(population, setup.goal)
        best = generation.best
        frame = {
            "number": generation.number - self.is_cut_short,
            "caption": self._caption(generation),
            "status": f"{generation.evaluations:,} evaluations \u00b7 best ever {_best_text(best)}",
            "population": members(population, setup.goal),
            "leaderWas": None if leader is None else setup.space.text(population.genomes[leader]),
            "isCutShort": self.is_cut_short,
            "line": [] if self.line is None else self.line[rows].tolist(),
        }
        self.line = np.arange(1, len(population) + 1)
        if self.map is not None:
            drawn = {leader or 0, *rows[: MAX_TOUR_CITIES // len(self.map)].tolist()}
            frame["tours"] = {row + 1: population.genomes[row].tolist() for row in drawn}
        if isinstance(setup.space, ProgramSpace):
            frame |= Families(generation, setup.space).frame()
        # In the order of events, each list of strings is much like the one before it, and so compresses well.
        return (breeding_frame(breeding, generation, self.observed) if breeding else {}) | frame

    def _caption(self, generation: Generation) -> str:
        number = generation.number
        if self.is_cut_short:
            return (
                f"The run stopped ({generation.stop_reason}) before generation {number} was whole, so this is still "
                f"generation {number - 1}. What was evaluated meanwhile counts for the best ever."
            )
        if generation.breeding:
            return f"Generation {number}."
        if len(generation.population) < generation.setup.parts[0].size:
            return f"The run stopped ({generation.stop_reason}) before the first population was whole."
        return f"Generation {number}, from which the run was resumed." if number else "The first population."

    def write(self) -> None:
        picture = self._picture()
        while len(page := self._page(picture)) > MAX_BYTES and len(self.frames) > 2:
            self.thin()
        self.page = page
        if self.path:
            write_text(self.path, page)

    def _repr_html_(self) -> str:
        if not self.page:
            return "<p>This replay has no run yet. Give it to one as <code>watch=</code>.</p>"
        return (
            f'<iframe title="{html.escape(self.title)}" sandbox="allow-scripts" srcdoc="{html.escape(self.page)}" '
            'style="width: 100%; height: 720px; border: 1px solid #bbb"></iframe>'
        )

    def _page(self, picture: dict[str, Any] | None) -> str:
        setup, best = self.latest.setup, self.latest.best
        leaders = [frame["leaderWas"] for frame in self.frames]
        data = {
            "title": self.title,
            "algorithm": stable_repr(setup.algorithm),
            "notice": self._notice(),
            "xName": "expression" if isinstance(setup.space, Karva) else "x",
            "frames": [frame | {"leaderWas": None} for frame in self.frames],
            "bestFrame": leaders.index(best.bits) if best and best.bits in leaders else None,
            "picture": picture,
            "cities": None if self.map is None else self.map.tolist(),
            "curves": self._curves(),
        }
        packed = base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()
        script = "\n".join(_own_file(f"{name}.js") for name in SCRIPTS)
        page = _own_file("replay.html").replace("/* STYLE */", _own_file("replay.css"))
        return page.replace("/* SCRIPT */", script).replace("DATA_GOES_HERE", packed)

    def _curves(self) -> dict[str, Any]:
        history = self.latest.history[: self.latest.number + 1 - self.is_cut_short]
        rows = np.unique(np.linspace(0, len(history) - 1, MAX_CURVE_POINTS).astype(int))
        both = np.concatenate([history.best[rows], history.mean[rows]])
        values = both[np.isfinite(both)].tolist() or [0.0]
        low, high = min(values), max(values)
        heights = {
            name: plottable((history[name][rows] / 2 - low / 2) / (high / 2 - low / 2 or 1))
            for name in ("best", "mean")
        }
        return {
            "generation": history.generation[rows].tolist(),
            "feasible": (history.violation[rows] == 0).tolist(),
            "ends": [number_text(low), number_text(high)],
            **heights,
        }

    def _notice(self) -> str:
        groups = [frame[name] for frame in self.frames for name in ("population", "children") if name in frame]
        parts = [f"{len(self.frames)} of {self.seen:,} generations"] if self.stride > 1 else []
        if any(group["size"] > MAX_ROWS for group in groups):
            parts.append(f"the first {MAX_ROWS} individuals of each generation, the last giving way to the best")
        if any(text.endswith("\u2026") for group in groups for text in group["text"] + group.get("x", [])):
            whole = "; choose a program to read it whole" if "programs" in self.frames[0] else ""
            parts.append(f"the first {MAX_SYMBOLS} characters of each long text{whole}")
        ending = "" if self.latest.stop_reason else f"The run was broken off after generation {self.latest.number}. "
        return ending + (f"The page shows {', and '.join(parts)}." if parts else "")

    def _picture(self) -> dict[str, Any] | None:
        """The landscape as an image, with where its axes lie on it and what they span."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        if not self.has_ground:
            return None
        with rc_context({"font.size": 15}):
            figure = Figure((6.4, 3.6), layout="constrained")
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


def _own_file(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _best_text(best: Solution | None) -> str:
    return "undefined" if best is None else number_text(best.value) + ("" if best.feasible else " (infeasible)")
