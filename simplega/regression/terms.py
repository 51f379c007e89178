"""The stock of small terms that formulas grow from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..programs.primitives import ADD, DIVIDE, MULTIPLY, POWER, SUBTRACT
from .calculus import COS, EXP, LN, SIN, SQRT, TANH, Nodes, output_range, outputs
from .fitting import Sample
from .products import power_product
from .simplifying import simplified

STOCK_SIZE = 2500


def pick(options: Sequence[Any] | Array, rng: np.random.Generator) -> Any:
    return options[int(rng.random() * len(options))]


def bent(nodes: Nodes, values: Array, rng: np.random.Generator) -> Nodes:
    """A random nonlinear function of a term, placed and stretched to bend where the term's values lie."""
    low = float(values.min())
    high = float(values.max())
    centre = float(pick(values, rng))
    width = high - low if 1e-100 < high - low < 1e100 else 1.0
    rate = float(np.exp(rng.uniform(0, 2.7))) / width * pick((-1, 1), rng)
    stretched: Nodes = (ADD, MULTIPLY, rate, *nodes, -rate * centre)
    gap = width * float(np.exp(rng.uniform(-4, 0)))
    beyond: Nodes = pick([(SUBTRACT, *nodes, low - gap), (SUBTRACT, high + gap, *nodes)], rng)
    shapes = [
        (TANH, *stretched), (TANH, *stretched), (SIN, *stretched), (pick((SIN, COS), rng), MULTIPLY, abs(rate), *nodes),
        (EXP, MULTIPLY, rate / 2, *nodes), (DIVIDE, 1.0, *beyond), (pick((LN, SQRT), rng), *beyond),
        (POWER, SUBTRACT, *nodes, centre, 2.0), (DIVIDE, 1.0, ADD, POWER, SUBTRACT, *nodes, centre, 2.0, rate**-2),
    ]  # fmt: skip
    return pick(shapes, rng)


def standardised(rows: Array) -> Array:
    """Rows of mean 0 and length 1, in single precision, which is enough to compare them. Constant rows become 0."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.vecdot(centred, centred))[:, None]
    usable = (lengths > 1e-9 * np.abs(rows[:, :1])) & (lengths < np.inf)
    return np.where(usable, centred / lengths, 0).astype(np.float32)


class Stock:
    """Terms that are safe throughout the box, with their values on the first `rows` rows of the sample."""

    def __init__(self, sample: Sample, rows: int, ridges: list[dict[str, float]], rng: np.random.Generator) -> None:
        self.sample, self.rng = sample, rng
        self.columns = {name: column[:rows] for name, column in sample.columns.items()}
        self.names = sample.varying
        self.ridges = ridges
        plain: list[Nodes] = [(name,) for name in self.names] + [(LN, name) for name in sample.positive]
        #: The first terms are offered to every formula.
        self.always = len(plain)
        drawn = (self._random_term() for _ in range(STOCK_SIZE if self.names else 0))
        self.terms = [term for term in dict.fromkeys([*plain, *drawn]) if output_range(term, sample.box)]
        values = [self._values(term) for term in self.terms]
        self.values = standardised(np.array(values).reshape(len(values), len(sample.y[:rows])))

    def _values(self, term: Nodes) -> Array:
        return outputs(term, self.columns) + np.zeros(len(self.columns[self.names[0]]))

    def _monomial(self) -> Nodes:
        if self.ridges and self.rng.random() < 0.1:
            return simplified(power_product(pick(self.ridges, self.rng)), self.sample.box)
        count = pick((1, 1, 1, 2, 2, 2, 3, 3, 4), self.rng)
        exponents = {
            pick(self.names, self.rng): pick((1, 1, 1, 1, -1, -1, -1, 2, -2, 0.5), self.rng) for _ in range(count)
        }
        safe = {name: power if power == 2 or name in self.sample.positive else 1 for name, power in exponents.items()}
        return simplified(power_product(safe), self.sample.box)

    def _random_term(self) -> Nodes:
        kind = self.rng.random()
        name = pick(self.names, self.rng)
        other = pick(self.names, self.rng)
        if kind < 0.35:
            return self._monomial()
        if kind < 0.5:
            inner = pick([self._monomial(), (name,), (SUBTRACT, name, other), (MULTIPLY, name, other)], self.rng)
            return pick(
                [(SIN, *inner), (COS, *inner), (LN, *inner), (POWER, *inner, 2.0), (EXP, MULTIPLY, -1.0, *inner)],
                self.rng,
            )
        inner = (name,) if kind < 0.8 else self._monomial()
        term = bent(inner, self._values(inner), self.rng)
        return term if self.rng.random() < 0.75 else (MULTIPLY, other, *term)
