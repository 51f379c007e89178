"""Packages that only some features need."""

import importlib
from types import ModuleType


def optional_module(name: str) -> ModuleType:
    """Import a package of the `full` extra, or say how to get it."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        message = f'This needs {name.partition(".")[0]}. In the simplega checkout, run: pip install ".[full]"'
        raise ModuleNotFoundError(message, name=error.name) from error
