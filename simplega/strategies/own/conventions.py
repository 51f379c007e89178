"""The many ways in which people write an operator. The lab's checks and `GA` both call it through these."""

from __future__ import annotations

import inspect
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from inspect import Parameter
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from ...core.kernels import Array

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
#: How a chromosome is handed over, given an array of its own.
FORMS: dict[str, Callable[[Array], Any]] = {
    "arrays": lambda genome: genome,
    "lists": lambda genome: genome.tolist(),
    "strings": lambda genome: "".join(map(str, genome.tolist())),
    "lists of characters": lambda genome: list(map(str, genome.tolist())),
}


class Convention(NamedTuple):
    """One way to call a function: the meaning of each argument, the form of a chromosome, and what comes back."""

    function: Callable[..., Any]
    positional: tuple[str, ...]
    keywords: dict[str, str]
    form: str = "arrays"
    returns: str = ""

    def takes(self, meaning: str) -> bool:
        return meaning in self.positional or meaning in self.keywords.values()

    def call(self, given: dict[str, Any]) -> Any:
        """A keyword whose meaning is not given keeps its default."""
        keywords = {name: given[meaning] for name, meaning in self.keywords.items() if meaning in given}
        return self.function(*[given[meaning] for meaning in self.positional], **keywords)


def meaning_of(parameter: Parameter) -> str | None:
    return next((meaning for meaning, names in NAMES.items() if re.fullmatch(names, parameter.name.lower())), None)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty


def parameter_lists(function: Callable[..., Any], usual: Sequence[str]) -> Iterator[list[Parameter]]:
    """Its parameters. If it takes `*arguments` or does not tell: the `usual` ones, and those of what it wraps."""
    for follow_wrapped in (False, True)[: 1 + hasattr(function, "__wrapped__")]:
        try:
            parameters = list(inspect.signature(function, follow_wrapped=follow_wrapped).parameters.values())
        except ValueError:
            parameters = [Parameter("arguments", Parameter.VAR_POSITIONAL)]
        if any(each.kind is each.VAR_POSITIONAL for each in parameters):
            parameters = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in usual]
        yield [each for each in parameters if each.kind is not each.VAR_KEYWORD]


def readings(
    function: Callable[..., Any], parameters: Sequence[Parameter], options: Sequence[Sequence[str | None]]
) -> Iterator[Convention]:
    """Each way to give the parameters one of their `options`, no two the same. None leaves one its default."""
    for meanings in itertools.islice(itertools.product(*options), 100):
        pairs = [(parameter, meaning) for parameter, meaning in zip(parameters, meanings) if meaning]
        if len({meaning for _, meaning in pairs}) == len(pairs):
            in_place = [meaning for each, meaning in pairs if is_required(each) and each.kind is not each.KEYWORD_ONLY]
            keywords = {each.name: meaning for each, meaning in pairs if meaning not in in_place}
            yield Convention(function, tuple(in_place), keywords)


def likely_forms(convention: Convention) -> list[str]:
    """The likeliest first. Order matters, since code for strings can run on numbers and be wrong."""
    words = set(_words_in(convention.function))
    if words & {"0", "1"}:
        return ["strings", "lists of characters", "arrays", "lists"]
    uses_numpy = convention.takes("rng") or convention.takes("run") or "numpy" in words
    return [*(["arrays", "lists"] if uses_numpy else ["lists", "arrays"]), "strings", "lists of characters"]


def _words_in(function: Any, helpers: bool = True) -> Iterator[str]:
    """The texts in its code and that of its helpers, and "numpy" if it uses that."""
    function = getattr(function, "func", function)
    waiting = [function.__code__] if hasattr(function, "__code__") else []
    while waiting:
        code = waiting.pop()
        waiting += [each for each in code.co_consts if isinstance(each, CodeType)]
        yield from (each for each in code.co_consts if isinstance(each, str))
        for known in map(function.__globals__.get, code.co_names):
            if known is np:
                yield "numpy"
            elif helpers and isinstance(known, FunctionType) and known.__globals__ is function.__globals__:
                yield from _words_in(known, helpers=False)


def best_of(conventions: Sequence[Convention], merit: Callable[[Convention], float]) -> Convention:
    """The first with a merit of 1; or else the one that got furthest, whose fault is likeliest to be the real one."""
    merits = []
    for convention in conventions:
        merits.append(merit(convention))
        if merits[-1] == 1:
            break
    return conventions[int(np.argmax(merits))]
