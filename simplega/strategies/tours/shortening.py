"""Shortening a closed tour whose distances are known: 2-opt, Or-opt, and kicks to leave a local optimum."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...core.kernels import Array

#: A new join goes to one of a city's nearest neighbours; good tours hardly ever use others.
NEIGHBOURS = 10
#: The most cities that Or-opt moves in one piece, and that a kick's pieces hold.
LONGEST_PIECE, LONGEST_KICKED = 3, 50


class Tour:
    """Lists are quicker than arrays for one city at a time."""

    def __init__(self, distances: Array) -> None:
        self.size = len(distances)
        self.distance: list[list[float]] = distances.tolist()
        others = np.where(np.eye(self.size, dtype=bool), np.inf, distances)
        self.near: list[list[int]] = others.argsort(axis=1, kind="stable")[:, : min(NEIGHBOURS, self.size - 1)].tolist()
        #: A smaller gain is rounding, and could lead round in a circle.
        self.least_gain = 1e-14 * float(np.abs(distances).max())

    def shortened(self, order: Array, kicks: int, rng: np.random.Generator) -> Array:
        """Descend; then kick and descend again, each time keeping the result if it is no longer."""
        self.order: list[int] = order.tolist()
        self.place: list[int] = order.argsort().tolist()
        self._descend(self.order)
        for luck in rng.random((kicks if self.size >= 8 else 0, 3)).tolist():
            before = self.order.copy(), self.place.copy()
            loss, touched = self._kick(*luck)
            if self._descend(touched) < loss - self.least_gain:
                self.order, self.place = before
        return np.array(self.order, dtype=order.dtype)

    def _descend(self, cities: Iterable[int]) -> float:
        """Only a city whose joins have changed is looked at again. Returns the gain."""
        waiting, total = dict.fromkeys(cities), 0.0
        while waiting:
            city, _ = waiting.popitem()
            if move := self._two_opt(city) or self._or_opt(city):
                gain, touched = move
                total += gain
                waiting.update(dict.fromkeys(touched))
        return total

    def _two_opt(self, a: int) -> tuple[float, tuple[int, ...]] | None:
        """Joins a-b and c-d become a-c and b-d."""
        order, place, distance, size = self.order, self.place, self.distance, self.size
        for way in (1, -1):
            b = order[(place[a] + way) % size]
            for c in self.near[a]:
                if (saved := distance[a][b] - distance[a][c]) <= 0:
                    break
                d = order[(place[c] + way) % size]
                if (gain := saved + distance[c][d] - distance[b][d]) > self.least_gain:
                    self._exchange(a, b, c, d)
                    return gain, (a, b, c, d)
        return None

    def _or_opt(self, first: int) -> tuple[float, tuple[int, ...]] | None:
        """The piece from `first` to `last` leaves its place between `before` and `after`, for one between c and d."""
        order, place, distance, size = self.order, self.place, self.distance, self.size
        for way in (1, -1):
            before = order[(place[first] - way) % size]
            for count in range(1, min(LONGEST_PIECE, size - 4) + 1):
                last, after = (
                    order[(place[first] + way * (count - 1)) % size],
                    order[(place[first] + way * count) % size],
                )
                saved = distance[before][first] + distance[last][after] - distance[before][after]
                for c in self.near[first]:
                    if distance[first][c] >= distance[before][first]:
                        break
                    for side in (way, -way):
                        d = order[(place[c] + side) % size]
                        gain = saved + distance[c][d] - distance[first][c] - distance[last][d]
                        if (
                            gain > self.least_gain
                            and min((place[each] - place[first]) * way % size for each in (c, d)) >= count
                        ):
                            self._move_piece((before, first, last, after), c, d, side == way)
                            return gain, (before, first, last, after, c, d)
        return None

    def _move_piece(self, around: tuple[int, int, int, int], c: int, d: int, keeps_direction: bool) -> None:
        before, first, last, after = around
        near, far = (c, d) if keeps_direction else (d, c)
        self._exchange(before, first, near, far)
        self._exchange(before, near, after, last)
        if keeps_direction:
            self._exchange(near, last, first, far)

    def _exchange(self, a: int, b: int, c: int, d: int) -> None:
        """Reverse the way from b to c; or all the rest, which is the same tour, if that is shorter."""
        order, place, size = self.order, self.place, self.size
        start, end = (place[b], place[c]) if order[(place[a] + 1) % size] == b else (place[c], place[b])
        count = (end - start) % size + 1
        if 2 * count > size:
            start, end, count = end + 1, start - 1, size - count
        for step in range(count // 2):
            left, right = (start + step) % size, (end - step) % size
            order[left], order[right] = order[right], order[left]
            place[order[left]], place[order[right]] = left, right

    def _kick(self, where: float, one: float, other: float) -> tuple[float, tuple[int, ...]]:
        """Two neighbouring pieces trade places, which no single move can undo. Returns the loss."""
        order, distance, size = self.order, self.distance, self.size
        longest = min(LONGEST_KICKED, size // 2 - 1)
        cut = 1 + int(one * longest)
        places = [(int(where * size) + step) % size for step in range(cut + 3 + int(other * longest))]
        before, *pieces, after = (order[at] for at in places)
        a, b, c, d = pieces[0], pieces[cut - 1], pieces[cut], pieces[-1]
        for at, city in zip(places[1:], pieces[cut:] + pieces[:cut]):
            order[at], self.place[city] = city, at
        added = distance[before][c] + distance[d][a] + distance[b][after]
        return added - distance[before][a] - distance[b][c] - distance[d][after], (before, a, b, c, d, after)
