"""What the replay and the animation share: a bounded number of frames, and the ground to draw them on."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from typing import Any

from ..api.result import Generation
from ..core.files import check_writable
from ..plots.landscapes import Survey, has_landscape, survey

#: Surveying the landscape may take about this long, going by the run's own pace.
SURVEY_SECONDS = 10


class Film(ABC):
    """A watcher that keeps evenly spaced generations, and writes its file when the run ends."""

    def __init__(self, path: str | os.PathLike[str], most: int, landscape: bool) -> None:
        check_writable(path)
        self.path, self.most, self.landscape = path, most, landscape
        self.frames: list[Any] = []
        self.stride, self.seen = 1, 0

    @abstractmethod
    def frame(self, generation: Generation) -> Any: ...

    @abstractmethod
    def write(self) -> None:
        """Write the file. After an interrupted run, call this yourself."""

    def __call__(self, generation: Generation) -> None:
        self.latest = generation
        if self.seen % self.stride == 0 or generation.stop_reason:
            self.frames.append(self.frame(generation))
        self.seen += 1
        if generation.stop_reason:
            self.write()
        elif len(self.frames) > self.most:
            self.thin()

    def thin(self) -> None:
        """Drop every second frame, but never the last."""
        self.frames, self.stride = self.frames[:-1:2] + self.frames[-1:], 2 * self.stride

    def ground(self) -> Survey | None:
        """The landscape, if there is one and it is affordable. Its evaluations are not part of the run."""
        run = self.latest.run
        if not self.landscape or not has_landscape(run.space):
            return None
        evaluator, dimensions = run.evaluator, len(getattr(run.space, "parts", ()))
        affordable = SURVEY_SECONDS * evaluator.count / max(evaluator.stopping.seconds, 1e-6)
        points = min(600 if dimensions == 1 else 150, int(affordable ** (1 / dimensions)))
        if points < 12:
            return None
        try:
            return survey(
                run.goal.several or run.goal.functions[0],
                run.space,
                evaluator.constraints,
                evaluator.caller.vectorized,
                points,
            )
        except (ArithmeticError, ValueError):  # Undefined somewhere that the run never went; the run must not be lost.
            return None
