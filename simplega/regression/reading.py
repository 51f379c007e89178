"""Tables as people save them: CSV, TSV and xlsx. pandas reads the cells; this works out what they mean."""

from __future__ import annotations

import csv
import io
import os
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import optional_module
from ..core.files import MAX_TEXT_BYTES, read_text

SAMPLE_ROWS = 200
EMPTY = {"", "na", "n/a", "#n/a", "nan", "null", "?"}
NUMBER_LIKE = re.compile(r"[-+−]?[\d.,'’\s]*\d[\d.,]*([eE][-+]?\d+)?")


def _surely_decimal(sign: str, other: str) -> str:
    """The forms of number in which only `sign` can be the decimal sign. 1,234 and 1.234 are not among them."""
    thousands = rf"\d{{1,3}}(?:[{other}]\d{{3}})"
    forms = [
        rf"\d*[{sign}](?:\d\d?|\d{{4,}})",
        rf"(?:0|\d{{4,}})?[{sign}]\d+",
        rf"{thousands}+[{sign}]\d+",
        thousands + "{2,}",
    ]
    return rf"[-+]?(?:{'|'.join(forms)})(?:[eE][-+]?\d+)?"


class Sheet:
    """A table's cells under its column names. Rows are named by their line in the file."""

    def __init__(self, path: str | os.PathLike[str], decimal: str | None = None) -> None:
        self.path, self.pandas = path, optional_module("pandas")
        #: What was left out, for the user to read.
        self.notes: list[str] = []
        self.names, self.cells = (
            self._read_workbook() if Path(path).suffix.lower() in (".xlsx", ".xlsm") else self._read_text()
        )
        self.texts = {
            name: _cleaned(column)
            for name, column in zip(self.names, self._columns())
            if column.dtype.kind not in "iuf"
        }
        self.decimal = decimal or self._decimal_sign()

    def _columns(self) -> list[Any]:
        return [self.cells[label] for label in self.cells]

    def _read_text(self) -> tuple[list[str], Any]:
        if Path(self.path).suffix.lower() in (".xls", ".ods", ".numbers"):
            raise ValueError(f"{self.path} is in a format that is not read. Save it as xlsx or CSV.")
        text = read_text(self.path)
        lines = re.match(rf"(?:.*\n?){{0,{10 * SAMPLE_ROWS}}}", text)[0].split("\n")  # type: ignore[index]
        try:
            separator, rows = _split(lines)
            header, first = self._layout(rows)
            width = max(map(len, rows[first:] + [header]))
            with warnings.catch_warnings():
                warnings.simplefilter("error", self.pandas.errors.ParserWarning)
                cells = self.pandas.read_csv(
                    io.StringIO(text.split("\n", first)[-1]),
                    sep=r"\s+" if separator == " " else separator,
                    header=None,
                    names=range(width),
                    index_col=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    keep_default_na=False,
                    na_values=[""],
                    low_memory=False,
                )
        except (csv.Error, self.pandas.errors.ParserError, self.pandas.errors.ParserWarning) as error:
            raise ValueError(
                f"{self.path} has a row with too many cells or an open quote ({str(error).strip()}). Correct it."
            ) from None
        return self._named(header, cells, first)

    def _read_workbook(self) -> tuple[list[str], Any]:
        optional_module("openpyxl")
        with open(self.path, "rb") as file:
            try:
                if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_TEXT_BYTES:
                    raise ValueError(f"it unpacks to more than {MAX_TEXT_BYTES // 10**6} MB")
                sheets = self.pandas.read_excel(
                    file, sheet_name=None, header=None, dtype=object, keep_default_na=False, na_values=[""]
                )
            except Exception as error:  # A broken workbook can make its reader raise nearly anything.
                raise ValueError(f"{self.path} cannot be read as xlsx ({error}). Save it again, or as CSV.") from None
        title, cells = max(sheets.items(), key=lambda sheet: sheet[1].count().sum())
        self.notes += [f"Read the fullest of {len(sheets)} sheets, {title!r}."] * (len(sheets) > 1)
        header, first = self._layout(
            cells.head(SAMPLE_ROWS).fillna("").map(lambda cell: str(cell).strip()).to_numpy().tolist()
        )
        return self._named(header, cells[first:].reset_index(drop=True).infer_objects(), first)

    def _layout(self, rows: list[list[str]]) -> tuple[list[str], int]:
        """The header, if any, and the first row of data: the first with more numbers than words where numbers belong."""
        filled = [row for row in rows if any(row)]
        counts = Counter(at for row in filled for at, cell in enumerate(row) if NUMBER_LIKE.fullmatch(cell))
        numeric = {at for at, count in counts.items() if 2 * count >= max(counts.values())}
        for first, row in enumerate(rows):
            cells = [cell for at, cell in enumerate(row) if at in numeric and cell.lower() not in EMPTY]
            numbers = sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in cells)
            header = _header_among(rows[:first]) if numbers else []
            has_header = sum(map(bool, header)) >= max(len(numeric) - 1, min(len(numeric), 2))
            if numbers and 2 * numbers >= len(cells) and (has_header or numbers > len(numeric) / 2):
                skipped = [
                    str(line)
                    for line, above in enumerate(rows[:first], 1)
                    if any(above) and not (has_header and above is header)
                ]
                self.notes += [f"Passed over line {', '.join(skipped)} above the data."] * bool(skipped)
                return header if has_header else [], first
        raise ValueError(
            f"{self.path} holds no table of numbers. It needs a row for each case and a column for each variable."
        )

    def _named(self, header: list[str], cells: Any, first: int) -> tuple[list[str], Any]:
        cells.index += first + 1
        cells = cells.replace(r"^\s*$", np.nan, regex=True).dropna(how="all")
        if len(cells) and any(
            re.fullmatch(r"(grand )?totals?:?|sum", str(cell).strip().lower()) for cell in cells.iloc[-1]
        ):
            self.notes.append(f"Left out line {cells.index[-1]}, a row of totals.")
            cells = cells[:-1]
        used = [label for label in cells if cells[label].notna().any()]
        if header and (extra := [label for label in used if label >= len(header)]):
            raise ValueError(
                f"{self.path}, line {cells[extra[0]].first_valid_index()} has more cells than the header has names. "
                "Name every column; and with decimal commas, separate the columns with semicolons."
            )
        # Without a header, the columns are x0, x1, ...
        names = [" ".join(header[label].lstrip("# ").split()) if header else f"x{at}" for at, label in enumerate(used)]
        if unnamed := [label for label, name in zip(used, names) if not name]:
            self.notes.append(f"Left out column {', '.join(str(label + 1) for label in unnamed)}, which has no name.")
        names = [name for name in names if name]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"{self.path} has two columns named {repeated[0]!r}. Rename one.")
        return names, cells[[label for label in used if label not in unnamed]]

    def _decimal_sign(self) -> str | None:
        """None if the file gives no way to tell."""
        if any(texts.str.fullmatch(_surely_decimal(",", ".")).mean() > 0.02 for texts in self.texts.values()):
            return ","
        has_points = any((column.dropna() % 1).any() for column in self._columns() if column.dtype.kind == "f")
        return (
            "."
            if has_points or any(texts.str.fullmatch(_surely_decimal(".", ",")).any() for texts in self.texts.values())
            else None
        )

    def find(self, wanted: str | None, role: str = "column") -> str:
        """A column by name, in any letter case, or by its number from 1, or "last"."""
        alike = [name for name in self.names if name.lower() == " ".join((wanted or "").lower().split())]
        places = {str(number): name for number, name in enumerate(self.names, 1)} | dict.fromkeys(
            ["last"], self.names[-1] if self.names else ""
        )
        if found := wanted if wanted in self.names else alike[0] if len(alike) == 1 else places.get(wanted or ""):
            return found
        problem = f"Say which {role} to use" if wanted is None else f"{self.path} has no {role} {wanted!r}"
        raise ValueError(f"{problem}. The columns are: {', '.join(self.names)}. A column's number, or last, works too.")

    def numbers(self, name: str) -> Array | None:
        """A column's values, NaN where a cell is empty; None for a column of text."""
        column = self._columns()[self.names.index(name)]
        if name not in self.texts and (self.decimal != "," or not (column.dropna() % 1).any()):
            texts, values = None, column.to_numpy(dtype=float)
            strays = np.isinf(values)
        else:
            texts = self.texts[name] if name in self.texts else _cleaned(column)
            values = self._parsed(texts, name)
            strays = ~np.isfinite(values) & ~texts.str.lower().isin(EMPTY).to_numpy()
        if texts is not None and texts.str.fullmatch(NUMBER_LIKE.pattern).sum() < max(strays.sum(), 1):
            return None
        if strays.any():
            line = column.index[strays.argmax()]
            more = f" ({strays.sum() - 1} more cells of this column are not either)" * int(strays.sum() > 1)
            raise ValueError(
                f"{self.path}, row {line}: {str(column[line])!r:.60} in column {name!r} is not a number{more}. "
                "Correct it, or empty the cell to leave the row out."
            )
        return values

    def _parsed(self, texts: Any, name: str) -> Array:
        grouping = "." if self.decimal == "," else ","
        grouped = texts.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(?:\{grouping}\d{{3}})+(?:[.,]\d*)?")
        if self.decimal is None and grouped.any():
            raise ValueError(
                f"{self.path}, row {grouped.idxmax()}: is the comma of "
                f"{texts[grouped].iloc[0]!r} in column {name!r} a decimal sign? "
                'Say --decimal "," if so, and --decimal "." if it marks thousands.'
            )
        if self.decimal == "," and name not in self.texts and texts.str.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{1,3}").any():
            # It was read as decimals, so any zeros at the end are gone and 1.200 cannot be told from 1.2.
            raise ValueError(
                f"{self.path} has decimal commas, but column {name!r} has points. "
                "Save it with one kind, and no thousands marks."
            )
        plain = texts.where(~grouped, texts.str.replace(grouping, "", regex=False))
        plain = plain.str.replace(",", ".", regex=False) if self.decimal == "," else plain
        valid = plain.str.fullmatch(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
        return plain.where(valid, "nan").to_numpy(dtype=object).astype(float)

    def table(self, target: str | None, ignore: Sequence[str] = ()) -> tuple[Array, Array, list[str], str]:
        """X, y, the names of X's columns, and the target's; without text columns, and without incomplete rows."""
        target, unwanted = self.find(target, "target"), {self.find(name) for name in ignore}
        columns = {name: self.numbers(name) for name in self.names if name not in unwanted or name == target}
        if columns[target] is None:
            raise ValueError(
                f"The target {target!r} holds text. Choose a column of plain "
                "numbers, with no units or signs in its cells."
            )
        if words := [name for name, values in columns.items() if values is None]:
            self.notes.append(f"Left out {len(words)} text column(s): {', '.join(words)}.")
        names = [name for name in columns if name not in (*words, target)]
        if not names:
            raise ValueError(f"{self.path} has no column of numbers to predict {target!r} from.")
        values = np.array([columns[name] for name in (*names, target)]).T
        if (incomplete := np.isnan(values).any(axis=1)).any():
            where = ", ".join(name for name, gaps in zip((*names, target), np.isnan(values).any(axis=0)) if gaps)
            rows = ", ".join(map(str, self.cells.index[incomplete][:20])) + ", ..." * int(incomplete.sum() > 20)
            self.notes.append(f"Left out {incomplete.sum()} row(s) with empty cells in {where}: row {rows}.")
        return values[~incomplete, :-1], values[~incomplete, -1], names, target


def _cleaned(column: Any) -> Any:
    """A column as text, without the spaces and apostrophes that group digits."""
    texts = column.astype(object).where(column.notna(), "").map(str).astype(object).str.strip().str.replace("−", "-")
    return texts.str.replace(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", regex=True)


def _header_among(rows: list[list[str]]) -> list[str]:
    """The fullest row, not counting titles set off by an empty one. Of equals, the first: units come below names."""
    fullness = [sum(map(bool, row)) for row in rows]
    last = max((at for at, count in enumerate(fullness) if count), default=-1)
    first = max((at + 1 for at in range(last) if not fullness[at]), default=0)
    return max(rows[first : last + 1], key=lambda row: sum(map(bool, row)), default=[])


def _split(lines: list[str]) -> tuple[str, list[list[str]]]:
    """The separator and the lines' cells. A comma may be a decimal sign, so it comes after those that cannot."""
    last_lines = [line.strip() for line in lines if line.strip()][-5:]
    # In "1,5 2,5" the commas would split every row too.
    spaced = all(re.fullmatch(r"-?\d+(,\d+)?(\s+-?\d+(,\d+)?)+", line) for line in last_lines)
    for separator in "\t;| " if spaced else "\t;|, ":
        tidy = (" ".join(line.split()) if separator == " " else line for line in lines)
        rows = [
            [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
            for line in tidy
        ]
        if 2 * sum(len(row) > 1 for row in rows if any(row)) > sum(map(any, rows)):
            return separator, rows
    return "\t", [[line.strip()] for line in lines]
