"""`simplega maximize`, `minimize` and `solve`."""

from __future__ import annotations

import sys
import warnings
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.checks import check_name
from ..problems.knapsacks import Knapsack
from ..problems.orders import Salesman
from ..problems.problem import Problem
from ..problems.typed import number_or_text, variables_from
from ..running.result import Result
from ..running.setup import points_in
from ..strategies.algorithm import GA, Default
from .arguments import STOP_RULES
from .formulas import typed_problem, whole_number_note
from .operators import SETTINGS, algorithm_from, ready_made_problem
from .output import checked_outputs, new_figure, print_json, save_figure, tell

if TYPE_CHECKING:
    from ..lab.film import Film
    from ..lab.trace import Trace

WORKED = ("picks", "spins", "contestants", "crossover_draws", "cuts", "masks", "flips")
PASSED_ON = (*STOP_RULES, "seed", "initial", "cache", "noisy", "n_jobs", "checkpoint", "resume", "overwrite")
IN_JSON = (
    "value", "feasible", "evaluations", "bits", "violation", "constraints", "violations", "generation", "stop_reason",
    "seed", "standard_error",
)  # fmt: skip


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
    repair = improver = None
    if given.repair:
        if not isinstance(problem, Knapsack):
            raise ValueError("--repair is for knapsacks. Leave it out.")
        repair = problem.greedy_repair()
    if given.two_opt:
        if not isinstance(problem, Salesman):
            raise ValueError("--two-opt is for a tsp. Leave it out.")
        improver = problem.two_opt()
    _run(problem, given, given.file, improver, repair=repair)
    if not given.json and problem.optimum is not None:
        print(f"\nThe best known value is {problem.optimum:.10g}.")


def _algorithm(given: Namespace, improver: Any) -> GA | None:
    if given.textbook and given.from_default:
        raise ValueError("--textbook and --from-default name two algorithms. Give one.")
    settings = _present(given, SETTINGS)
    algorithm = algorithm_from(settings, Default if given.from_default else GA) if settings or given.textbook else None
    return replace(algorithm or Default(), improver=improver) if improver else algorithm


def _present(given: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(given, name)) is not None and value is not False}


def _run(problem: Problem, given: Namespace, source: str | None, improver: Any = None, **options: Any) -> None:
    outputs = {
        "history": given.history, "trace": None if given.trace == "-" else given.trace, "replay": given.replay,
        "animation": given.gif, "figure": given.plot,
    }  # fmt: skip
    history, trace, *_, plot = checked_outputs(
        outputs.items(), [source, given.checkpoint, given.resume], given.overwrite
    )
    checked_outputs([("checkpoint", given.checkpoint)], [source], given.overwrite)
    algorithm = _algorithm(given, improver)
    tracer, films = _watchers(problem, given)
    if choices := _present(given, WORKED):
        _show_trace(_worked_generation(problem, given, choices, algorithm=algorithm, watch=films), given)
        return _raise_failures(films)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* was not written")  # That is reported below, as an error.
        watchers = [tracer, *films] if tracer else films
        result = problem.solve(algorithm=algorithm, watch=watchers, **options, **_present(given, PASSED_ON))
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
    _raise_failures(films)
    if algorithm is None and not result.generation and result.evaluations >= points_in(result.population.space):
        tell(["In so small a space, the default's first population held the answer. To watch a GA, add --textbook."])
    tell(f"Wrote {path}" for path in outputs.values() if path)


def _raise_failures(films: list[Film]) -> None:
    for film in films:
        if film.failure:
            raise film.failure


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


def _worked_generation(problem: Problem, given: Namespace, choices: dict[str, Any], **options: Any) -> Trace:
    from ..lab import worked_generation

    if not given.initial or given.json or given.plot or given.history or given.gif:
        raise ValueError("Supplied choices work one generation from --initial, and give only a trace and a replay.")
    for name in choices.keys() & {"contestants", "cuts", "flips"}:
        choices[name] = [*map(_numbers_in, choices[name])]
    choices["masks"] = given.masks and [None if mask.lower() == "none" else mask for mask in given.masks]
    options |= {"direction": problem.direction, "seed": given.seed or 0, **problem.options, **choices}
    return worked_generation(problem.objective, problem.space, given.initial, **options)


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
    document: dict[str, Any] = {"x": result.x if isinstance(result.x, dict) else {"x": result.x}}
    if result.has_niches:
        document["peaks"] = [{"x": peak.x, "value": peak.value} for peak in result.peaks]
    print_json(document | {name: getattr(result, name) for name in IN_JSON} | {"algorithm": repr(result.algorithm)})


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
