"""A table that prints itself in a terminal, a notebook, Markdown, LaTeX or CSV. Text always stays text."""

from __future__ import annotations

import csv
import html
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

LATEX_ESCAPES = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "-": "{-}",
}  # fmt: skip


def cell_text(value: Any) -> str:
    if isinstance(value, np.ndarray | list | tuple):
        return "(" + ", ".join(map(cell_text, value)) + ")"
    if isinstance(value, dict):
        return ", ".join(f"{name}={cell_text(each)}" for name, each in value.items())
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e16:  # Someone who decodes by hand must get the same digits.
            return str(int(value))
        return "-" if math.isnan(value) else f"{value:.7g}"
    return "" if value is None else " ".join(str(value).split())


@dataclass(frozen=True, repr=False)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""

    def __getitem__(self, name: str) -> list[Any]:
        return [row[list(self.header).index(name)] for row in self.rows]

    def _texts(self) -> list[list[str]]:
        return [[cell_text(cell) for cell in row] for row in [self.header, *self.rows]]

    def _numeric(self) -> list[bool]:
        return [any(isinstance(row[at], int | float) for row in self.rows) for at in range(len(self.header))]

    def __repr__(self) -> str:
        texts, numeric = self._texts(), self._numeric()
        widths = [max(map(len, column)) for column in zip(*texts)]
        texts.insert(1, ["-" * width for width in widths])
        lines = [
            "  ".join(
                text.rjust(width) if right else text.ljust(width) for text, width, right in zip(row, widths, numeric)
            )
            for row in texts
        ]
        return "\n".join(line.rstrip() for line in [self.title, *lines, self.note] if line)

    def to_html(self) -> str:
        def row(tag: str, texts: list[str]) -> str:
            sides = ["right" if right else "left" for right in numeric]
            cells = (
                f'<{tag} style="text-align:{side}">{html.escape(text)}</{tag}>' for text, side in zip(texts, sides)
            )
            return f"<tr>{''.join(cells)}</tr>"

        (header, *rows), numeric = self._texts(), self._numeric()
        note = f"<p>{html.escape(self.note)}</p>" if self.note else ""
        body = "".join(row("td", texts) for texts in rows)
        return (
            f"<table><caption>{html.escape(self.title)}</caption>"
            f"<thead>{row('th', header)}</thead><tbody>{body}</tbody></table>{note}"
        )

    _repr_html_ = to_html

    def to_markdown(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"([\\`*_\[\]<>|~$&])", r"\\\1", text)

        header, *rows = ("| " + " | ".join(map(escaped, row)) + " |" for row in self._texts())
        rule = "|" + "".join("--:|" if right else "---|" for right in self._numeric())
        return (
            "\n".join(
                [f"**{escaped(cell_text(self.title))}**", "", header, rule, *rows, "", escaped(self.note)]
            ).strip()
            + "\n"
        )

    def to_latex(self) -> str:
        def escaped(text: str) -> str:
            return "".join(LATEX_ESCAPES.get(character, character) for character in text)

        header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in self._texts())
        columns = "".join("r" if right else "l" for right in self._numeric())
        lines = [
            rf"\noindent\textbf{{{escaped(self.title)}}}\par",
            rf"\noindent\begin{{tabular}}{{{columns}}}",
            r"\hline",
            header,
        ]
        return "\n".join([*lines, r"\hline", *rows, r"\hline", r"\end{tabular}\par", escaped(self.note)]).strip() + "\n"

    def to_csv(self) -> str:
        """The header and the rows, with numbers at full precision."""
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [map(spreadsheet_cell, row) for row in [self.header, *self.rows]]
        )
        return text.getvalue()


def spreadsheet_cell(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula; an apostrophe tells it not to."""
    if isinstance(value, int | float):
        return value
    text = cell_text(value)
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text
