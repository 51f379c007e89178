"""One run: from the user's arguments to the loop, and from the loop's generations to a result."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import numpy as np

from ..chromosomes.chromosome import as_space
from ..core.best import BestEver, Goal
from ..core.checks import check_name, check_whole
from ..core.loop import Breeding, genetic_algorithm
from ..core.population import Population
from ..core.scaling import Scaling
from ..core.space import Space
from ..strategies.algorithm import GA
from ..strategies.defaults.textbook import completed, default_stop
from ..strategies.islands import Islands
from ..strategies.objectives import SIGNS, Objectives
from ..support.functions import KnownFunction
from ..support.progress import QUIET_SECONDS
from .ahead import drawing_ahead
from .batches import Unfinished
from .constraints import as_constraints
from .evaluation import Evaluator
from .heap import room_for
from .history import History
from .options import Objective, Options, SpaceLike, refuse_option
from .result import Generation, Result, attach_partial_result
from .returns import never_defined
from .setup import Setup, State, caller_for
from .stopping import RULES, Stopping

#: With only these options, a GA and one objective, a run is the bare loop.
PLAIN_OPTIONS = {"algorithm", "vectorized", "generations", "stall", "seed", "progress"}
#: A progress bar is moved on no more often than this.
PROGRESS_SECONDS = 0.05
#: For each position of the population: its 64-bit copy, the float copy for a user's product, and as much to spare.
BYTES_IN_USE = 32


def known_seed(seed: int | None) -> int:
    """The seed given, or else a fresh one. A seed is always known, so that any run can be repeated."""
    check_whole("seed", 0 if seed is None else seed)
    return int(np.random.SeedSequence().generate_state(1)[0]) if seed is None else seed


def set_up(objective: Objective, variables: SpaceLike, direction: str, given: Options) -> Setup:
    for name in given.keys() - Options.__annotations__.keys():
        refuse_option(name)
    stated = {name: each for name, each in given.items() if each is not None}
    options: dict[str, Any] = {
        name: each.item() if isinstance(each, np.generic) else each for name, each in stated.items()
    }
    check_name("direction", direction, SIGNS)
    space = variables if isinstance(variables, Space) else as_space(variables)
    if options.get("resume"):
        from .migrations import space_to_resume

        space = space_to_resume(options["resume"], space)
    goal = objective.goal(direction) if isinstance(objective, Objectives) else Goal(float(SIGNS[direction]))
    constraints = as_constraints(options["constraints"]) if "constraints" in options else ()
    caller = caller_for(objective, space, constraints, bool(options.get("vectorized")))
    if options.get("catch"):
        from .failures import Catching

        caller = Catching.around(caller, options["catch"])
    algorithm = options.get("algorithm")
    if type(algorithm) is GA and "initial" not in options:
        algorithm = completed(algorithm, space, bool(constraints))
        parts = [algorithm.parts(space, bool(constraints))]
    else:
        from .algorithms import chosen_algorithm

        algorithm, parts = chosen_algorithm(objective, space, goal, constraints, options)
    if direction == "maximize" and isinstance(scaling := parts[0].scaling, Scaling) and scaling.is_for_costs:
        raise ValueError(f"{scaling!r} turns a cost into fitness. Minimise, or leave it out.")
    return Setup(space, direction, goal, caller, constraints, algorithm, parts, options)


class Evolution:
    """Making it checks the arguments; iterating over it does the work."""

    def __init__(self, objective: Objective, space: SpaceLike, direction: str, given: Options) -> None:
        self.setup = setup = set_up(objective, space, direction, given)
        options, goal = setup.options, setup.goal
        stopping = Stopping(**{name: options[name] for name in RULES if name in options}, sign=goal.sign)
        if not options.keys() & set(RULES) - {"target"}:
            rules = default_stop(setup.space, setup.parts[0], "target" in options)
            stopping.stall, stopping.stall_evaluations, stopping.generations = rules
        seed = known_seed(options.get("seed"))
        evaluator = Evaluator(setup.caller, setup.constraints)
        self.state = State(seed, np.random.default_rng(seed), stopping, evaluator, BestEver(goal), History(goal.sign))
        self.progress_bar: Callable[[Generation], None] | None = None
        self.quiet_seconds = {None: QUIET_SECONDS, True: 0.0, False: math.inf}[options.get("progress") and True]
        self.extras = None
        is_plain = type(options.get("algorithm")) is GA and options.keys() <= PLAIN_OPTIONS
        if not is_plain or isinstance(objective, Objectives | KnownFunction):
            from .extras import Extras

            self.extras = Extras(setup, self.state)

    def __iter__(self) -> Iterator[Generation]:
        return self._generations(is_watched=True)

    def finished(self) -> Result:
        """Make the whole run, with nobody reading its generations."""
        for _ in self._generations(is_watched=bool(self.extras and self.extras.watchers)):
            pass
        return self.result()

    def _generations(self, is_watched: bool) -> Iterator[Generation]:
        state, extras = self.state, self.extras
        state.stopping.started = time.time()
        self.is_watched = is_watched
        try:
            with ExitStack() as self.exits:
                self.exits.callback(room_for(BYTES_IN_USE * self.setup.parts[0].size * self.setup.space.length).clear)
                if extras and self.exits.enter_context(extras).is_between_generations:
                    yield from self._reported(state.generation, None)
                try:
                    for population, breeding in () if state.stop_reason else self._loop():
                        state.population, state.generation = population, state.generation + 1
                        self._add_history(state.generation)
                        if extras:
                            extras.after_generation()
                        yield from self._reported(state.generation, breeding)
                        if state.stop_reason:
                            break
                except Unfinished as unfinished:
                    yield from self._cut_short(unfinished)
            if state.best_ever.best is None:
                raise never_defined(
                    self.setup.caller.functions[0], state.evaluator.count, state.evaluator.first_failure
                )
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            state.stop_reason = state.stop_reason or ("error" if isinstance(error, Exception) else "interrupted")
            attach_partial_result(error, self.result())
            raise

    def _loop(self) -> Iterator[tuple[Population, Breeding | None]]:
        setup, state, extras = self.setup, self.state, self.extras
        evaluate, initial = (extras.evaluate, extras.initial) if extras else (state.evaluator, None)
        loop = partial(genetic_algorithm, evaluate, setup.space, state.rng, state.best_ever, initial=initial)
        resume = None if state.population is None else (state.generation, state.population)
        if isinstance(setup.algorithm, Islands):
            return setup.algorithm.generations(loop, setup.parts, resume)
        may_draw_ahead = not self.is_watched and not (extras and extras.saving)
        parts = drawing_ahead(setup.parts[0], setup.space, state.rng) if may_draw_ahead else setup.parts[0]
        return loop(**parts._asdict(), resume=resume)

    def _cut_short(self, unfinished: Unfinished) -> Sequence[Generation]:
        """What was evaluated counts for the best ever, but an unfinished generation replaces nobody."""
        state = self.state
        number = self.state.generation + 1
        if reached := unfinished.reached():
            state.best_ever.consider(reached, number)
            state.population = state.population or reached
        rule = unfinished.rule()
        reason = state.stopping.urgent_reason(state.evaluator.count, state.best_ever.best) or rule
        if self.extras:
            self.extras.before_stopping(reason, number)
        self._add_history(number)
        return self._reported(number, None, reason)

    def _add_history(self, number: int) -> None:
        state = self.state
        assert state.population is not None
        state.history.add(state.population, self.setup.goal, number, state.evaluator.count, state.best_ever.best)

    def _reported(self, number: int, breeding: Breeding | None, reason: str | None = None) -> Sequence[Generation]:
        """Decide whether to stop. The generation is described only if it is watched, or a progress bar is due."""
        state, extras = self.state, self.extras
        state.stop_reason = reason or state.stopping.reason(number, state.evaluator.count, state.best_ever.best)
        if extras and state.stop_reason:
            extras.before_stopping(state.stop_reason, number)
        shows_progress = time.time() >= state.stopping.started + self.quiet_seconds
        if not (self.is_watched or shows_progress):
            return ()
        assert state.population is not None
        best, count = (state.answer or state.best_ever).best, state.evaluator.count
        generation = Generation(
            number, state.population, best, count, breeding, state.history, self.setup, state.stop_reason
        )
        for watcher in extras.watchers if extras else ():
            watcher(generation)
        if shows_progress:
            self._show_progress(generation)
        return (generation,)

    def _show_progress(self, generation: Generation) -> None:
        stopping = self.state.stopping
        if self.progress_bar:
            self.progress_bar(generation)
        else:
            from .progress import ProgressBar

            self.progress_bar = self.exits.enter_context(closing(ProgressBar(stopping, generation)))
        self.quiet_seconds = stopping.seconds + PROGRESS_SECONDS

    def result(self) -> Result:
        setup, state = self.setup, self.state
        nobody = Population(setup.space, np.empty((0, setup.space.length), dtype=np.uint8), np.empty(0))
        return Result(
            best_ever=state.answer or state.best_ever,
            evaluations=state.evaluator.count,
            stop_reason=state.stop_reason or "unfinished",
            history=state.history,
            population=nobody if state.population is None else state.population,
            algorithm=setup.algorithm,
            seed=state.seed,
            seconds=state.stopping.seconds,
            failures=state.evaluator.failures,
            first_failure=state.evaluator.first_failure,
            noisy=bool(setup.options.get("noisy")),
            is_default=type(setup.options.get("algorithm")) is not GA and setup.is_default,
        )
