"""`Permutation`: a genome is the numbers 0 to n - 1, each once."""

from __future__ import annotations

import numbers
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.checks import check_whole
from ..core.kernels import Array, row_bytes
from ..core.space import Space

MAX_ITEMS = 100_000
GENOME = np.dtype("<i4")


class Permutation(Space):
    """An order of `items`. Given a count n, the function gets an array of 0 to n - 1; given a list, a list of those.

    As text, a chromosome is the items' numbers from 0, with spaces between.

    >>> Permutation(["Oslo", "Rome", "Bern"]).decode("2 0 1")
    ['Bern', 'Oslo', 'Rome']
    """

    has_free_positions = False

    def __init__(self, items: int | Iterable[Any]) -> None:
        if isinstance(items, set | frozenset):
            raise TypeError("A set's order changes from run to run. Give Permutation a list, such as sorted(items).")
        if isinstance(items, np.ndarray):
            items = items.tolist()
        self.items = list(items) if isinstance(items, Iterable) else None
        count = items if self.items is None else len(self.items)
        check_whole("The number of items in a Permutation", count, 2, MAX_ITEMS)
        self.length = int(count)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        return f"Permutation({self.items or self.length!r})"

    def describe(self) -> dict[str, Any]:
        return {"kind": "Permutation", "items": self.items or self.length}

    def random(self, count: int, rng: np.random.Generator) -> Array:
        return rng.permuted(np.tile(np.arange(self.length, dtype=GENOME), (count, 1)), axis=1)

    def decode(self, chromosome: str) -> Any:
        return next(iter(self.decode_each(self.encode_each([chromosome]))))

    def decode_all(self, genomes: Array) -> Array:
        if self.items is None:
            return genomes.astype(np.int64)
        are_numbers = all(isinstance(item, numbers.Real) for item in self.items)
        return (np.array(self.items) if are_numbers else np.fromiter(self.items, dtype=object))[genomes]

    def decode_each(self, genomes: Array) -> Iterable[Any]:
        if (items := self.items) is None:
            return self.decode_all(genomes)
        return ([items[number] for number in genome] for genome in genomes.tolist())

    def encode_each(self, solutions: Iterable[Any]) -> Array:
        return self.from_editable([self._numbers_of(solution) for solution in solutions])

    def _numbers_of(self, solution: Any) -> Any:
        if isinstance(solution, str):
            words = solution.replace(",", " ").split()
            if all(word.isdecimal() for word in words):
                return [int(word) for word in words]
            solution = words if len(words) > 1 else solution
        if self.items is None or not isinstance(solution, Iterable):
            return solution
        # Items may repeat and need not be hashable, so each takes the first equal that is still free.
        free = dict(enumerate(self.items))
        order = []
        for item in solution:
            number = next((at for at, each in free.items() if each is item or np.array_equal(each, item)), None)
            if number is None:
                raise ValueError(f"{item!r:.40} is not one of the items, or comes too often.")
            order.append(number)
            del free[number]
        return order

    def text(self, genome: Array) -> str:
        return " ".join(map(str, genome.tolist()))

    def editable(self, genome: Array) -> Array:
        return genome.astype(np.int64)

    def from_editable(self, genomes: Sequence[Any]) -> Array:
        whole = np.arange(self.length)
        for genome in genomes:
            order = np.asarray(genome)
            if order.shape != whole.shape or order.dtype.kind not in "iuf" or (np.sort(order) != whole).any():
                raise ValueError(
                    f"An order holds each of 0 to {self.length - 1} once, but this one {fault_in(genome, self.length)}."
                )
        return np.array(genomes, dtype=GENOME).reshape(-1, self.length)

    def to_bytes(self, genomes: Array) -> list[bytes]:
        return row_bytes(genomes)

    def identities(self, genomes: Array) -> list[bytes]:
        """Where items repeat, orders that differ only in which copy stands where are one solution."""
        return row_bytes(self._first_copies[genomes])

    @cached_property
    def _first_copies(self) -> Array:
        firsts: dict[object, int] = {}
        items = self.items or range(self.length)
        return np.array([firsts.setdefault(_key_of(item), number) for number, item in enumerate(items)], dtype=GENOME)

    def from_bytes(self, keys: Sequence[bytes]) -> Array:
        return self.from_editable(list(np.frombuffer(b"".join(keys), dtype=GENOME).reshape(len(keys), self.length)))

    def diversity(self, genomes: Array) -> float:
        """The share of positions at which one individual differs from the next: 0 if converged, near 1 if random."""
        return np.count_nonzero(genomes[1:] != genomes[:-1]) / max(genomes[1:].size, 1)


def _key_of(item: Any) -> object:
    """Equal for equal items, though they cannot be hashed."""
    if isinstance(item, list | tuple | dict | np.ndarray):
        return type(item), *map(_key_of, item.items() if isinstance(item, dict) else item)
    return (type(item), item) if isinstance(item, Hashable) else id(item)


def fault_in(order: Any, length: int) -> str:
    """What keeps it from being a permutation, in words; nothing, if it is one.

    >>> fault_in([0, 2, 2, 3], 4)
    'has lost 1, and repeats 2'
    """
    if np.ndim(order) != 1:
        return f"is {order!r:.60}"
    counts = Counter(np.asarray(order).tolist())
    faults = {
        "has lost": [item for item in range(length) if item not in counts],
        "repeats": [item for item, count in counts.items() if count > 1],
        "has the unknown": [item for item in counts if item not in range(length)],
    }
    return ", and ".join(f"{verb} {', '.join(map(repr, items[:20]))}" for verb, items in faults.items() if items)


def places_of(orders: Array) -> Array:
    """For each row, where each item stands."""
    places = np.empty_like(orders)
    places.ravel()[flat(orders)] = np.arange(orders.shape[1], dtype=orders.dtype)
    return places


def flat(columns: Array) -> Array:
    """Each row's column numbers as places in the whole matrix, which NumPy looks up several times faster."""
    return columns + np.arange(0, columns.size, columns.shape[1])[:, None]
