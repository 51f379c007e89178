"""A formula saved as versioned JSON. Opening one parses its text; nothing in it is run."""

from __future__ import annotations

import json
import os
from typing import Any

from ..support.files import read_text, write_text
from .actions import DEEPEST, ActingProgram, action
from .program import Program, checked_names

FORMAT, VERSION, MAX_BYTES = "simplega model", 1, 5 * 10**6


def save_model(program: Program, path: str | os.PathLike[str], target: str = "y") -> None:
    if not isinstance(program, Program):
        raise TypeError("save_model takes a program, such as result.x.")
    document = {"format": FORMAT, "version": VERSION, "target": target, "names": program.names, "formula": str(program)}
    if isinstance(program, ActingProgram):
        document["actions"] = {function.name: function.arity for function in program.functions}
    _program_in(document)  # A user's own primitive could not be read back; better to learn so now.
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def _program_in(document: dict[str, Any]) -> Program:
    actions = tuple(action(*each) for each in dict(document.get("actions", {})).items())
    program = Program.parse(document["formula"], checked_names(document["names"]), actions)
    if actions and (program.depth > DEEPEST or not set(program.nodes) <= {*actions, *program.names}):
        raise ValueError("its program is not a tree of its actions")
    return ActingProgram(program.nodes, program.names, actions) if actions else program


def load_model(path: str | os.PathLike[str]) -> tuple[Program, str]:
    """The formula, and the name of what it predicts."""
    text = read_text(path, MAX_BYTES)
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r:.40}")
        if document["version"] <= VERSION:
            return _program_in(document), str(document["target"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a simplega model ({error}). Save the model again.") from None
    raise ValueError(
        f"{path} has format version {document['version']}, and this simplega reads up to {VERSION}. Upgrade simplega."
    )
