"""Linear least squares over a few columns out of many."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.kernels import Array
from ..programs.primitives import ADD, MULTIPLY
from .calculus import Nodes
from .fitting import Sample, unit_rows

#: Linear formulas are offered with every count of terms up to this, and then with a quarter more each time.
EVERY_COUNT = 16
#: Among few columns, this many subsets are followed, since the best one may not begin with the best column.
FEW_COLUMNS, BEAM = 30, 20


def left_by(basis: Array, rows: Array) -> Array:
    """What the orthonormal rows of `basis` leave unexplained of each of `rows`."""
    return rows - (rows @ basis.T) @ basis


def basis_of(rows: Array) -> Array:
    _, strengths, directions = np.linalg.svd(unit_rows(rows)[0], full_matrices=False)
    return directions[strengths > 1e-9]


def unexplained(rows: Array, target: Array) -> Array:
    """What the best weighted sum of the rows leaves of the target."""
    return left_by(basis_of(rows), target)


def squared_error(rows: Array, target: Array) -> float:
    return float(np.sum(unexplained(rows, target) ** 2))


def best_subsets(candidates: Array, given: Array, target: Array, most: int, width: int) -> Iterator[list[list[int]]]:
    """For one, two, ... rows of `candidates`: the subsets that best explain what `given` leaves of the target.

    It is a beam search: at first the `width` best single rows, after which each keeps its own best addition.
    """
    basis = basis_of(given)
    candidates = unit_rows(candidates)[0]
    candidates = unit_rows(np.where(np.vecdot(left := left_by(basis, candidates), left)[:, None] > 1e-20, left, 0))[0]
    beam: list[list[int]] = [[]]
    spans, residuals = np.empty((1, 0, len(target))), left_by(basis, target[None])
    novelty = np.vecdot(candidates, candidates)[None]
    for _ in range(min(most, len(candidates))):
        gains = np.where(novelty > 1e-10, (residuals @ candidates.T) ** 2 / np.maximum(novelty, 1e-10), -1)
        if beam == [[]]:
            added = np.argsort(-gains[0], kind="stable")[:width]
            kept = np.zeros(len(added), dtype=int)
        else:
            kept = np.argsort(np.vecdot(residuals, residuals) - gains.max(axis=1), kind="stable")
            added = gains.argmax(axis=1)[kept]
        if gains[kept[0], added[0]] < 0:
            return
        beam, spans = [[*beam[old], new] for old, new in zip(kept.tolist(), added.tolist())], spans[kept]
        new = candidates[added]
        new = unit_rows(new - np.einsum("bk,bkn->bn", np.einsum("bkn,bn->bk", spans, new), spans))[0]
        spans = np.concatenate([spans, new[:, None]], axis=1)
        residuals = residuals[kept] - np.vecdot(residuals[kept], new)[:, None] * new
        novelty = novelty[kept] - (new @ candidates.T) ** 2
        yield beam


def weights_for(rows: Array, target: Array) -> Array:
    scaled, lengths = unit_rows(rows)
    return np.linalg.lstsq(scaled.T, target, rcond=1e-13)[0] / lengths


def weighted_sum(terms: Sequence[Nodes], rows: Array, target: Array) -> Nodes:
    """The best sum of a constant and the terms, whose values are the `rows` in that order."""
    constant, *weights = weights_for(rows, target).tolist()
    weighted = [node for weight, term in zip(weights, terms) for node in (MULTIPLY, weight, *term)]
    return (*[ADD] * len(terms), *weighted, constant)


def linear_formulas(sample: Sample, max_size: int) -> list[Nodes]:
    """With one column, two, and so on."""
    emphasis, names = sample.emphasis, sample.varying
    if not names:
        return []
    columns = np.array([sample.columns[name] for name in names]) * emphasis
    most = min((max_size - 1) // 4, len(sample.y) - 2)
    width = BEAM if len(names) <= FEW_COLUMNS else 1
    subsets = [beam[0] for beam in best_subsets(columns, emphasis[None], sample.y * emphasis, most, width)]
    formulas: list[Nodes] = []
    offered = 0
    for subset in subsets:
        if len(subset) <= EVERY_COUNT or len(subset) >= 1.25 * offered or subset is subsets[-1]:
            offered = len(subset)
            terms = [(names[column],) for column in subset]
            formulas.append(weighted_sum(terms, np.vstack([emphasis, columns[subset]]), sample.y * emphasis))
    return formulas
