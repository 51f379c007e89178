"""Calling a user's crossover or mutation, and finding its style from what it does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from inspect import Parameter
from typing import Any

import numpy as np

from ...core.bits import BitSpace
from ...core.kernels import Array
from ...core.space import Space
from ...support.names import name_of
from ..genes.values import editable
from .styles import FORM_ERRORS, FORMS, NUMERIC_FORMS, Merit, Style, is_required, meaning_of, styles_of

PARENTS = {1: ("chromosome",), 2: ("mother", "father")}
#: The calls of one trial.
FEW_CALLS = 3
#: After so many calls that change nothing, the next style has its turn.
IDLE_CALLS = 20
#: So many calls show what even a rate of 0.001 does to eight bits.
MOST_CALLS = 2000
#: Chance misses this many expected flips less than once in a million tries.
MISSED_FLIPS = 15


def operator_styles(function: Callable[..., Any], parents: int, space: Space | None = None) -> list[Style]:
    """The likeliest first. Only bits can be text."""

    def options(place: int, parameter: Parameter) -> Sequence[str | None]:
        meaning = meaning_of(parameter)
        if place < parents:
            return [] if place and meaning in ("rng", "run", "rate") else [PARENTS[parents][place]]
        if meaning in ("rng", "run"):
            return [meaning]
        if is_required(parameter):
            return ["rate"] if meaning == "rate" else ["rng", "rate"]
        return ["own rate"] if meaning == "rate" else ["rng", None] if parameter.default is None else [None]

    styles = styles_of(
        function, (*PARENTS[parents], "rng"), options, [*FORMS] if isinstance(space, BitSpace) else NUMERIC_FORMS
    )
    return [style for style in styles if style.takes(PARENTS[parents][-1])]


def children_of(style: Style, parents: Sequence[Any], given: dict[str, Any], twice: bool = True) -> list[Any]:
    """The `parents` are as `Space.editable` made them. A crossover with one child is called `twice`."""
    copies = [style.copy_of(parent) for parent in parents]
    returned = style.call(given | dict(zip(PARENTS[len(parents)], copies)))
    if returned is None and (style.merit is Merit.UNTOLD or style.returns == "nothing"):
        style.returns, returned = "nothing", copies
    children = [_joined(child) for child in (returned if _is_family(returned) else [returned])]
    if twice and len(children) < len(parents):
        children += children_of(style, parents[::-1], given, twice=False)
    return children


def _is_family(returned: Any) -> bool:
    """Whether it is one or two chromosomes, and not the symbols of one."""

    def is_symbol(item: Any) -> bool:
        return isinstance(item, int | float | np.generic) or (isinstance(item, str) and len(item) == 1)

    return isinstance(returned, tuple | list | np.ndarray) and len(returned) in (1, 2) and not is_symbol(returned[0])


def _joined(child: Any) -> Any:
    """Characters become a string. Mixed with numbers they stay invalid, as they are the mark of a wrong form."""
    is_characters = isinstance(child, list | tuple) and all(isinstance(symbol, str) for symbol in child)
    return "".join(child) if is_characters else child


class Trial:
    """The styles that a function may have on bits or orders, and what their calls have shown.

    A style is right once it makes a valid change, and returns the type that it was given. Code for strings that is
    given numbers gives itself away at its first change, by raising or by writing a character among them.
    """

    def __init__(self, styles: list[Style], parents: int, space: Space) -> None:
        self.styles, self.parents, self.space = styles, parents, space
        self.style = styles[0]
        self.rng = np.random.default_rng(0)
        self.flips_bits = parents == 1 and isinstance(space, BitSpace) and len({each.form for each in styles}) > 1
        #: By form: the calls, and how often a bit went from 0 to 0, 0 to 1, 1 to 0 and 1 to 1.
        self.calls = dict.fromkeys(FORMS, 0)
        #: By form, the calls that made a valid change.
        self.changes = dict.fromkeys(FORMS, 0)
        self.turns = {form: np.zeros(4) for form in FORMS}

    def _best(self) -> Style:
        """The best so far. Code that looks for "0" among numbers may never do anything, so idle styles take turns."""

        pace = max(self.changes[form] / (self.calls[form] or 1) for form in FORMS)

        def rank(style: Style) -> tuple[Merit, bool, int]:
            calls = self.calls[style.form]
            # One that does nothing, where another form has done much, is not waiting for its chance.
            is_dead = style.merit is Merit.UNTOLD and not self.changes[style.form] and calls * pace > MISSED_FLIPS
            if style.takes("rng") and style.form == "lists":  # Code for arrays may run on lists, and do wrong.
                calls = max(calls, self.calls["arrays"])
            return Merit.INVALID if is_dead else style.merit, style.takes("rng"), -(calls // IDLE_CALLS)

        return max(self.styles, key=rank)

    def try_each(self) -> None:
        for style in self.styles:
            if self.style.merit is not Merit.RIGHT:
                self._try(style)

    def insist(self) -> None:
        """Go on until the function changes something."""
        while (style := self.style).merit is Merit.UNTOLD and self.calls[style.form] < MOST_CALLS:
            self._try(style)
        if style.merit is Merit.UNTOLD and style.returns == "nothing":
            raise ValueError(f"{name_of(style.function)} must return valid chromosomes. Is a return missing?")

    def _try(self, style: Style) -> None:
        for _ in range(FEW_CALLS):
            if style.merit >= Merit.UNTOLD:
                family = self.space.random(self.parents, self.rng)
                self.attempt(style, family, {"rng": self.rng, "rate": 0.5, "own rate": 0.5})

    def attempt(self, style: Style, family: Array, given: dict[str, Any]) -> list[Any]:
        """One call. A fault counts against the style, and its draws from `rng` are taken back."""
        self.calls[style.form] += 1
        generator = given["rng"].bit_generator
        before, returned = generator.state, self._call(style, family, given)
        merit = Merit.INVALID if returned else Merit.RAISES
        if returned:
            with suppress(Exception):  # What is returned may be anything at all.
                merit = self._merit(style, family, returned)
        self.changes[style.form] += merit is Merit.RIGHT
        if merit is Merit.RIGHT and style.form == "arrays" and self.flips_bits:
            after, generator.state = generator.state, before
            merit = self._merit_of_arrays(style, family, given)
            generator.state = after
        if merit < Merit.UNTOLD:
            generator.state = before
        if merit is not Merit.UNTOLD:
            style.merit = merit
        self.style = self._best()
        return returned

    def _call(self, style: Style, family: Array, given: dict[str, Any]) -> list[Any]:
        """No children, if the form is to blame for an error. One that does not come again is the function's own."""
        generator = given["rng"].bit_generator
        before = generator.state
        call = partial(children_of, style, editable(family, self.space), given)
        try:
            return call()
        except FORM_ERRORS:
            generator.state = before
            try:
                for _ in range(MOST_CALLS):  # Draws from `random` cannot be taken back, so chance needs its time.
                    call()
            except FORM_ERRORS:
                return []
            raise

    def _merit(self, style: Style, family: Array, returned: list[Any]) -> Merit:
        children = self.space.from_editable(returned).reshape(family.shape)
        if style.form == "lists" and isinstance(returned[0], np.ndarray):
            return Merit.INVALID
        if isinstance(returned[0], str) == (style.form in NUMERIC_FORMS):
            return Merit.OTHER_TYPE
        if self.is_one_way(style, family, children):
            return Merit.ONE_WAY
        # Swapping slices copies those of lists, but not those of arrays.
        if self.parents == 2 and isinstance(self.space, BitSpace) and (family.sum(0) != children.sum(0)).any():
            return Merit.LOSES_BITS
        return Merit.RIGHT if (children != family).any() else Merit.UNTOLD

    def _merit_of_arrays(self, style: Style, family: Array, given: dict[str, Any]) -> Merit:
        """An array turns a "0" that is written into it into a number, and so hides code for characters.

        Flips both ways rule that out. So does a call with the same draws on a list, if the draws are ours.
        """
        _, ups, downs, _ = self.turns["arrays"]
        if ups and downs:
            return Merit.RIGHT
        if not style.takes("rng"):
            return Merit.UNTOLD
        children = self._call(replace(style, form="lists"), family, given)
        return Merit.INVALID if any(isinstance(symbol, str) for child in children for symbol in child) else Merit.RIGHT

    def is_one_way(self, style: Style, parents: Array, children: Array) -> bool:
        """Whether a mutation has so far flipped bits in one direction only, as `not "0"` and `0 == "0"` make it."""
        if not self.flips_bits:
            return False
        self.turns[style.form] += np.bincount((2 * parents + children).ravel(), minlength=4)
        zeros, ups, downs, ones = self.turns[style.form]
        missed_flips = (ups + downs) * min(zeros + ups, downs + ones) / max(zeros + ups, downs + ones)
        return not (ups and downs) and not style.takes("rng") and bool(missed_flips > MISSED_FLIPS)
