"""What fills the gaps in a user's `GA`, and when a run with no stop rule ends."""

from __future__ import annotations

import math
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
from ..algorithm import GA, SHORTHAND, Parts, has_own_rate

#: A run waits this many generations for progress for each position of a chromosome, within these bounds.
PATIENCE_PER_POSITION, LEAST_PATIENCE, MOST_PATIENCE = 4, 30, 500
#: It waits this many times as long for a target, and ends anyway after this many times its patience.
TARGET_PATIENCE, LONGEST_RUN = 10, 20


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


def default_stop(space: Space, parts: Parts, has_target: bool) -> tuple[int, int | None, int]:
    """The stall in generations and in evaluations, and the most generations. A target may be out of reach."""
    patience = min(max(PATIENCE_PER_POSITION * space.length, LEAST_PATIENCE), MOST_PATIENCE)
    if has_target:
        patience *= TARGET_PATIENCE
    # A steady-state step makes only a few children, so it takes many to match one generation.
    stall = patience * math.ceil(parts.size / parts.child_count)
    # An improver's generations are of uneven cost, so its patience is in evaluations too.
    stall_evaluations = patience * parts.size if parts.improvers and not parts.penalty else None
    return stall, stall_evaluations, LONGEST_RUN * stall
