"""A table's columns as numbers, however people wrote them. What could be read two ways is never guessed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.kernels import Array
from .layout import EMPTY, NUMBER_LIKE, Layout, surely_decimal

PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


class Sheet:
    def __init__(self, path: str | os.PathLike[str], decimal: str | None = None) -> None:
        self.path = path
        layout = Layout(path, decimal)
        self.cells, self.names, self.empty, self.notes = layout.cells, layout.names, layout.empty, layout.notes
        #: The columns that pandas did not find to be plain numbers.
        self.texts = {
            name: _cleaned(self.cells[name]) for name in self.names if self.cells[name].dtype.kind not in "iuf"
        }
        self.decimal = layout.decimal or self._decimal_sign()

    def _decimal_sign(self) -> str | None:
        """None if the file gives no way to tell."""
        texts = [column.str.rstrip("%") for column in self.texts.values()]
        if any(column.str.fullmatch(surely_decimal(",", ".")).mean() > 0.02 for column in texts):
            return ","
        has_fractions = any((self.cells[name].dropna() % 1).any() for name in self.names if name not in self.texts)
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

    def numbers(self, name: str) -> Array | None:
        """A column's values, NaN where a cell is empty; None for a column that is mostly words."""
        column = self.cells[name]
        texts = self.texts.get(name)
        if texts is None:
            values = column.to_numpy(dtype=float)
            strays = np.isinf(values)
        else:
            values = self._parsed(texts, name)
            strays = ~np.isfinite(values) & ~texts.str.lower().isin(EMPTY).to_numpy()
            if texts.str.fullmatch(NUMBER_LIKE.pattern).sum() < max(strays.sum(), 1):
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

    def table(self, target: str | None, ignore: Sequence[str] = ()) -> tuple[Array, Array, list[str], str]:
        """X, y, the names of X's columns, and the target's; without text columns, and without incomplete rows."""
        target = self.find(target, "target")
        unwanted = {self.find(name) for name in ignore}
        columns = {name: self.numbers(name) for name in self.names if name not in unwanted or name == target}
        if columns[target] is None:
            raise ValueError(
                f"The target {target!r} holds text. Choose a column of numbers, with no units in its cells."
            )
        words = [name for name, values in columns.items() if values is None]
        for kind, left_out in (("text", words), ("empty", self.empty)):
            if left_out:
                self.notes.append(f"Left out {len(left_out)} {kind} column(s): {', '.join(left_out)}.")
        if not (names := [name for name in columns if name not in (*words, target)]):
            raise ValueError(f"{self.path} has no column of numbers to predict {target!r} from.")
        values = self._complete_rows({name: columns[name] for name in (*names, target)})
        return values[:, :-1], values[:, -1], names, target

    def _complete_rows(self, columns: dict[str, Any]) -> Array:
        values = np.array(list(columns.values())).T
        if (incomplete := np.isnan(values).any(axis=1)).any():
            where = ", ".join(name for name, column in columns.items() if np.isnan(column).any())
            rows = ", ".join(map(str, self.cells.index[incomplete][:20])) + (", ..." if incomplete.sum() > 20 else "")
            self.notes.append(f"Left out {incomplete.sum()} row(s) with empty cells in {where}: row {rows}.")
        if incomplete.sum() > len(values) - 2:
            raise ValueError(
                f"{self.path} has fewer than two complete rows. Add rows, or --ignore the emptiest columns."
            )
        return values[~incomplete]


def _loosely(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").split())


def _cleaned(column: Any) -> Any:
    """A column as text, without currency signs, or the spaces and apostrophes that group digits."""
    texts = column.astype(object).where(column.notna(), "").map(str).astype(object).str.strip().str.replace("−", "-")
    return texts.str.replace(r"(?<=\d)[\s'’](?=\d{3}(?!\d)|%)|\s?[$€£]\s?", "", regex=True)
