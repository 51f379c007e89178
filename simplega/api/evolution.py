"""Driving the loop: the first population, the history, the stop rules, and whoever is watching."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.algorithm import GA
from ..core.arrays import Array
from ..core.calls import takes_population
from ..core.checks import check_instance, name_of
from ..core.constraints import as_constraints
from ..core.evaluation import Evaluator
from ..core.history import History
from ..core.loop import Breeding, canonical_loop
from ..core.objectives import Goal
from ..core.population import join
from ..core.run import Run
from ..core.stopping import CutShort, Stopping
from .defaults import add_default_stop, as_space, strongest
from .options import Options
from .progress import Progress, someone_is_watching
from .result import Generation, Result

MAX_POPULATION_BYTES = 2 * 10**9
#: With a cache, a run that has met no new chromosome among this many children is over.
IDLE_CHILDREN = 20_000


class Evolution:
    """One run. Making it checks the arguments; iterating over it does the work."""

    def __init__(self, objective: Any, space: Any, direction: str, options: Options) -> None:
        self.options, self.space, self.goal = options, as_space(space), Goal(objective, direction)
        constraints = as_constraints(options.constraints)
        check_instance("algorithm", options.algorithm)
        if not isinstance(options.algorithm, GA | None):
            raise TypeError(f"algorithm must be GA(...) or left out, not {options.algorithm!r}.")
        algorithm = options.algorithm or strongest(self.space, self.goal, constraints, options)
        self.initial = [] if options.initial is None else list(options.initial)
        if algorithm.population_size is not None and options.algorithm is None:
            algorithm = replace(algorithm, population_size=max(algorithm.population_size, len(self.initial)))
        self.algorithm = algorithm.completed(self.space)
        rules = {name: getattr(options, name) for name in ("generations", "max_evaluations", "max_seconds", "target", "stall")}
        for function in self.goal.functions:
            if takes_population(function) and hasattr(function, "check"):
                function.check(self.space)
        if takes_population(objective) and hasattr(objective, "ideal"):
            if objective.direction != direction:
                raise ValueError(f"{objective!r} is meant for {objective.direction}, not {direction}.")
            rules["target"] = objective.ideal if options.target is None else options.target
        self.stopping = Stopping(**rules, sign=self.goal.sign)
        self.evaluator = Evaluator(
            self.goal, self.space, constraints, self.stopping,
            vectorized=options.vectorized, repair=options.repair, cache_size=options.cache_size, keep=options.keep,
        )  # fmt: skip
        # A seed is always known, so that any run can be repeated.
        self.seed = int(np.random.SeedSequence().generate_state(1)[0] if options.seed is None else options.seed)
        self.run = Run(self.algorithm, self.evaluator, np.random.default_rng(self.seed), options.noisy)
        add_default_stop(self.stopping, self.run, aims=options.target is not None)
        self._check_memory()
        self.supplied = self._supplied()
        self.history = History(self.goal.sign)
        self.last_busy = (0, 0)  # The latest generation that needed an evaluation, and the count after it.
        self.stop_reason: str | None = None

    def _check_memory(self) -> None:
        rows = max(self.run.size, self.run.child_count)
        if rows * self.space.length > MAX_POPULATION_BYTES:
            raise ValueError(
                f"{rows:,} chromosomes of length {self.space.length:,} pass the limit of "
                f"{MAX_POPULATION_BYTES:,} positions. Use a smaller population_size."
            )

    def _supplied(self) -> Array | None:
        initial = self.initial
        if len(initial) > self.run.size:
            raise ValueError(
                f"initial has {len(initial)} individuals for a population of {self.run.size}. "
                f"Give fewer, or algorithm=GA(population_size={len(initial)})."
            )
        return self.space.encode_each(initial) if initial else None

    def __iter__(self) -> Iterator[Generation]:
        with ExitStack() as stack:
            watchers = self._open(stack)
            try:
                for generation in self._generations():
                    for watcher in watchers:
                        watcher(generation)
                    yield generation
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

    def _generations(self) -> Iterator[Generation]:
        loop = canonical_loop(self.run)
        try:
            self.run.population = self.evaluator(self._first_genomes())
            yield self._report(None)
            while self.stop_reason is None:
                self.evaluator.next_generation()
                yield self._report(next(loop))
        except CutShort as cut:
            # What was evaluated counts for the best ever, but an unfinished generation replaces nobody.
            self._keep_unfinished_first_population()
            yield self._report(None, cut.args[0])

    def _first_genomes(self) -> Array:
        genomes = self.space.random(self.run.size, self.run.rng)
        if self.supplied is not None:
            genomes[: len(self.supplied)] = self.supplied
        return genomes

    def _keep_unfinished_first_population(self) -> None:
        if not hasattr(self.run, "population"):
            self.run.population = join(self.evaluator.journal)

    def _report(self, breeding: Breeding | None, cut_short: str | None = None) -> Generation:
        population, best = self.run.population, self.evaluator.records.best
        number, count = self.evaluator.generation, self.evaluator.count
        self.history.add(
            self.goal.score(population.objective),
            population.violations,
            number,
            count,
            self.space.diversity(population.genomes),
            best.key[1] if best and best.feasible else math.nan,
        )
        self.stop_reason = cut_short or self.stopping.reason(number, count, best) or self._idle(number, count)
        return Generation(number, population, best, count, breeding, self.history, self.run, self.stop_reason)

    def _idle(self, number: int, count: int) -> str | None:
        """A budget that the cache never lets the run spend must not keep it going for ever."""
        if count > self.last_busy[1]:
            self.last_busy = (number, count)
        idle = (number - self.last_busy[0]) * self.run.child_count >= IDLE_CHILDREN
        return "exhausted" if idle and self.stopping.generations is None else None

    def _leave_best_within_reach(self, error: BaseException) -> None:
        if self.evaluator.records.best is None or not (self.evaluator.journal or len(self.history)):
            return
        self._keep_unfinished_first_population()
        self.stop_reason = "interrupted" if isinstance(error, KeyboardInterrupt) else "error"
        with suppress(AttributeError):  # A rare exception takes no attributes, and only Python 3.11 has notes.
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
