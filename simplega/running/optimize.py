"""`maximize`, `minimize` and `evolve`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .arguments import set_up
from .evolution import Evolution
from .options import Objective, Options, SpaceLike, listing_options, stated
from .result import Generation, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


@listing_options
def maximize(objective: Objective, space: SpaceLike, **options: Unpack[Options]) -> Result:
    """Find the solution in `space` for which `objective` is largest.

    >>> import simplega as sg
    >>> result = sg.maximize(lambda x: x**2, sg.Integer(0, 31), algorithm=sg.GA(), seed=1)
    >>> result.x, result.value, result.bits
    (31, 961, '11111')

    With one variable, the objective gets its value; with a list, one array; with a dict, keywords.
    If the run ends in an exception or Ctrl-C, the exception's `partial_result` has the best so far.
    """
    return Evolution(set_up(objective, space, "maximize", stated(options))).finished()


@listing_options
def minimize(objective: Objective, space: SpaceLike, **options: Unpack[Options]) -> Result:
    """Find the solution in `space` for which `objective` is smallest. See `maximize`."""
    return Evolution(set_up(objective, space, "minimize", stated(options))).finished()


@listing_options
def evolve(
    objective: Objective, space: SpaceLike, direction: str = "maximize", **options: Unpack[Options]
) -> Iterator[Generation]:
    """The run that `maximize` or `minimize` would make, as a generator of generations."""
    return iter(Evolution(set_up(objective, space, direction, stated(options))))
