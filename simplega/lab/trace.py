"""Generations written out as a textbook would."""

from __future__ import annotations

import os
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from ..core.bits import Bits
from ..core.checks import check_name, check_whole
from ..core.kernels import Array
from ..core.loop import Breeding
from ..core.population import Population
from ..core.replacement import Elitism
from ..permutations.space import Permutation
from ..programs.space import ProgramSpace
from ..running.result import Generation
from ..running.setup import Setup
from ..running.watching import Watcher
from ..support.files import write_text
from ..tables.table import Table, cell_text
from .given import Observed, observe_selection
from .steps import Stage, all_mates, briefly, fitness_columns, retell, written

FORMATS = {".txt": "__repr__", ".md": "to_markdown", ".tex": "to_latex", ".csv": "to_csv", ".html": "to_html"}
HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Worked generations of a genetic algorithm</title>
"""
STYLE = """<style>
.simplega-trace { font-family: system-ui, sans-serif; overflow-x: auto }
.simplega-trace table { border-collapse: collapse; margin: 1em 0 0.4em; font-variant-numeric: tabular-nums }
.simplega-trace caption { text-align: left; font-weight: 600; padding-bottom: 0.3em; white-space: nowrap }
.simplega-trace th, .simplega-trace td { padding: 0.15em 0.6em; white-space: nowrap; border-bottom: 1px solid #8884 }
.simplega-trace th { border-bottom-color: #888 }
</style>"""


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
        #: In a worked generation: the arguments that were left out, by what was drawn in their place; and the seed.
        self.drawn: dict[str, str] = {}
        self.seed: int | None = None

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self.observed = observe_selection(setup)
        self.generations, self.untraced = [], 0
        self.has_elites = isinstance(setup.parts[0].replacement, Elitism)

    def __call__(self, generation: Generation) -> None:
        if (breeding := generation.breeding) is None:
            return
        if len(self.generations) == self.limit:
            self.untraced += 1
            return
        number = generation.number
        stages = retell(breeding, generation.setup.repair is not None)
        self.generations.append((
            _selection_table(f"Generation {number}: selection from generation {number - 1}", breeding, self.observed),
            self._variation_table(f"Generation {number}: mating pool and offspring", breeding, stages),
            _totals_table(f"Generation {number}: before and after", breeding, generation.population),
        ))  # fmt: skip

    def _variation_table(self, title: str, breeding: Breeding, stages: list[Stage]) -> Table:
        """A row for each child, and for each elite."""
        space = breeding.parents.space
        pool = breeding.parents.genomes[breeding.picks]
        columns: dict[str, Any] = {"#": range(1, len(pool) + 1)}
        columns |= self._marked("selection", self.observed.told() if self.observed else {})
        columns["parent"] = (breeding.picks + 1).tolist()
        columns["mating pool"] = written(space, pool)
        columns["mate"] = [_numbered(mates) for mates in all_mates(breeding.steps, len(pool))]
        for stage in stages:
            own = self._marked(f"{stage.kind} draws", {f"{stage.kind} draw": stage.draws} if stage.draws else {})
            own |= self._marked(stage.kind, stage.notes)
            if stage is not stages[-1]:
                own[f"after {stage.kind}"] = written(space, stage.after)
            columns |= {f"{name} again" if name in columns else name: cells for name, cells in own.items()}
        notes = [_spare_mate(columns)] if len(pool) > len(breeding.children) else []
        if self.drawn:
            notes.append(
                f"Not supplied, and so drawn with seed {self.seed}: {', '.join(dict.fromkeys(self.drawn.values()))}."
            )
            notes += ["For no mutation, give no flips: flips=[]."] * ("flips" in self.drawn.values())
        rows = _rows(columns | _described(breeding.children, "offspring"))
        return Table.of_rows(title, rows + _elite_rows(breeding) if self.has_elites else rows, " ".join(notes))

    def _marked(self, kind: str, columns: dict[str, Any]) -> dict[str, Any]:
        if kind not in self.drawn:
            return columns
        return {name: [cell and f"{cell_text(cell)} (drawn)" for cell in cells] for name, cells in columns.items()}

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
        return f'{STYLE}<div class="simplega-trace">{self._as("to_html")}</div>'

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
        start = HEAD if ending == ".html" else ""
        write_text(path, start + getattr(self, FORMATS[ending])() + "\n")


def _numbered(places: list[int]) -> int | str | None:
    return places[0] + 1 if len(places) == 1 else ", then ".join(str(place + 1) for place in places) or None


def _rows(columns: dict[str, Any]) -> list[dict[str, Any]]:
    lists = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
    return [dict(zip(columns, row)) for row in zip(*lists)]


def _described(population: Population, name: str) -> dict[str, Any]:
    space = population.space
    columns: dict[str, Any] = {name: written(space, population.genomes)}
    is_its_own_x = not space.length or isinstance(space, Bits) or (isinstance(space, Permutation) and not space.items)
    if not is_its_own_x and isinstance(space, ProgramSpace):
        columns["program"] = [briefly(str(program)) for program in population.x]
    elif not is_its_own_x:
        columns["x"] = population.x
    columns["f"] = population.objective
    return columns | ({"violation": population.violation} if population.violations.size else {})


def _selection_table(title: str, breeding: Breeding, observed: Observed | None) -> Table:
    parents, (fitness, note) = breeding.parents, fitness_columns(breeding, observed)
    columns: dict[str, Any] = {"#": range(1, len(parents) + 1), **_described(parents, "string"), **fitness}
    if observed:
        chances = observed.probabilities(breeding.fitness)
        columns["probability"] = chances.round(6)
        if observed.spins_a_wheel:
            edges = [0, *chances.cumsum()]
            columns["interval"] = [f"{low:.4f} to {high:.4f}" for low, high in zip(edges, edges[1:])]
        columns["expected"] = (chances * len(breeding.picks)).round(3)
    columns["actual"] = np.bincount(breeding.picks, minlength=len(parents))
    return Table.of_rows(title, _rows(columns), note)


def _spare_mate(columns: dict[str, Any]) -> str:
    """The pool is even, so its last member may have no child of its own."""
    names = [name for name in ("spin", "contestants", "parent") if name in columns]
    facts = ", ".join([*(f"{name} {cell_text(columns[name][-1])}" for name in names), columns["mating pool"][-1]])
    return f"Place {len(columns['#'])} of the pool ({facts}) is only a mate: the population has no room for its child."


def _kept(breeding: Breeding) -> Array:
    return breeding.survivors[breeding.survivors < len(breeding.parents)]


def _elite_rows(breeding: Breeding) -> list[dict[str, Any]]:
    elites = _kept(breeding)
    return _rows({"#": repeat("elite"), "parent": elites + 1, **_described(breeding.parents.take(elites), "offspring")})


def _totals_table(title: str, breeding: Breeding, after: Population) -> Table:
    goal = breeding.run.goal
    sign = int(goal.sign)
    rows = []
    for name, population in (("before", breeding.parents), ("after", after)):
        scores = [score for score in goal.scores(population)[0].tolist() if score == score] or [np.nan]
        rows.append([name, sign * sum(scores), sign * sum(scores) / len(scores), sign * max(scores)])
    kept = np.sort(_kept(breeding)) + 1
    note = f"Kept from the old population: {', '.join(map(str, kept))}." if len(kept) else ""
    return Table(title, ["f", "sum", "mean", "maximum" if sign > 0 else "minimum"], rows, note)
