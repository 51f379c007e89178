"""Workers, checkpoints and studies."""

import random
import resource
import tempfile
import time

import common
import numpy as np
from canonical import deap_bit_strings

import simplega as sg

MICHALEWICZ = sg.problems.michalewicz_2d()
SELECTORS = sg.grid(sg.GA(50), selection=[sg.Roulette(), sg.Tournament(3), sg.StochasticUniversal()])


def costly(bits):
    end = time.process_time() + 0.01
    while time.process_time() < end:
        pass
    return bits.sum()


def workers():
    sg.maximize(costly, sg.Bits(50), algorithm=sg.GA(), generations=0, n_jobs=2)  # Starts the workers.
    jobs = {
        "a 10 ms objective": lambda n_jobs: sg.maximize(
            costly, sg.Bits(50), algorithm=sg.GA(), generations=20, n_jobs=n_jobs
        ),
        "a long study": lambda n_jobs: sg.compare(MICHALEWICZ, SELECTORS, 30, generations=2000, n_jobs=n_jobs),
    }
    for name, job in jobs.items():
        one, two = (common.timed(job, n_jobs)[0] for n_jobs in (1, 2))
        print(f"{name}: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f} times")


def checkpoints():
    for size, length, generations in ((50, 33, 50_000), (1000, 1000, 3000)):
        options = {"algorithm": sg.GA(size), "generations": generations, "seed": 1}
        with tempfile.TemporaryDirectory() as folder:
            files = [{}, {"checkpoint": f"{folder}/run", "overwrite": True}]
            times = [
                [common.timed(sg.problems.onemax(length).solve, **options, **each)[0] for each in files]
                for _ in range(4)
            ]
        plain, saved = np.min(times, axis=0)
        print(f"checkpoints, {size} x {length}: {plain:.2f} s without, {saved:.2f} s with: {saved / plain - 1:+.1%}")


def deap_study():
    from math import pi, sin

    from deap import algorithms, tools

    digits = bytes.maketrans(b"\0\1", b"01")

    def evaluate(bits):
        first, second = divmod(int(bits.translate(digits), 2), 2**15)
        x1, x2 = -3 + first * 15.1 / (2**18 - 1), 4.1 + second * 1.7 / (2**15 - 1)
        return (21.5 + x1 * sin(4 * pi * x1) + x2 * sin(20 * pi * x2),)

    for select in (
        tools.selRoulette,
        lambda among, k: tools.selTournament(among, k, 3),
        tools.selStochasticUniversalSampling,
    ):
        individual, toolbox = deap_bit_strings(33, evaluate, select)
        for seed in range(30):
            random.seed(seed)
            population = [individual(random.choices((0, 1), k=33)) for _ in range(50)]
            algorithms.eaSimple(population, toolbox, 0.9, 1.0, 200, halloffame=tools.HallOfFame(1), verbose=False)


def against_deap():
    sg.compare(MICHALEWICZ, SELECTORS, 1, generations=1)  # Neither side's imports are timed.
    ours, theirs = (
        common.best_time(sg.compare, MICHALEWICZ, SELECTORS, 30, generations=200),
        common.best_time(deap_study, repeats=2),
    )
    print(f"3 selectors x 30 seeds: DEAP {theirs:.1f} s, simplega {ours:.2f} s: {theirs / ours:.1f} times")


def many_runs():
    for runs in (1000, 10_000):
        seconds, _ = common.timed(sg.compare, MICHALEWICZ, {"GA": sg.GA(20)}, runs, generations=10)
        print(
            f"{runs:,} short runs: {seconds:.1f} s, peak memory "
            f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB"
        )


if __name__ == "__main__":
    many_runs()
    against_deap()
    checkpoints()
    workers()
