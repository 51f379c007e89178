"""The problems on the lab's menu."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ... import problems
from ...problems.problem import Problem

#: The cities lie on no circle, so the shortest tour has to be looked for.
CITIES = [
    (5, 60), (18, 92), (47, 78), (78, 95), (120, 84), (98, 58),
    (128, 24), (90, 6), (66, 40), (44, 12), (34, 48), (10, 18),
]  # fmt: skip


class Entry(NamedTuple):
    title: str
    #: A function of `simplega.problems`, and its arguments: all that Python code needs to make the problem again.
    make: Callable[..., Problem]
    arguments: tuple[Any, ...] = ()
    #: The settings that suit it, where those are not the usual ones.
    settings: Mapping[str, str] = {}
    #: What is maximised or minimised, if that is not the title.
    heading: str = ""

    @property
    def code(self) -> str:
        return f"sg.problems.{self.make.__name__}({', '.join(map(repr, self.arguments))})"


MENU = {
    "square": Entry("x\u00b2", problems.x_squared, settings={"population": "6", "mutation_rate": "0.02"}),
    "michalewicz": Entry("x sin(10\u03c0x) + 1", problems.michalewicz_1d),
    "landscape": Entry(
        "Himmelblau's valleys",
        problems.formula,
        ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", ["x=-5..5:0.01", "y=-5..5:0.01"], "minimize"),
        {"selection": "tournament-2"},
        "(x\u00b2 + y \u2212 11)\u00b2 + (x + y\u00b2 \u2212 7)\u00b2",
    ),
    "constrained": Entry(
        "x y, with 2x + y \u2264 12",
        problems.formula,
        ("x*y", ["x=0..10:0.01", "y=0..10:0.01"], "maximize", ["2*x + y <= 12"]),
        {"selection": "tournament-2", "penalty": "linear"},
    ),
    "onemax": Entry("OneMax", problems.onemax, (40,), {"selection": "tournament-2"}, "the number of ones"),
    "knapsack": Entry(
        "A knapsack",
        problems.random_knapsack,
        (30,),
        {"selection": "tournament-2", "penalty": "linear", "weight": "2"},
        "the profit in a knapsack",
    ),
    "tour": Entry(
        "A tour of 12 cities",
        problems.salesman,
        (CITIES,),
        {"selection": "tournament-3", "elitism": "1"},
        "the length of a tour",
    ),
    "program": Entry(
        "GP: x\u2074 + x\u00b3 + x\u00b2 + x",
        problems.quartic,
        (),
        {"population": "60", "selection": "tournament-3"},
        "a program's error on x\u2074 + x\u00b3 + x\u00b2 + x",
    ),
}
TYPED = "A typed formula"
TYPED_SETTINGS = {"direction": "maximize", "formula": "x*sin(x)", "variables": "x=0..20:0.001", "subject_to": ""}


def typed_entry(settings: Mapping[str, str]) -> Entry:
    """Semicolons part the variables and the constraints. Before a variable's name, a space or a comma will do."""
    variables = re.split(r"[;,\s]+(?=(?!step\b)\w+\s*=)", settings["variables"].strip("; "))
    relations = [each.strip() for each in settings["subject_to"].split(";") if each.strip()]
    return Entry(
        TYPED,
        problems.formula,
        (settings["formula"], variables, settings["direction"], relations),
        heading=settings["formula"],
    )
