"""Checkpoints: enough of a run to go on exactly as if it had never stopped.

A checkpoint is a snapshot of the state after the last whole generation, and the journal of answers since.
"""

from __future__ import annotations

import copy
import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ...core.best import BestEver
from ...core.kernels import Array
from ...core.population import Population, join
from ...strategies.parts import learners_among
from ...support.names import stable_repr
from ..calling.caller import Returned
from ..judge import measured_apart
from ..records import HallOfFame, new_record
from ..samples import unlike_members
from ..setup import Setup
from ..state import Journal, State
from . import data
from .archive import damaged
from .file import CheckpointFile
from .identity import difference, identity_of
from .old_formats import read_run
from .same_problem import Witness, disagreement, fingerprints_differ, witnesses_among


class Snapshot(NamedTuple):
    """A new one takes the place of the last in a single step, which Ctrl-C cannot split."""

    state: State
    journal: Journal
    #: What a copy of the state would share with the run.
    random_state: Any
    learned: list[list[dict[str, Any]]]
    tolerances: Any


class Checkpoint:
    snapshot: Snapshot

    def __init__(self, setup: Setup, state: State, is_told: bool) -> None:
        """An `Optimizer`, which `is_told` its results, holds and writes the file itself at each `tell`."""
        self.setup, self.state, self.is_told = setup, state, is_told
        path, self.resumed = setup.options.get("checkpoint"), setup.options.get("resume")
        overwrite, seconds = setup.options.get("overwrite", False), setup.options.get("checkpoint_seconds", 1.0)
        self.file = CheckpointFile(path, self.resumed, overwrite, seconds) if path else None
        self.identity = identity_of(setup) if path or self.resumed else {}
        #: For each island, its parts that learn.
        islands = [[*each.variation, each.scaling, each.penalty, *each.improvers] for each in setup.parts]
        self.learners = [*map(learners_among, islands), learners_among([setup.algorithm])]
        self.saved: dict[str, Any] = {"seconds": 0.0, "is_old": False}

    def begin(self) -> None:
        """Bring the state to where the resumed run stopped, if there is one."""
        if not self.resumed:
            return self._mark()
        document = read_run(self.resumed, self.setup.space)
        seed = {"seed": self.state.seed} if "seed" in self.setup.options else {}
        if change := difference({"seed": document.get("seed"), **document["settings"]}, self.identity | seed):
            raise self._another_run(change)
        # Format 2 knew its algorithm only as printed. The default and the searches have printed otherwise since.
        is_comparable = document["version"] == 2 and not (self.setup.is_default or self.setup.parts[0].improvers)
        if is_comparable and document["algorithm"] != (printed := stable_repr(self.setup.algorithm)):
            raise self._another_run(f"algorithm: {document['algorithm']:.400}, not {printed:.400}")
        try:
            self._restore(document)
        except data.MALFORMED as error:
            raise damaged(self.resumed) from error
        if fingerprints_differ(self.saved["fingerprints"], self.setup.fingerprints):
            raise self._another_run("objective or constraint: another formula, table or problem")

    def _another_run(self, change: str) -> ValueError:
        return ValueError(
            f"{self.resumed} was written with a different {change}. Resume with the same, or start a new run."
        )

    def _refuse_other_functions(self, measure: Callable[[Array], Population]) -> None:
        setup, state, best = self.setup, self.state, self.so_far()[0].best
        if not best or all([*self.saved["fingerprints"], *setup.fingerprints]):
            return
        samples = unlike_members([state.samples, state.population, self.snapshot.journal.everything()], setup)
        witnesses = [Witness.of(best, setup.goal)] * bool(best.evaluation) + witnesses_among(samples, setup.goal)
        witnesses = [*{setup.space.text(each.genome[0]): each for each in witnesses}.values()]
        if self.is_told:  # Only the constraints that are functions can be called.
            is_apart = [callable(each.fn) for each in setup.constraints]
            measure = partial(measured_apart, setup.caller.only(is_apart), state.judge)
            can_tell = np.append(np.zeros(len(best.standing) - 1), np.repeat(is_apart, state.judge.columns))
            witnesses = [Witness(genome, np.where(can_tell, numbers, np.nan).tolist()) for genome, numbers in witnesses]
        if change := disagreement(witnesses, measure, setup.goal, setup.noisy):
            raise self._another_run(f"objective or constraint: {change}")

    @contextmanager
    def keeping(self, measure: Callable[[Array], Population]) -> Iterator[None]:
        """While the run lasts. `measure` makes a call that is no part of it."""
        if self.resumed:
            self._refuse_other_functions(measure)
        self.state.stopping.started = time.time() - self.saved["seconds"]
        with ExitStack() as exits:
            if self.file and not self.is_told:
                exits.enter_context(self.file.claimed())
                exits.callback(self._write)
            yield

    @property
    def due(self) -> float:
        return self.file.due if self.file and not self.is_told else math.inf

    def write_if_due(self) -> None:
        if time.time() >= self.due:
            self._write()

    def _write(self) -> None:
        if self.file and (self.snapshot.state.population or self.snapshot.journal.answers):
            self.file.write(self.document)

    def after_generation(self) -> None:
        self._mark()
        self.write_if_due()

    def _mark(self, saved: Population | None = None) -> None:
        state = self.state
        state.journal = Journal(saved)
        learned = copy.deepcopy([[vars(learner.state) for learner in island] for island in self.learners])
        then = replace(state, best_ever=copy.copy(state.best_ever))
        self.snapshot = Snapshot(then, state.journal, state.rng.bit_generator.state, learned, state.judge.tolerances)

    def so_far(self) -> tuple[BestEver, int]:
        """The best ever and the evaluations, with all in the journal, at whatever moment the run is interrupted."""
        best_ever, journal = copy.copy(self.state.best_ever), self.snapshot.journal.everything()
        if journal and self.state.stop_reason in (None, "error", "interrupted"):
            best_ever.consider(journal, self.snapshot.state.generation + 1)
        return best_ever, max(self.state.evaluations, self.snapshot.state.evaluations + len(journal or ()))

    def document(self) -> dict[str, Any]:
        now, (then, journal, random_state, learned, tolerances) = self.state, self.snapshot
        best_ever, evaluations = self.so_far()
        thinned = then.best_ever.thinned if isinstance(then.best_ever, HallOfFame) else None
        return {
            # What run it is
            "settings": self.identity, "fingerprints": self.setup.fingerprints, "is_old": self.saved["is_old"],
            "algorithm": stable_repr(self.setup.algorithm), "sign": self.setup.goal.sign, "seed": now.seed,
            # The snapshot, and the journal
            "generation": then.generation, "spent": then.evaluations, "last_paid": then.last_paid,
            "population": data.population_data(then.population), "samples": data.population_data(then.samples),
            "best_ever": {**data.best_ever_data(then.best_ever), "thinned": thinned},
            "random_state": random_state, "learned": learned, "tolerances": tolerances,
            "cache": self._cache_data(), "journal": data.population_data(journal.everything()),
            # The run so far
            "evaluations": evaluations, "seconds": now.stopping.seconds, "stop_reason": now.stop_reason or "unfinished",
            "history": dict(zip(now.history.columns, now.history.table.T)), "constraint_widths": now.judge.widths,
            "failed": {"failures": now.failures, "first_failure": now.first_failure},
            "unseeded": sorted(now.unseeded), "rulers": now.rulers,
            "vectorized": bool(self.setup.options.get("vectorized")),
            **data.best_ever_data(now.answer or best_ever),
        }  # fmt: skip

    def _cache_data(self) -> dict[str, Any] | None:
        """As it was at the snapshot."""
        cache, spent = self.state.cache, self.snapshot.state.evaluations
        keys = [key for key, (*_, number) in cache.known.items() if number <= spent] if cache else []
        if not cache or not keys:
            return None
        measured = cache.recall(keys, np.empty(len(keys)))
        return {"identities": data.genomes_data(keys), **{name: getattr(measured, name) for name in data.MEASUREMENTS}}

    def _restore(self, document: dict[str, Any]) -> None:
        state, space, judge = self.state, self.setup.space, self.state.judge
        self.saved = {
            "seconds": float(document["seconds"]),
            **{name: document[name] for name in ("is_old", "fingerprints")},
        }
        loosest = [each.loosest_tolerance() for each in self.setup.constraints]  # Format 1 had no other.
        judge.set_limits(document["constraint_widths"], document["tolerances"] or loosest)
        state.seed, state.rng.bit_generator.state = document["seed"], document["random_state"]
        state.generation, state.evaluations, state.last_paid = (
            int(document[name]) for name in ("generation", "spent", "last_paid")
        )
        state.failures, state.first_failure = int(document["failed"]["failures"]), document["failed"]["first_failure"]
        state.unseeded, state.rulers = set(document.get("unseeded", ())), document.get("rulers")
        history = data.history_from(document["history"], self.setup.goal.sign, self.setup.history_columns)
        state.history = history[: state.generation + 1]
        state.samples = self._population_from(document["samples"])
        data.restore_best_ever(state.best_ever, document["best_ever"], space)
        if state.history.follows_fitness:
            state.answer = new_record(self.setup)
            data.restore_best_ever(state.answer, document, space)
        if state.best_ever.best:
            judge.objective_width = np.size(state.best_ever.best.value)
        for learners, states in zip(self.learners, document["learned"]):
            for learner, saved in zip(learners, repeat(states) if isinstance(states, dict) else states):
                vars(learner.state).update({name: saved[name] for name in saved.keys() & vars(learner.state)})
        if state.cache and (cached := document["cache"]):
            measured = Population(space, np.empty(0), *(cached[name] for name in data.MEASUREMENTS))
            keys = data.keys_from(cached["identities"])
            rows = np.flatnonzero(measured.evaluation <= state.evaluations)
            state.cache.remember([keys[row] for row in rows], measured.take(rows))
            state.cache.trim()
        state.population, journal = (self._population_from(document[name]) for name in ("population", "journal"))
        # Format 2 kept apart, as they came, the results of a batch that had been told in part.
        told = [
            judge(space.from_bytes([bytes.fromhex(each["genome"])]), Returned(1, each["columns"]), np.ones(1, int))
            for each in document.get("told", ())
        ]
        answers = [journal, *told] if journal else told
        self._mark(join(answers) if answers else None)

    def _population_from(self, saved: dict[str, Any] | None) -> Population | None:
        if saved is None:
            return None
        population, limits = data.population_from(saved, self.setup.space), self.state.judge.limits
        return replace(population, limits=limits) if population.violations.shape[1] == len(limits.names) else population
