"""The runs of a study, and the tables and figures made from them."""

from __future__ import annotations

import copy
import html
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ..core.checks import check_name, check_number
from ..plots.style import axes_or_new, find_fonts
from ..problems.problem import Problem
from ..strategies.objectives import Pareto
from ..support.files import write_text
from ..support.optional import optional_module
from ..tables.table import Table
from . import across, figures
from .configurations import Configuration
from .judging import judged_by_hypervolume
from .lab_report import LabReport, draw_generations, lab_table
from .meter import milestones, round_numbers
from .records import Record
from .summaries import Contest

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SelfT = TypeVar("SelfT", bound="Results")
COLUMNS = (
    "value", "feasible", "violation", "evaluations", "evaluations_to_target", "generation_to_target", "seconds",
    "stop_reason", "chromosome", "error",
)  # fmt: skip
EARLIER_DEFAULT = "an earlier release's default"
ACROSS_PROBLEMS = ("critical_difference", "targets")
SUMMARY_NOTE = (
    "Each problem's configurations go from the best median down, and a verdict compares one with the leader. "
    "Infeasible runs rank below feasible ones, by their violation, and crashed runs last. Rates have 95% intervals. "
    "'To target' is the median evaluations of the runs that succeeded; "
    "'expected cost' is all evaluations spent, the missed runs' too, per success."
)
TESTS_NOTE = (
    "Mann-Whitney tests of the final values, at a level of 0.05, with Holm's correction within each problem. "
    "A is the chance that a run of the first beats a run of the second."
)
LEADER_NOTE = " The leader is chosen by looking, so a corrected p is never below Kruskal and Wallis's for the problem."


