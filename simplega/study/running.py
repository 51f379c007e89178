"""`compare`: run a study."""

from __future__ import annotations

import hashlib
import inspect
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..chromosomes.chromosome import as_space
from ..core.checks import check_number, check_whole
from ..problems.problem import Problem
from ..running.constraints import as_constraints
from ..running.released import earlier_defaults, in_released_words
from ..running.released_grid import on_released_grid, with_released_tolerance
from ..running.same_problem import fingerprints, settings_of
from ..running.saved import space_data
from ..running.setup import Setup
from ..running.stopping import RULES
from ..strategies.algorithm import GA
from ..strategies.islands import Islands
from ..strategies.objectives import Pareto
from ..support.names import name_of, stable_repr
from ..support.optional import optional_module
from ..support.progress import progress_bar
from .baselines import BASELINES
from .configurations import Configuration, as_configuration
from .journal import Journal
from .judging import judged_by_hypervolume, judged_under_noise
from .outside import Outside, on_finest_grid
from .performing import Job, performed
from .records import Record
from .report import Study
from .runs import Task

MAX_RUNS = 1_000_000
#: The steps of curves that a study keeps in all, at 16 bytes each; and the least for one run.
ROOM, LEAST_ROOM = 2_000_000, 200


def compare(
    problems: Problem | Sequence[Problem],
    configurations: Mapping[str, Any],
    seeds: int | Iterable[int] = 30,
    *,
    tolerance: float = 1e-4,
    folder: str | os.PathLike[str] | None = None,
    n_jobs: int = 1,
    progress: bool = True,
    **options: Any,
) -> Study:
    """Run every configuration on every problem with every seed. `options`, such as the budget, go to each run.

    A configuration is an algorithm, None for the default, a baseline, an `Outside` optimiser, or a dict of options.
    A run succeeds when it is feasible and within `tolerance` of the problem's optimum, relatively
    (absolutely, if that is 0). With `folder`, finished runs are kept, and only missing ones are done.
    """
    problems = _checked_problems(problems)
    seeds = _checked_seeds(seeds)
    if not isinstance(configurations, Mapping) or not configurations:
        raise TypeError('configurations is a dict by name, such as {"textbook": GA(), "default": None}.')
    check_number("tolerance", tolerance, 0)
    check_whole("The number of runs", len(problems) * len(configurations) * len(seeds), 1, MAX_RUNS)
    named = {str(name): as_configuration(given) for name, given in configurations.items()}
    room = max(ROOM // (len(problems) * len(named) * len(seeds)), LEAST_ROOM)
    plans = [_Plan(problem, named, options, tolerance) for problem in problems]
    journal = Journal(folder) if folder is not None else None
    saved = list(journal.read().values()) if journal else []
    begun_in_format_1 = {each.problem for each in saved if not each.fingerprints}
    plans = [
        _Plan(plan.problem, named, options, tolerance, released=True)
        if plan.problem.name in begun_in_format_1
        else plan
        for plan in plans
    ]
    kept = _kept_records(journal, saved, plans, seeds) if journal else {}
    jobs = [job for plan in plans for job in plan.jobs(seeds, room)]
    records = kept | _new_records(
        [job for job in jobs if job.record.key not in kept], len(jobs), journal, n_jobs, progress
    )
    judged = [
        plan.judged([records[plan.problem.name, name, seed] for name in named for seed in seeds]) for plan in plans
    ]
    algorithms = {(plan.problem.name, name): plan.algorithms[name] for plan in plans for name in named}
    settings = {"seeds": seeds, "tolerance": tolerance, **options}
    return Study(
        [record for own in judged for record in own], [plan.as_judged() for plan in plans], named, algorithms, settings
    )


class _Plan:
    """The runs of one problem. Each is set up without being started, so that a mistake is refused before any work."""

    def __init__(
        self,
        problem: Problem,
        configurations: Mapping[str, Configuration],
        common: dict[str, Any],
        tolerance: float,
        released: bool = False,
    ) -> None:
        """With `released`, the grid and the tolerances are those of the first release, as in the runs that are kept."""
        self.space_as_stated = space_data(as_space(problem.space))
        if released:
            constraints = [*map(with_released_tolerance, as_constraints(problem.constraints))]
            problem = replace(problem, space=on_released_grid(as_space(problem.space)), constraints=constraints)
        self.problem = problem
        self.has_fronts = isinstance(problem.objective, Pareto)
        if self.has_fronts:
            optional_module("moocore")
        self.tasks = {name: _task(problem, each, common) for name, each in configurations.items()}
        self.setups = {name: task.problem.evolution({**task.options}).setup for name, task in self.tasks.items()}  # type: ignore[typeddict-item]
        self.tolerance = tolerance
        #: What each configuration runs, or ran: kept runs may be those of an earlier default.
        self.algorithms = {
            name: stable_repr(self.tasks[name].outside or setup.algorithm) for name, setup in self.setups.items()
        }
        self.digests = {name: self._digest(name, algorithm) for name, algorithm in self.algorithms.items()}
        self.released_digests = {
            name: self._digest(name, in_released_words(setup))
            for name, setup in self.setups.items()
            if not self.tasks[name].outside
        }
        self.sign = next(iter(self.setups.values())).goal.sign
        self.target = None
        if problem.optimum is not None and not self.has_fronts:
            allowance = tolerance * (abs(problem.optimum) or 1)
            self.target = problem.optimum - self.sign * allowance if allowance else problem.optimum

    def _digest(self, name: str, algorithm: str) -> str:
        return _digest(
            self.problem, self.setups[name], {"space": self.space_as_stated, "algorithm": algorithm}, self.tolerance
        )

    def adopt_earlier_default(self, name: str, digest: str) -> bool:
        """If runs with this digest are this configuration's under an earlier default, describe it as that."""
        for algorithm in earlier_defaults(self.setups[name]):
            if self._digest(name, algorithm) == digest:
                self.algorithms[name], self.digests[name] = algorithm, digest
                return True
        return False

    def jobs(self, seeds: Sequence[int], room: int) -> Iterator[Job]:
        for name, task in self.tasks.items():
            task = task._replace(target=self.target, room=room)
            known = fingerprints(self.setups[name].caller)
            for seed in seeds:
                yield Job(Record(self.problem.name, name, seed, self.digests[name], fingerprints=known), task)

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


def _checked_problems(given: Any) -> list[Problem]:
    problems = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(problem, Problem) for problem in problems):
        raise TypeError(
            "A study takes Problem(name, objective, space, direction), or those of simplega.problems, called."
        )
    if len({problem.name for problem in problems}) < len(problems):
        raise ValueError("Two problems have the same name. Rename one with dataclasses.replace(problem, name=...).")
    return problems


