"""A study as one HTML page that needs no other file."""

from __future__ import annotations

import gc
import html
import platform
from collections.abc import Callable
from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING

from ..plots.style import as_svg_url
from ..support.files import FilePath, write_text
from ..support.names import stable_repr
from ..tables.table import Table
from .across import with_targets
from .configurations import varied_setting
from .figures import height_for
from .lab_report import draw_generations, lab_table
from .plotting import ACROSS_PROBLEMS, PlottedResults

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>simplega study</title><style>{style}</style></head><body>
{body}
</body></html>
"""
#: A table that is too wide becomes a card for each row, in which every number stands beside its name.
CARDS = """{
  &, caption, tbody { display: block; }
  thead, td:empty { display: none; }
  tr { display: flex; flex-wrap: wrap; border-top: 1px solid #bbb; padding: 0.3rem 0; }
  td { border: 0; text-align: left !important; overflow-wrap: anywhere; }
  td.number { white-space: normal; }
  td:first-child { width: 100%; font-weight: 600; }
  td:not(:first-child)::before { content: attr(data-column) ": "; color: #555; font-weight: 400; }
}"""
STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 78rem; margin: 2rem auto; padding: 0 1rem; color: #1a1a1a; }
h2 { border-top: 1px solid #bbb; padding-top: 0.8rem; margin: 1.6rem 0 0.4rem; }
h1, h2, p, li { overflow-wrap: anywhere; }
nav a { margin-right: 1rem; }
li { margin: 0.3rem 0; }
section { overflow-x: auto; margin: 0.6rem 0; }
section p { font-size: 0.85rem; color: #555; margin: 0.3rem 0; }
table { border-collapse: collapse; font-size: 0.83rem; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: 600; padding: 0.3rem 0; }
th, td { padding: 0.12rem 0.5rem; border-bottom: 1px solid #ddd; vertical-align: top; }
td { overflow-wrap: break-word; }
td.number { white-space: nowrap; }
td.long { overflow-wrap: anywhere; }
tr.best { background: #e3f1ec; }
img { width: 38.5rem; max-width: 100%; vertical-align: top; }
img.wide { width: auto; }
summary { cursor: pointer; color: #0b5c8c; }
pre { background: #f5f5f5; padding: 0.8rem; overflow: auto; max-height: 30rem; }
@media screen and (max-width: 40rem) { table:has(th:nth-child(4)) CARDS }

/* On paper nothing scrolls or unfolds. Only the copies of tables in other formats are left out. */
@page { margin: 14mm 12mm; }
@media print {
  body { font-size: 10pt; margin: 0; padding: 0; }
  nav, .copy { display: none; }
  details::details-content { content-visibility: visible; }
  summary { list-style: none; color: inherit; font-weight: 600; margin-top: 0.6rem; }
  details:has(> section:first-of-type > table) > summary { display: none; }
  h2, h2 + p, summary, caption, thead, tr:nth-child(-n + 2):not(:last-child) { break-after: avoid; }
  tr, img, h2 + p, table:not(:has(tr:nth-child(25))) { break-inside: avoid; }
  section, pre { overflow: visible; max-height: none; white-space: pre-wrap; overflow-wrap: anywhere; }
  section { white-space: normal; overflow-wrap: normal; }
  section p, pre { font-size: 8pt; }
  table { font-size: 7.5pt; }
  table:has(th:nth-child(11)) { font-size: 6pt; }
  th, td { padding: 1pt 2.5pt; }
  .by-configuration table:has(th:nth-child(7)) CARDS
  img { display: block; width: auto; max-width: 70%; max-height: 24cm; margin: auto; }
  img.wide { max-width: 90%; }
}
""".replace("CARDS", CARDS)


class Study(PlottedResults):
    """What `compare` returns."""

    def report(self, path: FilePath, source: str = "", control: str | None = None) -> None:
        """Write everything as one HTML file. The findings come first, and what few readers want is folded away.

        `source` is text to include, such as the study's TOML. `control` is that of `paper_table`.
        """
        sections = [("Over all problems", _across(self))] if self.can_rank else []
        sections += [(name, _problem(self, name)) for name in self.problems]
        sections += [("Method and tables", _method(self, control)), ("To run it again", _again(self, source))]
        links, parts = "", ""
        for number, (title, body) in enumerate(sections):
            links += f' <a href="#part{number}">{html.escape(title)}</a>'
            parts += f'\n<h2 id="part{number}">{html.escape(title)}</h2>{body}'
        top = f"<h1>A study of {len(self.records):,} runs</h1>{self._findings_as_html()}"
        write_text(path, PAGE.format(style=STYLE, body=f"{top}<nav><strong>Contents:</strong>{links}</nav>{parts}"))


def _across(study: Study) -> str:
    budgets = study.usual_budgets()
    has_targets = bool(with_targets([*study.contests.values()]))
    pictures = [_figure(study, kind, None) for kind in ACROSS_PROBLEMS if kind != "targets" or has_targets]
    tables = [study.ranks(budgets), *([study.targets(budgets)] if has_targets else [])]
    return "".join(pictures) + _folded("Mean ranks and targets at several budgets", "".join(map(_with_sources, tables)))


def _problem(study: Study, name: str) -> str:
    contest = study.contests[name]
    parts = [f"<p>{html.escape(contest.finding())}</p>"]
    if len(contest.crashed) < len(contest.records):
        rows = [
            {name: cell for name, cell in contest.row(each).items() if name not in ("runs", "missed")}
            for each in contest.order
        ]
        title = f"{len(study.settings['seeds']):,} runs each"
        parts.append(_section(Table.of_rows(title, rows, bold=[row["verdict"] == "leads" for row in rows])))
    kinds = study.figures(name)
    idle = {
        "convergence": contest.is_mostly_infeasible,
        "run_length": not any(record.evaluations_to_target for record in contest.records),
        "generations": True,  # The lab's figure holds it.
    }
    parts += [_figure(study, kind, name) for kind in kinds if not idle.get(kind)]
    if "generations" in kinds:
        draw = partial(draw_generations, contest, varied_setting(study.configurations))
        parts += [_picture(draw, f"generations of {name}", wide=True), _section(lab_table(contest))]
    return "".join(parts)


def _method(study: Study, control: str | None) -> str:
    tables = [study.summary(), study.tests(), study.paper_table(control), study.budgets(), study.errors()]
    notes = f"<p class=copy>{html.escape(tables[0].note)}</p><p class=copy>{html.escape(tables[1].note)}</p>"
    return notes + "".join(_folded(table.title, _with_sources(table)) for table in tables if table.rows)


def _again(study: Study, source: str) -> str:
    settings, *others = _settings(study)
    parts = [_section(settings), *(_folded(table.title, _section(table)) for table in others)]
    if source:
        parts.append(_folded("The study's file", _verbatim(source)))
    return "".join([*parts, _copy("Every run, as CSV", study.runs().to_csv())])


def _section(table: Table) -> str:
    return f"<section{' class=by-configuration' * table.has_total}>{table.to_html(name_cells=True)}</section>"


def _with_sources(table: Table) -> str:
    return _section(table) + _copy("Markdown", table.to_markdown()) + _copy("LaTeX", table.to_latex())


def _copy(title: str, text: str) -> str:
    """Text to paste elsewhere, which is of no use on paper."""
    return f"<div class=copy>{_folded(title, _verbatim(text))}</div>"


def _verbatim(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{html.escape(title)}</summary>{body}</details>"


def _figure(study: Study, kind: str, problem: str | None) -> str:
    def draw(figure: Figure) -> None:
        figure.set_size_inches(7.4, height_for([*study.configurations]))
        study.plot(kind, problem, figure.subplots())

    return _picture(draw, f"{kind.replace('_', ' ')} plot" + (f" for {problem}" if problem else ""))


def _picture(draw: Callable[[Figure], object], description: str, wide: bool = False) -> str:
    from matplotlib.figure import Figure

    gc.collect()  # A figure is full of cycles, and the last one would otherwise linger.
    draw(figure := Figure(layout="constrained"))
    return f'<img alt="{html.escape(description)}" class="{"wide" * wide}" src="{as_svg_url(figure)}">'


def _settings(study: Study) -> list[Table]:
    versions = [
        ["Python", platform.python_version()],
        *([name, metadata.version(name)] for name in ("simplega", "numpy", "scipy")),
    ]
    problems = [
        [
            name,
            problem.direction,
            stable_repr(problem.objective),
            f"{stable_repr(problem.space):.500}",
            len(study.contests[name].constraint_names) or (None if problem.constraints else 0),
            problem.optimum,
        ]
        for name, problem in study.problems.items()
    ]
    options = {
        name: {key: stable_repr(value) for key, value in each.options.items() if key != "algorithm"}
        for name, each in study.configurations.items()
    }
    algorithms = [
        [problem, name, plan.algorithm(name), own]
        for problem, plan in study.plans.items()
        for name, own in options.items()
    ]
    return [
        Table(
            "Settings and versions",
            ["name", "value"],
            [*([name, stable_repr(value)] for name, value in study.settings.items()), *versions],
        ),
        Table("Problems", ["problem", "direction", "objective", "space", "constraints", "optimum"], problems),
        Table("Algorithms", ["problem", "configuration", "algorithm", "other options"], algorithms),
    ]
