"""`Replay`: a run, recorded for the page."""

from __future__ import annotations

import html
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.population import join
from ...running.result import Generation
from ...running.setup import Setup
from ...support.files import write_text
from ...support.names import stable_repr
from ..film import Film
from ..scenery import Draw, leader_of
from .charts import curves_of, ground_of
from .frames import NEWCOMER, NOT_HELD, Frames
from .page import page_of
from .rows import MAX_ROWS

MAX_FRAMES, MAX_BYTES, MAX_CURVE_POINTS, MAX_PICTURES = 256, 2_900_000, 600, 60
#: The first generation, the last, and the one that found the best ever.
FEWEST_FRAMES = 3


class Replay(Film):
    """For `watch=`: write the run to `path` as a page that works offline. It also shows inside a notebook.

    With one or two variables, it draws the landscape of a formula or a ready-made problem. For your own function
    it draws the points that were evaluated, unless `landscape=True` allows up to 22,500 more calls after the run.
    With the coordinates of `cities`, which a ready-made problem has already, it draws the tours.
    `draw(x, axes)` adds your own picture of each generation's best solution.
    Long runs and large populations are thinned. Each run replaces the one before.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        title: str = "A run of the genetic algorithm",
        landscape: bool | None = None,
        cities: ArrayLike | None = None,
        draw: Draw | None = None,
    ) -> None:
        super().__init__(path, MAX_FRAMES, landscape, cities, draw)
        self.title = title

    def _forget(self) -> None:
        super()._forget()
        self.maker = Frames(self.cities)
        #: The user's pictures, by the number of the solution that each shows.
        self.pictures: dict[int, str] = {}
        self.page = ""

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self.maker.follow(setup)

    def __call__(self, generation: Generation) -> None:
        self.maker.see(generation)
        super().__call__(generation)

    def frame(self, generation: Generation) -> dict[str, Any]:
        return self.maker.frame() | {"solution": leader_of(generation)}

    def hand_over(self, dropped: dict[str, Any], following: dict[str, Any]) -> None:
        links = dict(zip(dropped["population"]["number"], dropped["line"])) | {NEWCOMER: NEWCOMER}
        following["line"] = [links.get(number, NOT_HELD) for number in following["line"]]

    def write(self) -> None:
        ground = ground_of(self.survey(), join(self.evaluated)) if self.has_ground else None
        while len(page := self._page(ground)) > MAX_BYTES and len(self.frames) > FEWEST_FRAMES:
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

    def _page(self, ground: dict[str, Any] | None) -> str:
        history = self.latest.history
        rows = np.unique(np.linspace(0, self.latest.number - self.maker.is_cut_short, MAX_CURVE_POINTS).astype(int))
        return page_of({
            "title": self.title,
            "algorithm": stable_repr(self.latest.setup.algorithm),
            "notice": self._notice(),
            "frames": [frame | {"solution": None} for frame in self.frames.values()],
            "ground": ground,
            "pictures": self._pictures(),
            "curves": {"generation": history.generation[rows].tolist(), **curves_of(history, rows)},
            **self.maker.scene(),
        })  # fmt: skip

    def _pictures(self) -> dict[int, str]:
        """Of evenly spaced frames among those whose best is another than before, and of the best ever's."""
        if not self.painter:
            return {}
        firsts = list({frame["leader"]: frame for frame in self.frames.values()}.values())
        spaced = np.linspace(0, len(firsts) - 1, MAX_PICTURES).astype(int)
        chosen = {frame["leader"]: frame for frame in [*(firsts[at] for at in spaced), self.frames[self.record]]}
        for leader in chosen.keys() - self.pictures.keys():
            self.pictures[leader] = self.painter.picture(chosen[leader]["solution"])
        return {leader: self.pictures[leader] for leader in chosen}

    def _notice(self) -> str:
        frames = self.frames.values()
        groups = [frame[name] for frame in frames for name in ("population", "children") if name in frame]
        parts = [f"{len(frames)} of {self.seen:,} generations"] if self.stride > 1 else []
        if any(group["size"] > MAX_ROWS for group in groups):
            parts.append(f"the first {MAX_ROWS} individuals of each generation, the last giving way to the best")
        if any(text.endswith("\u2026") for group in groups for text in group["text"] + group.get("x", [])):
            whole = "; choose a program to read it whole" if "programs" in self.frames[0] else ""
            parts.append(f"only part of each long text{whole}")
        ending = "" if self.latest.stop_reason else f"The run was broken off after generation {self.latest.number}. "
        return ending + (f"The page shows {', and '.join(parts)}." if parts else "")
