"""The `simplega` command."""

from __future__ import annotations

import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from .arguments import parse

#: What the library raises for bad input. Anything else from the library itself is a bug, and shows its traceback.
MISTAKES = (ValueError, TypeError, OSError, ModuleNotFoundError, MemoryError)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console may lack the letters of a column's name.
            stream.reconfigure(errors="backslashreplace")
    options = parse(sys.argv[1:] if arguments is None else arguments)
    module, function = options.handler.split(".")
    try:
        getattr(import_module(f"{__name__}.{module}"), function)(options)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt as interruption:
        _report("interrupted", interruption)
        return 130
    except SystemExit as termination:
        _report("stopped", termination)
        raise
    except Exception as error:
        place = _place_in_users_file(error, getattr(options, "formula", ""))
        if not place and not isinstance(error, MISTAKES):
            raise
        about_file = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}."
        _report(f"error: {place}{about_file or error}", error)
        return 2
    return 0


def _place_in_users_file(error: Exception, objective: str) -> str:
    path = objective.rpartition(":")[0]
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    if lines:
        return f"{path}, line {lines[-1]}: {type(error).__name__}: "
    return f"{path}: {type(error).__name__}: " if path and path in str(error.__cause__ or "") else ""


def _report(message: str, error: BaseException) -> None:
    print(f"simplega: {message}", file=sys.stderr)
    best = getattr(error, "partial_result", None)
    if best and best.x is not None:
        print(f"\nThe best so far:\n{best!r}", file=sys.stderr)
