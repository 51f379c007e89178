"""One run of a study, and its record."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.best import index_of_best
from ..core.kernels import Array
from ..problems.problem import Problem
from ..running.result import Generation

CURVE_POINTS = 60


@dataclass(slots=True)
class Record:
    problem: str
    configuration: str
    seed: int
    #: A digest of the run's settings, so that a changed study cannot pass for the old one.
    settings: str
    #: That of the first objective, or the weighted sum.
    value: float = math.nan
    feasible: bool = False
    violation: float = math.nan
    evaluations: int = 0
    #: None if the run never came within the tolerance of the problem's optimum.
    evaluations_to_target: int | None = None
    seconds: float = 0.0
    stop_reason: str = "error"
    chromosome: str = ""
    error: str = ""
    #: The evaluations at which the best feasible value changed, and the values.
    curve: list[list[float]] = field(default_factory=lambda: [[], []])
    #: The rest is absent from journals of format 1. The fingerprints are those of the library's own functions.
    fingerprints: list[str | None] | None = None
    constraints: list[float] | None = None
    #: Larger is better in these: the later objectives at the answer, and all objectives along a Pareto front.
    tie_breakers: list[float] | None = None
    front: Array | None = None

    @property
    def key(self) -> tuple[str, str, int]:
        return self.problem, self.configuration, self.seed


def perform(record: Record, problem: Problem, options: Mapping[str, Any], target: float | None) -> Record:
    """Fill in a record. A failure goes into it, and does not sink the study."""
    curve: dict[int, float] = {}
    is_noisy = options.get("noisy", problem.noisy)

    def watch(generation: Generation) -> None:
        if is_noisy:
            curve.update(_progress_under_noise(generation, problem))
        elif (best := generation.best) and best.feasible:
            curve[best.evaluation] = int(generation.history.sign) * best.score

    try:
        result = problem.solve(**options, seed=record.seed, watch=watch, progress=False)
    except Exception as error:
        record.error = f"{type(error).__name__}: {error}"
        record.evaluations = getattr(getattr(error, "partial_result", None), "evaluations", 0)
        return record
    sign = int(result.history.sign)
    best = result.top[0]
    _, score, *tie_breakers = map(float, best.standing)
    record.value = sign * score
    record.chromosome = result.bits
    for name in ("feasible", "violation", "evaluations", "seconds", "stop_reason"):
        setattr(record, name, getattr(result, name))
    record.constraints = [*map(float, best.constraints.values())] or None
    record.tie_breakers = tie_breakers or None
    if result.front:
        record.front = np.array([member.standing for member in result.front], dtype=float)[:, 1:]
    if target is not None:
        record.evaluations_to_target = next((at for at, value in curve.items() if sign * value >= sign * target), None)
    points = list(curve.items())
    kept = sorted({*points[:: len(points) // CURVE_POINTS + 1], *points[-1:]})
    record.curve = [[at for at, _ in kept], [float(value) for _, value in kept]]
    return record


def _progress_under_noise(generation: Generation, problem: Problem) -> dict[int, float]:
    """The best measurement is mostly luck. So: the true value of its owner if that is known, or else the median."""
    population = generation.population
    goal = generation.setup.goal
    if not population.feasible.any():
        return {}
    if problem.true_objective:
        leader = population.genomes[index_of_best(goal.standing(population))[None]]
        return {generation.evaluations: problem.true_value(population.space, leader)}
    scores = np.sort(goal.scores(population)[0][population.feasible].astype(float))
    return {generation.evaluations: goal.sign * scores[len(scores) // 2]}
