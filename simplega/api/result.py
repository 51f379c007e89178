"""What a run reports: after each generation, and at the end."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..core.history import History
from ..core.loop import Breeding
from ..core.population import Population
from ..core.records import Solution
from ..core.run import Run


class Generation(NamedTuple):
    """One generation, as `evolve` yields it. Number 0 is the first population."""

    number: int
    population: Population
    #: The best ever evaluated; None while every objective value has been NaN.
    best: Solution | None
    evaluations: int
    #: How it came from the generation before. None for the first, and for one cut short by a stop rule.
    breeding: Breeding | None
    #: These two are the live objects, and move on with the run.
    history: History
    run: Run
    #: The rule that makes this the last generation, if any.
    stop_reason: str | None


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """The best solution ever evaluated, and the run that found it."""

    x: Any
    #: In the user's own sign, and never penalised.
    value: Any
    bits: str
    feasible: bool
    violation: float
    #: Each constraint's value and violation at `x`, by name.
    constraints: dict[str, float]
    violations: dict[str, float]
    #: The generation in which `x` was found.
    generation: int
    evaluations: int
    stop_reason: str
    history: History
    population: Population
    algorithm: Any
    seed: int
    seconds: float
    #: The `keep` best distinct solutions, best first.
    top: list[Solution]
    #: Under `Pareto`, the feasible solutions that nothing evaluated dominates.
    front: list[Solution] = field(default_factory=list)

    @classmethod
    def of(cls, top: list[Solution], **rest: Any) -> Result:
        names = ("x", "value", "bits", "feasible", "violation", "constraints", "violations", "generation")
        return cls(**{name: getattr(top[0], name) for name in names}, top=top, **rest)

    def _rows(self) -> list[tuple[str, str]]:
        rows = [
            (name, _brief(value)) for name, value in (self.x if isinstance(self.x, dict) else {"x": self.x}).items()
        ]
        rows += [("value", _brief(self.value)), ("chromosome", _brief(self.bits))]
        if self.constraints:
            rows.append(("feasible", "yes" if self.feasible else "NO: nothing evaluated met every constraint"))
        # Of many constraints, the broken ones matter most.
        for name in sorted(self.constraints, key=lambda name: not self.violations[name])[:12]:
            broken = f" (violated by {self.violations[name]:.4g})" if self.violations[name] else ""
            rows.append((f"  {name}", f"{self.constraints[name]:.8g}{broken}"))
        if self.front:
            rows.append(("front", f"{len(self.front)} solutions"))
        if undefined := int(self.history["undefined"].sum()):
            rows.append(("undefined", f"{undefined:,} members of the populations had a NaN objective"))
        return [
            *rows,
            ("found in", f"generation {self.generation:,} of {max(len(self.history) - 1, 0):,}"),
            ("evaluations", f"{self.evaluations:,}"),
            ("stopped by", self.stop_reason),
            ("seed", str(self.seed)),
        ]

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


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray | tuple):
        text = "[" + ", ".join(map(_brief, value[:100])) + "]"
    else:
        text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 200 else text[:196] + " ..."
