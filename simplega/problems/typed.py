"""Variables, objectives and constraints as they are typed."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..chromosomes.choice import Choice
from ..core.bits import Bits
from ..core.encoding import Integer
from ..core.reals import Real
from ..permutations.space import Permutation
from ..programs.parsing import tokens
from ..programs.program import Program
from ..running.calling.returns import EXACT_IN_FLOATS
from ..running.constraints import Constraint
from ..support.functions import Fingerprinted, KnownFunction, digest
from .problem import Problem

FORMS = (
    "x=0..31 (whole numbers), x=-1.0..2.0 (reals), x=-1..2:0.001 (reals to a precision), "
    "x=0..20:step=0.1, x=1e-9..1:log, x=a,b,c, x=bits:20 or x=order:8"
)


def number_or_text(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text.strip()


def variables_from(texts: Sequence[str], gray: bool = False) -> dict[str, Any]:
    variables = {}
    for text in texts:
        name, _, extent = (part.strip() for part in text.partition("="))
        if not name.isidentifier() or not extent:
            raise ValueError(f"Cannot read the variable {text!r}. Write {FORMS}.")
        if name in variables:
            raise ValueError(f"The variable {name} is given twice.")
        variables[name] = _variable(extent.replace("−", "-"), gray)
    return variables


def _variable(extent: str, gray: bool) -> Any:
    if ".." in extent:
        if "," in extent:
            raise ValueError(f"In the range {extent!r}, write decimals with a point, as in 0.5..1.5.")
        if match := re.fullmatch(r"(?i)(.+?)\.\.(?!\.)([^:]+)(?::\s*(?:(log)|step\s*=(.+)|(.+)))?", extent):
            low, high, step, precision = (_constant(part) for part in match.group(1, 2, 4, 5))
            if isinstance(low, int) and isinstance(high, int) and ":" not in extent:
                return Integer(low, high, gray)
            return Real(low, high, precision, gray=gray, log=bool(match[3]), step=step)
    elif extent.lower().startswith("bits:"):
        return Bits(number_or_text(extent[5:]))
    elif extent.lower().startswith("order:"):
        return Permutation(
            [*map(number_or_text, extent[6:].split(","))] if "," in extent else number_or_text(extent[6:])
        )
    elif "," in extent and extent[0] not in "[(":
        return Choice([number_or_text(option) for option in extent.strip("{}").split(",")], gray)
    raise ValueError(f"Cannot read the range {extent!r}. Write {FORMS}.")


def _constant(text: str | None) -> Any:
    """A number, or a formula of numbers such as 2*pi; None for a part that was left out."""
    value = text and number_or_text(text)
    return Program.parse(value, [])() if isinstance(value, str) else value


@dataclass(frozen=True)
class Formula(KnownFunction):
    """A program as a vectorised function of named variables."""

    program: Program

    @property
    def fingerprint(self) -> str:
        return digest(self.program.to_prefix())

    def __call__(self, /, *_: Any, **values: Any) -> Any:
        rows = len(next(iter(values.values())))
        return self.program(**{name: values[name] for name in self.program.variables}) + np.zeros(rows)

    @property
    def __name__(self) -> str:
        return str(self.program)


def _program(text: str, variables: Mapping[str, Any]) -> Program:
    program = Program.parse(text, list(variables))
    for name in program.variables:
        if isinstance(variables[name], Bits | Permutation) or any(
            isinstance(each, str) for each in getattr(variables[name], "options", ())
        ):
            raise ValueError(
                f"{name} is not a single number, so a formula cannot use it. "
                "Write a function, and give file.py:function."
            )
    _refuse_rounding(text, [variables[name] for name in program.variables])
    return program


def _refuse_rounding(text: str, variables: Sequence[Any]) -> None:
    """A formula is worked out in floats, which would take neighbouring whole numbers for the same."""
    if not variables or not all(isinstance(variable, Integer) for variable in variables):
        return
    ends = [end for variable in variables for end in (variable.low, variable.high) if abs(end) > EXACT_IN_FLOATS]
    typed = [int(token.text) for token in tokens(text) if token.kind == "number" and token.text.isdigit()]
    if rounded := [*ends, *(number for number in typed if number != float(number))]:
        raise ValueError(
            f"A formula holds whole numbers exactly only up to 2^53, and {rounded[0]} is beyond that. "
            "Write a function, and give file.py:function; or make the variables real."
        )


def constraints_from(text: str, variables: Mapping[str, Any], vectorized: bool) -> list[Constraint]:
    """From "x + y <= 10", or a chain such as "1 <= x <= y"."""
    pieces = re.split(r"(<=|>=|==|!=|=<|=>|<|>|=)", text.replace("≤", "<=").replace("≥", ">="))
    if len(pieces) < 3 or "!=" in pieces:
        raise ValueError(f'The constraint {text!r} needs <=, >= or =, as in "x + y <= 10".')
    constraints = []
    for left, relation, right in zip(pieces[::2], pieces[1::2], pieces[2::2]):
        name = f"{left}{relation}{right}".strip()
        sides = [_program(side, variables) for side in (left, right)]
        _refuse_rounding(name, [variables[used] for each in sides for used in each.variables])
        side = "upper" if "<" in relation else "lower" if ">" in relation else "equals"
        quantity, limit = (
            (_program(f"({left}) - ({right})", variables), 0.0) if sides[1].variables else (sides[0], sides[1]())
        )
        if relation in "<>":  # The limit itself is not allowed.
            limit = math.nextafter(limit, -math.inf if relation == "<" else math.inf)
        function = Formula(quantity) if vectorized else _one_at_a_time(quantity)
        limits: dict[str, Any] = {side: limit}
        constraints.append(Constraint(function, name=name, **limits))
    return constraints


def _one_at_a_time(program: Program) -> Callable[..., float]:
    return Fingerprinted(
        lambda **values: program(**{name: values[name] for name in program.variables}), program.to_prefix()
    )


def _typed_objective(text: str, variables: Mapping[str, Any]) -> Formula:
    expression = re.sub(r"^\s*\w+\s*\([\w\s,]*\)\s*=(?!=)", "", text)  # "f(x) = ..." is welcome.
    if re.search(r"(?<![<>=])=(?!=)", expression):
        raise ValueError(
            'An objective is an expression, such as "x^2", with no = in it. For a constraint, use --subject-to.'
        )
    return Formula(_program(expression, variables))


def formula(
    objective: str, variables: Sequence[str], direction: str = "maximize", subject_to: Sequence[str] = ()
) -> Problem:
    """A problem as it is typed on the command line. Each text is parsed, and never run as code.

    >>> formula("x*y", ["x=0..9", "y=0..9"], subject_to=["2*x + y <= 12"]).solve(seed=1).x
    {'x': 3, 'y': 6}
    """
    texts = [[each] if isinstance(each, str) else each for each in (variables, subject_to)]
    return formula_in(variables_from(texts[0]), objective, direction, texts[1])


def formula_in(variables: dict[str, Any], objective: str, direction: str, relations: Sequence[str]) -> Problem:
    constraints = [each for text in relations for each in constraints_from(text, variables, vectorized=True)]
    return Problem(
        objective, _typed_objective(objective, variables), variables, direction, constraints, vectorized=True
    )
