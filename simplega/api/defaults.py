"""What the library chooses when the user does not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..binary.chromosome import Chromosome
from ..core.algorithm import GA
from ..core.checks import check_instance
from ..core.constraints import Constraint
from ..core.objectives import Goal
from ..core.run import Run
from ..core.selection import Tournament
from ..core.space import Space
from ..core.stopping import Stopping
from .options import Options


def as_space(space: Any) -> Space:
    check_instance("space", space)
    return space if isinstance(space, Space) else Chromosome(space)


def strongest(space: Space, goal: Goal, constraints: Sequence[Constraint], options: Options) -> GA:
    """The algorithm for a call that names none. It depends on the kind of problem, never on which one."""
    return GA(selection=Tournament(3), elitism=1)


def add_default_stop(stopping: Stopping, run: Run) -> None:
    """Make sure that the run ends by itself. A target alone does not, since it may be out of reach."""
    if any(rule is not None for rule in (stopping.generations, stopping.max_evaluations, stopping.max_seconds, stopping.stall)):
        return
    patience = min(max(4 * run.space.length, 30), 500) * (1 if stopping.target is None else 10)
    # A steady-state step makes only a few children, so it takes many to match one generation.
    stopping.stall = patience * -(-run.size // run.child_count)
    stopping.generations = 20 * stopping.stall
