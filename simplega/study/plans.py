"""The runs of one problem. Each is set up without being started, so that a mistake is refused before any work."""

from __future__ import annotations

import inspect
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..chromosomes.chromosome import as_space
from ..problems.problem import Problem
from ..running.evolution import Evolution
from ..running.saving.data import space_data
from ..running.saving.identity import described, identity_of
from ..running.stopping import RULES
from ..strategies.algorithm import GA
from ..strategies.islands import Islands
from ..strategies.objectives import Pareto
from ..support.functions import digest
from ..support.names import name_of, stable_repr
from ..support.optional import optional_module
from .baselines import BASELINES
from .configurations import Configuration
from .judging import judged_by_hypervolume, judged_under_noise
from .lambdas import known_by_trial
from .old_journals import as_in_format_1, could_be_a_run_of, old_digest
from .outside import Outside, on_finest_grid
from .records import Record
from .runs import Task

#: What the default stood for when a run was made. If that has changed, the run is kept, but no new one can join it.
RAN = "default"


class Plan:
    def __init__(
        self,
        problem: Problem,
        configurations: Mapping[str, Configuration],
        common: dict[str, Any],
        tolerance: float,
        began_in_format_1: bool,
    ) -> None:
        self.space_as_stated = space_data(as_space(problem.space))
        self.problem = problem = as_in_format_1(problem) if began_in_format_1 else problem
        self.has_fronts, self.tolerance = isinstance(problem.objective, Pareto), tolerance
        if self.has_fronts:
            optional_module("moocore")
        self.tasks = {name: _task(problem, each, common) for name, each in configurations.items()}
        self.setups = {name: Evolution(task.problem.set_up(task.options)).setup for name, task in self.tasks.items()}
        #: The configurations whose kept runs are of an earlier release's default.
        self.earlier_defaults: set[str] = set()
        self.sign = next(iter(self.setups.values())).goal.sign
        self.target = None
        if problem.optimum is not None and not self.has_fronts:
            allowance = tolerance * (abs(problem.optimum) or 1)
            self.target = problem.optimum - self.sign * allowance if allowance else problem.optimum

    def algorithm(self, name: str) -> str:
        """In words, what a configuration runs, or ran."""
        if name in self.earlier_defaults:
            return "an earlier release's default"
        return stable_repr(self.tasks[name].outside or self.setups[name].algorithm)

    def settings(self, name: str) -> dict[str, str]:
        """A digest of each part of the identity of this configuration's runs."""
        setup = self.setups[name]
        more = {option: setup.options.get(option) for option in (*RULES, "initial", "repair")}
        more |= {"optimum": self.problem.optimum, "tolerance": self.tolerance, "optimiser": self.tasks[name].outside}
        more[RAN] = setup.algorithm if setup.is_default else None
        identity = identity_of(setup) | {part: described(each) for part, each in more.items()}
        if "<lambda>" in json.dumps([identity["algorithm"], identity["repair"]]):
            identity |= known_by_trial(setup)
        return {part: digest(json.dumps(each, sort_keys=True))[:8] for part, each in identity.items()}

    def change_since(self, record: Record, settings: Mapping[str, str]) -> str | None:
        """The part of today's `settings` that a kept run did not have."""
        name, saved, setup = record.configuration, record.settings, self.setups[record.configuration]
        if isinstance(saved, dict):
            changed = [part for part in settings if saved.get(part, settings[part]) != settings[part]]
            return next(iter(changed), None)
        if saved == old_digest(setup, self.space_as_stated, self.algorithm(name), self.problem.optimum, self.tolerance):
            return None
        return "some of them" if not could_be_a_run_of(record, setup) else RAN if setup.is_default else None

    def judged(self, records: list[Record]) -> list[Record]:
        if self.has_fronts:
            return judged_by_hypervolume(records, records)
        return [
            judged_under_noise(record, self.problem, self.setups[record.configuration].space, self.sign, self.target)
            if self.setups[record.configuration].noisy or self.problem.true_objective
            else record
            for record in records
        ]

    def as_judged(self) -> Problem:
        """The problem, with the direction and the optimum of the values in its records."""
        if self.has_fronts:
            return replace(self.problem, direction="maximize", optimum=None)
        return replace(self.problem, direction="maximize" if self.sign > 0 else "minimize")


def _task(problem: Problem, configuration: Configuration, common: dict[str, Any]) -> Task:
    options = {**common, **configuration.options}
    if taken := options.keys() & {"seed", "watch", "checkpoint", "resume"}:
        raise TypeError(f"A study sets {taken.pop()} itself. Use its seeds= and folder=.")
    algorithm = options.get("algorithm")
    is_function = callable(algorithm) and not isinstance(algorithm, type)
    is_baseline = is_function and getattr(algorithm, "func", algorithm) in BASELINES.values()
    if (is_baseline or isinstance(algorithm, Outside)) and not options.keys() & {"max_evaluations", "max_seconds"}:
        raise ValueError("Only a GA has generations. Give the study max_evaluations, so that effort is equal.")
    if isinstance(algorithm, Outside):
        if options.get("noisy", problem.noisy):
            raise ValueError(
                "An outside optimiser would be judged by its luckiest measurement. Give it no noisy problem."
            )
        problem = replace(problem, space=on_finest_grid(as_space(problem.space)))
        return Task(problem, options | {"algorithm": GA(1, elitism=0)}, outside=algorithm)
    if is_function:
        options["algorithm"] = _made_for(problem, options)
    return Task(problem, options)


def _made_for(problem: Problem, options: dict[str, Any]) -> GA:
    """An algorithm that is a function of the space, and perhaps of the budget."""
    make = options["algorithm"]
    wants_budget = "max_evaluations" in inspect.signature(make).parameters
    made = make(
        as_space(problem.space), **({"max_evaluations": options.get("max_evaluations")} if wants_budget else {})
    )
    if made is not None and not isinstance(made, GA | Islands):
        raise TypeError(
            f"{name_of(make)} must return a GA. For another library's optimiser, give Outside({name_of(make)})."
        )
    return made  # type: ignore[return-value]
