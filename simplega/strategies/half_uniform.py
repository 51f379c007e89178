"""Half-uniform crossover, from Eshelman's CHC (1991)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.bits import BitSpace
from ..core.crossover import MaskCrossover
from ..core.kernels import Array
from ..core.run import Run


@dataclass(frozen=True)
class HalfUniform(MaskCrossover[BitSpace]):
    """HUX: of the bits in which the parents differ, a random half is exchanged, rounded down."""

    works_on = BitSpace

    def draw(self, genomes: Array, run: Run[BitSpace]) -> Array:
        differing = genomes[0::2] != genomes[1::2]
        queue = np.where(differing, run.rng.random(differing.shape), np.inf).argsort(axis=1).argsort(axis=1)
        return (queue < differing.sum(axis=1, keepdims=True) // 2).view(np.uint8)

    def mask(self, choices: Array, space: BitSpace) -> Array:
        return choices

    def explain(self, choices: Array, index: int, space: BitSpace) -> str:
        return "mask " + "".join(map(str, choices[index // 2]))
