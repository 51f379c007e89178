"""Ready-made problems with known optima.

>>> from simplega import problems
>>> problems.x_squared().solve(seed=1).value
961
"""

from collections.abc import Callable

from .bit_strings import hiff, leading_ones, nk_landscape, onemax, royal_road, trap
from .cec2006 import CEC2006, g01, g02, g03, g04, g05, g06, g07, g08, g09, g10, g11, g12, g13, g24
from .classic import (
    dejong_f1,
    dejong_f2,
    dejong_f3,
    dejong_f4,
    dejong_f5,
    michalewicz_1d,
    michalewicz_2d,
    quartic,
    rastrigin,
    schwefel,
    x_squared,
)
from .engineering import pressure_vessel, spring, welded_beam
from .knapsack_files import read_knapsack, read_multidimensional_knapsack
from .knapsacks import knapsack, random_knapsack
from .orders import queens, salesman
from .problem import Problem
from .satisfiability import maxsat, read_maxsat
from .tsplib import read_tsplib
from .typed import formula

#: Those that need no argument, for the command line and for studies in TOML.
BY_NAME: dict[str, Callable[..., Problem]] = {
    make.__name__: make
    for make in (
        x_squared,
        michalewicz_1d,
        michalewicz_2d,
        dejong_f1,
        dejong_f2,
        dejong_f3,
        dejong_f4,
        dejong_f5,
        rastrigin,
        schwefel,
        onemax,
        royal_road,
        leading_ones,
        trap,
        hiff,
        nk_landscape,
        *CEC2006,
        pressure_vessel,
        welded_beam,
        spring,
        random_knapsack,
        queens,
    )
}
