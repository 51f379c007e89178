"""Many trees laid end to end, so that their shapes can be worked out for all at once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..core.kernels import Array
from .grammar import NODE, Grammar


def sizes_of(trees: Sequence[bytes] | Array) -> Array:
    return np.fromiter(map(len, trees), dtype=np.intp, count=len(trees)) // NODE.itemsize


class Forest:
    """Each array has an entry for every node, unless it says otherwise."""

    def __init__(self, trees: Sequence[bytes] | Array, grammar: Grammar) -> None:
        self.bytes = b"".join(trees)
        self.nodes = np.frombuffer(self.bytes, dtype=NODE)
        self.codes = self.nodes["code"].astype(np.intp)
        self.arities = grammar.arities.take(self.codes)
        self.grammar = grammar
        #: For each tree: its size, and the place of its root.
        self.sizes = sizes_of(trees)
        self.roots = self.sizes.cumsum() - self.sizes

    @cached_property
    def types(self) -> Array:
        return self.grammar.returns.take(self.codes)

    @cached_property
    def ends(self) -> Array:
        """The place just after each node's subtree.

        Count the arguments still awaited as each node is reached. A node's last argument is the next
        node with the same count, so a subtree ends at the first leaf from its root on with that count.
        """
        change = self.arities - 1
        awaited = change.cumsum() - change + np.arange(len(self.sizes)).repeat(self.sizes)
        order = awaited.astype(np.int16).argsort(kind="stable")
        is_leaf = self.arities.take(order) == 0
        ends = np.empty(len(order), dtype=np.intp)
        ends[order] = order[is_leaf].take(is_leaf.cumsum() - is_leaf) + 1
        return ends

    @cached_property
    def depths(self) -> Array:
        """A node's depth is the number of subtrees that have begun before it and not yet ended."""
        count = len(self.codes)
        return np.arange(count) - np.bincount(self.ends, minlength=count + 1).cumsum()[:count]

    @property
    def tree_depths(self) -> Array:
        return np.maximum.reduceat(self.depths, self.roots)

    def children(self) -> Array:
        """A row for each argument; a function that takes fewer repeats its last."""
        rows = [np.minimum(np.arange(1, len(self.codes) + 1), len(self.codes) - 1)]
        for argument in range(1, self.grammar.arities.max()):
            rows.append(np.where(self.arities > argument, self.ends.take(rows[-1]), rows[-1]))
        return np.array(rows)

    def subtrees(self, roots: Array) -> list[bytes]:
        starts = (roots * NODE.itemsize).tolist()
        stops = (self.ends[roots] * NODE.itemsize).tolist()
        return [self.bytes[start:stop] for start, stop in zip(starts, stops)]

    def pick(self, allowed: Array, rng: np.random.Generator) -> Array:
        """One allowed node of each tree, all equally likely; -1 for a tree that has none."""
        places = np.append(allowed.nonzero()[0], -1)
        first = places[:-1].searchsorted(self.roots)
        last = places[:-1].searchsorted(self.roots + self.sizes)
        chosen = first + (rng.random(len(first)) * (last - first)).astype(np.intp)
        return np.where(last > first, places[chosen], -1)
