"""A run's checkpoint, from the run's side: resuming, keeping the journal, and writing."""

from __future__ import annotations

import copy
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.best import BestEver
from ..core.objectives import SeveralGoals, Weighted
from ..core.population import Population
from ..support.files import FilePath
from . import saved
from .archive import damaged, stable_repr, write_archive
from .cache import Cache, entries_of
from .checkpoint import Progress, Snapshot
from .evaluation import Evaluator
from .history import COLUMNS, History
from .journal import Journal
from .migrations import read_run
from .records import HallOfFame, top_and_front
from .released import earlier_defaults
from .same_problem import disagreement, fingerprints, fingerprints_differ, measured_apart
from .setup import Setup

Evaluate = Callable[[Array], Population]


def settings_of(setup: Setup) -> dict[str, Any]:
    """What must be the same for one run to continue another."""
    several = setup.goal.objectives if isinstance(setup.goal, SeveralGoals) else None
    return {
        "space": saved.space_data(setup.space),
        "algorithm": stable_repr(setup.algorithm),
        "direction": [setup.direction, *((several and several.directions) or ())],
        "kind of objective": [type(several).__name__, *(several.weights if isinstance(several, Weighted) else ())],
        "set of constraints": [[limit.tolist() for limit in each.limits()] for each in setup.constraints],
        "repair, noisy, cache or keep": [setup.repair is not None, setup.noisy, setup.cache_size, setup.keep],
    }


