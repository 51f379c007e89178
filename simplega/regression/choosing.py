"""From the search's candidates to a front of size against error, and one answer."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..core.kernels import Array
from .calculus import Nodes
from .fitting import EXACT, Cuts, Fit, Sample, fitted, tidied


class Candidate(NamedTuple):
    fit: Fit
    #: Mean squared errors, as shares of the variance.
    train_error: float
    validation_error: float
    #: The logarithm of the error to be expected on new rows.
    score: float


def smaller_and_smaller(fit: Fit) -> Iterator[Fit]:
    """A formula, and what is left after each of its least harmful cuts."""
    for _ in range(len(fit.nodes)):
        yield fit
        if len(fit.nodes) == 1:
            return
        cuts = Cuts(fit)
        options = (cuts.made(number) for number in cuts.harm.argsort()[:5].tolist())
        if (
            smaller := next((each for each in options if each.is_safe and len(each.nodes) < len(fit.nodes)), None)
        ) is None:
            return
        fit = fitted(smaller, 2)


class Judge:
    def __init__(self, train: Sample, validation: Sample | None, rng: np.random.Generator) -> None:
        self.train, self.validation = train, validation
        # Points between pairs of rows, and a little beyond them.
        first, second = train.X[rng.integers(len(train.y), size=(2, 3000))]
        mixed = (first + rng.uniform(-0.1, 1.1, (3000, 1)) * (second - first)).clip(
            *np.array(list(train.box.values())).T
        )
        self.between = Sample(mixed, np.zeros(len(mixed)), list(train.columns), train.box)

    def stays_tame(self, fit: Fit) -> bool:
        """No pole does not mean no spike, so look between the rows too."""
        low, high = self.train.y.min(), self.train.y.max()
        outputs = Fit(fit.nodes, self.between, fit.shape).values[0]
        # An exact law has earned more trust where it leaves the range of the data.
        reach = (high - low) * (5 if fit.error < 1e-8 else 1.5) + 1e-9 * abs(high)
        return fit.is_safe and bool(np.all(np.abs(outputs - (low + high) / 2) <= reach))

    def candidate(self, fit: Fit, searched: bool) -> Candidate:
        """Few validation rows give a noisy verdict, so it is blended with the training error, inflated for size.

        The search picked each node from many, so a searched formula has more freedom than its constants show.
        """
        rows = len(self.train.y)
        freedom = len(fit.shape.free) + (0.6 * len(fit.nodes) if searched and fit.error > EXACT else 0)
        expected = (fit.error + EXACT) * (rows + freedom) / max(rows - freedom, 1e-9)
        if self.validation is None:
            return Candidate(fit, fit.error, math.nan, math.log(expected) + 1e-3 * len(fit.nodes))
        held_out = Fit(fit.nodes, self.validation, fit.shape).residual
        count = len(self.validation.y)
        error = float(held_out @ held_out) / count / (self.train.spread / rows)
        trust = min(count / (count + 20), 0.6)
        score = trust * math.log(error + EXACT) + (1 - trust) * math.log(expected)
        return Candidate(fit, fit.error, error, score + 1e-3 * len(fit.nodes))

    def front(self, searched: Iterable[Fit], linear: Iterable[Fit]) -> list[Candidate]:
        """Those that no smaller formula beats, by size; and whichever is expected to predict best."""
        candidates = [
            self.candidate(fit, flag)
            for fits, flag in ((searched, True), (linear, False))
            for fit in fits
            if self.stays_tame(fit)
        ]
        candidates = [each for each in candidates if math.isfinite(each.score)]
        best = min(candidates, key=lambda each: each.score)
        front = []
        least = math.inf
        for each in sorted(candidates, key=lambda each: (len(each.fit.nodes), each.train_error)):
            if each is best or each.train_error < 0.99 * least - EXACT:
                front.append(each)
                least = min(least, each.train_error)
        return front

    def answer(self, front: list[Candidate]) -> Candidate:
        """The best-scoring formula; or a smaller one, if what it gives up cannot be told from luck."""
        best = min(front, key=lambda each: each.score)
        return next(each for each in front if each is best or self._lead_is_luck(best.fit, each.fit))

    def _lead_is_luck(self, larger: Fit, smaller: Fit) -> bool:
        """A few outlying rows can decide a squared error, so this looks at absolute errors."""
        if self.validation is None:
            return False
        worse, better = (np.abs(Fit(fit.nodes, self.validation, fit.shape).residual) for fit in (smaller, larger))
        lead = (worse - better).mean()
        doubt = (worse - better).std() / math.sqrt(len(worse))
        # On pure noise, each node that the search picks takes one or two rows' worth off the training error.
        rows_worth = (len(larger.nodes) - len(smaller.nodes)) * (2 if lead <= doubt else 1)
        by_chance = math.exp(min(rows_worth / len(self.train.y), 0.25))
        return bool(lead <= 2 * doubt and np.abs(smaller.residual).sum() <= by_chance * np.abs(larger.residual).sum())


def rounded(fit: Fit) -> Nodes:
    """The formula with as few digits in its constants as leave its error, in effect, unchanged."""
    for digits in range(3, 16):
        nodes = tuple(float(f"{node:.{digits}g}") if isinstance(node, float) else node for node in fit.nodes)
        if (short := Fit(nodes, fit.sample, fit.shape)).error <= 1.001 * fit.error + EXACT / 100 and short.is_safe:
            return nodes
    return fit.nodes


def polished(fit: Fit, everything: Sample, judge: Judge) -> Nodes:
    """The chosen formula, its constants fitted once more with the validation rows included."""
    start = Fit(fit.nodes, everything, fit.shape)
    final = tidied(fitted(start, 4))
    return rounded(final if len(final.nodes) <= len(fit.nodes) and judge.stays_tame(final) else start)


def widened_box(X: Array) -> list[tuple[float, float]]:
    """Each column's range with a tenth added at both ends, since new rows stray outside. It keeps its sign."""
    low, high = X.min(axis=0), X.max(axis=0)
    margin = (high - low) / 10
    lower = np.where(low >= 0, np.maximum(low - margin, low / 2), low - margin)
    upper = np.where(high <= 0, np.minimum(high + margin, high / 2), high + margin)
    return list(zip(lower.tolist(), upper.tolist()))
