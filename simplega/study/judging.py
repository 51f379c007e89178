"""What a run is worth, where that is not simply the value which it reported."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.space import Space
from ..problems.problem import Problem
from ..support.optional import optional_module
from .journal import genome_of
from .records import NO_STEPS, Record

#: The hypervolume's reference point lies this share of the fronts' extent beyond their worst, so their ends count.
REFERENCE_MARGIN = 0.1


def judged_under_noise(record: Record, problem: Problem, space: Space, sign: float, target: float | None) -> Record:
    """By the true value of its answer where that is known. It succeeded only if its answer did."""
    if record.error:
        return record
    value = record.value
    if problem.true_objective:
        value = problem.true_value(space, genome_of(record, space))
    succeeded = target is not None and record.feasible and sign * value >= sign * target
    # A curve of format 1 followed the luckiest measurement.
    steps = record.curve if record.fingerprints else NO_STEPS
    curve = np.column_stack([steps, [record.evaluations, value]]) if record.feasible else record.curve
    last = int(record.generations[0, -1]) if succeeded and record.generations is not None else None
    spent = record.evaluations if succeeded else None
    return replace(record, value=value, evaluations_to_target=spent, generation_to_target=last, curve=curve)


def judged_by_hypervolume(records: Sequence[Record], whole: Sequence[Record]) -> list[Record]:
    """A front's value is the volume that it dominates, from one reference point for the problem's `whole` runs."""
    fronts = [record.front for record in whole if record.front is not None]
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
        return replace(record, value=volume, curve=NO_STEPS)

    return [judged(record) for record in records]
