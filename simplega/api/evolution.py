"""Driving the loop: the first population, the history, the stop rules, and whoever is watching."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array
from ..core.best import BestEver, Goal
from ..core.checks import check_name, name_of
from ..core.islands import Islands
from ..core.loop import Breeding, canonical_loop
from ..core.objectives import SIGNS, Objectives, Pareto
from ..core.population import Population
from ..core.run import Run
from ..support.functions import KnownFunction
from . import defaults, noise
from .batches import Unfinished, merged
from .budget import Budget
from .cache import Cache
from .checkpoint import CheckpointFile, Snapshot
from .constraints import ConstraintSet, as_constraints
from .evaluation import Caller, Evaluator
from .history import History
from .initial import as_individuals, initial_genomes
from .options import Options, known_seed
from .progress import Progress, someone_is_watching
from .records import HallOfFame, top_and_front
from .repair import Repair
from .result import Generation, Result
from .returns import Function
from .setup import Setup

if TYPE_CHECKING:
    from .saving import Saving

MAX_POSITIONS = 2 * 10**9


def caller_for(objective: Any, space: Any, constraints: Any, vectorized: bool) -> Caller:
    if not isinstance(objective, Objectives) and not callable(objective):
        raise TypeError(
            f"The objective must be a function, not {objective!r:.80}. "
            "For several, write Pareto(f, g), Lexicographic(f, g) or Weighted(f, g, weights=[1, 2])."
        )
    several = isinstance(objective, Objectives)
    roles = [(each, "objectives") for each in objective.functions] if several else [(objective, "objective")]
    roles += [(each.fn, "constraint") for each in constraints]
    return Caller(
        space,
        [Function(f, role, vectorized or (isinstance(f, KnownFunction) and f.takes_population)) for f, role in roles],
    )


def goal_for(objective: Any, direction: str) -> Goal:
    check_name("direction", direction, SIGNS)
    return objective.goal(direction) if isinstance(objective, Objectives) else Goal(float(SIGNS[direction]))


class Evolution:
    """One run. Making it checks the arguments; iterating over it does the work."""

    def __init__(self, objective: Any, space: Any, direction: str, options: Options) -> None:
        self.options, self.space, self.goal = options, defaults.as_space(space), goal_for(objective, direction)
        constraints = as_constraints(options.constraints)
        caller = caller_for(objective, self.space, constraints, options.vectorized)
        self.rules = defaults.stopping_for(caller, direction, self.goal, options)
        self.evaluator = Evaluator(caller, ConstraintSet(constraints) if constraints else None)
        initial = as_individuals(options.initial, self.space)
        algorithm = defaults.algorithm_for(self.space, self.goal, constraints, options, len(initial))
        self.islands = options.algorithm.running(algorithm) if isinstance(options.algorithm, Islands) else None
        self.algorithm = self.islands or algorithm
        self.setup = Setup(
            self.space, direction, self.goal, caller, constraints, self.algorithm, options.repair,
            bool(options.noisy), options.cache_size, options.keep,
            (options.algorithm.algorithm if self.islands else options.algorithm) is None, len(initial),
        )  # fmt: skip
        self.seed = known_seed(options.seed)
        self.best_ever = BestEver(self.goal)
        if options.keep > 1 or isinstance(objective, Pareto):
            self.best_ever = HallOfFame(self.goal, keep=options.keep, with_front=isinstance(objective, Pareto))
        self.run = Run(algorithm, self.setup, self._evaluate, self.best_ever, np.random.default_rng(self.seed))
        self.size = self.run.size * (self.islands.count if self.islands else 1)
        defaults.add_default_stop(self.rules, self.run, aims=options.target is not None)
        self.stopping = noise.for_the_search(self.rules) if options.noisy else self.rules
        self.target_check = noise.TargetCheck(self.rules, self.goal, self.evaluator.constraints)
        if options.noisy:
            competitive = self.run.replacement.competitive
            self.run.improvers.insert(0, noise.measure_everyone_again if competitive else noise.measure_survivors_again)
            self.run.improvers += [self.target_check] if self.rules.target is not None else []
        self._check(len(initial))
        self.supplied = initial_genomes(initial, self.space, constraints, options.vectorized) if initial else None
        self.history = History(self.goal.sign)
        self.whole_generation = -1  # The last that was finished.
        self.last_paid = (0, 0)  # The last generation that needed an evaluation, and the count after it.
        self.earlier_seconds = 0.0
        self.stop_reason: str | None = None
        self.answer: BestEver | None = None
        self.saving: Saving | None = None
        self.file: CheckpointFile | None = None
        self._wrap_evaluate()
        if options.checkpoint or options.resume:
            self._use_files()

    def _check(self, supplied: int) -> None:
        if (rows := max(self.size, self.run.child_count)) * self.space.length > MAX_POSITIONS:
            raise ValueError(
                f"{rows:,} chromosomes of length {self.space.length:,} pass the limit of "
                f"{MAX_POSITIONS:,} positions. Use a smaller population_size."
            )
        if supplied > self.size:
            raise ValueError(
                f"initial has {supplied} individuals for a population of {self.size}. "
                f"Give fewer, or algorithm=GA(population_size={supplied})."
            )
        for watcher in self.options.watchers:
            if hasattr(watcher, "check"):
                watcher.check(self)

    def _wrap_evaluate(self) -> None:
        options, self.measure, self.cache = self.options, self.evaluator, None
        if options.n_jobs != 1:
            from .workers import Workers

            self.measure = Workers(self.evaluator, options.n_jobs, self.seed)  # type: ignore[assignment]
        self.evaluate: Callable[[Array], Population] = Budget(
            self.measure, self.stopping, self.evaluator, self.best_ever
        )
        if options.cache:
            self.evaluate = self.cache = Cache(self.evaluate, self.evaluator, options.cache)
        if options.repair:
            self.evaluate = Repair(self.evaluate, options.repair, self.space, options.vectorized, self.stopping)

    def _evaluate(self, genomes: Array) -> Population:
        population = self.evaluate(genomes)
        self.best_ever.consider(population, self.run.generation)
        return population

    def _use_files(self) -> None:
        from .saving import Saving

        options = self.options
        if options.checkpoint:
            self.file = CheckpointFile(
                options.checkpoint, options.resume, options.overwrite, options.checkpoint_seconds
            )
        self.evaluate = self.saving = Saving(self.evaluate, self.setup, self.evaluator, self.cache)
        if not options.resume:
            return self._mark()
        self.history, document = self.saving.resume(options.resume, options.seed, self.best_ever)
        snapshot = self.saving.progress.snapshot
        self.whole_generation, self.run.memory = snapshot.generation, dict(snapshot.learned)
        self.run.generation, self.run.rng.bit_generator.state = snapshot.generation, snapshot.random_state
        self.seed, self.earlier_seconds = document["seed"], float(document["seconds"])
        if snapshot.population:
            self.run.population, counts = snapshot.population, self.history.evaluations
            self.last_paid = (int(counts.searchsorted(counts[-1])), counts[-1])

    def _mark(self) -> None:
        if self.saving:
            run, population = self.run, getattr(self.run, "population", None)
            state, count = run.rng.bit_generator.state, self.evaluator.count
            self.saving.mark(Snapshot(self.whole_generation, population, state, run.memory, self.best_ever, count))

    def _write(self) -> None:
        if self.saving and self.file:
            facts = {"seed": self.seed, "seconds": self.rules.seconds, "stop_reason": self.stop_reason or "unfinished"}
            self.saving.write(self.file.path, self.history, self.answer, **facts)

    def __iter__(self) -> Iterator[Generation]:
        self.stopping.started = self.rules.started = time.time() - self.earlier_seconds
        try:
            with ExitStack() as stack:
                watchers = self._open(stack)
                for generation in self._generations():
                    for watcher in watchers:
                        watcher(generation)
                    yield generation
            if self.best_ever.best is None:
                raise ValueError(
                    f"{name_of(self.setup.caller.functions[0].call)} was NaN for all {self.evaluator.count:,} "
                    "individuals evaluated. Check that it is defined somewhere in the space."
                )
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            self._attach_partial_result(error)
            raise

    def _open(self, stack: ExitStack) -> list[Any]:
        if self.file:
            stack.enter_context(self.file.claimed())
            stack.callback(self._write)
        if isinstance(self.measure, ExitStack):
            stack.enter_context(self.measure)
        watchers = self.options.watchers
        if self.options.progress is not False and someone_is_watching():
            watchers.append(stack.enter_context(closing(Progress(self.rules, bool(self.options.progress)))))
        return watchers

    def _generations(self) -> Iterator[Generation]:
        loop = self.islands.loop(self.run) if self.islands else canonical_loop(self.run)
        try:
            if self.whole_generation < 0:
                self.run.generation = 0
                self.run.population = self._evaluate(self._first_genomes())
                yield self._finish(None)
            elif self.saving and not self.saving.progress.journal.saved:  # Resumed between two generations.
                yield self._announce(None)
            while self.stop_reason is None:
                self.run.generation += 1
                yield self._finish(next(loop))
            return
        except Unfinished as unfinished:
            halt = unfinished.halt
            # What was evaluated counts for the best ever, but an unfinished generation replaces nobody.
            if unfinished.answers:
                self.best_ever.consider(reached := merged(unfinished.answers).population, self.run.generation)
                if self.whole_generation < 0:
                    self.run.population = reached
        if isinstance(halt, BaseException):
            raise halt
        last = self._announce(None, self.stopping.urgent_reason(self.evaluator.count, self.best_ever.best) or halt)
        self._add_history()
        yield last

    def _first_genomes(self) -> Array:
        genomes = self.space.random(self.size, self.run.rng)
        if self.supplied is not None:
            genomes[: len(self.supplied)] = self.supplied
        return genomes

    def _finish(self, breeding: Breeding | None) -> Generation:
        self.whole_generation = self.run.generation
        if self.evaluator.count > self.last_paid[1]:
            self.last_paid = (self.whole_generation, self.evaluator.count)
        self._add_history()
        if self.cache:
            self.cache.trim()
        self._mark()
        if self.file:
            self.file.write_if_due(self._write)
        return self._announce(breeding)

    def _add_history(self) -> None:
        population, best = self.run.population, self.best_ever.best
        self.history.add(
            self.goal.scores(population)[0],
            population.violations,
            self.run.generation,
            self.evaluator.count,
            self.space.diversity(population.genomes),
            best.score if best and best.feasible else math.nan,
        )

    def _announce(self, breeding: Breeding | None, cut_short: str | None = None) -> Generation:
        number, best = self.run.generation, self.best_ever.best
        idle = (number - self.last_paid[0]) * self.run.child_count
        self.stop_reason = cut_short or self.stopping.reason(number, self.evaluator.count, best, idle)
        if self.stop_reason and self.options.noisy:
            self.answer = self._contest(self.stop_reason)
            best = self.answer.best
        count = self.evaluator.count
        return Generation(number, self.run.population, best, count, breeding, self.history, self.run, self.stop_reason)

    def _contest(self, reason: str) -> BestEver:
        evaluate: Any = Budget(self.measure, replace(self.rules, target=None), self.evaluator, self.best_ever)
        size = noise.contest_size(self.rules, self.evaluator.count, reason)
        if self.saving:
            evaluate, size = self.saving.contest(evaluate, size)
        top, front = top_and_front(self.best_ever)
        finalists = noise.finalists_of(self.run.population, self.best_ever, top + front)
        if self.target_check.confirmed is not None and self.options.keep == 1 and not front:
            finalists = self.target_check.confirmed
        contest = noise.Contest(evaluate, self.evaluator.constraints, self.best_ever)
        return contest.answer(finalists, size, self.run.generation) if size else self.best_ever

    def _attach_partial_result(self, error: BaseException) -> None:
        self.stop_reason = self.stop_reason or ("error" if isinstance(error, Exception) else "interrupted")
        if self.saving:  # A resumed run may not yet have read all of its journal.
            self.best_ever = self.saving.progress.so_far()[2]
        with suppress(AttributeError):  # A rare exception takes no attributes, and notes need Python 3.11.
            failure: Any = error
            failure.partial_result = result = self.result()
            if result.top:
                failure.add_note(f"The best so far ({result.value}) is in this exception's partial_result.")

    def result(self) -> Result:
        top, front = top_and_front(self.answer or self.best_ever)
        nobody = Population(self.space, np.empty((0, self.space.length), dtype=np.uint8), np.empty(0))
        return Result(
            top=top,
            front=front,
            evaluations=self.evaluator.count,
            stop_reason=self.stop_reason or "unfinished",
            history=self.history,
            population=getattr(self.run, "population", nobody),
            algorithm=self.algorithm,
            seed=self.seed,
            seconds=self.rules.seconds,
            noisy=self.setup.noisy,
        )
