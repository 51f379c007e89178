"""Driving the loop: the first population, the history, the stop rules, and whoever is watching."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import name_of
from ..core.constraints import as_constraints
from ..core.evaluation import Evaluator
from ..core.history import History
from ..core.islands import Islands
from ..core.loop import Breeding, canonical_loop
from ..core.objectives import Goal
from ..core.population import join
from ..core.run import Run
from ..core.stopping import CutShort
from . import defaults
from .options import Options, known_seed
from .progress import Progress, someone_is_watching
from .result import Generation, Result

if TYPE_CHECKING:
    from .checkpoint import Checkpoint

MAX_POSITIONS = 2 * 10**9
#: With a cache, a run that has met no new chromosome among this many children is over.
IDLE_CHILDREN = 20_000


class Evolution:
    """One run. Making it checks the arguments; iterating over it does the work."""

    def __init__(self, objective: Any, space: Any, direction: str, options: Options) -> None:
        self.options, self.space, self.goal = options, defaults.as_space(space), Goal(objective, direction)
        self.stopping = defaults.stopping_for(self.space, self.goal, options)
        self.evaluator = Evaluator(
            self.goal, self.space, as_constraints(options.constraints), self.stopping,
            vectorized=options.vectorized, repair=options.repair, cache_size=options.cache_size, keep=options.keep,
        )  # fmt: skip
        algorithm = defaults.algorithm_for(self.space, self.goal, self.evaluator.constraints, options)
        self.islands = options.algorithm.running(algorithm) if isinstance(options.algorithm, Islands) else None
        self.algorithm = self.islands or algorithm
        self.seed = known_seed(options.seed)
        self.run = Run(algorithm, self.evaluator, np.random.default_rng(self.seed), options.noisy)
        self.size = self.run.size * (self.islands.count if self.islands else 1)
        defaults.add_default_stop(self.stopping, self.run, aims=options.target is not None)
        self._check()
        self.supplied = self.space.encode_each(options.initial) if options.initial else None
        self.history = History(self.goal.sign)
        self.whole_generation = -1  # The last that was finished.
        self.last_busy: tuple[int, ...] = (0, 0)  # The last that needed an evaluation, and the count after it.
        self.earlier_seconds = 0.0
        self.stop_reason: str | None = None
        self.checkpoint = self._use_files() if options.checkpoint or options.resume else None

    def _check(self) -> None:
        if (rows := max(self.size, self.run.child_count)) * self.space.length > MAX_POSITIONS:
            raise ValueError(
                f"{rows:,} chromosomes of length {self.space.length:,} pass the limit of "
                f"{MAX_POSITIONS:,} positions. Use a smaller population_size."
            )
        if (supplied := len(self.options.initial)) > self.size:
            raise ValueError(
                f"initial has {supplied} individuals for a population of {self.size}. "
                f"Give fewer, or algorithm=GA(population_size={supplied})."
            )
        for watcher in self.options.watchers:
            if hasattr(watcher, "check"):
                watcher.check(self)

    def _use_files(self) -> Checkpoint | None:
        from .checkpoint import Checkpoint, resume

        if self.options.resume:
            self.whole_generation = resume(self, self.options.resume)
        return Checkpoint(self, self.options.checkpoint) if self.options.checkpoint else None

    def __iter__(self) -> Iterator[Generation]:
        self.stopping.started = time.time() - self.earlier_seconds
        with ExitStack() as stack:
            watchers = self._open(stack)
            try:
                yield from self._saved_at_the_end(self._generations(), watchers)
            except (Exception, KeyboardInterrupt) as error:
                self._leave_best_within_reach(error)
                raise
        if self.evaluator.records.best is None:
            raise ValueError(
                f"{name_of(self.goal.functions[0])} was NaN for all {self.evaluator.count:,} individuals "
                "evaluated. Check that it is defined somewhere in the space."
            )

    def _open(self, stack: ExitStack) -> list[Any]:
        if self.options.n_jobs != 1:
            from ..core.workers import Workers

            self.evaluator.workers = stack.enter_context(Workers(self.evaluator.caller, self.options.n_jobs))
        watchers = self.options.watchers
        if self.options.progress is not False and someone_is_watching():
            watchers.append(stack.enter_context(closing(Progress(self.stopping, bool(self.options.progress)))))
        return watchers

    def _saved_at_the_end(self, generations: Iterator[Generation], watchers: list[Any]) -> Iterator[Generation]:
        try:
            for generation in generations:
                for watcher in watchers:
                    watcher(generation)
                yield generation
        finally:
            if self.checkpoint and self.evaluator.count and not self.evaluator.busy:
                self.checkpoint.write()

    def _generations(self) -> Iterator[Generation]:
        loop = self.islands.loop(self.run) if self.islands else canonical_loop(self.run)
        if self.checkpoint:
            self.checkpoint.mark(self.whole_generation)
        try:
            if self.whole_generation < 0:
                self.run.population = self.evaluator(self._first_genomes())
                yield self._finish(None)
            elif self.evaluator.generation == self.whole_generation:  # Resumed between two generations.
                yield self._announce(None)
            while self.stop_reason is None:
                if self.evaluator.generation == self.whole_generation:
                    self.evaluator.next_generation()
                yield self._finish(next(loop))
        except CutShort as cut:
            # What was evaluated counts for the best ever, but an unfinished generation replaces nobody.
            self._keep_unfinished_first_population()
            self._add_history()
            yield self._announce(None, cut.args[0])

    def _first_genomes(self) -> Array:
        genomes = self.space.random(self.size, self.run.rng)
        if self.supplied is not None:
            genomes[: len(self.supplied)] = self.supplied
        return genomes

    def _keep_unfinished_first_population(self) -> None:
        if not hasattr(self.run, "population"):
            self.run.population = join(self.evaluator.journal)

    def _finish(self, breeding: Breeding | None) -> Generation:
        self.whole_generation = self.evaluator.generation
        if self.evaluator.count > self.last_busy[1]:
            self.last_busy = (self.whole_generation, self.evaluator.count)
        self._add_history()
        if self.checkpoint:
            self.checkpoint.mark(self.whole_generation)
            self.checkpoint.write_if_due()
        return self._announce(breeding)

    def _add_history(self) -> None:
        population, best = self.run.population, self.evaluator.records.best
        self.history.add(
            self.goal.score(population.objective),
            population.violations,
            self.evaluator.generation,
            self.evaluator.count,
            self.space.diversity(population.genomes),
            best.key[1] if best and best.feasible else math.nan,
        )

    def _announce(self, breeding: Breeding | None, cut_short: str | None = None) -> Generation:
        number, count, best = self.evaluator.generation, self.evaluator.count, self.evaluator.records.best
        self.stop_reason = cut_short or self.stopping.reason(number, count, best)
        # A budget that the cache never lets the run spend must not keep it going for ever.
        if (number - self.last_busy[0]) * self.run.child_count >= IDLE_CHILDREN and self.stopping.generations is None:
            self.stop_reason = self.stop_reason or "exhausted"
        return Generation(number, self.run.population, best, count, breeding, self.history, self.run, self.stop_reason)

    def _leave_best_within_reach(self, error: BaseException) -> None:
        if self.evaluator.records.best is None or not (self.evaluator.journal or len(self.history)):
            return
        self._keep_unfinished_first_population()
        self.stop_reason = "interrupted" if isinstance(error, KeyboardInterrupt) else "error"
        with suppress(AttributeError):  # A rare exception takes no attributes, and notes need Python 3.11.
            failure: Any = error
            failure.partial_result = self.result()
            failure.add_note(f"The best so far ({failure.partial_result.value}) is in this exception's partial_result.")

    def result(self) -> Result:
        return Result.of(
            self.evaluator.records.top,
            front=self.evaluator.records.front,
            evaluations=self.evaluator.count,
            stop_reason=self.stop_reason,
            history=self.history,
            population=self.run.population,
            algorithm=self.algorithm,
            seed=self.seed,
            seconds=self.stopping.seconds,
        )
