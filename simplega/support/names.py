"""What to call a user's function or object, in a message or a file."""

import re


def name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def stable_repr(thing: object) -> str:
    """`repr` without memory addresses, which differ from process to process."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(thing))
