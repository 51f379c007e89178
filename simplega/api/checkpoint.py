"""Checkpoints: enough of a run to go on exactly as if it had never stopped.

The population, the random state and the operators' memory are saved as they were after the last whole
generation. The evaluator is saved as it is now, with its journal of answers since then. A resumed run
breeds the unfinished generation again and gets those answers for free, so no evaluation is lost or repeated.
"""

from __future__ import annotations

import os
import time
from collections import OrderedDict
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.constraints import Limits
from ..core.files import check_writable
from ..core.history import COLUMNS
from ..core.population import join
from . import saved
from .archive import Path, damaged, read_archive, stable_repr, write_archive

if TYPE_CHECKING:
    from .evolution import Evolution

#: A run works at least this many times as long as its last checkpoint took, before it writes the next.
WORK_PER_WRITE = 200


def settings_of(evolution: Evolution) -> dict[str, Any]:
    """What must be the same for one run to continue another."""
    options, evaluator = evolution.options, evolution.evaluator
    return {
        "space": saved.space_data(evolution.space),
        "algorithm": stable_repr(evolution.algorithm),
        "direction": [evolution.goal.direction, *(evolution.goal.directions or ())],
        "kind of objective": [type(evolution.goal.several).__name__, *getattr(evolution.goal.several, "weights", ())],
        "set of constraints": [[limit.tolist() for limit in each.limits()] for each in evaluator.constraints],
        "repair, noisy, cache or keep": [
            options.repair is not None,
            bool(options.noisy),
            options.cache_size,
            options.keep,
        ],
    }


class Checkpoint:
    def __init__(self, evolution: Evolution, path: Path) -> None:
        options = evolution.options
        check_writable(path)
        if (
            os.path.exists(path)
            and not options.overwrite
            and not (options.resume and os.path.samefile(path, options.resume))
        ):
            raise FileExistsError(
                f"{path} already exists. Resume from it, choose another name, or ask to overwrite it."
            )
        self.evolution, self.path, self.settings = evolution, path, settings_of(evolution)
        self.due = 0.0
        evolution.evaluator.keeps_journal = True

    def mark(self, generation: int) -> None:
        """Note the state after a whole generation; -1 is the state before the first population."""
        run = self.evolution.run
        population = getattr(run, "population", None)
        self.whole = (generation, population, run.rng.bit_generator.state, run.memory.copy(), self.evolution.last_busy)

    def write_if_due(self) -> None:
        if (start := time.monotonic()) >= self.due:
            self.write()
            least, now = self.evolution.options.checkpoint_seconds, time.monotonic()
            self.due = now + (max(least, WORK_PER_WRITE * (now - start)) if least else 0)

    def write(self) -> None:
        evolution, evaluator = self.evolution, self.evolution.evaluator
        generation, population, random_state, memory, last_busy = self.whole
        unfinished = evaluator.generation > generation
        journal = [*evaluator.journal, *filter(None, [evaluator.replay])] if unfinished else []
        cached = [np.array(column) for column in zip(*evaluator.cache.values())]
        document = {
            "settings": self.settings, "seed": evolution.seed, "sign": evolution.goal.sign,
            "stop_reason": evolution.stop_reason or "unfinished", "seconds": evolution.stopping.seconds,
            "generation": generation, "unfinished": unfinished, "last_busy": last_busy,
            "population": saved.population_data(population), "random_state": random_state, "memory": memory,
            "history": dict(zip(COLUMNS, evolution.history.table.T)),
            "evaluations": evaluator.count, "constraint_widths": evaluator.limits.widths,
            "journal": saved.population_data(join(journal) if journal else None),
            "cache": {"genomes": saved.genomes_data(list(evaluator.cache)), "values": cached},
            "top": saved.solutions_data(evaluator.records.top), "front": saved.solutions_data(evaluator.records.front),
        }  # fmt: skip
        write_archive(self.path, document)


def resume(evolution: Evolution, path: Path) -> int:
    """Put the saved state into a new run, and return the number of its last whole generation."""
    document = read_archive(path)
    if not isinstance(document.get("settings"), dict):
        raise damaged(path)
    wanted = settings_of(evolution) | ({} if evolution.options.seed is None else {"seed": evolution.seed})
    for name, setting in wanted.items():
        if (earlier := document["settings"].get(name, document.get(name))) != setting:
            raise ValueError(
                f"{path} was written with a different {name}: {earlier!s:.300}, not {setting!s:.300}. "
                "Resume with the same, or start a new run."
            )
    try:
        _restore_run(evolution, document)
        _restore_evaluator(evolution, document)
    except saved.MALFORMED as error:
        raise damaged(path) from error
    return document["generation"]


def _restore_run(evolution: Evolution, document: dict[str, Any]) -> None:
    run = evolution.run
    if document["generation"] >= 0:
        run.population = saved.population_from(document["population"], run.space)
    run.rng.bit_generator.state, run.memory = document["random_state"], dict(document["memory"])
    evolution.seed, evolution.last_busy = document["seed"], tuple(document["last_busy"])
    evolution.history = saved.history_from(document["history"], evolution.goal.sign)[: document["generation"] + 1]
    evolution.earlier_seconds = float(document["seconds"])


def _restore_evaluator(evolution: Evolution, document: dict[str, Any]) -> None:
    evaluator, space, cache = evolution.evaluator, evolution.space, document["cache"]
    evaluator.count = int(document["evaluations"])
    evaluator.generation = document["generation"] + document["unfinished"]
    evaluator.limits = Limits(evaluator.constraints, document["constraint_widths"])
    evaluator.replay = document["journal"] and saved.population_from(document["journal"], space)
    evaluator.cache = OrderedDict(zip(saved.keys_from(cache["genomes"]), zip(*cache["values"])))
    evaluator.records.top = saved.solutions_from(document["top"], space)
    evaluator.records.front = saved.solutions_from(document["front"], space)
