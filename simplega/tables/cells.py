"""What one cell holds: a number, perhaps with a currency or a percent sign; nothing; or words."""

from __future__ import annotations

import re
from typing import Any

from ..core.kernels import Array
from ..support.decimals import number_from

EMPTY = {"", "na", "n/a", "#n/a", "nan", "null", "?"}
NUMBER_LIKE = re.compile(r"[-+−]?[$€£]?\s?[-−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?[%$€£]?")
#: Spaces and apostrophes that group digits, and signs of currency and percent.
ORNAMENTS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))|\s?[$€£]\s?|\s?%$")


def bare(text: str) -> str:
    return ORNAMENTS.sub("", text.strip().replace("−", "-"))


def is_percentage(cell: Any) -> bool:
    return str(cell).rstrip().endswith("%")


def cell_value(cell: Any, decimal: str | None) -> float:
    """NaN if it holds no number. A workbook's true numbers are not read again as text: 1.125 could become 1125."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return cell
    return number_from(bare(str(cell)), decimal) / (100 if is_percentage(cell) else 1)


def column_values(column: Any, decimal: str | None) -> Array:
    is_plain = column.dtype.kind in "iuf"
    return (column if is_plain else column.map(lambda cell: cell_value(cell, decimal))).to_numpy(dtype=float)
