"""Making one run of a study."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..problems.problem import Problem
from ..running.evolution import Evolution
from ..running.history import History
from ..running.result import Generation, Result
from ..running.saving.same_problem import witnesses_among
from ..strategies.objectives import Pareto
from .meter import Meter, front_scores, thinned
from .outside import Outside
from .records import Record

#: An equality's tolerance comes from the first population. One smaller than this gets a sample apart from its budget.
FEWEST_FOR_TOLERANCE = 10


class Task(NamedTuple):
    """What all the seeds of a configuration share."""

    problem: Problem
    options: Mapping[str, Any]
    target: float | None = None
    #: How many steps of a curve a record may keep.
    room: int = 0
    outside: Outside | None = None
    #: The seeds whose records keep samples.
    sampled: Sequence[int] = ()


def perform(tasks: Mapping[tuple[str, str], Task], record: Record) -> Record:
    """Fill in a record. A failure goes into it, and does not sink the study."""
    task = tasks[record.key[:2]]
    problem = task.problem
    setup = problem.set_up({**task.options, "seed": record.seed, "progress": False})
    meter = Meter(setup.goal, isinstance(problem.objective, Pareto))
    evolution = Evolution(setup, listener=meter.note, keeps_samples=record.seed in task.sampled)
    under_noise: dict[int, float] = {}
    among_feasible = History(setup.goal.sign)
    try:
        if evolution.evaluator.tolerances and setup.parts[0].size < FEWEST_FOR_TOLERANCE:
            evolution.evaluator.tolerances.settle()
        if task.outside:
            task.outside.run(evolution)
        else:
            for generation in evolution:
                if setup.noisy:
                    under_noise.update(_progress_under_noise(generation, problem))
                if setup.constraints:
                    _add_the_feasible(among_feasible, generation)
    except Exception as error:
        record.error = f"{type(error).__name__}: {error}"
        record.evaluations = evolution.state.evaluations
        return record
    meter.catch_up()
    result = evolution.result()
    sign = setup.goal.sign
    _note_answer(record, result, sign)
    record.curve = np.array([*under_noise.items()]).reshape(-1, 2).T if under_noise else meter.scores.table(sign)
    _note_progress(record, meter, task, sign)
    samples = witnesses_among(evolution.state.samples, setup.goal)
    record.samples = [(setup.space.to_bytes(genome)[0].hex(), numbers) for genome, numbers in samples] or None
    if not task.outside:
        _note_generations(record, among_feasible or result.history, evolution.state.generation, task.room)
    return record


def _note_answer(record: Record, result: Result, sign: float) -> None:
    best = result.top[0]
    _, score, *tie_breakers = map(float, best.standing)
    record.value = sign * score
    record.chromosome = result.bits
    for name in ("feasible", "violation", "evaluations", "seconds", "stop_reason"):
        setattr(record, name, getattr(result, name))
    record.constraints = [*map(float, best.constraints.values())] or None
    record.constraint_names = [*best.constraints] or None
    record.tie_breakers = tie_breakers or None
    if result.front:
        record.front = front_scores(result.front)


def _note_progress(record: Record, meter: Meter, task: Task, sign: float) -> None:
    times, values = record.curve
    if task.target is not None and (hits := sign * values >= sign * task.target).any():
        record.evaluations_to_target = int(times[hits.argmax()])
    record.approach = meter.approach.table(-1)
    record.exactness = "whole" if len(times) + record.approach.shape[1] <= task.room else "round"
    if record.exactness == "round":
        record.curve, record.approach = (
            thinned(steps, record.evaluations) for steps in (record.curve, record.approach)
        )
    if meter.fronts and sum(front.size for front in meter.fronts.values()) <= 2 * task.room:
        record.earlier_fronts = meter.fronts


def _add_the_feasible(history: History, generation: Generation) -> None:
    """A history leaves out those whose objective is NaN."""
    population = generation.population
    masked = replace(population, objective=np.where(population.feasible, population.objective.T, np.nan).T)
    history.add(masked, generation.setup.goal, generation.number, generation.evaluations, None)


def _note_generations(record: Record, history: History, last: int, room: int) -> None:
    """In a long run, those whose numbers are multiples of a power of two, so that runs still share some."""
    if record.evaluations_to_target:
        record.generation_to_target = int(history["evaluations"].searchsorted(record.evaluations_to_target))
    stride = 2 ** (max(last, 0) // min(room // 5, 1024)).bit_length()
    rows = [*range(0, last, stride), max(last, 0)]
    record.generations = np.array(
        [history[name][rows] for name in ("generation", "best", "mean", "worst", "evaluations")]
    )


def _progress_under_noise(generation: Generation, problem: Problem) -> dict[int, float]:
    """The best measurement is mostly luck. So: the true value of its owner if that is known, or else the median."""
    population = generation.population
    goal = generation.setup.goal
    if not population.feasible.any():
        return {}
    if problem.true_objective:
        return {generation.evaluations: problem.true_value(population.space, goal.leader(population).genomes)}
    scores = np.sort(goal.scores(population)[0][population.feasible].astype(float))
    return {generation.evaluations: goal.sign * scores[len(scores) // 2]}
