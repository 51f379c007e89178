"""From a page's settings to a problem and a GA."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from numpy.typing import ArrayLike

from ...chromosomes.chromosome import as_space
from ...core.checks import check_whole
from ...problems.problem import Problem
from ..scenery import Painter
from .controls import Control, algorithm_of, choice, coding_of, controls_for
from .legs import Leg
from .menu import MENU, TYPED, TYPED_SETTINGS, Entry, typed_entry

#: Of a typed problem, which may come from anyone's link.
MOST_TYPED_BITS = 2000
OWN, FORMULA = "own", "formula"
TYPED_CONTROLS = [
    choice("direction", "Goal", ["maximize", "minimize"]),
    *(
        Control(name, label, TYPED_SETTINGS[name])
        for name, label in (("formula", "Formula"), ("variables", "Variables"), ("subject_to", "Subject to"))
    ),
]


class Own(NamedTuple):
    """The user's problem, which heads the menu."""

    problem: Problem
    painter: Painter | None = None
    cities: ArrayLike | None = None

    @property
    def entry(self) -> Entry:
        return Entry(self.problem.name, lambda: self.problem)

    @property
    def code(self) -> str:
        problem = self.problem
        more = ", constraints" * bool(problem.constraints) + ", vectorized=True" * problem.vectorized
        more += ", noisy=True" * problem.noisy
        return f"sg.Problem({problem.name!r}, objective, space, {problem.direction!r}{more})  # Your own."


class Plan(NamedTuple):
    """Settings that have been read and checked."""

    entry: Entry
    code: str
    own: Own | None
    controls: list[Control]
    leg: Leg


def plan_of(given: Mapping[str, str], own: Own | None, start: int = 0) -> Plan:
    """What is left out is as usual for the problem, and what does not apply to it is ignored."""
    menu = {OWN: own.entry, **MENU} if own else MENU
    titles = {name: entry.title for name, entry in menu.items()} | {FORMULA: TYPED}
    controls = [Control("problem", "Problem", OWN if own else "michalewicz", titles)]
    name = controls[0].read(controls[0].text_in(given))
    controls += TYPED_CONTROLS if name == FORMULA else []
    typed = {each.name: each.read(each.text_in(given)) for each in controls}
    entry = typed_entry(typed) if name == FORMULA else menu[name]
    problem = entry.make(*entry.arguments)
    space = as_space(problem.space)
    if name == FORMULA:
        check_whole("The bits of a typed problem", space.length, 1, MOST_TYPED_BITS)
    controls += controls_for(space, bool(problem.constraints))
    settings = {each.name: each.text_in({**entry.settings, **given}) for each in controls}
    values = {each.name: each.read(settings[each.name]) for each in controls}
    gray = None if values.get("coding") == coding_of(space) else values["coding"] == "Gray"
    problem = problem if gray is None else problem.recoded(gray)
    leg = Leg(start, settings, problem, gray, algorithm_of(values, space), values["seed"])
    leg.evolution()  # Making one checks it.
    own = own if name == OWN else None
    return Plan(entry, own.code if own else entry.code, own, controls, leg)
