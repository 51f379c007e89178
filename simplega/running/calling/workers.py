"""`n_jobs=` and `timeout=`: a batch, spread over a pool. Workers only evaluate, and make none of the GA's choices."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from functools import partial

from ...core.kernels import Array
from .caller import Caller, Returned
from .pool import Lost, Pool, Task
from .shipping import ErrorReport

#: A worker hands back what it has after this long, so an interruption loses little. Sending takes a fiftieth of it.
TASK_SECONDS = 0.05
#: A small batch, as improvers ask for, stays at home if it is done sooner than it could be sent.
SMALL_BATCH, SENDING_SECONDS = 32, 0.002


class Workers(Pool):
    def __init__(self, caller: Caller, n_jobs: int, timeout: float, noise_seed: Callable[[], int] | None) -> None:
        """`noise_seed` gives the run's seed, if its functions are noisy."""
        super().__init__(partial(_work, caller), n_jobs, timeout)
        self.caller, self.noise_seed = caller, noise_seed
        self.seconds_each = math.inf

    def takes(self, count: int) -> bool:
        is_quick = count <= SMALL_BATCH and count * self.seconds_each < SENDING_SECONDS
        return not is_quick or self.timeout < math.inf or bool(self.noise_seed)

    def __call__(
        self, genomes: Array, numbers: Array, deadline: float, integers: type | None = None
    ) -> Iterator[tuple[int, Returned]]:
        """After an error or the deadline, the calls under way are finished and no more are begun."""
        waiting = [(0, len(genomes))]

        def tasks() -> Iterator[Task]:
            while waiting:
                start, end = waiting.pop()
                stop = min(start + self._rows_in_a_task(len(genomes)), end)
                waiting.extend([(stop, end)] * (stop < end))
                occasion = self.noise_seed and (self.noise_seed(), numbers.item(start))
                yield Task((start, stop), occasion, (genomes[start:stop], integers))

        is_over = False
        while waiting:
            for (start, stop), answer in self.results(tasks()):
                returned = self._read(answer, genomes[start:stop])
                if is_over := is_over or bool(returned.error) or time.time() >= deadline:
                    waiting.clear()
                elif start + returned.size < stop:
                    waiting.append((start + returned.size, stop))
                yield start, returned

    def _rows_in_a_task(self, count: int) -> int:
        """Under noise it must not depend on the clock, or a seed would not repeat the run."""
        even_share = min(math.ceil(count / self.size), self.caller.block)
        if self.caller.functions[0].vectorized:
            return even_share
        return 1 if self.noise_seed else min(even_share, 1 + int(TASK_SECONDS / self.seconds_each))

    def _read(self, answer: Lost | tuple[Returned, ErrorReport | None, float], genomes: Array) -> Returned:
        if not isinstance(answer, Lost):
            returned, report, seconds = answer
            self.seconds_each = max(seconds / (returned.size or 1), 1e-9)
            return returned._replace(error=report.error() if report else None)
        if self.timeout < math.inf:
            return self.caller.failed(genomes, answer)
        return Returned(0, [], error=RuntimeError(f"{answer}. To count such a call as undefined, give a timeout."))


def _work(caller: Caller, genomes: Array, integers: type | None) -> tuple[Returned, ErrorReport | None, float]:
    start = time.time()
    returned = caller(genomes, math.inf if caller.functions[0].vectorized else start + TASK_SECONDS, integers)
    report = ErrorReport(returned.error) if returned.error else None
    return returned._replace(error=None), report, time.time() - start
