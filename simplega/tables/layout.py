"""Finding the table in a CSV, TSV or xlsx file, and naming its columns."""

from __future__ import annotations

import csv
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

from ..support.decimals import DOUBTFUL, decimal_sign
from ..support.files import MAX_TEXT_BYTES, FilePath
from ..support.optional import optional_module
from .cells import bare
from .header import Rows, Start, find_start
from .text_files import SAMPLE_ROWS, TextTable, unreadable
from .totals import footer, subtotals

#: Decimal commas in no more than this share of the rows are slips of the pen.
SLIPS = 0.02


class Layout:
    """`cells` is a DataFrame with a column for each of `names`. Its index is each row's line in the file."""

    def __init__(
        self, path: FilePath, decimal: str | None = None, encoding: str = "utf-8", has_header: bool | None = None
    ) -> None:
        self.path, self.decimal, self.has_header = path, decimal, has_header
        self.pandas = optional_module("pandas")
        #: What was left out, for the user to read.
        self.notes: list[str] = []
        if (ending := Path(path).suffix.lower()) in (".xls", ".ods", ".numbers"):
            raise ValueError(f"{path} is in a format that is not read. Save it as xlsx or CSV.")
        header, cells = self._workbook() if ending in (".xlsx", ".xlsm") else self._text(encoding)
        if not self.decimal and (cells.select_dtypes(float) % 1 > 0).any(axis=None):
            self.decimal = "."  # A whole column has been read that way.
        for label in [label for label in cells if cells[label].dtype.kind not in "iuf"]:
            cells[label] = cells[label].where(cells[label].astype(str).str.strip() != "")
        cells = _without(cells, cells.index[cells.isna().all(axis=1)])
        cells = self._left_out(cells, footer(cells), "totals, means or remarks beneath the data")
        self.cells = self._left_out(cells, subtotals(cells, self.decimal), "totals or means of the rows above")
        self.has_header = bool(header)
        self._name_columns(header)

    def _left_out(self, cells: Any, lines: list[int], what: str) -> Any:
        if lines:
            self.notes.append(f"Left out line {listed(lines)}: {what}.")
        return _without(cells, lines)

    def _text(self, encoding: str) -> tuple[list[str], Any]:
        try:
            with open(self.path, encoding=encoding) as file:
                table = TextTable(self.path, file)
                start = self._start(table.rows, table)
                self._settle_decimal_sign(table.rows[start.first :], table.separator)
                cells = table.cells(start, self.decimal or ".", self.pandas)
        except csv.Error as error:
            raise unreadable(self.path, error) from None
        except UnicodeError:
            raise ValueError(
                f"{self.path} is not {encoding} text. Say what it is with --encoding; "
                "Excel on Windows saves CSV as cp1252 in western languages, and Unicode Text as utf-16."
            ) from None
        except LookupError as error:
            if type(error) is not LookupError:
                raise
            raise ValueError(f"{encoding!r} is no encoding of text. Try utf-8, cp1252 or utf-16.") from None
        if comments := sorted(table.comments - {start.header_row}):
            self.notes.append(f"Passed over the comments in line {listed([number + 1 for number in comments])}.")
        return start.header, cells

    def _settle_decimal_sign(self, rows: Rows, separator: str | None = None) -> None:
        """Semicolons are used where the comma is the decimal sign, and there a point may mark thousands."""
        texts = [bare(cell) for row in rows for cell in row]
        self.decimal = self.decimal or decimal_sign(texts, SLIPS * len(rows))
        doubtful = [text for text in texts if "." in text and DOUBTFUL.fullmatch(text)]
        if not self.decimal and separator == ";" and doubtful:
            raise ValueError(
                f"{self.path}: is the point of {doubtful[0]!r} a decimal sign? "
                'Say --decimal "." if so, and --decimal "," if it marks thousands.'
            )

    def _workbook(self) -> tuple[list[str], Any]:
        optional_module("openpyxl")
        with open(self.path, "rb") as file:
            try:
                if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_TEXT_BYTES:
                    raise ValueError(f"it unpacks to more than {MAX_TEXT_BYTES // 10**6} MB")
                sheets = self.pandas.read_excel(
                    file, None, header=None, dtype=object, keep_default_na=False, na_values=[""]
                )
            except Exception as error:  # A broken workbook can make its reader raise nearly anything.
                raise ValueError(f"{self.path} cannot be read as xlsx ({error}). Save it again, or as CSV.") from None
        title, cells = max(sheets.items(), key=lambda sheet: sheet[1].count().sum())
        if len(sheets) > 1:
            self.notes.append(f"Read the fullest of {len(sheets)} sheets, {title!r}.")
        rows = [[str(cell).strip() for cell in row] for row in cells.head(SAMPLE_ROWS).to_numpy(na_value="")]
        header, first, _ = self._start(rows)
        self._settle_decimal_sign(rows[first:])
        cells.index += 1
        return header, cells[first:].infer_objects().copy()

    def _start(self, rows: Rows, table: TextTable | None = None) -> Start:
        if (start := find_start(rows, self.has_header)) is None:
            raise ValueError(
                f"{self.path} holds no table of numbers. It needs a row for each case and a column for each variable."
            )
        if table and not start.header and self.has_header is not False:
            start = table.commented_header(start)
        if skipped := [at + 1 for at, row in enumerate(rows[: start.first]) if any(row) and at != start.header_row]:
            self.notes.append(f"Passed over line {listed(skipped)} above the data.")
        if self.has_header is None and any(name.isdecimal() for name in start.header) and start.header_row is not None:
            self.notes.append(f"Took line {start.header_row + 1} for the header. If it is data, say --no-header.")
        elif self.has_header is None and not start.header:
            self.notes.append(
                f"Found no header, so the columns are x0, x1, ... If line {start.first + 1} is one, say --header."
            )
        return start

    def _name_columns(self, header: list[str]) -> None:
        used = [label for label in self.cells if self.cells[label].notna().any()]
        if header and used and used[-1] >= len(header):
            raise ValueError(
                f"{self.path}, line {self.cells[used[-1]].first_valid_index()} "
                "has more cells than the header has names. "
                "Name every column; and with decimal commas, separate the columns with semicolons."
            )
        titles = {label: " ".join(title.split()) for label, title in enumerate(header)}
        #: For each column that is used, its place in the file.
        self.places = used
        names = {label: titles[label] if header else f"x{number}" for number, label in enumerate(used)}
        #: Named columns with nothing in them.
        self.empty = [title for label, title in titles.items() if title and label not in names]
        if unnamed := [str(label + 1) for label, name in names.items() if not name]:
            self.notes.append(f"Left out column {', '.join(unnamed)}, which has no name.")
        self.names = [name for name in names.values() if name]
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            raise ValueError(f"{self.path} has two columns named {repeated[0]!r}. Rename one.")
        self.cells = self.cells[[label for label in used if names[label]]].set_axis(self.names, axis=1)


def _without(cells: Any, lines: Any) -> Any:
    return cells.drop(index=lines) if len(lines) else cells  # Dropping nothing would still copy everything.


def listed(lines: Any) -> str:
    return ", ".join(map(str, lines[:20])) + ", ..." * (len(lines) > 20)
