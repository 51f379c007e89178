"""Ferreira's GEP experiments, with our figures beside hers.

    python examples/ferreira.py            100 runs of each, on every core
    python examples/ferreira.py --quick    a few short runs, to see that it works

Draws plots/gep_progress.png, plots/gep_model.png and plots/gep_genes.png.
"""

import argparse

import numpy as np
from gallery import save
from matplotlib import pyplot as plt

import simplega as sg
from simplega.problems import Problem


def v_shape(a):
    return 4.251 * a**2 + np.log(a**2) + 7.243 * np.exp(a)


# A reconstruction of her Table 3. Two of her published models score on it as printed.
A = np.array([
    -0.2639725157548, 0.0578905532656938, 0.334025290109634, -0.236334577564462, -0.855744382566804,
    -0.0194437136332785, -0.192134388183304, 0.529307910124627, -0.00788974118728459, 0.438969804950631,
    -0.107559292698039, -0.274556994377163, -0.0595333219604528, 0.384492993958352, -0.874923020736333,
    -0.236546636250546, -0.167875941704557, 0.950682181822091, 0.946979159577362, 0.639339910059591,
])  # fmt: skip
V_CASES = sg.Cases(A, v_shape(A))


def experiment(name, fitness, karva, population_size, **rates):
    """A problem and its algorithm. The textbook GA for Karva is the roulette with one elite."""
    algorithm = sg.GA(population_size, variation=sg.gep.gep_operators(karva, **rates))
    return Problem(name, fitness, karva, "maximize", optimum=fitness.ideal), algorithm


def v_function(constants):
    """A column of Table 4."""
    karva = sg.Karva("+-*/LEK~SC", "a", head=6, genes=4 if constants else 5, constants=(-1, 1) if constants else None)
    fitness = V_CASES.selection_range(100, relative=True, precision=0.01)
    return experiment("with constants" if constants else "without constants", fitness, karva, 100, mutation=0.044)


def quartic():
    a = np.array([2.81, 6, 7.043, 8, 10, 11.38, 12, 14, 15, 20])
    fitness = sg.Cases(a, a**4 + a**3 + a**2 + a).selection_range(100, precision=0.01)
    karva = sg.Karva("+-*/", "a", head=6, genes=3)
    return experiment("quartic", fitness, karva, 30, mutation=0.051, one_point=0.2, two_point=0.5)


def sequence(constants):
    a = np.arange(1, 11)
    # Her precision is 0%; this one forgives only the rounding of a division.
    fitness = sg.Cases(a, 5 * a**4 + 4 * a**3 + 3 * a**2 + 2 * a + 1).selection_range(20, relative=True, precision=1e-11)
    if not constants:
        karva = sg.Karva("+-*/", "a", head=6, genes=7)
        return experiment("sequence", fitness, karva, 50, mutation=0.022, one_point=0.7, two_point=0.1)
    karva = sg.Karva("+-*", "a", head=7, genes=8, constants=[0, 1, 2, 3])
    return experiment("sequence, constants", fitness, karva, 50, mutation=0.011, one_point=0.5, two_point=0.2, lengths=(1,))
