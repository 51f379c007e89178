"""What stays the same throughout a run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..core.algorithm import GA
from ..core.best import Goal
from ..core.islands import Islands
from ..core.space import Space
from .constraints import Constraint
from .evaluation import Caller


class Setup(NamedTuple):
    space: Space
    direction: str
    goal: Goal
    caller: Caller
    constraints: Sequence[Constraint]
    #: With no setting left open.
    algorithm: GA | Islands
    repair: Callable[..., Any] | None
    noisy: bool
    cache_size: int
    keep: int
    #: Whether the algorithm was left to the library, and how many individuals were given as `initial`.
    is_default: bool
    supplied: int
