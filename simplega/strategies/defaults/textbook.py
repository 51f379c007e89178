"""What fills the gaps in a user's `GA`."""

from __future__ import annotations

from typing import Any

from ...core.bits import BitSpace
from ...core.crossover import NPoint, Uniform
from ...core.mutation import BitFlip
from ...core.ordinal_selection import Tournament
from ...core.penalties import FeasibilityRules
from ...core.replacement import Replacement
from ...core.selection import Roulette
from ...core.space import Space
from ...permutations.crossover import OrderCrossover
from ...permutations.mutation import InversionMutation
from ...permutations.space import Permutation
from ..algorithm import GA, SHORTHAND, has_own_rate


def textbook(space: Space) -> dict[str, Any]:
    """The usual settings for bit strings and orders, Koza's for trees, and Ferreira's for GEP."""
    if isinstance(space, BitSpace):
        crossover = NPoint(1) if space.length > 1 else Uniform()
        mutation = BitFlip(1 / space.length)
        return GA(50, Roulette(), crossover=crossover, crossover_rate=0.9, mutation=mutation, elitism=0).given()
    if isinstance(space, Permutation):
        return GA(
            100,
            Tournament(3),
            crossover=OrderCrossover(),
            crossover_rate=0.9,
            mutation=InversionMutation(0.2),
            elitism=1,
        ).given()
    from .programs import textbook_for_programs  # Loaded only here, so that a run on bits does not wait for it.

    return textbook_for_programs(space)


def completed(algorithm: GA, space: Space, constrained: bool) -> GA:
    """The user's settings, with the textbook's in the gaps."""
    usual = textbook(space)
    if constrained:
        usual["penalty"] = FeasibilityRules()
    return GA(**amended(usual, algorithm.given()))


def amended(usual: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The usual settings, changed by those given, and less those that they stand in place of."""
    settings = usual | given
    displaced: list[str] = []
    if "replacement" in given:
        displaced.append("elitism")
        if "selection" not in given and isinstance(rule := given["replacement"], Replacement) and rule.usual_selection:
            settings["selection"] = rule.usual_selection
    elif given.get("elitism"):
        displaced.append("replacement")
    if has_own_rate(given.get("crossover")):
        displaced.append("crossover_rate")
    if "variation" in given:
        displaced.extend(SHORTHAND)
    elif "variation" in usual:
        from .steps import amended_steps

        settings["variation"] = amended_steps(usual, given)
        return {name: each for name, each in settings.items() if name not in (*SHORTHAND, *displaced - given.keys())}
    return {name: each for name, each in settings.items() if name not in displaced - given.keys()}
