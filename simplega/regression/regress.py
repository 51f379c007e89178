"""`regress`: from a table to a formula."""

from __future__ import annotations

import math
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import check_whole
from ..programs.program import Program
from ..running.evolution import known_seed
from ..running.result import attach_partial_result
from ..running.stopping import Stopping
from ..support.progress import progress_bar
from ..tables.table import Table
from .choosing import Candidate, Judge, prefers_relative, rounded
from .data import Data, Samples, accuracy
from .evidence import evidence
from .fitting import Fit, tidied
from .pruning import smaller_and_smaller
from .search import Search, searched

DEFAULT_SECONDS, MAX_SIZE = 5.0, 500
#: Evidence below this, about 150 to 1, is reported as weak.
WEAK = 5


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
    #: What the user should know: columns left out, errors taken as relative, or too few rows.
    notes: Sequence[str] = ()

    def front_table(self) -> Table:
        rows = [
            [each.x.size, float(f"{each.train_error:.3g}"), float(f"{each.validation_error:.3g}"), str(each.x)]
            for each in self.front
        ]
        return Table("Size against error (1 - R-square)", ["nodes", "train", "validation", "formula"], rows)

    def __repr__(self) -> str:
        return "\n".join([str(self.x), f"{self.x.size} nodes, R-square {self.r_square:.6g}", *self.notes])


def regress(
    X: Any,
    y: Any,
    *,
    names: Sequence[str] | None = None,
    weights: Any = None,
    keep: Collection[str] = (),
    max_seconds: float | None = None,
    max_evaluations: int | None = None,
    max_size: int = 60,
    seed: int | None = None,
    progress: bool = True,
) -> Regression:
    """Find a formula of at most `max_size` nodes that predicts `y` from the columns of `X`.

    It takes 5 seconds unless told otherwise, and less if it finds an exact formula. With `max_evaluations`
    alone, the same seed gives the same formula. Ctrl-C leaves the best so far in the exception's `partial_result`.
    `weights` say how much each row's squared error counts. A column that counts the rows is left out, unless in `keep`.

    >>> x = np.linspace(1, 5, 40)
    >>> print(regress(x, 3 / x**2, names=["r"], seed=1).x)
    3/r**2
    """
    seconds = DEFAULT_SECONDS if max_seconds is None and max_evaluations is None else max_seconds
    limits = Stopping(max_evaluations=max_evaluations, max_seconds=seconds)
    check_whole("max_size", max_size, 1, MAX_SIZE)
    check_whole("seed", seed := known_seed(seed))
    with np.errstate(all="ignore"):
        rng = np.random.default_rng(seed)
        job = _Job(Data(X, y, names, weights, keep, rng), max_size, limits, seed, rng)
        try:
            job.search(progress)
        except KeyboardInterrupt as interruption:
            attach_partial_result(interruption, job.answer("interrupted"))
            raise
        if any(search.is_exact for search in job.searches):
            return job.answer("target")
        return job.answer("max_evaluations" if job.evaluations == limits.max_evaluations else "max_seconds")


class Verdict(NamedTuple):
    """What one way of weighing errors arrives at."""

    fit: Fit
    front: list[Candidate]
    is_relative: bool


class _Job:
    def __init__(self, data: Data, max_size: int, limits: Stopping, seed: int, rng: np.random.Generator) -> None:
        self.data, self.limits, self.seed, self.rng = data, limits, seed, rng
        self.samples = data.samples()
        self.deadline = limits.deadline or math.inf
        closing = (0.1 + 1e-5 * data.size + 5e-4 * max_size) * len(self.samples) + 1e-6 * len(data.cases)
        #: Choosing the answer takes time too, so the search ends sooner.
        self.search_deadline = self.deadline - min(closing, (limits.max_seconds or 0) / 2)
        self.searches: list[Search] = []
        for samples in self.samples:
            stock = self.searches[0].stock if self.searches else None
            self.searches.append(Search(samples.train, max_size, self.search_deadline, rng, stock))

    @property
    def evaluations(self) -> int:
        return sum(search.evaluations for search in self.searches)

    def search(self, progress: bool) -> None:
        with progress_bar("formulas", self.limits.max_evaluations, progress) as bar:
            for evaluations in searched(self.searches, self.search_deadline, self.limits.max_evaluations):
                bar.set_postfix_str(
                    f"R-square {1 - min(each.least_error for each in self.searches):.6f}", refresh=False
                )
                bar.update(evaluations - bar.n)

    def _verdict(self, search: Search, samples: Samples) -> Verdict:
        judge = Judge(samples, self.rng)
        found = [Fit(nodes, samples.train) for _, nodes in sorted(search.front.values(), key=lambda each: each[0])]
        linear = [tidied(Fit(nodes, samples.train)) for nodes in search.linear]
        halfway = (time.time() + self.deadline) / 2
        front = judge.front([*found, *(smaller_and_smaller(found[0], halfway) if found else ())], linear)
        return Verdict(judge.polished(judge.answer(front)), front, samples.is_relative)

    def answer(self, stop_reason: str) -> Regression:
        *relative, verdict = map(self._verdict, self.searches, self.samples)
        if relative and prefers_relative(relative[0].fit, verdict.fit, self.samples[0].validation is not None):
            constant = verdict._replace(fit=rounded(Fit((verdict.fit.sample.mean,), verdict.fit.sample)))
            verdict = relative[0] if evidence(relative[0].fit) else constant
        data = self.data
        program = data.program(verdict.fit.nodes)
        r_square, root_mean_square, relative_error = accuracy(program.predict(data.cases.X), data.cases.y, data.weights)
        front = [
            FrontMember(data.program(rounded(each.fit).nodes), each.fit.error, each.validation_error)
            for each in verdict.front
        ]
        notes = _notes(data, verdict, program, relative_error)
        error = root_mean_square * root_mean_square
        return Regression(program, error, r_square, front, self.evaluations, stop_reason, self.seed, notes)


def _notes(data: Data, verdict: Verdict, program: Program, relative_error: float) -> list[str]:
    notes = [
        f"Left out {name}, which only counts the rows. If it is a variable, pass keep=[{name!r}]."
        for name in data.counters
    ]
    if not program.variables and np.ptp(verdict.fit.sample.y):
        notes.append(
            f"These {data.size:,} rows support no formula: none fits better than a search would by chance, so this is "
            "their mean. More rows, or fewer columns, may show one."
        )
    elif program.variables and evidence(verdict.fit) < WEAK:
        notes.append(f"These {data.size:,} rows support the formula only weakly. Check it on new ones.")
    if verdict.is_relative:
        notes.append(
            f"The target spans many decades, so relative errors were fitted. Their median is {relative_error:.2%}."
        )
    return notes
