"""What fills the gaps in a user's `GA`, and when a run with no stop rule ends."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from ...core.bits import BitSpace
from ...core.crossover import NPoint, Uniform
from ...core.mutation import BitFlip
from ...core.penalties import FeasibilityRules
from ...core.selection import Roulette, Tournament
from ...core.space import Space
from ..algorithm import GA, SHORTHAND, Parts

#: A run waits this many generations for progress for each position of a chromosome, within these bounds.
PATIENCE_PER_POSITION, LEAST_PATIENCE, MOST_PATIENCE = 4, 30, 500
#: It waits this many times as long for a target, and ends anyway after this many times its patience.
TARGET_PATIENCE, LONGEST_RUN = 10, 20


def textbook(space: Space) -> dict[str, Any]:
    """The usual settings for bit strings, Koza's for trees, and Ferreira's for GEP."""
    if isinstance(space, BitSpace):
        crossover = NPoint(1) if space.length > 1 else Uniform()
        mutation = BitFlip(1 / space.length)
        return GA(50, Roulette(), crossover=crossover, crossover_rate=0.9, mutation=mutation, elitism=0).given()
    # Loaded only here, so that the textbook GA does not wait for them.
    from ...gep import SymbolMutation, gep_operators
    from ...gep.karva import Karva
    from ...gp import SubtreeCrossover
    from ...gp.trees import Trees

    if isinstance(space, Trees):
        return GA(500, Tournament(7), crossover=SubtreeCrossover(), crossover_rate=0.9, elitism=0).given()
    if isinstance(space, Karva):
        shorthand = {"crossover": NPoint(1), "crossover_rate": 0.7, "mutation": SymbolMutation()}
        return {
            "population_size": 100,
            "selection": Roulette(),
            "variation": gep_operators(space),
            "elitism": 1,
            **shorthand,
        }
    return {"population_size": 50, "selection": Roulette(), **space.textbook()}


def completed(algorithm: GA, space: Space, constrained: bool) -> GA:
    """The user's settings, with the textbook's in the gaps."""
    usual = textbook(space)
    given = algorithm.given()
    if constrained:
        usual["penalty"] = FeasibilityRules()
    if "replacement" in given:
        usual.pop("elitism", None)
    uses_steps = "variation" in given or ("variation" in usual and not given.keys() & SHORTHAND)
    unused = SHORTHAND if uses_steps else ["variation"]
    return replace(algorithm, **{name: usual[name] for name in usual.keys() - given.keys() - set(unused)})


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
