"""A user's own fitness, scaling, penalty, replacement or improver."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...core.best import Goal
from ...core.kernels import Array
from ...core.penalties import PenaltyMethod
from ...core.population import Population, join
from ...core.replacement import Candidates, Replacement
from ...core.run import ConstraintMethod, Learner, Run, new_state
from ...core.units import Units
from ...core.variation import Step
from ...support.names import name_of
from ..parts import Improver, Wrapper
from .styles import parameters_of


@dataclass(frozen=True)
class Own:
    function: Callable[..., Any]
    #: What it is called with.
    arguments: ClassVar[tuple[str, ...]]

    @cached_property
    def takes_run(self) -> bool:
        return wants_run(self.function)

    def _indices(self, returned: Any, count: int, limit: int) -> Array:
        indices = np.asarray(returned)
        is_whole = indices.shape == (count,) and indices.dtype.kind in "iu"
        if not is_whole or not 0 <= indices.min() <= indices.max() < limit:
            raise ValueError(
                f"{name_of(self.function)} must return {count} whole-number indices from 0 to {limit - 1}; "
                f"it returned {returned!r:.200}."
            )
        return indices

    def _numbers(self, returned: Any, count: int) -> Array:
        numbers = np.asarray(returned, dtype=float)
        if numbers.shape != (count,):
            raise ValueError(f"{name_of(self.function)} must return {count} numbers, not shape {numbers.shape}.")
        return numbers


def wants_run(function: Callable[..., Any]) -> bool:
    return any(last.name == "run" for last in parameters_of(function, (), unwrap=True)[-1:])


def _read_only(population: Population) -> Population:
    """An edited genome would keep the objective of what it was."""
    genomes, objective = population.genomes.view(), population.objective.view()
    genomes.flags.writeable = objective.flags.writeable = False
    return replace(population, genomes=genomes, objective=objective)


class OwnScaling(Own):
    arguments = ("fitness",)

    def __call__(self, fitness: Array, run: Run[Any]) -> Array:
        return self._numbers(self.function(fitness.copy(), *[run] * self.takes_run), len(fitness))


@dataclass(frozen=True)
class OwnFitness(Own, ConstraintMethod, Wrapper):
    """The function's numbers stand in for the objective, and any constraint method then works on them."""

    arguments = ("population",)
    inner: ConstraintMethod | None = None
    #: Holds the numbers of the latest parents, until the history takes them.
    latest: list[Array] = new_state(list)

    def numbers(self, population: Population, run: Run[Any]) -> Array:
        return self._numbers(self.function(_read_only(population), *[run] * self.takes_run), len(population))

    def _judged(self, population: Population, run: Run[Any]) -> tuple[Population, Run[Any]]:
        judged = replace(population, objective=run.goal.sign * self.numbers(population, run))
        return judged, replace(run, best_ever=replace(run.best_ever, goal=Goal(run.goal.sign)))

    def fitness(self, population: Population, run: Run[Any]) -> Array:
        population, run = self._judged(population, run)
        return self.inner.fitness(population, run) if self.inner else run.goal.merit(population)

    def new_generation(self, parents: Population, run: Run[Any]) -> Array:
        parents, run = self._judged(parents, run)
        self.latest[:] = [run.goal.sign * parents.objective]
        return self.inner.new_generation(parents, run) if self.inner else run.goal.merit(parents)


class OwnReplacement(Own, Replacement):
    arguments = ("parent_fitness", "child_fitness", "rng")

    def survivors(self, candidates: Candidates, rng: np.random.Generator) -> Array:
        parents, children, *_ = candidates
        returned = self.function(parents.copy(), children.copy(), rng)
        return self._indices(returned, len(parents), len(parents) + len(children))

    def __call__(
        self, parents: Population, children: Population, picks: Array, steps: Sequence[Step], run: Run[Any]
    ) -> tuple[Population, Array]:
        if not self.takes_run:
            return super().__call__(parents, children, picks, steps, run)
        returned = self.function(_read_only(parents), _read_only(children), run)
        survivors = self._indices(returned, len(parents), len(parents) + len(children))
        return join([parents, children]).take(survivors), survivors


@dataclass(frozen=True)
class OwnPenalty(Own, PenaltyMethod[Units]):
    arguments = ("violations",)
    state: Units = new_state(Units)

    def charge(self, merit: Array, population: Population, generation: int) -> Array:
        charges = np.array([self.function(row) for row in population.violations.copy()])
        if charges.shape != merit.shape or charges.dtype.kind not in "biuf":
            raise TypeError(f"The penalty {name_of(self.function)} must return one number.")
        return charges


@dataclass
class Notes:
    memory: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class OwnImprover(Own, Improver, Learner[Notes]):
    arguments = ("population", "run")
    state: Notes = new_state(Notes)

    def __call__(self, population: Population, run: Run[Any]) -> Population:
        measure = run.measure
        run.memory = self.state.memory
        run.measure = lambda chromosomes: measure(_as_genomes(chromosomes, population))
        try:
            improved = self.function(_read_only(population), run)
        except ValueError as error:
            if "read-only" in str(error):
                raise ValueError(
                    "A population cannot be edited. Edit a copy of its genomes, and run.evaluate that."
                ) from error
            raise
        finally:
            run.measure = measure
        if not isinstance(improved, Population) or len(improved) != len(population):
            raise ValueError(
                f"The improver {name_of(self.function)} must return a population of {len(population)}, "
                f"as it was given; it returned {improved!r:.80}."
            )
        return improved


def _as_genomes(chromosomes: Any, like: Population) -> Array:
    if (
        isinstance(chromosomes, np.ndarray)
        and chromosomes.dtype == like.genomes.dtype
        and chromosomes.ndim == like.genomes.ndim
    ):
        return chromosomes.copy()
    return like.space.from_editable(chromosomes)
