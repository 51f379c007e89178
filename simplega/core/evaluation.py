"""The evaluator: the only code that calls the objective, and so the only code that counts the calls."""

from __future__ import annotations

import numbers
from collections import OrderedDict
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from .arrays import Array
from .calls import Caller, Returned, as_numbers
from .checks import name_of
from .constraints import Constraint, Limits
from .objectives import Goal
from .population import Population, join
from .records import Records, Solution
from .space import Space
from .stopping import CutShort, Stopping

if TYPE_CHECKING:
    from .workers import Workers


class Evaluator:
    """Turns genomes into a population, within the budget, and shows every newcomer to the records."""

    def __init__(
        self,
        goal: Goal,
        space: Space,
        constraints: Sequence[Constraint],
        stopping: Stopping,
        *,
        vectorized: bool = False,
        repair: Callable[..., Any] | None = None,
        cache_size: int = 0,
        keep: int = 1,
    ) -> None:
        self.goal, self.space, self.constraints, self.stopping = goal, space, constraints, stopping
        self.caller = Caller([*goal.functions, *(each.fn for each in constraints)], space, vectorized)
        self.roles = ["objectives" if goal.several else "objective"] * len(goal.functions) + ["constraint"] * len(
            constraints
        )
        self.repair, self.cache_size = repair, cache_size
        self.cache: OrderedDict[bytes, tuple[Any, Array]] = OrderedDict()
        self.records = Records(goal, keep)
        self.workers: Workers | None = None
        self.limits = Limits((), ())  # Their widths are known once the constraints have been called.
        self.count = 0
        self.generation = 0
        #: True while the count, the records and the journal disagree, when no checkpoint may be taken.
        self.busy = False
        #: What was answered in the unfinished generation, and what a resumed run has yet to hear again.
        self.journal: list[Population] = []
        self.replay: Population | None = None
        self.keeps_journal = False

    def __call__(self, genomes: Array) -> Population:
        """Evaluate all of `genomes`, or raise `CutShort` if a stop rule forbids it."""
        if not self.keeps_journal:  # An improver may ask for very many batches in one generation.
            self.journal = []
        start = len(self.journal)
        if self.replay is not None:
            genomes = self._hear_again(self.replay, genomes)
        if len(genomes):
            self._answer(genomes, begun=len(self.journal) > start)
        return self.journal[-1] if len(self.journal) == start + 1 else join(self.journal[start:])

    def next_generation(self) -> None:
        self.generation += 1
        self.journal = []
        self.records.thin_front()
        while len(self.cache) > self.cache_size:
            self.cache.popitem(last=False)

    def _hear_again(self, replay: Population, genomes: Array) -> Array:
        """Repeat the answers that were paid for before a checkpoint. Returns the genomes left over."""
        known = min(len(replay), len(genomes))
        self.journal.append(replay.take(np.arange(known)))
        self.replay = replay.take(np.arange(known, len(replay))) if known < len(replay) else None
        return genomes[known:]

    def _answer(self, genomes: Array, begun: bool) -> None:
        # Reaching the target does not stop a batch that has begun.
        allowance = self.stopping.allowance(self.count, None if begun else self.records.best)
        if self.repair is not None:
            genomes = self._repaired(self.repair, genomes)
        if self.cache_size:
            answered = self._answer_from_cache(genomes, allowance)
        else:
            answered = self._measure(genomes[:allowance], self.journal.append)
        if answered < len(genomes):
            self.stopping.allowance(self.count, self.records.best)
            raise CutShort("max_seconds")  # Nothing else ends a batch early and leaves an allowance.

    def _repaired(self, repair: Callable[..., Any], genomes: Array) -> Array:
        """The repair is written into the chromosome, so what is scored is what is returned."""
        space = self.space
        if self.caller.vectorized:
            batch = space.decode_all(genomes)
            solutions, encode = repair(**batch) if space.named else repair(batch), space.encode_all
        else:
            solutions, encode = list(self.caller.one_by_one(repair, genomes)), space.encode_each
        try:
            repaired = encode(solutions)
        except (TypeError, ValueError) as error:
            raise ValueError(f"The repair {name_of(repair)} must return a solution in the space. {error}") from None
        if len(repaired) != len(genomes):
            raise ValueError(f"The repair {name_of(repair)} must return one solution for each that it is given.")
        return repaired

    def _answer_from_cache(self, genomes: Array, allowance: int | None) -> int:
        keys = self.space.to_bytes(genomes)
        unknown = {key: index for index, key in enumerate(keys) if key not in self.cache}
        try:
            self._measure(genomes[list(unknown.values())[:allowance]], self._remember)
        finally:
            known = next((index for index, key in enumerate(keys) if key not in self.cache), len(keys))
            for key in keys[:known]:
                self.cache.move_to_end(key)
            if known:
                objective, violations = zip(*(self.cache[key] for key in keys[:known]))
                self.journal.append(Population(self.space, genomes[:known], np.array(objective), np.array(violations)))
        return known

    def _remember(self, batch: Population) -> None:
        self.cache.update(zip(self.space.to_bytes(batch.genomes), zip(batch.objective, batch.violations)))

    def _measure(self, genomes: Array, deliver: Callable[[Population], None]) -> int:
        """Call the user's functions. Returns how many genomes were delivered, counting from the first."""
        if not len(genomes):
            return 0
        deadline = self.stopping.deadline
        parts = self.workers(genomes, deadline) if self.workers else [(genomes, self.caller(genomes, deadline))]
        delivered, unbroken = 0, True
        for part, returned in parts:
            reached = len(returned.values[0])
            if reached:
                batch = self._record(part[:reached], returned)
                if unbroken:  # After a gap, a worker's results count for the records alone.
                    deliver(batch)
                    delivered += reached
                self.busy = False
            unbroken = unbroken and reached == len(part)
        for _, returned in parts:
            if returned.error is not None:
                raise returned.error
        return delivered

    def _record(self, genomes: Array, returned: Returned) -> Population:
        self.busy = True
        first, self.count = self.count + 1, self.count + len(genomes)
        objective, values = self._columns(genomes, returned)
        batch = Population(self.space, genomes, objective, self.limits.violations(values) if values.size else values)

        def solution_at(index: int, key: tuple[float, ...]) -> Solution:
            own = returned.values[0][index]  # A whole number stays exact, however large.
            value = int(own) if isinstance(own, numbers.Integral) else objective[index].tolist()
            return Solution(
                self.space,
                genomes[index : index + 1].copy(),
                tuple(objective[index].tolist()) if self.goal.several else value,
                dict(zip(self.limits.names, values[index].tolist())),
                dict(zip(self.limits.names, batch.violations[index].tolist())),
                self.generation,
                first + index,
                key,
            )

        self.records.offer(batch, solution_at)
        return batch

    def _columns(self, genomes: Array, returned: Returned) -> tuple[Array, Array]:
        """The objective, and the constraints' values side by side."""
        objectives = len(self.goal.functions)
        columns = list(
            map(as_numbers, returned.values, self.roles, self.caller.functions, repeat(genomes), repeat(self.space))
        )
        objective = np.hstack(columns[:objectives]) if self.goal.several else columns[0]
        if not self.constraints:
            return objective, np.empty((len(genomes), 0))
        widths = [column.shape[1] for column in columns[objectives:]]
        if not self.limits.widths:
            self.limits = Limits(self.constraints, widths)
        if widths != self.limits.widths:
            raise ValueError("Each constraint must return the same count of numbers every time.")
        return objective, np.concatenate(columns[objectives:], axis=1)
