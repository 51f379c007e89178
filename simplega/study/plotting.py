"""Which figures a study can draw, and the methods that draw them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..core.checks import check_name
from ..plots.style import axes_or_new, find_fonts
from . import curves, figures
from .configurations import varied_setting
from .lab_report import LabReport, draw_generations, generations, lab_table
from .meter import round_numbers
from .results import Results
from .summaries import Contest

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OF_ONE_PROBLEM = ("convergence", "box", "violation", "feasibility", "run_length", "heat_map", "generations")
ACROSS_PROBLEMS = ("critical_difference", "targets")


class PlottedResults(Results):
    def lab_report(self, problem: str | None = None, label: str | None = None) -> LabReport:
        """Best, mean and worst by generation, averaged over the runs; and the table that goes with that figure.

        `label` heads the legend, and says what the configurations vary, such as "mutation rate".
        If no run is feasible, the figure is of the violation.
        """
        from matplotlib import pyplot

        contest = self._contest(problem)
        if not any(record.feasible for record in contest.records):
            return LabReport(self.plot("violation", problem, label=label).figure, lab_table(contest))  # type: ignore[arg-type]
        self._check_drawable("generations", contest)
        figure = pyplot.figure(layout="constrained")
        draw_generations(contest, label or varied_setting(self.configurations), figure)
        return LabReport(figure, lab_table(contest))

    def plot(
        self,
        kind: str = "convergence",
        problem: str | None = None,
        axes: Axes | None = None,
        precisions: Sequence[float] | None = None,
        *,
        error: bool = False,
        label: str | None = None,
    ) -> Axes:
        """For one problem, by default the first: "convergence", "box", "violation", "feasibility", "run_length",
        "heat_map" or "generations". Over all problems: "critical_difference" or "targets".

        With `error`, convergence is the distance from the known optimum, on a log scale. Where no median is ever
        feasible, it is the violation. `label` heads the legend.
        """
        contest = self._contest(problem)
        title = contest.problem.name if kind in OF_ONE_PROBLEM else ""
        check_name("figure", kind, OF_ONE_PROBLEM + ACROSS_PROBLEMS)
        if error and (kind != "convergence" or contest.problem.optimum is None):
            raise ValueError('error=True is for a "convergence" plot of a problem with Problem(..., optimum=).')
        if kind == "convergence" and contest.is_mostly_infeasible:
            kind, title = "violation", f"{title}: the violation, as most runs are not feasible"
        if kind in OF_ONE_PROBLEM:
            self._check_drawable(kind, contest)
        axes = axes_or_new(axes, (8, figures.height_for([*self.configurations])))
        axes.set_title(figures.label(title, 55))
        budgets = round_numbers(self.largest_budget)
        drawings = {
            "convergence": lambda: curves.convergence(contest, axes, error),
            "box": lambda: figures.box(contest, axes),
            "violation": lambda: curves.violation(contest, axes),
            "feasibility": lambda: curves.feasibility(contest, axes),
            "run_length": lambda: curves.run_length(contest, axes),
            "heat_map": lambda: figures.heat_map(contest, self.configurations, axes),
            "generations": lambda: generations(contest, axes),
            "critical_difference": lambda: figures.critical_difference(self._ranking(), axes),
            "targets": lambda: curves.targets(budgets, self._shares(budgets, precisions), axes),
        }
        drawings[kind]()
        figures.add_legend(axes, label or varied_setting(self.configurations))
        find_fonts(axes)
        return axes

    def figures(self, problem: str) -> list[str]:
        """The kinds that can be drawn for one problem."""
        return [kind for kind in OF_ONE_PROBLEM if not self._obstacle(kind, self._contest(problem))]

    def _contest(self, problem: str | None) -> Contest:
        check_name("problem", problem := next(iter(self.problems)) if problem is None else problem, self.problems)
        return self.contests[problem]

    def _check_drawable(self, kind: str, contest: Contest) -> None:
        if obstacle := self._obstacle(kind, contest):
            raise ValueError(f"{contest.problem.name} has nothing to show in a {kind} plot. {obstacle}")

    def _obstacle(self, kind: str, contest: Contest) -> str | None:
        if not (ended := [record for record in contest.records if not record.error]):
            return contest.finding()
        if kind in ("violation", "feasibility"):
            if not contest.problem.constraints:
                return "It has no constraints."
            if any(record.exactness == "late" for record in ended):
                return "A journal of format 1 or 2 kept only each run's final violation. Run it again in a new folder."
        elif not any(record.feasible for record in ended):
            return 'No run is feasible. Plot its "violation".'
        elif kind == "generations" and all(record.generations is None for record in ended):
            return "Outside optimisers have no generations, and a journal of format 1 or 2 kept none."
        elif kind == "convergence" and contest.has_fronts:
            return "A front has no single value."
        elif kind == "run_length" and contest.problem.optimum is None:
            return "Give the problem an optimum."
        elif kind == "heat_map" and not any(each.parameters for each in self.configurations.values()):
            return "It needs a grid of configurations."
        return None
