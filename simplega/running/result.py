"""What a run reports: after each generation, and at the end."""

from __future__ import annotations

import html
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ..core.best import BestEver, Solution
from ..core.kernels import Array
from ..core.loop import Breeding
from ..core.population import Population
from ..strategies.algorithm import GA
from ..strategies.islands import Islands
from .history import History
from .records import front_of
from .setup import Setup
from .tightness import tightest_first

Value = TypeVar("Value")
#: More constraints than this would push the rest of a printout off the screen.
MOST_CONSTRAINTS = 12


class Generation(NamedTuple):
    """One generation, as `evolve` yields it. Number 0 is the first population."""

    number: int
    population: Population
    #: The best ever evaluated; None while every objective value has been NaN.
    best: Solution | None
    evaluations: int
    #: How it came from the generation before. None for the first, and for one cut short by a stop rule.
    breeding: Breeding | None
    #: The live object, which moves on with the run.
    history: History
    setup: Setup
    #: The rule that makes this the last generation, if any.
    stop_reason: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Mean(Solution):
    """A solution whose `value` is the mean of several measurements."""

    standard_error: Any = None


class _OfTheBest(Generic[Value]):
    """An attribute of the best solution; `otherwise` if the run failed before it had one."""

    def __init__(self, otherwise: Value) -> None:
        self.otherwise = otherwise

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: Result | None, owner: type) -> Value:
        if result is None:
            return self.otherwise
        value = getattr(result.top[0], self.name, self.otherwise) if result.top else self.otherwise
        return vars(result).setdefault(self.name, value)


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """The best solution ever evaluated, and the run that found it."""

    best_ever: BestEver
    evaluations: int
    stop_reason: str
    history: History
    population: Population
    #: In a result that was loaded, its description.
    algorithm: GA | Islands | str
    seed: int
    seconds: float
    noisy: bool = False
    #: Whether the library chose the algorithm.
    is_default: bool = False
    #: Under `catch` or `timeout`: how many evaluations failed, and the first of them in words.
    failures: int = 0
    first_failure: str = ""
    #: How many of the independent starts of its searches and restarts ended at `value`, and how many they made.
    starts: tuple[int, int] = (0, 0)
    #: The global generators that were drawn from during the run. If there is one, `seed` alone will not repeat it.
    unseeded: tuple[str, ...] = ()
    #: For `explain`, how the functions were called; and for the printout, what slacks are measured against.
    vectorized: bool = False
    rulers: Array | None = None

    x = _OfTheBest[Any](None)
    #: In the user's own sign, and never penalised. Under noise, a mean, with its `standard_error`.
    value = _OfTheBest[Any](math.nan)
    standard_error = _OfTheBest[Any](None)
    bits = _OfTheBest("")
    feasible = _OfTheBest(False)
    violation = _OfTheBest(math.nan)
    #: Each constraint's value and violation at `x`, by name.
    constraints = _OfTheBest[Mapping[str, float]]({})
    violations = _OfTheBest[Mapping[str, float]]({})
    #: The generation in which `x` was found.
    generation = _OfTheBest(0)

    @property
    def fitness(self) -> float | None:
        """If the objective was constant, `x` is the champion of the last population by `fitness=`, and this is its."""
        known = self.history[self.generation]["best_fitness"] if self.history.follows_fitness else math.nan
        return None if math.isnan(known) else known

    @property
    def top(self) -> list[Solution]:
        """The `keep` best distinct solutions, best first."""
        return self.best_ever.top

    @property
    def front(self) -> list[Solution]:
        """Under `Pareto`, the feasible solutions that nothing evaluated dominates."""
        return front_of(self.best_ever)

    @property
    def peaks(self) -> list[Solution]:
        """Under `Sharing` or `Crowding`, the best solution of each niche that the run ended in, best first."""
        return self.peaks_within(None)

    @property
    def has_niches(self) -> bool:
        return not isinstance(self.algorithm, str) and bool({"Sharing", "Crowding"} & {*self.algorithm.names()})

    def peaks_within(self, radius: float | None) -> list[Solution]:
        """The same for any run, given how far apart two peaks must be."""
        from ..strategies.niching.peaks import peaks_of

        return peaks_of(self.population, self.best_ever, self.algorithm, radius, len(self.history) - 1)

    def _rows(self) -> list[tuple[str, str]]:
        if not self.top:
            return [("x", "none: nothing with a defined value was evaluated"), self._seed()]
        rows = [
            (name, _brief(value)) for name, value in (self.x if isinstance(self.x, dict) else {"x": self.x}).items()
        ]
        rows += [*self._merit(), ("chromosome", _brief(self.bits))]
        if self.constraints:
            rows += self._constraint_rows()
        if self.front:
            rows.append(("front", f"{len(self.front)} solutions"))
        if self.has_niches:
            peaks = self.peaks
            rows.append(("peaks", _brief(f"{len(peaks)}, at " + ", ".join(_brief(peak.x) for peak in peaks[:20]))))
        if self.failures:
            rows.append(("failures", _brief(f"{self.failures:,}, counted as undefined; first, {self.first_failure}")))
        elif undefined := int(self.history["undefined"].sum()):
            rows.append(("undefined", f"{undefined:,} members of the populations had a NaN objective"))
        return [
            *rows,
            ("algorithm", self._algorithm_in_brief()),
            (
                "found in" if self.fitness is None else "champion of",
                f"generation {self.generation:,} of {max(len(self.history) - 1, 0):,}",
            ),
            *self._agreement(),
            ("evaluations", f"{self.evaluations:,}"),
            ("stopped by", self.stop_reason),
            self._seed(),
        ]

    def _merit(self) -> list[tuple[str, str]]:
        if self.fitness is None:
            return [("value", _brief(self.value) + self._doubt())]
        mean = self.history[self.generation]["mean_fitness"]
        return [
            ("fitness", f"{_brief(self.fitness)} (the mean of its population is {mean:.6g})"),
            ("value", f"{_brief(self.value)} for everyone, so fitness chose the answer"),
        ]

    def _constraint_rows(self) -> list[tuple[str, str]]:
        among = "nothing evaluated" if self.fitness is None else "nobody in its population"
        rows = [("feasible", "yes" if self.feasible else f"NO: {among} met every constraint")]
        names = tightest_first(self.constraints, self.violations, self.rulers)
        for name in names[:MOST_CONSTRAINTS]:
            broken = f" (violated by {self.violations[name]:.4g})" if self.violations[name] else ""
            rows.append((f"  {name}", f"{self.constraints[name]:.8g}{broken}"))
        if others := names[MOST_CONSTRAINTS:]:
            violated = sum(bool(self.violations[name]) for name in others)
            rows.append(("  ...", f"and {len(others):,} more, left out; {violated or 'none'} of them violated"))
        return rows

    def _seed(self) -> tuple[str, str]:
        if not self.unseeded:
            return "seed", str(self.seed)
        return "seed", (
            f"{self.seed} alone will not repeat this run: your code drew from {' and '.join(self.unseeded)}, which it "
            "does not set. Seed that too; or, in an operator, draw from its rng argument"
        )

    def _agreement(self) -> list[tuple[str, str]]:
        hits, starts = self.starts
        is_single = self.feasible and not self.noisy and not self.front and self.fitness is None
        if not starts or not is_single or self.stop_reason in ("target", "exhausted"):
            return []
        once = "only once, so a longer run might do better"
        return [("reached", f"from {hits:,} of {starts:,} independent starts" if hits > 1 else once)]

    def _algorithm_in_brief(self) -> str:
        """The names of its parts, without their settings."""
        if isinstance(self.algorithm, str):
            return _brief(self.algorithm)
        return _brief(f"{'the default' if self.is_default else 'GA'}: {', '.join(self.algorithm.names())}")

    def _doubt(self) -> str:
        if self.standard_error is None or np.isnan(self.standard_error).any():
            return " (a single noisy measurement)" if self.noisy else ""
        errors = ", ".join(f"{error:.2g}" for error in np.ravel(self.standard_error))
        return f" (a mean of fresh measurements; standard error {errors})"

    def __repr__(self) -> str:
        rows = self._rows()
        width = max(len(name) for name, _ in rows)
        return "\n".join(f"{name:<{width}}  {text}" for name, text in rows)

    def _repr_html_(self) -> str:
        cell = '<{0} style="text-align:left">{1}</{0}>'.format
        rows = (
            f"<tr>{cell('th', html.escape(name))}{cell('td', html.escape(text))}</tr>" for name, text in self._rows()
        )
        return f"<table>{''.join(rows)}</table>"


def attach_partial_result(error: Any, result: object) -> None:
    with suppress(AttributeError):  # A rare exception takes no attributes, and notes need Python 3.11.
        error.partial_result = result
        if isinstance(result, Result) and result.top:
            error.add_note(f"The best so far ({result.value}) is in this exception's partial_result.")


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray | tuple):
        text = "[" + ", ".join(map(_brief, value[:100])) + "]"
    else:
        text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 200 else text[:196] + " ..."
