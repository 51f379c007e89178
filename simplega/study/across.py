"""Measures over all the problems of a study."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.kernels import Array, ranks
from . import statistics
from .leads import Lead, Test
from .meter import in_force
from .summaries import Contest

#: Targets for each problem; and the nearest, as a share of the furthest, where the tolerance sets none.
TARGETS, NEAREST = 20, 1e-8


class Ranking(NamedTuple):
    #: By name, best first. On each problem the best median has rank 1.
    mean_ranks: dict[str, float]
    p: float
    critical_difference: float

    @property
    def lead(self) -> Lead:
        """Nemenyi's p allows for all the pairs, and counts only if Friedman's test passes too."""
        (leader, best), *others = self.mean_ranks.items()
        tests = []
        for name, rank in others:
            p = statistics.nemenyi_p(rank - best, self.critical_difference, len(self.mean_ranks))
            tests.append(Test(leader, name, p, max(p, self.p), effect=1))
        return Lead(self.mean_ranks, tests)

    def in_words(self) -> str:
        words = self.lead.in_words(f"a mean rank of {min(self.mean_ranks.values()):.2f}")
        return f"{words} Friedman's p is {self.p:.3g}, and the critical difference {self.critical_difference:.2f}."


def ranking(contests: Sequence[Contest]) -> Ranking:
    names = list(contests[0].group)
    if len(contests) < 2 or len(names) < 2:
        raise ValueError("Mean ranks need at least two problems and two configurations.")
    scores = np.array([ranks(*np.array([contest.medians[name] for name in names]).T) for contest in contests])
    mean_ranks, p, difference = statistics.friedman(scores)
    return Ranking(dict(sorted(zip(names, mean_ranks.tolist()), key=lambda item: item[1])), p, difference)


def with_targets(contests: Sequence[Contest]) -> list[Contest]:
    return [
        contest
        for contest in contests
        if not contest.has_fronts and any(record.curve.size for record in contest.records)
    ]


def shares_of_targets(
    contests: Sequence[Contest], evaluations: Array, tolerance: float, precisions: Sequence[float] | None
) -> dict[str, Array]:
    """For each configuration: of all its pairs of a run and a target, the share reached within so many evaluations."""
    if not (contests := with_targets(contests)):
        raise ValueError("Targets need a problem with one objective, on which some run was feasible.")
    shares: dict[str, list[Array]] = {name: [] for name in contests[0].group}
    for contest in contests:
        targets = np.sort(_targets(contest, tolerance, precisions))
        for name, records in contest.group.items():
            scores = contest.sign * np.array(
                [in_force(each.curve, evaluations, -contest.sign * np.inf) for each in records]
            )
            shares[name].append(targets.searchsorted(scores, side="right").mean(axis=0) / len(targets))
    return {name: np.mean(own, axis=0) for name, own in shares.items()}


def _targets(contest: Contest, tolerance: float, precisions: Sequence[float] | None) -> Array:
    """As scores. Their distances from the optimum, or the best found, fall evenly in the logarithm."""
    curves = [contest.sign * record.curve[1] for record in contest.records if record.curve.size]
    optimum = contest.problem.optimum
    best = max(curve.max() for curve in curves) if optimum is None else contest.sign * optimum
    if precisions is not None:
        return best - np.array(precisions, dtype=float)
    furthest = best - np.median([curve[0] for curve in curves])
    nearest = tolerance * (abs(best) or 1) or NEAREST * furthest
    return best - (
        np.geomspace(furthest, nearest, TARGETS) if np.inf > furthest > nearest > 0 else np.array([max(nearest, 0)])
    )
