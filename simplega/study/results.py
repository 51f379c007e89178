"""The runs of a study, and the tables made from them."""

from __future__ import annotations

import copy
import html
import itertools
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from ..core.checks import check_name, check_number, check_whole
from ..support.files import write_text
from ..support.optional import optional_module
from ..tables.table import Table
from . import across, paper
from .answers import variables_of
from .configurations import Configuration
from .judging import judged_by_hypervolume
from .leads import pairwise
from .meter import milestones
from .plans import Plan
from .records import Record
from .summaries import Contest

SelfT = TypeVar("SelfT", bound="Results")
COLUMNS = (
    "value", "feasible", "violation", "evaluations", "evaluations_to_target", "generation_to_target", "seconds",
    "stop_reason", "chromosome", "error",
)  # fmt: skip
#: A float has no more significant digits.
MOST_DIGITS = 17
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
        records: Mapping[tuple[str, str, int], Record],
        plans: Sequence[Plan],
        configurations: Mapping[str, Configuration],
        settings: Mapping[str, Any],
    ) -> None:
        self.problems = {plan.problem.name: plan.as_judged() for plan in plans}
        self.configurations, self.settings = configurations, settings
        self.plans = {plan.problem.name: plan for plan in plans}
        judged = []
        for plan in plans:
            keys = itertools.product([plan.problem.name], configurations, settings["seeds"])
            judged += plan.judged([records[key] for key in keys])
        self._hold(judged)
        #: Of the whole runs, by which their fronts are measured at any budget.
        self._whole = self.contests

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
            records += judged_by_hypervolume(own, self._whole[name].records) if contest.has_fronts else own
        earlier = copy.copy(self)
        earlier.settings = {**self.settings, "as it stood after": budget}
        earlier._hold(records)
        return earlier

    def __repr__(self) -> str:
        findings = "\n".join(f"{name}: {finding}" for name, finding in self.findings().items())
        return "\n\n".join([findings, *map(repr, self.tables())])

    def _repr_html_(self) -> str:
        return self._findings_as_html() + "".join(table.to_html() for table in self.tables())

    def _findings_as_html(self) -> str:
        items = (
            f"<li><strong>{html.escape(name)}.</strong> {html.escape(text)}</li>"
            for name, text in self.findings().items()
        )
        return f"<ul>{''.join(items)}</ul>"

    @property
    def can_rank(self) -> bool:
        return len(self.problems) > 1 and len(self.configurations) > 1

    def _ranking(self) -> across.Ranking:
        return across.ranking([*self.contests.values()])

    def findings(self) -> dict[str, str]:
        """In words, for each problem: who leads, and whether that could be luck."""
        findings = {name: contest.finding() for name, contest in self.contests.items()}
        if self.can_rank:
            findings["Over all problems"] = self._ranking().in_words()
        if late := sum(record.exactness == "late" and not record.error for record in self.records):
            findings["Earlier runs"] = (
                f"{late:,} runs come from an earlier release. Their final values are exact, but their curves and "
                "evaluations to target may be late, they kept no generations and no violation but the last, and their "
                "algorithms may be known by name alone. For the rest, use a new folder."
            )
        if earlier := sorted({name for plan in self.plans.values() for name in plan.earlier_defaults}):
            findings["Earlier default"] = (
                f"The runs of {', '.join(earlier)} are not today's default. Use a new folder for that."
            )
        return findings

    def tables(self) -> list[Table]:
        tables = [self.summary(), self.tests(), *([self.ranks()] if self.can_rank else []), self.errors()]
        return [table for table in tables if table.rows]

    def runs(self, answers: bool = False) -> Table:
        """The tidy table: a row for each run. With `answers`, a column for each variable and each constraint too."""
        parameters = list({name: None for each in self.configurations.values() for name in each.parameters})
        header = ["problem", "configuration", "seed", *parameters, *COLUMNS]
        rows = [
            [
                *record.key,
                *map(self.configurations[record.configuration].parameters.get, parameters),
                *(getattr(record, name) for name in COLUMNS),
            ]
            for record in self.records
        ]
        for kind, read in {"variable": self._variables, "constraint": self._constraints}.items() if answers else ():
            cells = [*map(read, self.records)]
            names, taken = dict.fromkeys(itertools.chain(*cells)), set(header)
            header += [f"{name} ({kind})" if name in taken else name for name in names]
            for row, own in zip(rows, cells):
                row += map(own.get, names)
        return Table("Runs", header, rows)

    def _variables(self, record: Record) -> dict[str, Any]:
        return dict(variables_of(record, self.plans[record.problem].setups[record.configuration].space))

    def _constraints(self, record: Record) -> dict[str, Any]:
        names = record.constraint_names or self.contests[record.problem].constraint_names
        return dict(zip(names, record.constraints or ()))

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        write_text(path, self.runs(answers=True).to_csv())

    def to_pandas(self) -> Any:
        table = self.runs(answers=True)
        return optional_module("pandas").DataFrame(table.rows, columns=table.header)

    def paper_table(
        self, control: str | None = None, digits: int = 4, caption: str = "Final values", label: str = "tab:results"
    ) -> Table:
        """Problems by configurations: mean and deviation to so many significant `digits`, with the best in bold.

        Each is marked +, - or = against the `control`, by default the first. The last row counts the marks.
        """
        control = next(iter(self.configurations)) if control is None else str(control)
        check_name("configuration", control, self.configurations)
        check_whole("digits", digits, 1, MOST_DIGITS)
        return paper.paper_table([*self.contests.values()], control, digits, caption, label)

    def summary(self) -> Table:
        rows = [
            {"problem": problem, **contest.row(name)}
            for problem, contest in self.contests.items()
            for name in contest.order
        ]
        note = SUMMARY_NOTE
        if fronts := [name for name, contest in self.contests.items() if contest.has_fronts]:
            note += f" For {', '.join(fronts)}, a run's value is the hypervolume of its Pareto front; larger is better."
        return Table.of_rows("Summary", rows, note, bold=[row["verdict"] == "leads" for row in rows])

    def tests(self, all_pairs: bool = False) -> Table:
        """On each problem, the leader against each of the others; or else every pair."""
        rows = [
            [problem, test.first, test.second, float(f"{test.p:.3g}"), float(f"{test.corrected:.3g}"),
             round(test.effect, 3), test.better or ("too few seeds" if contest.lead.too_few else "not shown")]
            for problem, contest in self.contests.items()
            for test in (pairwise(contest.standings, itertools.combinations(contest.order, 2)) if all_pairs
                         else contest.lead.tests.values())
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
        return max(contest.budget for contest in self.contests.values())

    def usual_budgets(self) -> list[int]:
        """A few round ones, and the whole."""
        known = [
            each for each in milestones(self.largest_budget) if all(record.can_tell(each) for record in self.records)
        ]
        return [*known[::-2][:2][::-1], self.largest_budget]

    def budgets(self, budgets: Sequence[int] | None = None) -> Table:
        """The medians at several budgets, all from the same runs."""
        studies = self._at_each(budgets or self.usual_budgets())
        rows = [
            [problem, name, *(study.contests[problem].median(name) for study in studies.values())]
            for problem, contest in self.contests.items()
            for name in contest.order
        ]
        return Table("Median value after so many evaluations", ["problem", "configuration", *studies], rows)

    def _at_each(self: SelfT, budgets: Sequence[int]) -> dict[str, SelfT]:
        """By the heading of its column."""
        return {f"{budget:,.0f}": self.at(budget) for budget in budgets}

    def ranks(self, budgets: Sequence[int] | None = None) -> Table:
        """Each configuration's mean rank over the problems: at the end, or at each of these budgets."""
        studies = self._at_each(budgets) if budgets else {"mean rank": self}
        rankings = {head: study._ranking() for head, study in studies.items()}
        *_, last = rankings.values()
        rows = [[name, *(round(each.mean_ranks[name], 3) for each in rankings.values())] for name in last.mean_ranks]
        bold = [verdict == "leads" for verdict in map(last.lead.verdict, last.mean_ranks)]
        p_values = ", ".join(f"{each.p:.3g}" for each in rankings.values())
        note = (
            f"On each problem the best median has rank 1. Friedman's test: p = {p_values}. "
            f"Nemenyi's critical difference at 0.05: {last.critical_difference:.3f}."
        )
        return Table("Mean ranks over the problems", ["configuration", *rankings], rows, note, bold)

    def _shares(self, evaluations: Any, precisions: Sequence[float] | None) -> dict[str, Any]:
        return across.shares_of_targets(
            [*self.contests.values()], np.array(evaluations), self.settings["tolerance"], precisions
        )

    def targets(self, budgets: Sequence[int] | None = None, precisions: Sequence[float] | None = None) -> Table:
        """The share of targets reached at several budgets. `precisions` are the targets' distances from the optimum."""
        budgets = [*dict.fromkeys(budgets or self.usual_budgets())]
        headings = self._at_each(budgets)  # This refuses a budget at which the curves are not exact.
        shares = sorted(self._shares(budgets, precisions).items(), key=lambda item: -item[1][-1])
        rows = [[name, *own.round(3).tolist()] for name, own in shares]
        note = "" if precisions is not None else (
            f"Each problem has {across.TARGETS} targets, evenly spaced in the logarithm of their distance from the "
            "optimum or the best found: from that of a typical first feasible solution down to the tolerance."
        )  # fmt: skip
        return Table("Share of targets reached", ["configuration", *headings], rows, note)
