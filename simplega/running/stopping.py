"""Stop rules. The first that is reached ends the run."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..core.best import Solution
from ..core.checks import check_number, check_whole
from .returns import as_typed

RULES = ("generations", "max_evaluations", "max_seconds", "target", "stall")


@dataclass
class Stopping:
    generations: int | None = None
    max_evaluations: int | None = None
    max_seconds: float | None = None
    #: A value to reach with a feasible solution, or a test that the best solution must pass.
    target: float | Callable[[Any], bool] | None = None
    #: Generations without a better best-ever.
    stall: int | None = None
    #: +1 when maximising and -1 when minimising.
    sign: float = 1.0
    #: Evaluations without a better best-ever, though never fewer than it took to find. For generations of uneven cost.
    stall_evaluations: int | None = None
    #: Why there is nothing more to gain, if an option of the run has found so.
    verdict: str | None = None
    started: float = field(default_factory=time.time)
    _tested: tuple[Solution | None, bool] = (None, False)

    def __post_init__(self) -> None:
        for name, least in (("generations", 0), ("max_evaluations", 1), ("stall", 1)):
            value = getattr(self, name)
            if isinstance(value, float) and value.is_integer():  # People write 1e5.
                setattr(self, name, value := int(value))
            if value is not None:
                check_whole(name, value, least)
        if self.max_seconds is not None:
            check_number("max_seconds", self.max_seconds, 0)
        if self.target is not None and not callable(self.target):
            check_number("target", as_typed(self.target))

    @property
    def seconds(self) -> float:
        return time.time() - self.started

    @property
    def deadline(self) -> float | None:
        return None if self.max_seconds is None else self.started + self.max_seconds

    def reason(self, generation: int, evaluations: int, best: Solution | None) -> str | None:
        """The rule that ends the run after this generation, if any."""
        if urgent := self.urgent_reason(evaluations, best):
            return urgent
        if self.generations is not None and generation >= self.generations:
            return "generations"
        if self.stall is not None and generation - (best.generation if best else 0) >= self.stall:
            return "stall"
        if (
            self.stall_evaluations
            and best
            and evaluations >= best.evaluation + max(self.stall_evaluations, best.evaluation)
        ):
            return "stall"
        return self.verdict

    def urgent_reason(self, evaluations: int, best: Solution | None) -> str | None:
        """The rules that do not wait for a generation to end."""
        if self.target is not None and best is not None and self.on_target(best):
            return "target"
        if self.max_evaluations is not None and evaluations >= self.max_evaluations:
            return "max_evaluations"
        if self.max_seconds is not None and self.seconds >= self.max_seconds:
            return "max_seconds"
        return None

    def on_target(self, best: Solution) -> bool:
        tested, reached = self._tested
        if best is not tested:
            target = self.target
            passes = target(best.x) if callable(target) else as_typed(best.score) >= int(self.sign) * as_typed(target)
            reached = best.feasible and bool(passes)
            self._tested = (best, reached)
        return reached
