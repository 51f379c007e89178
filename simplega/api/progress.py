"""A progress bar for long runs. It appears in a terminal or a notebook, and never in piped output."""

from __future__ import annotations

import sys
import time
from typing import Any

from .result import Generation
from .stopping import Stopping

QUIET_SECONDS = 1.0


def someone_is_watching() -> bool:
    in_notebook = "ipykernel" in sys.modules and type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    def __init__(self, stopping: Stopping, at_once: bool) -> None:
        self.by_evaluations = stopping.max_evaluations is not None
        self.total = stopping.max_evaluations or (None if stopping.stall else stopping.generations)
        self.next_update = time.time() + (0 if at_once else QUIET_SECONDS)
        self.bar: Any = None

    def __call__(self, generation: Generation) -> None:
        if time.time() < self.next_update:
            return
        self.next_update = time.time() + 0.1
        done = generation.evaluations if self.by_evaluations else generation.number
        if self.bar is None:
            from tqdm import tqdm

            unit = " evaluations" if self.by_evaluations else " generations"
            self.bar = tqdm(total=self.total, initial=done, unit=unit, leave=False)
        if best := generation.best:
            note = "" if best.feasible else " (infeasible)"
            self.bar.set_postfix_str(f"best {generation.run.goal.sign * float(best.score):.6g}{note}", refresh=False)
        self.bar.update(done - self.bar.n)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
