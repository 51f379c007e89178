"""Making the copies that are handed out, and knowing one that nobody has changed."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]
LABS = sorted(Path(__file__).parent.glob("lab_*.ipynb"))
SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION", re.MULTILINE | re.DOTALL)
#: Plain Python, which Jupyter, Colab and nbgrader all run. It hands pip a file or a URL, and never a bare name.
FIRST_CELL = """\
# Run this first. It installs simplega if it is missing.
import importlib.util
import os
import subprocess
import sys

SOURCE = {source!r}  # the course's wheel, or its git URL

if importlib.util.find_spec("simplega") is None:
    if "://" in SOURCE or (SOURCE.endswith(".whl") and os.path.isfile(SOURCE)):
        pip = subprocess.run([sys.executable, "-m", "pip", "install", SOURCE], capture_output=True, text=True)
        if pip.returncode:
            raise RuntimeError(f"pip could not install {{SOURCE}}:\\n{{pip.stderr}}")
        importlib.invalidate_caches()
        print("Installed. If the next cell cannot import it, restart the kernel.")
    elif SOURCE.endswith(".whl"):
        raise RuntimeError(f"Put {{SOURCE}} beside this notebook (in Colab, upload it under Files), and try again.")
    else:
        raise RuntimeError(
            "simplega is not installed. Ask your lecturer for its wheel, or its URL (git+https://...), and put that "
            "in SOURCE above. Do not install it by name: the simplega on PyPI is an unrelated package."
        )"""


def copy_of(lab: Path, source: str, solutions: bool) -> Notebook:
    """Its first cell installs from `source`."""
    notebook = json.loads(lab.read_text(encoding="utf-8"))
    first: Notebook = {"cell_type": "code", "id": "install", "metadata": {}, "execution_count": None, "outputs": []}
    notebook["cells"].insert(0, {**first, "source": FIRST_CELL.format(source=source)})
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        cell["source"] = (text if solutions else SOLUTION.sub(_gap, text).rstrip()).splitlines(keepends=True)
    notebook["metadata"]["simplega"] = {"solutions": solutions, "digest": _digest(notebook)}
    return notebook


def _gap(solution: re.Match[str]) -> str:
    """Outside a function the answers are already `...`, and an error there would stop "Run all"."""
    indent = solution[1]
    return f"{indent}raise NotImplementedError" if indent else ""


def _digest(notebook: Notebook) -> str:
    return hashlib.sha256(json.dumps(notebook, sort_keys=True).encode()).hexdigest()


def read_copy(path: Path) -> tuple[bool | None, bool]:
    """Whether it has the solutions (None if it is no copy of ours), and whether it is just as `copy_of` made it."""
    try:
        notebook = json.loads(path.read_bytes())
        stamp = notebook["metadata"].pop("simplega")
        return stamp["solutions"], stamp["digest"] == _digest(notebook)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None, False
