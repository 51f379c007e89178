"""From the search's candidates to a front of size against error, and one answer."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .calculus import with_digits
from .data import Samples
from .evidence import evidence, evidence_for_more_columns, likelihood
from .fitting import EXACT, Fit, Sample, fitted, tidied

#: Points between pairs of rows, and this share beyond them, at which a formula must not spike.
BETWEEN, BEYOND = 3000, 0.1
#: How many times the target's range it may stray from the middle there. An exact law has earned more trust.
REACH, REACH_IF_EXACT = 1.5, 5
#: The search picked each node from many, so each counts as this share of a fitted constant.
FREEDOM_OF_A_NODE = 0.6
#: This many validation rows earn as much trust as the training error; they never earn more than this share.
EVEN_TRUST, MOST_TRUST = 20, 0.6
#: Relative errors are given up if they make the squared error this many times as large, unless the other way
#: leaves a quarter of the rows wrong by this share.
MUCH_WORSE, USELESS = 1.5, 0.5


class Candidate(NamedTuple):
    fit: Fit
    #: The mean squared error on the validation rows, as a share of the variance.
    validation_error: float
    #: Lower is better: the logarithm of the error to be expected on new rows; or with few rows, minus the evidence.
    score: float


class Judge:
    def __init__(self, samples: Samples, rng: np.random.Generator) -> None:
        self.train, self.validation, self.final, self.is_relative = samples
        train = self.train
        first, second = train.X[rng.integers(len(train.y), size=(2, BETWEEN))]
        mixed = first + rng.uniform(-BEYOND, 1 + BEYOND, (BETWEEN, 1)) * (second - first)
        self.between = dict(zip(train.columns, mixed.clip(*np.array([*train.box.values()]).T).T.copy()))

    def stays_tame(self, fit: Fit) -> bool:
        """No pole does not mean no spike, so look between the rows too. Over many decades, logarithms may count."""
        outputs, y = fit.shape.values(fit.nodes, self.between)[0], self.final.y
        scales = [(outputs, y), *([(np.log(outputs / y[0]), np.log(y / y[0]))] if self.is_relative else [])]
        reach = REACH_IF_EXACT if fit.error < 1e-8 else REACH
        return fit.is_safe and any(
            np.all(np.abs(own - (known.min() + known.max()) / 2) <= np.ptp(known) * reach + 1e-9 * np.abs(known).max())
            for own, known in scales
        )

    def _expected_error(self, fit: Fit, searched: bool) -> float:
        """Akaike's final prediction error."""
        rows = len(self.train.y)
        freedom = len(fit.shape.free) + (FREEDOM_OF_A_NODE * len(fit.nodes) if searched and fit.error > EXACT else 0)
        return (fit.error + EXACT) * (rows + freedom) / max(rows - freedom, 1e-9)

    def candidate(self, fit: Fit, searched: bool) -> Candidate:
        """Few validation rows give a noisy verdict, so it is blended with the training error, inflated for size."""
        if self.validation is None:
            return Candidate(fit, math.nan, -evidence(fit))
        rows, count = len(self.train.y), len(self.validation.y)
        held_out = Fit(fit.nodes, self.validation, fit.shape).residual
        error = float(held_out @ held_out) / count / (self.train.spread / rows)
        trust = min(count / (count + EVEN_TRUST), MOST_TRUST)
        score = trust * math.log(error + EXACT) + (1 - trust) * math.log(self._expected_error(fit, searched))
        return Candidate(fit, error, score + 1e-3 * len(fit.nodes))

    def front(self, searched: Iterable[Fit], linear: Iterable[Fit]) -> list[Candidate]:
        """The mean, those that no smaller formula beats, and whichever is expected to predict best; by size."""
        mean = self.candidate(Fit((self.train.mean,), self.train), False)
        fits = [(fit, flag) for own, flag in ((searched, True), (linear, False)) for fit in own]
        others = [self.candidate(*each) for each in fits if self.stays_tame(each[0])]
        others = [each for each in others if math.isfinite(each.score)]
        best = min([mean, *others], key=lambda each: each.score)
        if self.validation is None and best is not mean:
            planes = [fit for fit, searched in fits if not searched and self.stays_tame(fit)]
            if supported := [fit for fit in planes if evidence_for_more_columns(fit, best.fit) > 0]:
                plane = min(supported, key=lambda fit: self._expected_error(fit, searched=False))
                others.append(best := Candidate(plane, math.nan, best.score - 1))
        front, least = [mean], mean.fit.error
        for each in sorted(others, key=lambda each: (len(each.fit.nodes), each.fit.error)):
            if each is best or each.fit.error < 0.99 * least - EXACT:
                front.append(each)
                least = min(least, each.fit.error)
        return front

    def answer(self, front: list[Candidate]) -> Fit:
        """The best-scoring formula; or a smaller one, if what it gives up cannot be told from luck."""
        best = min(front, key=lambda each: each.score).fit
        chosen = next(each.fit for each in front if each.fit is best or self._lead_is_luck(best, each.fit))
        if self.validation is None or evidence(chosen) > 0:
            return chosen
        return max((each.fit for each in front), key=evidence)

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

    def polished(self, fit: Fit) -> Fit:
        """Its constants fitted once more, with all the rows, and rounded."""
        start = Fit(fit.nodes, self.final, fit.shape)
        final = tidied(fitted(start, 4))
        return rounded(final if len(final.nodes) <= len(fit.nodes) and self.stays_tame(final) else start)


def prefers_relative(relative: Fit, absolute: Fit, has_many_rows: bool) -> bool:
    """Which kind of error is likelier. Many rows can also show that the large values would pay too dearly for it."""
    if relative.error < EXACT or absolute.error < EXACT:
        return relative.error < EXACT
    if likelihood(relative) <= likelihood(absolute):
        return False
    sample: Sample = absolute.sample
    is_much_worse = Fit(relative.nodes, sample, relative.shape).error > MUCH_WORSE * absolute.error
    is_useless = np.quantile(np.abs(absolute.values[0] / sample.y - 1), 0.75) > USELESS
    return bool(not has_many_rows or not is_much_worse or is_useless)


def rounded(fit: Fit) -> Fit:
    """The formula with as few digits in its constants as leave its error, in effect, unchanged."""
    for digits in range(3, 16):
        short = Fit(with_digits(fit.nodes, digits), fit.sample, fit.shape)
        if short.error <= 1.001 * fit.error + EXACT / 100 and short.is_safe:
            return short
    return fit
