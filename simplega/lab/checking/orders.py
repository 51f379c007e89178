"""Checks of students' operators on orders, against the library's own."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...core.kernels import Array
from ...permutations.crossover import CycleCrossover, EdgeCrossover, OrderCrossover, OrderOperator, SegmentCrossover
from ...permutations.mutation import ScrambleMutation
from ...permutations.space import Permutation, fault_in
from ...support.names import name_of
from .student import OperatorStudent

ITEMS, TRIALS = 8, 300
SPACE = Permutation(ITEMS)


def check_order_operator(function: Callable[..., Any], like: OrderOperator, lists: bool | None) -> str:
    """Each child must be an order, and one that `like` could have made from the same parents."""
    __tracebackhide__ = True
    student = OperatorStudent(function, like.parents, SPACE, lists)
    changed = 0
    for _ in range(TRIALS):
        parents = SPACE.random(like.parents, student.rng)
        for child in student.children(parents.tolist(), rate=1.0):
            if not isinstance(child, list | tuple | np.ndarray):
                student.fail("must return an order." + (" Is a return missing?" if child is None else ""), child)
            if fault := fault_in(child, ITEMS):
                student.fail(f"returns a child that {fault}. Each item must come exactly once.", child)
            if not _could_come_from(np.array(child), parents, like):
                student.fail(f"returns a child that {type(like).__name__} cannot make, whatever its choices.", child)
            changed += list(child) not in parents.tolist()
    if not changed:
        student.fail("never changes anything.")
    return f"{name_of(function)} keeps every item, and makes only children that {type(like).__name__} could."


def _could_come_from(child: Array, parents: Array, like: OrderOperator) -> bool:
    if (child == parents).all(axis=1).any():
        return True
    if isinstance(like, ScrambleMutation):
        return True  # The stretch may be the whole.
    if isinstance(like, CycleCrossover):  # Books differ on which cycles are exchanged.
        return bool((child == parents).any(axis=0).all())
    if isinstance(like, EdgeCrossover):
        return _follows_edges(child.tolist(), parents.tolist())
    return any((child == possible).all(axis=1).any() for possible in _all_children(parents, like))


def _all_children(parents: Array, like: OrderOperator) -> Iterator[Array]:
    if isinstance(like, SegmentCrossover):
        choices = np.array(list(itertools.combinations(range(ITEMS + 1), 2)))
    else:
        choices = np.array(list(itertools.permutations(range(ITEMS), 2)))
    yield like.apply(np.tile(parents, (len(choices), 1)), choices, SPACE)
    if isinstance(like, OrderCrossover):  # Some books fill in from the start, and not from the second cut.
        for (own, mate), (start, stop) in itertools.product((parents, parents[::-1]), choices):
            rest = mate[~np.isin(mate, own[start:stop])]
            yield np.concatenate([rest[:start], own[start:stop], rest[start:]])[None]


def _follows_edges(child: list[int], parents: list[list[int]]) -> bool:
    """It may leave the parents' edges only where none is left to follow."""
    edges = {frozenset(pair) for tour in parents for pair in zip(tour, tour[1:] + tour[:1])}
    return all(
        {item, child[at + 1]} in edges or not any({item, later} in edges for later in child[at + 1 :])
        for at, item in enumerate(child[:-1])
    )
