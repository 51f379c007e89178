"""The runs of a study, and the tables and figures made from them."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.checks import check_name
from ..problems.problem import Problem
from ..strategies.objectives import SIGNS, Pareto
from ..support.files import write_text
from ..support.optional import optional_module
from ..tables.table import Table
from . import figures, statistics
from .configurations import Configuration
from .runs import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = (
    "value",
    "feasible",
    "violation",
    "evaluations",
    "evaluations_to_target",
    "seconds",
    "stop_reason",
    "chromosome",
    "error",
)


class Results:
    def __init__(
        self,
        records: Sequence[Record],
        problems: Sequence[Problem],
        configurations: Mapping[str, Configuration],
        algorithms: Mapping[tuple[str, str], str],
        settings: Mapping[str, Any],
    ) -> None:
        self.records, self.configurations, self.algorithms, self.settings = (
            records,
            configurations,
            algorithms,
            settings,
        )
        self.problems = {problem.name: problem for problem in problems}
        #: The records by problem, then by configuration.
        self.groups: dict[str, dict[str, list[Record]]] = {name: {} for name in self.problems}
        for record in records:
            self.groups[record.problem].setdefault(record.configuration, []).append(record)

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.tables()))

    def _repr_html_(self) -> str:
        return "".join(table.to_html() for table in self.tables())

    def tables(self) -> list[Table]:
        return [table for table in (self.summary(), self.tests(), self.errors()) if table.rows]

    def runs(self) -> Table:
        """The tidy table: a row for each run."""
        parameters = list({name: None for each in self.configurations.values() for name in each.parameters})
        rows = [
            [
                *record.key,
                *map(self.configurations[record.configuration].parameters.get, parameters),
                *(getattr(record, name) for name in COLUMNS),
            ]
            for record in self.records
        ]
        return Table("Runs", ["problem", "configuration", "seed", *parameters, *COLUMNS], rows)

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        write_text(path, self.runs().to_csv())

    def to_pandas(self) -> Any:
        table = self.runs()
        return optional_module("pandas").DataFrame(table.rows, columns=table.header)

    def _sign(self, problem: str) -> float:
        return SIGNS[self.problems[problem].direction]

    def summary(self) -> Table:
        header = [
            "problem",
            "configuration",
            "runs",
            "median",
            "Q1",
            "Q3",
            "feasible",
            "success",
            "to target",
            "missed",
            "expected cost",
        ]
        rows = [
            [problem, name, len(records), *self._spread(problem, records), *self._rates(problem, records)]
            for problem, group in self.groups.items()
            for name, records in group.items()
        ]
        note = (
            "Infeasible and crashed runs rank worst. Rates have 95% intervals. "
            "'To target' is the median evaluations of "
            "the runs that succeeded; 'expected cost' is all evaluations spent, the missed runs' too, per success."
        )
        if fronts := [name for name, problem in self.problems.items() if isinstance(problem.objective, Pareto)]:
            note += f" For {', '.join(fronts)}, a run's value is the hypervolume of its Pareto front; larger is better."
        return Table("Summary", header, rows, note)

    def _spread(self, problem: str, records: list[Record]) -> list[float]:
        sign = self._sign(problem)
        low, median, high = statistics.quartiles(sign * statistics.scores(records, sign)).tolist()
        return [median, low, high]

    def _rates(self, problem: str, records: list[Record]) -> list[Any]:
        feasible = statistics.rate_with_interval(sum(record.feasible for record in records), len(records))
        if self.problems[problem].optimum is None:
            return [feasible, None, None, None, None]
        costs = [record.evaluations_to_target for record in records if record.evaluations_to_target]
        spent = sum(record.evaluations_to_target or record.evaluations for record in records)
        median, expected = (round(np.median(costs)), round(spent / len(costs))) if costs else (math.nan, math.inf)
        return [
            feasible,
            statistics.rate_with_interval(len(costs), len(records)),
            median,
            len(records) - len(costs),
            expected,
        ]

    def tests(self) -> Table:
        """Every pair of configurations on every problem."""
        pairs, outcomes = [], []
        for problem, group in self.groups.items():
            scores = dict(zip(group, statistics.standings(list(group.values()), self._sign(problem))))
            for first, second in itertools.combinations(group, 2):
                pairs.append((problem, first, second))
                outcomes.append(statistics.rank_test(scores[first], scores[second]))
        rows = [
            [
                *pair,
                float(f"{p:.3g}"),
                float(f"{holm:.3g}"),
                round(effect, 3),
                pair[1 + (effect < 0.5)] if holm < 0.05 else "not shown",
            ]
            for pair, (p, effect), holm in zip(pairs, outcomes, statistics.holm([p for p, _ in outcomes]).tolist())
        ]
        note = (
            "Mann-Whitney tests of the final values, with Holm's correction over the whole table and a level of 0.05. "
            "A is the chance that a run of the first beats a run of the second."
        )
        return Table("Pairwise tests", ["problem", "first", "second", "p", "corrected p", "A", "better"], rows, note)

    def errors(self) -> Table:
        return Table(
            "Runs that crashed",
            ["problem", "configuration", "seed", "error"],
            [[*r.key, r.error] for r in self.records if r.error],
        )

    def plot(self, kind: str = "convergence", problem: str | None = None, axes: Axes | None = None) -> Axes:
        """Draw "convergence", "box", "run_length" or "heat_map" for one problem, by default the first."""
        problem = next(iter(self.problems)) if problem is None else problem
        check_name("problem", problem, self.problems)
        check_name(f"figure for {problem}", kind, self.figures(problem))
        return figures.draw(kind, self.groups[problem], self.problems[problem], self.configurations, axes)

    def figures(self, problem: str) -> list[str]:
        """The kinds that can be drawn. A front is judged only at the end, so it has no convergence."""
        possible = {
            "convergence": not isinstance(self.problems[problem].objective, Pareto),
            "box": True,
            "run_length": self.problems[problem].optimum is not None,
            "heat_map": any(configuration.parameters for configuration in self.configurations.values()),
        }
        return [kind for kind in possible if possible[kind]]
