"""One row of statistics for each generation."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.best import Goal, Solution, standing
from ..core.checks import check_name
from ..core.kernels import Array, index_of_best, row_sums
from ..core.population import Population
from ..support.files import FilePath, write_text

COLUMNS = (
    "generation", "evaluations", "best", "mean", "worst", "deviation", "diversity",
    "best_ever", "feasible_share", "violation", "undefined",
)  # fmt: skip
COUNTS = ("generation", "evaluations", "undefined")
#: Generations wait until they hold this many values, or this many bytes of genomes.
WAITING_VALUES, WAITING_BYTES = 10_000, 2**21


class History:
    """`history["mean"]` or `history.mean` is a column, and `history[-1]` is a row, as a dict.

    Objective values are in the user's own sign, with no penalty. `best` and `violation` belong to the
    generation's best individual, feasible ones first. `best_ever` is NaN until a feasible one is seen.
    `undefined` counts the individuals whose objective is NaN; no other column includes them.
    """

    def __init__(self, sign: float, table: Array | None = None) -> None:
        #: +1 when maximising and -1 when minimising.
        self.sign = sign
        self._blocks = [np.empty((0, len(COLUMNS))) if table is None else table]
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
        diversity = populations[0].space.diversities([each.genomes for each in populations])
        known = {"generation": numbers, "evaluations": evaluations, "diversity": diversity, **columns}
        block = np.column_stack([known[name] for name in COLUMNS])
        self._blocks, self._waiting = [*self._blocks, block], []  # In one step, which Ctrl-C cannot split.

    @property
    def table(self) -> Array:
        self._summarise()
        if len(self._blocks) > 1:
            self._blocks = [np.concatenate(self._blocks)]
        return self._blocks[0]

    def __getstate__(self) -> dict[str, Any]:
        return vars(History(self.sign, self.table))

    def __len__(self) -> int:
        return sum(map(len, self._blocks)) + len(self._waiting)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            return History(self.sign, self.table[key])
        if isinstance(key, str):
            check_name("history column", key, COLUMNS)
            return self.table[:, COLUMNS.index(key)].astype(int if key in COUNTS else float)
        return {name: int(value) if name in COUNTS else value for name, value in zip(COLUMNS, self.table[key].tolist())}

    def __getattr__(self, name: str) -> Array:
        if name not in COLUMNS:
            raise AttributeError(f"History has no column {name!r}. It has: {', '.join(COLUMNS)}.")
        return self[name]

    def __iter__(self) -> Iterator[dict[str, float]]:
        return (self[row] for row in range(len(self.table)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, History) and np.array_equal(self.table, other.table, equal_nan=True)

    def __repr__(self) -> str:
        return f"<History of {len(self)} generations: {', '.join(COLUMNS)}>"

    def to_csv(self, path: FilePath) -> None:
        writer = csv.DictWriter(text := io.StringIO(), COLUMNS)
        writer.writeheader()
        writer.writerows(self)
        write_text(path, text.getvalue())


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
