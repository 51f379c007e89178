"""One generation with the random choices supplied, so that a book's page or a homework answer can be replayed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..api.defaults import as_space
from ..api.optimize import optimize
from ..binary.mutation import BitFlip
from ..binary.space import BitSpace
from ..core.algorithm import GA, SHORTHAND
from ..core.arrays import Array
from ..core.checks import check_number, check_whole
from ..core.crossover import NPoint
from ..core.run import Run
from ..core.selection import Roulette, spin
from ..core.space import Space
from ..core.variation import Assignments, Operator, Variation
from .trace import Trace


def worked_generation(
    objective: Any,
    space: Any,
    population: Sequence[Any],
    *,
    picks: Sequence[int] | None = None,
    spins: Sequence[float] | None = None,
    cuts: Sequence[Any] | Mapping[tuple[int, int], Any] | None = None,
    flips: Sequence[Any] | None = None,
    direction: str = "maximize",
    algorithm: GA | None = None,
    **options: Any,
) -> Trace:
    """Breed one generation with the real operators. Whatever is not supplied is drawn. All numbers count from 1.

    `picks` are the members who enter the mating pool, or `spins` the roulette's numbers in [0, 1).
    `cuts` has, for each pair of the pool in turn, the bit to cut after (a tuple for several, None for no
    crossover); or it is a dict from pairs of places in the pool. `flips` lists (place in the pool, bit),
    or bits counted through the whole pool.

    >>> from simplega import Integer
    >>> first = ["01101", "11000", "01000", "10011"]
    >>> trace = worked_generation(lambda x: x**2, Integer(0, 31), first, picks=[1, 2, 2, 4], cuts=[4, 2], flips=[])
    >>> trace.tables[-1]["sum"]
    [1170.0, 1754.0]
    """
    space = as_space(space)
    settings = replace(algorithm or GA(), population_size=len(population)).completed(space)
    count = settings.replacement_rule().child_count(len(population))
    if picks is not None or spins is not None:
        settings = replace(settings, selection=_given_selection(settings, picks, spins, count))
    if cuts is not None or flips is not None:
        if not isinstance(space, BitSpace) or settings.variation is not None:
            raise ValueError("cuts and flips are for bit strings, under a GA with a crossover and a mutation.")
        *crossover, mutation = settings.variations()
        crossover = crossover if cuts is None else _given_cuts(cuts, count + count % 2, space.length)
        mutation = (
            mutation if flips is None else Given(BitFlip(), slice(None), _flip_places(flips, count, space.length))
        )
        settings = replace(settings, variation=[*crossover, mutation], **dict.fromkeys(SHORTHAND))
    trace = Trace()
    optimize(
        objective,
        space,
        direction,
        {"algorithm": settings, "initial": population, "generations": 1, "watch": trace, **options},
    )
    return trace


@dataclass(frozen=True)
class GivenSelection:
    selection: Any
    picks: Array | None
    spins: Array | None

    def __call__(self, fitness: Array, n: int, rng: np.random.Generator) -> Array:
        chosen: Any = self.picks if self.spins is None else spin(self.selection.probabilities(fitness), self.spins)
        return np.resize(chosen, n)  # In an odd pool, the first is also the last one's mate.


def _given_selection(settings: GA, picks: Any, spins: Any, count: int) -> GivenSelection:
    if picks is not None and spins is not None:
        raise ValueError("The spins decide the picks. Give one or the other.")
    if len(spins if picks is None else picks) not in (count, count + count % 2):
        raise ValueError(f"The mating pool has {count} places, so give that many picks or spins.")
    if picks is not None:
        for pick in picks:
            check_whole("A pick", pick, 1, settings.population_size or 0)
        return GivenSelection(settings.selection, np.array(picks) - 1, None)
    if type(settings.selection) is not Roulette:
        raise ValueError("spins are for the Roulette. For another selection, give picks.")
    for number in spins:
        check_number("A spin", number, 0, 1)
    return GivenSelection(settings.selection, None, np.minimum(spins, 1 - 2**-53))


@dataclass(frozen=True)
class Given(Operator):
    """A real operator whose choices have been made for it."""

    operator: Operator
    members: Array | slice
    choices: Array

    def assign(self, pool_size: int, rng: np.random.Generator) -> Assignments:
        return [(self, self.members)]

    def draw(self, genomes: Array, run: Run) -> Array:
        return self.choices

    def apply(self, genomes: Array, choices: Array, space: Space) -> Array:
        return self.operator.apply(genomes, choices, space)


def _given_cuts(cuts: Any, pool_size: int, length: int) -> list[Variation]:
    if not isinstance(cuts, Mapping):
        if len(cuts) != pool_size // 2:
            raise ValueError(
                f"The pool has {pool_size // 2} pairs, so give that many cuts; None leaves a pair as it is."
            )
        cuts = {(2 * pair + 1, 2 * pair + 2): cut for pair, cut in enumerate(cuts) if cut is not None}
    steps: list[Variation] = []
    for pair, cut in cuts.items():
        sites = np.ravel(cut).tolist()
        if np.shape(pair) != (2,) or pair[0] == pair[1] or len(set(sites)) != len(sites):
            raise ValueError(
                f"A crossover takes two different places in the pool and different cuts; not {pair}: {cut}."
            )
        for place in pair:
            check_whole("A place in the pool", place, 1, pool_size)
        for site in sites:
            check_whole("The bit to cut after", site, 1, length - 1)
        steps.append(Given(NPoint(len(sites)), np.array(pair) - 1, np.array([sites])))
    return steps


def _flip_places(flips: Sequence[Any], count: int, length: int) -> Array:
    places = []
    for flip in flips:
        if np.ndim(flip):
            check_whole("A place in the pool", flip[0], 1, count)
            check_whole("The bit to flip", flip[1], 1, length)
            flip = (flip[0] - 1) * length + flip[1]
        check_whole("The bit to flip, counted through the pool,", flip, 1, count * length)
        places.append(flip - 1)
    return np.unique(np.array(places, dtype=np.intp))
