"""All that changes in a run. A checkpoint is a copy of it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ..core.best import BestEver
from ..core.kernels import Array
from ..core.population import Population, join
from .cache import Cache
from .history import History
from .judge import Judge
from .stopping import Stopping


class Journal:
    """What has been paid for since the last whole generation. Answers are only ever added.

    A resumed run breeds that generation again, and takes these answers in place of calls.
    """

    def __init__(self, saved: Population | None = None) -> None:
        self.answers = [saved] if saved else []
        #: For each solution, its saved answers that have not been taken yet.
        self.untaken: dict[bytes, list[int]] = defaultdict(list)
        for row, key in enumerate(saved.space.identities(saved.genomes) if saved else ()):
            self.untaken[key].append(row)
        self.left = len(saved or ())

    def take(self, genomes: Array) -> tuple[list[int], Population]:
        """The rows of `genomes` that have a saved answer, and those answers."""
        saved = self.answers[0]
        keys = saved.space.identities(genomes)
        found = {row: self.untaken[key].pop(0) for row, key in enumerate(keys) if self.untaken[key]}
        self.left -= len(found)
        return list(found), saved.take(np.array([*found.values()], dtype=int))

    def everything(self) -> Population | None:
        if len(self.answers) > 2:  # Joined once, so that frequent writes do not join them all again.
            self.answers = [self.answers[0], join(self.answers[1:])]
        return join(self.answers) if self.answers else None


@dataclass
class State:
    seed: int
    rng: np.random.Generator
    stopping: Stopping
    judge: Judge
    best_ever: BestEver
    history: History
    cache: Cache | None
    #: Kept only for a checkpoint.
    journal: Journal | None = None
    #: The last whole generation; -1 while there is at most a part of the first population.
    generation: int = -1
    population: Population | None = None
    #: A few unlike members of the populations so far, on which the functions can be tried again.
    samples: Population | None = None
    evaluations: int = 0
    #: The last generation that needed an evaluation.
    last_paid: int = 0
    failures: int = 0
    first_failure: str = ""
    stop_reason: str | None = None
    #: Under noise, what the final contest found; under a constant objective, the champion by `fitness=`.
    answer: BestEver | None = None
    #: The global generators that were drawn from during the run.
    unseeded: set[str] = field(default_factory=set)
    #: From the first population, what the constraints' slacks are measured against.
    rulers: Array | None = None

    def count_untaken_answers(self) -> None:
        """Saved answers that the resumed run did not ask for were paid for all the same."""
        if self.journal and self.journal.left:
            self.best_ever.consider(self.journal.answers[0], self.generation + 1)
            self.evaluations += self.journal.left
            self.journal.left = 0
