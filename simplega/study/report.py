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
from ..running.constraints import as_constraints
from ..support.files import FilePath, write_text
from ..support.names import stable_repr
from ..tables.table import Table
from .across import with_targets
from .figures import height_for
from .lab_report import draw_generations, lab_table, with_generations
from .results import ACROSS_PROBLEMS, Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>simplega study</title><style>{style}</style></head><body>
{body}
</body></html>
"""
STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 78rem; margin: 2rem auto; padding: 0 1rem; color: #1a1a1a; }
h2 { border-top: 1px solid #bbb; padding-top: 0.8rem; margin: 1.6rem 0 0.4rem; }
h1, h2, p, li { overflow-wrap: anywhere; }
nav a { margin-right: 1rem; }
li { margin: 0.3rem 0; }
section { overflow-x: auto; margin: 0.6rem 0; }
section p { font-size: 0.85rem; color: #555; margin: 0.3rem 0; }
table { border-collapse: collapse; font-size: 0.83rem; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: 600; padding: 0.3rem 0; white-space: nowrap; }
th, td { padding: 0.12rem 0.5rem; border-bottom: 1px solid #ddd; vertical-align: top; }
td { white-space: nowrap; }
td.long { white-space: normal; min-width: 17rem; overflow-wrap: anywhere; }
tr.best { background: #e3f1ec; }
img { width: 38.5rem; max-width: 100%; vertical-align: top; }
img.wide { width: auto; }
summary { cursor: pointer; color: #0b5c8c; }
pre { background: #f5f5f5; padding: 0.8rem; overflow: auto; max-height: 30rem; }
"""


class Study(Results):
    """What `compare` returns."""

    def report(self, path: FilePath, source: str = "") -> None:
        """Write everything as one HTML file. `source` is text to include, such as the study's TOML."""
        write_text(path, report_html(self, source))


def report_html(study: Results, source: str) -> str:
    """The findings come first. What few readers want is folded away."""
    sections = [("Over all problems", _across(study))] if study.can_rank else []
    sections += [(name, _problem(study, name)) for name in study.problems]
    sections += [("Method and tables", _method(study)), ("To run it again", _again(study, source))]
    links = (f'<a href="#part{number}">{html.escape(title)}</a>' for number, (title, _) in enumerate(sections))
    findings = (
        f"<li><strong>{html.escape(name)}.</strong> {html.escape(text)}</li>" for name, text in study.findings().items()
    )
    parts = [f"<h1>A study of {len(study.records):,} runs</h1>", f"<ul>{''.join(findings)}</ul>"]
    parts.append(f"<nav><strong>Contents:</strong> {' '.join(links)}</nav>")
    parts += [f'<h2 id="part{number}">{html.escape(title)}</h2>{body}' for number, (title, body) in enumerate(sections)]
    return PAGE.format(style=STYLE, body="\n".join(parts))


def _across(study: Results) -> str:
    budgets = study.usual_budgets()
    has_targets = bool(with_targets([*study.contests.values()]))
    pictures = [_figure(study, kind, None) for kind in ACROSS_PROBLEMS if kind != "targets" or has_targets]
    tables = [study.ranks(budgets), *([study.targets(budgets)] if has_targets else [])]
    return "".join(pictures) + _folded("Mean ranks and targets at several budgets", "".join(map(_with_sources, tables)))


def _problem(study: Results, name: str) -> str:
    contest = study.contests[name]
    parts = [f"<p>{html.escape(contest.finding())}</p>"]
    if not all(record.error for record in contest.records):
        rows = [
            {name: cell for name, cell in contest.row(each).items() if name not in ("runs", "missed")}
            for each in contest.order
        ]
        parts.append(
            _section(
                Table.of_rows(
                    f"{len(contest.group[contest.leader]):,} runs each",
                    rows,
                    bold=[row["verdict"] == "leads" for row in rows],
                )
            )
        )
    has_hits = any(record.evaluations_to_target for record in contest.records)
    pictures = [_figure(study, kind, name) for kind in study.figures(name) if kind != "run_length" or has_hits]
    more = pictures[2:]
    if with_generations(contest):
        more += [
            _picture(partial(draw_generations, contest), f"generations of {name}", wide=True),
            _section(lab_table(contest)),
        ]
    return "".join([*parts, *pictures[:2], _folded("More figures, and means", "".join(more)) if more else ""])


def _method(study: Results) -> str:
    tables = [study.summary(), study.tests(), study.budgets(), study.errors()]
    notes = f"<p>{html.escape(tables[0].note)}</p><p>{html.escape(tables[1].note)}</p>"
    return notes + "".join(_folded(table.title, _with_sources(table)) for table in tables if table.rows)


def _again(study: Results, source: str) -> str:
    settings, *others = _settings(study)
    parts = [_section(settings), *(_folded(table.title, _section(table)) for table in others)]
    if source:
        parts.append(_folded("The study's file", _verbatim(source)))
    return "".join([*parts, _folded("Every run, as CSV", _verbatim(study.runs().to_csv()))])


def _section(table: Table) -> str:
    return f"<section>{table.to_html()}</section>"


def _with_sources(table: Table) -> str:
    return (
        _section(table)
        + _folded("Markdown", _verbatim(table.to_markdown()))
        + _folded("LaTeX", _verbatim(table.to_latex()))
    )


def _verbatim(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{html.escape(title)}</summary>{body}</details>"


def _figure(study: Results, kind: str, problem: str | None) -> str:
    def draw(figure: Figure) -> None:
        figure.set_size_inches(7.4, height_for([*study.configurations]))
        study.plot(kind, problem, figure.subplots())

    return _picture(draw, f"{kind.replace('_', ' ')} plot" + (f" for {problem}" if problem else ""))


def _picture(draw: Callable[[Figure], object], description: str, wide: bool = False) -> str:
    from matplotlib.figure import Figure

    gc.collect()  # A figure is full of cycles, and the last one would otherwise linger.
    draw(figure := Figure(layout="constrained"))
    return f'<img alt="{html.escape(description)}" class="{"wide" * wide}" src="{as_svg_url(figure)}">'


def _settings(study: Results) -> list[Table]:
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
            len(as_constraints(problem.constraints)),
            problem.optimum,
        ]
        for name, problem in study.problems.items()
    ]
    algorithms = [
        [
            problem,
            name,
            algorithm,
            {
                key: stable_repr(value)
                for key, value in study.configurations[name].options.items()
                if key != "algorithm"
            },
        ]
        for (problem, name), algorithm in study.algorithms.items()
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
