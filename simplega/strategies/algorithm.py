"""`GA`: the settings of a genetic algorithm, and the loop's arguments that are made from them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import check_instance, check_name, check_probability, check_whole, is_number
from ..core.kernels import Array
from ..core.population import Population
from ..core.replacement import Elitism, Replacement
from ..core.run import ConstraintMethod, Learner, Run
from ..core.scaling import Scaling
from ..core.selection import Selection
from ..core.space import Space
from ..core.variation import Chance, Operator, Variation
from ..support.names import name_of
from .parts import Improver, operators_in
from .schedule import Schedule

MAX_POPULATION, MAX_POSITIONS = 10_000_000, 2 * 10**9
#: Shorthand for the usual `variation`: a crossover at a rate, then a mutation.
SHORTHAND = ("crossover", "crossover_rate", "mutation")
#: Names that people try, from the command line or from other libraries, and what to write here.
RENAMED_SETTINGS = {"mutation_rate": "mutation=BitFlip(rate)", "mutation_probability": "mutation=BitFlip(rate)"}


class Usual(Enum):
    """Marks a setting that was left out, since None there means "switched off"."""

    USUAL = "the space's textbook decides"


USUAL = Usual.USUAL
CAN_BE_OFF = ("crossover", "mutation", "variation", "elitism")

SelectionFunction = Callable[[Array, int, np.random.Generator], Array]
ImproverFunction = Callable[[Population, Run[Any]], Population]
VariationStep = Variation | Callable[..., Any]


class Parts(NamedTuple):
    """The arguments of the loop, for one population of one run."""

    size: int
    selection: SelectionFunction
    variation: list[Variation]
    scaling: Callable[[Array, Run[Any]], Array] | None
    penalty: ConstraintMethod | None
    replacement: Replacement | None
    improvers: list[ImproverFunction]

    @property
    def child_count(self) -> int:
        return self.replacement.child_count(self.size) if self.replacement else self.size


@dataclass(frozen=True, repr=False)
class GA:
    """The canonical genetic algorithm. Whatever is left out is taken from the space's textbook.

    For bit strings that is 50 individuals, the roulette, one-point crossover for nine pairs in ten,
    a chance of 1/L that each bit flips, and no elites. `crossover=None` or `mutation=None` switches that off.
    """

    population_size: int | None = None
    selection: Callable[..., Any] | Usual = USUAL
    scaling: Callable[..., Array] | None = None
    crossover: VariationStep | Usual | None = USUAL
    #: The chance that a pair is crossed.
    crossover_rate: float | Usual = USUAL
    mutation: VariationStep | Usual | None = USUAL
    #: Operators to apply in turn, in place of `crossover` and `mutation`.
    variation: VariationStep | Sequence[VariationStep] | Usual | None = USUAL
    #: How many of the fittest are copied into the next generation.
    elitism: int | Usual | None = USUAL
    replacement: Replacement | Callable[..., Any] | None = None
    #: How constraints count. Left out: `FeasibilityRules()`.
    penalty: ConstraintMethod | Callable[[Array], float] | None = None
    #: An optional last step of each generation, or a list of them.
    improver: ImproverFunction | Sequence[ImproverFunction] | None = None
    #: For a fitness that depends on the company: from the whole population, a number each; larger is better.
    fitness: Callable[..., Any] | None = None

    def __new__(cls, *_: object, **settings: object) -> GA:
        for name in settings:
            if name in RENAMED_SETTINGS:
                raise TypeError(f"GA has no {name}. A mutation holds its own rate: write GA({RENAMED_SETTINGS[name]}).")
            if name in ("generations", "seed", "max_evaluations", "target", "constraints", "initial"):
                raise TypeError(f"{name}= belongs to the run: write maximize(f, space, algorithm=GA(...), {name}=...).")
            check_name("setting of GA", name, cls.__dataclass_fields__, TypeError)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name in CAN_BE_OFF:
            if getattr(self, name) is False:
                object.__setattr__(self, name, None)
        given = self.given()
        for name, value in given.items():
            check_instance(name, value)
        if self.selection is None:
            raise ValueError("A GA needs a mating pool. For no selection pressure, write selection=Everyone().")
        check_whole("population_size", given.get("population_size", 1), 1, MAX_POPULATION)
        check_whole("elitism", 0 if given.get("elitism") is None else self.elitism)
        check_probability("crossover_rate", given.get("crossover_rate", 0))
        if "variation" in given and given.keys() & SHORTHAND:
            raise ValueError("variation= replaces crossover=, crossover_rate= and mutation=. Give one or the other.")
        if "crossover_rate" in given and has_own_rate(self.crossover):
            raise ValueError(f"{self.crossover!r} has its own rate. Leave out crossover_rate.")
        if given.get("elitism") and "replacement" in given:
            raise ValueError("elitism= belongs to generational replacement. Leave out either it or replacement=.")

    def given(self) -> dict[str, Any]:
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) is not each.default}

    def __repr__(self) -> str:
        return f"{type(self).__name__}(" + ", ".join(f"{name}={value!r}" for name, value in self.given().items()) + ")"

    def names(self) -> list[str]:
        """Those of its parts that say which algorithm it is."""
        parts = [part for setting in self.given().values() for part in _as_list(setting)]
        held = [each for part in parts for each in (operators_in(part) if _holds_operators(part) else [part])]
        named = [name_of(each) for each in held if each is not None and not is_number(each)]
        return [name for name in dict.fromkeys(named) if name != "Everyone"]

    def populations(self, space: Space, constrained: bool) -> list[Parts]:
        return [self.parts(space, constrained)]

    def parts(self, space: Space, constrained: bool) -> Parts:
        """From settings with no gaps. Whatever cannot work on this space is refused."""
        given = self.given()
        improvers = [_started("improver", each, Improver) for each in _as_list(given.get("improver", []))]
        elitism = Elitism(given["elitism"]) if given.get("elitism") else None
        penalty = _started("penalty", self.penalty, ConstraintMethod) if self.penalty is not None else None
        parts = Parts(
            size=given["population_size"],
            selection=_started("selection", self.selection, Selection),
            variation=self.steps(space),
            scaling=_started("scaling", self.scaling, Scaling) if self.scaling is not None else None,
            penalty=penalty if constrained else None,
            replacement=elitism if self.replacement is None else _started("replacement", self.replacement, Replacement),
            improvers=improvers,
        )
        for part in (*improvers, parts.scaling, parts.replacement):
            if isinstance(part, Improver | Scaling | Replacement):
                part.check(space)
        check_whole(
            "population_size times the chromosome's length",
            max(parts.size, parts.child_count) * space.length,
            0,
            MAX_POSITIONS,
        )
        if self.fitness is None and isinstance(parts.selection, Selection):
            return parts
        from .own.adapting import shown_the_population

        scaling, penalty = shown_the_population(parts.selection, parts.scaling, parts.penalty, self.fitness)
        return parts._replace(scaling=scaling, penalty=penalty)

    def steps(self, space: Space) -> list[Variation]:
        """What the mating pool goes through, in order."""
        given = self.given()
        steps = [_step("variation", step, space) for step in _as_list(given.get("variation") or [])]
        if has_own_rate(self.crossover):
            steps.append(_step("crossover", given["crossover"], space))
        elif given.get("crossover") is not None and given.get("crossover_rate"):
            steps.append(_step("crossover", Chance(given["crossover"], given["crossover_rate"]), space))
        if given.get("mutation") is not None:
            steps.append(_step("mutation", given["mutation"], space))
        return steps


# Or help() and a notebook would show the signature of __new__, which only checks.
GA.__new__.__wrapped__ = GA.__init__  # type: ignore[attr-defined]


class Default(GA):
    """The algorithm of a call that names none, with the settings that are given here in place of its own."""


def has_own_rate(step: object) -> bool:
    return isinstance(step, Variation) and not isinstance(step, Operator)


def _holds_operators(part: object) -> bool:
    return has_own_rate(part) and not isinstance(part, Schedule)


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Sequence) else [given]


def _started(place: str, given: Any, kind: type) -> Any:
    """The part for one run: a learner with a new state, a plain function adapted, or anything else as it is."""
    check_instance(place, given)
    if not isinstance(given, kind):
        from .own.adapting import adapted

        return adapted(place, given)
    return replace(given) if isinstance(given, Learner) else given  # type: ignore[type-var]


def _step(place: str, step: VariationStep, space: Space) -> Variation:
    def started(given: object) -> Operator[Any]:
        operator = _started(place, given, Operator)
        operator.check(space)
        if type(operator).__module__.startswith("simplega.") or isinstance(operator, Learner):
            return operator
        from .own.operators import WithMemory

        return WithMemory(operator)

    return step.with_operators(started) if isinstance(step, Variation) else started(step)
