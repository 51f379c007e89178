"""First guesses for data in which y, or a simple function of it, is a short sum of products of powers.

Resistances in series add; in parallel, their reciprocals do; lengths add as squares, and exponents as logarithms.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from ..core.kernels import Array
from ..programs.primitives import DIVIDE
from .calculus import EXP, LN, SQRT, Nodes
from .fitting import EXACT, Sample, unit_rows
from .linear import basis_of, best_subsets, left_by, squared_error, weighted_sum
from .products import MAX_VARIABLES, ROWS, power_product

MAX_TERMS, MAX_PRODUCTS, BEAM, EXCHANGE_ROUNDS = 6, 3000, 20, 3
#: In log error. The best of thousands of useless terms gains less.
PRICE_OF_A_TERM = 0.2
#: A term is looked for only where there are this many rows for it.
ROWS_PER_TERM = 4
#: The exponents that are tried in a product of so many variables, the simplest first.
EXPONENTS = (
    (1, (1, 2, 3, 4, 6, 0.5, -0.5, -1, -2, -3, -4, -6)), (2, (1, 2, -1, -2)), (3, (1, -1)),
    (2, (1, 2, 3, 4, 0.5, -1, -2, -3)), (3, (1, 2, -1, -2)), (4, (1, -1)), (3, (1, 2, 3, 4, -1)),
    (4, (1, 2, -1, -2)), (5, (1, -1)),
)  # fmt: skip


def sum_laws(sample: Sample, strongest: list[str]) -> Iterator[Nodes]:
    """`strongest` are the columns to prefer, if there are too many."""
    names = list(dict.fromkeys([*strongest, *sample.varying]))[:MAX_VARIABLES]
    y, emphasis = sample.y[:ROWS], sample.emphasis[:ROWS]
    if not names or len(y) < 2 * ROWS_PER_TERM:
        return
    terms, values = _terms(sample, names)
    # Each row's error in the function of y is weighed by what it would do to y.
    targets: list[tuple[Array, Array, Nodes]] = [(y, emphasis, ())]
    if (y > 0).all():
        targets += [(1 / y, emphasis * y**2, (DIVIDE, 1.0)), (np.log(y), emphasis * y, (EXP,))]
        targets.append((y**2, emphasis / np.maximum(y, np.median(y) / 10), (SQRT,)))
    for target, own, inverse in targets:
        if np.isfinite(target * own).all() and (written := _sum(terms, values, target, own / own.max())):
            yield (*inverse, *written)


def _terms(sample: Sample, names: list[str]) -> tuple[list[Nodes], Array]:
    products: dict[tuple[tuple[str, float], ...], None] = {}
    for count, powers in EXPONENTS:
        for chosen in itertools.combinations(names, count):
            allowed = [
                [power for power in powers if name in sample.positive or power in range(1, 7)] for name in chosen
            ]
            if len(products) < MAX_PRODUCTS:
                products.update(dict.fromkeys(tuple(zip(chosen, each)) for each in itertools.product(*allowed)))
    factors = {(name, power): sample.columns[name][:ROWS] ** power for name, power in set(itertools.chain(*products))}
    positive = [name for name in names if name in sample.positive]
    values = [np.multiply.reduce([factors[each] for each in product]) for product in products]
    values += [np.log(sample.columns[name][:ROWS]) for name in positive]
    return [*(power_product(dict(product)) for product in products), *((LN, name) for name in positive)], np.array(
        values
    )


def _sum(terms: list[Nodes], values: Array, target: Array, emphasis: Array) -> Nodes:
    """The one whose terms all pay their price. The plainest terms are tried alone too, as others can mimic them."""
    values, target = np.nan_to_num(values * emphasis, posinf=0, neginf=0), target * emphasis
    rows = unit_rows(values)[0]
    most = min(MAX_TERMS, len(target) // ROWS_PER_TERM)
    found = []
    for offered in (np.flatnonzero([*map(_is_plain, terms)]), np.arange(len(terms))):
        own = rows[offered]
        for beam in best_subsets(own, emphasis[None], target, most, BEAM):
            error, subset = _exchanged(beam[0], own, emphasis, target)
            found.append((np.log(error + EXACT * (target @ target)) + len(subset) * PRICE_OF_A_TERM, offered[subset]))
    if not found:
        return ()
    _, chosen = min(found, key=lambda each: each[0])
    return weighted_sum([terms[row] for row in chosen], np.vstack([emphasis, values[chosen]]), target)


def _is_plain(term: Nodes) -> bool:
    """A logarithm, or of the second degree at most."""
    exponents = [node for node in term if isinstance(node, float)]
    return sum(map(abs, exponents)) <= 2 and all(exponent in (1, 2, -1) for exponent in exponents)


def _exchanged(subset: list[int], rows: Array, emphasis: Array, target: Array) -> tuple[float, list[int]]:
    """Each term in turn gives way to the best for its place, while that helps. Returns the squared error too."""
    error = np.inf
    for _ in range(EXCHANGE_ROUNDS):
        before = error
        for _ in subset:
            basis = basis_of(np.vstack([emphasis, rows[subset[1:]]]))
            residual, novelty = left_by(basis, target), 1 - np.sum((rows @ basis.T) ** 2, axis=1)
            best = int(np.argmax(np.where(novelty > 1e-12, (rows @ residual) ** 2 / novelty, -1)))
            subset = [*subset[1:], best]
        error = squared_error(np.vstack([emphasis, rows[subset]]), target)
        if error > 0.99 * before:
            break
    return error, subset