class Results:
    def __init__(
        self,
        records: Sequence[Record],
        problems: Sequence[Problem],
        configurations: Mapping[str, Configuration],
        algorithms: Mapping[tuple[str, str], str],
        settings: Mapping[str, Any],
    ) -> None:
        self.problems = {problem.name: problem for problem in problems}
        self.configurations = configurations
        self.algorithms = algorithms
        self.settings = settings
        self._hold(records)
        #: Of the whole runs, by which their fronts are measured at any budget.
        self._whole_records = records

    def _hold(self, records: Sequence[Record]) -> None:
        self.records = records
        #: The records by problem, then by configuration.
        self.groups: dict[str, dict[str, list[Record]]] = {name: {} for name in self.problems}
        for record in records:
            self.groups[record.problem].setdefault(record.configuration, []).append(record)
        self.contests = {name: Contest(self.problems[name], group) for name, group in self.groups.items()}

    def at(self: SelfT, budget: float) -> SelfT:
        """The same study, as it stood when each run had made this many evaluations."""
        check_number("A budget", budget, 1)
        budget = int(budget)
        if unknown := next((record for record in self.records if not record.can_tell(budget)), None):
            kept = (
                "two significant digits" if unknown.front is None else "1, 2 or 5 times a power of ten, if it had room"
            )
            raise ValueError(f"For {unknown.problem}, the study has kept only budgets of {kept}. Choose one of those.")
        records = []
        for name, contest in self.contests.items():
            own = [record.at(budget) for record in contest.records]
            whole = [record for record in self._whole_records if record.problem == name]
            records += judged_by_hypervolume(own, whole) if isinstance(contest.problem.objective, Pareto) else own
        earlier = copy.copy(self)
        earlier.settings = {**self.settings, "as it stood after": budget}
        earlier._hold(records)
        return earlier

    def __repr__(self) -> str:
        findings = "\n".join(f"{name}: {finding}" for name, finding in self.findings().items())
        return "\n\n".join([findings, *map(repr, self.tables())])

    def _repr_html_(self) -> str:
        findings = (f"<p><b>{html.escape(name)}.</b> {html.escape(text)}</p>" for name, text in self.findings().items())
        return "".join([*findings, *(table.to_html() for table in self.tables())])

    @property
    def can_rank(self) -> bool:
        return len(self.problems) > 1 and len(self.configurations) > 1

    def findings(self) -> dict[str, str]:
        """In words, for each problem: who leads, and whether that could be luck."""
        findings = {name: contest.finding() for name, contest in self.contests.items()}
        if self.can_rank:
            findings["Over all problems"] = across.ranking([*self.contests.values()]).in_words()
        if late := sum(record.exactness == "late" and not record.error for record in self.records):
            findings["Earlier runs"] = (
                f"{late:,} runs come from an earlier release. Their final values are exact, but their curves and "
                "evaluations to target may be late, and their algorithms may be known by name alone. For exact ones, "
                "use a new folder."
            )
        if earlier := sorted({name for (_, name), each in self.algorithms.items() if each == EARLIER_DEFAULT}):
            findings["Earlier default"] = (
                f"The runs of {', '.join(earlier)} are not today's default. Use a new folder for that."
            )
        return findings

    def tables(self) -> list[Table]:
        tables = [self.summary(), self.tests(), *([self.ranks()] if self.can_rank else []), self.errors()]
        return [table for table in tables if table.rows]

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

    def summary(self) -> Table:
        rows = [
            {"problem": problem, **contest.row(name)}
            for problem, contest in self.contests.items()
            for name in contest.order
        ]
        note = SUMMARY_NOTE
        if fronts := [name for name, problem in self.problems.items() if isinstance(problem.objective, Pareto)]:
            note += f" For {', '.join(fronts)}, a run's value is the hypervolume of its Pareto front; larger is better."
        return Table.of_rows("Summary", rows, note, bold=[row["verdict"] == "leads" for row in rows])

    def tests(self, all_pairs: bool = False) -> Table:
        """On each problem, the leader against each of the others; or else every pair."""
        rows = [
            [problem, test.first, test.second, float(f"{test.p:.3g}"), float(f"{test.corrected:.3g}"),
             round(test.effect, 3), test.better or ("too few seeds" if contest.has_too_few_seeds else "not shown")]
            for problem, contest in self.contests.items()
            for test in (contest.all_pairs() if all_pairs else contest.against_leader)
        ]  # fmt: skip
        title, note = (
            ("Pairwise tests", TESTS_NOTE) if all_pairs else ("The leader against the rest", TESTS_NOTE + LEADER_NOTE)
        )
        return Table(title, ["problem", "first", "second", "p", "corrected p", "A", "better"], rows, note)

    def errors(self) -> Table:
        rows = [[*record.key, record.error] for record in self.records if record.error]
        return Table("Runs that crashed", ["problem", "configuration", "seed", "error"], rows)

    @property
    def largest_budget(self) -> int:
        return max(map(figures.budget_of, self.contests.values()))

    def usual_budgets(self) -> list[int]:
        """A few round ones, and the whole."""
        known = [
            each for each in milestones(self.largest_budget) if all(record.can_tell(each) for record in self.records)
        ]
        return [*known[::-2][:2][::-1], self.largest_budget]

    def budgets(self, budgets: Sequence[int] | None = None) -> Table:
        """The medians at several budgets, all from the same runs."""
        earlier = {f"{budget:,.0f}": self.at(budget)._medians() for budget in budgets or self.usual_budgets()}
        rows = [
            {"problem": problem, "configuration": name} | {head: each[problem, name] for head, each in earlier.items()}
            for problem, contest in self.contests.items()
            for name in contest.order
        ]
        return Table.of_rows("Median value after so many evaluations", rows)

    def _medians(self) -> dict[tuple[str, str], float | str]:
        return {(problem, name): each.median(name) for problem, each in self.contests.items() for name in each.group}

    def ranks(self, budgets: Sequence[int] | None = None) -> Table:
        """Each configuration's mean rank over the problems: at the end, or at each of these budgets."""
        studies = {f"{budget:,.0f}": self.at(budget) for budget in budgets} if budgets else {"mean rank": self}
        rankings = {head: across.ranking([*study.contests.values()]) for head, study in studies.items()}
        last = [*rankings.values()][-1]
        rows = [
            {"configuration": name} | {head: round(each.mean_ranks[name], 3) for head, each in rankings.items()}
            for name in last.mean_ranks
        ]
        p_values = ", ".join(f"{each.p:.3g}" for each in rankings.values())
        note = (
            f"On each problem the best median has rank 1. Friedman's test: p = {p_values}. "
            f"Nemenyi's critical difference at 0.05: {last.critical_difference:.3f}."
        )
        return Table.of_rows("Mean ranks over the problems", rows, note, bold=[True])

    def _shares(self, evaluations: Any, precisions: Sequence[float] | None) -> dict[str, Any]:
        return across.shares_of_targets(
            [*self.contests.values()], np.array(evaluations), self.settings["tolerance"], precisions
        )

    def targets(self, budgets: Sequence[int] | None = None, precisions: Sequence[float] | None = None) -> Table:
        """The share of targets reached at several budgets. `precisions` are the targets' distances from the optimum."""
        budgets = budgets or self.usual_budgets()
        for budget in budgets:
            self.at(budget)
        shares = sorted(self._shares(budgets, precisions).items(), key=lambda item: -item[1][-1])
        rows = [[name, *own.round(3).tolist()] for name, own in shares]
        note = "" if precisions is not None else (
            f"Each problem has {across.TARGETS} targets, evenly spaced in the logarithm of their distance from the "
            "optimum or the best found: from that of a typical first feasible solution down to the tolerance."
        )  # fmt: skip
        return Table("Share of targets reached", ["configuration", *(f"{each:,.0f}" for each in budgets)], rows, note)

    def _contest(self, problem: str | None) -> Contest:
        check_name("problem", problem := next(iter(self.problems)) if problem is None else problem, self.problems)
        return self.contests[problem]

    def lab_report(self, problem: str | None = None) -> LabReport:
        """Best, mean and worst by generation, averaged over the runs; and the table that goes with that figure."""
        from matplotlib import pyplot

        contest = self._contest(problem)
        return LabReport(draw_generations(contest, pyplot.figure(layout="constrained")), lab_table(contest))

    def plot(
        self,
        kind: str = "convergence",
        problem: str | None = None,
        axes: Axes | None = None,
        precisions: Sequence[float] | None = None,
    ) -> Axes:
        """For one problem, by default the first: "convergence", "box", "run_length" or "heat_map".

        Over all problems: "critical_difference" or "targets".
        """
        contest = self._contest(problem)
        check_name("figure", kind, ["convergence", "box", "run_length", "heat_map", *ACROSS_PROBLEMS])
        if kind not in (*ACROSS_PROBLEMS, *self.figures(contest.problem.name)):
            raise ValueError(f"{contest.problem.name} has nothing to show in a {kind} plot. {contest.finding()}")
        axes = axes_or_new(axes, (8, figures.height_for([*self.configurations])))
        if kind == "critical_difference":
            figures.critical_difference(across.ranking([*self.contests.values()]), axes)
        elif kind == "targets":
            figures.targets(
                evaluations := round_numbers(self.largest_budget), self._shares(evaluations, precisions), axes
            )
        else:
            settings = [self.configurations] if kind == "heat_map" else []
            getattr(figures, kind)(contest, *settings, axes)
            axes.set_title(figures.label(contest.problem.name, 50))
        find_fonts(axes)
        return axes

    def figures(self, problem: str) -> list[str]:
        """The kinds that can be drawn for one problem. A front has no convergence of one value."""
        contest = self.contests[problem]
        has_values = any(record.feasible for record in contest.records)
        possible = {
            "convergence": has_values and not isinstance(contest.problem.objective, Pareto),
            "box": has_values,
            "run_length": has_values and contest.problem.optimum is not None,
            "heat_map": has_values and any(each.parameters for each in self.configurations.values()),
        }
        return [kind for kind in possible if possible[kind]]
