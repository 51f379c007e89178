"""A table's columns as numbers, however people wrote them. What could be read two ways is never guessed."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.kernels import Array
from ..support.files import FilePath
from .counters import row_counters
from .header import EMPTY, NUMBER_LIKE
from .layout import Layout, listed, surely_decimal

PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
#: A column is words if this many of its cells, spread over its length, have nothing like a number.
SAMPLE_CELLS = 1000
#: In a shorter name, letter case tells quantities apart: T and t, Re and RE.
SHORTEST_WORD = 3


class Data(NamedTuple):
    X: Array
    y: Array
    names: list[str]
    target: str


class Sheet:
    def __init__(
        self, path: FilePath, decimal: str | None = None, encoding: str = "utf-8", header: bool | None = None
    ) -> None:
        self.path = path
        self.layout = layout = Layout(path, decimal, encoding, header)
        self.cells, self.names, self.empty, self.notes = layout.cells, layout.names, layout.empty, layout.notes
        others = [name for name in self.names if self.cells[name].dtype.kind not in "iuf"]
        self.words = {name for name in others if _is_words(self.cells[name])}
        #: Of the other columns that pandas did not find to be plain numbers, the cells that are text.
        self.texts = {name: _cleaned(self.cells[name]) for name in others if name not in self.words}
        self.decimal = layout.decimal or self._decimal_sign()
        #: After `table`, each row's weight if a column of them was named.
        self.weights: Array | None = None

    def _decimal_sign(self) -> str | None:
        """None if the file gives no way to tell."""
        texts = [column.str.rstrip("%") for column in self.texts.values()]
        if any(column.str.fullmatch(surely_decimal(",", ".")).mean() > 0.02 for column in texts):
            return ","
        has_fractions = any(
            (self.cells[name].dropna() % 1).any() for name in self.names if name not in {*self.texts, *self.words}
        )
        return (
            "." if has_fractions or any(each.str.fullmatch(surely_decimal(".", ",")).any() for each in texts) else None
        )

    def find(self, wanted: str | None, role: str = "column") -> str:
        """A column by its name, loosely spelt; or by its number from 1; or "last"."""
        if wanted in self.names:
            return str(wanted)
        if len(alike := [name for name in self.names if _loosely(name) == _loosely(wanted or "")]) == 1:
            return alike[0]
        places = {str(number): name for number, name in enumerate(self.names, 1)}
        if place := places.get(str(len(places)) if wanted == "last" else wanted or ""):
            return place
        if _loosely(wanted or "") in map(_loosely, self.empty):
            raise ValueError(f"The column {wanted!r} is empty. If it holds formulas, save it from a spreadsheet first.")
        problem = f"Say which {role} to use" if wanted is None else f"{self.path} has no {role} {wanted!r}"
        raise ValueError(f"{problem}. The columns are: {', '.join(self.names)}. A column's number, or last, works too.")

    def inputs(self, needed: Sequence[str], known: Sequence[str]) -> dict[str, str]:
        """For `predict`: the column of each variable. `known` are all the names of the table that was fitted."""
        if not self.layout.has_header:
            return self._inputs_by_place(needed, known)
        found = {}
        for name in needed:
            alike = [each for each in self.names if _loosely(each) == _loosely(name)]
            is_a_word = re.search(rf"[^\W\d_]{{{SHORTEST_WORD}}}", name) and len(alike) == 1 and alike[0] not in known
            if name not in self.names and not is_a_word:
                hint = f" If {alike[0]!r} is meant, rename it." if alike else f" It has: {', '.join(self.names)}."
                lack = "has nothing in the column" if name in self.empty else "has no column"
                raise ValueError(f"The formula needs {name!r}, and {self.path} {lack} of that name.{hint}")
            found[name] = name if name in self.names else alike[0]
        return found

    def _inputs_by_place(self, needed: Sequence[str], known: Sequence[str]) -> dict[str, str]:
        if unknown := [name for name in needed if not re.fullmatch(r"x\d+", name)]:
            raise ValueError(f"The formula needs {unknown[0]!r}, and {self.path} has no header. Add a row of names.")
        width = 1 + max((int(name[1:]) for name in known if re.fullmatch(r"x\d+", name)), default=0)
        blank = sorted(set(range(self.layout.places[-1])) - set(self.layout.places))
        if blank and len(self.names) < width:
            raise ValueError(
                f"{self.path} has no header, and its column {blank[0] + 1} is empty, so the columns cannot be matched "
                "to x0, x1, ... Fill it or remove it, or add a row of those names."
            )
        if missing := [name for name in needed if name not in self.names]:
            raise ValueError(f"The formula needs {missing[0]}, and {self.path} has only {len(self.names)} column(s).")
        return {name: name for name in needed}

    def numbers(self, name: str) -> Array | None:
        """A column's values, NaN where a cell is empty; None for a column that is mostly words."""
        if name in self.words:
            return None
        column = self.cells[name]
        texts = self.texts.get(name)
        if texts is None:
            values = column.to_numpy(dtype=float)
            strays = np.isinf(values)
        else:
            values = self._parsed(texts, name)
            strays = ~np.isfinite(values) & ~texts.str.lower().isin(EMPTY).to_numpy()
            is_true = _true_numbers(column)
            values[is_true] = column[is_true].to_numpy(dtype=float)
            if texts.str.fullmatch(NUMBER_LIKE.pattern).sum() + is_true.sum() < max(strays.sum(), 1):
                return None
        if strays.any():
            line = column.index[strays.argmax()]
            more = f", nor are {strays.sum() - 1} more" if strays.sum() > 1 else ""
            raise ValueError(
                f"{self.path}, row {line}: {str(column[line])!r:.60} in column {name!r} is not a number{more}. "
                "Correct it, or empty the cell to leave the row out."
            )
        return values

    def _parsed(self, texts: Any, name: str) -> Array:
        percent = texts.str.endswith("%").to_numpy(dtype=bool)
        grouping = "." if self.decimal == "," else ","
        texts = texts.str.rstrip("%")
        grouped = texts.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+(?:[.,]\d*)?")
        if self.decimal is None and grouped.any():
            raise ValueError(
                f"{self.path}, row {grouped.idxmax()}: is the comma of {texts[grouped].iloc[0]!r} in column {name!r} "
                'a decimal sign? Say --decimal "," if so, and --decimal "." if it marks thousands.'
            )
        # Points that cannot mark thousands show that this column, unlike the others, has decimal points.
        if self.decimal == "," and texts.str.fullmatch(surely_decimal(".", ",")).any():
            if texts.str.contains(",").any():
                raise ValueError(f"{self.path}: column {name!r} mixes decimal points and commas. Use one kind.")
            grouped[:] = False
        plain = texts.where(~grouped, texts.str.replace(grouping, "", regex=False))
        plain = plain.str.replace(",", ".", regex=False) if self.decimal == "," else plain
        values = plain.where(plain.str.fullmatch(PLAIN_NUMBER), "nan").to_numpy(dtype=object).astype(float)
        if np.isfinite(values[percent]).any():
            self.notes.append(f"Read the percentages of {name} as fractions: 5% is 0.05.")
        return np.where(percent, values / 100, values)

    def table(
        self, target: str | None, ignore: Sequence[str] = (), keep: Collection[str] = (), weights: str | None = None
    ) -> Data:
        """Without text columns, incomplete rows, or row counters other than those to `keep`."""
        target = self.find(target, "target")
        roles = [target] if weights is None else [target, self.find(weights, "column of weights")]
        unwanted = {self.find(name) for name in ignore}
        columns = {name: self.numbers(name) for name in self.names if name not in unwanted or name in roles}
        for name, role in zip(roles, ("target", "column of weights")):
            if columns[name] is None:
                raise ValueError(
                    f"The {role} {name!r} holds text. Choose a column of numbers, with no units in its cells."
                )
        words = [name for name, values in columns.items() if values is None]
        for kind, left_out in (("text", words), ("empty", self.empty)):
            if left_out:
                self.notes.append(f"Left out {len(left_out)} {kind} column(s): {', '.join(left_out)}.")
        if not (names := [name for name in columns if name not in (*words, *roles)]):
            raise ValueError(f"{self.path} has no column of numbers to predict {target!r} from.")
        values = self._complete_rows({name: columns[name] for name in (*names, *roles)})
        X, y = values[:, : len(names)], values[:, len(names)]
        self.weights = None if weights is None else values[:, -1]
        if counters := row_counters(X, names, [*map(self.find, keep)]):
            self.notes.append(
                f"Left out {', '.join(counters)}, a row counter. If it is a variable, say --keep {counters[0]}."
            )
            X, names = X[:, [name not in counters for name in names]], [name for name in names if name not in counters]
        return Data(X, y, names, target)

    def _complete_rows(self, columns: dict[str, Any]) -> Array:
        values = np.array(list(columns.values())).T
        if (incomplete := np.isnan(values).any(axis=1)).any():
            where = ", ".join(name for name, column in columns.items() if np.isnan(column).any())
            rows = listed(self.cells.index[incomplete])
            self.notes.append(f"Left out {incomplete.sum()} row(s) with empty cells in {where}: row {rows}.")
        if incomplete.sum() > len(values) - 2:
            raise ValueError(
                f"{self.path} has fewer than two complete rows. Add rows, or --ignore the emptiest columns."
            )
        return values[~incomplete] if incomplete.any() else values


def _loosely(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").split())


def _true_numbers(column: Any) -> Array:
    """A workbook's cells that are numbers already. Read again as text, 1.125 could become 1125."""
    return np.array(
        [isinstance(cell, int | float) and not isinstance(cell, bool) and cell == cell for cell in column], dtype=bool
    )


def _is_words(column: Any) -> bool:
    sample = column.iloc[:: len(column) // SAMPLE_CELLS + 1].dropna()
    return (
        len(column) > SAMPLE_CELLS
        and not any(NUMBER_LIKE.fullmatch(str(cell).strip()) for cell in sample)
        and sample.nunique() > 1
    )


def _cleaned(column: Any) -> Any:
    """A column as text, without currency signs, or the spaces and apostrophes that group digits."""
    texts = (
        column.astype(object)
        .where(column.notna() & ~_true_numbers(column), "")
        .map(str)
        .astype(object)
        .str.strip()
        .str.replace("−", "-")
    )
    return texts.str.replace(r"(?<=\d)[\s'’](?=\d{3}(?!\d)|%)|\s?[$€£]\s?", "", regex=True)
