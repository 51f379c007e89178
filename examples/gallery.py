"""Where the examples put their figures: plots/, or the folder named by SIMPLEGA_PLOTS."""

import os
from pathlib import Path

FOLDER = Path(os.environ.get("SIMPLEGA_PLOTS", Path(__file__).parent.parent / "plots"))


def save(figure, name):
    figure.savefig(FOLDER / f"{name}.png", dpi=100, bbox_inches="tight")
    print(f"Drew {FOLDER / name}.png")
