"""An objective that returns a dict: the objective itself, and the values that constraints name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat, tee
from typing import Any, NoReturn

from ..core.checks import check_name

OBJECTIVE = "objective"


class BadReturn(Exception):
    """A value that cannot be used. Whoever knows the function, and then the individual, adds that to the message."""

    culprit = ""

    def about(self, solution: Any) -> TypeError:
        return Unusable(f"{self.culprit} for x = {solution!s:.200}. {self}")


class Unusable(TypeError, ValueError):
    """A mistake in what a function returns. It is not a failure of the function's, so `catch=` lets it through."""


@dataclass(frozen=True)
class Output:
    """Stands where a constraint's function would."""

    name: str

    @property
    def __name__(self) -> str:
        return f"the objective's {self.name!r}"

    def __call__(self, *_: object) -> NoReturn:
        raise TypeError(f"{self.name!r} comes with the objective, and cannot be called alone.")


def has_names(returned: Any) -> bool:
    """A dict, or a pandas object whose labels are text."""
    return hasattr(returned, "keys") and any(isinstance(key, str) for key in returned.keys())  # noqa: SIM118


def output(returned: Any, name: str) -> Any:
    """One NaN stands for all."""
    if isinstance(returned, float) and returned != returned:
        return returned
    try:
        if not has_names(returned):
            raise BadReturn(f'A constraint names {name!r}, so return a dict: {{"objective": ..., "{name}": ...}}.')
        check_name("output", name, [*map(str, returned.keys())], BadReturn)
    except BadReturn as fault:
        fault.culprit = f"The objective returned {returned!r:.120}"
        raise
    return returned[name]


def output_streams(returned: Iterable[Any], names: Sequence[str]) -> list[Iterable[Any]]:
    """For each name, its value from each call. Each call is made once."""
    return [map(output, own, repeat(name)) for own, name in zip(tee(returned, len(names)), names)]
