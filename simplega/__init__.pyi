"""The public names. Type checkers read this list, and `__init__.py` loads from it on demand."""

from . import gep as gep, gp as gp, lab as lab, plots as plots, problems as problems
from .api.constraints import Constraint as Constraint
from .api.migrations import load as load
from .api.optimize import evolve as evolve, maximize as maximize, minimize as minimize
from .api.result import Generation as Generation, Result as Result
from .binary.chromosome import Chromosome as Chromosome
from .binary.differential import Differential as Differential
from .binary.mixing import OptimalMixing as OptimalMixing
from .binary.mutation import BalancedFlip as BalancedFlip, BitFlip as BitFlip, DensityShift as DensityShift
from .binary.projection import Projection as Projection
from .binary.space import Bits as Bits
from .binary.variables import Choice as Choice, Integer as Integer, Real as Real
from .core.algorithm import GA as GA
from .core.crossover import NPoint as NPoint, Uniform as Uniform
from .core.decimation import Decimation as Decimation
from .core.feasibility import (
    EpsilonLevels as EpsilonLevels,
    FeasibilityRules as FeasibilityRules,
    StochasticRanking as StochasticRanking,
)
from .core.immigrants import Immigrants as Immigrants
from .core.islands import Islands as Islands
from .core.objectives import Lexicographic as Lexicographic, Pareto as Pareto, Weighted as Weighted
from .core.penalties import (
    AdaptivePenalty as AdaptivePenalty,
    DeathPenalty as DeathPenalty,
    DynamicPenalty as DynamicPenalty,
    Penalty as Penalty,
)
from .core.replacement import Comma as Comma, OneToOne as OneToOne, Plus as Plus, SteadyState as SteadyState
from .core.restart import Restart as Restart
from .core.scaling import LinearScaling as LinearScaling, SigmaScaling as SigmaScaling, WindowScaling as WindowScaling
from .core.selection import (
    Everyone as Everyone,
    ExponentialRank as ExponentialRank,
    InverseTournament as InverseTournament,
    Rank as Rank,
    Roulette as Roulette,
    StochasticUniversal as StochasticUniversal,
    Tournament as Tournament,
    Truncation as Truncation,
)
from .core.variation import (
    ApplicationRates as ApplicationRates,
    Chance as Chance,
    Reproduction as Reproduction,
    Share as Share,
)
from .gep.karva import Karva as Karva
from .gp.trees import Trees as Trees
from .problems.problem import Problem as Problem
from .programs.batch import program_size as program_size
from .programs.cases import Cases as Cases
from .programs.primitives import Primitive as Primitive
from .programs.program import Program as Program
from .regression.models import load_model as load_model, save_model as save_model
from .regression.regress import Regression as Regression, regress as regress
from .study.configurations import grid as grid, hill_climbing as hill_climbing, random_search as random_search
from .study.results import Study as Study
from .study.running import compare as compare

__version__: str
