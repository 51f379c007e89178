"""The constraints and the bounds of an answer, side by side."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.kernels import Array
from ..result import Result
from ..saving.same_problem import CANCELLATION
from ..tightness import slack_of
from .explanation import Limit
from .probing import Probe


class Limited(NamedTuple):
    """An entry for each number that the constraints return, and then for each variable that has bounds."""

    value: Array
    #: With any tolerance; but for an equality, both are the value that is wanted.
    lower: Array
    upper: Array
    violation: Array
    #: How near to a limit counts as on it. It is 0 until the slopes are known, and for what no real moves.
    reach: Array

    @classmethod
    def of(cls, probe: Probe, result: Result) -> Limited:
        """The values are the run's own. Under noise they are means."""
        judge = probe.judge
        entries: list[tuple[float, ...]] = []
        for each, count in zip(judge.constraints, judge.columns):
            tolerance = np.where(each.equalities(), 0, each.stated()[-1])
            entries += zip(*(np.resize(side, count) for side in each.limits(tolerance)))
        named = zip(judge.limits.names, entries)
        rows = [(result.constraints[name], *ends, result.violations[name], 0) for name, ends in named]
        rows += [(each.value, each.gene.low, each.gene.high, 0, 0) for each in probe.numbers]
        return cls(*np.array(rows, dtype=float).reshape(-1, len(cls._fields)).T)

    @property
    def slack(self) -> Array:
        return slack_of(self.value, self.lower, self.upper)

    @np.errstate(invalid="ignore")
    def sides(self) -> tuple[Array, Array]:
        """Whether each is within `reach` of its lower limit, and of its upper. An equality is always at both."""
        reach = self.reach + CANCELLATION * np.abs(np.where(np.isfinite(self.value), self.value, 0))
        is_equality = self.lower == self.upper
        return is_equality | (self.value - self.lower <= reach), is_equality | (self.upper - self.value <= reach)

    @np.errstate(invalid="ignore")
    def with_prices(self, prices: Array) -> list[Limit]:
        value, lower, upper, violation, _ = self
        is_upper = (upper - value <= value - lower) | (lower == -np.inf)
        columns = [
            value,
            np.where(lower == upper, "=", np.where(is_upper, "<=", ">=")),
            np.where(is_upper, upper, lower),
            np.where(violation > 0, -violation, np.where(np.logical_or(*self.sides()), 0, self.slack)),
            np.where(np.isnan(prices), np.array(None), prices),
        ]
        return [*map(Limit, *(each.tolist() for each in columns))]
