"""Problem files as lines of numbers, however they were separated."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from ..support.decimals import decimal_sign, number_from
from ..support.files import FilePath, read_text


class Line(NamedTuple):
    number: int
    values: list[float]


def text_lines(path: FilePath) -> list[str]:
    """The file's lines, without # comments and quotes."""
    return [line.partition("#")[0].replace('"', "").strip() for line in read_text(path).splitlines()]


def numeric_lines(texts: list[str], path: FilePath) -> list[Line]:
    """The lines of numbers. Empty lines, and titles above the numbers, are passed over."""
    rows = _split(texts)
    sign = decimal_sign([cell for cells in rows for cell in cells])
    lines: list[Line] = []
    for number, cells in enumerate(rows, start=1):
        values = [number_from(cell, sign) for cell in cells]
        strays = [cell for cell, value in zip(cells, values) if not math.isfinite(value)]
        if strays and (lines or math.isfinite(values[0])) and not _is_heading(cells, strays, lines):
            raise ValueError(f"{path}, line {number}: {strays[0]!r:.40} is not a plain number. Write it like 1234.5.")
        if cells and not strays:
            lines.append(Line(number, values))
    if not lines:
        raise ValueError(f"{path} holds no numbers.")
    return lines


def _is_heading(cells: list[str], strays: list[str], lines: list[Line]) -> bool:
    """Words such as "profit weight" may stand between the first line and the data."""
    return len(lines) == 1 and len(strays) == len(cells)


def _split(texts: list[str]) -> list[list[str]]:
    """A comma is part of a number where something else separates the numbers, and a separator otherwise."""
    keeps_commas = any(
        re.search(r"\d\s*;|\d\s+[-\d]", text) for text in texts if re.match(r"[-\d]", text) and "," in text
    )
    return [re.findall(r"[^\s;|]+" if keeps_commas else r"[^\s;,|]+", text) for text in texts]


def numbers_in(lines: Iterable[Line]) -> list[float]:
    return [value for line in lines for value in line.values]


def count_in(line: Line, path: FilePath) -> int:
    if (count := line.values[0]) < 1 or count % 1:
        raise ValueError(f"{path}, line {line.number}: the count of items must be whole and positive, not {count:g}.")
    return int(count)
