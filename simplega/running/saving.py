"""A run's checkpoint, from the run's side: keeping the journal, writing the file, and resuming from it."""

from __future__ import annotations

import copy
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np

from ..core.best import BestEver
from ..core.kernels import Array
from ..core.population import Population
from ..strategies.parts import learners_among
from ..support.files import FilePath
from . import saved
from .archive import damaged, write_archive
from .batches import Evaluate
from .cache import Cache, entries_of
from .checkpoint import CheckpointFile, Progress, Snapshot
from .constraints import ConstraintSet
from .history import COLUMNS
from .journal import Journal
from .migrations import read_run
from .records import HallOfFame, front_of
from .released import earlier_defaults, in_released_words, restore_memory
from .same_problem import Elsewhere, another_run, check_same_functions, fingerprints, settings_of
from .setup import Setup, State


class Saving:
    """The outermost wrapper of `evaluate`, for a run with `checkpoint=` or `resume=`."""

    progress: Progress

    def __init__(self, evaluate: Evaluate, setup: Setup, state: State, cache: Cache | None) -> None:
        self.evaluate, self.setup, self.state, self.cache = evaluate, setup, state, cache
        self.settings = settings_of(setup)
        self.fingerprints = fingerprints(setup.caller)
        #: For each island, its parts that learn.
        self.learners = [
            learners_among([*parts.variation, parts.scaling, parts.penalty, *parts.improvers]) for parts in setup.parts
        ]
        self.default_tolerances = [constraint.tolerance is None for constraint in setup.constraints]
        self.earlier_seconds = 0.0
        #: What an `Optimizer` had been told of the batch that it was waiting for.
        self.told: list[dict[str, Any]] = []
        path, resume = setup.options.get("checkpoint"), setup.options.get("resume")
        overwrite, seconds = setup.options.get("overwrite", False), setup.options.get("checkpoint_seconds", 1.0)
        self.file = CheckpointFile(path, resume, overwrite, seconds) if path else None
        self._mark()
        if resume:
            self._resume(resume)

    def __call__(self, genomes: Array) -> Population:
        return self.progress.journal(genomes)

    @contextmanager
    def active(self) -> Iterator[None]:
        self.state.stopping.started -= self.earlier_seconds
        with ExitStack() as exits:
            if self.file:
                exits.enter_context(self.file.claimed())
                exits.callback(self._write)
            try:
                yield
            except (Exception, KeyboardInterrupt, SystemExit):
                self.state.best_ever = self.progress.so_far().best_ever  # Part of the journal may still be unread.
                raise

    def after_generation(self) -> None:
        self._mark()
        if self.file:
            self.file.write_if_due(self._write)

    def _mark(self) -> None:
        """The copies keep what happens next from reaching the snapshot."""
        state = self.state
        learned = copy.deepcopy([[vars(learner.state) for learner in island] for island in self.learners])
        snapshot = Snapshot(
            state.generation, state.population, state.rng.bit_generator.state, learned,
            copy.copy(state.best_ever), state.evaluator.count,
        )  # fmt: skip
        self.progress = Progress(snapshot, Journal(self.evaluate))

    def contest(self, evaluate: Evaluate, size: int) -> tuple[Evaluate, int]:
        """The contest that was under way, if the search has not gone on since; or else a new one of this size."""
        began, size, answers = self.progress.so_far().contest or (self.state.evaluator.count, size, None)
        self.progress.contest = (began, size, journal := Journal(evaluate, answers))
        return journal, size

    def _write(self) -> None:
        if self.file and (document := self.document())["evaluations"]:
            write_archive(self.file.path, document)

    def document(self) -> dict[str, Any]:
        state = self.state
        snapshot = self.progress.snapshot
        journal, contest, best_ever, evaluations = self.progress.so_far()
        return {
            "settings": self.settings, "fingerprints": self.fingerprints, "sign": self.setup.goal.sign,
            "seed": state.seed, "seconds": state.stopping.seconds, "stop_reason": state.stop_reason or "unfinished",
            "generation": snapshot.generation, "population": saved.population_data(snapshot.population),
            "random_state": snapshot.random_state, "learned": snapshot.learned,
            "best_ever": _best_ever_data(snapshot.best_ever) if journal or state.answer else None,
            "thinned": snapshot.best_ever.thinned if isinstance(snapshot.best_ever, HallOfFame) else None,
            "journal": saved.answers_data(journal),
            "contest": contest and {**contest._asdict(), "answers": saved.answers_data(contest.answers)},
            "evaluations": evaluations, "history": dict(zip(COLUMNS, state.history.table.T)),
            "constraint_widths": state.evaluator.constraints.widths if state.evaluator.constraints else [],
            "tolerances": _tolerances_data(state.evaluator.constraints), "default_tolerances": self.default_tolerances,
            "cache": self._cache_data(evaluations), **_best_ever_data(state.answer or best_ever),
            "failed": {"failures": state.evaluator.failures, "first_failure": state.evaluator.first_failure},
        }  # fmt: skip

    def _cache_data(self, evaluations: int) -> dict[str, Any] | None:
        """An entry that an interruption kept from reaching the journal is left out, as its evaluation is."""
        known = self.cache.known.items() if self.cache else ()
        kept = {key: entry for key, entry in known if entry.evaluation <= evaluations}
        if not self.cache or not kept:
            return None
        measured = self.cache.population(np.empty(len(kept)), list(kept.values()))
        return {"identities": saved.genomes_data(list(kept)), **saved.measurements_data(measured)}

    def _resume(self, path: FilePath) -> None:
        document = read_run(path, self.setup.space)
        self._check_settings(document, path)
        try:
            self._restore_state(document)
            self._restore_learners(document)
            self._mark()
            self._restore_answers(document)
            earlier = document["fingerprints"]
        except saved.MALFORMED as error:
            raise damaged(path) from error
        with suppress(Elsewhere):
            check_same_functions(path, earlier, self.setup, self.state, self.progress.so_far().best_ever.best)

    def _check_settings(self, document: dict[str, Any], path: FilePath) -> None:
        if not isinstance(document.get("settings"), dict):
            raise damaged(path)
        wanted = self.settings | ({"seed": self.state.seed} if "seed" in self.setup.options else {})
        earlier = document["settings"].get("algorithm")
        if earlier in (wanted["algorithm"], in_released_words(self.setup)):
            wanted["algorithm"] = earlier
        elif earlier in earlier_defaults(self.setup):  # The run goes on from its population, best and history.
            wanted["algorithm"] = earlier
            document.update(memory={}, journal=None)
        for name, setting in wanted.items():
            if (earlier := document["settings"].get(name, document.get(name))) != setting:
                raise another_run(path, f"{name}: {earlier!s:.300}, not {setting!s:.300}")
        if document.get("default_tolerances", self.default_tolerances) != self.default_tolerances:
            raise another_run(path, "tolerance for a constraint")

    def _restore_state(self, document: dict[str, Any]) -> None:
        state = self.state
        space = self.setup.space
        evaluator = self.state.evaluator
        if evaluator.constraints:
            evaluator.constraints.set_widths(document["constraint_widths"])
            if "tolerances" in document:  # In format 1 they did not follow the scale, and such a run keeps them so.
                evaluator.constraints.set_tolerances([np.array(each) for each in document["tolerances"]])
        evaluator.count = int(document["evaluations"])
        if failed := document.get("failed"):
            evaluator.failures, evaluator.first_failure = int(failed["failures"]), str(failed["first_failure"])
        self.told = document.get("told", [])
        state.seed = document["seed"]
        state.rng.bit_generator.state = document["random_state"]
        state.generation = int(document["generation"])
        state.population = document["population"] and saved.population_from(
            document["population"], space, evaluator.limits
        )
        state.history = saved.history_from(document["history"], self.setup.goal.sign)[: state.generation + 1]
        saved.restore_best_ever(state.best_ever, document["best_ever"] or document, space)
        if isinstance(state.best_ever, HallOfFame):
            state.best_ever.thinned = document["thinned"]
        self.earlier_seconds = float(document["seconds"])

    def _restore_learners(self, document: dict[str, Any]) -> None:
        if "memory" in document:
            return restore_memory(document["memory"], self.learners, self.state.population)
        for island, states in zip(self.learners, document["learned"], strict=True):
            for learner, state in zip(island, states, strict=True):
                vars(learner.state).update(state)

    def _restore_answers(self, document: dict[str, Any]) -> None:
        space = self.setup.space
        limits = self.state.evaluator.limits
        self.progress.journal = Journal(self.evaluate, saved.answers_from(document["journal"], space, limits))
        if contest := document["contest"]:
            answers = saved.answers_from(contest["answers"], space, limits)
            self.progress.contest = (int(contest["began"]), int(contest["size"]), Journal(self.evaluate, answers))
        if self.cache and (cached := document["cache"]):
            measured = Population(space, np.empty(0), *(cached[name] for name in saved.MEASUREMENTS))
            self.cache.known = OrderedDict(zip(saved.keys_from(cached["identities"]), entries_of(measured)))


def _tolerances_data(constraints: ConstraintSet | None) -> list[Any]:
    return [np.asarray(each, dtype=float).tolist() for each in constraints.tolerances] if constraints else []


def _best_ever_data(best_ever: BestEver) -> dict[str, Any]:
    return {"top": saved.solutions_data(best_ever.top), "front": saved.solutions_data(front_of(best_ever))}
