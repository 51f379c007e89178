"""The options of `maximize`, `minimize` and `evolve`."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..core.algorithm import GA, RENAMED_SETTINGS
from ..core.checks import check_name, check_number, check_whole
from .cache import DEFAULT_SIZE
from .constraints import Constraint


def known_seed(seed: int | None) -> int:
    """The seed given, or else a fresh one. A seed is always known, so that any run can be repeated."""
    return int(np.random.SeedSequence().generate_state(1)[0]) if seed is None else seed


@dataclass(frozen=True)
class Options:
    #: `GA(...)` or `Islands(...)`. Left out, the strongest configuration for the space.
    algorithm: Any = None
    constraints: Sequence[Constraint] | Constraint = ()
    #: Turns a solution into a better-behaved one, which is scored and inherited in its place.
    repair: Callable[..., Any] | None = None
    #: Whether the user's functions take all individuals at once, one per row.
    vectorized: bool = False

    generations: int | None = None
    max_evaluations: int | None = None
    max_seconds: float | None = None
    target: float | Callable[[Any], bool] | None = None
    stall: int | None = None

    seed: int | None = None
    #: Chromosomes as text, or solutions, to put in the first population.
    initial: Sequence[Any] = ()
    #: How many of the best distinct solutions `result.top` holds.
    keep: int = 1
    #: True, or how many chromosomes to remember the values of.
    cache: bool | int = False
    #: Whether to measure survivors again, and to choose the answer by repeated measurement.
    noisy: bool = False
    n_jobs: int = 1
    #: None shows a bar once a run proves long, True shows it at once, and False never.
    progress: bool | None = None
    #: A function, or a list of them, to call with each `Generation`.
    watch: Any = ()

    checkpoint: str | os.PathLike[str] | None = None
    #: The least time between checkpoints; 0 writes one after every generation.
    checkpoint_seconds: float = 1.0
    resume: str | os.PathLike[str] | None = None
    #: Whether `checkpoint` may replace the file of another run.
    overwrite: bool = False

    @classmethod
    def checked(cls, given: dict[str, Any]) -> Options:
        for name in given:
            if name in {field.name for field in fields(GA)}:
                raise TypeError(f"{name} is a setting of the algorithm. Write algorithm=GA({name}=...).")
            if name in ("args", "kwargs"):
                raise TypeError(
                    f"There is no {name}=. Bind your function's other arguments yourself, "
                    "as in lambda x: f(x, data) or functools.partial(f, data=data)."
                )
            if name in RENAMED_SETTINGS:
                raise TypeError(f"{name} is a setting of the algorithm. Write algorithm=GA({RENAMED_SETTINGS[name]}).")
            check_name("option", name, [field.name for field in fields(cls)])
        plain = {name: value.item() if isinstance(value, np.generic) else value for name, value in given.items()}
        return cls(**{name: value for name, value in plain.items() if value is not None})

    def __post_init__(self) -> None:
        if self.seed is not None:
            check_whole("seed", self.seed)
        check_whole("keep", self.keep, 1)
        check_whole("cache", 0 if isinstance(self.cache, bool) else self.cache)
        check_whole("n_jobs", self.n_jobs, -1024, 100_000)
        check_number("checkpoint_seconds", self.checkpoint_seconds, 0)
        if self.n_jobs == 0:
            raise ValueError("n_jobs=0 means no workers. Use 1 for none extra, or -1 for one on every core.")
        if self.cache and self.noisy:
            raise ValueError("A cache would repeat one noisy measurement for ever. Leave out cache or noisy.")
        for name, function in (("repair", self.repair), *(("watch", watcher) for watcher in self.watchers)):
            if function is not None and (not callable(function) or isinstance(function, type)):
                raise TypeError(f"{name} must be a function or an object to call, not {function!r}.")

    @property
    def cache_size(self) -> int:
        return DEFAULT_SIZE if self.cache is True else int(self.cache)

    @property
    def watchers(self) -> list[Any]:
        return list(self.watch) if isinstance(self.watch, list | tuple) else [self.watch]
