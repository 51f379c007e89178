"""`compare`: run a study."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..core.checks import check_number, check_whole
from ..problems.problem import Problem
from ..running.calling import pool
from ..support.progress import progress_bar
from .configurations import as_configuration
from .journal import Journal
from .plans import RAN, Plan
from .records import Record
from .report import Study
from .runs import Task, perform

MAX_RUNS = 1_000_000
#: The steps of curves that a study keeps in all, at 16 bytes each; and the least for one run.
ROOM, LEAST_ROOM = 2_000_000, 200
#: So many runs of each configuration keep a few solutions besides their answer, to try the functions on later.
SAMPLED_RUNS = 3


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
    if len(named) < len(configurations):
        raise ValueError("Two configurations have names that print alike. Rename one.")
    room = max(ROOM // (len(problems) * len(named) * len(seeds)), LEAST_ROOM)
    journal = Journal(folder) if folder is not None else None
    saved = list(journal.read().values()) if journal else []
    began_in_format_1 = {each.problem for each in saved if not each.fingerprints}
    plans = [Plan(each, named, options, tolerance, each.name in began_in_format_1) for each in problems]
    records: dict[tuple[str, str, int], Record] = {}
    tasks, waiting = {}, []
    for plan in plans:
        for name, task in plan.tasks.items():
            key, digests = (plan.problem.name, name), plan.settings(name) if journal else {}
            own = [each for each in saved if each.key[:2] == key]
            records |= {each.key: each for each in _kept(journal, own, plan, digests, seeds)} if journal else {}
            tasks[key] = task._replace(target=plan.target, room=room, sampled=seeds[:SAMPLED_RUNS] if journal else ())
            waiting += [Record(*key, seed, digests, fingerprints=plan.setups[name].fingerprints) for seed in seeds]
        if journal:
            journal.check_same_problem([each for each in records.values() if each.problem == key[0]], plan.setups)
    total, waiting = len(waiting), [record for record in waiting if record.key not in records]
    with progress_bar("runs", total, progress, done=total - len(waiting)) as bar:
        for record in _performed(waiting, tasks, n_jobs):
            records[record.key] = record
            if journal:
                journal.add(record)
            bar.update()
    return Study(records, plans, named, {"seeds": seeds, "tolerance": tolerance, **options})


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
        return list(range(given))
    seeds = list(given)
    for seed in seeds:
        check_whole("A seed", seed)
    if len(set(seeds)) < len(seeds):
        raise ValueError("A seed is listed twice, which would count one run as two. Remove it.")
    return [int(seed) for seed in seeds]


def _kept(
    journal: Journal, saved: Sequence[Record], plan: Plan, settings: Mapping[str, str], seeds: Sequence[int]
) -> list[Record]:
    """Of one configuration's saved runs, those that need not be done again. One with other settings is refused."""
    # Format 1 kept no fronts, so those runs are made again, as crashed ones are.
    kept = [record for record in saved if not record.error and (record.fingerprints or not plan.has_fronts)]
    for record in {str(record.settings): record for record in kept}.values():
        if (change := plan.change_since(record, settings)) == RAN:
            plan.earlier_defaults.add(record.configuration)
            if not set(seeds) <= {each.seed for each in kept}:
                raise journal.refusal(record, "an earlier release's default, which new runs cannot join")
        elif change:
            raise journal.refusal(record, f"other settings ({change})")
    return kept


def _performed(records: Sequence[Record], tasks: Mapping[tuple[str, str], Task], n_jobs: int) -> Iterator[Record]:
    """A run that kills its worker is recorded, and the rest go on."""

    def occasion(record: Record) -> object:
        task = tasks[record.key[:2]]
        return record.key if task.options.get("noisy", task.problem.noisy) else None

    if not records:
        return
    with pool.Pool(partial(perform, tasks), n_jobs) as workers:
        for at, done in workers.results(pool.Task(at, occasion(each), (each,)) for at, each in enumerate(records)):
            yield replace(records[at], error=f"{done} in this run.") if isinstance(done, pool.Lost) else done