class Saving:
    """The outermost wrapper of `evaluate`, for a run with `checkpoint=` or `resume=`."""

    progress: Progress

    def __init__(self, evaluate: Evaluate, setup: Setup, evaluator: Evaluator, cache: Cache | None) -> None:
        self.evaluate, self.setup, self.evaluator, self.cache = evaluate, setup, evaluator, cache
        self.settings, self.fingerprints = settings_of(setup), fingerprints(setup.caller)

    def __call__(self, genomes: Array) -> Population:
        return self.progress.journal(genomes)

    def mark(self, snapshot: Snapshot) -> None:
        """The copies keep what happens next from reaching the snapshot."""
        kept = snapshot._replace(learned=copy.deepcopy(snapshot.learned), best_ever=copy.copy(snapshot.best_ever))
        self.progress = Progress(kept, Journal(self.evaluate))

    def contest(self, evaluate: Evaluate, size: int) -> tuple[Evaluate, int]:
        """The contest that was under way, if the search has not gone on since; or else a new one of this size."""
        _, earlier, *_ = self.progress.so_far()
        began, size, answers = earlier or (self.evaluator.count, size, None)
        self.progress.contest = (began, size, journal := Journal(evaluate, answers))
        return journal, size

    def write(self, path: FilePath, history: History, answer: BestEver | None, **facts: Any) -> None:
        """`answer` is that of a noisy run's contest. `facts` are the seed, the seconds and the stop reason."""
        snapshot = self.progress.snapshot
        journal, contest, best_ever, evaluations = self.progress.so_far()
        if not evaluations:
            return
        top, front = top_and_front(answer or best_ever)
        document = {
            "settings": self.settings, "fingerprints": self.fingerprints, "sign": self.setup.goal.sign, **facts,
            "generation": snapshot.generation, "population": saved.population_data(snapshot.population),
            "random_state": snapshot.random_state, "learned": snapshot.learned,
            "best_ever": _best_ever_data(snapshot.best_ever) if journal or answer else None,
            "thinned": snapshot.best_ever.thinned if isinstance(snapshot.best_ever, HallOfFame) else None,
            "journal": saved.answers_data(journal),
            "contest": contest and {**contest._asdict(), "answers": saved.answers_data(contest.answers)},
            "evaluations": evaluations, "history": dict(zip(COLUMNS, history.table.T)),
            "top": saved.solutions_data(top), "front": saved.solutions_data(front),
            "constraint_widths": self.evaluator.constraints.widths if self.evaluator.constraints else [],
            "cache": self._cache_data(evaluations),
        }  # fmt: skip
        write_archive(path, document)

    def _cache_data(self, evaluations: int) -> dict[str, Any] | None:
        """An entry that an interruption kept from reaching the journal is left out, as its evaluation is."""
        known = self.cache.known.items() if self.cache else ()
        kept = {key: entry for key, entry in known if entry.evaluation <= evaluations}
        if not self.cache or not kept:
            return None
        measured = self.cache.population(np.empty(len(kept)), list(kept.values()))
        return {"identities": saved.genomes_data(list(kept)), **saved.measurements_data(measured)}

    def resume(self, path: FilePath, seed: int | None, best_ever: BestEver) -> tuple[History, dict[str, Any]]:
        """Restore `progress`, the evaluator, the cache and `best_ever`. Returns the history, and the whole document."""
        document = read_run(path, self.setup.space)
        self._check_settings(document, path, seed)
        try:
            self._restore(document, best_ever)
            history = saved.history_from(document["history"], self.setup.goal.sign)[: document["generation"] + 1]
            earlier = document["fingerprints"]
        except saved.MALFORMED as error:
            raise damaged(path) from error
        self._check_functions(earlier, history, path)
        return history, document

    def _check_settings(self, document: dict[str, Any], path: FilePath, seed: int | None) -> None:
        if not isinstance(document.get("settings"), dict):
            raise damaged(path)
        wanted = self.settings | ({} if seed is None else {"seed": seed})
        earlier = document["settings"].get("algorithm")
        if earlier != wanted["algorithm"] and earlier in earlier_defaults(self.setup):
            # The default has changed. The run goes on from its population, and its operators start afresh.
            wanted["algorithm"], document["learned"] = earlier, {}
        for name, setting in wanted.items():
            if (earlier := document["settings"].get(name, document.get(name))) != setting:
                raise _another_run(path, f"{name}: {earlier!s:.300}, not {setting!s:.300}")

    def _restore(self, document: dict[str, Any], best_ever: BestEver) -> None:
        space, constraints = self.setup.space, self.evaluator.constraints
        if constraints:
            constraints.set_widths(document["constraint_widths"])
        limits = constraints.limits if constraints else None
        self.evaluator.count = int(document["evaluations"])
        _restore_best_ever(best_ever, document, self.setup)
        population = document["population"] and saved.population_from(document["population"], space, limits)
        np.random.default_rng().bit_generator.state = document["random_state"]  # Refuses a damaged one.
        self.mark(
            Snapshot(
                int(document["generation"]), population, document["random_state"], dict(document["learned"]),
                best_ever, self.evaluator.count,
            )
        )  # fmt: skip
        self.progress.journal = Journal(self.evaluate, saved.answers_from(document["journal"], space, limits))
        if contest := document["contest"]:
            answers = saved.answers_from(contest["answers"], space, limits)
            self.progress.contest = (int(contest["began"]), int(contest["size"]), Journal(self.evaluate, answers))
        if self.cache and (cached := document["cache"]):
            measured = Population(space, np.empty(0), *(cached[name] for name in saved.MEASUREMENTS))
            self.cache.known = OrderedDict(zip(saved.keys_from(cached["identities"]), entries_of(measured)))

    def _check_functions(self, earlier: list[str | None], history: History, path: FilePath) -> None:
        if fingerprints_differ(earlier, self.fingerprints):
            raise _another_run(path, "objective or constraint: another formula, table or problem")
        best = self.progress.so_far()[2].best
        # A noisy run measures everyone again, so nothing stale can reach its answer.
        if best is None or self.setup.noisy or (all(earlier) and all(self.fingerprints)):
            return
        # The library's own functions cost nothing, so without a fingerprint they are tried on everyone.
        others = self.progress.snapshot.population if all(self.fingerprints) else None
        genomes = np.concatenate([best.genomes, others.genomes]) if others else best.genomes

        def measure() -> list[float]:
            now = measured_apart(self.setup.caller, self.setup.constraints, genomes)
            return [*now.objective.ravel(), *(now.constraints[0] if best.constraints else ())]

        before = [*np.ravel(best.value), *(others.objective.ravel() if others else ()), *best.constraints.values()]
        scale = np.nan_to_num(abs(history.mean[0]) + history.deviation[0]) if len(history) else 0.0
        if change := disagreement(before, measure, max(scale, 1.0) if best.constraints else scale):
            raise _another_run(path, f"objective or constraint: a saved solution gave {change}")


def _another_run(path: FilePath, difference: str) -> ValueError:
    return ValueError(f"{path} was written with a different {difference}. Resume with the same, or start a new run.")


def _best_ever_data(best_ever: BestEver) -> dict[str, Any]:
    top, front = top_and_front(best_ever)
    return {"top": saved.solutions_data(top), "front": saved.solutions_data(front)}


def _restore_best_ever(best_ever: BestEver, document: dict[str, Any], setup: Setup) -> None:
    data = document["best_ever"] or document
    top = saved.solutions_from(data["top"], setup.space)
    best_ever.best = top[0] if top else None
    if isinstance(best_ever, HallOfFame):
        best_ever.top = {setup.space.identities(solution.genomes)[0]: solution for solution in top}
        best_ever.front = saved.solutions_from(data["front"], setup.space)
        best_ever.thinned = document["thinned"]
