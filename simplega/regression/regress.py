"""`regress`: from a table to a formula."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import check_number, check_whole
from ..programs.cases import Cases
from ..programs.program import Program
from ..running.evolution import known_seed
from ..running.result import attach_partial_result
from ..running.stopping import Stopping
from ..support.progress import progress_bar
from ..tables.table import Table
from .choosing import Judge, polished, rounded, smaller_and_smaller, widened_box
from .fitting import EXACT, Fit, Sample, fitted, tidied
from .search import Search

DEFAULT_SECONDS, MAX_SIZE, MAX_COLUMNS = 5.0, 500, 2000
#: Rows for the search, for validation, and for the last fit of the constants. More would be slower, and little better.
SEARCH_ROWS, VALIDATION_ROWS, FINAL_ROWS = 2000, 4000, 20_000


class FrontMember(NamedTuple):
    x: Program
    #: 1 - R-square, on the rows that the search saw and on those kept from it.
    train_error: float
    validation_error: float


@dataclass(frozen=True, repr=False)
class Regression:
    #: The formula, in the table's own units.
    x: Program
    #: Its mean squared error, and its R-square, on all the rows given.
    value: float
    r_square: float
    #: Other formulas, from the smallest to the most accurate.
    front: list[FrontMember]
    evaluations: int
    stop_reason: str
    seed: int

    def front_table(self) -> Table:
        rows = [
            [each.x.size, float(f"{each.train_error:.3g}"), float(f"{each.validation_error:.3g}"), str(each.x)]
            for each in self.front
        ]
        return Table("Size against error (1 - R-square)", ["nodes", "train", "validation", "formula"], rows)

    def __repr__(self) -> str:
        return f"{self.x}\n{self.x.size} nodes, R-square {self.r_square:.6g}"


def regress(
    X: Any,
    y: Any,
    *,
    names: Sequence[str] | None = None,
    max_seconds: float | None = None,
    max_evaluations: int | None = None,
    max_size: int = 60,
    seed: int | None = None,
    progress: bool = True,
) -> Regression:
    """Find a formula of at most `max_size` nodes that predicts `y` from the columns of `X`.

    It takes 5 seconds unless told otherwise, and less if it finds an exact formula. With `max_evaluations`
    alone, the same seed gives the same formula. Ctrl-C leaves the best so far in the exception's `partial_result`.

    >>> x = np.linspace(1, 5, 40)
    >>> print(regress(x, 3 / x**2, names=["r"], seed=1).x)
    3/r**2
    """
    seconds = DEFAULT_SECONDS if max_seconds is None and max_evaluations is None else max_seconds
    limits = Stopping(max_evaluations=max_evaluations, max_seconds=seconds)
    check_whole("max_size", max_size, 1, MAX_SIZE)
    check_whole("seed", seed := known_seed(seed))
    with np.errstate(all="ignore"):
        job = _Job(Cases(X, y, names), max_size, seed)
        # Choosing the answer takes time too.
        deadline = None if seconds is None else limits.started + max(seconds - job.closing_seconds, seconds / 2)
        try:
            job.search_until(deadline, limits.max_evaluations, progress)
        except KeyboardInterrupt as interruption:
            attach_partial_result(interruption, job.answer("interrupted"))
            raise
        spent = job.search.evaluations == limits.max_evaluations
        return job.answer("target" if job.search.least_error < EXACT else "max_evaluations" if spent else "max_seconds")


class _Job:
    def __init__(self, cases: Cases, max_size: int, seed: int) -> None:
        check_whole("The number of rows", len(cases), 2)
        check_whole("The number of columns", cases.X.shape[1], 1, MAX_COLUMNS)
        check_number(
            "The largest value in the table", max(np.abs(cases.y).max(), cases.X.max(), -cases.X.min()), 0, 1e100
        )
        self.cases = cases
        self.seed = seed
        self.max_size = max_size
        self.rng = np.random.default_rng(seed)
        self.names = cases.names or tuple(f"x{column}" for column in range(cases.X.shape[1]))
        self.box = dict(zip(self.names, widened_box(cases.X)))
        self.order = self.rng.permutation(len(cases))
        held_out = min(int(0.15 * len(cases)), VALIDATION_ROWS) if len(cases) >= 10 else 0
        self.train = self._sample(self.order[held_out:][:SEARCH_ROWS])
        self.validation = self._sample(self.order[:held_out]) if held_out else None
        # With more nodes than rows, a formula could pass through every point and mean nothing.
        self.search = Search(self.train, min(max_size, max(len(self.train.y), 9)), self.rng)
        self.closing_seconds = 0.15 + 1e-5 * min(len(cases), FINAL_ROWS) + 1e-6 * len(cases)

    def _sample(self, rows: Any) -> Sample:
        return Sample(self.cases.X[rows], self.cases.y[rows], self.names, self.box)

    def search_until(self, deadline: float | None, max_evaluations: int | None, progress: bool) -> None:
        with progress_bar("formulas", max_evaluations, progress) as bar:
            for _ in self.search.run(deadline, max_evaluations):
                bar.set_postfix_str(f"R-square {1 - self.search.least_error:.6f}", refresh=False)
                bar.update(self.search.evaluations - bar.n)

    def answer(self, stop_reason: str) -> Regression:
        judge = Judge(self.train, self.validation, self.rng)
        found = sorted(self.search.front.values(), key=lambda each: each[0])
        searched = [Fit(nodes, self.train) for _, nodes in found]
        linear = tidied(fitted(Fit(self.search.moves.stock.linear_formula(self.max_size), self.train), 5))
        mean = Fit((float(self.train.y.mean()),), self.train)
        front = judge.front(
            [*searched, *(smaller_and_smaller(searched[0]) if searched else ())], [mean, *smaller_and_smaller(linear)]
        )
        best = judge.answer(front)
        program = Program(polished(best.fit, self._sample(self.order[:FINAL_ROWS]), judge), self.names)
        error = float(np.mean((program.predict(self.cases.X) - self.cases.y) ** 2))
        variance = float(self.cases.y.var())
        members = [
            FrontMember(Program(rounded(each.fit), self.names), each.train_error, each.validation_error)
            for each in front
        ]
        return Regression(
            program,
            error,
            1 - error / variance if variance else 1.0,
            members,
            self.search.evaluations,
            stop_reason,
            self.seed,
        )
