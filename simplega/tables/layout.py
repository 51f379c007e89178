"""Finding the table in a CSV, TSV or xlsx file: its separator, its header, and where its rows start and end."""

from __future__ import annotations

import csv
import io
import os
import re
import warnings
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

from ..support.files import MAX_TEXT_BYTES, read_text
from ..support.optional import optional_module

SAMPLE_ROWS = 1000
EMPTY = {"", "na", "n/a", "#n/a", "nan", "null", "?"}
NUMBER_LIKE = re.compile(r"[-+−]?[$€£]?\s?[-−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?[%$€£]?")
SUMMARY = re.compile(r"(?:grand |sub)?totals?|sum|average|avg|mean|median|min|max|count|std?\.? ?(?:dev)?|sd")


class Layout:
    """`cells` is a DataFrame with a column for each of `names`. Its index is each row's line in the file."""

    def __init__(self, path: str | os.PathLike[str], decimal: str | None) -> None:
        self.path = path
        self.decimal = decimal
        self.pandas = optional_module("pandas")
        #: What was left out, for the user to read.
        self.notes: list[str] = []
        if (ending := Path(path).suffix.lower()) in (".xls", ".ods", ".numbers"):
            raise ValueError(f"{path} is in a format that is not read. Save it as xlsx or CSV.")
        header, cells, first = self._workbook() if ending in (".xlsx", ".xlsm") else self._text()
        cells.index = range(first + 1, first + 1 + len(cells))
        for label in [label for label in cells if cells[label].dtype.kind not in "iuf"]:
            cells[label] = cells[label].where(cells[label].astype(str).str.strip() != "")
        self.cells = self._without_footer(cells.dropna(how="all"))
        self._name_columns(header)

    def _text(self) -> tuple[list[str], Any, int]:
        text = read_text(self.path)
        errors = self.pandas.errors
        try:
            separator, rows = _split(text.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS])
            header, first = self._start(rows)
            sample = [cell for row in rows[first:] for cell in row if "," in cell]
            sure = sum(bool(re.fullmatch(surely_decimal(",", "."), cell)) for cell in sample)
            if self.decimal is None and sure > 0.02 * len(rows[first:]):
                self.decimal = ","
            with warnings.catch_warnings():
                warnings.simplefilter("error", errors.ParserWarning)
                cells = self.pandas.read_csv(
                    io.StringIO(text.split("\n", first)[-1]), sep=r"\s+" if separator == " " else separator,
                    header=None, names=range(max(map(len, [header, *rows[first:]]))), index_col=False,
                    decimal=self.decimal or ".", keep_default_na=False, na_values=[""],
                    skip_blank_lines=False, skipinitialspace=True, low_memory=False,
                )  # fmt: skip
        except (csv.Error, errors.ParserError, errors.ParserWarning) as error:
            cause = str(error).strip()
            raise ValueError(
                f"{self.path} has a row with too many cells or an open quote ({cause}). Correct it."
            ) from None
        return header, cells, first

    def _workbook(self) -> tuple[list[str], Any, int]:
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
        rows = cells.head(SAMPLE_ROWS).to_numpy().tolist()
        header, first = self._start(
            [["" if self.pandas.isna(cell) else str(cell).strip() for cell in row] for row in rows]
        )
        return header, cells[first:].infer_objects().copy(), first

    def _start(self, rows: list[list[str]]) -> tuple[list[str], int]:
        """The header, if any, and where the data start: at the first row with more numbers than words."""
        counts = Counter(at for row in rows for at, cell in enumerate(row) if NUMBER_LIKE.fullmatch(cell))
        numeric = {at for at, count in counts.items() if 2 * count >= max(counts.values())}
        for first, row in enumerate(rows):
            cells = [cell for at, cell in enumerate(row) if at in numeric and cell.lower() not in EMPTY]
            numbers = sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in cells)
            if not numbers or 2 * numbers < len(cells):
                continue
            header = _header_among(rows[:first])
            header = header if sum(map(bool, header)) >= max(len(numeric) - 1, min(len(numeric), 2)) else []
            if header or numbers > len(numeric) / 2:
                if skipped := [
                    str(line) for line, above in enumerate(rows[:first], 1) if any(above) and above is not header
                ]:
                    self.notes.append(f"Passed over line {', '.join(skipped)} above the data.")
                return header, first
        raise ValueError(
            f"{self.path} holds no table of numbers. It needs a row for each case and a column for each variable."
        )

    def _without_footer(self, cells: Any) -> Any:
        """Rows of totals or means at the end are no cases, and nor is a remark beneath the table."""
        footer: list[int] = []
        for line in reversed(cells.index[1:][-20:]):
            texts = [str(cell).strip().lower() for cell in cells.loc[line].dropna()]
            is_remark = len(texts) == 1 and cells.shape[1] > 1 and not NUMBER_LIKE.fullmatch(texts[0])
            if not is_remark and not SUMMARY.fullmatch(texts[0].rstrip(":")):
                break
            footer.insert(0, line)
        if footer:
            self.notes.append(
                f"Left out line {', '.join(map(str, footer))}: totals, means or remarks beneath the data."
            )
        return cells.drop(index=footer)

    def _name_columns(self, header: list[str]) -> None:
        used = [label for label in self.cells if self.cells[label].notna().any()]
        if header and used and used[-1] >= len(header):
            raise ValueError(
                f"{self.path}, line {self.cells[used[-1]].first_valid_index()} "
                "has more cells than the header has names. "
                "Name every column; and with decimal commas, separate the columns with semicolons."
            )
        titles = {label: " ".join(title.lstrip("# ").split()) for label, title in enumerate(header)}
        names = {label: titles[label] if header else f"x{number}" for number, label in enumerate(used)}
        #: Named columns with nothing in them.
        self.empty = [title for label, title in titles.items() if title and label not in names]
        if unnamed := [str(label + 1) for label, name in names.items() if not name]:
            self.notes.append(f"Left out column {', '.join(unnamed)}, which has no name.")
        self.names = [name for name in names.values() if name]
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            raise ValueError(f"{self.path} has two columns named {repeated[0]!r}. Rename one.")
        self.cells = self.cells[[label for label in used if names[label]]].set_axis(self.names, axis=1)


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


def surely_decimal(sign: str, other: str) -> str:
    """The forms of number in which only `sign` can be the decimal sign. 1,234 and 1.234 are not among them."""
    thousands = rf"\d{{1,3}}(?:[{other}]\d{{3}})"
    forms = [
        rf"\d*[{sign}](?:\d\d?|\d{{4,}})",  # Not three digits after it.
        rf"(?:0|\d{{4,}})?[{sign}]\d+",  # Not a group of digits before it.
        rf"{thousands}+[{sign}]\d+",  # The other sign comes first.
        thousands + "{2,}",  # The other sign comes twice.
    ]
    return rf"[-+]?(?:{'|'.join(forms)})(?:[eE][-+]?\d+)?"
