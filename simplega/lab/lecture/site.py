"""The lab as a static site, which runs simplega in the visitor's browser through Pyodide."""

from __future__ import annotations

import shutil
import zipfile
from collections.abc import Mapping
from importlib import metadata, resources
from pathlib import Path

from ...support.files import write_text, written_atomically
from ..replay.page import page_of
from .plans import plan_of

PYODIDE = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
#: All that a browser needs of Pyodide, and NumPy's wheel for it.
RUNTIME_FILES = (
    "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json",
    "numpy-*wasm32.whl",
)  # fmt: skip
PACKAGE, WORKER, RUNTIME = "simplega.zip", "simplega-worker.js", "simplega-runtime"


def write_site(folder: Path, settings: Mapping[str, str], runtime: Path | None = None) -> Path:
    """Returns its page. Pyodide is copied from the folder `runtime`, or else the site loads it from the CDN."""
    plan_of(settings, None)
    page, copies = folder / "index.html", [] if runtime is None else [_file_in(runtime, name) for name in RUNTIME_FILES]
    if page.exists() and not (folder / PACKAGE).exists():
        raise ValueError(f"{page} is another page, and would be lost. Name a new folder.")
    (folder / RUNTIME if copies else folder).mkdir(parents=True, exist_ok=True)
    for file in copies:
        if file.parent.resolve() != (folder / RUNTIME).resolve():
            shutil.copyfile(file, folder / RUNTIME / file.name)
    _write_package(folder / PACKAGE)
    write_text(folder / WORKER, resources.files(__package__).joinpath("worker.js").read_text(encoding="utf-8"))
    source = {"address": f"{RUNTIME}/", "numpy": f"{RUNTIME}/{copies[-1].name}"} if copies else {"address": CDN}
    write_text(page, page_of({"runtime": source, "settings": settings}))
    return page


def _file_in(runtime: Path, pattern: str) -> Path:
    if not (found := sorted(runtime.glob(pattern))):
        raise ValueError(
            f"{runtime} has no {pattern}. A runtime is the files of npm's pyodide@{PYODIDE}, and beside them "
            "NumPy's wheel for the platform pyemscripten_2026_0_wasm32."
        )
    return found[-1]


def _write_package(path: Path) -> None:
    """Our Python files, which leaves out the labs' solutions; and lazy_loader, with its licence."""
    own = Path(__file__).parents[2]
    with written_atomically(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for source in sorted([*own.rglob("*.py"), *own.glob("*.pyi")]):
            archive.writestr(source.relative_to(own.parent).as_posix(), source.read_bytes())
        for each in metadata.files("lazy_loader") or []:
            if "LICENSE" in each.name or (each.suffix == ".py" and "tests" not in each.parts):
                archive.writestr(each.as_posix(), each.read_binary())
