"""What stays the same throughout a run, and what changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.best import BestEver, Goal
from ..core.population import Population
from ..core.space import Space
from ..strategies.algorithm import GA, Default, Parts
from ..strategies.islands import Islands
from ..strategies.objectives import Objectives
from ..support.functions import KnownFunction
from .constraints import Constraint
from .evaluation import Caller, Evaluator
from .history import History
from .outputs import Output
from .returns import Function
from .stopping import Stopping


class Setup(NamedTuple):
    space: Space
    direction: str
    goal: Goal
    caller: Caller
    constraints: Sequence[Constraint]
    #: With no setting left open; and the loop's arguments, for the one population or for each island.
    algorithm: GA | Islands
    parts: list[Parts]
    #: As the user gave them, less those that were left out.
    options: dict[str, Any]

    @property
    def repair(self) -> Callable[..., Any] | None:
        return self.options.get("repair")

    @property
    def is_default(self) -> bool:
        """Whether the library chose the algorithm."""
        given = self.options.get("algorithm")
        return isinstance(given.algorithm if isinstance(given, Islands) else given, Default | None)

    @property
    def noisy(self) -> bool:
        return bool(self.options.get("noisy"))


def caller_for(objective: Any, space: Space, constraints: Sequence[Constraint], vectorized: bool) -> Caller:
    if isinstance(objective, Objectives):
        roles = [(function, "objectives") for function in objective.functions]
    elif callable(objective):
        roles = [(objective, "objective")]
    else:
        raise TypeError(f"The objective must be a function, or such as Pareto(f, g); not {objective!r:.80}.")
    roles += [(constraint.function, "constraint") for constraint in constraints]
    whole_populations = [f for f, _ in roles if isinstance(f, KnownFunction) and f.takes_population]
    functions = [Function(f, role, vectorized or f in whole_populations) for f, role in roles]
    if not any(isinstance(f, Output) for f, _ in roles):
        return Caller(space, functions)
    from .simulator import SimulatorCaller

    return SimulatorCaller(space, functions)


@dataclass
class State:
    seed: int
    rng: np.random.Generator
    stopping: Stopping
    evaluator: Evaluator
    best_ever: BestEver
    history: History
    #: The last whole generation; -1 before the first population.
    generation: int = -1
    population: Population | None = None
    stop_reason: str | None = None
    #: Under noise, what the final contest found.
    answer: BestEver | None = None
