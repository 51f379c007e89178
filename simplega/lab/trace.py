"""Generations written out as a textbook would."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np

from ..core.bits import Bits
from ..core.checks import check_name, check_whole
from ..core.loop import Breeding
from ..core.penalties import PenaltyMethod
from ..core.population import Population
from ..core.selection import Roulette, Selection
from ..permutations.space import Permutation
from ..programs.space import ProgramSpace
from ..running.result import Generation
from ..running.watching import Watcher
from ..support.files import write_text
from ..tables.table import Table
from .given import GivenSelection
from .steps import retell

FORMATS = {".txt": "__repr__", ".md": "to_markdown", ".tex": "to_latex", ".csv": "to_csv", ".html": "to_html"}


class Trace(Watcher):
    """For `watch=`: three tables for each of the first `generations` generations. It only looks on.

    Individuals and bits are numbered from 1, as in the books.
    """

    def __init__(self, generations: int = 100) -> None:
        check_whole("The generations to trace", generations, 1)
        self.limit = generations
        self.untraced = 0
        #: For each generation traced: selection, variation, and the totals before and after.
        self.generations: list[tuple[Table, Table, Table]] = []

    def __call__(self, generation: Generation) -> None:
        if (breeding := generation.breeding) is None:
            return
        if len(self.generations) == self.limit:
            self.untraced += 1
            return
        number = generation.number
        selection = generation.setup.parts[0].selection
        self.generations.append((
            _selection_table(f"Generation {number}: selection from generation {number - 1}", breeding, selection),
            _variation_table(f"Generation {number}: mating pool and offspring", breeding),
            _totals_table(f"Generation {number}: before and after", breeding, generation.population),
        ))  # fmt: skip

    @property
    def tables(self) -> list[Table]:
        return [table for tables in self.generations for table in tables]

    def _as(self, method: str) -> str:
        pieces = [getattr(table, method)().rstrip() for table in self.tables]
        if method == "to_csv":
            pieces = [f"{table.title}\n{piece}" for table, piece in zip(self.tables, pieces)]
        if self.untraced or not pieces:
            pieces.append(
                f"{self.untraced:,} later generations were not traced." if pieces else "No generation was bred."
            )
        return "\n\n".join(pieces)

    def __repr__(self) -> str:
        return self._as("__repr__")

    def to_html(self) -> str:
        return self._as("to_html")

    _repr_html_ = to_html

    def to_markdown(self) -> str:
        return self._as("to_markdown")

    def to_latex(self) -> str:
        return self._as("to_latex")

    def to_csv(self) -> str:
        return self._as("to_csv")

    def write(self, path: str | os.PathLike[str]) -> None:
        """The file's ending chooses the form: .txt, .md, .tex, .csv or .html."""
        check_name("file ending", ending := Path(path).suffix.lower(), FORMATS)
        start = '<!doctype html><meta charset="utf-8">\n' if ending == ".html" else ""
        write_text(path, start + self._as(FORMATS[ending]) + "\n")


def _table(title: str, columns: dict[str, Any], note: str = "") -> Table:
    lists = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
    return Table(title, list(columns), list(zip(*lists)), note)


def _described(population: Population, name: str) -> dict[str, Any]:
    columns: dict[str, Any] = {name: population.bits}
    space = population.space
    is_its_own_x = not space.length or isinstance(space, Bits) or (isinstance(space, Permutation) and not space.items)
    if not is_its_own_x:
        columns["program" if isinstance(space, ProgramSpace) else "x"] = population.x
    columns["f"] = population.objective
    return columns | ({"violation": population.violation} if population.violations.size else {})


def _selection_table(title: str, breeding: Breeding, selection: object) -> Table:
    parents, fitness, run = breeding.parents, breeding.fitness, breeding.run
    notes = []
    columns: dict[str, Any] = {"#": range(1, len(parents) + 1), **_described(parents, "string")}
    if isinstance(run.penalty, PenaltyMethod):
        with np.errstate(invalid="ignore"):
            columns["penalty"] = run.goal.merit(parents) - run.fitness
    wheel = selection.selection if isinstance(selection, GivenSelection) else selection
    if isinstance(wheel, Roulette) and (shift := wheel.shift(fitness)):
        fitness = fitness + shift
        notes.append(f"Some fitness was negative, so {shift:.7g} has been added to all.")
    if not np.array_equal(fitness, parents.objective):
        columns["fitness"] = fitness
    if isinstance(wheel, Selection):
        chances = wheel.probabilities(breeding.fitness)
        edges = [0, *chances.cumsum()]
        columns["probability"] = chances.round(6)
        columns["interval"] = [f"{low:.4f} to {high:.4f}" for low, high in zip(edges, edges[1:])]
        columns["expected"] = (chances * len(breeding.picks)).round(3)
    columns["actual"] = np.bincount(breeding.picks, minlength=len(parents))
    return _table(title, columns, " ".join(notes))


def _variation_table(title: str, breeding: Breeding) -> Table:
    story = retell(breeding)
    space = breeding.parents.space
    columns: dict[str, Any] = {
        "#": range(1, len(story.pool) + 1),
        "parent": breeding.picks + 1,
        "mating pool": [space.text(genome) for genome in story.pool],
        "mate": [mate + 1 if mate >= 0 else None for mate in story.mates.tolist()],
        **story.notes,
    }
    # The last of an even pool may have served only as a mate.
    spare = [None] * (len(story.pool) - len(breeding.children))
    for name, column in _described(breeding.children, "offspring").items():
        columns[name] = [*(column.tolist() if isinstance(column, np.ndarray) else column), *spare]
    return _table(title, columns)


def _totals_table(title: str, breeding: Breeding, after: Population) -> Table:
    goal = breeding.run.goal
    sign = breeding.run.goal.sign
    rows = []
    for name, population in (("before", breeding.parents), ("after", after)):
        every = goal.scores(population)[0].astype(float)
        scores = every[~np.isnan(every)].tolist() or [np.nan]
        rows.append([name, sign * sum(scores), sign * sum(scores) / len(scores), sign * max(scores)])
    kept = np.sort(breeding.survivors[breeding.survivors < len(breeding.parents)]) + 1
    note = f"Kept from the old population: {', '.join(map(str, kept))}." if len(kept) else ""
    return Table(title, ["f", "sum", "mean", "maximum" if sign > 0 else "minimum"], rows, note)
