"""A problem bundles what `maximize` or `minimize` needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..api.optimize import optimize
from ..api.result import Result
from ..core.constraints import Constraint


@dataclass(frozen=True)
class Problem:
    """A named problem, to solve or to put in a study."""

    name: str
    objective: Any
    space: Any
    direction: str = "minimize"
    constraints: Sequence[Constraint] = ()
    #: The best value known, and a solution that has it.
    optimum: float | None = None
    solution: Any = None
    vectorized: bool = False
    noisy: bool = False

    @property
    def options(self) -> dict[str, Any]:
        return {"constraints": self.constraints, "vectorized": self.vectorized, "noisy": self.noisy}

    def solve(self, **options: Any) -> Result:
        """Run `maximize` or `minimize` on this problem, with their options."""
        return optimize(self.objective, self.space, self.direction, self.options | options)


#: The functions of this package's own problems take one individual, or a matrix of them.
ready_made = partial(Problem, vectorized=True)
