"""The only code that calls the user's objective and constraints. They get plain arrays and Python values."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat, tee
from typing import Any, NamedTuple

import numpy as np

from ...chromosomes.chromosome import holds_order
from ...core.kernels import Array
from ...core.space import Space
from .returns import OBJECTIVE, BadReturn, Function, Unusable, as_numbers, checked, checked_batch, output

PLAIN_TYPES = frozenset({float, np.float64, np.int64})


class Returned(NamedTuple):
    """For some individuals in a row: the numbers of each function, or else the error that the next one met."""

    size: int
    columns: list[Array]
    #: In words, each call that failed and counts as undefined.
    failures: Sequence[str] = ()
    error: BaseException | None = None


class Terminated(SystemExit):
    """The process was asked to end. That is no failure of the function which happened to be running."""


@dataclass(frozen=True)
class Caller:
    space: Space
    #: The objectives, then the constraints.
    functions: Sequence[Function]
    #: The most individuals that are decoded, or given to a vectorised function, at once.
    block: int
    #: A call that raises one of these counts as undefined.
    caught: tuple[type[BaseException], ...] = ()

    def __call__(self, genomes: Array, until: float = math.inf, integers: type | None = None) -> Returned:
        """Answers for the first of these: up to a block, a failure, an error or the time `until`.

        With `integers`, arrays of whole numbers are handed over as that type.
        """
        genomes = genomes[: self.block]
        rows: list[Any] = []
        failing = genomes  # A vectorised function does not say whom it failed on.
        try:
            streams = self._streams(genomes, integers)
            if set(map(type, streams)) == {np.ndarray}:
                return Returned(len(genomes), [*map(as_numbers, streams)])
            failing = genomes[:0]
            self._read(streams, rows, until)
            if len(rows) < len(genomes) and (not rows or time.time() < until):
                raise RuntimeError("The objective or a constraint raised StopIteration.")
        except BaseException as error:
            return self._cut_short(rows, failing if len(failing) else genomes[len(rows) :][:1], error)
        return self._returned(rows)

    def in_turn(self, genomes: Array, until: Callable[[], float] = lambda: math.inf) -> Iterator[tuple[int, Returned]]:
        """All the answers, in pieces, each with the row that it begins at. An error ends them."""
        start = 0
        while start < len(genomes):
            returned = self(genomes[start:], until())
            yield start, returned
            start = len(genomes) if returned.error else start + returned.size

    def only(self, wanted: Sequence[bool]) -> Caller:
        """It calls no objective, and of the constraints only those that are `wanted`."""
        wanted = [False] * (len(self.functions) - len(wanted)) + list(wanted)
        functions = [each if keep else each._replace(call=None) for each, keep in zip(self.functions, wanted)]
        return replace(self, functions=functions)

    def failed(self, genomes: Array, cause: BaseException | str, earlier: Sequence[Any] = ()) -> Returned:
        """Undefined answers for these genomes, after any rows that were read `earlier`."""
        words = cause if isinstance(cause, str) else f"{type(cause).__name__}: {cause}"
        failures = [f"{words:.500} (at x = {x!s:.200})" for x in self.space.decode_each(genomes)]
        undefined = [math.nan] * len(self.functions) if len(self.functions) > 1 else math.nan
        return self._returned([*earlier, *[undefined] * len(genomes)])._replace(failures=failures)

    def _streams(self, genomes: Array, integers: type | None) -> list[Any]:
        """Each function's values. One that is not vectorised is called only as they are read."""
        names = [each.call for each in self.functions if isinstance(each.call, str)]
        streams: list[Iterable[Any]] = []
        outputs: Iterator[Any] = iter(())
        for function in self.functions:
            if function.call is None:
                streams.append(np.full(len(genomes), np.nan))
                continue
            if isinstance(function.call, str):
                values = next(outputs)
            else:
                values = called(function.call, function.vectorized, self.space, genomes, integers)
            if names and not streams:
                outputs = iter(_by_name(values, [OBJECTIVE, *names], function.vectorized))
                values = next(outputs)
            streams.append(checked_batch(values, function, len(genomes)) if function.vectorized else values)
        return streams

    def _read(self, streams: list[Iterable[Any]], rows: list[Any], until: float) -> None:
        """All the functions are called on one individual before the next."""
        first, *others = self.functions
        widths: dict[int, int] = {}
        plain, is_timed = PLAIN_TYPES if first.role == "objective" else (), until < math.inf
        for row in zip(*streams) if others else streams[0]:
            if type(row) not in plain:
                row = [*map(checked, row, self.functions, repeat(widths))] if others else checked(row, first, widths)
            rows.append(row)
            if is_timed and time.time() >= until:
                return

    def _returned(self, rows: list[Any]) -> Returned:
        columns = zip(*rows) if len(self.functions) > 1 else [rows]
        return Returned(len(rows), [*map(as_numbers, columns)] if rows else [])

    def _cut_short(self, rows: list[Any], failing: Array, error: BaseException) -> Returned:
        if isinstance(error, BadReturn):
            error = Unusable(f"{error.culprit} for x = {next(iter(self.space.decode_each(failing)))!s:.200}. {error}")
        elif isinstance(error, self.caught) and not isinstance(error, Unusable | Terminated):
            return self.failed(failing, error, rows)
        return self._returned(rows)._replace(error=error)


def called(
    function: Callable[..., Any], vectorized: bool, space: Space, genomes: Array, integers: type | None = None
) -> Any:
    """What a vectorised function returns; or another's values, as they are read. Each gets a copy that it may edit."""
    solutions = [space.decode_all(genomes)] if vectorized else space.decode_each(genomes)
    if integers:
        solutions = (_converted(solution, integers, space) for solution in solutions)
    values = (function(**solution) for solution in solutions) if space.named else map(function, solutions)
    return next(values, None) if vectorized else values


def _converted(solution: Any, integers: type, space: Space) -> Any:
    """An order's numbers are indices, and stay as they are."""
    if isinstance(solution, dict):
        names = [name for name in solution if not holds_order(space, name)]
        return solution | {name: _converted(solution[name], integers, space) for name in names}
    return solution.astype(integers) if isinstance(solution, np.ndarray) and solution.dtype == np.int64 else solution


def _by_name(returned: Any, names: Sequence[str], vectorized: bool) -> list[Any]:
    """For each name, the values of that output. Each call is made once."""
    if not vectorized:
        return [map(output, own, repeat(name)) for own, name in zip(tee(returned, len(names)), names)]
    if isinstance(returned, list | tuple):
        return [[output(row, name) for row in returned] for name in names]
    return [output(returned, name) for name in names]
