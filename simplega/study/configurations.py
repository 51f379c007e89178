"""What a study compares: named algorithms, grids of settings, and two baselines."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from ..core.checks import check_name
from ..core.kernels import Array
from ..core.replacement import Plus
from ..core.run import Run
from ..core.space import Space
from ..core.variation import Operator
from ..gp.operators import SubtreeMutation
from ..permutations.mutation import InversionMutation
from ..permutations.space import Permutation
from ..strategies.algorithm import GA
from ..strategies.defaults.textbook import textbook
from ..strategies.one_to_one import Everyone
from ..support.names import stable_repr


@dataclass(frozen=True)
class Configuration:
    #: Options of `maximize`. The algorithm may be a function of the space, as the baselines are.
    options: Mapping[str, Any]
    #: Its place in a grid, as a label for each setting that varies.
    parameters: Mapping[str, str] = field(default_factory=dict)


def as_configuration(given: Any) -> Configuration:
    """From an algorithm, None for the default one, or a dict of options."""
    if isinstance(given, Configuration):
        return given
    return Configuration(given if isinstance(given, Mapping) else {"algorithm": given})


def grid(base: GA | None = None, **settings: Sequence[Any]) -> dict[str, Configuration]:
    """A configuration for every combination of these settings of `GA`.

    >>> list(grid(population_size=[20, 50], elitism=[1]))
    ['population_size=20, elitism=1', 'population_size=50, elitism=1']
    """
    for name, values in settings.items():
        check_name("setting of GA", name, [each.name for each in fields(GA)])
        if isinstance(values, str) or not hasattr(values, "__len__") or not len(values):
            raise TypeError(f"A grid takes a list of values for {name}, not {values!r}.")
        if len(set(map(_label, values))) < len(values):
            raise ValueError(f"Two values of {name} have the same name. Remove one, or name your functions with def.")
    configurations = {}
    for values in itertools.product(*settings.values()):
        chosen = dict(zip(settings, values))
        labels = {name: _label(value) for name, value in chosen.items()}
        # An operator's name says which setting it is, and a number's does not.
        title = ", ".join(label if label.endswith(")") else f"{name}={label}" for name, label in labels.items())
        configurations[title] = Configuration({"algorithm": replace(base or GA(), **chosen)}, labels)
    return configurations


def _label(value: Any) -> str:
    """Short enough for a legend: Tournament(3), not Tournament(size=3)."""
    value = value.item() if isinstance(value, np.generic) else value
    return getattr(value, "__name__", None) or re.sub(r"\b\w+=", "", stable_repr(value))


@dataclass(frozen=True)
class Resample(Operator[Space]):
    """Ignore the parent."""

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        return run.space.random(len(genomes), run.rng)

    def apply(self, genomes: Array, choices: Array, space: Space) -> Array:
        return choices


def random_search(space: Space) -> GA:
    """A baseline: every individual is drawn afresh."""
    return GA(100, Everyone(), variation=Resample(), elitism=0)


def hill_climbing(space: Space) -> GA:
    """A baseline: one individual, replaced by its mutant whenever that is no worse."""
    mutation = (
        InversionMutation() if isinstance(space, Permutation) else textbook(space).get("mutation", SubtreeMutation())
    )
    return GA(1, Everyone(), variation=mutation, replacement=Plus())


BASELINES = {"random_search": random_search, "hill_climbing": hill_climbing}
