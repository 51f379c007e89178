"""The first release gave a `Real` 32 bits, and an equality a tolerance of 1e-4. Its runs go on with those."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..chromosomes.chromosome import Chromosome
from ..core.reals import Real
from ..core.space import Space
from .constraints import Constraint

RELEASED_BITS = 32


def on_released_grid(space: Space) -> Any:
    if isinstance(space, Chromosome):
        parts = [on_released_grid(part) for part in space.parts]
        return Chromosome(dict(zip(space.names, parts)) or parts)
    is_default = isinstance(space, Real) and (space.bits, space.precision, space.step) == (None, None, None)
    return replace(space, bits=RELEASED_BITS) if is_default else space  # type: ignore[type-var]


def with_bits_stated(description: Mapping[str, Any]) -> dict[str, Any]:
    """A space as format 1 described it, in today's words."""
    if description["kind"] == "Chromosome":
        return {**description, "parts": [with_bits_stated(part) for part in description["parts"]]}
    is_default = description["kind"] == "Real" and description["bits"] is None and description["precision"] is None
    return {**description, "bits": RELEASED_BITS} if is_default else dict(description)


def with_released_tolerance(constraint: Constraint) -> Constraint:
    return replace(constraint, tolerance=constraint.stated()[-1])
