"""Stop rules. The first that is reached ends the run."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .checks import check_number, check_whole
from .records import Solution


class CutShort(Exception):
    """A stop rule was reached in the middle of a generation. Its argument names the rule."""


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
            check_number("target", self.target)

    @property
    def seconds(self) -> float:
        return time.time() - self.started

    @property
    def deadline(self) -> float | None:
        return None if self.max_seconds is None else self.started + self.max_seconds

    def reason(self, generation: int, evaluations: int, best: Solution | None) -> str | None:
        """The rule that ends the run after this generation, if any."""
        if urgent := self._urgent_reason(evaluations, best):
            return urgent
        if self.generations is not None and generation >= self.generations:
            return "generations"
        if self.stall is not None and generation - (best.generation if best else 0) >= self.stall:
            return "stall"
        if (
            self.stall_evaluations
            and best
            and evaluations - best.evaluation >= max(self.stall_evaluations, best.evaluation)
        ):
            return "stall"
        return None

    def allowance(self, evaluations: int, best: Solution | None) -> int | None:
        """How many more evaluations may be made now; None for any number."""
        if evaluations and (urgent := self._urgent_reason(evaluations, best)):
            raise CutShort(urgent)
        return None if self.max_evaluations is None else self.max_evaluations - evaluations

    def _urgent_reason(self, evaluations: int, best: Solution | None) -> str | None:
        """The rules that do not wait for a generation to end."""
        if self.target is not None and best is not None and self._on_target(best, self.target):
            return "target"
        if self.max_evaluations is not None and evaluations >= self.max_evaluations:
            return "max_evaluations"
        if self.max_seconds is not None and self.seconds >= self.max_seconds:
            return "max_seconds"
        return None

    def _on_target(self, best: Solution, target: float | Callable[[Any], bool]) -> bool:
        if best is not self._tested[0]:
            reached = target(best.x) if callable(target) else best.key[1] >= self.sign * target
            self._tested = (best, best.feasible and bool(reached))
        return self._tested[1]
