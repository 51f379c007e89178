"""The many ways in which people write an operator. The lab's checks and `GA` both call it through these.

A function's signature leaves a few styles open, and what it does when it is called decides between them.
"""

from __future__ import annotations

import inspect
import itertools
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from inspect import Parameter
from typing import Any

import numpy as np

from ...support.names import name_of

#: What an argument is taken for, by its name. The first that fits counts.
NAMES = {
    "rng": r"rng|generator|random_state|rand",
    "run": r"run",
    "rate": r"(.*_)?(rate|prob|probability|chance)(_.*)?|p|p_?[mc]|p_.*|.*pb",
    "fitness": r".*(fit|score).*",
    "n": r"n|count|how_many|n_.*|num.*|pop(ulation)?_?size",
    "size": r"k|t|.*size",
    "population": r"pop|population|individuals|chromosomes|genomes|strings|members|candidates",
}
#: The forms in which a chromosome is handed over, and the annotations that ask for each.
FORMS = {
    "lists": r"[lL]ist(\[(?!str\]).*)?",
    "strings": r"str",
    "lists of characters": r"[lL]ist(\[str\])?",
    "arrays": r"(ndarray|NDArray).*",
}
NUMERIC_FORMS = ("lists", "arrays")
#: What right code raises when it is given the wrong form. Any other error is the function's own.
FORM_ERRORS = (TypeError, ValueError, AttributeError, LookupError, AssertionError)

#: What the calls in a style have shown, from worst to best. If no style is right, the one that got furthest is used,
#: since its fault is likeliest to be the real one.
Merit = IntEnum("Merit", "RAISES INVALID ONE_WAY OTHER_TYPE LOSES_BITS UNTOLD RIGHT")


@dataclass
class Style:
    """One way to call a function: the meaning of each argument, the form of a chromosome, and what comes back."""

    function: Callable[..., Any]
    positional: tuple[str, ...]
    keywords: dict[str, str]
    form: str = "arrays"
    returns: str = "children"
    merit: Merit = Merit.UNTOLD

    def __str__(self) -> str:
        arguments = ", ".join([*self.positional, *self.keywords])
        return f"{name_of(self.function)}({arguments}) is given {self.form}, and returns {self.returns}"

    def takes(self, meaning: str) -> bool:
        return meaning in self.positional or meaning in self.keywords.values()

    def call(self, given: dict[str, Any]) -> Any:
        """A keyword whose meaning is not given keeps its default."""
        keywords = {name: given[meaning] for name, meaning in self.keywords.items() if meaning in given}
        return self.function(*[given[meaning] for meaning in self.positional], **keywords)

    def copy_of(self, genome: Any) -> Any:
        """In this style's form. A program cannot be edited, and goes as it is."""
        if not isinstance(genome, np.ndarray):
            return genome
        if self.form in NUMERIC_FORMS:
            return genome.tolist() if self.form == "lists" else genome.copy()
        text = "".join(map(str, genome.tolist()))
        return text if self.form == "strings" else list(text)

    def announce(self) -> None:
        logging.getLogger("simplega").info(self)


def meaning_of(parameter: Parameter) -> str | None:
    return next((meaning for meaning, names in NAMES.items() if re.fullmatch(names, parameter.name.lower())), None)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty


def parameters_of(function: Callable[..., Any], usual: Sequence[str], unwrap: bool = False) -> list[Parameter]:
    """The `usual` ones, if it takes `*arguments` or does not tell."""
    try:
        parameters = inspect.signature(function, follow_wrapped=unwrap).parameters.values()
        if all(each.kind is not each.VAR_POSITIONAL for each in parameters):
            return [each for each in parameters if each.kind is not each.VAR_KEYWORD]
    except ValueError:
        pass
    return [Parameter(name, Parameter.POSITIONAL_ONLY) for name in usual]


def styles_of(
    function: Callable[..., Any],
    usual: Sequence[str],
    options: Callable[[int, Parameter], Sequence[str | None]],
    forms: Sequence[str],
) -> Iterator[Style]:
    """Each way to give the parameters one of their `options`, no two the same. None leaves one its default."""
    for unwrap in (False, True) if hasattr(function, "__wrapped__") else (False,):
        parameters = parameters_of(function, usual, unwrap)
        for meanings in itertools.product(*itertools.starmap(options, enumerate(parameters))):
            pairs = [(parameter, meaning) for parameter, meaning in zip(parameters, meanings) if meaning]
            if pairs and len({meaning for _, meaning in pairs}) == len(pairs):
                places = [meaning for each, meaning in pairs if is_required(each) and each.kind < each.KEYWORD_ONLY]
                keywords = {each.name: meaning for each, meaning in pairs if meaning not in places}
                for form in _likely_forms(parameters[0], meanings, forms):
                    yield Style(function, tuple(places), keywords, form)


def _likely_forms(first: Parameter, meanings: Sequence[str | None], forms: Sequence[str]) -> Sequence[str]:
    """Those that its annotation asks for, or else all. Whoever takes NumPy's generator is likely to want arrays."""
    annotation = re.sub(r"\w+\.|'", "", inspect.formatannotation(first.annotation))
    forms = [form for form in forms if re.fullmatch(FORMS[form], annotation)] or forms
    return sorted(forms, key=lambda form: form != "arrays") if {"rng", "run"} & {*meanings} else forms
