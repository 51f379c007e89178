"""Stop rules. The first that is reached ends the run."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..core.best import Solution
from ..core.checks import check_number, check_whole
from ..core.population import Population
from ..strategies.defaults.patience import Agreement
from .calling.returns import as_typed
from .history import History

RULES = ("generations", "max_evaluations", "max_seconds", "target", "stall")


class Stopped(BaseException):
    """A rule was reached inside a generation. It passes through users' improvers, so it is no `Exception`."""

    #: The part of the last batch that was evaluated.
    reached: Population | None = None

    def __init__(self, rule: str) -> None:
        self.rule = rule


@dataclass
class Stopping:
    generations: int | None = None
    max_evaluations: int | None = None
    max_seconds: float | None = None
    #: A value to reach with a feasible solution, or a test that the best solution must pass.
    target: float | Callable[[Any], bool] | None = None
    #: Generations without a better best-ever.
    stall: int | None = None
    #: With no other rule, the run ends when it has waited as long as its independent starts suggest.
    agreement: Agreement | None = None
    #: +1 when maximising and -1 when minimising.
    sign: float = 1.0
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
    def deadline(self) -> float:
        return math.inf if self.max_seconds is None else self.started + self.max_seconds

    def reason(self, generation: int, evaluations: int, best: Solution | None, history: History) -> str | None:
        """The rule that ends the run after this generation, if any."""
        if urgent := self.urgent(evaluations, best):
            return urgent
        if self.generations is not None and generation >= self.generations:
            return "generations"
        if self.stall is not None and generation - (best.generation if best else 0) >= self.stall:
            return "stall"
        if self.agreement:
            counts, scores = history["evaluations"], self.sign * history["best_ever"]
            return "stall" if self.agreement.has_waited(counts, scores, best, self.target is not None) else None
        return None

    def urgent(self, evaluations: int, best: Solution | None) -> str | None:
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
