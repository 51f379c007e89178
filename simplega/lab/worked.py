"""One generation with the random choices supplied, so that a book's page or a homework answer can be replayed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..chromosomes.chromosome import as_space
from ..core.bits import BitSpace
from ..core.checks import check_number, check_whole
from ..core.crossover import NPoint
from ..core.encoding import GeneSpace
from ..core.kernels import Array
from ..core.mutation import BitFlip
from ..core.selection import Roulette, Selection
from ..core.space import Space
from ..core.variation import Operator, Variation
from ..permutations.crossover import SegmentCrossover
from ..permutations.mutation import InsertMutation, InversionMutation, SwapMutation
from ..permutations.space import Permutation
from ..running.optimize import evolve
from ..strategies.algorithm import GA, SHORTHAND, SelectionFunction
from ..strategies.defaults.textbook import completed
from ..strategies.genes.crossover import GeneNPoint
from .given import Given, GivenSelection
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
    or bits counted through the whole pool. On orders, a flip is (place in the pool, position, position).

    >>> from simplega import Integer
    >>> first = ["01101", "11000", "01000", "10011"]
    >>> trace = worked_generation(lambda x: x**2, Integer(0, 31), first, picks=[1, 2, 2, 4], cuts=[4, 2], flips=[])
    >>> trace.tables[-1]["sum"]
    [1170.0, 1754.0]
    """
    space = as_space(space)
    constrained = bool(options.get("constraints"))
    settings = completed(replace(algorithm or GA(), population_size=len(population)), space, constrained)
    count = settings.parts(space, constrained).child_count
    if picks is not None or spins is not None:
        settings = replace(settings, selection=_given_selection(settings, picks, spins, count))
    if cuts is not None or flips is not None:
        if not isinstance(space, BitSpace | Permutation) or "variation" in settings.given():
            raise ValueError(
                "cuts and flips are for bit strings and orders, under a GA with a crossover and a mutation."
            )
        crossover = replace(settings, mutation=None).steps(space)
        mutation = replace(settings, crossover=None).steps(space)
        if cuts is not None:
            crossover = _given_cuts(cuts, count + count % 2, space, settings.crossover)
        if flips is not None and isinstance(space, Permutation):
            mutation = [_given_positions(settings.mutation, flip, count, space.length) for flip in flips]
        elif flips is not None:
            mutation = [Given(BitFlip(), slice(None), _flip_places(flips, count, space.length))]
        others = {name: value for name, value in settings.given().items() if name not in SHORTHAND}
        settings = GA(**others, variation=[*crossover, *mutation])
    trace = Trace()
    options = {"algorithm": settings, "initial": population, "generations": 1, "watch": trace, **options}
    for _ in evolve(objective, space, direction, **options):
        pass
    return trace


def _given_selection(settings: GA, picks: Any, spins: Any, count: int) -> SelectionFunction:
    if picks is not None and spins is not None:
        raise ValueError("The spins decide the picks. Give one or the other.")
    if len(spins if picks is None else picks) not in (count, count + count % 2):
        raise ValueError(f"The mating pool has {count} places, so give that many picks or spins.")
    if picks is None:
        if settings.selection != Roulette():
            raise ValueError("spins are for the Roulette. For another selection, give picks.")
        for number in spins:
            check_number("A spin", number, 0, 1)
        return GivenSelection(Roulette(), spins=np.minimum(spins, 1 - 2**-53))
    for pick in picks:
        check_whole("A pick", pick, 1, settings.population_size or 0)
    if isinstance(settings.selection, Selection):
        return GivenSelection(settings.selection, picks=np.array(picks) - 1)
    return lambda fitness, n, rng: np.resize(np.array(picks) - 1, n)


def _given_cuts(cuts: Any, pool_size: int, space: Space, crossover: object) -> list[Variation]:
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
        steps.append(Given(_cutting_at(sites, space, crossover), np.array(pair) - 1, np.array([sorted(sites)])))
    return steps


def _cutting_at(sites: list[int], space: Space, crossover: object) -> Operator[Any]:
    if isinstance(space, Permutation):
        if not isinstance(crossover, SegmentCrossover) or len(sites) != 2:
            raise ValueError("On orders, give two cuts for each pair, under OrderCrossover() or PartiallyMapped().")
        for site in sites:
            check_whole("The position to cut after", site, 0, space.length)
        return crossover
    if isinstance(crossover, GeneNPoint) and isinstance(space, GeneSpace):
        for site in sites:
            check_whole("The gene to cut after", site, 1, len(space.coding.genes) - 1)
        return GeneNPoint(len(sites))
    for site in sites:
        check_whole("The bit to cut after", site, 1, space.length - 1)
    return NPoint(len(sites))


def _given_positions(mutation: object, flip: Any, count: int, length: int) -> Variation:
    if not isinstance(mutation, SwapMutation | InsertMutation | InversionMutation) or np.shape(flip) != (3,):
        raise ValueError(
            "On orders, a flip is (place in the pool, position, position), for a swap, insert or inversion."
        )
    place, *positions = flip
    check_whole("A place in the pool", place, 1, count)
    for position in positions:
        check_whole("A position", position, 1, length)
    return Given(mutation, np.array([place - 1]), np.array([positions]) - 1)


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
