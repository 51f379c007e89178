"""One problem's runs: who leads, and whether that could be luck."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..problems.problem import Problem
from ..running.constraints import as_constraints, constraint_names
from ..strategies.objectives import SIGNS, Pareto
from ..tables.table import cell_text
from . import statistics
from .leads import Lead, listed
from .records import Record

CRASHED, INFEASIBLE = "crashed", "not feasible"


class Contest:
    def __init__(self, problem: Problem, group: Mapping[str, Sequence[Record]]) -> None:
        self.problem, self.group = problem, group
        self.records = [record for records in group.values() for record in records]
        self.crashed = [record for record in self.records if record.error]
        #: For each configuration, how many runs have no answer, and why.
        self.failed = {
            name: Counter(CRASHED if record.error else INFEASIBLE for record in records if not record.feasible)
            for name, records in group.items()
        }
        self.budget = max(1, *(record.evaluations for record in self.records))
        self.sign = SIGNS[problem.direction]
        self.has_fronts = isinstance(problem.objective, Pareto)
        self.quantity = "hypervolume" if self.has_fronts else "value"
        self.standings = dict(zip(group, statistics.standings(list(group.values()), self.sign)))
        #: Larger is better: the median score; and where that is not feasible, the median violation.
        self.medians = {name: statistics.median_run(records, self.sign) for name, records in group.items()}
        #: The configurations, best first. Those of the same merit go by speed.
        self.order = sorted(group, key=lambda name: (self._merit(name), -self._costs(name).sum()), reverse=True)

    @property
    def is_mostly_infeasible(self) -> bool:
        """Whether constraints leave every configuration without a median value."""
        return bool(self.problem.constraints) and self.medians[self.order[0]][0] == -math.inf

    def _merit(self, name: str) -> tuple[Any, ...]:
        return self.medians[name], self.standings[name].mean()

    def _costs(self, name: str) -> Array:
        return np.array([record.evaluations_to_target or math.inf for record in self.group[name]])

    @cached_property
    def lead(self) -> Lead:
        return Lead.among_runs({name: self._merit(name) for name in self.order}, self.standings)

    @cached_property
    def identical(self) -> list[str]:
        """In words, each set of configurations whose runs went just the same way."""
        alike: dict[tuple[int, ...], list[str]] = {}
        for name, records in self.group.items():
            if self.failed[name][CRASHED] < len(records):
                alike.setdefault(tuple(record.course() for record in records), []).append(name)
        return [listed(names, most=len(names)) for names in alike.values() if names[1:]]

    @cached_property
    def constraint_names(self) -> Sequence[str]:
        """One for each number that the constraints return. Before format 5, journals kept only the numbers."""
        fullest = max(self.records, key=lambda record: (len(record.constraints or ()), bool(record.constraint_names)))
        stated, count = constraint_names(as_constraints(self.problem.constraints)), len(fullest.constraints or ())
        numbered = [f"{'constraints' if stated[1:] else stated[0]}[{place}]" for place in range(count)]
        return fullest.constraint_names or (stated if len(stated) == count else numbered)

    def answers(self, name: str) -> list[float]:
        """The values of the feasible runs, from the worst to the best."""
        return sorted((record.value for record in self.group[name] if record.feasible), reverse=self.sign < 0)

    def failures(self, name: str) -> str:
        return ", ".join(f"{count} {why}" for why, count in sorted(self.failed[name].items(), reverse=True))

    def counts(self, name: str) -> dict[str, Any]:
        """Cells for a table."""
        cells = {"runs": len(self.group[name])}
        return cells | ({"crashed": self.failed[name][CRASHED]} if self.crashed else {})

    def median(self, name: str) -> float | str:
        if (score := self.medians[name][0]) > -math.inf:
            return self.sign * score
        return "crashed" if self.failed[name][CRASHED] >= max(self.failed[name][INFEASIBLE], 1) else "infeasible"

    def row(self, name: str) -> dict[str, Any]:
        """A cell that does not apply to this problem is left out."""
        records = self.group[name]
        spread = statistics.quartiles(self.sign * statistics.scores(records, self.sign)).tolist()
        low, _, high = (each if math.isfinite(each) else None for each in spread)
        cells = {"configuration": name, "verdict": self.lead.verdict(name), **self.counts(name)}
        cells |= {"median": self.median(name), "Q1": low, "Q3": high}
        if self.problem.constraints:
            cells["feasible"] = statistics.rate_with_interval(sum(record.feasible for record in records), len(records))
        if any(INFEASIBLE in own for own in self.failed.values()):
            violation = -self.medians[name][1]
            cells["violation"] = float(f"{violation + 0.0:.3g}") if violation < math.inf else None
        return cells | (self._successes(records) if self.problem.optimum is not None else {})

    @staticmethod
    def _successes(records: Sequence[Record]) -> dict[str, Any]:
        costs = [record.evaluations_to_target for record in records if record.evaluations_to_target]
        spent = sum(record.evaluations_to_target or record.evaluations for record in records)
        return {
            "success": statistics.rate_with_interval(len(costs), len(records)),
            "to target": round(np.median(costs)) if costs else math.nan,
            "missed": len(records) - len(costs),
            "expected cost": round(spent / len(costs)) if costs else math.inf,
        }

    def finding(self) -> str:
        if len(crashed := self.crashed) == len(self.records):
            return f"Every run crashed, so there is nothing to compare. The first error: {crashed[0].error:.300}"
        direction = f"{'Larger' if self.sign > 0 else 'Smaller'} is better."
        sentences = [direction, self.lead.in_words(self._best_median()), self._speed()]
        sentences += [
            f"{names} made identical runs, seed for seed: how they differ had no effect." for names in self.identical
        ]
        if crashed:
            sentences.append(f"{len(crashed):,} of {len(self.records):,} runs crashed, and rank last.")
        return " ".join(filter(None, sentences))

    def _best_median(self) -> str:
        score, violation = self.medians[self.order[0]]
        if score > -math.inf:
            return f"a median {self.quantity} of {cell_text(self.sign * score)}"
        if violation > -math.inf:
            return f"a median violation of {-violation:.3g}; no configuration is feasible in most runs"
        return "most runs crashed or undefined, as in every configuration"

    def _speed(self) -> str:
        """Final values cannot tell apart those that always succeed."""
        costs = {name: own for name in self.group if np.isfinite(own := self._costs(name)).all()}
        if len(costs) < 2:
            return ""
        medians = {name: np.median(costs[name]) for name in sorted(costs, key=lambda name: np.median(costs[name]))}
        lead = Lead.among_runs(medians, {name: -own for name, own in costs.items()})
        words = lead.in_words(f"a median of {medians[lead.leader]:,.0f} evaluations")
        return f"{len(costs)} configurations reach the target in every run. In speed, {words}"
