"""`catch=`: a call that raises counts as undefined, and the run goes on."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.kernels import Array
from .evaluation import Caller, Returned, as_numbers
from .outputs import Unusable


def failed(caller: Caller, genome: Array, cause: BaseException | str) -> Returned:
    """The answer for one genome whose call failed."""
    words = cause if isinstance(cause, str) else f"{type(cause).__name__}: {cause}"
    (solution,) = caller.space.decode_each(genome)
    return Returned([np.array([np.nan])] * len(caller.functions), None, [f"{words:.500} (at x = {solution!s:.200})"])


def stacked(pieces: Sequence[Returned]) -> Returned:
    """The answers to several batches as one, which halts as the last does."""
    filled = [piece.columns for piece in pieces if piece.columns]
    columns = [as_numbers([row for block in blocks for row in block.tolist()]) for blocks in zip(*filled)]
    failures = [failure for piece in pieces for failure in piece.failures]
    return Returned(columns, pieces[-1].halt, failures)


@dataclass(frozen=True)
class Catching(Caller):
    caller: Caller
    caught: tuple[type[BaseException], ...]

    @classmethod
    def around(cls, caller: Caller, catch: Any) -> Catching:
        caught = (Exception,) if catch is True else tuple(catch) if isinstance(catch, list | tuple) else (catch,)
        if not all(isinstance(each, type) and issubclass(each, Exception) for each in caught):
            raise TypeError(f"catch is True, or classes of exception such as (ValueError, OSError); not {catch!r}.")
        return cls(caller.space, caller.functions, caller, caught)

    def __call__(self, genomes: Array, deadline: float | None = None) -> Returned:
        """A vectorised function does not say whom it failed on, so the rest of its batch is tried one by one."""
        pieces: list[Returned] = []
        done, step = 0, len(genomes)
        while done < len(genomes):
            if pieces and deadline is not None and time.time() >= deadline:
                return stacked([*pieces, Returned([], "max_seconds")])
            batch = genomes[done : done + step]
            columns, halt, _ = returned = self.caller(batch, deadline)
            reached = len(columns[0]) if columns else 0
            pieces.append(returned)
            done += reached
            if halt is None:
                continue
            if not isinstance(halt, self.caught) or isinstance(halt, Unusable):
                break
            if len(batch) == 1 or not any(function.vectorized for function in self.functions):
                pieces.append(failed(self, genomes[done : done + 1], halt))
                done += 1
            step = 1
        return pieces[0] if len(pieces) == 1 else stacked(pieces)
