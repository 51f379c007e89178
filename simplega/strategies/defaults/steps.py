"""What `crossover=`, `crossover_rate=` and `mutation=` mean where the usual variation is a longer list of steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...core.variation import AtRate, Chance, Variation
from ..algorithm import SHORTHAND, VariationStep, has_own_rate
from ..parts import operators_in


def amended_steps(usual: dict[str, Any], given: dict[str, Any]) -> VariationStep | Sequence[VariationStep]:
    """Only the step that is named changes. To switch mutation off drops every step that has one parent."""
    steps = usual["variation"]
    if not given.keys() & SHORTHAND:
        return steps
    steps = list(steps) if isinstance(steps, Sequence) else [steps]
    if mixed := [step for step in steps if len(_parent_counts(step)) > 1]:
        raise ValueError(f"Here crossover and mutation are one step, {mixed[0]!r:.200}. Give variation= in its place.")
    crossovers = [step for step in steps if _crosses(step)]
    others = [step for step in steps if not _crosses(step)]
    if given.get("mutation") is not None:
        others = [given["mutation"], *(step for step in others if step != usual.get("mutation"))]
    elif "mutation" in given:
        others = []
    crossovers = _amended_crossovers(crossovers, given)
    return crossovers + others if _crosses(steps[0]) else others + crossovers


def _crosses(step: VariationStep) -> bool:
    return _parent_counts(step) == {2}


def _parent_counts(step: VariationStep) -> set[int]:
    return {operator.parents for operator in operators_in(step)} if isinstance(step, Variation) else {1}


def _amended_crossovers(crossovers: list[Variation], given: dict[str, Any]) -> list[VariationStep]:
    rated = [step if isinstance(step, AtRate) else Chance(operators_in(step)[0], 1.0) for step in crossovers]
    usual_rate = sum(step.rate for step in rated)
    rate = given.get("crossover_rate", min(round(usual_rate, 12), 1.0) or 1.0)
    if "crossover" in given:
        crossover = given["crossover"]
        return [] if crossover is None else [crossover if has_own_rate(crossover) else Chance(crossover, rate)]
    if "crossover_rate" in given:
        if given["crossover_rate"] and not crossovers:
            raise ValueError("This algorithm has no crossover for crossover_rate= to act on. Give a crossover= too.")
        return [replace(step, rate=step.rate * rate / usual_rate) for step in rated if step.rate]
    return list(crossovers)
