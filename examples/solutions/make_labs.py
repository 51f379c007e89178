"""Make the students' notebooks, in the folder above, from the solutions in this one.

In a solution, a line that ends in `# answer` loses what follows its `=`; lines between `# begin` and `# end` give
way to `raise NotImplementedError`; and a cell tagged "solution" is left out.
"""

import json
import re
from pathlib import Path

HERE = Path(__file__).parent


def for_students(solution):
    notebook = json.loads(solution.read_text(encoding="utf-8"))
    notebook["cells"] = [cell for cell in notebook["cells"] if "solution" not in cell["metadata"].get("tags", ())]
    for cell in notebook["cells"]:
        source = re.sub(r"(?m)^(\w+) = .*  # answer$", r"\1 = ...", "".join(cell["source"]))
        source = re.sub(r"(?s)# begin\n.*?# end", "raise NotImplementedError", source)
        cell["source"] = source.splitlines(keepends=True)
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for path in sorted(HERE.glob("*.ipynb")):
        (HERE.parent / path.name).write_text(for_students(path), encoding="utf-8")
