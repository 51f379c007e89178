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
    '"': "{''}", "\u201c": "{``}", "\u00b1": r"$\pm$", "\u2212": "$-$", "\u221e": r"$\infty$", "\u221a": r"$\surd$",
}  # fmt: skip
#: pdfLaTeX knows Greek letters and signs only as mathematics, and names have them. HTML calls these the same.
SYMBOLS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega varepsilon varphi varsigma vartheta "
    "le ge ne approx in sum prod nabla ell"
)
LATEX_ESCAPES |= {html.unescape(f"&{name};"): rf"$\{name}$" for name in SYMBOLS.split()}
#: A number or a sign that stands by itself, and looks wrong as text.
MATHEMATICS = re.compile(r"(?<!\S)(-?[\d.]+e[+-]\d+|-?inf|-\d+(?:\.\d+)?|[-+=])(?=[.,]?(?!\S))")
#: With the package graphicx, a table that is too wide shrinks to fit. It compiles without.
SHRINK_TO_FIT = r"\providecommand{\resizebox}[3]{#3}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
#: In LaTeX, a table with a row of more characters than this has each deviation under its mean; unless it has
#: more rows than a page would then hold.
ONE_LINE, MOST_STACKED = 70, 16
#: A page may break a text anywhere if it has a word of more characters than this, which is never a number.
LONG = 20


