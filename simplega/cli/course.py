"""`simplega course`."""

from __future__ import annotations

import json
import re
import zipfile
from argparse import Namespace
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from ..lab.course.notebooks import LABS, copy_of, is_untouched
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
    source = _checked(given.install_from.strip()) if given.install_from else _own_git_url()
    if any((folder / lab.name).exists() and is_untouched(folder / lab.name, not given.solutions) for lab in LABS):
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
    changed = []
    for lab in LABS:
        path = folder / lab.name
        if path.exists() and not is_untouched(path, given.solutions):
            changed.append(lab.name)
        else:
            notebook = copy_of(lab, source, given.solutions)
            write_text(writable(path), json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")
            print(path)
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


def _own_git_url() -> str:
    """Where this copy came from, if pip got it by git. The commit is named, so students get the same code."""
    with suppress(metadata.PackageNotFoundError):
        origin = json.loads(metadata.distribution("simplega").read_text("direct_url.json") or "{}")
        if origin.get("vcs_info", {}).get("vcs") == "git":
            within = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
            return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}{within}"
    return ""
