"""An order as bits, so that it can stand beside other variables: random keys (Bean 1994)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ..core.encoding import Formula, GeneCoding, GeneSpace, Integer, Variable
from ..core.kernels import Array
from ..core.space import Space

#: With sixteen keys or more for each item, few tie, and there is room to put an item between two others.
SPARE_BITS = 4


class Key(Variable):
    """A gene whose number matters only beside the others of its order, which all share this one object."""

    gray = False

    def __init__(self, items: int) -> None:
        self.range = Integer(0, 2 ** ((items - 1).bit_length() + SPARE_BITS) - 1)
        self.items, self.length = items, self.range.length

    @property
    def last(self) -> int:
        return self.range.last

    @property
    def formula(self) -> Formula:
        return self.range.formula

    def number_of(self, value: Any) -> int | None:
        return self.range.number_of(value)


class RandomKeys(GeneSpace):
    """Each item has a key, and the items are sorted by their keys. So any bits spell an order.

    >>> from simplega import Permutation
    >>> RandomKeys(Permutation(["Oslo", "Rome", "Bern"])).decode("010000 110000 000111")
    ['Bern', 'Oslo', 'Rome']
    """

    def __init__(self, order: Space) -> None:
        self.order, self.key = order, Key(order.length)
        self.coding = GeneCoding([self.key] * order.length)
        self.length = self.key.length * order.length

    def __repr__(self) -> str:
        return repr(self.order)

    def describe(self) -> dict[str, Any]:
        return self.order.describe()

    def decode_all(self, genomes: Array) -> Array:
        return self.order.decode_all(orders_of(self.coding.numbers(genomes)))

    def decode_each(self, genomes: Array) -> Iterable[Any]:
        return self.order.decode_each(orders_of(self.coding.numbers(genomes)))

    def encode_values(self, solutions: Sequence[Any]) -> Array:
        return self.coding.genomes(self.numbers_of(solutions))

    def numbers_of(self, solutions: Sequence[Any]) -> Array:
        return keys_for(self.order.encode_each(solutions), self.key)

    def identities(self, genomes: Array) -> list[bytes]:
        return self.order.identities(orders_of(self.coding.numbers(genomes)))


def orders_of(keys: Array) -> Array:
    """Of two items with the same key, the earlier comes first."""
    return keys.argsort(axis=-1, kind="stable")


def keys_for(orders: Array, key: Variable) -> Array:
    """Evenly spaced.

    >>> import numpy as np
    >>> keys_for(np.array([2, 0, 3, 1]), Key(4))
    array([24, 56,  8, 40])
    """
    return (2 * orders.argsort(axis=-1) + 1) * (key.last + 1) // (2 * orders.shape[-1])


@lru_cache(maxsize=4)
def keys_in(coding: GeneCoding) -> list[slice]:
    """Where each order's keys stand among the genes."""
    firsts = {gene: at for at, gene in reversed([*enumerate(coding.genes)]) if isinstance(gene, Key)}
    return [slice(at, at + key.items) for key, at in reversed(firsts.items())]


def with_orders(genomes: Array, coding: GeneCoding) -> Array:
    """The genes' numbers, but with each order itself in place of its keys."""
    numbers = coding.numbers(genomes)
    for at in keys_in(coding):
        numbers[:, at] = orders_of(numbers[:, at])
    return numbers


def is_an_order(given: object) -> bool:
    """By its description, since no representation imports another."""
    return isinstance(given, Space) and given.describe()["kind"] == "Permutation"
