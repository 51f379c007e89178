"""The textbook's settings and the strongest, for trees and for GEP."""

from __future__ import annotations

from typing import Any

from ...core.ordinal_selection import Tournament
from ...core.selection import Roulette
from ...core.space import Space
from ...gep import SymbolMutation, gep_operators
from ...gep.karva import Karva
from ...gp import HoistMutation, PointMutation, SubtreeCrossover, SubtreeMutation
from ...gp.trees import Trees
from ...programs.rates import ApplicationRates
from ..algorithm import GA


def textbook_for_programs(space: Space) -> dict[str, Any]:
    """Koza's and Ferreira's. A user's own space names its own."""
    if isinstance(space, Trees):
        return GA(500, Tournament(7), crossover=SubtreeCrossover(), crossover_rate=0.9, elitism=0).given()
    if isinstance(space, Karva):
        return GA(100, Roulette(), variation=gep_operators(space), elitism=1).given() | {"mutation": SymbolMutation()}
    return {"population_size": 50, "selection": Roulette(), **space.textbook()}


def strongest_for_programs(space: Space) -> GA:
    if isinstance(space, Trees):
        rates = {SubtreeCrossover(): 0.7, SubtreeMutation(): 0.15, PointMutation(): 0.1, HoistMutation(): 0.05}
        return GA(1000, Tournament(5), variation=ApplicationRates(rates), elitism=1)
    return GA(300, Tournament(3)) if isinstance(space, Karva) else GA()
