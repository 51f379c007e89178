"""A user's own function, in any place of a `GA`. `adapted` wraps it as the kind of part that belongs there."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ..core.encoding import GeneSpace
from ..core.kernels import Array
from ..core.penalties import PenaltyMethod, Units
from ..core.population import Population
from ..core.replacement import Candidates, Replacement
from ..core.run import Learner, Run, new_state
from ..core.space import Space
from ..core.variation import Operator
from ..support.names import name_of
from .genes.values import USE_VALUES, BitArray
from .parts import Improver


@dataclass(frozen=True)
class Own:
    function: Callable[..., Any]
    #: What it is called with, and a built-in part to name in a message.
    arguments: ClassVar[tuple[str, ...]]
    example: ClassVar[str]

    def _indices(self, returned: Any, count: int, limit: int) -> Array:
        indices = np.asarray(returned)
        if (
            indices.shape != (count,)
            or indices.dtype.kind not in "iu"
            or not 0 <= indices.min() <= indices.max() < limit
        ):
            raise ValueError(
                f"{name_of(self.function)} must return {count} whole-number indices from 0 to {limit - 1}; "
                f"it returned {returned!r:.200}."
            )
        return indices


class OwnSelection(Own):
    arguments, example = ("fitness", "n", "rng"), "Tournament(3)"

    def __call__(self, fitness: Array, n: int, rng: np.random.Generator) -> Array:
        return self._indices(self.function(fitness.copy(), n, rng), n, len(fitness))


class OwnScaling(Own):
    arguments, example = ("fitness",), "SigmaScaling()"

    def __call__(self, fitness: Array) -> Array:
        scaled = np.asarray(self.function(fitness.copy()), dtype=float)
        if scaled.shape != fitness.shape:
            raise ValueError(f"The scaling must return {len(fitness)} numbers, not shape {scaled.shape}.")
        return scaled


class OwnOperator(Own, Operator[Space]):
    """Its choices cannot be seen from outside, so the children stand in for them."""

    def title(self) -> str:
        return name_of(self.function)

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        parents = [run.space.editable(genome) for genome in genomes]
        if has_values := isinstance(run.space, GeneSpace) and run.space.length > len(run.space.coding.genes):
            parents = [parent.view(BitArray) for parent in parents]
        families = [
            self.function(*parents[at : at + self.parents], run.rng) for at in range(0, len(parents), self.parents)
        ]
        if self.parents == 2 and not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in families):
            raise ValueError(f"The crossover {name_of(self.function)} must return a pair of children.")
        try:
            return run.space.from_editable(
                [child for pair in families for child in pair] if self.parents == 2 else families
            )
        except (TypeError, ValueError) as error:
            hint = f" {USE_VALUES}" if has_values else ""
            raise ValueError(f"{name_of(self.function)} must return valid chromosomes. {error}{hint}") from None

    def apply(self, genomes: Array, choices: Array, space: Space) -> Array:
        return choices


class OwnMutation(OwnOperator):
    arguments, example = ("chromosome", "rng"), "BitFlip(0.01)"


class OwnCrossover(OwnOperator):
    arguments, example = ("mother", "father", "rng"), "NPoint(1)"
    parents = 2


class OwnReplacement(Own, Replacement):
    arguments, example = ("parent_fitness", "child_fitness", "rng"), "Plus()"

    def survivors(self, candidates: Candidates, rng: np.random.Generator) -> Array:
        parents, children, *_ = candidates
        return self._indices(
            self.function(parents.copy(), children.copy(), rng), len(parents), len(parents) + len(children)
        )


@dataclass(frozen=True)
class OwnPenalty(Own, PenaltyMethod[Units]):
    arguments, example = ("violations",), 'Penalty("linear", weight=10)'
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
    arguments, example = ("population", "run"), "Restart()"
    state: Notes = new_state(Notes)

    def __call__(self, population: Population, run: Run[Any]) -> Population:
        run.memory = self.state.memory
        improved = self.function(population, run)
        if not isinstance(improved, Population) or len(improved) != len(population):
            raise ValueError(
                f"The improver {name_of(self.function)} must return a population of {len(population)}, "
                f"as it was given; it returned {improved!r:.80}."
            )
        return improved


@dataclass(frozen=True, repr=False, eq=False)
class WithMemory(Operator[Space], Learner[Notes]):
    """A user's subclass of `Operator`, given a `run.memory` of its own."""

    operator: Operator[Any]
    state: Notes = new_state(Notes)

    def __post_init__(self) -> None:
        vars(self).update(parents=self.operator.parents, learns=self.operator.learns)

    def __repr__(self) -> str:
        return repr(self.operator)

    def title(self) -> str:
        return self.operator.title()

    def explain(self, choices: Any, index: int, space: Space) -> str:
        return self.operator.explain(choices, index, space)

    def learn(self, survived: Array) -> None:
        self.operator.learn(survived)

    def draw(self, genomes: Array, run: Run[Space]) -> Any:
        run.memory = self.state.memory
        return self.operator.draw(genomes, run)

    def apply(self, genomes: Array, choices: Any, space: Space) -> Array:
        return self.operator.apply(genomes, choices, space)


ADAPTERS: dict[str, type[Own]] = {
    "selection": OwnSelection, "scaling": OwnScaling, "crossover": OwnCrossover, "mutation": OwnMutation,
    "replacement": OwnReplacement, "penalty": OwnPenalty, "improver": OwnImprover,
}  # fmt: skip


def adapted(place: str, given: Any) -> Any:
    """Among the steps of a "variation", a function of two parents and the generator is a crossover."""
    if place == "variation":
        is_crossover = _fits(given, OwnCrossover.arguments) and not _fits(given, OwnMutation.arguments)
        place = "crossover" if is_crossover else "mutation"
    adapter = ADAPTERS[place]
    if not callable(given):
        raise TypeError(f"{place} must be such as {adapter.example}, or a function; not {given!r}.")
    if not _fits(given, adapter.arguments):
        raise TypeError(
            f"{name_of(given)}{inspect.signature(given)} will be called with ({', '.join(adapter.arguments)}). Give it "
            "those arguments, or wrap it in a lambda that does. lab.on_lists adapts one that was written for lists."
        )
    return adapter(given)


def _fits(function: Any, arguments: tuple[str, ...]) -> bool:
    try:
        bound = inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except ValueError:  # Some built-in functions do not tell.
        return True
    except TypeError:
        return False
    # A rate in the generator's place is the commonest slip.
    return arguments[-1] != "rng" or "rate" not in list(bound.arguments)[-1].split("_")
