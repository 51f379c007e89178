"""The parts of a running GA: improvers, and what the learners among them know."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from ..core.population import Population
from ..core.run import Learner, Run
from ..core.space import Space
from ..core.variation import Operator, Variation


class Improver(ABC):
    """The last step of a generation. It may evaluate, and returns the population that breeds next."""

    works_on: ClassVar[type] = Space
    #: Whether what it learns holds for the whole run, and not only for one population.
    survives_restart: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, population: Population, run: Run[Any]) -> Population: ...

    def check(self, space: Space) -> None:
        if not isinstance(space, self.works_on):
            raise ValueError(f"{type(self).__name__} does not work on {type(space).__name__}. Leave it out.")


class Wrapper:
    """A part that holds another, which may learn."""

    inner: object


def operators_in(variation: Variation) -> list[Operator[Any]]:
    found: list[Operator[Any]] = []

    def note(operator: Operator[Any]) -> Operator[Any]:
        found.append(operator)
        return operator

    variation.with_operators(note)
    return found


def learners_among(parts: Iterable[object]) -> list[Learner[Any]]:
    """However deeply they are wrapped."""
    found: list[Learner[Any]] = []
    for part in parts:
        if isinstance(part, Learner):
            found.append(part)
        elif isinstance(part, Wrapper):
            found += learners_among([part.inner])
        elif isinstance(part, Variation) and not isinstance(part, Operator):
            found += learners_among(operators_in(part))
    return found


def forget(learner: Learner[Any]) -> None:
    vars(learner.state).update(vars(type(learner.state)()))
