"""A user's own crossover or mutation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

import numpy as np

from ...core.bits import BitSpace
from ...core.encoding import GeneSpace
from ...core.kernels import Array
from ...core.run import Learner, Run, new_state
from ...core.space import Space
from ...core.variation import Operator
from ...permutations.space import Permutation
from ...support.names import name_of
from ..genes.values import USE_VALUES, BitArray
from .conventions import FORMS, Convention, best_of, is_required, likely_forms, meaning_of, parameter_lists, readings
from .hooks import Notes

PARENTS = {1: ("chromosome",), 2: ("mother", "father")}
#: A convention is tried on this many positions in all, so that even a rate of 0.001 shows what it does.
TRIED_POSITIONS = 20_000
#: The merit of a convention that runs, but under which a crossover's children do not share their parents' bits.
LOSES_BITS = 0.999


def operator_conventions(function: Callable[..., Any], parents: int) -> list[Convention]:
    """The likeliest first. One that `returns` "nothing" edits its parents into the children."""
    found = [
        convention
        for parameters in parameter_lists(function, (*PARENTS[parents], "rng"))
        if len(parameters) >= parents
        and not any(meaning_of(each) in ("rng", "run", "rate") for each in parameters[1:parents])
        for convention in readings(
            function, parameters, [*([name] for name in PARENTS[parents]), *map(_options, parameters[parents:])]
        )
    ]
    return [
        each._replace(form=form, returns=returns)
        for returns in ("children", "nothing")
        for each in found
        for form in likely_forms(each)
    ]


def _options(parameter: Parameter) -> Sequence[str | None]:
    meaning = meaning_of(parameter)
    if meaning in ("rng", "run"):
        return [meaning]
    if is_required(parameter):
        return ["rate"] if meaning == "rate" else ["rng", "rate"]
    return ["own rate"] if meaning == "rate" else ["rng", None] if parameter.default is None else [None]


def children_of(convention: Convention, parents: Sequence[Any], given: dict[str, Any]) -> list[Any]:
    """As many as there are `parents`, which are as `Space.editable` made them. A lone child's call is made twice."""
    copies = [FORMS[convention.form](each.copy()) if isinstance(each, np.ndarray) else each for each in parents]
    returned = convention.call(given | dict(zip(PARENTS[len(parents)], copies)))
    if returned is None and convention.returns == "nothing":
        return [_as_numbers(child) for child in copies]
    is_family = isinstance(returned, tuple | list | np.ndarray) and _holds_chromosomes(returned)
    children = [_as_numbers(child) for child in (returned if is_family else [returned])]
    if len(children) < len(parents) and "lone" not in given:
        children += children_of(convention, parents[::-1], given | {"lone": True})
    return children


def _holds_chromosomes(returned: Any) -> bool:
    def is_symbol(item: Any) -> bool:
        return isinstance(item, int | float | np.generic) or (isinstance(item, str) and len(item) == 1)

    return 1 <= len(returned) <= 2 and not any(map(is_symbol, returned))


def _as_numbers(child: Any) -> Any:
    is_characters = isinstance(child, list | tuple) and any(isinstance(symbol, str) for symbol in child)
    return "".join(map(str, child)) if is_characters else child


def chosen_convention(conventions: Sequence[Convention], space: Space) -> Convention:
    """By trying each on random chromosomes."""
    parents = 2 if conventions[0].takes("father") else 1
    rng = np.random.default_rng(0)
    tries = max(TRIED_POSITIONS // space.length // parents, 3)
    families = space.random(tries * parents, rng).reshape(tries, parents, -1)
    given = {"rng": rng, "rate": 0.5, "own rate": 0.5}

    def merit(convention: Convention) -> float:
        changes, keeps_bits = False, True
        for done, family in enumerate(families):
            try:
                children = space.from_editable(children_of(convention, [*map(space.editable, family)], given))
                changes |= (children != family).any()
            except Exception:
                return done / tries
            keeps_bits &= not _loses_bits(family, children, space)
        return 0 if convention.returns == "nothing" and not changes else 1 if keeps_bits or parents == 1 else LOSES_BITS

    usable = [each for each in conventions if isinstance(space, BitSpace) or each.form in ("arrays", "lists")]
    return best_of(usable, merit)


def _loses_bits(parents: Array, children: Array, space: Space) -> bool:
    """As when slices are swapped, which copies those of lists but not those of arrays."""
    if not isinstance(space, BitSpace) or len(parents) % 2:
        return False
    return bool((parents[0::2] + parents[1::2] != children[0::2] + children[1::2]).any())


class OwnMutation(Operator[Space]):
    """Its choices cannot be seen from outside, so the children stand in for them.

    A function of arrays and the generator is called as it stands, unless that goes wrong.
    Any other is first tried in each of its conventions.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.conventions = operator_conventions(function, self.parents)
        self.convention = self.conventions[0]
        self.is_settled = self.convention.takes("run")

    def __repr__(self) -> str:
        return f"{type(self).__name__}(function={self.function!r})"

    def title(self) -> str:
        return name_of(self.function)

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        if not (self.convention.takes("rng") and self.convention.form == "arrays"):
            self._settle(run.space)
        before = run.rng.bit_generator.state
        try:
            children = self._children(genomes, run)
            if self.parents == 1 or not _loses_bits(genomes, children, run.space) or not self._settle(run.space):
                return children
        except (TypeError, ValueError, AttributeError):
            if not self._settle(run.space):
                raise
        run.rng.bit_generator.state = before
        return self._children(genomes, run)

    def _settle(self, space: Space) -> bool:
        """Try the conventions, once. Returns whether another than the present one proved better."""
        earlier = self.convention
        if not self.is_settled and isinstance(space, BitSpace | Permutation):
            self.convention, self.is_settled = chosen_convention(self.conventions, space), True
        return self.convention is not earlier

    def _children(self, genomes: Array, run: Run[Space]) -> Array:
        space = run.space
        parents = [space.editable(genome) for genome in genomes]
        if has_values := isinstance(space, GeneSpace) and space.length > len(space.coding.genes):
            parents = [parent.view(BitArray) for parent in parents]
        # The GA has already decided which pairs cross. A mutation's rate is the textbook's, 1/L.
        given = {"rng": run.rng, "run": run, "rate": 1.0 if self.parents == 2 else 1 / (space.length or 1)}
        children = [
            child
            for first in range(0, len(parents), self.parents)
            for child in children_of(self.convention, parents[first : first + self.parents], given)
        ]
        try:
            if len(children) != len(parents):
                raise ValueError("A mutation returns one.")
            return space.from_editable(children)
        except (TypeError, ValueError) as error:
            hint = f" {USE_VALUES}" if has_values else ""
            raise ValueError(f"{self.title()} must return valid chromosomes. {error}{hint}") from None

    def apply(self, genomes: Array, choices: Array, space: Space) -> Array:
        return choices


class OwnCrossover(OwnMutation):
    parents = 2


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
