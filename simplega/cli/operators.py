"""Operators and ready-made problems by name, as in "tournament:3", for the command line and for studies."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

from .. import problems
from ..core import ordinal_selection, penalties, replacement, scaling, selection
from ..core.checks import check_name
from ..core.crossover import NPoint, Uniform
from ..core.mutation import BitFlip
from ..permutations import crossover as order_crossover, mutation as order_mutation
from ..problems.typed import number_or_text
from ..strategies import constraint_methods
from ..strategies.algorithm import GA
from ..strategies.costs import Ceiling, Reciprocal
from ..strategies.genes import crossover as gene_crossover, mutation as gene_mutation
from ..strategies.half_uniform import HalfUniform
from ..strategies.inverse_tournament import InverseTournament
from ..strategies.niching.methods import Crowding, Sharing


def _steady_state(replace: str = "worst", rule: str = "always") -> replacement.SteadyState:
    check_name("steady-state rule", rule, ["always", "if-better"])
    return replacement.SteadyState(replace, rule == "if-better")


#: For each setting of `GA`, its operators as they are typed. The help is made from this.
MAKERS: dict[str, dict[str, Callable[..., Any]]] = {
    "selection": {
        "roulette": selection.Roulette,
        "universal": selection.StochasticUniversal,
        "rank[:PRESSURE]": ordinal_selection.Rank,
        "exponential-rank[:BASE]": ordinal_selection.ExponentialRank,
        "tournament[:SIZE]": ordinal_selection.Tournament,
        "inverse-tournament[:SIZE]": InverseTournament,
        "truncation[:SHARE]": ordinal_selection.Truncation,
    },
    "scaling": {
        "linear[:MULTIPLE]": scaling.LinearScaling,
        "sigma[:DEVIATIONS]": scaling.SigmaScaling,
        "window[:GENERATIONS]": scaling.WindowScaling,
        "ceiling[:C]": Ceiling,
        "reciprocal": Reciprocal,
        "sharing:RADIUS": Sharing,
    },
    "crossover": {
        "one-point": partial(NPoint, 1),
        "two-point": partial(NPoint, 2),
        "n-point:N": NPoint,
        "uniform[:SWAP_RATE]": Uniform,
        "half-uniform": HalfUniform,
        "gene-point[:N]": gene_crossover.GeneNPoint,
        "gene-uniform": gene_crossover.GeneUniform,
        "arithmetic": gene_crossover.Arithmetic,
        "blend[:ALPHA]": gene_crossover.Blend,
        "sbx[:ETA]": gene_crossover.SimulatedBinary,
        "order": order_crossover.OrderCrossover,
        "pmx": order_crossover.PartiallyMapped,
        "cycle": order_crossover.CycleCrossover,
        "edge": order_crossover.EdgeCrossover,
        "none": lambda: None,
    },
    "mutation": {
        "flip[:RATE]": BitFlip,
        "reset[:RATE]": gene_mutation.RandomReset,
        "creep[:RATE]": gene_mutation.Creep,
        "gaussian[:RATE]": gene_mutation.Gaussian,
        "polynomial[:RATE]": gene_mutation.Polynomial,
        "gene-swap[:RATE]": gene_mutation.GeneSwap,
        "swap[:RATE]": order_mutation.SwapMutation,
        "insert[:RATE]": order_mutation.InsertMutation,
        "inversion[:RATE]": order_mutation.InversionMutation,
        "scramble[:RATE]": order_mutation.ScrambleMutation,
        "none": lambda: None,
    },
    "replacement": {
        "generational": lambda: None,
        "plus[:CHILDREN]": replacement.Plus,
        "comma[:CHILDREN]": replacement.Comma,
        "steady-state[:worst|parent|tournament[:if-better]]": _steady_state,
        "crowding[:RADIUS]": Crowding,
    },
    "penalty": {
        **{f"{shape}[:WEIGHT]": partial(penalties.Penalty, shape) for shape in penalties.SHAPES},
        "death": penalties.DeathPenalty,
        "dynamic": constraint_methods.DynamicPenalty,
        "adaptive": constraint_methods.AdaptivePenalty,
        "feasibility-rules": penalties.FeasibilityRules,
        "stochastic-ranking": constraint_methods.StochasticRanking,
        "epsilon[:GENERATIONS]": constraint_methods.EpsilonLevels,
    },
}
#: The settings of `GA`, each with its help. Naming any gives the textbook GA with that change.
SETTINGS = {
    "population_size": "how many individuals",
    "crossover_rate": "the chance that a pair is crossed",
    "mutation_rate": "the chance that each bit flips",
    "elitism": "how many of the fittest are kept",
    **{name: ", ".join(makers) for name, makers in MAKERS.items()},
}
READERS: dict[str, Callable[..., problems.Problem]] = {
    "knapsack[:N]": problems.read_knapsack,
    "mknap[:N]": problems.read_multidimensional_knapsack,
    "maxsat": problems.read_maxsat,
    "tsp": problems.read_tsplib,
}


def _by_name(makers: Mapping[str, Callable[..., Any]]) -> dict[str, Callable[..., Any]]:
    """Without the values that may follow a name."""
    return {re.split(r"[:[]", usage)[0]: make for usage, make in makers.items()}


def _made(kind: str, text: Any, makers: Mapping[str, Callable[..., Any]], *first: Any) -> Any:
    makers = _by_name(makers)
    typed, *arguments = (part.strip() for part in str(text).lower().split(":"))
    name = next((known for known in makers if re.fullmatch(re.sub("[-_]", "[-_ ]", known), typed)), typed)
    check_name(kind, name, makers)
    try:
        return makers[name](*first, *map(number_or_text, arguments))
    except TypeError as error:
        cause = "It has too many or too few values after the colon." if "positional argument" in str(error) else error
        raise ValueError(f"Cannot use the {kind} {text!r}. {cause}") from None


def setting(name: str, value: Any) -> tuple[str, Any]:
    """A typed setting as a keyword of `GA` and its value."""
    check_name("setting", name, SETTINGS)
    if name in MAKERS:
        return name, _made(name, value, MAKERS[name])
    value = number_or_text(value) if isinstance(value, str) else value
    return ("mutation", BitFlip(value)) if name == "mutation_rate" else (name, value)


def algorithm_from(settings: Mapping[str, Any], base: type[GA] = GA) -> GA:
    if settings.keys() >= {"mutation", "mutation_rate"}:
        raise ValueError("The mutation rate is that of bit flips. Give another mutation its own, as in reset:0.1.")
    return base(**dict(setting(name, value) for name, value in settings.items()))


def ready_made_problem(text: str, file: str | Path | None) -> problems.Problem:
    if file is not None:
        return _made("kind of problem file", text, READERS, file)
    if text.lower().partition(":")[0] in _by_name(READERS):
        raise ValueError(f"{text} is read from a file. Give its path too.")
    if not text.lower().endswith(":gray"):
        return _made("problem", text, problems.BY_NAME)
    with_gray = {
        name: partial(make, gray=True)
        for name, make in problems.BY_NAME.items()
        if "gray" in signature(make).parameters
    }
    return _made("problem in Gray code", text[: -len(":gray")], with_gray)
