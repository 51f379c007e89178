"""Run the examples, and the Python and `simplega` commands in the docs, each in a scratch folder.

A page's links must lead somewhere, and its `output` blocks must be what its code prints.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(name, *commands):
    """Returns what the commands printed."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder) / "examples")
        options = {"cwd": folder, "env": os.environ | {"SIMPLEGA_PLOTS": folder, "MPLBACKEND": "Agg"}, "text": True}
        printed = "".join(subprocess.check_output(command, **options) for command in commands)
    print(name, flush=True)
    return printed


def commands_in(blocks):
    """A page's Python blocks are one program. Its `toml` block becomes study.toml."""
    yield [sys.executable, "-c", "\n".join(code for language, code in blocks if language == "python")]
    for language, code in blocks:
        if language == "toml":
            yield [sys.executable, "-c", f"open('study.toml', 'w').write({code!r})"]
        elif language == "sh" and code.startswith("simplega"):
            yield ["bash", "-e", "-c", code]


def check_page(page):
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    printed = run(page.name, *commands_in(blocks))
    shown = "".join(code for language, code in blocks if language == "output")
    assert not shown or shown.split() == printed.split(), f"{page} does not show what it prints:\n{printed}"
    for path, heading in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"(?s)```.*?```", "", text)):
        target = page.parent / path if path else page
        assert target.exists() and (not heading or heading in anchors_in(target)), f"{page}: no {path}#{heading}"


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def jobs():
    for script in sorted(ROOT.glob("examples/*.py")):
        yield run, script.name, [sys.executable, script, *["--quick"] * ("--quick" in script.read_text())]
    for recipe in sorted(ROOT.glob("examples/cookbook/*.py")):  # A picture that cannot be drawn is only a warning.
        yield run, recipe.name, [sys.executable, "-W", "error::UserWarning", recipe]
    for study in sorted(ROOT.glob("examples/*.toml")):
        yield run, study.name, ["simplega", "study", f"examples/{study.name}"]
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        yield check_page, page


if __name__ == "__main__":
    with ThreadPoolExecutor(min(os.cpu_count(), 4)) as pool:
        for outcome in [pool.submit(*job) for job in jobs()]:
            outcome.result()
