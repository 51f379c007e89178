"""What is kept of one run of a study."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..core.kernels import Array
from .meter import in_force, round_numbers

NO_STEPS = np.empty((2, 0))


@dataclass(slots=True)
class Record:
    problem: str
    configuration: str
    seed: int
    #: A digest of each of the run's settings, so that a changed study cannot pass for the old one. Before format 4,
    #: one digest of them all.
    settings: Mapping[str, str] | str
    #: That of the first objective, or the weighted sum.
    value: float = math.nan
    feasible: bool = False
    violation: float = math.nan
    evaluations: int = 0
    #: The first evaluation within the tolerance of the problem's optimum, if any.
    evaluations_to_target: int | None = None
    seconds: float = 0.0
    stop_reason: str = "error"
    chromosome: str = ""
    error: str = ""
    #: A row of the evaluations at which the best feasible value changed, and a row of the values.
    curve: Array = field(default_factory=lambda: NO_STEPS, compare=False)

    #: From format 2. The fingerprints are those of the library's own functions.
    fingerprints: list[str | None] | None = None
    constraints: list[float] | None = None
    #: Larger is better in these: the later objectives at the answer, and all objectives along a Pareto front.
    tie_breakers: list[float] | None = None
    front: Array | None = field(default=None, compare=False)

    #: From format 3. A curve is "whole", or exact only at "round" numbers. Earlier ones are "late": they noted
    #: one gain for each generation, and at most 60.
    exactness: str = "late"
    #: As `curve`, for the least violation.
    approach: Array = field(default_factory=lambda: NO_STEPS, compare=False)
    #: Rows of generations, and of the best, mean and worst values of their feasible individuals; and from format 5,
    #: of the evaluations made by then.
    generations: Array | None = field(default=None, compare=False)
    generation_to_target: int | None = None
    #: The front at some earlier counts of evaluations.
    earlier_fronts: dict[int, Array] | None = field(default=None, compare=False)

    #: From format 4, in a few runs: unlike solutions, each as its bytes and its numbers.
    samples: list[tuple[str, Sequence[float]]] | None = field(default=None, compare=False)

    #: From format 5, a name for each of `constraints`.
    constraint_names: list[str] | None = None

    @property
    def key(self) -> tuple[str, str, int]:
        return self.problem, self.configuration, self.seed

    @property
    def counts_infeasible(self) -> bool:
        """Before format 5, `generations` were of all individuals."""
        return self.generations is not None and bool(self.constraints) and not self.constraint_names

    def course(self) -> int:
        """A hash of all that is known of how it went."""
        tables = [
            np.nan_to_num(each).tobytes() for each in (self.curve, self.approach, self.generations) if each is not None
        ]
        return hash((self.chromosome, repr(self.value), self.evaluations, self.error, *tables))

    def can_tell(self, budget: int) -> bool:
        if self.error or budget >= self.evaluations:
            return True
        if self.front is not None:
            return budget in (self.earlier_fronts or ())
        return self.exactness != "round" or budget in round_numbers(self.evaluations)

    def at(self, budget: int) -> Record:
        """As it stood after this many evaluations."""
        if self.error or budget >= self.evaluations:
            return self
        value = float(in_force(self.curve, budget, math.nan))
        feasible = value == value
        has_hit = (self.evaluations_to_target or math.inf) <= budget
        front = (self.earlier_fronts or {}).get(budget)
        is_dated = self.generations is not None and len(self.generations) > 4 and self.generations[4, 0] <= budget
        return replace(
            self,
            value=value,
            feasible=feasible if self.front is None else front is not None and bool(front.size),
            violation=0.0 if feasible else float(in_force(self.approach, budget, math.inf)),
            evaluations=budget,
            evaluations_to_target=self.evaluations_to_target if has_hit else None,
            generation_to_target=self.generation_to_target if has_hit else None,
            curve=self.curve[:, self.curve[0] <= budget],
            approach=self.approach[:, self.approach[0] <= budget],
            front=front if front is not None and front.size else None,
            stop_reason="max_evaluations",
            chromosome="",
            seconds=math.nan,
            constraints=None,
            tie_breakers=None,
            generations=self.generations[:, self.generations[4] <= budget] if is_dated else None,  # type: ignore[index]
        )
