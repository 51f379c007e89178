"""A user's own operator on values, and a guard for one that was meant for values but is given bits."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.encoding import GeneSpace
from ...core.kernels import Array
from ...core.run import Run
from ...core.space import Space
from ...core.variation import Operator
from ...support.names import name_of
from .nearest import numbers_after
from .numbers import Rewrite, Rewriting

USE_VALUES = "An operator gets the chromosome's bits. To work on the variables' values, give on_values(function)."


class BitArray(np.ndarray):
    """Bits that refuse a fraction, which an array of integers would cut off without a word."""

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(value) is not int and np.asarray(value).dtype.kind == "f" and np.any(np.mod(value, 1)):
            raise ValueError(f"A bit cannot be {value!s:.40}. {USE_VALUES}")
        super().__setitem__(index, value)


def has_values(space: Space) -> bool:
    return isinstance(space, GeneSpace) and space.length > len(space.coding.genes)


def editable(genomes: Array, space: Space) -> list[Any]:
    """As a user's own operator receives them."""
    return [each.view(BitArray) if has_values(space) else each for each in map(space.editable, genomes)]


def on_values(function: Callable[..., Any]) -> Operator[GeneSpace]:
    """For `GA`: `function(x, rng)` as a mutation, or `function(mother, father, rng)` as a crossover.

    Each parent comes as the objective gets it. A value that is returned goes to the nearest that its variable has.
    """
    needed = sum(each.default is each.empty for each in inspect.signature(function).parameters.values())
    if needed not in (2, 3):
        raise TypeError(f"{name_of(function)} must take (x, rng), or (mother, father, rng).")
    return OnValues(function) if needed == 2 else CrossoverOnValues(function)


@dataclass(frozen=True)
class OnValues(Rewriting):
    function: Callable[..., Any]

    def title(self) -> str:
        return name_of(self.function)

    def draw(self, genomes: Array, run: Run[GeneSpace]) -> Rewrite:
        space = run.space
        parents = [_editable(solution) for solution in space.decode_each(genomes)]
        returned = [
            self.function(*parents[at : at + self.parents], run.rng) for at in range(0, len(parents), self.parents)
        ]
        before = space.coding.numbers(genomes)
        try:
            children = returned if self.parents == 1 else [child for one, other in returned for child in (one, other)]
            numbers = numbers_after(space, before, list(space.decode_each(genomes)), children)
        except (TypeError, ValueError) as error:
            wanted = "a solution" if self.parents == 1 else "two solutions"
            raise ValueError(f"{name_of(self.function)} must return {wanted}. {error}") from None
        return Rewrite(numbers, numbers != before)


class CrossoverOnValues(OnValues):
    parents = 2


def _editable(solution: Any) -> Any:
    if isinstance(solution, dict):
        return {name: _editable(each) for name, each in solution.items()}
    is_integers = isinstance(solution, np.ndarray) and solution.dtype.kind == "i"
    return solution.view(WholeValues) if is_integers else solution


class WholeValues(np.ndarray):
    """Integers that round a fraction, where a plain array would cut it off and so drift towards zero."""

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, np.rint(value) if np.asarray(value).dtype.kind == "f" else value)
