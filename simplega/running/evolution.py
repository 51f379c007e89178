"""One run: from its setup to the loop, and from the loop's generations to a result."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.best import BestEver
from ..core.checks import check_whole
from ..core.loop import Breeding, genetic_algorithm
from ..core.population import Population
from ..strategies.defaults.patience import Agreement, stall_in_generations
from ..strategies.islands import Islands
from ..support.functions import KnownFunction
from .cache import Cache
from .evaluating.evaluator import Evaluator
from .evaluating.tolerance import first_tolerance
from .history import History
from .initial import initial_genomes
from .judge import Judge
from .noise import Noise, rules_for_the_search
from .records import new_record
from .result import Generation, Result, attach_partial_result
from .samples import unlike_members
from .setup import Setup, points_in
from .state import State
from .stopping import RULES, Stopped, Stopping
from .stray_draws import noting_draws
from .tightness import rulers_from
from .watching import ProgressBar, Watcher, as_watchers
from .wrapping import KINDS, InWideNumbers, can_wrap, refuse_a_wrap

if TYPE_CHECKING:
    from .calling.workers import Workers
    from .champion import Champion
    from .handover import Handover
    from .saving.checkpoint import Checkpoint

#: With a cache or a cheap constraint, a run that has needed no evaluation for this many children is over.
IDLE_CHILDREN = 20_000


def known_seed(seed: int | None) -> int:
    """The seed given, or else a fresh one. A seed is always known, so that any run can be repeated."""
    check_whole("seed", 0 if seed is None else seed)
    return int(np.random.SeedSequence().generate_state(1)[0]) if seed is None else seed


class Evolution:
    """Making it checks the arguments; iterating over it does the work."""

    def __init__(
        self,
        setup: Setup,
        told: Handover | None = None,
        listener: Callable[[Population], object] | None = None,
        keeps_samples: bool = False,
    ) -> None:
        """Results may be `told` by an `Optimizer`, and a `listener` hears of every batch.

        A run `keeps_samples` if its functions may have to be tried again.
        """
        rules, options = _rules_of(setup), setup.options
        self.budget = rules.max_evaluations or math.inf
        #: The calls that are kept from the budget, to check that the answer rests on no wrap.
        self.checks = len(KINDS) if not told and can_wrap(setup) else 0
        if self.checks and rules.max_evaluations:
            self.checks = max(min(self.checks, rules.max_evaluations - len(options.get("initial") or [None])), 0)
            rules.max_evaluations -= self.checks
            setup = setup._replace(caller=InWideNumbers(**vars(setup.caller))) if self.budget == 1 else setup
        self.setup, self.is_told = setup, bool(told)
        self.state = state = _first_state(setup, rules_for_the_search(rules) if setup.noisy else rules)
        self.checkpoint = self._checkpoint()
        self.workers = self._workers()
        self.evaluator = Evaluator(setup, state, self.checkpoint, told or self.workers, listener)
        self.noise = Noise(self.evaluator, rules) if setup.noisy else None
        self.champion = self._champion()
        self.watchers = as_watchers(options.get("watch", ()), setup)
        self.watching = [*map(told.relayed, self.watchers)] if told else self.watchers
        self.initial = None
        if options.get("initial"):
            self.initial = initial_genomes(options["initial"], setup.caller, setup.constraints)
        #: Whether a generation can need no evaluation, so that no budget might ever end the run.
        self.can_idle = "generations" not in options and bool(state.cache or self.evaluator.screens)
        self.keeps_samples = bool(self.checkpoint or keeps_samples)

    def _checkpoint(self) -> Checkpoint | None:
        if not (self.is_told or self.setup.options.keys() & {"checkpoint", "resume"}):
            return None
        from .saving.checkpoint import Checkpoint

        checkpoint = Checkpoint(self.setup, self.state, is_told=self.is_told)
        checkpoint.begin()
        return checkpoint

    def _champion(self) -> Champion | None:
        if not self.setup.has_own_fitness:
            return None
        from .champion import Champion

        return Champion(self.setup, self.state, self.evaluator)

    def _workers(self) -> Workers | None:
        n_jobs, timeout = self.setup.options.get("n_jobs", 1), self.setup.options.get("timeout", math.inf)
        if (n_jobs, timeout) == (1, math.inf):
            return None
        from .calling.workers import Workers  # Loaded only here, so that other runs do not wait for joblib.

        return Workers(self.setup.caller, n_jobs, timeout, (lambda: self.state.seed) if self.setup.noisy else None)

    def __iter__(self) -> Iterator[Generation]:
        state = self.state
        with self.under_way(), closing(ProgressBar(state.stopping, self.setup.options.get("progress"))) as bar:
            for number, breeding, reason in self._generations():
                if reason:
                    self.finish(reason, number)
                assert state.population is not None
                best = (state.answer or state.best_ever).best
                generation = Generation(
                    number, state.population, best, state.evaluations, breeding, state.history, self.setup, reason
                )
                for watcher in self.watching:
                    watcher(generation)
                bar.show(generation)
                yield generation
                if reason:
                    break

    def finished(self) -> Result:
        for _ in self:
            pass
        return self.result()

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Whatever ends the run, the checkpoint is written, the workers end, and an error carries the best so far."""
        state = self.state
        state.stopping.started = time.time()
        try:
            with ExitStack() as exits:
                exits.push(self._tell_watchers)
                if self.workers:
                    exits.enter_context(self.workers)
                if self.checkpoint:
                    exits.enter_context(self.checkpoint.keeping(self.evaluator.apart))
                exits.enter_context(noting_draws(state.unseeded))
                yield
            if state.best_ever.best is None:
                raise self._never_defined()
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            state.stop_reason = state.stop_reason or ("error" if isinstance(error, Exception) else "interrupted")
            attach_partial_result(error, self.result())
            raise

    def _tell_watchers(self, failure: type[BaseException] | None, *_: object) -> None:
        for watcher in self.watchers:
            if failure and isinstance(watcher, Watcher):
                watcher.cut_off()

    def _generations(self) -> Iterator[tuple[int, Breeding | None, str | None]]:
        """The number of each, how it was bred, and the rule that makes it the last."""
        state = self.state
        if state.generation >= 0:
            yield state.generation, None, self._reason()
        try:
            for population, breeding in self._loop():
                self._note(population)
                yield state.generation, breeding, self._reason()
        except Stopped as stopped:
            self._add_history(state.generation + 1)
            reason = state.stopping.urgent(state.evaluations, state.best_ever.best) or stopped.rule
            yield state.generation + 1, None, reason

    def _loop(self) -> Iterator[tuple[Population, Breeding | None]]:
        setup, state, noise = self.setup, self.state, self.noise
        if noise and self.workers and self.workers.size > 1 and state.generation < 0:
            noise.refuse_repeated_noise()
        loop = partial(genetic_algorithm, self.evaluator, setup.space, state.rng, state.best_ever, initial=self.initial)
        resume = (state.generation, state.population) if state.population and state.generation >= 0 else None
        parts = [*map(noise.measuring_again, setup.parts)] if noise else setup.parts
        if isinstance(setup.algorithm, Islands):
            return setup.algorithm.generations(loop, parts, resume)
        return loop(**parts[0]._asdict(), resume=resume)

    def _note(self, population: Population) -> None:
        """A generation is whole."""
        state = self.state
        state.count_untaken_answers()
        if self.champion:
            self.champion.overhear()
        state.population, state.generation = population, state.generation + 1
        if self.setup.constraints and state.rulers is None:
            state.rulers = rulers_from(population)
        if self.keeps_samples and state.generation.bit_count() <= 1:  # Ever more seldom, as the population converges.
            state.samples = unlike_members([state.samples, population], self.setup)
        self._add_history(state.generation)
        if state.answer and not state.history.follows_fitness:  # The objective has begun to tell them apart.
            state.answer = None
        if self.checkpoint:
            self.checkpoint.after_generation()
        if state.cache:
            state.cache.trim()

    def _add_history(self, number: int) -> None:
        state = self.state
        assert state.population is not None
        state.history.add(state.population, self.setup.goal, number, state.evaluations, state.best_ever.best)

    def _reason(self) -> str | None:
        state = self.state
        reason = state.stopping.reason(state.generation, state.evaluations, state.best_ever.best, state.history)
        if reason or not self.can_idle:
            return reason
        searched = Agreement(self.setup.parts, self.setup.space).asked / max(state.generation, 1)
        children = searched + sum(each.child_count for each in self.setup.parts)
        idle_children = (state.generation - state.last_paid) * children
        knows_all = state.cache and len(state.cache.known) >= points_in(self.setup.space)
        return "exhausted" if knows_all or idle_children >= IDLE_CHILDREN else None

    def finish(self, reason: str, generation: int) -> None:
        state = self.state
        lucky = state.best_ever.best
        state.answer = None
        if self.champion:
            self.champion.judge_the_last()
        if self.noise and lucky and not state.answer:
            state.answer = self.noise.answer(reason, generation)
        state.count_untaken_answers()
        if self.checks and lucky and lucky.evaluation:
            refuse_a_wrap(lucky, self.evaluator, int(min(self.checks, self.budget - state.evaluations)))
        state.stop_reason = reason

    def _never_defined(self) -> ValueError:
        count, failure = self.state.evaluations, self.state.first_failure
        if failure:
            return ValueError(f"None of the {count:,} evaluations gave a value. The first failure: {failure}")
        return ValueError(
            f"{self.setup.caller.functions[0].name} was NaN for all {count:,} individuals evaluated. "
            "Check that it is defined somewhere in the space."
        )

    def result(self) -> Result:
        setup, state = self.setup, self.state
        best_ever, evaluations = self.checkpoint.so_far() if self.checkpoint else (state.best_ever, state.evaluations)
        nobody = Population(setup.space, np.empty((0, setup.space.length), dtype=np.uint8), np.empty(0))
        return Result(
            best_ever=state.answer or best_ever,
            evaluations=evaluations,
            stop_reason=state.stop_reason or "unfinished",
            history=state.history,
            population=state.population or nobody,
            algorithm=setup.algorithm,
            seed=state.seed,
            seconds=state.stopping.seconds,
            failures=state.failures,
            first_failure=state.first_failure,
            unseeded=tuple(sorted(state.unseeded)),
            vectorized=bool(setup.options.get("vectorized")),
            rulers=state.rulers,
            noisy=setup.noisy,
            is_default=setup.is_default,
            starts=Agreement(setup.parts, setup.space).count(best_ever.best),
        )


