"""Individuals as the page shows them. Numbers to read go as text, so that no digit is lost on the way."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from ...core.best import Goal
from ...core.encoding import GeneSpace
from ...core.kernels import Array, index_of_best
from ...core.population import Population
from ...core.space import Space
from ...gep.karva import Karva
from ...permutations.space import Permutation
from ...plots.landscapes import landscape_variables, places
from ...tables.table import cell_text
from ..steps import briefly, written

#: Each gene has a line, so there is room for more of a GEP chromosome than of any other.
MAX_ROWS, MAX_SYMBOLS, MAX_GENE_SYMBOLS = 120, 80, 400
#: Of each table, tours are kept up to this many cities in all.
MAX_TOUR_CITIES = 2500


def shown_rows(population: Population, goal: Goal) -> tuple[Array, int | None]:
    """The first few, and the best wherever it stands; and which is the best, if anyone has a value."""
    keys = goal.standing(population)
    best = int(index_of_best(keys))
    rows = np.arange(min(len(population), MAX_ROWS))
    rows[-1] = max(len(rows) - 1, best)
    return rows, best if keys[0][best] > -np.inf else None


def number_text(value: Any) -> str:
    return "undefined" if value != value else cell_text(value)


def plottable(values: Array) -> list[float | None]:
    return [float(f"{value:.9g}") if math.isfinite(value) else None for value in values.astype(float).tolist()]


def cut(text: str, most: int = MAX_SYMBOLS) -> str:
    return text if len(text) <= most else text[:most] + "\u2026"


def whole_texts(space: Space, genomes: Array) -> list[str]:
    """Karva has a line for each gene, without its array of constants, which would push the rest out of sight."""
    if isinstance(space, Karva):
        return [re.sub(r"\{.*?\}", "", space.text(genome)).replace(" ", "\n") for genome in genomes]
    return written(space, genomes)


def texts(space: Space, genomes: Array) -> list[str]:
    return [
        cut(text, MAX_GENE_SYMBOLS if isinstance(space, Karva) else MAX_SYMBOLS) for text in whole_texts(space, genomes)
    ]


def solution_text(x: Any, space: Space) -> str:
    return cut(briefly(str(x)) if isinstance(space, Karva) else cell_text(x))


def tours(genomes: Array, rows: Array, best: int | None = None) -> list[list[int] | None]:
    return [
        genomes[row].tolist() if row == best or at * genomes.shape[1] < MAX_TOUR_CITIES else None
        for at, row in enumerate(rows)
    ]


def members(population: Population, goal: Goal, has_map: bool) -> dict[str, Any]:
    rows, best = shown_rows(population, goal)
    shown, space = population.take(rows), population.space
    columns: dict[str, Any] = {
        "number": (rows + 1).tolist(),
        "best": None if best is None else best + 1,
        "size": len(population),
        "text": texts(space, shown.genomes),
        "f": [*map(number_text, shown.objective.tolist())],
    }
    if shown.violations.size:
        columns["violation"] = [
            cell_text(each) if math.isfinite(each) else "undefined" for each in shown.violation.tolist()
        ]
    if isinstance(space, GeneSpace | Karva) or (isinstance(space, Permutation) and space.items):
        columns["x"] = [solution_text(x, space) for x in shown.x]
    if landscape_variables(space):
        columns["place"] = [plottable(row) for row in places(shown)]
    if has_map:
        columns["tours"] = tours(population.genomes, rows, best)
    return columns
