"""More than one best ever: the `keep` best distinct solutions, and the Pareto front."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.best import BestEver, Solution
from ..core.encoding import GeneSpace
from ..core.kernels import Array, as_floats, ranks
from ..core.population import Population, absent, join
from ..strategies.differential import coarse_genes
from ..strategies.objectives import Pareto
from ..strategies.pareto import crowding_distances, front_numbers
from .setup import Setup

FRONT_LIMIT = 1000
#: Most contenders are soon beaten, so they wait until there are this many for each place, or this many batches.
WAITING_PER_PLACE, MOST_BATCHES = 10, 2000
#: Comparisons made at once when testing for dominance, which bounds the memory.
COMPARISONS = 2**20
#: Two values of a real look the same unless they are this share of its range apart: a dot's width in a plot.
VISIBLE_SHARE = 0.01
#: A newcomer may displace several neighbours. So that others can move up, this many are held for each place.
HELD_PER_PLACE = 2


@dataclass
class HallOfFame(BestEver):
    """Its lists are replaced and never edited, so a shallow copy is a snapshot."""

    keep: int = 1
    with_front: bool = False
    front: list[Solution] = field(default_factory=list)
    #: The scores of those who were thinned out of the front. They still keep out whoever they dominate.
    thinned: Array | None = None
    #: By each solution's identity, best first.
    _ranked: dict[bytes, Solution] = field(default_factory=dict)
    #: Contenders that have not been ranked yet, each batch with its generation; and how many they are.
    _waiting: tuple[tuple[Population, int], ...] = ()
    _count: int = 0

    @property
    def top(self) -> list[Solution]:
        if self._waiting:
            self._rank()
        return list(self._ranked.values())

    def restore(self, top: list[Solution], front: list[Solution]) -> None:
        self.best, self.front = top[0] if top else None, front
        self._ranked = {solution.space.identities(solution.genomes)[0]: solution for solution in top}

    def consider(self, newcomers: Population, generation: int) -> None:
        super().consider(newcomers, generation)
        if self.with_front:
            self.extend_front(newcomers, generation)
        self._admit(newcomers, generation)

    def _admit(self, newcomers: Population, generation: int) -> None:
        last = next(reversed(self._ranked.values())) if len(self._ranked) == self.keep else None
        if len(rows := _reaching(last, self.goal.standing(newcomers))):
            self._waiting += ((newcomers.take(rows), generation),)
            self._count += len(rows)
        if self._count > WAITING_PER_PLACE * self.keep or len(self._waiting) > MOST_BATCHES:
            self._rank()

    def _rank(self) -> None:
        batches, generations = zip(*self._waiting)
        contenders = join(batches)
        found_in = np.repeat(generations, [*map(len, batches)]).tolist()
        keys = self.goal.standing(contenders)
        identities = contenders.space.identities(contenders.genomes)
        admitted: dict[bytes, Solution] = {}
        # Sorting is stable, so of two equals the first found stays ahead.
        for row in rows_best_first(keys).tolist():
            if identities[row] not in admitted:
                earlier = self._ranked.get(identities[row])
                is_better = earlier is None or tuple(key.item(row) for key in keys) > earlier.standing
                admitted[identities[row]] = Solution.of(contenders, row, keys, found_in[row]) if is_better else earlier  # type: ignore[assignment]
            if len(admitted) == self.keep:
                break
        everyone = sorted((self._ranked | admitted).items(), key=lambda item: item[1].standing, reverse=True)
        self._ranked, self._waiting, self._count = dict(everyone[: self.keep]), (), 0

    def extend_front(self, newcomers: Population, generation: int) -> None:
        keys = self.goal.standing(newcomers)
        if not len(rows := np.flatnonzero(keys[0] == 0)):
            return
        _, *columns = keys
        scores = np.column_stack(columns)
        members: Array = np.array([member.standing for member in self.front], dtype=_kind(self.front, scores))
        members = members.reshape(len(self.front), len(keys))[:, 1:]
        thinned = scores[:0] if self.thinned is None else self.thinned
        for earlier in (members, thinned):
            rows = rows[~_matched_by_any(scores[rows], earlier)]
        if not len(rows):
            return
        everyone = np.concatenate([members, scores[rows]])
        # No member dominates another, and none matches a newcomer: so only the newcomers can dominate anyone.
        survivors = np.flatnonzero(~_matched_by_any(members, scores[rows]))
        kept = np.concatenate([survivors, len(members) + _first_front(scores[rows])])
        kept = kept[np.argsort(-ranks(*_comparable(everyone[kept]).T))]
        front = [
            self.front[at] if at < len(members) else Solution.of(newcomers, rows[at - len(members)], keys, generation)
            for at in kept.tolist()
        ]
        roomiest = _least_crowded(everyone[kept])
        dropped = np.delete(everyone[kept], roomiest, axis=0)
        self.thinned = np.concatenate([thinned[~_matched_by_any(thinned, scores[rows])], dropped])
        self.front = [front[at] for at in roomiest.tolist()]


@dataclass
class SpacedHallOfFame(HallOfFame):
    """For reals, which can differ in their last digits alone. Of solutions that look the same, it holds the best."""

    #: Best first, with the reserves; and where each is.
    held: list[Solution] = field(default_factory=list)
    _places: Array = field(default_factory=absent)

    @property
    def top(self) -> list[Solution]:
        return self.held[: self.keep]

    def restore(self, top: list[Solution], front: list[Solution]) -> None:
        self.best, self.held, self.front = top[0] if top else None, top, front
        if top:
            self._places = _places(top[0].space, np.concatenate([each.genomes for each in top]))

    def _admit(self, newcomers: Population, generation: int) -> None:
        keys, room = self.goal.standing(newcomers), HELD_PER_PLACE * self.keep
        if not len(rows := _reaching(self.held[-1] if len(self.held) >= room else None, keys)):
            return
        rows = rows[rows_best_first([key[rows] for key in keys])]
        places = _places(newcomers.space, newcomers.genomes[rows])
        while len(rows):
            standing = tuple(key.item(rows[0]) for key in keys)
            rank = bisect(self.held, False, key=lambda member: member.standing < standing)
            if rank >= room:
                return
            held = self._places if self.held else places[:0]
            is_alike = _look_alike(held, places[0])
            if is_alike[:rank].any():
                leader = held[is_alike.argmax()]
            else:
                leader, staying = places[0], np.flatnonzero(~is_alike)[: room - 1]
                members = [self.held[member] for member in staying.tolist()]
                members.insert(rank, Solution.of(newcomers, rows[0], keys, generation))
                self.held, self._places = members, np.insert(held[staying], rank, leader, axis=0)
            is_left = ~_look_alike(places, leader)
            rows, places = rows[is_left], places[is_left]


def _places(space: Any, genomes: Array) -> Array:
    """A row for each: its reals, in visible differences; and a number for all its other genes together."""
    coding = space.coding
    numbers, is_fine = coding.numbers(genomes), ~coarse_genes(coding)
    others = space.identities(coding.genomes(np.where(is_fine, 0, numbers)))
    codes = [*map(hash, others)]
    return np.column_stack([(numbers[:, is_fine] / coding.last[is_fine]).astype(float) / VISIBLE_SHARE, codes])


def _look_alike(places: Array, place: Array) -> Array:
    return (np.abs(places - place) < 1).all(axis=1)


def _reaching(last: Solution | None, keys: Sequence[Array]) -> Array:
    """The rows that are defined, and may be as good as the `last` of a full list."""
    (closeness, scores, *_), (least, bar, *_) = keys, last.standing if last else (-np.inf, np.inf)
    return np.flatnonzero((closeness > least) | ((closeness == least) & (scores >= bar)))


def rows_best_first(keys: Sequence[Array]) -> Array:
    """By the keys of `standing`. Of equals, the earlier comes first."""
    return np.lexsort([-as_floats(key) for key in reversed(keys)])


def _kind(members: list[Solution], scores: Array) -> type:
    return float if scores.dtype != object and all(type(member.score) is float for member in members) else object


def _comparable(scores: Array) -> Array:
    return np.column_stack([as_floats(column) for column in scores.T])


def _matched_by_any(scores: Array, others: Array) -> Array:
    """For each row of `scores`, whether some row of `others` is at least as good in every objective."""
    matched = np.zeros(len(scores), dtype=bool)
    step = COMPARISONS // max(len(scores), 1) + 1
    for first in range(0, len(others), step):
        at_least = np.True_
        for own, theirs in zip(scores.T, others[first : first + step].T):
            at_least = at_least & (theirs[:, None] >= own)
        matched |= np.any(at_least, axis=0)
    return matched


def _first_front(scores: Array) -> Array:
    """The rows that nothing dominates, each point only once, from the best in the first objective down."""
    scores = _comparable(scores)
    _, distinct = np.unique(-ranks(*scores.T), return_index=True)
    return distinct[front_numbers(scores[distinct]) == 0]


def _least_crowded(scores: Array) -> Array:
    if len(scores) <= FRONT_LIMIT:
        return np.arange(len(scores))
    room = crowding_distances(_comparable(scores), np.zeros(len(scores), dtype=np.intp))
    return np.sort(np.argsort(-room, kind="stable")[:FRONT_LIMIT])


def new_record(setup: Setup) -> HallOfFame:
    keep, space = setup.options.get("keep", 1), setup.space
    has_reals = keep > 1 and isinstance(space, GeneSpace) and not coarse_genes(space.coding).all()
    kind = SpacedHallOfFame if has_reals else HallOfFame
    return kind(setup.goal, keep=keep, with_front=isinstance(setup.objectives, Pareto))


def front_of(best_ever: BestEver) -> list[Solution]:
    return best_ever.front if isinstance(best_ever, HallOfFame) else []
