"""`evaluate`: from genomes to a population. This is the only code that calls the user's functions, and counts."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.kernels import Array
from ..core.population import Limits, Population, absent
from ..core.space import Space
from . import returns
from .batches import Answers, Halt, Unfinished
from .constraints import Constraint, ConstraintSet
from .large_batches import as_given
from .outputs import BadReturn
from .returns import EXACT_IN_FLOATS, Function
from .whole_numbers import protected

PLAIN_TYPES = frozenset({float, np.float64, np.int64})
ABSENT, NO_LIMITS = absent(), Limits()
FLOAT, WHOLE = np.dtype(float), np.dtype(np.int64)


class Returned(NamedTuple):
    """For each function, its numbers for the individuals that were reached; and why the others were not."""

    columns: list[Array]
    halt: Halt | None = None
    #: In words, each call that failed and counts as undefined.
    failures: Sequence[str] = ()


def one_by_one(function: Callable[..., Any], space: Space, genomes: Array) -> Iterable[Any]:
    """The function is called as its values are read, each time on a copy that it may edit."""
    solutions = space.decode_each(genomes)
    if space.integers_in_solution:
        solutions = map(protected, solutions)
    return (function(**solution) for solution in solutions) if space.named else map(function, solutions)


def all_at_once(function: Callable[..., Any], space: Space, batch: Any) -> Any:
    batch = protected(batch) if space.integers_in_batch else as_given(batch)
    return function(**batch) if space.named else function(batch)


def as_numbers(values: Sequence[Any] | Array) -> Array:
    """Checked values as a new array, which loses no digit of them."""
    try:
        numbers = np.array(values)
    except ValueError:  # One NaN stands where the others have several numbers.
        return as_numbers(returns.filled_out(values))
    if numbers.dtype is FLOAT and type(values) is np.ndarray:
        return numbers
    kind = numbers.dtype.kind
    if (
        kind != "O"
        and numbers.item(numbers.argmin()) > -EXACT_IN_FLOATS
        and numbers.item(numbers.argmax()) < EXACT_IN_FLOATS
    ):
        return numbers.astype(FLOAT if kind == "f" else WHOLE, copy=False)
    return returns.exactly(values, numbers)


@dataclass(frozen=True)
class Caller:
    """The objectives, then the constraints."""

    space: Space
    functions: Sequence[Function]

    def __call__(self, genomes: Array, deadline: float | None = None) -> Returned:
        """Stops at once at an error, a bad value or the deadline, and keeps the values before it."""
        rows: list[Any] = []
        halt: Halt | None = None
        alone = len(self.functions) == 1
        try:
            streams = self._streams(genomes)
            if type(streams[0]) is np.ndarray and (alone or set(map(type, streams)) == {np.ndarray}):
                return Returned([*map(as_numbers, streams)])
            widths: dict[int, int] = {}
            # Zipping calls all the functions on one individual before moving to the next.
            for row in streams[0] if alone else zip(*streams):
                if widths or not (type(row) in PLAIN_TYPES or (type(row) is int and abs(row) < EXACT_IN_FLOATS)):
                    row = returns.checked_row(row, self.functions, widths)
                rows.append(row)
                if deadline is not None and time.time() >= deadline and len(rows) < len(genomes):
                    raise Unfinished("max_seconds")
            if len(rows) < len(genomes):
                raise RuntimeError("The objective or a constraint raised StopIteration.")
        except Unfinished as unfinished:
            halt = unfinished.halt
        except BadReturn as fault:
            halt = fault.about(next(iter(self.space.decode_each(genomes[len(rows) :][:1]))))
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            halt = error
        return Returned([*map(as_numbers, [rows] if alone else zip(*rows))] if rows else [], halt)

    def _streams(self, genomes: Array) -> list[Any]:
        streams = []
        batch = None
        for function in self.functions:
            if not function.vectorized:
                streams.append(one_by_one(function.call, self.space, genomes))
                continue
            batch = self.space.decode_all(genomes) if batch is None else batch
            # Copying is quicker than decoding again, and the last function can have the original.
            own = batch if function is self.functions[-1] else _copy(batch)
            streams.append(returns.checked_batch(all_at_once(function.call, self.space, own), function, len(genomes)))
        return streams


def _copy(batch: Any) -> Any:
    if isinstance(batch, dict):
        return {name: column.copy() for name, column in batch.items()}
    return batch.copy() if isinstance(batch, np.ndarray) else batch  # Programs cannot be edited.


class Evaluator:
    def __init__(self, caller: Caller, constraints: Sequence[Constraint]) -> None:
        self.caller = caller
        self.constraints = ConstraintSet(constraints) if constraints else None
        self.count = 0
        self.failures, self.first_failure = 0, ""
        #: Called with each batch as it is counted.
        self.listener: Callable[[Population], object] | None = None
        #: The count of objectives, once a batch has shown it.
        self.width = 1

    @property
    def limits(self) -> Limits:
        return self.constraints.limits if self.constraints else NO_LIMITS

    def __call__(self, genomes: Array, deadline: float | None = None) -> Population:
        return self.counted(genomes, self.caller(genomes, deadline))

    def counted(self, genomes: Array, returned: Returned) -> Population:
        columns, halt, failures = returned
        if failures:
            self.failures, self.first_failure = self.failures + len(failures), self.first_failure or failures[0]
        if halt is not None:
            reached = np.arange(len(columns[0]) if columns else 0)
            answers = [Answers(reached, self.counted(genomes[reached], Returned(columns)))] if columns else []
            raise Unfinished(halt, answers)
        violations, values, limits = ABSENT, ABSENT, NO_LIMITS
        if self.constraints:
            columns, rest = columns[: -len(self.constraints)], columns[-len(self.constraints) :]
            violations, values, limits = self.constraints.judged(rest)
        objective = columns[0] if self.caller.functions[0].role == "objective" else self._side_by_side(columns)
        first = self.count + 1
        self.count = self.count + len(genomes)
        numbers = np.arange(first, self.count + 1)
        population = Population(self.caller.space, genomes, objective, violations, values, numbers, limits)
        if self.listener:
            self.listener(population)
        return population

    def _side_by_side(self, columns: list[Array]) -> Array:
        objectives = returns.side_by_side(columns)
        self.width = max(self.width, objectives.shape[1])
        is_undefined = objectives.shape[1] < self.width and (objectives != objectives).any(axis=1).all()
        return np.full((len(objectives), self.width), np.nan) if is_undefined else objectives
