"""What the first release wrote about algorithms and their learning, which its checkpoints and journals still hold."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..core.crossover import NPoint
from ..core.encoding import GeneSpace
from ..core.ordinal_selection import Tournament
from ..core.penalties import FeasibilityRules
from ..core.population import Population
from ..core.run import Learner
from ..core.variation import Operator, Variation
from ..gep.karva import Karva
from ..gp import HoistMutation, PointMutation, SubtreeCrossover, SubtreeMutation
from ..gp.trees import Trees
from ..programs.rates import ApplicationRates
from ..strategies.algorithm import GA, SHORTHAND
from ..strategies.defaults.textbook import amended, completed, textbook
from ..strategies.differential import Differential, Trial
from ..strategies.islands import Islands
from ..strategies.own.hooks import Notes
from ..strategies.own.operators import OwnMutation
from ..support.names import stable_repr
from .setup import Setup

DIFFERENTIAL = "variation=Differential(good_share=0.2, learning_rate=0.1)"
EPSILON = "penalty=EpsilonLevels(generations=380, share=0.65, power=5.0), "
PROJECTION, RESTART = "Projection(every=20, steps=6)", "Restart(tolerance=1e-05, patience=100)"
SURVIVAL = "replacement=Plus(children=None, distinct=True)"
ADAPTIVE = ", penalty=AdaptivePenalty(patience=1, increase=1.3, decrease=1.3, feasible_share=0.3)"
MIXINGS = (
    "",
    ", improver=OptimalMixing(patience=20, busy_share=0.2, ga_first=False)",
    ", improver=OptimalMixing(patience=20, busy_share=0.05, ga_first=True)",
    ", improver=OptimalMixing(patience=200, busy_share=0, ga_first=True)",
)


def in_released_words(setup: Setup) -> str:
    """The same algorithm. That release did not name the default constraint method, and wrapped plain functions."""

    def wrapped(step: Any) -> Any:
        if isinstance(step, list | tuple):
            return type(step)(map(wrapped, step))
        if isinstance(step, Variation) and not isinstance(step, Operator):
            return step.with_operators(lambda each: each if isinstance(each, Operator) else OwnMutation(each))
        return step

    given = _of_one_island(setup.options.get("algorithm"))
    settings = _of_one_island(setup.algorithm).given() if setup.is_default else _as_released(given, setup)
    settings |= {name: wrapped(each) for name, each in settings.items() if name in ("mutation", "variation")}
    if isinstance(settings.get("penalty"), FeasibilityRules) and not (given and given.penalty):
        del settings["penalty"]
    return _described(setup, stable_repr(GA(**settings)).replace(", growth=1.0)", ")"))


def _as_released(given: GA, setup: Setup) -> dict[str, Any]:
    """None meant "left out"; and to name one of GEP's operators chose a plain crossover and mutation."""
    named = {name: each for name, each in given.given().items() if each is not None}
    usual = textbook(setup.space)
    if "variation" in usual and named.keys() & SHORTHAND:
        usual = {"crossover": NPoint(1), "crossover_rate": 0.7} | usual
        del usual["variation"]
    return amended(usual, named)


def earlier_defaults(setup: Setup) -> Iterator[str]:
    """The algorithms that a call which names none may once have run."""
    if _of_one_island(setup.options.get("algorithm")) is None:
        size = max(100, len(setup.options.get("initial", ())))
        for settings in _default_settings():
            yield _described(setup, f"GA(population_size={size}, {settings})")
        if isinstance(setup.space, Trees | Karva):
            rates = {SubtreeCrossover(): 0.7, SubtreeMutation(): 0.15, PointMutation(): 0.1, HoistMutation(): 0.05}
            for_trees = GA(max(size, 1000), Tournament(5), variation=ApplicationRates(rates), elitism=1)
            earlier = for_trees if isinstance(setup.space, Trees) else GA(max(size, 300), Tournament(3))
            yield _described(setup, stable_repr(completed(earlier, setup.space, constrained=False)))


def _default_settings() -> Iterator[str]:
    for equalities, restart in itertools.product((False, True), repeat=2):
        improvers = ", ".join(name for name, used in ((PROJECTION, equalities), (RESTART, restart)) if used)
        penalty = EPSILON if equalities else ""
        yield f"selection=Everyone(), {DIFFERENTIAL}, replacement=OneToOne(), {penalty}improver=[{improvers}]"
    yield f"selection=Tournament(size=2), {DIFFERENTIAL}, {SURVIVAL}"
    for size, shift, penalty, mixing in itertools.product((1, 3), ("", ", DensityShift()"), ("", ADAPTIVE), MIXINGS):
        variation = f"variation=[Uniform(swap_rate=0.5), BalancedFlip(per_bit_rate=None){shift}]"
        yield f"selection=Tournament(size={size}), {variation}, {SURVIVAL}{penalty}{mixing}"


def _of_one_island(algorithm: Any) -> Any:
    return algorithm.algorithm if isinstance(algorithm, Islands) else algorithm


def _described(setup: Setup, one_island: str) -> str:
    return stable_repr(setup.algorithm).replace(stable_repr(_of_one_island(setup.algorithm)), one_island)


def restore_memory(
    memory: Mapping[str, Any], learners: Sequence[Sequence[Learner[Any]]], population: Population | None
) -> None:
    """All the parts of an island shared one dictionary. Its keys are the names of their states' fields."""
    memories = memory.get("islands", [memory])
    members = np.array_split(np.arange(len(population or ())), len(memories))
    for own_memory, own_learners, rows in zip(memories, learners, members):
        for learner in own_learners:
            state = vars(learner.state)
            state.update({name: own_memory[name] for name in state.keys() & own_memory.keys() - {"trial"}})
            if isinstance(learner.state, Notes):
                learner.state.memory = dict(own_memory)
            if isinstance(learner, Differential) and population and "trial" in own_memory:
                _finish_trial(learner, own_memory["trial"], population.take(rows))


def _finish_trial(differential: Differential, trial: Sequence[Any], population: Population) -> None:
    """It learned who had survived only in the next generation, by looking for its children."""
    parents, children, weights, shares = trial
    assert isinstance(population.space, GeneSpace)
    everyone = population.space.coding.numbers(population.genomes)
    if children.shape == everyone.shape:
        differential.state.trial = Trial(parents, weights, shares, len(everyone))
        differential.learn((children == everyone).all(axis=1))
