"""A formula saved as versioned JSON. Opening one parses its text; nothing in it is run."""

from __future__ import annotations

import json
import os

from ..programs.program import Program
from ..support.files import read_text, write_text
from .program import checked_names

FORMAT, VERSION, MAX_BYTES = "simplega model", 1, 5 * 10**6


def save_model(program: Program, path: str | os.PathLike[str], target: str = "y") -> None:
    if not isinstance(program, Program):
        raise TypeError("save_model takes a program, such as result.x.")
    Program.parse(str(program), program.names)  # A user's own primitive could not be read back; better to learn so now.
    document = {"format": FORMAT, "version": VERSION, "target": target, "names": program.names, "formula": str(program)}
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def load_model(path: str | os.PathLike[str]) -> tuple[Program, str]:
    """The formula, and the name of what it predicts."""
    text = read_text(path, MAX_BYTES)
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r:.40}")
        if document["version"] <= VERSION:
            return Program.parse(document["formula"], checked_names(document["names"])), str(document["target"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a simplega model ({error}). Save the model again.") from None
    raise ValueError(
        f"{path} has format version {document['version']}, and this simplega reads up to {VERSION}. Upgrade simplega."
    )
