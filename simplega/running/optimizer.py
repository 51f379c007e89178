"""`Optimizer`: the run that `maximize` or `minimize` would make, with the caller doing the evaluating."""

from __future__ import annotations

import copy
import os
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np

from ..core.kernels import Array
from ..strategies.objectives import Pareto
from .archive import write_archive
from .evaluation import Returned
from .evolution import Evolution
from .failures import failed, stacked
from .handover import Handover
from .options import Options, SpaceLike, listing_options
from .outputs import Output, has_names
from .result import Result
from .same_problem import Elsewhere

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Told(NamedTuple):
    """The result for one row of the batch. A resumed run knows it for the same by its genome's bytes."""

    row: int
    genome: str
    columns: list[Array]
    failures: Sequence[str]


def _elsewhere(*_: object, **__: object) -> NoReturn:
    raise Elsewhere


_elsewhere.__name__ = "The objective"


class Optimizer:
    """Ask for solutions, evaluate them in your own time, and tell the results. It takes the options of `minimize`.

    >>> import simplega as sg
    >>> search = sg.Optimizer(sg.Integer(0, 31), "maximize", algorithm=sg.GA(4), generations=30, seed=1)
    >>> while not search.done:
    ...     search.tell([x**2 for x in search.ask()])
    >>> search.result.x
    31

    A list of directions, one for each objective, asks for a Pareto front.
    With `checkpoint`, everything told is in the file by the time that `tell` returns.
    """

    @listing_options
    def __init__(self, space: SpaceLike, direction: str | Sequence[str], **options: Unpack[Options]) -> None:
        for name in ("n_jobs", "timeout", "catch"):
            if options.get(name) and (name, options.get(name)) != ("n_jobs", 1):
                raise ValueError(
                    f"An Optimizer calls no objective. Leave out {name}; for a failure, tell its exception."
                )
        if callable(space) or not isinstance(direction, str | list | tuple):
            raise TypeError('An Optimizer takes no objective. Write Optimizer(space, "minimize", ...).')
        objective: Any = _elsewhere if isinstance(direction, str) else Pareto(_elsewhere, directions=direction)
        leading = direction if isinstance(direction, str) else direction[0]
        self._evolution = evolution = Evolution(objective, space, leading, {"progress": False, **options})
        self._saving = evolution.extras and evolution.extras.saving
        self._file = self._saving and self._saving.file
        self._written = self._stamp()
        if self._saving:
            self._saving.file = None  # It is written at each tell, and not locked in between.
        self._run = Handover(evolution)
        weakref.finalize(self, self._run.answers.put, None)
        self._told = self._told_before()
        #: After a resume, the results of what an earlier process asked for may be told at once.
        self._has_asked = bool(options.get("resume"))
        self._go_on()

    @property
    def done(self) -> bool:
        return self._run.wanted() is None

    @property
    def result(self) -> Result:
        """Before it is `done`, the best of the batches that have been told whole."""
        self._run.is_paused.wait()
        result = self._evolution.result()
        return replace(result, best_ever=copy.copy(result.best_ever), history=result.history[:])

    def ask(self) -> Any:
        """The solutions that wait for a result, as an objective would get them. Until told, they stay the same."""
        genomes, space = self._wanted()[self._open_rows()], self._evolution.setup.space
        self._has_asked = True
        return space.decode_all(genomes) if self._is_vectorized else list(space.decode_each(genomes))

    def tell(self, results: Any, solutions: Iterable[Any] | None = None) -> None:
        """One result for each solution asked for, in that order; or for just these `solutions`, in theirs.

        A result is what an objective would return, or the exception that it failed with. A refusal takes none.
        """
        genomes = self._wanted()
        if not self._has_asked:
            raise RuntimeError("Nothing has been asked for since the last tell. Call ask() first.")
        rows = self._open_rows() if solutions is None else self._rows_of(solutions)
        results = self._one_each(results, len(rows))
        told = [self._checked(row, genomes[row : row + 1], result) for row, result in zip(rows, results)]
        self._check_together([*self._told, *told])
        self._write([*self._told, *told])
        self._told += told
        self._has_asked = bool(self._open_rows())
        self._go_on()

    def __repr__(self) -> str:
        state = "done" if self.done else f"waiting for {len(self._open_rows()):,} results"
        return f"<Optimizer after {self._evolution.state.evaluator.count:,} evaluations, {state}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("An Optimizer cannot be pickled or copied. Give it checkpoint=, and make another with resume=.")

    @property
    def _is_vectorized(self) -> bool:
        return bool(self._evolution.setup.options.get("vectorized"))

    def _wanted(self) -> Array:
        if (genomes := self._run.wanted()) is None:
            raise RuntimeError(f"The search is done ({self.result.stop_reason}). Its answer is in .result.")
        return genomes

    def _open_rows(self) -> list[int]:
        return sorted(set(range(len(self._wanted()))) - {each.row for each in self._told})

    def _rows_of(self, solutions: Iterable[Any]) -> list[int]:
        space = self._evolution.setup.space
        rows = self._open_rows()
        waiting: dict[bytes, list[int]] = {}
        # Encoding the decoded solutions again makes both sides round alike.
        for row, key in zip(rows, space.identities(space.encode_each(space.decode_each(self._wanted()[rows])))):
            waiting.setdefault(key, []).append(row)
        found = []
        solutions = list(space.decode_each(space.encode_all(solutions)) if has_names(solutions) else solutions)
        for solution, key in zip(solutions, space.identities(space.encode_each(solutions))):
            if not waiting.get(key):
                raise ValueError(
                    f"{solution!s:.200} is not waiting for a result. Give it with all the digits that ask() gave."
                )
            found.append(waiting[key].pop(0))
        return found

    def _one_each(self, results: Any, count: int) -> list[Any]:
        if has_names(results) and all(np.ndim(results[name]) for name in results):  # Columns, as in a DataFrame.
            results = [dict(zip(results, row)) for row in zip(*(results[name] for name in results), strict=True)]
        if has_names(results) or not isinstance(results, Iterable):
            raise TypeError(f"tell takes a list of {count} results, one for each solution; not {results!r:.80}.")
        if len(results := list(results)) != count:
            raise ValueError(
                f"{count} solutions wait for a result, and {len(results)} came. For only some, say which: "
                "tell(results, solutions). For one that failed, tell NaN or its exception."
            )
        return results

    def _checked(self, row: int, genome: Array, result: Any) -> Told:
        """The caller reads it as if the objective had returned it, and calls any constraint that is a function."""
        caller = self._evolution.setup.caller

        def told(*_: object, **__: object) -> Any:
            return result

        told.__name__ = "The objective"
        functions = [caller.functions[0]._replace(call=told, vectorized=False), *caller.functions[1:]]
        functions = [each._replace(vectorized=False) if isinstance(each.call, Output) else each for each in functions]
        is_failure = isinstance(result, BaseException)
        columns, halt, failures = (
            failed(caller, genome, result) if is_failure else replace(caller, functions=functions)(genome)
        )
        if isinstance(halt, BaseException):
            raise halt
        return Told(row, caller.space.to_bytes(genome)[0].hex(), columns, failures)

    def _check_together(self, told: Sequence[Told]) -> None:
        """On a copy of the evaluator, so that a result of the wrong length cannot end the run."""
        if told:
            trial = copy.copy(self._evolution.state.evaluator)
            trial.constraints, trial.listener = copy.copy(trial.constraints), None
            self._evolution.setup.goal.scores(trial.counted(self._wanted()[[each.row for each in told]], _as_one(told)))

    def _told_before(self) -> list[Told]:
        genomes = self._run.wanted()
        keys = [] if genomes is None else [key.hex() for key in self._run.space.to_bytes(genomes)]
        told = [Told(**each) for each in self._saving.told] if self._saving else []
        return [each for each in told if keys[each.row : each.row + 1] == [each.genome]]

    def _go_on(self) -> None:
        if not self.done and not self._open_rows():
            answer, self._told = _as_one(sorted(self._told, key=lambda each: each.row)), []
            self._run.answer(answer)
            self._run.wanted()
        self._write(self._told)

    def _stamp(self) -> tuple[int, int] | None:
        status = os.stat(self._file.path) if self._file and self._file.path.exists() else None
        return status and (status.st_ino, status.st_mtime_ns)

    def _write(self, told: Sequence[Told]) -> None:
        if not self._file or not self._saving:
            return
        with self._file.claimed():
            if self._stamp() not in (self._written, None):
                raise FileExistsError(f"Another run has written {self._file.name} since this one. Resume from it.")
            write_archive(self._file.path, self._saving.document() | {"told": [each._asdict() for each in told]})
            self._written, self._file.may_replace = self._stamp(), True


def _as_one(told: Sequence[Told]) -> Returned:
    return stacked([Returned(each.columns, None, each.failures) for each in told])
