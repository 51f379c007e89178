"""A problem bundles what `maximize` or `minimize` needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..api.constraints import Constraint
from ..api.evaluation import Caller
from ..api.optimize import optimize
from ..api.result import Result
from ..api.returns import Function
from ..api.same_problem import measured_apart
from ..core.arrays import Array
from ..core.space import Space
from ..support.functions import Fingerprinted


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
    #: The objective without its noise, where that is known. A study judges the answers by it.
    true_objective: Callable[..., Any] | None = None

    @property
    def options(self) -> dict[str, Any]:
        return {"constraints": self.constraints, "vectorized": self.vectorized, "noisy": self.noisy}

    def solve(self, **options: Any) -> Result:
        """Run `maximize` or `minimize` on this problem, with their options."""
        return optimize(self.objective, self.space, self.direction, self.options | options)

    def true_value(self, space: Space, genome: Array) -> float:
        function = Function(self.true_objective or self.objective, "objective", self.vectorized)
        return float(measured_apart(Caller(space, [function]), (), genome).objective[0])


def ready_made(
    name: str,
    objective: Callable[..., Any],
    space: Any,
    direction: str = "minimize",
    constraints: Sequence[Constraint] = (),
    optimum: float | None = None,
    solution: Any = None,
    facts: Sequence[object] = (),
    **more: Any,
) -> Problem:
    """One of this package's problems, whose functions take one individual or a matrix of them.

    `facts` are whatever tells it from others of its name and space.
    """
    known = [replace(each, fn=Fingerprinted(each.fn, name, each.name, *facts)) for each in constraints]
    function = Fingerprinted(objective, name, *facts)
    return Problem(name, function, space, direction, known, optimum, solution, vectorized=True, **more)
