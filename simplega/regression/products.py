"""First guesses for data that follow a product law, as many physical quantities do.

The logarithm of a product of powers is a sum, so its factors can be chosen by linear regression on log |y|.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce

import numpy as np

from ..core.kernels import Array
from ..programs.primitives import ADD, MULTIPLY, POWER, SUBTRACT
from .calculus import COS, EXP, LN, SIN, TANH, Nodes, Shape
from .fitting import Sample, unit_rows

ROWS, MAX_VARIABLES, MAX_MONOMIALS, MAX_FACTORS, BEAM = 150, 10, 1500, 3, 40
#: What a factor may be, given a product of powers m.
FORMS: list[Callable[[Nodes], Nodes]] = [
    lambda m: (ADD, *m, 1.0),
    lambda m: (SUBTRACT, 1.0, *m),
    lambda m: (EXP, *m),
    lambda m: (LN, *m),
    lambda m: (SIN, *m),
    lambda m: (COS, *m),
    lambda m: (SIN, MULTIPLY, 0.5, *m),
    lambda m: (TANH, *m),
    lambda m: (SUBTRACT, EXP, *m, 1.0),
]


def power_product(exponents: Mapping[str, float]) -> Nodes:
    return _product([(POWER, name, float(exponent)) for name, exponent in exponents.items() if exponent])


def _product(factors: Sequence[Nodes]) -> Nodes:
    return reduce(lambda left, right: (MULTIPLY, *left, *right), factors or [(1.0,)])


class ProductLaws:
    def __init__(self, sample: Sample, positive: list[str]) -> None:
        rows = np.flatnonzero(sample.y)
        self.sample = sample
        self.names = positive if len(rows) > 2 * len(positive) + 4 else []
        self.logs = np.log([sample.columns[name][rows] for name in self.names]).reshape(len(self.names), len(rows)).T
        self.target = np.log(np.abs(sample.y[rows]))
        if len(self.names) > MAX_VARIABLES:
            effects = np.abs(self._solve(self.logs, self.target)) * self.logs.std(axis=0)
            strongest = np.sort(np.argsort(-effects)[:MAX_VARIABLES])
            self.names = [self.names[at] for at in strongest]
            self.logs = self.logs[:, strongest]
        #: Exponents of the products along which the data curve on logarithmic axes.
        self.ridges = self._ridges() if self.names else []

    @staticmethod
    def _solve(columns: Array, target: Array) -> Array:
        return np.linalg.lstsq(columns - columns.mean(axis=0), target - target.mean())[0]

    def _ridges(self) -> list[dict[str, float]]:
        """If y is a power law times some function of one product of powers, the curvature points along that product."""
        first, second = np.triu_indices(len(self.names))
        if len(self.logs) < 3 * len(first) + 10:
            return []
        logs = self.logs - self.logs.mean(axis=0)
        curvature = np.zeros((len(self.names),) * 2)
        curvature[first, second] = self._solve(np.hstack([logs, logs[:, first] * logs[:, second]]), self.target)[
            -len(first) :
        ]
        strengths, directions = np.linalg.eigh(curvature + curvature.T)
        return [
            dict(zip(self.names, np.round(longest * direction / np.abs(direction).max()).tolist()))
            for direction in directions.T[np.argsort(-np.abs(strengths))[:2]]
            for longest in (1, -1, 2, -2)
        ]

    def _monomials(self) -> Array:
        """Rows of exponents: the ridges, then the simplest, as many as are allowed."""
        found = [[ridge[name] for name in self.names] for ridge in self.ridges]
        for count, powers in (
            (1, (1, -1, 2, -2)),
            (2, (1, -1, 2, -2)),
            (3, (1, -1)),
            (4, (1, -1)),
            (3, (1, -1, 2, -2)),
            (5, (1, -1)),
        ):
            for places in itertools.combinations(range(len(self.names)), count):
                for exponents in itertools.product(powers, repeat=count) if len(found) < MAX_MONOMIALS else ():
                    found.append([dict(zip(places, exponents)).get(place, 0) for place in range(len(self.names))])
        return np.unique(np.array(found, dtype=float), axis=0)

    def formulas(self) -> Iterator[Nodes]:
        """A plain power law, and the best with one, two and three more factors."""
        if not self.names:
            return
        yield from self._written([], np.empty((0, len(self.logs[:ROWS]))))
        monomials = self._monomials()
        values = {"m": np.exp(monomials @ self.logs[:ROWS].T)}
        logs = np.log(np.abs(np.concatenate([Shape(form(("m",))).values(form(("m",)), values)[0] for form in FORMS])))
        logs[~np.isfinite(logs).all(axis=1)] = 0
        for chosen in _best_subsets(logs, self.logs[:ROWS], self.target[:ROWS]):
            forms, rows = np.divmod(chosen, len(monomials))
            factors = [
                FORMS[form](power_product(dict(zip(self.names, monomials[row])))) for form, row in zip(forms, rows)
            ]
            yield from self._written(factors, logs[chosen])

    def _written(self, factors: list[Nodes], logs: Array) -> Iterator[Nodes]:
        """The law with its exponents rounded to halves, and as they are; each scaled to fit."""
        exponents = self._solve(np.hstack([self.logs[:ROWS], logs.T]), self.target[:ROWS]).clip(-12, 12)
        bases = [(name,) for name in self.names] + factors
        for powers in (np.round(2 * exponents) / 2, exponents):
            law = _product([
                (EXP, MULTIPLY, exact, *base[1:]) if base[0] is EXP else (POWER, *base, power)
                for base, power, exact in zip(bases, powers.tolist(), exponents.tolist())
                if power or base[0] is EXP
            ])  # fmt: skip
            values = Shape(law).values(law, self.sample.columns)[0] * self.sample.ones
            if np.isfinite(scale := values @ self.sample.y / (values @ values)):
                yield (MULTIPLY, float(scale), *law)


def _best_subsets(candidates: Array, given: Array, target: Array) -> Iterator[list[int]]:
    """Beam search for the one, two and three rows of `candidates` that best explain what `given` leaves of the
    target.
    """
    basis = np.linalg.qr(np.column_stack([np.ones(len(target)), given]))[0]
    candidates = unit_rows(candidates - candidates @ basis @ basis.T)[0]
    target = target - basis @ (basis.T @ target)
    beam: list[list[int]] = [[]]
    for _ in range(min(MAX_FACTORS, len(target) // 10)):
        spans = np.array([np.linalg.qr(candidates[chosen].T)[0].T for chosen in beam])
        residuals = target - np.einsum("bk,bkn->bn", spans @ target, spans)
        overlaps = (spans.reshape(-1, len(target)) @ candidates.T).reshape(len(beam), -1, len(candidates))
        novel = np.maximum(1 - (overlaps**2).sum(axis=1), 1e-10)
        left = np.vecdot(residuals, residuals)[:, None] - (residuals @ candidates.T) ** 2 / novel
        # At first the beam is the best single factors; after that, each keeps its own best addition.
        if beam == [[]]:
            beam = [[row] for row in left[0].argsort()[:BEAM].tolist()]
        else:
            beam = [[*beam[row], int(left[row].argmin())] for row in left.min(axis=1).argsort().tolist()]
        yield beam[0]
