"""A table's columns as numbers, however people wrote them. What could be read two ways is never guessed."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.kernels import Array
from ..support.decimals import DOUBTFUL, decimal_sign, needs_sign
from .cells import EMPTY, NUMBER_LIKE, bare, column_values, is_percentage
from .counters import row_counters
from .layout import SLIPS, Layout, listed

#: A column is words if this many of its cells, spread over its length, have nothing like a number.
SAMPLE_CELLS = 1000
#: In a shorter name, letter case tells quantities apart: T and t, Re and RE.
SHORTEST_WORD = 3


class Data(NamedTuple):
    X: Array
    y: Array
    names: list[str]
    target: str


class Sheet(Layout):
    #: After `table`, each row's weight if a column of them was named.
    weights: Array | None = None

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
        if not self.has_header:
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
        blank = sorted(set(range(self.places[-1])) - set(self.places))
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
        column = self.cells[name]
        if column.dtype.kind in "iuf":
            values = column.to_numpy(dtype=float)
            strays = np.isinf(values)
        elif _is_words(column):
            return None
        else:
            texts = [str(cell).strip() for cell in column.to_numpy(dtype=object, na_value="")]
            values = column_values(column, self._decimal_sign_of(name))
            strays = ~np.isfinite(values) & [text.lower() not in EMPTY for text in texts]
            if sum(bool(NUMBER_LIKE.fullmatch(text)) for text in texts) < max(strays.sum(), 1):
                return None
            if any(map(is_percentage, texts)):
                self.notes.append(f"Read the percentages of {name} as fractions: 5% is 0.05.")
        if strays.any():
            line = column.index[strays.argmax()]
            more = f", nor are {strays.sum() - 1} more" if strays.sum() > 1 else ""
            raise ValueError(
                f"{self.path}, row {line}: {str(column[line])!r:.60} in column {name!r} is not a number{more}. "
                "Correct it, or empty the cell to leave the row out."
            )
        return values

    def _decimal_sign_of(self, name: str) -> str | None:
        """A column may show that it has another sign than the rest."""
        texts = {line: bare(cell) for line, cell in self.cells[name].items() if isinstance(cell, str)}
        sign = decimal_sign(texts.values(), SLIPS * len(self.cells)) or self.decimal
        for line, text in texts.items():
            if sign is None and "," in text and DOUBTFUL.fullmatch(text):
                raise ValueError(
                    f"{self.path}, row {line}: is the comma of {text!r} in column {name!r} "
                    'a decimal sign? Say --decimal "," if so, and --decimal "." if it marks thousands.'
                )
            if sign == "," and needs_sign(text, "."):
                raise ValueError(f"{self.path}: column {name!r} mixes decimal points and commas. Use one kind.")
        return sign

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


def _is_words(column: Any) -> bool:
    sample = column.iloc[:: len(column) // SAMPLE_CELLS + 1].dropna()
    return sample.nunique() > 1 and not any(NUMBER_LIKE.fullmatch(str(cell).strip()) for cell in sample)
