"""The default on knapsacks with five constraints.

    python benchmarks/knapsacks.py FOLDER

The folder holds mknap/mknapcb1.txt and mknap/mkcbres.txt from OR-Library.
"""

import re
import sys
from pathlib import Path

import common
import numpy as np

from simplega import problems


def knapsacks(folder):
    best = re.findall(r"^5\.100-\d\d +(\d+)\s*$", (folder / "mkcbres.txt").read_text(), re.MULTILINE)
    print()
    common.header("mknapcb1, 50,000 evaluations", "mean gap of 30, %", "of the first five, %", "seconds a run")
    for name in ("black box", "greedy repair"):
        gaps, seconds = [], []
        for number, value in enumerate(best, start=1):
            problem = problems.read_multidimensional_knapsack(folder / "mknapcb1.txt", number)
            repair = problem.greedy_repair() if name == "greedy repair" else None
            result = problem.solve(max_evaluations=50_000, seed=number, repair=repair)
            gaps.append(100 * (1 - result.value * result.feasible / int(value)))
            seconds.append(result.seconds)
        common.row(name, np.mean(gaps), np.mean(gaps[:5]), np.mean(seconds))


if __name__ == "__main__":
    knapsacks(Path(sys.argv[1]) / "mknap")
