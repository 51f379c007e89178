"""A book's random choices, checked and turned into the parts of a GA. All numbers count from 1."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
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


def _check_each(name: str, numbers: Any, last: int, first: int = 1) -> None:
    for number in np.ravel(numbers).tolist():
        check_whole(name, number, first, last)


def given_selection(settings: GA, name: str, values: Any, count: int) -> Any:
    selection, pool_size = settings.selection, count + count % 2
    if name == "spins" and isinstance(selection, StochasticUniversal) and len(values) == 1:
        check_number("The first pointer", values[0], 0, 1 / pool_size)
        values = (values[0] + np.arange(pool_size) / pool_size).tolist()
    if len(values) not in (count, pool_size):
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
    _check_each("A member of the population", values, settings.population_size or 0)
    members = np.array(values) - 1
    if not isinstance(selection, Selection):
        return lambda fitness, n, rng: np.resize(members, n)
    if name == "picks":
        return Observed(selection, given_picks=members)
    return Observed(selection, given_draws=members.reshape(len(members), -1))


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
    steps = [] if draws is None else steps
    if name == "crossed":
        if len(values) != pool_size:
            raise ValueError(f"The mating pool has {pool_size} places, so give that many crossed strings.")
        return [*steps, Given(Crossed(), slice(None), space.encode_each(values))]
    for pair, each in _by_pair(name, values, crossing, pool_size).items():
        operator, choices = _masked(each, space) if name == "masks" else _cut(each, space, settings.crossover)
        steps.append(Given(operator, np.array(pair) - 1, choices))
    return steps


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
        _check_each("A place in the pool", pair, pool_size)
    return dict(values)


def _cut(cut: Any, space: Space, crossover: object) -> tuple[Operator[Any], Array]:
    sites = np.ravel(cut).tolist()
    if len(set(sites)) != len(sites):
        raise ValueError(f"A crossover takes different cuts, not {cut}.")
    return _cutting_at(sites, space, crossover), np.sort([sites])


def _masked(mask: Any, space: Space) -> tuple[Operator[Any], Array]:
    return Uniform(), Bits(space.length).from_editable([mask])


def given_mutation(settings: GA, flips: Any, count: int, space: Space) -> list[Variation]:
    if flips is None:
        return replace(settings, crossover=None).steps(space)
    if isinstance(flips, tuple) and len(flips) == 2 and not np.ndim(flips[0]):
        raise ValueError(f"For one flip, write flips=[{flips}]; for two bits counted through the pool, {[*flips]}.")
    if isinstance(space, Permutation):
        return [_given_positions(settings.mutation, flip, count, space.length) for flip in flips]
    return [Given(BitFlip(), slice(None), _flip_places(flips, count, space.length))]


def _cutting_at(sites: list[int], space: Space, crossover: object) -> Operator[Any]:
    if isinstance(space, Permutation):
        if not isinstance(crossover, SegmentCrossover) or len(sites) != 2:
            raise ValueError("On orders, give two cuts for each pair, under OrderCrossover() or PartiallyMapped().")
        _check_each("The position to cut after", sites, space.length, first=0)
        return crossover
    if isinstance(crossover, GeneNPoint) and isinstance(space, GeneSpace):
        _check_each("The gene to cut after", sites, len(space.coding.genes) - 1)
        return GeneNPoint(len(sites))
    _check_each("The bit to cut after", sites, space.length - 1)
    return NPoint(len(sites))


def _given_positions(mutation: object, flip: Any, count: int, length: int) -> Variation:
    if not isinstance(mutation, SwapMutation | InsertMutation | InversionMutation) or np.shape(flip) != (3,):
        raise ValueError(
            "On orders, a flip is (place in the pool, position, position), for a swap, insert or inversion."
        )
    place, *positions = flip
    check_whole("A place in the pool", place, 1, count)
    _check_each("A position", positions, length)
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
    if len(set(places)) < len(places):
        raise ValueError(f"The flips {flips} name one bit twice. For bit 3 of child 2, write flips=[(2, 3)].")
    return np.array(sorted(places), dtype=np.intp)
