"""simplega: the classic genetic algorithm, with tree GP and GEP on the same loop.

>>> import simplega as sg
>>> sg.maximize(lambda x: x**2, sg.Integer(0, 31), seed=1).x
31
"""

from .api.optimize import evolve, maximize, minimize
from .api.result import Generation, Result
from .binary.chromosome import Chromosome
from .binary.differential import Differential
from .core.restart import Restart
from .binary.projection import Projection
from .binary.mutation import BalancedFlip, BitFlip, DensityShift
from .binary.space import Bits
from .binary.variables import Choice, Integer, Real
from .core.algorithm import GA
from .core.constraints import Constraint
from .core.crossover import NPoint, Uniform
from .core.feasibility import EpsilonLevels, FeasibilityRules, StochasticRanking
from .core.objectives import Lexicographic, Pareto, Weighted
from .core.penalties import AdaptivePenalty, DeathPenalty, DynamicPenalty, Penalty
from .core.replacement import Comma, OneToOne, Plus, SteadyState
from .core.scaling import LinearScaling, SigmaScaling, WindowScaling
from .core.selection import (
    Everyone,
    ExponentialRank,
    InverseTournament,
    Rank,
    Roulette,
    StochasticUniversal,
    Tournament,
    Truncation,
)
from .core.variation import ApplicationRates, Chance, Reproduction, Share

__version__ = "0.1.0"
