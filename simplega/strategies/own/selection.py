"""A user's own selection. It may return indices or individuals, one at a time or all at once."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from inspect import Parameter
from typing import Any

import numpy as np

from ...core.kernels import Array
from ...core.ordinal_selection import Tournament
from ...core.run import Run
from ...core.selection import Roulette
from ...support.names import name_of
from ..parts import Wrapper
from .styles import FORM_ERRORS, NUMERIC_FORMS, Merit, Style, is_required, meaning_of, styles_of

USUAL = ("fitness", "n", "rng")


class BadPicks(ValueError):
    """What is wrong with a selection's answer, and the answer."""


def selection_styles(function: Callable[..., Any]) -> list[Style]:
    """The likeliest first."""
    return [
        replace(style, returns=returns)
        for style in styles_of(function, USUAL, _options, NUMERIC_FORMS)
        for returns in (("individuals", "indices") if style.takes("population") else ("indices",))
        if style.takes("fitness")
    ]


def _options(place: int, parameter: Parameter) -> Sequence[str | None]:
    """A `k` may be the count of picks, or the size of a tournament."""
    meaning = meaning_of(parameter)
    if meaning in ("rng", "run", "n"):
        return [meaning]
    if not is_required(parameter):
        return [None, "n"] if meaning == "size" else [None]
    if meaning == "size":
        return ["n", "size"]
    if place == 0:
        return ["population", "fitness"] if meaning == "population" else ["fitness"]
    return [meaning] if meaning in ("fitness", "population") else USUAL


def picks_of(style: Style, fitness: Array, individuals: Sequence[Any], n: int, **given: Any) -> Array:
    """A function that is not told the count is called until there are enough."""
    picks: list[int] = []
    while len(picks) < n:
        population = [style.copy_of(each) for each in individuals]
        places = {id(each): place for place, each in enumerate(population)}
        shown = np.array(population) if population and isinstance(population[0], np.ndarray) else list(population)
        returned = style.call({"fitness": style.copy_of(fitness), "population": shown, "n": n, **given})
        more = returned if style.returns == "indices" else _places(returned, individuals, places)
        picks += _checked(more, n if style.takes("n") else None, len(fitness), returned)
    return np.array(picks[:n])


def _places(returned: Any, individuals: Sequence[Any], places: dict[int, int]) -> list[int]:
    def place_of(individual: Any) -> int:
        if id(individual) in places:
            return places[id(individual)]
        for place, each in enumerate(individuals):
            if np.array_equal(each, individual):
                return place
        raise BadPicks("must return members of the population, or their indices.", returned)

    is_several = isinstance(returned, list | tuple | np.ndarray) and len(returned) and not np.isscalar(returned[0])
    return [place_of(each) for each in (returned if is_several else [returned])]


def _checked(picks: Any, n: int | None, size: int, returned: Any) -> list[int]:
    picks = picks.tolist() if isinstance(picks, np.ndarray) else picks
    picks = [picks] if isinstance(picks, numbers.Integral) else picks
    if not isinstance(picks, Sequence) or not all(isinstance(pick, int | np.integer) for pick in picks):
        raise BadPicks("must return whole-number indices or members of the population, not fitness values.", returned)
    if not picks or len(picks) != (n or len(picks)):
        raise BadPicks(f"returns {len(picks)} picks when asked for {n or 'some'}.", returned)
    if not 0 <= min(picks) <= max(picks) < size:
        raise BadPicks(f"returns an index outside 0 to {size - 1}. Is it off by one?", returned)
    return list(picks)


def chosen_style(styles: Sequence[Style], size: int) -> Style:
    """The first that makes three picks from a small population, with room for tournaments of this `size`."""
    count = max(size + 2, 12)
    individuals, rng = numbered_individuals(count), np.random.default_rng(0)
    for style in styles:
        try:
            picks_of(style, np.arange(1.0, count + 1), individuals, 3, rng=rng, size=size)
            return style
        except FORM_ERRORS as error:
            style.merit = Merit.INVALID if isinstance(error, BadPicks) else Merit.RAISES
    return max(styles, key=lambda style: style.merit)


def numbered_individuals(count: int) -> list[Array]:
    return [np.array([int(bit) for bit in f"{number:08b}"]) for number in range(count)]


class OwnSelection:
    """`function(fitness, n, rng)` gets fitness as it is. One written as the books do never gets a negative one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.styles = selection_styles(function)
        first = self.styles[0]
        is_usual = first.positional[:2] == USUAL[:2] and first.takes("rng")
        self.is_from_a_book = not is_usual and not first.takes("run")
        self.style = chosen_style(self.styles, Tournament().size) if self.is_from_a_book else first
        self.style.announce()
        #: The usual signature is called as it stands, unless that goes wrong.
        self.is_untried = is_usual
        #: Set before each selection, if the function wants to see it.
        self.run: Run[Any] | None = None

    @property
    def needs_run(self) -> bool:
        return self.style.takes("run") or self.style.takes("population")

    def __call__(self, fitness: Array, n: int, rng: np.random.Generator) -> Array:
        run, style, before = self.run, self.style, rng.bit_generator.state
        individuals = [*map(run.space.editable, run.population.genomes)] if run and style.takes("population") else []
        shown = _never_negative(fitness) if self.is_from_a_book else fitness
        try:
            return picks_of(style, shown, individuals, n, rng=rng, run=run, size=Tournament().size)
        except BadPicks as fault:
            raise ValueError(f"{name_of(style.function)} {fault.args[0]} It returned {fault.args[1]!r:.200}.") from None
        except (TypeError, ValueError, AttributeError):
            if self.is_untried:
                self.style, self.is_untried = chosen_style(self.styles, Tournament().size), False
            if self.style is style:
                raise
        self.style.announce()
        rng.bit_generator.state = before
        return self(fitness, n, rng)


def _never_negative(fitness: Array) -> Array:
    """Shifted as for the roulette."""
    shifted = np.clip(fitness + Roulette().shift(fitness), 0, np.finfo(float).max / len(fitness))
    return shifted if shifted.any() else (fitness == fitness.max()).astype(float)


@dataclass(frozen=True)
class ShowingRun(Wrapper):
    """The loop tells a selection nothing but fitness. This stands in the scaling's place, and passes the run on."""

    inner: Callable[[Array, Run[Any]], Array] | None
    selection: OwnSelection

    def __call__(self, fitness: Array, run: Run[Any]) -> Array:
        self.selection.run = run
        return self.inner(fitness, run) if self.inner else fitness
