"""Where a table's data start, and what its columns are called."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from .cells import EMPTY, NUMBER_LIKE

YEAR = re.compile(r"(?:1[89]|2[01])\d\d")

Rows = list[list[str]]


class Start(NamedTuple):
    #: Empty if there is no header.
    header: list[str]
    #: The first row of data, and the header's row, counting from 0.
    first: int
    header_row: int | None = None


def find_start(rows: Rows, has_header: bool | None) -> Start | None:
    """The data start at the first row with more numbers than words, unless those numbers are names."""
    counts = Counter(at for row in rows for at, cell in enumerate(row) if NUMBER_LIKE.fullmatch(cell))
    numeric = {at for at, count in counts.items() if 2 * count >= max(counts.values())}
    for first, row in enumerate(rows):
        cells = [cell for at, cell in enumerate(row) if at in numeric and cell.lower() not in EMPTY]
        numbers = sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in cells)
        if not numbers or 2 * numbers < len(cells):
            continue
        above = _header_among(rows[:first]) if has_header is not False else None
        if above is not None and sum(map(bool, rows[above])) >= max(len(numeric) - 1, min(len(numeric), 2)):
            is_a_title = sum(map(bool, rows[above])) < sum(map(bool, row)) and _are_names(
                row, rows[first + 1 :], numeric
            )
            if not is_a_title:
                return Start(rows[above], first, above)
        if numbers > len(numeric) / 2 or len(cells) == len(numeric):
            is_header = _are_names(row, rows[first + 1 :], numeric) if has_header is None else has_header
            return Start(row, first + 1, first) if is_header else Start([], first)
    return None


def _header_among(rows: Rows) -> int | None:
    """The fullest row, not counting titles set off by an empty one. Of equals, the first: units come below names."""
    fullness = [sum(map(bool, row)) for row in rows]
    last = max((at for at, count in enumerate(fullness) if count), default=-1)
    first = max((at + 1 for at in range(last) if not fullness[at]), default=0)
    return max(range(first, last + 1), key=fullness.__getitem__, default=None)


def _are_names(row: list[str], below: Rows, numeric: set[int]) -> bool:
    """As in `site,2019,2020` or `time,10,20,30`: whole numbers in order, that are unlike what stands below them."""
    cells = {at: cell for at, cell in enumerate(row) if at in numeric and cell.lower() not in EMPTY}
    labels = {at: int(cell) for at, cell in cells.items() if cell.isdecimal()}
    words = [cell for cell in cells.values() if not NUMBER_LIKE.fullmatch(cell)]
    values = [*labels.values()]
    if (
        len(labels) + len(words) < len(cells)
        or sorted(set(values)) not in (values, values[::-1])
        or not any(map(any, below))
    ):
        return False
    under = [other[at] for other in below for at in labels if other[at : at + 1] not in ([], [""])]
    are_years = all(YEAR.fullmatch(str(value)) for value in values) and 2 * sum(
        map(bool, map(YEAR.fullmatch, under))
    ) < len(under)
    if words or (are_years and len(values) > 1 and max(values) - min(values) <= 10 * len(values)):
        return True
    has_label = any(cell for at, cell in enumerate(row) if at not in numeric)
    is_even = len(values) > 2 and len({after - before for before, after in zip(values, values[1:])}) == 1
    return has_label and is_even and 2 * sum(cell.lstrip("-").isdecimal() for cell in under) < len(under)
