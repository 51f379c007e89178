"""A run whose settings change on the way, and the Python code that repeats it.

Each leg is an ordinary run, which begins with the last population of the leg before.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ... import gep, gp
from ...problems.problem import Problem
from ...programs.space import ProgramSpace
from ...running.evolution import Evolution
from ...running.result import Generation
from ...running.setup import Setup
from ...strategies.algorithm import GA

#: The history of a run grows with it.
MOST_GENERATIONS = 100_000


class Leg(NamedTuple):
    #: The number of the generation from which it breeds.
    start: int
    settings: Mapping[str, str]
    problem: Problem
    #: Whether the problem was put into Gray code or out of it; None if it is as it was made.
    gray: bool | None
    algorithm: GA
    seed: int

    def evolution(self, initial: Sequence[Any] | None = None, other_seed: int = 0) -> Evolution:
        """Each leg has a seed of its own, or it would repeat the draws of the first."""
        options = {"algorithm": self.algorithm, "initial": initial, "seed": self.seed + self.start + other_seed}
        return Evolution(
            self.problem.set_up({**options, "generations": MOST_GENERATIONS - self.start, "progress": False})
        )


def _handed_on(before: Leg, leg: Leg) -> str:
    """What a population gives the next leg: its very strings; or, where those would be read otherwise, their values."""
    return "x" if before.gray != leg.gray or isinstance(leg.problem.space, ProgramSpace) else "bits"


def generations(
    legs: list[Leg], other_seed: int = 0, before_each: Callable[[Setup], object] = id
) -> Iterator[Generation]:
    """As if they were one run. Legs may be added to the list meanwhile."""
    last: Generation | None = None
    for at, leg in enumerate(legs):
        initial = last and getattr(last.population, _handed_on(legs[at - 1], leg))[: leg.algorithm.population_size]
        evolution, spent = leg.evolution(initial, other_seed), last.evaluations if last else 0
        before_each(evolution.setup)
        for generation in evolution:
            if at and not generation.number:
                continue
            bests = filter(None, [last and last.best, generation.best])
            best = max(bests, key=lambda solution: solution.standing, default=None)
            number, evaluations = leg.start + generation.number, spent + generation.evaluations
            yield (last := generation._replace(number=number, evaluations=evaluations, best=best))
            if legs[at + 1 :] and legs[at + 1].start == number:
                break
        else:
            return


def as_python(problem: str, legs: Sequence[Leg], end: int) -> str:
    """`problem` is the code that makes it, and `end` the number of the last generation."""
    legs = [leg for leg in legs if leg.start < end] or legs[:1]
    lines = ["import simplega as sg", "", f"problem = {problem}"]
    for at, (leg, stop) in enumerate(zip(legs, [*(each.start for each in legs[1:]), end])):
        options = f"algorithm=algorithm, generations={stop - leg.start}, seed={leg.seed + leg.start}"
        if at:
            lines += ["", f"# After generation {leg.start}, the settings change."]
            options += f", initial=result.population.{_handed_on(legs[at - 1], leg)}[:{leg.algorithm.population_size}]"
        recoded = "" if leg.gray is None else f".recoded(gray={leg.gray})"
        lines += [
            f"algorithm = {_source(leg.algorithm)}",
            f"result = problem{recoded}.solve({options})",
            "print(result)",
        ]
    return "\n".join(lines) + "\n"


def _source(algorithm: GA) -> str:
    """Its repr, with each class under its public name."""
    homes = {name: f"sg.{module.__name__.rpartition('.')[2]}" for module in (gp, gep) for name in vars(module)}
    return re.sub(r"\b([A-Z]\w*)\(", lambda found: f"{homes.get(found[1], 'sg')}.{found[0]}", repr(algorithm))
