"""First guesses for data that follow a product law, as many physical quantities do.

The logarithm of a product of powers is a sum, so its factors can be chosen by linear regression on log |y|.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from ..core.kernels import Array
from ..programs.primitives import MULTIPLY, POWER
from .calculus import EXP, Nodes, outputs, product_of, substituted
from .factors import PLAIN_FORMS, M, forms_with_constants, logs_and_slopes, logs_of, with_moved_constants
from .fitting import Sample, unit_rows
from .linear import basis_of, best_subsets, left_by, squared_error, weights_for

ROWS, MAX_VARIABLES, MAX_MONOMIALS, MAX_FACTORS, BEAM = 150, 10, 1500, 3, 40
#: For each factor, this many products are tried in forms with constants; and this many of the best subsets are kept.
BENDING, KEPT = 4, 2
#: A grid is too coarse to tell like forms apart, so this many have their constants tuned, in such steps.
SHAPES, TUNING_STEPS = 8, 10
#: The degree of the polynomial in log m that stands for any smooth factor of m.
SMOOTH = 4
#: A factor is looked for only where there are this many rows for it.
ROWS_PER_FACTOR = 5
#: The exponents that are tried in a product of so many variables, the simplest first.
EXPONENTS = ((1, (1, -1, 2, -2)), (2, (1, -1, 2, -2)), (3, (1, -1)), (4, (1, -1)), (3, (1, -1, 2, -2)), (5, (1, -1)))


def power_product(exponents: Mapping[str, float]) -> Nodes:
    return product_of([(POWER, name, float(exponent)) for name, exponent in exponents.items() if exponent])


class ProductLaws:
    """Each row counts in the logarithms as it would in the sample: under absolute errors, a small y says little."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        rows = np.flatnonzero(sample.y)
        rows = rows[: max(ROWS, 3 * len(sample.varying))]
        self.columns = {name: sample.columns[name][rows] for name in sample.varying}
        self.y = sample.y[rows]
        trust = np.abs(self.y) * sample.emphasis[rows]
        self.trust = np.minimum(trust / np.median(trust), 1) if len(rows) else trust
        self.target = np.log(np.abs(self.y)) * self.trust
        self.names = self._strongest(sample.positive) if len(rows) > 2 else []
        self.logs = np.log([self.columns[name] for name in self.names]).reshape(len(self.names), len(rows))
        #: Exponents of the products along which the data curve on logarithmic axes.
        self.ridges = self._ridges() if self.names else []

    def _weighed(self, logs: Array) -> Array:
        """The rows of a regression on these logarithms and a constant."""
        return np.vstack([np.ones(len(self.target)), logs]) * self.trust

    def _subsets(self, candidates: Array, given: Array, most: int, width: int) -> Iterator[list[list[int]]]:
        return best_subsets(candidates * self.trust, self._weighed(given), self.target, most, width)

    def _exponents(self, logs: Array) -> Array:
        return weights_for(self._weighed(logs), self.target)[1:]

    def _error(self, logs: Array) -> float:
        return squared_error(self._weighed(logs), self.target) + 1e-20

    def _strongest(self, names: list[str]) -> list[str]:
        most = min(MAX_VARIABLES, max((len(self.target) - 3) // 2, 1))
        if len(names) <= most:
            return names
        logs = np.log([self.columns[name] for name in names])
        *_, beam = [[]], *self._subsets(logs, logs[:0], most, BEAM)
        return [names[at] for at in sorted(beam[0])]

    def _ridges(self) -> list[dict[str, float]]:
        """If y is a power law times some function of one product of powers, the curvature points along that product."""
        first, second = np.triu_indices(len(self.names))
        if len(self.target) < 2 * len(first) + 10:
            return []
        logs = self.logs - self.logs.mean(axis=1, keepdims=True)
        curvature = np.zeros((len(self.names),) * 2)
        curvature[first, second] = self._exponents(np.vstack([logs, logs[first] * logs[second]]))[-len(first) :]
        strengths, directions = np.linalg.eigh(curvature + curvature.T)
        return [
            dict(zip(self.names, np.round(longest * direction / np.abs(direction).max()).tolist()))
            for direction in directions.T[np.argsort(-np.abs(strengths))[:2]]
            for longest in (1, -1, 2, -2)
        ]

    def _monomials(self) -> Array:
        """Rows of exponents: the ridges, then the simplest, as many as are allowed."""
        found = [[ridge[name] for name in self.names] for ridge in self.ridges]
        for count, powers in EXPONENTS:
            for places in itertools.combinations(range(len(self.names)), count):
                for exponents in itertools.product(powers, repeat=count) if len(found) < MAX_MONOMIALS else ():
                    found.append([dict(zip(places, exponents)).get(place, 0) for place in range(len(self.names))])
        return np.unique(np.array(found, dtype=float).reshape(len(found), len(self.names)), axis=0)

    def formulas(self) -> Iterator[Nodes]:
        if len(self.target) > 2 and self.columns:
            if self.names:
                yield from self._written([(name,) for name in self.names], self.logs)
            yield from self._powers_and_exponentials()
            yield from self._with_factors()

    def _powers_and_exponentials(self) -> Iterator[Nodes]:
        """x**a, exp(a x) and exp(a / x) of one column, of two, and so on: few rows can show a law among idle ones."""
        bases: list[Nodes] = [(name,) for name in self.sample.positive] + [(EXP, name) for name in self.columns]
        bases += [(EXP, POWER, name, -1.0) for name in self.sample.positive]
        logs = np.array([logs_of(base, self.columns) for base in bases])
        most = min(len(self.target) - 2, MAX_VARIABLES)
        subsets = [beam[0] for beam in self._subsets(logs, logs[:0], most, BEAM)]
        errors = [self._error(logs[subset]) for subset in subsets]
        # A subset is worth offering if its last column gained more than the next would.
        gains = -np.diff(np.log([self._error(logs[:0]), *errors, *errors[-1:]]))
        for at in np.argsort(np.diff(gains))[:KEPT].tolist():
            yield from self._written([bases[row] for row in subsets[at]], logs[subsets[at]])

    def _with_factors(self) -> Iterator[Nodes]:
        """A power law times one, two and three functions of a product."""
        most = min(MAX_FACTORS, (len(self.target) - len(self.names)) // ROWS_PER_FACTOR)
        if most < 1:
            return
        monomials = self._monomials() if self.names else np.empty((0, 0))
        values = np.exp(monomials @ self.logs)
        inners = [power_product(dict(zip(self.names, row))) for row in monomials.tolist()]
        bending = [(inners[row], values[row]) for row in self._bending(monomials, most)]
        signed = [name for name in self.columns if name not in self.sample.positive][:MAX_VARIABLES]
        bending += [((name,), self.columns[name]) for name in signed]
        pairs = [(form, inner) for form in PLAIN_FORMS for inner in inners]
        blocks = [logs_of(form, {M: values}) for form in PLAIN_FORMS]
        for inner, own in bending:
            forms, logs = forms_with_constants(own, self.y)
            pairs += [(form, inner) for form in forms]
            blocks.append(logs)
        logs = np.concatenate(blocks)
        logs[~np.isfinite(logs).all(axis=1)] = 0
        counts = np.array([sum(isinstance(node, float) and node not in (1, 2) for node in form) for form, _ in pairs])
        # Forms with more constants can mimic those with fewer, so each kind gets a search of its own.
        for constants in range(counts.max() + 1):
            rows = np.flatnonzero(counts == constants)
            beams = [
                *self._subsets(logs[rows], self.logs, 1 if constants else most, BEAM * (SHAPES if constants else 1))
            ]
            for beam in beams:
                yield from self._best_of([[pairs[rows[at]] for at in subset] for subset in beam])
        for beam in [*self._subsets(logs, self.logs, min(most, 2), BEAM)][1:]:
            yield from self._best_of([[pairs[row] for row in subset] for subset in beam])

    def _best_of(self, beam: list[list[tuple[Nodes, Nodes]]]) -> Iterator[Nodes]:
        """Subsets that differ only in their constants would be tuned to the same formula, so one stands for all."""
        shapes: dict[object, list[Nodes]] = {}
        for subset in beam:
            shapes.setdefault(
                frozenset(_shape_of(*pair) for pair in subset),
                [substituted(form, {M: inner}) for form, inner in subset],
            )
        tuned = sorted(map(self._tuned, [*shapes.values()][:SHAPES]), key=lambda each: each[0])
        for _, factors, logs in tuned[: KEPT if len(beam[0]) == 1 else 1]:
            yield from self._written([(name,) for name in self.names] + factors, np.vstack([self.logs, logs]))

    def _tuned(self, factors: list[Nodes]) -> tuple[float, list[Nodes], Array]:
        """Gauss-Newton on the factors' constants, in the logarithms. Returns the error, the factors and their logs."""
        best = (np.inf, factors, np.zeros((len(factors), len(self.target))))
        moves = np.zeros(1)
        for _ in range(TUNING_STEPS):
            logs, slopes = zip(*(logs_and_slopes(factor, self.columns) for factor in factors))
            given = np.vstack([self.logs, *logs])
            error = self._error(given) if all(np.isfinite(each).all() for each in (given, *slopes)) else np.inf
            if error < best[0]:
                best = (error, factors, np.array(logs))
                exponents = self._exponents(given)[len(self.logs) :]
                moves = self._exponents(np.vstack([given, *map(np.multiply, exponents, slopes)]))[len(given) :]
                moves /= max(np.abs(moves).max(initial=0), 1)  # The slopes cannot vouch for a leap.
            else:
                moves /= 4
            if np.abs(moves).max(initial=0) < 1e-4:
                break
            steps = iter(moves.tolist())
            factors = [with_moved_constants(factor, steps) for factor in best[1]]
        return best

    def _bending(self, monomials: Array, factors: int) -> list[int]:
        """The products of which some smooth function explains most, factor by factor."""
        if not len(monomials):
            return []
        axes = monomials @ self.logs
        axes = unit_rows(axes - axes.mean(axis=1, keepdims=True))[0] * len(self.target) ** 0.5
        given = self._weighed(self.logs)
        curves = np.stack([axes**power * self.trust for power in range(2, SMOOTH + 1)], axis=1)
        chosen: list[int] = []
        for _ in range(factors):
            basis = basis_of(given)
            left, target = left_by(basis, curves), left_by(basis, self.target)
            overlaps = left @ target
            normal = left @ left.transpose(0, 2, 1) + 1e-9 * np.eye(SMOOTH - 1)
            order = np.argsort(-np.vecdot(overlaps, np.linalg.solve(normal, overlaps[..., None])[..., 0]))
            chosen += [row for row in order[: BENDING + len(chosen)].tolist() if row not in chosen][:BENDING]
            given = np.vstack([given, curves[order[0]]])
        return chosen

    def _written(self, bases: list[Nodes], logs: Array) -> Iterator[Nodes]:
        """The law with its exponents rounded to halves, and as they are; each scaled to fit."""
        exponents = self._exponents(logs)
        for powers in (np.round(2 * exponents) / 2, exponents):
            law = product_of([
                (EXP, MULTIPLY, exact, *base[1:]) if base[0] is EXP else (POWER, *base, power)
                for base, power, exact in zip(bases, powers.clip(-12, 12).tolist(), exponents.tolist())
                if power or base[0] is EXP
            ])  # fmt: skip
            values = outputs(law, self.sample.columns) * self.sample.emphasis
            if np.isfinite(scale := values @ (self.sample.y * self.sample.emphasis) / (values @ values)):
                yield (MULTIPLY, float(scale), *law)


def _shape_of(form: Nodes, inner: Nodes) -> tuple[Nodes, Nodes]:
    """Tuning cannot change a constant's sign, so the signs belong to the shape."""
    return tuple(float(np.sign(node)) if isinstance(node, float) else node for node in form), inner
