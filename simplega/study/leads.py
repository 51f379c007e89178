"""Who is ahead, and whether that could be luck. Every claim of a lead is tested and worded here."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.kernels import Array
from . import statistics
from .statistics import LEVEL

#: A finding lists no more names than this.
MOST_NAMED = 3


class Test(NamedTuple):
    first: str
    second: str
    p: float
    corrected: float
    #: The chance that a run of the first beats a run of the second.
    effect: float

    @property
    def better(self) -> str | None:
        return (self.first if self.effect > 0.5 else self.second) if self.corrected < LEVEL else None


def pairwise(samples: Mapping[str, Array], pairs: Iterable[tuple[str, str]], floor: float = 0) -> list[Test]:
    """In the samples, larger is better. No corrected p is below the `floor`."""
    outcomes = {pair: statistics.rank_test(*(samples[name] for name in pair)) for pair in pairs}
    corrected = np.maximum(statistics.holm([p for p, _ in outcomes.values()]), floor).tolist()
    return [Test(*pair, p, own, effect) for (pair, (p, effect)), own in zip(outcomes.items(), corrected)]


class Lead:
    def __init__(self, merits: Mapping[str, Any], tests: Sequence[Test], too_few: str = "") -> None:
        """`merits` go from the best down, and `tests` set the first against each other. `too_few` is a warning."""
        self.leader = next(iter(merits))
        self.sharing = [name for name in merits if merits[name] == merits[self.leader]]
        self.is_level = len(self.sharing) == len(merits)
        self.tests, self.too_few = {test.second: test for test in tests}, too_few

    @classmethod
    def among_runs(cls, merits: Mapping[str, Any], samples: Mapping[str, Array]) -> Lead:
        """The leader was chosen by looking, so no test counts unless the samples differ at all."""
        leader, *others = merits
        tests = pairwise(samples, itertools.product([leader], others), statistics.omnibus_p([*samples.values()]))
        # With fewer, not even a leader whose every run beats all of another's could be told from luck.
        needed = next(seeds for seeds in itertools.count(1) if 2 * len(others) / math.comb(2 * seeds, seeds) < LEVEL)
        seeds = len(samples[leader])
        too_few = (
            f"{seeds} seed{'s are' if seeds > 1 else ' is'} too few to tell {len(merits)} configurations apart, "
            f"however they differ. Use at least {needed}; 30 is usual."
        )
        return cls(merits, tests, too_few * (seeds < needed))

    def verdict(self, name: str) -> str:
        if self.is_level:
            return "level" if self.tests else ""
        if name in self.sharing:
            return "leads"
        if better := self.tests[name].better:
            return "behind" if better == self.leader else "wins more often"
        return "too few seeds" if self.too_few else "could be luck"

    def in_words(self, measure: str) -> str:
        """`measure` is the leader's, such as "a median of 3"."""
        who = listed(self.sharing, "configurations")
        if self.is_level:
            return f"{who} {'are level,' if self.tests else 'ends'} with {measure}."
        is_shared = len(self.sharing) > 1
        lead = f"{who} {'share the lead' if is_shared else 'leads'}, with {measure}."
        beaten, close, rivals = (
            [name for name in self.tests if self.verdict(name) == each]
            for each in ("behind", "could be luck", "wins more often")
        )
        if rivals:
            lead += f" But run against run, it loses to {listed(rivals)} by more than luck."
        if self.too_few or not beaten:
            return lead if rivals else f"{lead} That could be luck: {self.too_few or 'no other is shown to be worse.'}"
        others = f"all {len(beaten)} others" if len(beaten) == len(self.tests) > 1 else listed(beaten)
        p = max(self.tests[name].corrected for name in beaten)
        who = f'"{self.leader}"' if is_shared else "It"
        shown = f"{lead} {who} beats {others} by more than luck (corrected p at most {p:.2g})."
        return shown + (f" Its lead over {listed(close)} could be luck." if close else "")


def listed(names: Sequence[str], noun: str = "others", most: int = MOST_NAMED) -> str:
    if len(names) > most:
        return f"{len(names)} {noun}"
    *first, last = (f'"{name}"' for name in names)
    return f"{', '.join(first)} and {last}" if first else last
