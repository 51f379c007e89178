"""A table that prints itself in a terminal, a notebook, Markdown, LaTeX or CSV. Text always stays text."""

from __future__ import annotations

import csv
import html
import io
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np

LATEX_ESCAPES = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "-": "{-}",
}  # fmt: skip
#: A page may wrap a cell of more characters than this, which is never a number.
LONG = 45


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
    #: For each of the first rows, whether it is marked as the best.
    bold: Sequence[bool] = ()

    @classmethod
    def of_rows(cls, title: str, rows: Sequence[Mapping[str, Any]], note: str = "", bold: Sequence[bool] = ()) -> Table:
        """A column for every key; one that only some rows have stands where it does in them."""
        header: list[str] = []
        for names in dict.fromkeys(map(tuple, rows)):
            for before, name in zip([None, *names], names):
                if name not in header:
                    header.insert(header.index(before) + 1 if before else 0, name)
        return cls(title, header, [[row.get(name) for name in header] for row in rows], note, bold)

    def _marked(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        """The header and the rows, with the texts of the best put into the pattern `bold`."""
        marks = chain([False], self.bold, repeat(False))
        return [
            [bold % escape(text) if mark and text else escape(text) for text in row]
            for row, mark in zip(self._texts(), marks)
        ]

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
        def row(tag: str, texts: list[str], is_best: bool = False) -> str:
            cells = (
                f'<{tag} style="text-align:{side}"{" class=long" * (len(text) > LONG)}>{text}</{tag}>'
                for text, side in zip(texts, sides)
            )
            return f"<tr{' class=best' * is_best}>{''.join(cells)}</tr>"

        header, *rows = self._marked(html.escape, "<strong>%s</strong>")
        sides = ["right" if right else "left" for right in self._numeric()]
        note = f"<p>{html.escape(self.note)}</p>" if self.note else ""
        body = "".join(row("td", texts, mark) for texts, mark in zip(rows, chain(self.bold, repeat(False))))
        return (
            f"<table><caption>{html.escape(self.title)}</caption>"
            f"<thead>{row('th', header)}</thead><tbody>{body}</tbody></table>{note}"
        )

    _repr_html_ = to_html

    def to_markdown(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"([\\`*_\[\]<>|~$&])", r"\\\1", text)

        header, *rows = ("| " + " | ".join(row) + " |" for row in self._marked(escaped, "**%s**"))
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

        header, *rows = (" & ".join(row) + r" \\" for row in self._marked(escaped, r"\textbf{%s}"))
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
