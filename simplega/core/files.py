"""Reading and writing users' files safely."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

MAX_TEXT_BYTES = 500 * 10**6


def read_text(path: str | os.PathLike[str], limit: int = MAX_TEXT_BYTES) -> str:
    if os.path.getsize(path) > limit:
        raise ValueError(f"{path} is larger than the limit of {limit // 10**6:,} MB for this kind of file.")
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def check_writable(path: str | os.PathLike[str]) -> None:
    """Find out before a run, not after it, that its output has nowhere to go."""
    folder = Path(path).parent
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise ValueError(f"Cannot write {path}: {folder} is not a folder that can be written to.")
    if Path(path).is_dir():
        raise ValueError(f"Cannot write {path}: it is a folder. Give a file's name.")


@contextmanager
def written_atomically(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole, so a crash leaves the old one."""
    draft = Path(f"{path}.{os.getpid()}.part")
    try:
        with open(draft, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
