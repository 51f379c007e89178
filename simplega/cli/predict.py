"""`simplega predict`."""

from __future__ import annotations

import math
import sys
from argparse import Namespace

import numpy as np

from ..programs.models import load_model
from ..tables.layout import listed
from ..tables.sheet import Sheet
from ..tables.table import Table
from .output import tell


def predict(given: Namespace) -> None:
    """Prints CSV: each row's line in the file, and its prediction, which is empty where it has none."""
    program, target = load_model(given.model)
    sheet = Sheet(given.file, given.decimal, given.encoding, given.header)
    found = sheet.inputs(program.variables, [*program.names, target])
    columns = {name: sheet.numbers(column) for name, column in found.items()}
    if words := [name for name, values in columns.items() if values is None]:
        raise ValueError(f"The formula needs numbers in {words[0]!r}, and that column holds text.")
    lines = sheet.cells.index.tolist()
    predictions = (program(**columns) + np.zeros(len(lines))).tolist()
    rows = [[line, value if math.isfinite(value) else None] for line, value in zip(lines, predictions)]
    if missing := [line for line, value in rows if value is None]:
        sheet.notes.append(
            f"No prediction for {len(missing)} row(s), empty or outside the formula's domain: row {listed(missing)}."
        )
    tell(sheet.notes)
    sys.stdout.write(Table("", ["row", f"predicted {target}"], rows).to_csv())
