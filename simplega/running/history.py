"""One row of statistics for each generation."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..core.best import Goal, Solution, standing
from ..core.checks import check_name
from ..core.kernels import Array, index_of_best, row_sums
from ..core.population import Population
from ..programs.space import ProgramSpace
from ..support.files import FilePath, write_text

COLUMNS = (
    "generation", "evaluations", "best", "mean", "worst", "deviation", "diversity",
    "best_ever", "feasible_share", "violation", "undefined",
)  # fmt: skip
#: A run on programs has one more column, and a run with `fitness=` two more, which come last.
SIZE_COLUMNS, FITNESS_COLUMNS = ("mean_size",), ("best_fitness", "mean_fitness")
COUNTS = ("generation", "evaluations", "undefined")
#: Generations wait until they hold this many values, or this many bytes of genomes.
WAITING_VALUES, WAITING_BYTES = 10_000, 2**21


class History:
    """`history["mean"]` or `history.mean` is a column, and `history[-1]` is a row, as a dict.

    Objective values are in the user's own sign, with no penalty. `best` and `violation` belong to the
    generation's best individual, feasible ones first. `best_ever` is NaN until a feasible one is seen.
    `undefined` counts the individuals whose objective is NaN; no other column includes them.
    Programs have a `mean_size`, in nodes. Under `GA(fitness=...)` there are `best_fitness` and `mean_fitness`.
    """

    def __init__(self, sign: float, table: Array | None = None, columns: Sequence[str] = COLUMNS) -> None:
        #: +1 when maximising and -1 when minimising.
        self.sign = sign
        self.columns = tuple(columns)
        self._blocks = [np.empty((0, len(columns))) if table is None else table]
        #: Under `fitness=`, two of the objective's values, or as many as it has had.
        self._values = np.empty(0)
        self._see(self._blocks[0])
        self._waiting: list[tuple[Population, int, int, Solution | None]] = []
        self._kind: object = None
        self._room = 0

    def add(self, population: Population, goal: Goal, number: int, evaluations: int, best: Solution | None) -> None:
        """Note a generation. Summarising many at once is far cheaper, so they wait until read, or until large."""
        kind = (len(population.objective), population.violations.shape)
        if kind != self._kind or len(self._waiting) >= self._room:
            self._summarise()
            self._goal, self._kind = goal, kind
            self._room = min(WAITING_VALUES // kind[0], WAITING_BYTES // population.genomes.nbytes) + 1
        self._waiting.append((population, number, evaluations, best))

    def _summarise(self) -> None:
        if not self._waiting:
            return
        populations, numbers, evaluations, bests = zip(*self._waiting)
        scores = np.array([self._goal.scores(each)[0] for each in populations], dtype=float)
        columns = _statistics(scores, np.array([each.violations for each in populations]))
        records = {best: best.score if best and best.feasible else np.nan for best in set(bests)}
        columns["best_ever"] = np.array([records[best] for best in bests], dtype=float)
        for name in ("best", "mean", "worst", "best_ever"):
            columns[name] = columns[name] * self.sign + 0.0  # Adding zero turns -0.0 into 0.0.
        space, genomes = populations[0].space, [each.genomes for each in populations]
        if isinstance(space, ProgramSpace):
            columns["mean_size"] = space.sizes(np.concatenate(genomes)).reshape(scores.shape).mean(axis=1)
        known = {"generation": numbers, "evaluations": evaluations, "diversity": space.diversities(genomes), **columns}
        self._see(block := table_of(known, self.columns))
        self._blocks, self._waiting = [*self._blocks, block], []  # In one step, which Ctrl-C cannot split.

    def add_fitness(self, fitness: Array, number: int) -> None:
        """What `fitness=` gave the latest whole generation, its best first. One that was cut short has the same."""
        self._summarise()
        finite = fitness[np.isfinite(fitness)]
        mean = (finite / len(finite)).sum() if len(finite) else np.nan
        for block in self._blocks[-2:]:
            block[block[:, 0] >= number, -len(FITNESS_COLUMNS) :] = fitness[0], mean

    @property
    def follows_fitness(self) -> bool:
        """Whether there is a fitness, and the objective has been constant."""
        self._summarise()
        return len(self._values) == 1

    def _see(self, block: Array) -> None:
        if "best_fitness" in self.columns:
            values = block[:, [COLUMNS.index(name) for name in ("best", "worst", "best_ever")]]
            self._values = np.union1d(self._values, values[np.isfinite(values)])[:2]

    @property
    def table(self) -> Array:
        self._summarise()
        if len(self._blocks) > 1:
            self._blocks = [np.concatenate(self._blocks)]
        return self._blocks[0]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self[:])

    def __len__(self) -> int:
        return sum(map(len, self._blocks)) + len(self._waiting)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            return History(self.sign, self.table[key], self.columns)
        if isinstance(key, str):
            check_name("history column", key, self.columns)
            return self.table[:, self.columns.index(key)].astype(int if key in COUNTS else float)
        row = zip(self.columns, self.table[key].tolist())
        return {name: int(value) if name in COUNTS else value for name, value in row}

    def __getattr__(self, name: str) -> Array:
        if name not in (columns := vars(self).get("columns", ())):  # A copy is asked before it has any.
            raise AttributeError(f"History has no column {name!r}. It has: {', '.join(columns)}.")
        return self[name]

    def __iter__(self) -> Iterator[dict[str, float]]:
        return (self[row] for row in range(len(self.table)))

    def __eq__(self, other: object) -> bool:
        """In the columns that both have."""
        return isinstance(other, History) and all(
            np.array_equal(self[name], other[name], equal_nan=True) for name in {*self.columns} & {*other.columns}
        )

    def __repr__(self) -> str:
        return f"<History of {len(self)} generations: {', '.join(self.columns)}>"

    def to_csv(self, path: FilePath) -> None:
        writer = csv.DictWriter(text := io.StringIO(), self.columns)
        writer.writeheader()
        writer.writerows(self)
        write_text(path, text.getvalue())


def table_of(known: Mapping[str, Any], columns: Sequence[str]) -> Array:
    """A column that is not known is NaN."""
    unknown = np.full(len(known["generation"]), np.nan)
    return np.column_stack([known.get(name, unknown) for name in columns])


def _statistics(scores: Array, violations: Array) -> dict[str, Array]:
    """Statistics along each row, which is one generation."""
    undefined, finite = np.isnan(scores), np.isfinite(scores)
    violation = row_sums(violations) if violations.size else np.zeros(scores.shape)
    best = np.arange(len(scores)), index_of_best(standing([scores], violations))
    values = np.where(finite, scores, 0)
    count = finite.sum(axis=1, keepdims=True)
    # A power of two near the largest value: dividing by it is exact, and keeps sums and squares finite.
    unit = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=1, keepdims=True))[1] - 1)
    with np.errstate(invalid="ignore"):
        mean = (values / unit).sum(axis=1, keepdims=True) / count
        variance = ((values / unit - mean) ** 2 * finite).sum(axis=1, keepdims=True) / count
    return {
        "best": scores[best],
        "mean": mean * unit,
        "worst": np.fmin.reduce(scores, axis=1),
        "deviation": np.sqrt(variance) * unit,
        "feasible_share": (violation == 0).mean(axis=1),
        "violation": np.where(undefined, np.inf, violation)[best],
        "undefined": undefined.sum(axis=1),
    }
