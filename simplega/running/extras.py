"""What only some runs ask for. Each option wraps `evaluate`, or has a say between generations.

From the inside out: the evaluator, workers, the budget, the cache, the repair, and the checkpoint's journal.
"""

from __future__ import annotations

import math
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ..core.bits import BitSpace
from ..core.checks import check_whole
from ..core.encoding import GeneSpace
from ..core.penalties import DeathPenalty, PenaltyMethod
from ..core.space import Space
from ..permutations.space import Permutation
from ..strategies.differential import coarse_genes
from ..strategies.local.search import LocalSearch
from ..strategies.objectives import Pareto, SeveralGoals, Weighted
from ..support.functions import KnownFunction
from .batches import Evaluate
from .budget import Budget
from .cache import Cache
from .initial import initial_genomes
from .noise import Noise
from .patience import Patience
from .records import HallOfFame
from .repair import Repair
from .setup import Setup, State
from .stopping import RULES
from .tolerance import Calibration
from .watching import Watcher, as_watchers

if TYPE_CHECKING:
    from .time_limit import TimedWorkers
    from .workers import Workers

#: With a cache, a run that has met no new solution among this many children is over.
IDLE_CHILDREN = 20_000
#: The default algorithm remembers every value in a space of up to this many solutions, and so pays for none twice.
TINY_SPACE = 2**16


