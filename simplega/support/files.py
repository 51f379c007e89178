"""Reading and writing users' files safely."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

FilePath = str | os.PathLike[str]
MAX_TEXT_BYTES = 500 * 10**6


def read_text(path: FilePath, limit: int = MAX_TEXT_BYTES) -> str:
    if os.path.getsize(path) > limit:
        raise ValueError(f"{path} is larger than the limit of {limit // 10**6:,} MB for this kind of file.")
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def writable(path: FilePath) -> Path:
    """Where an output will go, even if the user's function changes folder. A bad place is refused before the run."""
    if _is_stream(path):
        return Path(path).absolute()
    place = Path(os.path.realpath(path))
    if not place.parent.is_dir() or not os.access(place.parent, os.W_OK):
        raise ValueError(f"Cannot write {path}: {place.parent} is not a folder that can be written to.")
    if place.is_dir():
        raise ValueError(f"Cannot write {path}: it is a folder. Give a file's name.")
    if place.exists() and not os.access(place, os.W_OK):
        raise ValueError(f"Cannot write {path}: it is read-only. Choose another name.")
    return place


def _is_stream(path: FilePath) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


@contextmanager
def errors_naming(path: FilePath) -> Iterator[None]:
    """A full disk reports no file, and the user has to know which one failed."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error


@contextmanager
def written_atomically(path: FilePath) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole, so a crash or a full disk leaves the old one."""
    with errors_naming(path), open(path, "wb") if _is_stream(path) else _draft_of(os.path.realpath(path)) as file:
        yield file


@contextmanager
def _draft_of(place: str) -> Iterator[IO[bytes]]:
    draft = Path(f"{place}.{os.getpid()}.part")
    try:
        with open(draft, "wb") as file:
            if os.path.exists(place):
                shutil.copymode(place, draft)  # Before any data, so that a private file is never readable.
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, place)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: FilePath, text: str) -> None:
    with written_atomically(path) as file:
        file.write(text.encode())
