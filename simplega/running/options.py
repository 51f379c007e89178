"""The options of `maximize`, `minimize`, `evolve` and `Problem.solve`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict, TypeVar

import numpy as np

from ..core.checks import check_name
from ..core.space import Space
from ..strategies.algorithm import GA, RENAMED_SETTINGS
from ..strategies.islands import Islands
from ..strategies.objectives import Objectives
from ..support.files import FilePath
from .constraints import Constraint
from .result import Generation

Objective = Callable[..., Any] | Objectives
#: One variable or another space, a list of variables, or a dict of them.
SpaceLike = Space | Sequence[Space] | Mapping[str, Space | Sequence[Space]]
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


class Options(TypedDict, total=False):
    """None is the same as leaving an option out."""

    #: Left out, the strongest configuration for the space.
    algorithm: GA | Islands | None
    constraints: Constraint | Sequence[Constraint] | None
    #: Turns a solution into a better-behaved one, which is scored and inherited in its place.
    repair: Callable[..., Any] | None
    #: Whether the user's functions take many individuals at once, one per row; and the most at once.
    vectorized: bool
    batch_size: int | None
    #: Whether to measure survivors again, and to choose the answer by repeated measurement.
    noisy: bool

    generations: int | None
    max_evaluations: int | None
    max_seconds: float | None
    target: float | Callable[[Any], bool] | None
    stall: int | None

    seed: int | None
    #: Chromosomes as text, or solutions, to put in the first population.
    initial: Iterable[Any] | None
    #: How many of the best distinct solutions `result.top` holds.
    keep: int
    #: True, or how many solutions to remember the values of.
    cache: bool | int
    n_jobs: int
    #: True, or classes of exception: a call that raises one counts as undefined, and the run goes on.
    catch: bool | type[Exception] | tuple[type[Exception], ...]
    #: Seconds after which a call is killed, and counts as undefined. The calls are then made in worker processes.
    timeout: float | None
    #: Left out, a bar shows once a run proves long. True shows it at once, and False never.
    progress: bool | None
    watch: Callable[[Generation], object] | Sequence[Callable[[Generation], object]] | None

    checkpoint: FilePath | None
    #: The least time between checkpoints; 0 writes one after every call.
    checkpoint_seconds: float
    resume: FilePath | None
    #: Whether `checkpoint` may replace the file of another run.
    overwrite: bool


def listing_options(function: FunctionT) -> FunctionT:
    """Editors read `Unpack[Options]`. This shows the same names to `help` and to a notebook's completion."""
    signature = inspect.signature(function)
    *positional, _ = signature.parameters.values()
    options = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in Options.__annotations__
    ]
    function.__signature__ = signature.replace(parameters=[*positional, *options])  # type: ignore[attr-defined]
    return function


def stated(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were not left out, in Python's own numbers."""
    for name in given.keys() - Options.__annotations__.keys():
        if name in GA.__dataclass_fields__ or name in RENAMED_SETTINGS:
            setting = RENAMED_SETTINGS.get(name, f"{name}=...")
            raise TypeError(
                f"{name} is a setting of the algorithm. Write algorithm=Default({setting}) to change "
                f"it alone, or algorithm=GA({setting}) for the textbook's GA."
            )
        if name in ("args", "kwargs"):
            raise TypeError(
                f"There is no {name}=. Bind your function's other arguments yourself, "
                "as in lambda x: f(x, data) or functools.partial(f, data=data)."
            )
        check_name("option", name, Options.__annotations__)
    return {
        name: each.item() if isinstance(each, np.generic) else each for name, each in given.items() if each is not None
    }
