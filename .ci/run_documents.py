"""Run the examples, the notebooks, and the Python and `simplega` commands in the docs, each in a scratch folder."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOK = "import sys, nbclient, nbformat; nbclient.execute(nbformat.read(sys.argv[1], 4))"


def run(name, *commands):
    print(name, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder) / "examples")
        environment = os.environ | {"SIMPLEGA_PLOTS": folder, "MPLBACKEND": "Agg"}
        for command in commands:
            subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)


def commands_in(page):
    """A page's Python blocks are one program. Its `toml` block becomes study.toml."""
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    yield [sys.executable, "-c", "\n".join(code for language, code in blocks if language == "python")]
    for language, code in blocks:
        if language == "toml":
            yield [sys.executable, "-c", f"open('study.toml', 'w').write({code!r})"]
        elif language == "sh" and code.startswith("simplega"):
            yield ["bash", "-e", "-c", code]


if __name__ == "__main__":
    for script in sorted(ROOT.glob("examples/*.py")):
        run(script.name, [sys.executable, script, *["--quick"] * ("--quick" in script.read_text())])
    for recipe in sorted(ROOT.glob("examples/cookbook/*.py")):  # A picture that cannot be drawn is only a warning.
        run(recipe.name, [sys.executable, "-W", "error::UserWarning", recipe])
    for study in sorted(ROOT.glob("examples/*.toml")):
        run(study.name, ["simplega", "study", f"examples/{study.name}"])
    for notebook in sorted(ROOT.glob("examples/*.ipynb")):
        run(notebook.name, [sys.executable, "-c", NOTEBOOK, notebook])
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        run(page.name, *commands_in(page))
