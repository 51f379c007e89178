"""Reading and writing users' files safely."""

from __future__ import annotations

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

FilePath = str | os.PathLike[str]
MAX_TEXT_BYTES = 500 * 10**6
#: Seconds between tries at a file that is refused.
PAUSES = (0.01, 0.1, 0.5)
Outcome = TypeVar("Outcome")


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
        with patiently(lambda: open(draft, "wb")) as file:
            with suppress(OSError):  # There may be no file yet, and some drives have no modes.
                shutil.copymode(place, draft)  # Before any data, so that a private file is never readable.
            yield file
            file.flush()
            _sync(file)
        patiently(lambda: os.replace(draft, place))
    finally:
        with suppress(OSError):
            draft.unlink()


def _sync(file: IO[bytes]) -> None:
    try:
        os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS):  # Those only say that the drive cannot.
            raise


def patiently(step: Callable[[], Outcome]) -> Outcome:
    """A virus scanner or a sync client holds a file for a moment, and meanwhile the system refuses it."""
    for pause in PAUSES:
        with suppress(OSError):
            return step()
        time.sleep(pause)
    return step()


def write_text(path: FilePath, text: str) -> None:
    with written_atomically(path) as file:
        file.write(text.encode())
