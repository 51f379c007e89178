"""A batch of genomes, which the evaluator's stages answer piece by piece."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.kernels import Array
from ...core.population import Population, join


class Batch:
    def __init__(self, genomes: Array) -> None:
        self.genomes = genomes
        #: Rows of the batch, and their answers.
        self.pieces: list[tuple[Array, Population]] = []
        #: Under a cache: the first row of each solution that it does not know, and the first row of each repeat.
        self.firsts: dict[bytes, int] = {}
        self.repeats: dict[int, int] = {}

    def at(self, rows: Array) -> Array:
        """`rows` are in order. Those that follow each other need no copy."""
        if len(rows) == len(self.genomes):
            return self.genomes
        is_a_stretch = len(rows) and rows[-1] - rows[0] < len(rows)
        return self.genomes[rows[0] : rows[-1] + 1] if is_a_stretch else self.genomes[rows]

    def add(self, rows: Array, answers: Population) -> None:
        if len(rows):
            self.pieces.append((rows, answers))

    def answered(self) -> Population:
        """Those that have an answer, in their order."""
        if len(self.pieces) == 1 and not self.repeats:
            return self.pieces[0][1]
        rows, answers = zip(*self.pieces)
        places = np.full(len(self.genomes), -1)
        places[np.concatenate(rows)] = np.arange(sum(map(len, rows)))
        places[list(self.repeats)] = places[list(self.repeats.values())]
        # The genomes are by far the most to copy, and they are in order already.
        measurements = join([replace(each, genomes=own) for own, each in self.pieces]).take(places[places >= 0])
        return replace(measurements, genomes=self.at(np.flatnonzero(places >= 0)))
