"""Rows of totals, means and remarks, which are no cases."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from ..core.kernels import Array
from .cells import NUMBER_LIKE, column_values

SUMMARY = r"(?:grand |sub[- ]?)?totals?|(?:zwischen)?summe?|average|avg|mean|median|min|max|count|std?\.? ?(?:dev)?|sd"
#: These labels mean nothing else. Any other that has one of the words, like a person called Max, must add up.
SURE = re.compile(r"(?:grand total|sub[- ]?total)\b.*|.*\bsub[- ]?total|totals?")
#: A total agrees to within this share, since the cells that it adds may be rounded.
AGREEMENT = 0.01
#: A table with more labelled rows than this has them for another reason.
MOST_CANDIDATES = 5000


def footer(cells: Any) -> list[int]:
    """The lines at the end that are totals, means or remarks."""
    lines: list[int] = []
    for line in reversed(cells.index[1:][-20:]):
        texts = [str(cell).strip().lower() for cell in cells.loc[line].dropna()]
        is_remark = len(texts) == 1 and cells.shape[1] > 1 and not NUMBER_LIKE.fullmatch(texts[0])
        if not is_remark and not re.fullmatch(SUMMARY, texts[0].rstrip(":")):
            break
        lines.insert(0, line)
    return lines


def subtotals(cells: Any, decimal: str | None) -> list[int]:
    """The lines inside the table that sum up the rows above: labelled so, or with no label where others have one."""
    labels = _labels(cells)
    if not labels or len(labels) > MOST_CANDIDATES:
        return []
    values = np.column_stack([column_values(cells[column], decimal) for column in cells])
    is_case = np.ones(len(cells), dtype=bool)
    start = 0
    for row, label in sorted(labels.items()):
        blocks = [values[since:row][is_case[since:row]] for since in (start, 0)]
        if SURE.fullmatch(label) or any(_sums_up(values[row], block, bool(label)) for block in blocks):
            is_case[row] = False
            start = start if row + 1 in labels else row + 1  # A mean may follow its total.
    return cells.index[~is_case].tolist()


def _labels(cells: Any) -> dict[int, str]:
    labels: dict[int, str] = {}
    for column in [column for column in cells if cells[column].dtype.kind not in "iuf"]:
        codes, texts = cells[column].factorize()
        found = {
            code: text.strip(" :").lower()
            for code, text in enumerate(texts)
            if isinstance(text, str) and re.search(rf"(?i)\b(?:{SUMMARY})\b", text)
        }
        if 0 < (codes < 0).mean() < 0.4 and not NUMBER_LIKE.fullmatch(str(texts[0]).strip()):
            labels = dict.fromkeys(np.flatnonzero(codes < 0).tolist(), "") | labels
        labels |= {row: found[codes[row]] for row in np.flatnonzero(np.isin(codes, [*found])).tolist()}
    return labels


def _sums_up(row: Array, block: Array, is_labelled: bool) -> bool:
    """A label needs half of the numbers to agree with one statistic. With none, all must be sums."""
    columns = np.isfinite(row) & np.isfinite(block).any(axis=0)
    if len(block) < 2 - is_labelled or not columns.any():
        return False
    for statistic in (np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax) if is_labelled else (np.nansum,):
        agree = np.isclose(statistic(block[:, columns], axis=0), row[columns], rtol=AGREEMENT, atol=0)
        if agree.all() or (is_labelled and statistic in (np.nansum, np.nanmean) and agree.mean() >= 0.5):
            return True
    return False
