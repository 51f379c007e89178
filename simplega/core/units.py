"""Common units for violations and the objective, which the constraint methods learn from the first population."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from .kernels import Array


@dataclass
class Units:
    """The problem's own scales, as first seen, so that no method depends on whether it is in pascals or metres."""

    violation_units: Array = field(default_factory=lambda: np.empty(0))
    objective_spread: float = 0.0

    def common(self, violations: Array) -> Array:
        """Violations as multiples of each constraint's typical one: the median, when it is first seen broken."""
        if len(self.violation_units) != violations.shape[1]:
            self.violation_units = np.zeros(violations.shape[1])
        if self.violation_units.all():
            return violations / self.violation_units
        for column in np.flatnonzero((self.violation_units == 0) & violations.any(axis=0)):
            broken = violations[:, column][(violations[:, column] > 0) & (violations[:, column] < np.inf)]
            self.violation_units[column] = np.median(broken) if len(broken) else 0
        return violations / np.where(self.violation_units, self.violation_units, 1)

    def spread(self, merit: Array) -> float:
        """The range of the first population's objective."""
        if not self.objective_spread:
            finite = merit[np.isfinite(merit)]
            self.objective_spread = float(np.ptp(finite) or 1.0) if len(finite) else 1.0
        return self.objective_spread


UnitsT = TypeVar("UnitsT", bound=Units)
