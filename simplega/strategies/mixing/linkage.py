"""Learning which bits belong together, from how they vary together in good solutions."""

from __future__ import annotations

import numpy as np

from ...core.kernels import Array

#: Dependence takes memory as the square of the positions, so of a longer string a random part is studied.
MAX_POSITIONS = 1200


def dependence(solutions: Array) -> Array:
    """For each pair of positions, their mutual information over their joint entropy.

    It is 1 where either bit tells the other, and 0 where they are independent or constant.

    >>> dependence(np.array([[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]])).round(6) + 0
    array([[1., 1., 0.],
           [1., 1., 0.],
           [0., 0., 1.]])
    """
    count = len(solutions)
    bits = solutions.astype(np.float32)
    shares = np.arange(count + 1) / count
    surprise = -shares * np.log(np.where(shares, shares, 1))  # Looked up by count, which saves n**2 logarithms.
    both = (bits.T @ bits).astype(np.intp)
    ones = both.diagonal()
    only_first = ones[:, None] - both
    joint = surprise[both] + surprise[only_first] + surprise[only_first.T] + surprise[count - ones - only_first]
    alone = surprise[ones] + surprise[count - ones]
    return (alone + alone[:, None] - joint) / np.maximum(joint, 1e-12)


def linkage_tree(solutions: Array, rng: np.random.Generator) -> list[list[int]]:
    """Clusters of positions: single ones, and each merger of the two most dependent, by average linkage.

    Positions on which all agree are left out, and so are the parts of a cluster that always varies as one.
    """
    positions = rng.permutation(np.flatnonzero(solutions.min(axis=0) < solutions.max(axis=0)))[:MAX_POSITIONS]
    clusters = [[position] for position in positions.tolist()]
    tree = []
    noise = rng.random((len(positions),) * 2) * 1e-9  # It breaks ties.
    closeness = dependence(solutions[:, positions]) + noise
    closeness = (closeness + closeness.T) / 2
    while len(clusters) > 1:
        np.fill_diagonal(closeness, -np.inf)
        # Pairs that are each other's nearest would be merged sooner or later, so all of them merge now.
        nearest = closeness.argmax(axis=1)
        everyone = np.arange(len(clusters))
        first = np.flatnonzero((nearest[nearest] == everyone) & (everyone < nearest))
        second = nearest[first]
        sizes = np.array([len(cluster) for cluster in clusters])
        for a, b in zip(first.tolist(), second.tolist()):
            tree += [clusters[a], clusters[b]] if closeness[a, b] < 1 - 1e-6 else []
            clusters[a] = clusters[a] + clusters[b]
        weight = (sizes[first] / (sizes[first] + sizes[second]))[:, None]
        kept = np.delete(everyone, second)
        for _ in ("rows", "columns"):
            closeness[first] = weight * closeness[first] + (1 - weight) * closeness[second]
            closeness = closeness[kept].T
        clusters = [clusters[at] for at in kept]
    return tree + clusters
