"""Reading a CSV or TSV file: its comments and its separator."""

from __future__ import annotations

import csv
import os
import re
import warnings
from itertools import islice
from typing import IO, Any

from ..support.files import MAX_TEXT_BYTES, FilePath
from .header import Rows, Start

SAMPLE_ROWS, MAX_CELLS = 1000, 60_000_000
#: A spreadsheet's errors and a header such as `#,x,y` begin with the sign too.
COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A|[,;|\t])")


class TextTable:
    """`rows` are the cells of its first lines, in which a comment is an empty row unless it names the columns."""

    def __init__(self, path: FilePath, file: IO[str]) -> None:
        if os.path.getsize(path) > MAX_TEXT_BYTES:
            raise ValueError(
                f"{path} is larger than the limit of {MAX_TEXT_BYTES // 10**6:,} MB. Use some of its rows."
            )
        self.path, self.file = path, file
        head = [line.rstrip("\n") for line in islice(file, SAMPLE_ROWS)]
        head[:1] = [line.lstrip("\ufeff") for line in head[:1]]
        filled = [line for line in head if line.strip()]
        #: Unless it begins every row, as in "#1,2.5".
        self.has_comments = not all(re.match(r"\s*#\S", line) for line in filled[-3:])
        self.comments = {number for number, line in enumerate(head) if self._is_comment(line)}
        self.separator, self.rows = _split(
            ["" if number in self.comments else line for number, line in enumerate(head)]
        )
        self.head = head

    def _is_comment(self, line: str) -> bool:
        return self.has_comments and "#" in line[:20] and bool(COMMENT.match(line))

    def commented_header(self, start: Start) -> Start:
        """NumPy's savetxt, and many instruments, write the names as the last comment above the data."""
        width = len(self.rows[start.first])
        for number in sorted((each for each in self.comments if each < start.first), reverse=True):
            text = self.head[number].strip().lstrip("#").strip()
            for names in (_cells(text, self.separator), _cells(text, " "), _cells(text, ",")):
                if (
                    len(names) == width
                    and len(set(names)) == width
                    and not any(re.fullmatch(r"[-+.\d]+|.*[:=]", name) for name in names)
                ):
                    return Start(names, start.first, number)
        return start

    def cells(self, start: Start, decimal: str, pandas: Any) -> Any:
        """A DataFrame, whose index is each row's line in the file."""
        width = max(map(len, [start.header, *self.rows[start.first :]]))
        self.file.seek(0)
        skipped, lines = set(range(start.first)), 0
        for lines, line in enumerate(self.file, start=1):
            if self._is_comment(line):
                skipped.add(lines - 1)
            if lines * width > MAX_CELLS:
                raise ValueError(f"{self.path} has more than the limit of {MAX_CELLS:,} cells. Use some of its rows.")
        cells = self._parsed(pandas, width, skipped, decimal)
        self.comments |= {number for number in skipped if number >= start.first}
        numbers = pandas.RangeIndex(1, max(lines, len(cells) + len(skipped)) + 1)
        cells.index = numbers.delete(sorted(each for each in skipped if each < len(numbers)))[: len(cells)]
        return cells

    def _parsed(self, pandas: Any, width: int, skipped: set[int], decimal: str) -> Any:
        self.file.seek(0)
        errors = pandas.errors
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", errors.ParserWarning)
                warnings.simplefilter("ignore", errors.DtypeWarning)
                return pandas.read_csv(
                    _Without(self.file, skipped), sep=r"\s+" if self.separator == " " else self.separator, header=None,
                    names=range(width), index_col=False, decimal=decimal, keep_default_na=False, na_values=[""],
                    skip_blank_lines=False, skipinitialspace=True,
                )  # fmt: skip
        except (errors.ParserError, errors.ParserWarning) as error:
            if "memory" in str(error):
                raise MemoryError(f"{self.path} does not fit in this machine's memory. Use some of its rows.") from None
            raise unreadable(self.path, error) from None


class _Without:
    """A text file less some of its lines, in the form that pandas reads."""

    def __init__(self, file: IO[str], skipped: set[int]) -> None:
        self.lines = (line for number, line in enumerate(file) if number not in skipped)

    def __iter__(self) -> Any:
        return self.lines

    def read(self, size: int = -1) -> str:
        return "".join(islice(self.lines, SAMPLE_ROWS))


def unreadable(path: FilePath, error: Exception) -> ValueError:
    return ValueError(f"{path} has a row with too many cells or an open quote ({str(error).strip()}). Correct it.")


def _cells(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _split(lines: list[str]) -> tuple[str, Rows]:
    """The separator and the lines' cells. A comma may be a decimal sign, so it comes after those that cannot."""
    last_lines = [line.strip() for line in lines if line.strip()][-5:]
    # In "1,5 2,5" the commas would split every row too.
    spaced = all(re.fullmatch(r"-?\d+(,\d+)?(\s+-?\d+(,\d+)?)+", line) for line in last_lines)
    for separator in "\t;| " if spaced else "\t;|, ":
        rows = [_cells(line, separator) for line in lines]
        if 2 * sum(len(row) > 1 for row in rows if any(row)) > sum(map(any, rows)):
            return separator, rows
    return "\t", [[line.strip()] for line in lines]
