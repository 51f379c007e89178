"""One problem's runs: who leads, and whether that could be luck."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..problems.problem import Problem
from ..strategies.objectives import SIGNS, Pareto
from ..tables.table import cell_text
from . import statistics
from .records import Record
from .statistics import LEVEL

Group = Mapping[str, Sequence[Record]]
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


class Contest:
    def __init__(self, problem: Problem, group: Group) -> None:
        self.problem, self.group = problem, group
        self.sign = SIGNS[problem.direction]
        self.standings = dict(zip(group, statistics.standings(list(group.values()), self.sign)))
        #: Larger is better: the median score; and where that is not feasible, the median violation.
        self.medians = {name: statistics.median_run(records, self.sign) for name, records in group.items()}
        #: The configurations, best first. Those with the same median go by the mean rank of their runs, then by speed.
        self.order = sorted(group, key=self._merit, reverse=True)
        self.leader = self.order[0]
        self.records = [record for records in group.values() for record in records]

    def _merit(self, name: str) -> tuple[Any, ...]:
        spent = sum(record.evaluations_to_target or math.inf for record in self.group[name])
        return self.medians[name], self.standings[name].mean(), -spent

    @property
    def co_leaders(self) -> list[str]:
        """Those whose runs end just as the leader's do."""
        own = np.sort(self.standings[self.leader])
        return [name for name in self.order if np.array_equal(np.sort(self.standings[name]), own)]

    @property
    def quantity(self) -> str:
        return "hypervolume" if isinstance(self.problem.objective, Pareto) else "value"

    @property
    def is_level(self) -> bool:
        """Whether no two runs differ."""
        return len(np.unique(np.concatenate([*self.standings.values()]))) == 1

    @cached_property
    def against_leader(self) -> list[Test]:
        """The leader was chosen by looking, so none of these counts unless the configurations differ at all."""
        return self._tests(
            [(self.leader, other) for other in self.order[1:]], statistics.omnibus_p([*self.standings.values()])
        )

    def all_pairs(self) -> list[Test]:
        return self._tests(list(itertools.combinations(self.order, 2)), 0)

    def _tests(self, pairs: list[tuple[str, str]], floor: float) -> list[Test]:
        outcomes = [statistics.rank_test(self.standings[first], self.standings[second]) for first, second in pairs]
        corrected = np.maximum(statistics.holm([p for p, _ in outcomes]), floor).tolist()
        return [Test(*pair, p, own, effect) for pair, (p, effect), own in zip(pairs, outcomes, corrected)]

    @property
    def seeds_needed(self) -> int:
        """With fewer, not even a leader whose every run beats all of another's could be told from luck."""
        tests = max(len(self.group) - 1, 1)
        return next(seeds for seeds in itertools.count(2) if 2 * tests / math.comb(2 * seeds, seeds) < LEVEL)

    @property
    def has_too_few_seeds(self) -> bool:
        return len(self.group[self.leader]) < self.seeds_needed

    def verdict(self, name: str) -> str:
        if self.is_level:
            return "level" if len(self.group) > 1 else ""
        if name in self.co_leaders:
            return "leads" if len(self.group) > 1 else ""
        test = next(test for test in self.against_leader if test.second == name)
        if test.better:
            return "behind" if test.better == self.leader else "wins more often"
        return "too few seeds" if self.has_too_few_seeds else "could be luck"

    def median(self, name: str) -> float | str:
        if (score := self.medians[name][0]) > -math.inf:
            return self.sign * score
        records = self.group[name]
        crashed = sum(bool(record.error) for record in records)
        return "crashed" if 2 * crashed >= sum(not record.feasible for record in records) > 0 else "infeasible"

    def row(self, name: str) -> dict[str, Any]:
        """A cell that does not apply to this problem is left out."""
        records = self.group[name]
        crashed = sum(bool(record.error) for record in records)
        spread = statistics.quartiles(self.sign * statistics.scores(records, self.sign)).tolist()
        low, _, high = (each if math.isfinite(each) else None for each in spread)
        cells = {"configuration": name, "verdict": self.verdict(name), "runs": len(records)}
        cells |= {"median": self.median(name), "Q1": low, "Q3": high}
        if any(record.error for record in self.records):
            cells["crashed"] = crashed
        if self.problem.constraints:
            cells["feasible"] = statistics.rate_with_interval(sum(record.feasible for record in records), len(records))
        if any(not record.feasible and not record.error for record in self.records):
            violation = -self.medians[name][1]
            cells["violation"] = float(f"{violation + 0.0:.3g}") if violation < math.inf else None
        return cells | (self._successes(records) if self.problem.optimum is not None else {})

    @staticmethod
    def _successes(records: Sequence[Record]) -> dict[str, Any]:
        costs = [record.evaluations_to_target for record in records if record.evaluations_to_target]
        spent = sum(record.evaluations_to_target or record.evaluations for record in records)
        return {
            "success": statistics.rate_with_interval(len(costs), len(records)),
            "to target": round(np.median(costs)) if costs else math.nan,
            "missed": len(records) - len(costs),
            "expected cost": round(spent / len(costs)) if costs else math.inf,
        }

    def finding(self) -> str:
        crashed = [record for record in self.records if record.error]
        if len(crashed) == len(self.records):
            return f"Every run crashed, so there is nothing to compare. The first error: {crashed[0].error:.300}"
        sentences = [
            f"{'Larger' if self.sign > 0 else 'Smaller'} is better.",
            self._lead(),
            self._luck(),
            self._speed(),
        ]
        if crashed:
            sentences.append(f"{len(crashed):,} of {len(self.records):,} runs crashed, and rank last.")
        return " ".join(filter(None, sentences))

    def _lead(self) -> str:
        score, violation = self.medians[self.leader]
        if score > -math.inf:
            median = f"a median {self.quantity} of {cell_text(self.sign * score)}"
        elif violation > -math.inf:
            median = f"a median violation of {-violation:.3g}; no configuration is feasible in most runs"
        else:
            median = "most of its runs crashed or undefined, as have all"
        if len(self.group) == 1:
            return f"{_quoted(self.leader)} ends with {median}."
        if self.is_level:
            return f"Every run ends alike, with {median}."
        if len(sharing := self.co_leaders) > 1:
            return f"{_listed(sharing, 'configurations')} share the lead, with {median}."
        return f"{_quoted(self.leader)} leads, with {median}."

    def _luck(self) -> str:
        if len(self.group) == len(self.co_leaders):
            return ""
        if self.has_too_few_seeds:
            seeds = len(self.group[self.leader])
            return (
                f"That could be luck: {seeds} seed{'s are' if seeds > 1 else ' is'} too few to tell {len(self.group)} "
                f"configurations apart, however they differ. Use at least {self.seeds_needed}; 30 is usual."
            )
        beaten = [test for test in self.against_leader if test.better == self.leader]
        close = [
            test.second
            for test in self.against_leader
            if test.better != self.leader and test.second not in self.co_leaders
        ]
        if not beaten:
            return "That could be luck: no other is shown to be worse."
        others = (
            _listed([test.second for test in beaten])
            if len(beaten) < max(len(self.group) - 1, 2)
            else f"all {len(beaten)} others"
        )
        who, p = "Each" if len(self.co_leaders) > 1 else "It", max(test.corrected for test in beaten)
        shown = f"{who} beats {others} by more than luck (corrected p at most {p:.2g})."
        return shown + (f" The lead over {_listed(close)} could be luck." if close else "")

    def _speed(self) -> str:
        """Final values cannot tell apart those that always succeed."""
        costs = {
            name: np.median([record.evaluations_to_target or 0 for record in records])
            for name, records in self.group.items()
            if all(record.evaluations_to_target for record in records)
        }
        if len(costs) < 2:
            return ""
        soonest = min(costs, key=costs.__getitem__)
        return (
            f"{len(costs)} configurations reach the target in every run; {_quoted(soonest)} is the soonest, "
            f"at a median of {costs[soonest]:,.0f} evaluations."
        )


def _quoted(name: str) -> str:
    return f'"{name}"'


def _listed(names: Sequence[str], noun: str = "others") -> str:
    if len(names) > MOST_NAMED:
        return f"{len(names)} {noun}"
    *first, last = map(_quoted, names)
    return f"{', '.join(first)} and {last}" if first else last
