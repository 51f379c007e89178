"""`GA`: the settings of a genetic algorithm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from .checks import check_arguments, check_instance, check_name, check_probability, check_whole
from .replacement import Generational, OwnReplacement, Replacement
from .selection import Selection
from .space import Space
from .variation import Chance, OwnCrossover, Variation, as_variation

MAX_POPULATION = 10_000_000
#: Shorthand for the usual `variation`: a crossover at a rate, then a mutation.
SHORTHAND = ("crossover", "crossover_rate", "mutation")
#: Names that people try, from the command line or from other libraries, and what to write here.
RENAMED_SETTINGS = {"mutation_rate": "mutation=BitFlip(rate)", "mutation_probability": "mutation=BitFlip(rate)"}


@dataclass(frozen=True, repr=False)
class GA:
    """The canonical genetic algorithm. Whatever is left out is taken from the space's textbook.

    For bit strings that is 50 individuals, the roulette, one-point crossover for nine pairs in ten,
    a chance of 1/L that each bit flips, and no elites.
    """

    population_size: int | None = None
    selection: Callable[..., Any] | None = None
    scaling: Callable[..., Any] | None = None
    crossover: Any = None
    #: The chance that a pair is crossed.
    crossover_rate: float | None = None
    mutation: Any = None
    #: Operators to apply in turn, in place of `crossover` and `mutation`.
    variation: Any = None
    #: How many of the fittest are copied into the next generation.
    elitism: int | None = None
    replacement: Any = None
    #: How constraints count. Left out: `FeasibilityRules()`.
    penalty: Any = None
    #: An optional last step of each generation, `(population, run) -> population`, or a list of them.
    improver: Any = None

    def __new__(cls, *_: object, **settings: object) -> GA:
        for name in settings:
            if name in RENAMED_SETTINGS:
                raise TypeError(f"GA has no {name}. A mutation holds its own rate: write GA({RENAMED_SETTINGS[name]}).")
            check_name("setting of GA", name, [field.name for field in fields(cls)], TypeError)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            check_instance(name, value)
        if self.population_size is not None:
            check_whole("population_size", self.population_size, 1, MAX_POPULATION)
        if self.elitism is not None:
            check_whole("elitism", self.elitism)
        if self.crossover_rate is not None:
            check_probability("crossover_rate", self.crossover_rate)
        for name, example in (("selection", "Tournament(3)"), ("scaling", "SigmaScaling()")):
            if name in self.given() and not callable(getattr(self, name)):
                raise TypeError(f"{name} must be callable, such as {example}; not {getattr(self, name)!r}.")
        if self.selection is not None and not isinstance(self.selection, Selection):
            check_arguments(self.selection, "fitness", "n", "rng")
        if self.variation is not None and self.given().keys() & SHORTHAND:
            raise ValueError("variation= replaces crossover=, crossover_rate= and mutation=. Give one or the other.")
        if self.elitism and self.replacement is not None:
            raise ValueError("elitism= belongs to generational replacement. Leave out either it or replacement=.")

    def given(self) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name) for field in fields(self) if getattr(self, field.name) is not None
        }

    def __repr__(self) -> str:
        return "GA(" + ", ".join(f"{name}={value!r}" for name, value in self.given().items()) + ")"

    def completed(self, space: Space) -> GA:
        """These settings, with the space's textbook ones in the gaps."""
        textbook, given = space.textbook(), self.given()
        unwanted = {"elitism"} if "replacement" in given else set()
        if "variation" in given:
            unwanted.update(SHORTHAND)
        elif given.keys() & SHORTHAND or "variation" not in textbook:
            unwanted.add("variation")
        else:
            unwanted.update(SHORTHAND)
        return replace(self, **{name: textbook[name] for name in textbook.keys() - given.keys() - unwanted})

    def variations(self) -> list[Variation]:
        """The operators that the mating pool goes through, in order."""
        if self.variation is not None:
            steps = self.variation if isinstance(self.variation, Sequence) else [self.variation]
            return [as_variation("variation", step) for step in steps]
        steps = []
        if self.crossover is not None and self.crossover_rate:
            steps.append(Chance(as_variation("crossover", self.crossover, OwnCrossover), self.crossover_rate))
        if self.mutation is not None:
            steps.append(as_variation("mutation", self.mutation))
        return steps

    def improvers(self) -> list[Any]:
        given = [] if self.improver is None else self.improver
        improvers = list(given) if isinstance(given, Sequence) else [given]
        if not all(callable(improver) and not isinstance(improver, type) for improver in improvers):
            raise TypeError(f"improver must be such as Restart() or a function; not {self.improver!r}.")
        return improvers

    def replacement_rule(self) -> Replacement:
        if self.replacement is None:
            return Generational(self.elitism or 0)
        if isinstance(self.replacement, Replacement):
            return self.replacement
        if not callable(self.replacement):
            raise TypeError(f"replacement must be such as Plus() or a function; not {self.replacement!r}.")
        return OwnReplacement(self.replacement)
