"""Programs that act, as Koza's ant does. Their names mean nothing until they are run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NoReturn

from ..core.checks import check_name
from .nodes import Subtree
from .primitives import Primitive
from .program import Program

#: Each level of a running program is a few of Python's calls, the user's among them, and Python allows a thousand.
DEEPEST = 100


def refuse_as_formula(*_: Any, **__: Any) -> NoReturn:
    raise TypeError(
        "A program of actions is no formula, and has no value to work out. "
        "Give a function for each of its names, as in program.run(move=ant.move, ...)."
    )


@dataclass(frozen=True, repr=False)
class Action(Primitive):
    """A name with branches. It holds no code, so one that is read from a file is equal to the one that was saved."""


def action(name: str, branches: int) -> Action:
    return Action(name, refuse_as_formula, branches)


@dataclass(frozen=True, repr=False)
class ActingProgram(Program):
    """Its `names` are the actions with no branches."""

    #: Those of its space, whether it uses them or not.
    functions: tuple[Primitive, ...] = ()

    __call__ = predict = to_python = to_sympy = refuse_as_formula

    @cached_property
    def _ready(self) -> tuple[set[str], Subtree]:
        """An ant runs the same program hundreds of times."""
        return {*self.names, *(function.name for function in self.functions)}, self.root

    def run(self, /, **actions: Callable[..., Any]) -> Any:
        names, root = self._ready
        if actions.keys() != names or not all(map(callable, actions.values())):
            _refuse(actions, sorted(names))
        return _act(actions, root)


def _act(actions: Mapping[Any, Callable[..., Any]], node: Subtree) -> Any:
    return actions[node.label](*[partial(_act, actions, branch) for branch in node.branches])


def _refuse(actions: Mapping[str, Any], names: list[str]) -> NoReturn:
    for name, function in actions.items():
        check_name("action", name, names, TypeError)
        if not callable(function):
            raise TypeError(f"{name} must be a function, not {function!r:.40}. Give it without calling it.")
    missing = ", ".join(name for name in names if name not in actions)
    raise TypeError(f"run needs a function for each action, and has none for: {missing}.")
