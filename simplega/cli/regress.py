"""`simplega regress`."""

from __future__ import annotations

import math
from argparse import Namespace
from typing import Any

import numpy as np

from ..core.checks import check_number, check_whole
from ..core.kernels import Array
from ..programs.exports import sympy_text
from ..programs.models import save_model
from ..programs.program import Program
from ..regression.data import accuracy
from ..regression.regress import Regression, regress
from ..running.evolution import known_seed
from ..support.optional import optional_module
from ..tables.sheet import Sheet
from ..tables.table import Table
from .output import checked_outputs, new_figure, print_json, save_figure, tell

#: Unless it is asked for, a table with fewer rows than this has none to spare for testing.
TEST_SHARE, LEAST_ROWS_TO_SPLIT = 0.25, 20


def _tested(rows: int, share: float | None) -> int:
    if share is None:
        share = TEST_SHARE if rows >= LEAST_ROWS_TO_SPLIT else 0
    return min(max(round(share * rows), 2), rows - 2) if share and rows >= 4 else 0


def fit(given: Namespace) -> None:
    model, plot = checked_outputs([("model", given.save), ("figure", given.plot)], [given.file], given.overwrite)
    _check(given)
    sheet = Sheet(given.file, given.decimal, given.encoding, given.header)
    X, y, names, target = sheet.table(given.target, given.ignore, given.keep, given.weights)
    weights, notes = np.ones(len(y)) if sheet.weights is None else sheet.weights, sheet.notes
    del sheet  # Its cells are as large as the table.
    if not (tested := _tested(len(y), given.test_share)) and given.test_share is None:
        notes.append(f"With only {len(y)} rows, none is kept for testing, so the error below flatters the formula.")
    tell(notes)
    seed = known_seed(given.seed)
    test, train = np.split(np.random.default_rng([seed, 1]).permutation(len(y)), [tested])
    limits = {name: getattr(given, name) for name in ("max_seconds", "max_evaluations", "max_size")}
    result = regress(X[train], y[train], names=names, weights=weights[train], keep=names, seed=seed, **limits)
    tell(result.notes)
    predicted = result.x.predict(X)
    errors = {
        name: _errors(predicted[rows], y[rows], weights[rows]) for name, rows in (("train", train), ("test", test))
    }
    if model:
        save_model(result.x, model, target)
    if given.json:
        _print_json(result, target, errors, [*notes, *result.notes], _exported(result.x, given.export))
    else:
        rows = [[name, *each.values()] for name, each in errors.items() if each["rows"]]
        print(
            result.front_table(),
            Table("Error", ["", "rows", "R-square", "RMSE", "median relative error"], rows),
            sep="\n\n",
        )
        print(
            f"\n{target} = {result.x}\n{result.x.size} nodes, seed {seed}",
            *_exported(result.x, given.export).values(),
            sep="\n\n",
        )
    if plot:
        shown = test if tested else train
        figure = _figure(result, X[shown], y[shown], target, "Test rows" if tested else "Training rows")
        save_figure(figure, plot, given.plot)
    tell([f"Wrote {path}" for path in (given.save, given.plot) if path])


def _check(given: Namespace) -> None:
    check_number("--test-share", given.test_share or 0, 0, 0.75)
    check_whole("--seed", given.seed or 0)
    if given.export == "sympy":
        optional_module("sympy")


def _errors(predicted: Array, y: Array, weights: Array) -> dict[str, Any]:
    figures = accuracy(predicted, y, weights) if weights.any() else [math.nan] * 3
    return {"rows": len(y), **dict(zip(("r2", "rmse", "relative_error"), figures))}


def _exported(program: Program, form: str | None) -> dict[str, str]:
    if form == "sympy":
        return {form: sympy_text(program.to_sympy())}
    return {form: getattr(program, f"to_{form}")()} if form else {}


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
