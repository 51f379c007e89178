"""Operators whose rates change as the run goes on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.run import Learner, new_state
from ..core.variation import Operator, Step, Variation
from ..support.names import name_of


@dataclass(frozen=True)
class Schedule(Variation):
    """In each generation, from 1, the step of variation that `step(generation)` returns.

    >>> from simplega import BitFlip
    >>> Schedule(lambda generation: BitFlip(0.1 / generation)).in_generation(4)
    BitFlip(per_bit_rate=0.025)
    """

    step: Callable[[int], Variation]

    def in_generation(self, generation: int) -> Variation:
        if not isinstance(step := self.step(generation), Variation):
            raise TypeError(f"A Schedule's {name_of(self.step)} must return such as BitFlip(rate), not {step!r:.80}.")
        return step

    def assign(self, pool_size: int, rng: np.random.Generator) -> list[Step]:
        return self.in_generation(1).assign(pool_size, rng)

    def with_operators(self, change: Callable[[Any], Operator[Any]]) -> Variation:
        self.in_generation(1).with_operators(change)  # So that a mistake shows before the run.
        return RunningSchedule(self.step, change)


@dataclass
class Lessons:
    #: What each operator has learned, by its title and its place among those of that title.
    learned: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class RunningSchedule(Schedule, Learner[Lessons]):
    """Its operators are made anew in each generation, and take over what those of the last had learned."""

    start: Callable[[Any], Operator[Any]]
    state: Lessons = new_state(Lessons)

    def in_generation(self, generation: int) -> Variation:
        titles: list[str] = []

        def started(given: Any) -> Operator[Any]:
            if isinstance(operator := self.start(given), Learner):
                titles.append(title := operator.title())
                key = f"{title} {titles.count(title)}"
                operator.state.__dict__ = self.state.learned.setdefault(key, operator.state.__dict__)
            return operator

        return super().in_generation(generation).with_operators(started)
