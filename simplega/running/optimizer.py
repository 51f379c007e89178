"""`Optimizer`: the run that `maximize` or `minimize` would make, with the caller doing the evaluating."""

from __future__ import annotations

import copy
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from ..core.kernels import Array
from ..strategies.objectives import Pareto
from .arguments import set_up
from .calling.caller import Returned
from .evolution import Evolution
from .handover import Handover
from .options import Options, SpaceLike, listing_options, stated
from .result import Result
from .setup import Setup
from .telling import as_results, as_solutions, named_solutions

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _returning(result: Any) -> Any:
    def objective(*_: object, **__: object) -> Any:
        return result

    objective.__name__ = "The objective"
    return objective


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
        objective = _returning(None) if isinstance(direction, str) else Pareto(_returning(None), directions=direction)
        leading = direction if isinstance(direction, str) else direction[0]
        self._setup = set_up(objective, space, leading, stated({"progress": False, **options}))
        self._run = Handover()
        self._evolution = Evolution(_relayed(self._setup, self._run), told=self._run)
        weakref.finalize(self, self._run.abandon)
        self._file = self._evolution.checkpoint and self._evolution.checkpoint.file
        self._written = self._file and self._file.contents()
        #: After a resume, the results of what an earlier process asked for may be told at once.
        self._has_asked = bool(options.get("resume"))
        with self._saved_after():
            self._run.start(self._evolution.finished)

    @property
    def done(self) -> bool:
        return self._run.wanted() is None

    @property
    def result(self) -> Result:
        """Before it is `done`, the best of all that has been told."""
        result = self._evolution.result()
        return replace(result, history=result.history[:])

    def ask(self) -> Any:
        """The solutions that wait for a result, as an objective would get them. Until told, they stay the same."""
        genomes, space = self._wanted(), self._setup.space
        self._has_asked = True
        return space.decode_all(genomes) if self._setup.options.get("vectorized") else list(space.decode_each(genomes))

    def tell(self, results: Any, solutions: Iterable[Any] | None = None) -> None:
        """One result for each solution asked for, in that order; or for just these `solutions`, in theirs.

        A result is what an objective would return, or the exception that it failed with. A refusal takes none.
        """
        genomes = self._wanted()
        if not self._has_asked:
            raise RuntimeError("Nothing has been asked for since the last tell. Call ask() first.")
        rows = range(len(genomes)) if solutions is None else self._rows_of(solutions)
        if len(results := as_results(results, solutions)) != len(rows):
            raise ValueError(
                f"{len(rows)} solutions wait for a result, and {len(results)} came. For only some, say which: "
                "tell(results, solutions). For one that failed, tell NaN or its exception."
            )
        pairs = zip(self._rows_by_name(results, rows), results)
        told = {row: self._read(genomes[row : row + 1], result) for row, result in pairs}
        judge = copy.copy(self._evolution.state.judge)  # On trial, so that a wrong length cannot end the run.
        for row, returned in told.items():
            self._setup.goal.scores(judge(genomes[row : row + 1], returned, np.ones(1)))
        with self._saved_after():
            self._has_asked = len(told) < len(genomes)
            self._run.reply(lambda: told)

    def __repr__(self) -> str:
        state = "done" if self.done else f"waiting for {len(self._wanted()):,} results"
        return f"<Optimizer after {self._evolution.state.evaluations:,} evaluations, {state}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("An Optimizer cannot be pickled or copied. Give it checkpoint=, and make another with resume=.")

    def _wanted(self) -> Array:
        if (genomes := self._run.wanted()) is None:
            raise RuntimeError(f"The search is done ({self.result.stop_reason}). Its answer is in .result.")
        return genomes

    def _rows_of(self, given: Any) -> list[int]:
        space = self._setup.space
        waiting: dict[bytes, list[int]] = {}
        # Encoding the decoded solutions again makes both sides round alike.
        for row, key in enumerate(space.identities(space.encode_each(space.decode_each(self._wanted())))):
            waiting.setdefault(key, []).append(row)
        rows, solutions = [], as_solutions(given, space)
        for solution, key in zip(solutions, space.identities(space.encode_each(solutions)) if solutions else ()):
            if not waiting.get(key):
                raise ValueError(
                    f"{solution!s:.200} is not waiting for a result. Give it with all the digits that ask() gave."
                )
            rows.append(waiting[key].pop(0))
        return rows

    def _rows_by_name(self, results: list[Any], rows: Sequence[int]) -> Sequence[int]:
        """Results that carry all the variables say whose they are, whatever their order."""
        named, genomes = named_solutions(results, self._setup.space), self._wanted()
        if not named:
            return rows
        own = self._rows_of([*named.values()])
        if np.array_equal(genomes[own], genomes[[rows[place] for place in named]]):
            return rows
        if sorted(own) != sorted(rows):
            raise ValueError(
                "The variables in the results are not those of the solutions, in their order. "
                "Give them in every result, with NaN as the objective of one that failed."
            )
        return own

    def _read(self, genome: Array, result: Any) -> Returned:
        """As if the objective had returned it. Any constraint that is a function is called."""
        caller = self._setup.caller
        if isinstance(result, BaseException):
            return caller.failed(genome, result)
        objective, *others = caller.functions
        others = [each._replace(vectorized=each.vectorized and callable(each.call)) for each in others]
        functions = [objective._replace(call=_returning(result), vectorized=False), *others]
        returned = replace(caller, functions=functions)(genome)
        if returned.error:
            raise returned.error
        return returned

    @contextmanager
    def _saved_after(self) -> Iterator[None]:
        """The run goes on until it wants more. The file is not locked between such steps."""
        if not self._file or not self._evolution.checkpoint:
            yield
            self._run.wanted()
            return
        with self._file.claimed():
            if self._written and self._file.contents() not in (self._written, None):
                raise FileExistsError(f"Another run has written {self._file.name} since this one. Resume from it.")
            is_new = self._run.thread is None
            yield
            try:
                self._run.wanted()
                is_new = False
            finally:
                if not is_new:  # A run that was refused at its start must leave the file as it is.
                    self._file.write(self._evolution.checkpoint.document)
                    self._written = self._file.contents()


def _relayed(setup: Setup, run: Handover) -> Setup:
    """The same, with the user's functions called on the user's thread, where their connections and locks belong."""
    functions = [each._replace(call=run.relayed(each.call)) for each in setup.caller.functions]
    options = {
        name: run.relayed(each) if name in ("repair", "target") else each for name, each in setup.options.items()
    }
    return setup._replace(caller=replace(setup.caller, functions=functions), options=options)
