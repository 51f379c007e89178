"""What a study compares: named algorithms, and grids of settings."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from ..core.checks import check_name
from ..strategies.algorithm import GA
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


def varied_setting(configurations: Mapping[str, Configuration]) -> str:
    """In words, the one setting that a grid varies; or nothing."""
    pairs = {pair for each in configurations.values() for pair in each.parameters.items()}
    if len(settings := {setting for setting, _ in pairs}) != 1:
        return ""
    return (
        "mutation rate" if all(value.startswith("BitFlip(") for _, value in pairs) else settings.pop().replace("_", " ")
    )


def _label(value: Any) -> str:
    """Short enough for a legend: Tournament(3), not Tournament(size=3)."""
    value = value.item() if isinstance(value, np.generic) else value
    return getattr(value, "__name__", None) or re.sub(r"\b\w+=", "", stable_repr(value))