def _checked_seeds(given: Any) -> list[int]:
    if not isinstance(given, Iterable):
        check_whole("seeds", given, 1, MAX_RUNS)
    seeds = list(given) if isinstance(given, Iterable) else list(range(given))
    for seed in seeds:
        check_whole("A seed", seed)
    if len(set(seeds)) < len(seeds):
        raise ValueError("A seed is listed twice, which would count one run as two. Remove it.")
    return [int(seed) for seed in seeds]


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


def _digest(problem: Problem, setup: Setup, words: dict[str, Any], tolerance: float) -> str:
    """Journals hold this, so its form stays as it is."""
    rules = [setup.options.get(name) for name in RULES]
    functions = [function.call for function in setup.caller.functions]
    described = [
        settings_of(setup) | words,
        [*rules, setup.options.get("initial", [])],
        functions,
        problem.optimum,
        tolerance,
    ]
    return hashlib.sha256(stable_repr(described).encode()).hexdigest()[:16]


def _kept_records(
    journal: Journal, saved: Sequence[Record], plans: Sequence[_Plan], seeds: Sequence[int]
) -> dict[tuple[str, str, int], Record]:
    """The journal's runs that need not be done again. One of another problem or other settings is refused."""
    kept = []
    for plan in plans:
        own = [each for each in saved if each.problem == plan.problem.name and each.configuration in plan.digests]
        # Format 1 kept no fronts, so those runs are made again, as crashed ones are.
        own = [record for record in own if not record.error and (record.fingerprints or not plan.has_fronts)]
        for record in own:
            name = record.configuration
            if record.settings in (plan.digests[name], plan.released_digests.get(name)):
                continue
            if not plan.adopt_earlier_default(name, record.settings):
                raise journal.refusal(record, "other settings")
            if not set(seeds) <= {each.seed for each in own if each.configuration == name}:
                raise journal.refusal(record, "an earlier release's default, which new runs cannot join")
        if own:
            journal.check_same_problem(own, plan.setups)
        kept += own
    return {record.key: record for record in kept}


def _new_records(
    jobs: list[Job], total: int, journal: Journal | None, n_jobs: int, progress: bool
) -> dict[tuple[str, str, int], Record]:
    records = {}
    with progress_bar("runs", total, progress, done=total - len(jobs)) as bar:
        for record in performed(jobs, n_jobs):
            records[record.key] = record
            if journal:
                journal.add(record)
            bar.update()
    return records
