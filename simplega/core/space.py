"""What a representation must supply in order to run on the loop."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .kernels import Array


class Space(ABC):
    """Genomes, and the solutions that they stand for. `genomes` has one individual along its first axis."""

    #: Whether the user's functions take a decoded solution as keyword arguments.
    named = False
    #: Positions in a genome, or 0 where genomes vary in size.
    length: int = 0
    #: Whether a position may take a mate's symbol whatever the other positions hold. In an order it may not.
    has_free_positions = True

    @abstractmethod
    def random(self, count: int, rng: np.random.Generator) -> Array:
        """The genomes of a first population."""

    @abstractmethod
    def decode_all(self, genomes: Array) -> Any:
        """What a vectorised function receives. It shares no writable memory with `genomes`."""

    @abstractmethod
    def decode_each(self, genomes: Array) -> Iterable[Any]:
        """What an ordinary function receives, one solution at a time."""

    @abstractmethod
    def encode_each(self, solutions: Iterable[Any]) -> Array:
        """Genomes from solutions, or from chromosomes written as text."""

    @abstractmethod
    def text(self, genome: Any) -> str:
        """One genome, as a textbook would print it."""

    @abstractmethod
    def to_bytes(self, genomes: Array) -> list[bytes]:
        """Each genome in the form that it has in a file."""

    @abstractmethod
    def from_bytes(self, keys: Sequence[bytes]) -> Array: ...

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The name of its class as "kind", and the arguments that would make it again."""

    def textbook(self) -> dict[str, Any]:
        """For a space of your own, the settings of `GA` to use where none is given."""
        return {}

    def encode_all(self, solutions: Any) -> Array:
        """The inverse of `decode_all`."""
        return self.encode_each(solutions)

    def on_columns(self, mask: Array) -> Array:
        """A crossover's mask over the positions, as one over a genome's columns, should those be more."""
        return mask

    def identities(self, genomes: Array) -> list[bytes]:
        """For each genome, bytes that all codes of the same solution share."""
        return self.to_bytes(genomes)

    def editable(self, genome: Any) -> Any:
        """One genome as a user's own operator receives it."""
        return self.text(genome)

    def from_editable(self, genomes: Sequence[Any]) -> Array:
        return self.encode_each(genomes)

    def diversity(self, genomes: Array) -> float:
        """0 when all are the same, and 1 when all are different."""
        return (len(set(self.to_bytes(genomes))) - 1) / max(len(genomes) - 1, 1)

    def diversities(self, populations: Sequence[Array]) -> list[float]:
        """Of several populations of one size."""
        return [*map(self.diversity, populations)]
