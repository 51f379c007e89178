"""A problem bundles what `maximize` or `minimize` needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..api.optimize import optimize
from ..api.result import Result
from ..core.constraints import Constraint


@dataclass(frozen=True)
class Problem:
    """The functions of the problems in this package take one individual or a matrix of them."""

    name: str
    objective: Any
    space: Any
    direction: str = "minimize"
    constraints: Sequence[Constraint] = ()
    #: The best value known, and a solution that has it.
    optimum: float | None = None
    solution: Any = None
    vectorized: bool = True
    noisy: bool = False

    def solve(self, **options: Any) -> Result:
        """Run `maximize` or `minimize` on this problem, with their options."""
        own = {"constraints": self.constraints, "vectorized": self.vectorized, "noisy": self.noisy}
        return optimize(self.objective, self.space, self.direction, own | options)
