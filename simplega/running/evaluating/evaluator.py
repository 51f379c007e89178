"""`evaluate`: from genomes to a population. Every option that touches an evaluation is a stage here."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ...core.kernels import Array, counting
from ...core.population import Population
from ...support.names import name_of
from ..calling.caller import Returned, called
from ..calling.returns import Unusable
from ..judge import screened
from ..setup import Setup
from ..state import State
from ..stopping import Stopped
from .batch import Batch
from .tolerance import Tolerances

if TYPE_CHECKING:
    from ..saving.checkpoint import Checkpoint


class Elsewhere(Protocol):
    """Workers, or whoever asks and tells. They answer in any order, each piece with the row that it begins at."""

    def takes(self, count: int) -> bool: ...

    def __call__(
        self, genomes: Array, numbers: Array, deadline: float, integers: type | None = None
    ) -> Iterator[tuple[int, Returned]]: ...


class Evaluator:
    def __init__(
        self,
        setup: Setup,
        state: State,
        checkpoint: Checkpoint | None,
        elsewhere: Elsewhere | None,
        listener: Callable[[Population], object] | None,
    ) -> None:
        self.setup, self.state = setup, state
        self.checkpoint, self.elsewhere, self.listener = checkpoint, elsewhere, listener
        self.screens = any(constraint.cheap for constraint in setup.constraints)
        has_open_tolerance = any(constraint.open_tolerances().any() for constraint in setup.constraints)
        self.tolerances = Tolerances(setup, state) if has_open_tolerance else None
        self.calls_apart = self.first_failed = 0

    def __call__(self, genomes: Array, as_they_are: bool = False) -> Population:
        """`as_they_are`, genomes that have been through it once are not repaired again."""
        batch = Batch(genomes)
        try:
            for rows in self._repair(batch, None if as_they_are else self.setup.repair):
                rows = self._screen(batch, rows)
                rows = self._look_up(batch, rows)
                affordable = self._spend(rows)
                for answered, returned, numbers in self._call(batch, affordable):
                    self._judge(batch, answered, returned, numbers)
                if len(affordable) < len(rows):
                    raise Stopped("max_evaluations")
        except BaseException as error:
            self._keep_what_was_paid_for(batch, error)
            raise
        return self._finish(batch, shows_scale=not as_they_are)

    def _repair(self, batch: Batch, repair: Callable[..., Any] | None) -> Iterator[Array]:
        """All the rows; but under a time limit, as many at a time as leave half of the time to evaluate them."""
        space, count, done = self.setup.space, len(batch.genomes), 0
        if repair is None:
            yield counting(0, count)
            return
        batch.genomes, is_vectorized = batch.genomes.copy(), self.setup.options.get("vectorized", False)
        while done < count:
            pause = (time.time() + self.state.stopping.deadline) / 2
            returned = called(repair, is_vectorized, space, batch.genomes[done:])
            solutions = returned if is_vectorized else _until(pause, returned)
            try:
                repaired = (space.encode_all if is_vectorized else space.encode_each)(solutions)
                if len(repaired) != count and is_vectorized:
                    raise ValueError("It must return one solution for each that it gets.")
            except (TypeError, ValueError) as error:
                raise ValueError(f"The repair {name_of(repair)} must return a solution in the space. {error}") from None
            rows = np.arange(done, done := done + len(repaired))
            batch.genomes[rows] = repaired
            yield rows

    def _screen(self, batch: Batch, rows: Array) -> Array:
        """Whoever breaks a cheap constraint is turned away, with no evaluation and the worst objective."""
        if not self.screens:
            return rows
        measured, is_broken = screened(self.setup.caller, self.state.judge, batch.at(rows))
        measured.objective = self.setup.worst_objective(len(rows), self.state.judge.objective_width)
        batch.add(rows[is_broken], measured.take(np.flatnonzero(is_broken)))
        return rows[~is_broken]

    def _look_up(self, batch: Batch, rows: Array) -> Array:
        """What the cache knows is answered, and of a solution that comes twice only the first goes on."""
        if (cache := self.state.cache) is None or not len(rows):
            return rows
        known, unknown = {}, []
        for row, key in zip(rows.tolist(), self.setup.space.identities(batch.at(rows))):
            if key in cache.known:
                known[row] = key
            elif batch.firsts.setdefault(key, row) == row:
                unknown.append(row)
            else:
                batch.repeats[row] = batch.firsts[key]
        if known:
            batch.add(np.array(list(known)), cache.recall(list(known.values()), batch.genomes[list(known)]))
        return np.array(unknown, dtype=int)

    def _spend(self, rows: Array) -> Array:
        """As many as the stop rules allow. The first evaluation is always made, so that there is an answer."""
        state = self.state
        if len(rows) and state.evaluations and (rule := state.stopping.urgent(state.evaluations, state.best_ever.best)):
            raise Stopped(rule)
        return rows if (most := state.stopping.max_evaluations) is None else rows[: most - state.evaluations]

    def _call(self, batch: Batch, rows: Array) -> Iterator[tuple[Array, Returned, Array]]:
        """Each piece as it comes: its rows, what was returned, and the numbers of those evaluations in the run."""
        state = self.state
        numbers = np.arange(state.evaluations + 1, state.evaluations + 1 + len(rows))
        wanted, error = state.evaluations + len(rows), None
        state.last_paid = state.generation + 1 if len(rows) else state.last_paid
        if state.journal and state.journal.left and len(rows):
            rows, numbers = self._replay(batch, rows, numbers)
        for start, returned in self._calls(batch.at(rows), numbers) if len(rows) else ():
            error, stop = error or returned.error, start + returned.size
            if returned.size:
                yield rows[start:stop], returned, numbers[start:stop]
        if error:
            raise _with_advice(error)
        if state.evaluations < wanted:
            raise Stopped("max_seconds" if time.time() >= state.stopping.deadline else "max_evaluations")

    def _replay(self, batch: Batch, rows: Array, numbers: Array) -> tuple[Array, Array]:
        """A resumed run takes the answers that it has paid for. Those that it leaves still weigh on the budget."""
        state = self.state
        assert state.journal
        places, answers = state.journal.take(batch.at(rows))
        batch.add(rows[places], replace(answers, genomes=batch.genomes[rows[places]], evaluation=numbers[places]))
        state.evaluations += len(places)
        most = state.stopping.max_evaluations
        room = most and max(most - state.evaluations - state.journal.left, 0)
        return np.delete(rows, places)[:room], np.delete(numbers, places)[:room]

    def _calls(self, genomes: Array, numbers: Array, integers: type | None = None) -> Iterator[tuple[int, Returned]]:
        deadline, start = self.state.stopping.deadline, 0
        if self.elsewhere and self.elsewhere.takes(len(genomes)):
            yield from self.elsewhere(genomes, numbers, deadline, integers)
            return
        while start < len(genomes) and (not start or time.time() < deadline):
            pause = min(deadline, self.checkpoint.due if self.checkpoint else math.inf)
            returned = self.setup.caller(genomes[start:], pause, integers)
            yield start, returned
            start = len(genomes) if returned.error else start + returned.size

    def _judge(self, batch: Batch, rows: Array, returned: Returned, numbers: Array) -> None:
        """Numbers become objectives and violations. From here on they are counted, and safe."""
        state = self.state
        answers = state.judge(batch.at(rows), returned, numbers)
        if self.tolerances:
            answers = self.tolerances.narrowed(answers)
        if state.journal:
            state.journal.answers.append(answers)
        batch.add(rows, answers)
        state.evaluations += len(rows)
        if returned.failures:
            state.failures += len(returned.failures)
            if not state.first_failure or numbers[0] < self.first_failed:  # Workers answer in any order.
                state.first_failure, self.first_failed = returned.failures[0], numbers.item(0)
        if self.checkpoint:
            self.checkpoint.write_if_due()

    def _finish(self, batch: Batch, shows_scale: bool) -> Population:
        population = batch.answered()
        if self.tolerances and shows_scale:
            population = self.tolerances.applied_to(population)
        if self.state.cache and batch.firsts:
            self.state.cache.remember(list(batch.firsts), population.take(np.array([*batch.firsts.values()])))
        if self.listener:
            self.listener(population)
        return population

    def _keep_what_was_paid_for(self, batch: Batch, error: BaseException) -> None:
        """It counts for the best ever, but an unfinished generation replaces nobody."""
        state = self.state
        if not batch.pieces:
            return
        reached = batch.answered()
        state.best_ever.consider(reached, state.generation + 1)
        state.population = state.population or reached
        if isinstance(error, Stopped):
            error.reached = reached
        if self.listener:
            self.listener(reached)

    def apart(self, genome: Array, integers: type | None = None) -> Population:
        """One call that is no part of the search, made wherever the search's are."""
        self.calls_apart += 1
        numbers = np.array([-self.calls_apart])  # So that each has noise of its own.
        ((_, returned),) = self._calls(genome, numbers, integers)
        if returned.error:
            raise returned.error
        return self.state.judge(genome, returned, numbers)


def _until(pause: float, solutions: Iterator[Any]) -> list[Any]:
    taken = [next(solutions)]
    for solution in solutions:
        taken.append(solution)
        if time.time() >= pause:
            break
    return taken


def _with_advice(error: BaseException) -> BaseException:
    if isinstance(error, Exception) and not isinstance(error, Unusable) and hasattr(error, "add_note"):
        error.add_note("To count such a call as undefined and go on, in a resumed run too, pass catch=True.")
    return error
