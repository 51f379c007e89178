"""What a run is worth, where that is not simply the value which it reported."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..chromosomes.chromosome import as_space
from ..problems.problem import Problem
from ..support.optional import optional_module
from .journal import genome_of
from .runs import Record

#: The hypervolume's reference point lies this share of the fronts' extent beyond their worst, so their ends count.
REFERENCE_MARGIN = 0.1


def judged_under_noise(record: Record, problem: Problem, sign: float, target: float | None) -> Record:
    """By the true value of its answer where that is known. It succeeded only if its answer did."""
    if record.error:
        return record
    value = record.value
    if problem.true_objective:
        space = as_space(problem.space)
        value = problem.true_value(space, genome_of(record, space))
    succeeded = target is not None and record.feasible and sign * value >= sign * target
    # A curve of format 1 followed the luckiest measurement.
    times, values = record.curve if record.fingerprints else ([], [])
    curve = [[*times, record.evaluations], [*values, value]] if record.feasible else record.curve
    return replace(record, value=value, evaluations_to_target=record.evaluations if succeeded else None, curve=curve)


def judged_by_hypervolume(records: Sequence[Record]) -> list[Record]:
    """A front's value is the volume that it dominates, from one reference point for all the runs of the problem."""
    fronts = [record.front for record in records if record.front is not None]
    if not fronts:
        return list(records)
    scores = np.ma.masked_invalid(np.concatenate(fronts))
    worst, extent = scores.min(axis=0).filled(0), scores.ptp(axis=0).filled(0)
    reference = worst - np.where(extent > 0, REFERENCE_MARGIN * extent, 1)
    hypervolume = optional_module("moocore").hypervolume

    def judged(record: Record) -> Record:
        if record.front is None:
            return record
        front = record.front[np.isfinite(record.front).all(axis=1)]
        volume = float(hypervolume(front, ref=reference, maximise=True)) if len(front) else 0.0
        return replace(record, value=volume, curve=[[], []])

    return [judged(record) for record in records]
