"""The textbook's settings and the strongest, for trees and for GEP."""

from __future__ import annotations

from typing import Any

from ...core.ordinal_selection import Tournament
from ...core.selection import Roulette
from ...core.space import Space
from ...core.variation import Chance
from ...gep import SymbolMutation, gep_operators
from ...gep.karva import Karva
from ...gp import HoistMutation, PointMutation, SubtreeCrossover, SubtreeMutation
from ...gp.trees import Trees
from ...programs.cases import Cases
from ...programs.rates import ApplicationRates
from ..algorithm import GA
from ..programs.constants import FitConstants, NudgeConstant
from ..programs.parsimony import Parsimony

#: A node costs this share of the population's ranks. Logic needs large circuits: at the higher price, parity fails.
PARSIMONY, LOGIC_PARSIMONY = 0.008, 0.001
#: Where constants cannot be fitted, this share of the children has one nudged.
NUDGED = 0.3


def textbook_for_programs(space: Space) -> dict[str, Any]:
    """Koza's and Ferreira's. A user's own space names its own."""
    if isinstance(space, Trees):
        return GA(500, Tournament(7), crossover=SubtreeCrossover(), crossover_rate=0.9, elitism=0).given()
    if isinstance(space, Karva):
        return GA(100, Roulette(), variation=gep_operators(space), elitism=1).given() | {"mutation": SymbolMutation()}
    return {"population_size": 50, "selection": Roulette(), **space.textbook()}


def strongest_for_programs(space: Space, cases: Cases | None) -> GA:
    """`cases` are those that the objective measures, if it is known to, and to be free of noise."""
    if not isinstance(space, Trees | Karva):
        return GA()
    is_logic = all(function.bitwise for function in space.functions)
    parsimony = Parsimony(LOGIC_PARSIMONY if is_logic else PARSIMONY)
    fitting = FitConstants(cases) if cases and space.has_tunable_constants else None
    nudges = space.has_tunable_constants and not fitting
    if isinstance(space, Karva):
        variation = [*gep_operators(space), *[Chance(NudgeConstant(), NUDGED)] * nudges]
        return (
            GA(300, Tournament(4), parsimony, variation=variation, improver=fitting)
            if space.constants
            else GA(300, Tournament(3))
        )
    if not space.has_tunable_constants:
        rates = {SubtreeCrossover(): 0.7, SubtreeMutation(): 0.15, PointMutation(): 0.1, HoistMutation(): 0.05}
        return GA(1000, Tournament(5), parsimony, variation=ApplicationRates(rates), elitism=1)
    # Tuning takes most of the evaluations, so fewer individuals get more generations, and new subtrees are small.
    rates = {SubtreeCrossover(): 0.5, SubtreeMutation(2): 0.3, PointMutation(): 0.1, HoistMutation(): 0.1}
    if fitting:
        return GA(300, Tournament(4), parsimony, variation=ApplicationRates(rates), elitism=1, improver=fitting)
    nudging = {operator: round(rate * (1 - NUDGED), 3) for operator, rate in rates.items()} | {NudgeConstant(): NUDGED}
    return GA(500, Tournament(6), parsimony, variation=ApplicationRates(nudging), elitism=1)
