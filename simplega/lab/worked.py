"""One generation with the random choices supplied, so that a book's page or a homework answer can be replayed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..chromosomes.chromosome import as_space
from ..core.bits import BitSpace
from ..core.mutation import BitFlip
from ..permutations.space import Permutation
from ..running.evolution import known_seed
from ..running.optimize import evolve
from ..strategies.algorithm import GA, SHORTHAND
from ..strategies.defaults.textbook import completed
from .supplied import given_crossover, given_mutation, given_selection
from .trace import Trace


def worked_generation(
    objective: Any,
    space: Any,
    population: Sequence[Any],
    *,
    picks: Sequence[int] | None = None,
    spins: Sequence[float] | None = None,
    contestants: Sequence[Sequence[int]] | None = None,
    crossover_draws: Sequence[float] | None = None,
    cuts: Sequence[Any] | Mapping[tuple[int, int], Any] | None = None,
    masks: Sequence[str | None] | None = None,
    crossed: Sequence[Any] | None = None,
    flips: Sequence[Any] | None = None,
    direction: str = "maximize",
    algorithm: GA | None = None,
    seed: int | None = 0,
    watch: Any = (),
    **options: Any,
) -> Trace:
    """Breed one generation with the real operators. All numbers count from 1.

    The mating pool comes from its `picks`, the wheel's `spins` in [0, 1), or each tournament's `contestants`.
    A pair is crossed if its number in `crossover_draws` is below the crossover rate. `cuts` has, for each pair
    in turn, the bit to cut after (a tuple for several, None for no crossover); or it is a dict from pairs of
    places in the pool. In its place may stand uniform crossover's `masks`, or the `crossed` strings themselves.
    `flips` lists (place in the pool, bit), or bits counted through the whole pool. On orders, a flip is
    (place in the pool, position, position). Whatever is not supplied is drawn with `seed`, and marked so.

    >>> from simplega import Integer
    >>> first = ["01101", "11000", "01000", "10011"]
    >>> trace = worked_generation(lambda x: x**2, Integer(0, 31), first, picks=[1, 2, 2, 4], cuts=[4, 2], flips=[])
    >>> trace.tables[-1]["sum"]
    [1170, 1754]
    """
    space = as_space(space)
    constrained = bool(options.get("constraints"))
    settings = completed(replace(algorithm or GA(), population_size=len(population)), space, constrained)
    count = settings.parts(space, constrained).child_count
    pool = _one_of(picks=picks, spins=spins, contestants=contestants)
    pieces = _one_of(cuts=cuts, masks=masks, crossed=crossed)
    trace = Trace()
    trace.seed = known_seed(seed)
    trace.drawn = _left_out(settings, pool, crossover_draws, pieces, flips)
    if pool:
        settings = replace(settings, selection=given_selection(settings, *pool, count))
    if pieces or crossover_draws is not None or flips is not None:
        if not isinstance(space, BitSpace | Permutation) or "variation" in settings.given():
            raise ValueError(
                "Cuts and flips are for bit strings and orders, under a GA with a crossover and a mutation."
            )
        steps = given_crossover(settings, crossover_draws, pieces, count + count % 2, space)
        steps += given_mutation(settings, flips, count, space)
        settings = GA(
            **{name: each for name, each in settings.given().items() if name not in SHORTHAND}, variation=steps
        )
    watchers = [trace, *(watch if isinstance(watch, list | tuple) else [watch])]
    options = {"algorithm": settings, "initial": population, "generations": 1, "seed": trace.seed, **options}
    for _ in evolve(objective, space, direction, watch=watchers, **options):
        pass
    return trace


def _one_of(**arguments: Any) -> tuple[str, Any] | None:
    given = [(name, value) for name, value in arguments.items() if value is not None]
    if len(given) > 1:
        raise ValueError(f"{given[0][0]} and {given[1][0]} decide the same thing. Give one or the other.")
    return given[0] if given else None


def _left_out(settings: GA, pool: object, draws: object, pieces: object, flips: object) -> dict[str, str]:
    given = settings.given()
    drawn = {} if pool else {"selection": "the mating pool"}
    if "variation" in given:
        return drawn | {"variation": "every choice of the operators"}
    if given.get("crossover") is not None and given.get("crossover_rate") != 0 and not pieces:
        drawn |= {"crossover": "cuts"} | ({"crossover draws": "crossover_draws"} if draws is None else {})
    if given.get("mutation") not in (None, BitFlip(0)) and flips is None:
        drawn |= {"mutation": "flips", "mutation draws": "flips"}
    return drawn