class Numbers(str):
    """A cell of numbers and signs that are already written out. It is set as numbers are."""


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
    #: For each of the first rows, whether it is marked as the best; or that for each of its cells.
    bold: Sequence[bool | Sequence[bool]] = ()
    #: With one, its LaTeX floats, has the title as its caption, and can be referred to.
    label: str = ""
    #: Whether the last row sums up the others.
    has_total: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w:./-]*", self.label, re.ASCII):
            raise ValueError(f"A label is letters, digits and any of : . / - _, as in tab:results; not {self.label!r}.")

    @classmethod
    def of_rows(cls, title: str, rows: Sequence[Mapping[str, Any]], note: str = "", bold: Sequence[bool] = ()) -> Table:
        """A column for every key; one that only some rows have stands where it does in them."""
        header: list[str] = []
        for names in dict.fromkeys(map(tuple, rows)):
            for before, name in zip([None, *names], names):
                if name not in header:
                    header.insert(header.index(before) + 1 if before else 0, name)
        return cls(title, header, [[row.get(name) for name in header] for row in rows], note, bold)

    def _marked(self, write: Callable[[Any], str], bold: str) -> list[list[str]]:
        """The header and the rows, with the best put into the pattern `bold`."""
        return [
            [
                bold % text if mark and text else text
                for text, mark in zip(map(write, row), marks if isinstance(marks, Sequence) else repeat(marks))
            ]
            for row, marks in zip([self.header, *self.rows], chain([False], self.bold, repeat(False)))
        ]

    def __getitem__(self, name: str) -> list[Any]:
        return [row[list(self.header).index(name)] for row in self.rows]

    def _numeric(self) -> list[bool]:
        body = self.rows[:-1] if self.has_total else self.rows
        return [any(isinstance(row[at], int | float | Numbers) for row in body) for at in range(len(self.header))]

    def __repr__(self) -> str:
        has_stars = any(isinstance(marks, Sequence) for marks in self.bold)
        texts, numeric = self._marked(cell_text, "*%s" if has_stars else "%s"), self._numeric()
        widths = [max(map(len, column)) for column in zip(*texts)]
        texts.insert(1, ["-" * width for width in widths])
        lines = [
            "  ".join(
                text.rjust(width) if right else text.ljust(width) for text, width, right in zip(row, widths, numeric)
            )
            for row in texts
        ]
        return "\n".join(line.rstrip() for line in [self.title + " (* is bold)" * has_stars, *lines, self.note] if line)

    def to_html(self, name_cells: bool = False) -> str:
        """With `name_cells`, each cell carries the name of its column, for a layout that has no header."""

        def row(tag: str, texts: list[str], cells: Sequence[Any], is_best: object = False) -> str:
            tags = (
                f"<{tag} {own}{_class_of(cell)}>{text}</{tag}>" for text, cell, own in zip(texts, cells, attributes)
            )
            return f"<tr{' class=best' * (is_best is True)}>{''.join(tags)}</tr>"

        header, *rows = self._marked(lambda cell: html.escape(cell_text(cell)), "<strong>%s</strong>")
        attributes = [
            f'style="text-align:{"right" if right else "left"}"' + f' data-column="{name}"' * name_cells
            for name, right in zip(header, self._numeric())
        ]
        note = f"<p>{html.escape(self.note)}</p>" if self.note else ""
        body = "".join(map(row, repeat("td"), rows, self.rows, chain(self.bold, repeat(False))))
        return (
            f"<table><caption>{html.escape(self.title)}</caption>"
            f"<thead>{row('th', header, self.header)}</thead><tbody>{body}</tbody></table>{note}"
        )

    _repr_html_ = to_html

    def to_markdown(self) -> str:
        def escaped(cell: Any) -> str:
            return re.sub(r"([\\`*_\[\]<>|~$&])", r"\\\1", cell_text(cell))

        header, *rows = ("| " + " | ".join(row) + " |" for row in self._marked(escaped, "**%s**"))
        rule = "|" + "".join("--:|" if right else "---|" for right in self._numeric())
        return "\n".join([f"**{escaped(self.title)}**", "", header, rule, *rows, "", escaped(self.note)]).strip() + "\n"

    def to_latex(self) -> str:
        """It needs no package."""
        is_wide = max(len("".join(row)) for row in self._marked(cell_text, "%s")) > ONE_LINE
        cells = self._marked(
            _stacked if is_wide and len(self.rows) <= MOST_STACKED else _latex, r"\textbf{\boldmath %s}"
        )
        header, *rows = (" & ".join(row) + r" \\" for row in cells)
        if self.has_total:
            rows.insert(-1, r"\hline")
        columns = "".join("r" if right else "l" for right in self._numeric())
        grid = "\n".join([rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline"])
        fitted = rf"{{{SHRINK_TO_FIT}{{%" + f"\n{grid}\n" + r"\end{tabular}}}\par"
        title, note = _latex(self.title), _latex(Numbers(self.note))
        lines = [rf"\noindent\textbf{{{title}}}\par", rf"\noindent{fitted}", note]
        if self.label:
            lines = [r"\begin{table}", rf"\caption{{{title}}}\label{{{self.label}}}", r"\smallskip\centering"]
            lines += [r"\renewcommand{\arraystretch}{1.2}", fitted]
            lines += [rf"\smallskip\parbox{{\linewidth}}{{\footnotesize {note}}}", r"\end{table}"]
        return "\n".join(lines).strip() + "\n"

    def to_csv(self) -> str:
        """The header and the rows, with numbers at full precision."""
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [map(spreadsheet_cell, row) for row in [self.header, *self.rows]]
        )
        return text.getvalue()


def _class_of(cell: Any) -> str:
    if isinstance(cell, int | float):
        return " class=number"
    return " class=long" * any(len(word) > LONG for word in cell_text(cell).split())


def _latex(cell: Any) -> str:
    """Numbers get real minus signs and powers of ten.

    >>> print(_latex(-1.5e-7), _latex("-1.5e-7"))
    $-1.5{\\times}10^{-7}$ {-}1.5e{-}7
    """
    text = re.sub(r'(?<!\S)"', "\u201c", cell_text(cell))
    pieces = MATHEMATICS.split(text) if isinstance(cell, int | float | Numbers) else [text]
    pieces[::2] = ("".join(LATEX_ESCAPES.get(each, each) for each in piece) for piece in pieces[::2])
    pieces[1::2] = (
        "$"
        + re.sub(r"e(.+)", lambda power: rf"{{\times}}10^{{{int(power[1])}}}", piece).replace("inf", r"\infty")
        + "$"
        for piece in pieces[1::2]
    )
    return "".join(pieces)


def _stacked(cell: Any) -> str:
    mean, sign, rest = _latex(cell).partition(r" $\pm$")
    return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{mean}\\[-2pt]{sign}{rest}\end{{tabular}}" if sign else mean


def spreadsheet_cell(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula; an apostrophe tells it not to."""
    if isinstance(value, int | float):
        return value
    text = cell_text(value)
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text
