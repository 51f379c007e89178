"""A user's own selection. It may return indices or individuals, one at a time or all at once."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

import numpy as np

from ...core.kernels import Array
from ...core.ordinal_selection import Tournament
from ...core.run import Run
from ...core.selection import Roulette
from ...support.names import name_of
from ..parts import Wrapper
from .conventions import FORMS, Convention, best_of, is_required, likely_forms, meaning_of, parameter_lists, readings

USUAL = ("fitness", "n", "rng")
TRIES = 20


class BadPicks(ValueError):
    """What is wrong with a selection's answer, and the answer."""


def selection_conventions(function: Callable[..., Any]) -> list[Convention]:
    found = [
        convention
        for parameters in parameter_lists(function, USUAL)
        for convention in readings(function, parameters, [_options(each, parameters) for each in parameters])
        if convention.takes("fitness")
    ]
    return [
        each._replace(form=form, returns=returns)
        for each in found
        for returns in (("individuals", "indices") if each.takes("population") else ("indices",))
        for form in likely_forms(each)
        if form in ("arrays", "lists")
    ]


def _options(parameter: Parameter, parameters: Sequence[Parameter]) -> Sequence[str | None]:
    """A `k` may be the count of picks, or the size of a tournament."""
    meaning = meaning_of(parameter)
    if meaning in ("rng", "run", "n"):
        return [meaning]
    if not is_required(parameter):
        return [None, "n"] if meaning == "size" else [None]
    if meaning == "size":
        return ["n", "size"]
    if parameter is parameters[0]:
        return ["population", "fitness"] if meaning == "population" and len(parameters) > 1 else ["fitness"]
    return [meaning] if meaning in ("fitness", "population") else USUAL


def picks_of(convention: Convention, fitness: Array, individuals: Sequence[Any], n: int, **given: Any) -> Array:
    """A function that is not told the count is called until there are enough."""
    picks: list[int] = []
    while len(picks) < n:
        population = [
            FORMS[convention.form](each.copy()) if isinstance(each, np.ndarray) else each for each in individuals
        ]
        places = {id(each): place for place, each in enumerate(population)}
        shown = np.array(population) if population and isinstance(population[0], np.ndarray) else list(population)
        returned = convention.call(
            {"fitness": FORMS[convention.form](fitness.copy()), "population": shown, "n": n, **given}
        )
        more = returned if convention.returns == "indices" else _places(returned, individuals, places)
        picks += _checked(more, n if convention.takes("n") else None, len(fitness), returned)
    return np.array(picks[:n])


def _places(returned: Any, individuals: Sequence[Any], places: dict[int, int]) -> list[int]:
    def place_of(individual: Any) -> int | None:
        equals = (place for place, each in enumerate(individuals) if np.array_equal(each, individual))
        return places[id(individual)] if id(individual) in places else next(equals, None)

    is_several = isinstance(returned, list | tuple | np.ndarray) and len(returned) and not np.isscalar(returned[0])
    found = [place_of(each) for each in (returned if is_several else [returned])]
    if None in found:
        raise BadPicks("must return members of the population, or their indices.", returned)
    return [place for place in found if place is not None]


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


def chosen_convention(conventions: Sequence[Convention], size: int) -> Convention:
    """By trying each on a small population, with room for tournaments of this `size`."""
    count = max(size + 2, 12)
    individuals = numbered_individuals(count)
    rng = np.random.default_rng(0)

    def merit(convention: Convention) -> float:
        for done in range(TRIES):
            try:
                picks_of(convention, np.arange(1.0, count + 1), individuals, 3, rng=rng, size=size)
            except Exception as error:
                return (done + 0.5 * isinstance(error, BadPicks)) / TRIES
        return 1

    return best_of(conventions, merit)


def numbered_individuals(count: int) -> list[Array]:
    return [np.array([int(bit) for bit in f"{number:08b}"]) for number in range(count)]


class OwnSelection:
    """`function(fitness, n, rng)` gets fitness as it is. One written as the books do never gets a negative one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.conventions = selection_conventions(function)
        self.convention = self.conventions[0]
        self.is_usual = self.convention.positional[:2] == USUAL[:2] and self.convention.takes("rng")
        if not self.is_usual and not self.convention.takes("run"):
            self.convention = chosen_convention(self.conventions, Tournament().size)
        #: Set before each selection, if the function wants to see it.
        self.run: Run[Any] | None = None

    @property
    def needs_run(self) -> bool:
        return self.convention.takes("run") or self.convention.takes("population")

    def __call__(self, fitness: Array, n: int, rng: np.random.Generator) -> Array:
        before = rng.bit_generator.state
        try:
            return self._picks(fitness, n, rng)
        except (TypeError, ValueError, AttributeError):
            if (
                not self.is_usual
                or (better := chosen_convention(self.conventions, Tournament().size)) is self.convention
            ):
                raise
        self.convention = better  # It was written for lists.
        rng.bit_generator.state = before
        return self._picks(fitness, n, rng)

    def _picks(self, fitness: Array, n: int, rng: np.random.Generator) -> Array:
        run = self.run
        individuals = (
            [*map(run.space.editable, run.population.genomes)] if run and self.convention.takes("population") else []
        )
        if not self.is_usual and not self.convention.takes("run"):
            fitness = _never_negative(fitness)
        try:
            return picks_of(self.convention, fitness, individuals, n, rng=rng, run=run, size=Tournament().size)
        except BadPicks as fault:
            raise ValueError(f"{name_of(self.function)} {fault.args[0]} It returned {fault.args[1]!r:.200}.") from None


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
