"""`simplega regress` and `simplega predict`."""

from __future__ import annotations

import math
import sys
from argparse import Namespace
from typing import Any

import numpy as np

from ..core.checks import check_number, check_whole
from ..core.kernels import Array
from ..programs.models import load_model, save_model
from ..programs.program import Program
from ..regression.regress import Regression, regress
from ..running.evolution import known_seed
from ..support.optional import optional_module
from ..tables.sheet import Sheet
from ..tables.table import Table
from .output import checked_outputs, new_figure, print_json, save_figure

#: A table with fewer rows than this has none to spare for testing.
LEAST_ROWS_TO_SPLIT = 8


def fit(given: Namespace) -> None:
    model, plot = checked_outputs([("model", given.save), ("figure", given.plot)], [given.file], given.overwrite)
    _check(given)
    sheet = Sheet(given.file, given.decimal)
    X, y, names, target = sheet.table(given.target, given.ignore)
    _tell(sheet.notes)
    seed = known_seed(given.seed)
    tested = max(round(given.test_share * len(y)), 2) if given.test_share and len(y) >= LEAST_ROWS_TO_SPLIT else 0
    test, train = np.split(np.random.default_rng([seed, 1]).permutation(len(y)), [tested])
    limits = {name: getattr(given, name) for name in ("max_seconds", "max_evaluations", "max_size")}
    result = regress(X[train], y[train], names=names, seed=seed, **limits)
    errors = {name: _errors(result.x, X[rows], y[rows]) for name, rows in (("train", train), ("test", test))}
    if model:
        save_model(result.x, model, target)
    if given.json:
        _print_json(result, target, errors, sheet.notes, _exported(result.x, given.export))
    else:
        rows = [[name, *each.values()] for name, each in errors.items() if each["rows"]]
        print(result.front_table(), Table("Error", ["", "rows", "R-square", "RMSE"], rows), sep="\n\n")
        print(
            f"\n{target} = {result.x}\n{result.x.size} nodes, seed {seed}",
            *_exported(result.x, given.export).values(),
            sep="\n\n",
        )
    if plot:
        shown = test if tested else train
        figure = _figure(result, X[shown], y[shown], target, "Test rows" if tested else "Training rows")
        save_figure(figure, plot, given.plot)
    _tell([f"Wrote {path}" for path in (given.save, given.plot) if path])


def _check(given: Namespace) -> None:
    check_number("--test-share", given.test_share, 0, 0.75)
    check_whole("--seed", given.seed or 0)
    if given.export == "sympy":
        optional_module("sympy")


def _tell(notes: list[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def _errors(program: Program, X: Array, y: Array) -> dict[str, Any]:
    if not len(y):
        return {"rows": 0, "r2": math.nan, "rmse": math.nan}
    with np.errstate(all="ignore"):
        squared = float(np.mean((program.predict(X) - y) ** 2))
        return {"rows": len(y), "r2": float(1 - squared / y.var()), "rmse": math.sqrt(squared)}


def _exported(program: Program, form: str | None) -> dict[str, str]:
    return {form: str(getattr(program, f"to_{form}")())} if form else {}


def _print_json(
    result: Regression, target: str, errors: dict[str, Any], notes: list[str], exported: dict[str, str]
) -> None:
    front = [
        {"size": x.size, "train_error": train, "validation_error": held, "formula": str(x)}
        for x, train, held in result.front
    ]
    print_json({
        "formula": str(result.x), "target": target, "variables": result.x.variables, "size": result.x.size,
        "rows": sum(each["rows"] for each in errors.values()),
        **{f"{part}_{name}": value for part, each in errors.items() for name, value in each.items()},
        "seed": result.seed, "evaluations": result.evaluations, "notes": notes, "front": front, **exported,
    })  # fmt: skip


def _figure(result: Regression, X: Array, y: Array, target: str, title: str) -> Any:
    from .. import plots

    figure, panels = new_figure(3)
    plots.predicted_against_actual(result.x, X, y, panels[0], target).set_title(title)
    plots.residuals(result.x, X, y, panels[1], target).set_title("Their residuals")
    plots.size_against_error(result, panels[2]).set_title("The front")
    return figure


def predict(given: Namespace) -> None:
    """Prints CSV: each row's line in the file, and its prediction, which is empty where it has none."""
    (program, target) = load_model(given.model)
    sheet = Sheet(given.file, given.decimal)
    columns = {name: sheet.numbers(sheet.find(name)) for name in program.variables}
    if words := [name for name, values in columns.items() if values is None]:
        raise ValueError(f"The formula needs numbers in {words[0]!r}, and that column holds text.")
    lines = sheet.cells.index.tolist()
    predictions = (program(**columns) + np.zeros(len(lines))).tolist()
    rows = [[line, value if math.isfinite(value) else None] for line, value in zip(lines, predictions)]
    if missing := [str(line) for line, value in rows if value is None]:
        sheet.notes.append(
            f"No prediction for {len(missing)} row(s), empty or outside the "
            f"formula's domain: row {', '.join(missing[:20])}."
        )
    _tell(sheet.notes)
    sys.stdout.write(Table("", ["row", f"predicted {target}"], rows).to_csv())
