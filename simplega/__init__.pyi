"""The public names. Type checkers read this list, and `__init__.py` loads from it on demand."""

from . import gep as gep
from . import gp as gp
from . import plots as plots
from . import problems as problems
from .api.optimize import maximize as maximize, minimize as minimize, evolve as evolve
from .api.result import Result as Result, Generation as Generation
from .core.algorithm import GA as GA
from .binary.variables import Integer as Integer, Real as Real, Choice as Choice
from .binary.space import Bits as Bits
from .binary.chromosome import Chromosome as Chromosome
from .core.selection import (
    Roulette as Roulette,
    StochasticUniversal as StochasticUniversal,
    Rank as Rank,
    ExponentialRank as ExponentialRank,
    Tournament as Tournament,
    InverseTournament as InverseTournament,
    Truncation as Truncation,
    Everyone as Everyone,
)
from .core.scaling import (
    LinearScaling as LinearScaling,
    SigmaScaling as SigmaScaling,
    WindowScaling as WindowScaling,
)
from .core.crossover import NPoint as NPoint, Uniform as Uniform
from .binary.mutation import BitFlip as BitFlip, BalancedFlip as BalancedFlip, DensityShift as DensityShift
from .binary.differential import Differential as Differential
from .core.variation import (
    Chance as Chance,
    Share as Share,
    ApplicationRates as ApplicationRates,
    Reproduction as Reproduction,
)
from .core.replacement import Plus as Plus, Comma as Comma, SteadyState as SteadyState, OneToOne as OneToOne
from .core.restart import Restart as Restart
from .core.decimation import Decimation as Decimation
from .binary.projection import Projection as Projection
from .core.constraints import Constraint as Constraint
from .core.penalties import (
    Penalty as Penalty,
    DeathPenalty as DeathPenalty,
    DynamicPenalty as DynamicPenalty,
    AdaptivePenalty as AdaptivePenalty,
)
from .core.feasibility import (
    FeasibilityRules as FeasibilityRules,
    EpsilonLevels as EpsilonLevels,
    StochasticRanking as StochasticRanking,
)
from .core.objectives import Weighted as Weighted, Lexicographic as Lexicographic, Pareto as Pareto
from .programs.program import Program as Program
from .programs.primitives import Primitive as Primitive
from .programs.cases import Cases as Cases
from .programs.batch import program_size as program_size
from .gp.trees import Trees as Trees
from .gep.karva import Karva as Karva

__version__: str
from . import lab as lab
from .api.saved import load as load
from .core.islands import Islands as Islands
from .problems.problem import Problem as Problem
from .study.configurations import grid as grid, hill_climbing as hill_climbing, random_search as random_search
from .study.running import compare as compare
from .study.results import Study as Study
from .regression.regress import regress as regress, Regression as Regression
from .regression.models import load_model as load_model, save_model as save_model
from .binary.mixing import OptimalMixing as OptimalMixing
