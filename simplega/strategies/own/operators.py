"""A user's own crossover or mutation."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...core.bits import BitSpace
from ...core.encoding import GeneSpace
from ...core.kernels import Array
from ...core.run import Learner, Run, new_state
from ...core.space import Space
from ...core.variation import Operator, Variation
from ...permutations.space import Permutation
from ...support.names import name_of
from ..genes.values import USE_VALUES, editable, has_values
from ..parts import operators_in
from .calling import Trial, children_of, operator_styles
from .hooks import Notes
from .styles import NUMERIC_FORMS, Merit

SAY_THE_FORM = "To say what it should be given, annotate the chromosome as list[int], np.ndarray, str or list[str]."


class OwnMutation(Operator[Space]):
    """Its choices cannot be seen from outside, so the children stand in for them."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __repr__(self) -> str:
        return f"{type(self).__name__}(function={self.function!r})"

    def title(self) -> str:
        return name_of(self.function)

    def asks_for_bits(self) -> bool:
        """By the name of its first argument, or by working on text."""
        with suppress(ValueError):  # Not all that can be called has a signature.
            if "bit" in next(iter(inspect.signature(self.function).parameters), "").lower():
                return True
        return self.trial.style.form not in NUMERIC_FORMS

    def check(self, space: Space) -> None:
        """Settle the style. A function that takes the generator is called as it stands, unless that goes wrong."""
        styles = operator_styles(self.function, self.parents, space)
        self.trial = Trial(styles, self.parents, space)
        if styles[0].takes("run") or not isinstance(space, BitSpace | Permutation):
            styles[0].merit = Merit.RIGHT
        elif not styles[0].takes("rng"):
            self.trial.try_each()
        self.trial.style.announce()

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        space, style = run.space, self.trial.style
        # The GA has already decided which pairs cross. A mutation's rate is the textbook's, 1/L.
        given = {"rng": run.rng, "run": run, "rate": 1.0 if self.parents == 2 else 1 / (space.length or 1)}
        families = genomes.reshape(-1, self.parents, *genomes.shape[1:])
        returned = [child for family in families for child in self._children(family, given)]
        if "nothing" in (style.returns, self.trial.style.returns):
            self.trial.insist()
        try:
            if len(returned) != len(genomes):
                raise ValueError("A mutation returns one.")
            children = space.from_editable(returned)
        except (TypeError, ValueError) as error:
            hint = f" {USE_VALUES}" if has_values(space) else ""
            raise ValueError(f"{self.title()} must return valid chromosomes. {error}{hint}") from None
        if self.trial.style is not style:
            self.trial.style.announce()
        elif self.trial.is_one_way(style, genomes, children):
            warnings.warn(f"{style}. It flips bits one way only. {SAY_THE_FORM}", stacklevel=1)
        return children

    def _children(self, family: Array, given: dict[str, Any]) -> list[Any]:
        """At a low rate, the trial may have seen no change. Then the run's own calls go on with it."""
        while (style := self.trial.style).merit is Merit.UNTOLD:
            children = self.trial.attempt(style, family, given)
            if style.merit >= Merit.UNTOLD:
                return children
            if not self.trial.style.takes("rng"):  # With our draws, the next form can repeat the very call.
                self.trial.try_each()
        return children_of(style, editable(family, self.trial.space), given)

    def apply(self, genomes: Array, choices: Array, space: Space) -> Array:
        return choices


class OwnCrossover(OwnMutation):
    parents = 2


def say_who_gets_bits(steps: Iterable[Variation], space: GeneSpace) -> None:
    """A swap that was meant for values runs on bits too, with no error. One variable is no list, and misleads none."""
    if not has_values(space) or len(space.coding.genes) == 1:
        return
    operators = [each for step in steps for each in operators_in(step)]
    operators = [each.operator if isinstance(each, WithMemory) else each for each in operators]
    names = [each.title() for each in operators if isinstance(each, OwnMutation) and not each.asks_for_bits()]
    if names := list(dict.fromkeys(names)):
        warnings.warn(
            f"{' and '.join(names)} will get the chromosome's {space.length} bits, and not its "
            f"{len(space.coding.genes)} values. To work on the values, give on_values(function). If bits are "
            "what you want, call the function's first argument bits, and this notice goes.",
            stacklevel=1,
        )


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

    def check(self, space: Space) -> None:
        self.operator.check(space)

    def learn(self, survived: Array) -> None:
        self.operator.learn(survived)

    def draw(self, genomes: Array, run: Run[Space]) -> Any:
        run.memory = self.state.memory
        return self.operator.draw(genomes, run)

    def apply(self, genomes: Array, choices: Any, space: Space) -> Array:
        return self.operator.apply(genomes, choices, space)
