"""`maximize`, `minimize` and `evolve`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .evolution import Evolution
from .options import Options
from .result import Generation, Result


def maximize(objective: Any, space: Any, **options: Any) -> Result:
    """Find the solution in `space` for which `objective` is largest.

    >>> import simplega as sg
    >>> result = sg.maximize(lambda x: x**2, sg.Integer(0, 31), seed=1)
    >>> result.x, result.value, result.bits
    (31, 961, '11111')

    With one variable, the objective gets its value; with a list, one array; with a dict, keywords.

    The options, which `Options` describes:
        problem    constraints, repair, vectorized, noisy
        search     algorithm, seed, initial, cache, n_jobs
        stopping   generations, max_evaluations, max_seconds, target, stall
        reporting  keep, progress, watch
        files      checkpoint, checkpoint_seconds, resume, overwrite

    If the run ends in an exception or Ctrl-C, the exception's `partial_result` has the best so far.
    """
    return optimize(objective, space, "maximize", options)


def minimize(objective: Any, space: Any, **options: Any) -> Result:
    """Find the solution in `space` for which `objective` is smallest. The options are those of `maximize`."""
    return optimize(objective, space, "minimize", options)


def evolve(objective: Any, space: Any, direction: str = "maximize", **options: Any) -> Iterator[Generation]:
    """The run that `maximize` or `minimize` would make, as a generator of generations.

    >>> import simplega as sg
    >>> [generation.number for generation in sg.evolve(sum, sg.Bits(20), generations=2)]
    [0, 1, 2]
    """
    return iter(Evolution(objective, space, direction, Options.checked(options)))


def optimize(objective: Any, space: Any, direction: str, options: dict[str, Any]) -> Result:
    evolution = Evolution(objective, space, direction, Options.checked(options))
    for _ in evolution:
        pass
    return evolution.result()
