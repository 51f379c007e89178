"""From what the functions returned to a population: the objectives side by side, and how far each limit is broken."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..core.population import Limits, Population, absent, join
from .calling.caller import Caller, Returned
from .calling.returns import EXACT_IN_FLOATS, Unusable, as_typed
from .constraints import Constraint, constraint_names

ABSENT = absent()


class Judge:
    """It learns how many numbers each function returns. Until one has been defined, a single NaN stands for them."""

    def __init__(self, caller: Caller, constraints: Sequence[Constraint], tolerances: Sequence[Array] = ()) -> None:
        self.space, self.constraints = caller.space, constraints
        self.objectives = len(caller.functions) - len(constraints)
        self.has_several = caller.functions[0].role == "objectives"
        #: The count of objectives, and of each constraint's numbers; 0 while unknown.
        self.objective_width = 0
        self.set_limits([0] * len(constraints), tolerances or [each.loosest_tolerance() for each in constraints])

    def set_limits(self, widths: Sequence[int], tolerances: Sequence[Array | float]) -> None:
        names: list[str] = []
        owners: list[str] = []
        ranges = [np.empty((3, 0), dtype=object)]
        pairs = zip(self.constraints, constraint_names(self.constraints))
        for (constraint, name), width, tolerance in zip(pairs, widths, tolerances, strict=True):
            stated = [np.ravel(np.array(each, dtype=object)) for each in (*constraint.stated()[:2], tolerance)]
            count = max(map(len, stated))
            if width and count not in (1, width):
                raise Unusable(f"{name} returns {width} number(s) but has {count} limits.")
            count = width or count
            names += [name] if count == 1 else [f"{name}[{column}]" for column in range(count)]
            owners += [name] * count
            ranges.append(np.array([np.broadcast_to(each, count) for each in stated]))
        self.widths, self.tolerances = list(widths), tolerances
        #: How many columns each constraint has.
        self.columns = [each.shape[1] for each in ranges[1:]]
        lower, upper, slack = _typed(np.hstack(ranges))
        self.exact_limits = lower - slack, upper + slack
        self.limits = Limits(names, owners, *(side.astype(float) for side in self.exact_limits))
        ends = np.abs([self.limits.lower, self.limits.upper])
        self.needs_exactness = bool(((ends >= EXACT_IN_FLOATS) & (ends < np.inf)).any())

    def __call__(self, genomes: Array, returned: Returned, numbers: Array) -> Population:
        columns = returned.columns
        objective = self._side_by_side(columns[: self.objectives]) if self.has_several else columns[0]
        if not self.constraints:
            return Population(self.space, genomes, objective, ABSENT, ABSENT, numbers)
        blocks = [block.reshape(len(block), -1) for block in columns[self.objectives :]]
        if [block.shape[1] for block in blocks] != self.widths:
            if (widths := [*map(_width, blocks, self.widths)]) != self.widths:
                self.set_limits(widths, self.tolerances)
            blocks = [np.broadcast_to(block, (len(block), count)) for block, count in zip(blocks, self.columns)]
        values = np.concatenate(blocks, axis=1)
        return Population(self.space, genomes, objective, self.violations(values), values, numbers, self.limits)

    def _side_by_side(self, columns: list[Array]) -> Array:
        matrix = np.column_stack(columns)
        self.objective_width = _width(matrix, self.objective_width)
        if matrix.shape[1] < self.objective_width:
            return np.full((len(matrix), self.objective_width), np.nan)
        return matrix if matrix.dtype == object else matrix.astype(float)

    def violations(self, values: Array) -> Array:
        """The distance from each value to its allowed range; infinite for NaN."""
        with np.errstate(invalid="ignore", over="ignore"):
            if self.needs_exactness or values.dtype == object:
                return _exact_violations(_typed(values.astype(object)), *self.exact_limits).astype(float)
            excess = np.fmax(self.limits.lower - values, values - self.limits.upper)
        return np.fmin(np.maximum(excess, 0), np.inf)


def _width(block: Array, known: int) -> int:
    if block.shape[1] == known or (block.shape[1] <= max(known, 1) and (block != block).any(axis=1).all()):
        return known
    if known > block.shape[1] or (known and (block == block).all()):
        raise Unusable("The objective and each constraint must return the same count of numbers every time.")
    return block.shape[1]


def _exact_violation(value: float, lower: float, upper: float) -> float:
    if lower <= value <= upper:
        return 0
    return lower - value if value < lower else value - upper if value > upper else math.inf


_exact_violations = np.frompyfunc(_exact_violation, 3, 1)
_typed = np.frompyfunc(as_typed, 1, 1)


def measured_apart(caller: Caller, judge: Judge, genomes: Array) -> Population:
    """An evaluation that belongs to no run, and has no number."""
    pieces = []
    for start, returned in caller.in_turn(genomes):
        if returned.error:
            raise returned.error
        pieces.append(judge(genomes[start : start + returned.size], returned, np.zeros(returned.size, dtype=int)))
    return join(pieces)


def screened(caller: Caller, judge: Judge, genomes: Array) -> tuple[Population, Array]:
    """What the cheap constraints alone say of these genomes, and who breaks one."""
    is_cheap = [constraint.cheap for constraint in judge.constraints]
    measured = measured_apart(caller.only(is_cheap), judge, genomes)
    is_broken: Any = measured.violations[:, np.repeat(is_cheap, judge.columns)].any(axis=1)
    return measured, is_broken
