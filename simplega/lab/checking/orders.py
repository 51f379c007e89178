"""Checks of students' operators on orders, against the library's own."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from ...core.kernels import Array
from ...permutations.crossover import CycleCrossover, EdgeCrossover, OrderCrossover, OrderOperator, SegmentCrossover
from ...permutations.mutation import InversionMutation, ScrambleMutation, SwapMutation
from ...permutations.space import Permutation, fault_in
from ...support.names import name_of
from .student import OperatorStudent

#: A second length shows up a function that has one written into it. If it were near the labs' 8, luck could hide that.
LENGTHS = (7, 12)
#: Each further family is one more chance that a choice which was never made is matched by luck.
FAMILIES, TRIALS = 2, 300
#: An operator that chooses no places needs many: for half of all parents, cycle crossover rightly changes nothing.
MANY_FAMILIES = 30
#: A choice that is made one time in a hundred is all but sure to come among so many children.
#: An operator with a low rate of its own needs more calls to make them, within a limit.
ENOUGH_CHILDREN, MOST_TRIALS = 4000, 40_000
#: Two positions, or two cuts.
Choice = tuple[int, ...]


def check_order_operator(function: Callable[..., Any], like: OrderOperator, lists: bool | None) -> str:
    """Each child must be an order that `like` could have made, and the operator must reach every place."""
    __tracebackhide__ = True
    student = OperatorStudent(function, like.parents, Permutation(max(LENGTHS)), lists)
    for items in LENGTHS:
        _compare_children(student, like, items)
    return f"{name_of(function)} keeps every item, and makes only children that {type(like).__name__} could."


def _compare_children(student: OperatorStudent, like: OrderOperator, items: int) -> None:
    space, needed = Permutation(items), _needed_choices(like, items)
    count = FAMILIES if needed else MANY_FAMILIES
    families = [Family(space.random(like.parents, student.rng), like) for _ in range(count)]
    # Some choices change nothing, and an operator is free to leave those out.
    unmade = needed.difference(*(each.choices_for(own) for each in families for own in each.parents))
    unmoved, changed = set(range(items) if like.parents == 1 else ()), 0
    for trial, family in zip(range(MOST_TRIALS), itertools.cycle(families)):
        for child in _children(student, family):
            unmade -= family.choices_for(child)
            unmoved = {place for place in unmoved if child[place] == family.parents[0][place]}
            changed += child not in family.parents
        if changed >= ENOUGH_CHILDREN or (trial >= TRIALS and changed and not unmade and not unmoved):
            break
    if not changed:
        student.fail("never changes anything.")
    if unmoved:
        student.fail(f"never moves the item at position {min(unmoved) + 1} of {items}. It must reach every place.")
    if unmade:
        student.fail(
            f"never makes the child that {type(like).__name__} makes with: "
            f"{like.explain(np.array([min(unmade)]), 0, space)}. "
            "Draw both places at random, from the whole order, whatever its length."
        )


def _children(student: OperatorStudent, family: Family) -> Iterator[list[int]]:
    for child in student.children(family.parents, rate=1.0):
        if not isinstance(child, list | tuple | np.ndarray):
            student.fail("must return an order.", child)
        if fault := fault_in(child, len(family.parents[0])):
            student.fail(f"returns a child that {fault}. Each item must come exactly once.", child)
        if not family.could_have(order := [int(item) for item in child]):
            student.fail(f"returns a child that {type(family.like).__name__} cannot make, whatever its choices.", child)
        yield order


def _needed_choices(like: OrderOperator, items: int) -> set[Choice]:
    """Those that every book's version can make. Some never cut at an end, or keep a segment of one item."""
    if isinstance(like, SegmentCrossover):
        return {(start, stop) for start in range(1, items) for stop in range(start + 2, items)}
    if isinstance(like, ScrambleMutation):  # Any one shuffle of a long stretch is too rare to wait for.
        return set(itertools.pairwise(range(items)))
    return set(itertools.combinations(range(items), 2) if like.parents == 1 else ())


class Family:
    """Parents, and the children that `like` can make from them."""

    def __init__(self, parents: Array, like: OrderOperator) -> None:
        self.parents: list[list[int]] = parents.tolist()
        self.like = like
        self.choices: dict[Hashable, set[Choice]] = defaultdict(set)
        for choice, child in _all_children(parents, like):
            self.choices[self._identity(child)].add(tuple(sorted(choice)))
        # A stretch that wraps round the end is a plain one of the parents turned round.
        self.possible = {
            self._identity(child[turn:] + child[:turn])
            for turn in range(parents.shape[1])
            for _, child in _all_children(np.roll(parents, turn, axis=1), like)
        }

    def _identity(self, child: list[int]) -> Hashable:
        """Reversing a stretch, or all but that stretch, gives the same tour, wherever it is then begun."""
        return _edges(child) if isinstance(self.like, InversionMutation) else tuple(child)

    def choices_for(self, child: list[int]) -> set[Choice]:
        return self.choices[self._identity(child)]

    def could_have(self, child: list[int]) -> bool:
        if child in self.parents or isinstance(self.like, ScrambleMutation):  # Its stretch may be the whole.
            return True
        if isinstance(self.like, CycleCrossover):  # Books differ on which cycles are exchanged.
            return all(item in own for item, *own in zip(child, *self.parents))
        if isinstance(self.like, EdgeCrossover):
            return _follows_edges(child, frozenset().union(*map(_edges, self.parents)))
        return self._identity(child) in self.possible


def _all_children(parents: Array, like: OrderOperator) -> Iterator[tuple[Choice, list[int]]]:
    items = parents.shape[1]
    choices: list[Choice]
    if isinstance(like, SegmentCrossover):
        choices = list(itertools.combinations(range(items + 1), 2))
    elif like.parents == 1:
        choices = list(itertools.permutations(range(items), 2))
    else:
        return
    maker = SwapMutation() if isinstance(like, ScrambleMutation) else like
    children = maker.apply(np.tile(parents, (len(choices), 1)), np.array(choices), Permutation(items))
    yield from ((choices[row // like.parents], child) for row, child in enumerate(children.tolist()))
    if isinstance(like, OrderCrossover):
        for (own, mate), (start, stop) in itertools.product(itertools.permutations(parents.tolist()), choices):
            # Some books read the mate from the start, and not from the second cut; some fill in from the start.
            for read_from, before in ((0, 0), (0, items - stop), (stop, 0)):
                rest = [item for item in mate[read_from:] + mate[:read_from] if item not in own[start:stop]]
                rest = rest[before:] + rest[:before]
                yield (start, stop), rest[:start] + own[start:stop] + rest[start:]


def _edges(tour: list[int]) -> frozenset[frozenset[int]]:
    return frozenset(map(frozenset, zip(tour, tour[1:] + tour[:1])))


def _follows_edges(child: list[int], edges: frozenset[frozenset[int]]) -> bool:
    """It may leave the parents' edges only where none is left to follow."""
    return all(
        {item, child[at + 1]} in edges or not any({item, later} in edges for later in child[at + 1 :])
        for at, item in enumerate(child[:-1])
    )
