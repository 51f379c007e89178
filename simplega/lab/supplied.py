"""A book's random choices, checked and turned into the parts of a GA. All numbers count from 1."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from ..core.bits import Bits
from ..core.checks import check_number, check_whole
from ..core.crossover import NPoint, Uniform
from ..core.encoding import GeneSpace
from ..core.kernels import Array
from ..core.mutation import BitFlip
from ..core.ordinal_selection import Tournament
from ..core.selection import Selection, StochasticUniversal
from ..core.space import Space
from ..core.variation import Chance, Operator, Variation
from ..permutations.crossover import SegmentCrossover
from ..permutations.mutation import InsertMutation, InversionMutation, SwapMutation
from ..permutations.space import Permutation
from ..strategies.algorithm import GA
from ..strategies.genes.crossover import GeneNPoint
from .given import Crossed, Given, Observed


def given_selection(settings: GA, name: str, values: Any, count: int) -> Any:
    selection, size = settings.selection, settings.population_size or 0
    if name == "spins" and isinstance(selection, StochasticUniversal) and len(values) == 1:
        check_number("The first pointer", values[0], 0, 1 / (count + count % 2))
        values = (values[0] + np.arange(count + count % 2) / (count + count % 2)).tolist()
    if len(values) not in (count, count + count % 2):
        raise ValueError(f"The mating pool has {count} places, so give that many {name}.")
    if name == "spins":
        if not isinstance(selection, Selection) or not Observed(selection).spins_a_wheel:
            raise ValueError(f"{selection!r} spins no wheel. Give picks; or for a tournament, contestants.")
        for number in values:
            check_number("A spin", number, 0, 1)
        return Observed(selection, given_draws=np.minimum(values, 1 - 2**-53))
    if name == "contestants" and (not isinstance(selection, Tournament) or {*map(np.size, values)} != {selection.size}):
        raise ValueError(
            "Each row of contestants is one tournament. Give algorithm=GA(selection=Tournament(their count))."
        )
    for member in np.ravel(values).tolist():
        check_whole("A member of the population", member, 1, size)
    members = np.array(values) - 1
    if not isinstance(selection, Selection):
        return lambda fitness, n, rng: np.resize(members, n)
    return (
        Observed(selection, given_picks=members)
        if name == "picks"
        else Observed(selection, given_draws=members.reshape(len(members), -1))
    )


def given_crossover(
    settings: GA, draws: Any, pieces: tuple[str, Any] | None, pool_size: int, space: Space
) -> list[Variation]:
    steps = replace(settings, mutation=None).steps(space)
    crossing = None
    if draws is not None:
        if len(steps) != 1 or not isinstance(chance := steps[0], Chance) or len(draws) != pool_size // 2:
            raise ValueError(
                f"Give one of the crossover_draws for each of the {pool_size // 2} pairs, and a crossover rate."
            )
        for number in draws:
            check_number("A crossover draw", number, 0, 1)
        crossing = np.array(draws) < chance.rate
        members = np.flatnonzero(crossing.repeat(2))
        steps = [Given(chance.operator, members[:0] if pieces else members, draws=np.array(draws, dtype=float))]
    if not pieces:
        return steps
    name, values = pieces
    first = [] if draws is None else steps
    if name == "crossed":
        if len(values) != pool_size:
            raise ValueError(f"The mating pool has {pool_size} places, so give that many crossed strings.")
        return [*first, Given(Crossed(), slice(None), space.encode_each(values))]
    given = _given_mask if name == "masks" else partial(_given_cut, crossover=settings.crossover)
    return [*first, *(given(pair, each, space) for pair, each in _by_pair(name, values, crossing, pool_size).items())]


def _by_pair(name: str, values: Any, crossing: Array | None, pool_size: int) -> dict[tuple[int, int], Any]:
    pairs = [(place, place + 1) for place in range(1, pool_size, 2)]
    chosen = pairs if crossing is None else list(compress(pairs, crossing))
    if not isinstance(values, Mapping):
        if len(values) not in (len(pairs), len(chosen)):
            raise ValueError(f"The pool has {len(pairs)} pairs, so give that many {name}; None leaves a pair as it is.")
        listed = zip(pairs if len(values) == len(pairs) else chosen, values)
        values = {pair: value for pair, value in listed if value is not None and pair in chosen}
    if crossing is not None and set(values) != set(chosen):
        raise ValueError(f"By their draws, the pairs {chosen} are crossed. Give {name} for just those.")
    for pair in values:
        if np.shape(pair) != (2,) or pair[0] == pair[1]:
            raise ValueError(f"A crossover takes two different places in the pool, not {pair}.")
        for place in pair:
            check_whole("A place in the pool", place, 1, pool_size)
    return dict(values)


def _given_cut(pair: tuple[int, int], cut: Any, space: Space, crossover: object) -> Variation:
    sites = np.ravel(cut).tolist()
    if len(set(sites)) != len(sites):
        raise ValueError(f"A crossover takes different cuts, not {cut}.")
    return Given(_cutting_at(sites, space, crossover), np.array(pair) - 1, np.array([sorted(sites)]))


def _given_mask(pair: tuple[int, int], mask: Any, space: Space) -> Variation:
    return Given(Uniform(), np.array(pair) - 1, Bits(space.length).from_editable([mask]))


def given_mutation(settings: GA, flips: Any, count: int, space: Space) -> list[Variation]:
    if flips is None:
        return replace(settings, crossover=None).steps(space)
    if isinstance(space, Permutation):
        return [_given_positions(settings.mutation, flip, count, space.length) for flip in flips]
    return [Given(BitFlip(), slice(None), _flip_places(flips, count, space.length))]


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
