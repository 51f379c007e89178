"""The defaults for trees and GEP on generated classroom formulas: 20 exact points, + - * /, and 50,000 evaluations.

The defaults were developed on the formulas of seeds 0 to 39. These are others.
"""

import common
import numpy as np
from joblib import Parallel, delayed

import simplega as sg

SEEDS, BUDGET = range(1000, 1060), 50_000
FAMILIES = [
    "A*x^2 + B", "A*x^2 + B*x + C", "A*x^3 + B*x", "A*x^3 + B*x^2 + C", "A*x^4 + B*x^2", "x^5 + A*x^3 + B*x",
    "A/(x^2 + P)", "(x + A)/(x^2 + P)", "A*x*y + B", "A*x^2 + B*y^2", "A*x + B*y + C", "x*y + A*y^2 + B*x",
]  # fmt: skip


def formula(seed):
    rng = np.random.default_rng(seed)
    text = FAMILIES[seed % len(FAMILIES)]
    for letter in "ABCP":
        size = round(rng.uniform(0.3, 4), 1)
        text = text.replace(letter, f"({size if letter == 'P' or rng.random() < 0.6 else -size})")
    names, reach = ["x", "y"][: 1 + ("y" in text)], rng.choice([1, 2, 3])
    X = np.linspace(-reach, reach, 20)[:, None] if len(names) == 1 else rng.uniform(-reach, reach, (20, 2))
    return sg.Cases(X, sg.Program.parse(text, names).predict(X), names), [(-1, 1), (-2, 2), (-5, 5)][rng.integers(3)]


def space_of(kind, names, constants):
    if kind == "Trees":
        return sg.Trees(["+", "-", "*", "/"], names, constants)
    return sg.Karva("+-*/", names, head=6, genes=3, constants=constants)


def outcome(kind, seed, algorithm=lambda space, cases: None, is_black_box=False):
    """Whether the answer hits every case to 0.01, and its size."""
    cases, constants = formula(seed)
    space, error = space_of(kind, cases.names, constants), cases.error()
    objective = (lambda programs: error(programs)) if is_black_box else error
    options = {"algorithm": algorithm(space, cases), "max_evaluations": BUDGET, "vectorized": True}
    best = sg.minimize(objective, space, seed=seed, **options).x
    return cases.all_hit(0.01)(best), best.size


if __name__ == "__main__":
    common.header(f"of {len(SEEDS)} runs", "hit every case", "median nodes")
    ways = {
        "the default": {},
        "the default, with the cases hidden in a function": {"is_black_box": True},
        "GA()": {"algorithm": lambda space, cases: sg.GA()},
    }
    for kind in ("Trees", "Karva"):
        for name, way in ways.items():
            hits, sizes = np.array(Parallel(2)(delayed(outcome)(kind, seed, **way) for seed in SEEDS)).T
            common.row(f"{kind}: {name}", int(hits.sum()), float(np.median(sizes)))
