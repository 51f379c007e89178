"""A problem bundles what `maximize` or `minimize` needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING, Any

import numpy as np

from ..chromosomes.choice import Choice
from ..chromosomes.chromosome import Chromosome
from ..core.encoding import Integer
from ..core.kernels import Array
from ..core.reals import Real
from ..core.space import Space
from ..running.arguments import caller_for, set_up
from ..running.constraints import Constraint
from ..running.evolution import Evolution
from ..running.judge import Judge, measured_apart
from ..running.options import Options, listing_options, stated
from ..running.result import Result
from ..running.setup import Setup
from ..support.functions import Fingerprinted

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    def options(self) -> Options:
        return {"constraints": self.constraints, "vectorized": self.vectorized, "noisy": self.noisy}

    @listing_options
    def solve(self, **options: Unpack[Options]) -> Result:
        """Run `maximize` or `minimize` on this problem, with their options."""
        return Evolution(self.set_up(options)).finished()

    def recoded(self, gray: bool = True) -> Problem:
        """The same, with its variables in Gray code, or in plain binary."""
        return replace(self, space=_recoded(self.space, gray))

    def set_up(self, options: Mapping[str, Any]) -> Setup:
        return set_up(self.objective, self.space, self.direction, stated({**self.options, **options}))

    def true_value(self, space: Space, genome: Array) -> float:
        caller = caller_for(self.true_objective or self.objective, space, (), {"vectorized": self.vectorized})
        return float(measured_apart(caller, Judge(caller, ()), genome).objective[0])


def _recoded(space: Any, gray: bool) -> Any:
    if isinstance(space, Chromosome):
        return _recoded(space.variables, gray)
    if isinstance(space, Mapping):
        return {name: _recoded(part, gray) for name, part in space.items()}
    if isinstance(space, list | tuple):
        return [_recoded(part, gray) for part in space]
    return replace(space, gray=gray) if isinstance(space, Integer | Real | Choice) else space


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
    known = [
        replace(each, fn=Fingerprinted(each.fn, name, each.name, *facts)) for each in constraints if callable(each.fn)
    ]
    function = Fingerprinted(objective, name, *facts)
    return Problem(name, function, space, direction, known, optimum, solution, vectorized=True, **more)


def by_variable(function: Callable[..., Any]) -> Callable[[Array], Array]:
    """Give a function one argument for each variable, and lay several results side by side."""

    @wraps(function)
    def on_rows(x: Array) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = function(*x.T)
        return np.array(values).T if isinstance(values, list) else values

    return on_rows
