"""What the benchmarks share. Import this first: it must limit the threads before NumPy loads."""

import itertools
import multiprocessing
import os
import time

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"


def timed(function, *arguments, **options):
    """Seconds taken, and what the function returned."""
    start = time.perf_counter()
    returned = function(*arguments, **options)
    return time.perf_counter() - start, returned


def best_time(function, *arguments, repeats=3, **options):
    return min(timed(function, *arguments, **options)[0] for _ in range(repeats))


def header(*names):
    row(*names)
    print("|" + "---|" * len(names))


def row(*cells):
    print("| " + " | ".join(map(_text, cells)) + " |", flush=True)


def _text(cell):
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


def in_parallel(function, *choices):
    """The function's results for every combination of the choices. It is for counts, never for timings."""
    with multiprocessing.Pool() as pool:
        return pool.starmap(function, itertools.product(*choices), chunksize=1)
