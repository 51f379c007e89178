"""`simplega maximize`, `minimize` and `solve`."""

from __future__ import annotations

import sys
import warnings
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.checks import check_name
from ..problems.knapsacks import Knapsack
from ..problems.orders import Salesman
from ..problems.problem import Problem
from ..running.result import Result
from ..strategies.algorithm import GA, Default
from .arguments import STOP_RULES
from .formulas import number_or_text, typed_problem, variables_from, whole_number_note
from .operators import SETTINGS, algorithm_from, ready_made_problem
from .output import checked_outputs, new_figure, print_json, save_figure

if TYPE_CHECKING:
    from ..lab.film import Film
    from ..lab.trace import Trace

WORKED = ("picks", "spins", "contestants", "crossover_draws", "cuts", "masks", "flips")
PASSED_ON = (*STOP_RULES, "seed", "initial", "cache", "noisy", "n_jobs", "checkpoint", "resume", "overwrite")


def optimize_formula(given: Namespace) -> None:
    variables = variables_from(given.var, given.gray)
    _run(
        typed_problem(given.formula, given.command, variables, given.subject_to),
        given,
        given.formula.rpartition(":")[0],
    )
    if not given.json and (note := whole_number_note(variables)):
        print(f"\n{note}")


def solve(given: Namespace) -> None:
    problem = ready_made_problem(given.problem, given.file)
    if given.repair and not isinstance(problem, Knapsack):
        raise ValueError("--repair is for knapsacks. Leave it out.")
    if given.two_opt and not isinstance(problem, Salesman):
        raise ValueError("--two-opt is for a tsp. Leave it out.")
    _run(
        problem,
        given,
        given.file,
        repair=problem.greedy_repair() if given.repair and isinstance(problem, Knapsack) else None,
    )
    if not given.json and problem.optimum is not None:
        print(f"\nThe best known value is {problem.optimum:.10g}.")


def _run(problem: Problem, given: Namespace, source: str | None, **options: Any) -> None:
    trace_file = None if given.trace == "-" else given.trace
    kinds = {"history": given.history, "trace": trace_file, "replay": given.replay, "animation": given.gif}
    outputs = [*kinds.items(), ("figure", given.plot)]
    history, trace, *_, plot = checked_outputs(outputs, [source, given.checkpoint, given.resume], given.overwrite)
    checked_outputs([("checkpoint", given.checkpoint)], [source], given.overwrite)
    options |= {name: value for name in PASSED_ON if (value := getattr(given, name)) is not None and value is not False}
    settings = {name: value for name in SETTINGS if (value := getattr(given, name)) is not None}
    if given.textbook and given.from_default:
        raise ValueError("--textbook and --from-default name two algorithms. Give one.")
    base = Default if given.from_default else GA
    algorithm = algorithm_from(settings, base) if settings or given.textbook else None
    if isinstance(problem, Salesman) and given.two_opt:
        algorithm = replace(algorithm or Default(), improver=problem.two_opt())
    if any(getattr(given, name) is not None for name in WORKED):
        return _work_one_generation(problem, given, algorithm)
    tracer, films = _watchers(problem, given)
    watchers = [tracer, *films] if tracer else films
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* was not written")  # That is reported below, as an error.
        result = problem.solve(algorithm=algorithm, watch=watchers, **options)
    try:
        if tracer and given.trace == "-":
            _show_trace(tracer, given)
        _print(result, given.json)
    finally:  # A reader such as `head` may close the output early, and the files are still wanted.
        if tracer and trace:
            tracer.write(trace)
        if history:
            result.history.to_csv(history)
        if plot:
            save_figure(_figure(problem, result), plot, given.plot)
    for film in films:
        if film.failure:
            raise film.failure
    for _, path in outputs:
        if path:
            print(f"Wrote {path}", file=sys.stderr)


def _watchers(problem: Problem, given: Namespace) -> tuple[Trace | None, list[Film]]:
    if not (given.trace or given.replay or given.gif):
        return None, []
    from .. import lab
    from ..lab.trace import FORMATS

    if given.trace not in (None, "-"):
        check_name("ending for a trace", Path(given.trace).suffix.lower(), FORMATS)
    films: list[Film] = []
    if given.replay:
        films.append(lab.Replay(given.replay, f"{problem.direction.capitalize()} {problem.name}"))
    if given.gif:
        films.append(lab.Animation(given.gif))
    return lab.Trace() if given.trace else None, films


def _work_one_generation(problem: Problem, given: Namespace, algorithm: GA | None) -> None:
    from ..lab import worked_generation

    if not given.initial or given.json or given.plot or given.history or given.gif:
        raise ValueError("Supplied choices work one generation from --initial, and give only a trace and a replay.")
    choices = {name: getattr(given, name) for name in WORKED}
    for name in ("contestants", "cuts", "flips"):
        choices[name] = choices[name] and [*map(_numbers_in, choices[name])]
    choices["masks"] = given.masks and [None if mask.lower() == "none" else mask for mask in given.masks]
    _, films = _watchers(problem, given)
    choices |= {"direction": problem.direction, "algorithm": algorithm, "seed": given.seed or 0, **problem.options}
    _show_trace(worked_generation(problem.objective, problem.space, given.initial, watch=films, **choices), given)
    for film in films:
        if film.failure:
            raise film.failure


def _numbers_in(text: str) -> Any:
    numbers = None if text.lower() == "none" else [*map(number_or_text, text.split(","))]
    return numbers[0] if numbers and len(numbers) == 1 else numbers


def _show_trace(trace: Trace, given: Namespace) -> None:
    if given.trace in (None, "-"):
        print(f"{trace!r}\n", file=sys.stderr if given.json else sys.stdout)
    else:
        trace.write(given.trace)


def _print(result: Result, as_json: bool) -> None:
    if not as_json:
        return print(repr(result))
    names = [
        "value",
        "feasible",
        "evaluations",
        "bits",
        "violation",
        "constraints",
        "violations",
        "generation",
        "stop_reason",
        "seed",
        "standard_error",
    ]
    x = result.x if isinstance(result.x, dict) else {"x": result.x}
    peaks = [{"x": peak.x, "value": peak.value} for peak in result.peaks] if result.has_niches else None
    print_json(
        {
            "x": x,
            **({"peaks": peaks} if peaks else {}),
            **{name: getattr(result, name) for name in names},
            "algorithm": repr(result.algorithm),
        }
    )


def _figure(problem: Problem, result: Result) -> Any:
    from .. import plots
    from ..plots.landscapes import landscape_variables
    from ..plots.style import literal

    # A user's own function may be costly, so only formulas and ready-made problems have their landscape drawn.
    with_landscape = problem.vectorized and bool(landscape_variables(result.population.space))
    cities = problem.cities if isinstance(problem, Salesman) else None
    figure, panels = new_figure(2 if with_landscape or cities is not None else 1)
    if cities is not None:
        plots.tour(result, cities, panels[1])
    plots.convergence(result, panels[0])
    if with_landscape:
        plots.landscape(problem.objective, result, panels[1], problem.constraints, vectorized=True)
    figure.suptitle(literal(f"{problem.direction} {problem.name:.100}"))
    return figure