def _rules_of(setup: Setup) -> Stopping:
    rules: dict[str, Any] = {name: setup.options[name] for name in RULES if name in setup.options}
    if rules.keys() <= {"target"}:
        has_starts = (agreement := Agreement(setup.parts, setup.space)).starts and not setup.noisy
        rules |= (
            {"agreement": agreement}
            if has_starts
            else stall_in_generations(setup.space, setup.parts[0], "target" in rules)
        )
    objective = setup.caller.functions[0].call
    if isinstance(objective, KnownFunction) and not setup.objectives:  # One made by `Cases` knows its perfect score.
        rules.setdefault("target", objective.perfect_value(setup.direction))
    return Stopping(**rules, sign=setup.goal.sign)


def _first_state(setup: Setup, rules: Stopping) -> State:
    seed, goal = known_seed(setup.options.get("seed")), setup.goal
    judge = Judge(setup.caller, setup.constraints, [*map(first_tolerance, setup.constraints)])
    record = new_record(setup)
    best_ever = record if record.keep > 1 or record.with_front else BestEver(goal)
    history = History(goal.sign, columns=setup.history_columns)
    cache = Cache(size, judge) if (size := setup.cache_size) else None
    return State(seed, np.random.default_rng(seed), rules, judge, best_ever, history, cache)
