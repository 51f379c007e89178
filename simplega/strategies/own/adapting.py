"""Wrapping a plain function as the kind of part that belongs in its place."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NoReturn

from ...support.names import name_of
from .calling import PARENTS, operator_styles
from .hooks import Own, OwnFitness, OwnImprover, OwnPenalty, OwnReplacement, OwnScaling, wants_run
from .operators import OwnCrossover, OwnMutation, WithMemory
from .selection import USUAL, OwnSelection, ShowingRun, selection_styles
from .styles import is_required, meaning_of, parameters_of

EXAMPLES = {
    "selection": "Tournament(3)", "scaling": "SigmaScaling()", "crossover": "NPoint(1)", "mutation": "BitFlip(0.01)",
    "variation": "BitFlip(0.01)", "replacement": "Plus()", "penalty": 'Penalty("linear", weight=10)',
    "improver": "Restart()", "fitness": "lambda population: ...",
}  # fmt: skip
GENERATOR_NICKNAMES = ("r", "g", "gen", "rnd", "prng", "rs", "random", "_", "_rng")
HOOKS: dict[str, type[Own]] = {
    "fitness": OwnFitness, "scaling": OwnScaling, "replacement": OwnReplacement, "penalty": OwnPenalty,
    "improver": OwnImprover,
}  # fmt: skip


def adapted(place: str, given: Any) -> Any:
    if not callable(given):
        raise TypeError(f"{place} must be such as {EXAMPLES[place]}, or a function; not {given!r}.")
    if place == "selection":
        return OwnSelection(given) if selection_styles(given) else _refuse(given, USUAL)
    if place in HOOKS:
        arguments = HOOKS[place].arguments + ("run",) * (place in ("fitness", "scaling") and wants_run(given))
        return HOOKS[place](given) if _fits(given, arguments) else _refuse(given, arguments)
    kind = OwnCrossover if place == "crossover" or (place == "variation" and _has_two_parents(given)) else OwnMutation
    if not operator_styles(given, kind.parents):
        _refuse(given, (*PARENTS[kind.parents], "rng"))
    return WithMemory(kind(given)) if wants_run(given) else kind(given)


def shown_the_population(selection: object, scaling: Any, penalty: Any, fitness: Any) -> tuple[Any, Any]:
    """The loop's scaling and penalty, wrapped so that the user's selection and fitness see whom they judge."""
    if isinstance(selection, OwnSelection) and selection.needs_run:
        scaling = ShowingRun(scaling, selection)
    return scaling, penalty if fitness is None else replace(adapted("fitness", fitness), inner=penalty)


def _has_two_parents(function: Callable[..., Any]) -> bool:
    """Among the steps of a "variation", this tells a crossover from a mutation."""
    parameters = [each for each in parameters_of(function, PARENTS[1]) if is_required(each)]
    unnamed = [each for each in parameters if meaning_of(each) not in ("rng", "run", "rate")]
    return len(unnamed) > 1 and not (len(parameters) == 2 and unnamed[1].name in GENERATOR_NICKNAMES)


def _fits(function: Callable[..., Any], arguments: tuple[str, ...]) -> bool:
    parameters = parameters_of(function, arguments)
    return sum(map(is_required, parameters)) <= len(arguments) <= len(parameters)


def _refuse(function: Callable[..., Any], arguments: tuple[str, ...]) -> NoReturn:
    raise TypeError(
        f"{name_of(function)}{inspect.signature(function)} will be called with ({', '.join(arguments)}). "
        "Give it those arguments, or wrap it in a lambda that does."
    )
