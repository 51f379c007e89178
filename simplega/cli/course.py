"""`simplega course`."""

from __future__ import annotations

import json
import re
import zipfile
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from ..lab.course.notebooks import LABS, copy_of, read_copy
from ..support.files import writable, write_text, written_atomically
from .output import tell

#: pip refuses a wheel that has been renamed.
WHEEL_NAME = r"simplega(-[\w.+!]+){4,5}\.whl"
NO_SOURCE = (
    "Students who lack simplega will be told to ask you for it. To have the first cell install it, run this again "
    "with --install-from and a wheel or git URL."
)


def write_course(given: Namespace) -> None:
    folder = Path(given.folder)
    source = _checked(given.install_from.strip()) if given.install_from else ""
    found = {lab: read_copy(folder / lab.name) for lab in LABS if (folder / lab.name).exists()}
    if any(solutions == (not given.solutions) for solutions, _ in found.values()):
        held = "students' copy" if given.solutions else "solutions"
        raise ValueError(f"{folder} holds the {held}. Give another folder, so that the two are not mixed.")
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Give a folder for the notebooks.")
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(source, Path):
        wheel, source = source.read_bytes(), source.name
        with written_atomically(writable(folder / source)) as file:
            file.write(wheel)
        print(folder / source)
    changed = [lab.name for lab, (_, is_untouched) in found.items() if not is_untouched]
    for lab in LABS:
        if lab.name not in changed:
            notebook = copy_of(lab, source, given.solutions)
            write_text(writable(folder / lab.name), json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")
            print(folder / lab.name)
    if changed:
        raise ValueError(
            f"Left alone, because someone has changed them: {', '.join(changed)}. "
            "For fresh copies, move or rename those, or give another folder."
        )
    tell([f"Where simplega is missing, the first cell installs it from {source}" if source else NO_SOURCE])


def _checked(source: str) -> str | Path:
    """A URL as pip wants it, or a wheel on this disk."""
    source = re.sub(r"^(git@[\w.-]+):", r"ssh://\1/", source)
    if re.match(r"(git\+\w+|https?|ssh|git)://.", source):
        is_file = urlsplit(source).path.endswith((".whl", ".zip", ".tar.gz"))
        return source if is_file or source.startswith("git+") else f"git+{source}"
    wheel = Path(source).expanduser()
    if not re.fullmatch(WHEEL_NAME, wheel.name):
        raise ValueError(
            f"--install-from takes a git URL, or a wheel under the name that it was built with; {source} is neither. "
            'To make a wheel, run "pip wheel --no-deps ." in simplega\'s source folder.'
        )
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(wheel) as archive:
        if "simplega/lab/course/notebooks.py" in archive.namelist():
            return wheel
    raise ValueError(
        f"{source} does not hold these labs: it is damaged, older, or PyPI's unrelated simplega. "
        'Make a wheel by running "pip wheel --no-deps ." in simplega\'s source folder.'
    )
