"""A study as one HTML page that needs no other file."""

from __future__ import annotations

import html
import platform
from importlib import metadata

from ..plots.style import as_data_url
from ..support.files import FilePath, write_text
from ..support.names import stable_repr
from ..tables.table import Table
from .results import Results

PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>simplega study</title><style>{style}</style></head><body>
{body}
</body></html>
"""
STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 78rem; margin: 2rem auto; padding: 0 1rem; color: #1a1a1a; }
section { overflow-x: auto; margin-bottom: 1.5rem; }
table { border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: 600; font-size: 1.2rem; padding: 0.4rem 0; }
th, td { padding: 0.25rem 0.6rem; border-bottom: 1px solid #ddd; vertical-align: top; }
img { width: 38rem; max-width: 100%; }
pre { background: #f5f5f5; padding: 0.8rem; overflow-x: auto; }
"""


class Study(Results):
    """What `compare` returns."""

    def report(self, path: FilePath, source: str = "") -> None:
        """Write everything as one HTML file. `source` is text to include, such as the study's TOML."""
        write_text(path, report_html(self, source))


def report_html(study: Results, source: str) -> str:
    parts = [f"<h1>A study of {len(study.records):,} runs</h1>"]
    summary, *other_tables = map(_section, study.tables())
    parts.append(summary)
    for problem in study.problems:
        parts += [
            f"<h2>{html.escape(problem)}</h2>",
            *(_figure(study, problem, kind) for kind in study.figures(problem)),
        ]
    parts += other_tables
    parts += ["<h2>To run it again</h2>", *(f"<section>{table.to_html()}</section>" for table in _settings(study))]
    if source:
        parts.append(f"<pre>{html.escape(source)}</pre>")
    parts.append(_folded("Every run, as CSV", study.runs().to_csv()))
    return PAGE.format(style=STYLE, body="\n".join(parts))


def _section(table: Table) -> str:
    sources = _folded("Markdown", table.to_markdown()) + _folded("LaTeX", table.to_latex())
    return f"<section>{table.to_html()}{sources}</section>"


def _folded(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary><pre>{html.escape(text)}</pre></details>"


def _figure(study: Results, problem: str, kind: str) -> str:
    from matplotlib.figure import Figure

    figure = Figure((7, max(4.4, 0.35 * len(study.configurations))), layout="constrained")
    study.plot(kind, problem, figure.subplots())
    label = html.escape(f"{kind.replace('_', ' ')} plot for {problem}")
    return f'<img alt="{label}" src="{as_data_url(figure, dpi=120)}">'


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
            len(problem.constraints),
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
