"""The problem of a command: a typed formula, or a function in the user's file."""

from __future__ import annotations

import inspect
import runpy
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..core.checks import check_name
from ..core.encoding import Integer
from ..permutations.space import Permutation
from ..problems.problem import Problem
from ..problems.typed import constraints_from, formula_in


def whole_number_note(variables: Mapping[str, Any]) -> str:
    """Someone who typed 0..10 may have meant reals."""
    if not (whole := [name for name, variable in variables.items() if isinstance(variable, Integer)]):
        return ""
    first = variables[whole[0]]
    return f"{', '.join(whole)}: whole numbers. For reals, write {whole[0]}={first.low}.0..{first.high}.0"


def _users_function(path: str, name: str, variables: Mapping[str, Any]) -> Callable[..., Any]:
    """Running this file is what the user asked for.

    The function takes the variables by name, or as its one argument.
    """
    sys.path.insert(0, str(Path(path).resolve().parent))
    try:
        defined = runpy.run_path(path)
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno}: {error.msg}.") from None
    check_name(f"function of {path}", name, [key for key, value in defined.items() if callable(value)])
    function = defined[name]
    signature = inspect.signature(function)
    try:
        signature.bind(**variables)
        return function
    except TypeError:
        if sum(each.default is each.empty for each in signature.parameters.values()) != 1:
            raise ValueError(
                f"{name}{signature} must take the variables {', '.join(variables)} by name, or as one array."
            ) from None

    # As in Python, a list that holds an order stays a list of its parts.
    joined = list if any(isinstance(variable, Permutation) for variable in variables.values()) else np.hstack

    def positional(**values: Any) -> Any:
        return function(*values.values()) if len(values) == 1 else function(joined([*values.values()]))

    positional.__name__ = positional.__qualname__ = name
    return positional


def _by_name(function: Callable[..., Any], name: str, value: Any) -> Any:
    return function(**{name: value})


def typed_problem(
    objective: str, direction: str, variables: dict[str, Any], relations: Sequence[str], folder: Path | None = None
) -> Problem:
    """`objective` is a formula, or file.py:function; the file is looked for in `folder`."""
    objective = objective.strip()
    if objective.endswith(".py"):
        raise ValueError(f"Say which function of the file to use, as in {objective}:my_function.")
    path, _, name = objective.rpartition(":")
    if not path.endswith(".py"):
        return formula_in(variables, objective, direction, relations)
    constraints = [each for text in relations for each in constraints_from(text, variables, vectorized=False)]
    function = _users_function(str(folder / path) if folder else path, name, variables)
    first, *others = variables.values()
    if isinstance(first, Permutation) and not others and not constraints:  # Alone, it has the operators for orders.
        return Problem(objective, partial(_by_name, function, *variables), first, direction)
    return Problem(objective, function, variables, direction, constraints)