class Extras(ExitStack):
    def __init__(self, setup: Setup, state: State) -> None:
        super().__init__()
        self.setup, self.state = setup, state
        options = setup.options
        self._check()
        self._aim_at_a_perfect_value()
        self.watchers = as_watchers(options.get("watch", ()), setup)
        self.initial = initial_genomes(setup) if options.get("initial") else None
        with_front = isinstance(setup.goal, SeveralGoals) and isinstance(setup.goal.objectives, Pareto)
        if options.get("keep", 1) > 1 or with_front:
            state.best_ever = HallOfFame(setup.goal, keep=options.get("keep", 1), with_front=with_front)
        self.workers: Workers | TimedWorkers | None = None
        if "timeout" in options:
            from .time_limit import TimedWorkers

            self.workers = TimedWorkers(state.evaluator, options.get("n_jobs", 1), state.seed, options["timeout"])
        elif options.get("n_jobs", 1) != 1:
            from .workers import Workers

            self.workers = Workers(state.evaluator, options["n_jobs"], state.seed)
        self.noise = Noise(setup, state, self.workers or state.evaluator) if setup.noisy else None
        self.cache: Cache | None = None
        self.screens = any(constraint.cheap for constraint in setup.constraints)
        self.points = _points_in(setup.space)
        self.evaluate = self._wrapped()
        self.saving = None
        if options.get("checkpoint") or options.get("resume"):
            from .saving import Saving

            self.evaluate = self.saving = Saving(self.evaluate, setup, state, self.cache)
        if any(constraint.open_tolerances().any() for constraint in setup.constraints):
            self.evaluate = Calibration(self.evaluate, setup, state, self.cache)
        #: The last generation that needed an evaluation, and the count after it.
        counts = state.history.evaluations if len(state.history) else None
        self.last_paid = (0, 0) if counts is None else (int(counts.searchsorted(counts[-1])), counts[-1])
        self.patience = self._patience()

    def _patience(self) -> Patience | None:
        setup, stopping = self.setup, self.state.stopping
        has_search = any(isinstance(improver, LocalSearch) for improver in setup.parts[0].improvers)
        if not has_search or setup.options.keys() & set(RULES) - {"target"} or not isinstance(setup.space, GeneSpace):
            return None
        stopping.stall = stopping.stall_evaluations = None
        return Patience(coarse_genes(setup.space.coding), "target" in setup.options, self.state.history)

    def _check(self) -> None:
        options, goal = self.setup.options, self.setup.goal
        check_whole("keep", options.get("keep", 1), 1)
        check_whole("n_jobs", options.get("n_jobs", 1), -1024, 100_000)
        if options.get("n_jobs") == 0:
            raise ValueError("n_jobs=0 means no workers. Use 1 for none extra, or -1 for one on every core.")
        if options.get("cache") and options.get("noisy"):
            raise ValueError("A cache would repeat one noisy measurement for ever. Leave out cache or noisy.")
        penalty = self.setup.parts[0].penalty
        is_ranked = isinstance(goal, SeveralGoals) and not isinstance(goal.objectives, Weighted)
        if is_ranked and isinstance(penalty, PenaltyMethod) and not isinstance(penalty, DeathPenalty):
            raise ValueError("Ranked objectives have no sum to add a penalty to. Use penalty=FeasibilityRules().")

    def _aim_at_a_perfect_value(self) -> None:
        """An objective made by `Cases` knows its direction and its perfect score."""
        stopping = self.state.stopping
        for function, role, _ in self.setup.caller.functions:
            if isinstance(function, KnownFunction):
                function.check(self.setup.space)
                perfect = function.perfect_value(self.setup.direction) if role == "objective" else None
                stopping.target = perfect if stopping.target is None else stopping.target

    def _wrapped(self) -> Evaluate:
        setup = self.setup
        state = self.state
        stopping = self.state.stopping
        measure = self.workers or state.evaluator
        is_limited = any(rule is not None for rule in (stopping.max_evaluations, stopping.max_seconds, stopping.target))
        evaluate = Budget(measure, stopping, state.evaluator, state.best_ever) if is_limited else measure
        if size := setup.options.get("cache", self.points <= TINY_SPACE and setup.is_default and not setup.noisy):
            self.cache = Cache(evaluate, state.evaluator, size)
        inner: Evaluate = self.cache or evaluate
        if self.screens:
            from .screening import Screening

            inner = Screening(inner, setup, state.evaluator)
        if setup.repair is None:
            return inner
        return Repair(inner, setup.repair, setup.space, bool(setup.options.get("vectorized")), stopping)

    def __enter__(self) -> Extras:
        with ExitStack() as opened:
            opened.push(self._tell_watchers)
            if self.saving:
                opened.enter_context(self.saving.active())
            if self.workers:
                opened.enter_context(self.workers)
            self.push(opened.pop_all())
        self._give_verdict()
        return self

    def _tell_watchers(self, failure: type[BaseException] | None, *_: object) -> None:
        for watcher in self.watchers:
            if failure and isinstance(watcher, Watcher):
                watcher.cut_off()

    @property
    def is_between_generations(self) -> bool:
        """Whether the run was resumed with no generation under way."""
        return bool(self.saving and self.state.population and not self.saving.progress.journal.saved)

    def after_generation(self) -> None:
        if self.cache:
            self.cache.trim()
        if self.state.evaluator.count > self.last_paid[1]:
            self.last_paid = (self.state.generation, self.state.evaluator.count)
        if self.patience:
            best = self.state.best_ever.best
            self.patience.note(self.state.evaluator.count, float(best.score) if best and best.feasible else math.nan)
        self._give_verdict()
        if self.saving:
            self.saving.after_generation()

    def _give_verdict(self) -> None:
        if (self.cache or self.screens) and "generations" not in self.setup.options and self._is_exhausted():
            self.state.stopping.verdict = "exhausted"
        elif self.patience and self.patience.is_spent:
            self.state.stopping.verdict = "stall"

    def _is_exhausted(self) -> bool:
        """A budget that the cache, or a cheap constraint, never lets the run spend must not keep it going for ever."""
        idle_children = (self.state.generation - self.last_paid[0]) * sum(each.child_count for each in self.setup.parts)
        return bool(self.cache and len(self.cache.known) >= self.points) or idle_children >= IDLE_CHILDREN

    def before_stopping(self, reason: str, generation: int) -> None:
        if self.noise and self.state.answer is None:
            self.state.answer = self.noise.answer(reason, generation, self.saving.contest if self.saving else None)


def _points_in(space: Space) -> float:
    """How many solutions there are; or infinity, if there are more than any cache will hold."""
    if isinstance(space, Permutation) and space.length < 20:
        return math.factorial(space.length)
    if not isinstance(space, BitSpace) or space.length > 64:
        return math.inf
    return math.prod(gene.last + 1 for gene in space.coding.genes) if isinstance(space, GeneSpace) else 2**space.length
