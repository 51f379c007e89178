"""`compare`: run a study."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..api.archive import stable_repr
from ..api.checkpoint import settings_of
from ..api.defaults import as_space
from ..api.evolution import Evolution
from ..api.options import Options
from ..api.progress import QUIET_SECONDS, someone_is_watching
from ..core.checks import check_number, check_whole, optional_module
from ..core.objectives import SIGNS
from ..problems.problem import Problem
from .configurations import BASELINES, Configuration, as_configuration
from .results import Study
from .runs import Journal, Record, perform

MAX_RUNS = 1_000_000
Job = tuple[Record, Problem, dict[str, Any], float | None]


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

    A configuration is an algorithm, None for the default, a baseline, or a dict of options.
    A run succeeds when it is feasible and within `tolerance` of the problem's optimum, relatively
    (absolutely, if that is 0). With `folder`, finished runs are kept, and only missing ones are done.
    """
    optional_module("scipy")  # The summary needs it, and that should not come out after hours of runs.
    problems, seeds = _checked_problems(problems), _checked_seeds(seeds)
    if not isinstance(configurations, Mapping) or not configurations:
        raise TypeError('configurations is a dict by name, such as {"textbook": GA(), "default": None}.')
    check_number("tolerance", tolerance, 0)
    check_whole("The number of runs", len(problems) * len(configurations) * len(seeds), 1, MAX_RUNS)
    named = {str(name): as_configuration(given) for name, given in configurations.items()}
    jobs, algorithms = [], {}
    for problem in problems:
        for name, configuration in named.items():
            own, evolution = _checked_options(problem, configuration, options)
            target, digest = _target(problem, tolerance), _digest(problem, evolution, tolerance)
            algorithms[problem.name, name] = stable_repr(evolution.algorithm)
            jobs += [(Record(problem.name, name, seed, digest), problem, own, target) for seed in seeds]
    records = _all_records(jobs, Journal(folder) if folder is not None else None, n_jobs, progress)
    settings = {"seeds": seeds, "tolerance": tolerance, **options}
    return Study([records[record.key] for record, *_ in jobs], problems, named, algorithms, settings)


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


def _checked_options(
    problem: Problem, configuration: Configuration, common: dict[str, Any]
) -> tuple[dict[str, Any], Evolution]:
    """Set a run up without starting it, so that a mistake is refused before any work."""
    options = {**common, **configuration.options}
    if taken := options.keys() & {"seed", "watch", "checkpoint", "resume"}:
        raise TypeError(f"A study sets {taken.pop()} itself. Use its seeds= and folder=.")
    algorithm = options.get("algorithm")
    if algorithm in BASELINES.values() and not options.keys() & {"max_evaluations", "max_seconds"}:
        raise ValueError(
            "A baseline's generations are not a GA's. Give the study max_evaluations, so that effort is equal."
        )
    if callable(algorithm) and not isinstance(algorithm, type):
        options["algorithm"] = algorithm(as_space(problem.space))
    return options, Evolution(
        problem.objective, problem.space, problem.direction, Options.checked(problem.options | options)
    )


def _target(problem: Problem, tolerance: float) -> float | None:
    if problem.optimum is None:
        return None
    return problem.optimum - SIGNS[problem.direction] * tolerance * (abs(problem.optimum) or 1)


def _digest(problem: Problem, evolution: Evolution, tolerance: float) -> str:
    names = ("generations", "max_evaluations", "max_seconds", "target", "stall", "initial")
    functions = evolution.evaluator.caller.functions
    described = [
        settings_of(evolution),
        [getattr(evolution.options, name) for name in names],
        functions,
        problem.optimum,
        tolerance,
    ]
    return hashlib.sha256(stable_repr(described).encode()).hexdigest()[:16]


def _all_records(
    jobs: list[Job], journal: Journal | None, n_jobs: int, progress: bool
) -> dict[tuple[str, str, int], Record]:
    from tqdm import tqdm

    records = {key: record for key, record in journal.read().items() if not record.error} if journal else {}
    for record, *_ in jobs:
        if journal and records.get(record.key, record).settings != record.settings:
            raise ValueError(
                f"{journal.path} has runs of {record.configuration!r} on {record.problem!r} with other settings. "
                "Use a new folder, or a new name for what you changed."
            )
    missing = [job for job in jobs if job[0].key not in records]
    hidden = not (progress and someone_is_watching())
    with tqdm(
        total=len(jobs),
        initial=len(jobs) - len(missing),
        unit=" runs",
        disable=hidden,
        delay=QUIET_SECONDS,
        leave=False,
    ) as bar:
        for record in _performed(missing, n_jobs):
            records[record.key] = record
            if journal:
                journal.add(record)
            bar.update()
    return records


def _performed(jobs: list[Job], n_jobs: int) -> Iterator[Record]:
    import joblib

    return joblib.Parallel(n_jobs, return_as="generator_unordered")(joblib.delayed(perform)(*job) for job in jobs)
