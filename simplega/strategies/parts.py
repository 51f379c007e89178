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
    flat = [each for part in parts for each in (operators_in(part) if isinstance(part, Variation) else [part])]
    unwrapped = [part.inner if isinstance(part, Wrapper) else part for part in flat]
    return [part for part in unwrapped if isinstance(part, Learner)]


def forget(learner: Learner[Any]) -> None:
    vars(learner.state).update(vars(type(learner.state)()))
