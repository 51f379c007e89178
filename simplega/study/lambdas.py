"""Telling one configuration's lambdas from another's."""

from __future__ import annotations

import random
from typing import Any

import numpy as np

from .. import __version__
from ..core.best import BestEver
from ..core.kernels import Array
from ..core.loop import genetic_algorithm
from ..core.population import Population
from ..running.calling.caller import called
from ..running.judge import Judge
from ..running.setup import Setup
from ..support.functions import digest

TRIAL_GENERATIONS = 3


def known_by_trial(setup: Setup) -> dict[str, str | None]:
    """One more part of its identity, if it can be repeated. Another release may breed otherwise."""
    trial = _trial(setup)
    return (
        {f"a lambda, under simplega {__version__} and NumPy {np.__version__}": trial} if trial == _trial(setup) else {}
    )


def _trial(setup: Setup) -> str | None:
    """All lambdas have one name, and their code is not ours to read. So: what they breed from made-up values."""
    rng, limits = np.random.default_rng(0), Judge(setup.caller, setup.constraints).limits
    bred: list[Any] = []
    vectorized = setup.options.get("vectorized", False)

    def evaluate(genomes: Array) -> Population:
        if setup.repair:
            repaired = called(setup.repair, vectorized, setup.space, genomes)
            genomes = (setup.space.encode_all if vectorized else setup.space.encode_each)(repaired)
        values = rng.normal(size=(len(genomes), len(limits.names)))
        numbers = np.arange(1, len(genomes) + 1)
        return Population(setup.space, genomes, rng.random(len(genomes)), values.clip(0), values, numbers, limits)

    as_found = random.getstate(), np.random.get_state()  # noqa: NPY002 - the books' operators draw from these
    try:
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        parts = setup.algorithm.populations(setup.space, bool(setup.constraints))[0]._asdict()
        loop = genetic_algorithm(evaluate, setup.space, rng, BestEver(), generations=TRIAL_GENERATIONS, **parts)
        for population, breeding in loop:
            bred += [" ".join(population.bits), breeding and breeding.fitness.astype(np.float32)]
    except Exception:  # They need not work on made-up values.
        return None
    finally:
        random.setstate(as_found[0])
        np.random.set_state(as_found[1])  # noqa: NPY002
    return digest(*bred)
