"""`regress` beside Operon, with 5 seconds, one core and 60 nodes each. Both run at once, one on each core.

    python benchmarks/regression.py DATA_FOLDER [set_aside] [development] [tables] [feynman] [large]

The folder holds regression/ and FeynmanEquations.csv; docs/performance.md says where they come from.
"""

import csv
import resource
import sys
import warnings
from pathlib import Path

import common
import laws
import numpy as np
from joblib import Parallel, delayed

import simplega as sg
from simplega.tables.sheet import Sheet

SECONDS, NODES, SPLITS = 5, 60, 10
TABLES = {
    "airfoil_self_noise.dat": ("last", []),
    "yacht_hydrodynamics.tsv": ("last", []),
    "energy_enb2012.csv": ("Y1", ["Y2"]),
    "nikuradse_1.csv": ("target", []),
    "winequality-red.csv": ("quality", []),
    "auto_mpg.csv": ("mpg", []),
    "power_plant.csv": ("PE", []),
    "abalone.csv": ("last", []),
    "auto-insurance.csv": ("last", []),
    "longley.csv": ("last", []),
}


def ours(X, y, tests, seed):
    program = sg.regress(X, y, max_seconds=SECONDS, max_size=NODES, seed=seed).x
    return [program.predict(test) for test in tests]


def operon(X, y, tests, seed, symbols="", noiseless=False):
    """The best of the settings tried.

    With noise, a fifth of the rows picks the answer from its front if the table is small.
    """
    from pyoperon.sklearn import SymbolicRegressor

    warnings.simplefilter("ignore")
    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,sqrt,log,exp,sin,constant,variable" + symbols, objectives=["r2", "length"],
        population_size=300 if noiseless else 100, optimizer_iterations=10, max_length=35, max_time=SECONDS,
        max_evaluations=10**9, generations=10**5, random_state=seed, **({"epsilon": 1e-12} if noiseless else {}),
    )  # fmt: skip
    held_out = 0 if noiseless or len(y) > 100 else len(y) // 5
    front = [
        each["tree"] for each in model.fit(X[held_out:], y[held_out:]).pareto_front_ if each["complexity"] <= NODES
    ]

    def predict(tree, rows):
        return model.evaluate_model(tree, np.asfortranarray(rows)).astype(float)

    judged = slice(held_out or None)
    best = min(front, key=lambda tree: np.nan_to_num(np.mean((predict(tree, X[judged]) - y[judged]) ** 2), nan=np.inf))
    return [predict(best, test) for test in tests]


def linear(X, y, tests, seed):
    weights = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)[0]
    return [test @ weights[:-1] + weights[-1] for test in tests]


def unexplained(method, X, y, tests, seed, **options):
    with np.errstate(all="ignore"):
        predictions = method(X, y, [rows for rows, _ in tests], seed, **options)
        errors = [
            np.mean((predicted - actual) ** 2) / actual.var() for predicted, (_, actual) in zip(predictions, tests)
        ]
    return np.nan_to_num(max(errors), nan=np.inf)


def tables(folder):
    common.header("median 1 - R-square", "linear", "Operon", "simplega", "ratio to Operon", "simplega's worst split")
    ratios = []
    for name, columns in TABLES.items():
        X, y, _, _ = Sheet(folder / "regression" / name).table(*columns)
        splits = [np.split(np.random.default_rng(seed).permutation(len(y)), [len(y) // 4]) for seed in range(SPLITS)]
        errors = Parallel(2)(
            delayed(unexplained)(method, X[train], y[train], [(X[test], y[test])], seed)
            for seed, (test, train) in enumerate(splits)
            for method in (linear, operon, ours)
        )
        medians = np.median(np.reshape(errors, (SPLITS, 3)), axis=0)
        ratios.append(medians[2] / medians[1])
        common.row(name.split(".")[0], *medians, ratios[-1], max(errors[2::3]))
    first, every = (np.exp(np.mean(np.log(each))) for each in (ratios[:5], ratios))
    print(f"\nGeometric mean of the ratios: {first:.2f} on the first five, {every:.2f} on all\n")


def law_case(text, ranges, seed, noise=0.0):
    """Training rows, test rows in the same ranges, and test rows with a variable up to a fifth of its range outside.

    The `noise`, a share of the standard deviation, is added to the training rows alone.
    """
    formula = sg.Program.parse(text, list(ranges))
    low, high = np.array(list(ranges.values()), dtype=float).T
    rng = np.random.default_rng(seed)
    train, inside = rng.uniform(low, high, (2, 1000, len(low)))
    lowest = np.maximum(low - (high - low) / 5, np.where(low >= 0, low / 2, -np.inf))
    wider = rng.uniform(lowest, high + (high - low) / 5, (3000, len(low)))
    outside = wider[((wider < low) | (wider > high)).any(axis=1) & np.isfinite(formula.predict(wider))]
    y = formula.predict(train)
    tests = [(rows, formula.predict(rows)) for rows in (inside, outside)]
    return train, y + rng.normal(0, noise * y.std(), len(y)), tests


def feynman_case(row, seed):
    numbers = [number for number in range(1, 11) if row[f"v{number}_name"]]
    ranges = {row[f"v{number}_name"]: (row[f"v{number}_low"], row[f"v{number}_high"]) for number in numbers}
    return law_case(row["Formula"], ranges, seed)


#: For each level of noise, the 1 - R-square against the true law, inside the ranges and outside, that is recovery.
RECOVERED = {0.0: 1e-10, 0.01: 1e-4}


def recovery(title, chosen):
    common.header(f"{title}: recovered of {len(chosen)}", "Operon", "simplega")
    for noise, bar in RECOVERED.items():
        methods = [(operon, {"symbols": ",cos,tanh,square", "noiseless": not noise}), (ours, {})]
        errors = Parallel(2)(
            delayed(unexplained)(method, *law_case(*law, 1000 + number, noise), number, **options)
            for number, law in enumerate(chosen.values())
            for method, options in methods
        )
        common.row(f"noise {noise:.0%}", *(np.reshape(errors, (-1, 2)) < bar).sum(axis=0).tolist())


def set_aside(folder):
    recovery("laws set aside", laws.SET_ASIDE)


def development(folder):
    recovery("development laws", laws.DEVELOPMENT)


def feynman(folder):
    rows = list(csv.DictReader((folder / "FeynmanEquations.csv").read_text(encoding="utf-8-sig").splitlines()))
    methods = [(operon, {"symbols": ",cos,tanh,square", "noiseless": True}), (ours, {})]
    errors = Parallel(2)(
        delayed(unexplained)(method, *feynman_case(row, 1000 + number), number, **options)
        for number, row in enumerate(rows)
        for method, options in methods
    )
    recovered = (np.reshape(errors, (-1, 2)) < 1e-10).sum(axis=0)
    print(f"Feynman equations recovered of {len(rows)}: Operon {recovered[0]}, simplega {recovered[1]}\n")


def large(folder):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 50))
    y = 3 * X[:, 3] * X[:, 17] + np.sin(2 * X[:, 40]) + X[:, 8] ** 2 + rng.normal(0, 0.1, len(X))
    seconds, result = common.timed(sg.regress, X, y, max_seconds=SECONDS, seed=0)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"100,000 x 50: {seconds:.2f} s, {megabytes:.0f} MB, R-square {result.r_square:.4f}: {result.x}\n")


if __name__ == "__main__":
    for part in sys.argv[2:] or ["large", "set_aside", "tables", "feynman"]:
        globals()[part](Path(sys.argv[1]))
