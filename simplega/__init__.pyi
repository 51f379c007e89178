"""The public names. Type checkers read this list, and `__init__.py` loads from it on demand."""

from . import gep as gep, gp as gp, lab as lab, plots as plots, problems as problems
from .chromosomes.choice import Choice as Choice
from .chromosomes.chromosome import Chromosome as Chromosome
from .core.bits import Bits as Bits
from .core.crossover import NPoint as NPoint, Uniform as Uniform
from .core.encoding import Integer as Integer
from .core.mutation import BitFlip as BitFlip
from .core.ordinal_selection import (
    ExponentialRank as ExponentialRank,
    Rank as Rank,
    Tournament as Tournament,
    Truncation as Truncation,
)
from .core.penalties import DeathPenalty as DeathPenalty, FeasibilityRules as FeasibilityRules, Penalty as Penalty
from .core.reals import Real as Real
from .core.replacement import Comma as Comma, Plus as Plus, SteadyState as SteadyState
from .core.scaling import LinearScaling as LinearScaling, SigmaScaling as SigmaScaling, WindowScaling as WindowScaling
from .core.selection import Roulette as Roulette, StochasticUniversal as StochasticUniversal
from .core.space import Space as Space
from .core.variation import Chance as Chance, Operator as Operator
from .gep.karva import Karva as Karva
from .gp.trees import Trees as Trees
from .permutations.crossover import (
    CycleCrossover as CycleCrossover,
    EdgeCrossover as EdgeCrossover,
    OrderCrossover as OrderCrossover,
    PartiallyMapped as PartiallyMapped,
)
from .permutations.mutation import (
    InsertMutation as InsertMutation,
    InversionMutation as InversionMutation,
    ScrambleMutation as ScrambleMutation,
    SwapMutation as SwapMutation,
)
from .permutations.space import Permutation as Permutation
from .problems.problem import Problem as Problem
from .programs.cases import Cases as Cases
from .programs.models import load_model as load_model, save_model as save_model
from .programs.primitives import Primitive as Primitive
from .programs.program import Program as Program
from .programs.rates import ApplicationRates as ApplicationRates, Reproduction as Reproduction, Share as Share
from .programs.space import program_size as program_size
from .regression.regress import Regression as Regression, regress as regress
from .running.constraints import Constraint as Constraint
from .running.explaining.explain import explain as explain
from .running.explaining.explanation import Explanation as Explanation
from .running.optimize import evolve as evolve, maximize as maximize, minimize as minimize
from .running.optimizer import Optimizer as Optimizer
from .running.result import Generation as Generation, Result as Result
from .running.saving.old_formats import load as load
from .strategies.algorithm import GA as GA, Default as Default
from .strategies.annealing.annealing import Annealing as Annealing
from .strategies.constraint_methods import (
    AdaptivePenalty as AdaptivePenalty,
    DynamicPenalty as DynamicPenalty,
    EpsilonLevels as EpsilonLevels,
    StochasticRanking as StochasticRanking,
)
from .strategies.costs import Ceiling as Ceiling, Reciprocal as Reciprocal
from .strategies.decimation import Decimation as Decimation
from .strategies.differential import Differential as Differential
from .strategies.flips import BalancedFlip as BalancedFlip, DensityShift as DensityShift
from .strategies.genes.crossover import (
    Arithmetic as Arithmetic,
    Blend as Blend,
    GeneNPoint as GeneNPoint,
    GeneUniform as GeneUniform,
    SimulatedBinary as SimulatedBinary,
)
from .strategies.genes.mutation import (
    Creep as Creep,
    Gaussian as Gaussian,
    GeneSwap as GeneSwap,
    Polynomial as Polynomial,
    RandomReset as RandomReset,
)
from .strategies.genes.values import on_values as on_values
from .strategies.half_uniform import HalfUniform as HalfUniform
from .strategies.immigrants import Immigrants as Immigrants
from .strategies.inverse_tournament import InverseTournament as InverseTournament
from .strategies.islands import Islands as Islands
from .strategies.local.covariance import CovarianceSearch as CovarianceSearch
from .strategies.local.projection import Landing as Landing, Projection as Projection
from .strategies.local.search import LocalSearch as LocalSearch
from .strategies.mixing.optimal_mixing import OptimalMixing as OptimalMixing
from .strategies.niching.methods import Crowding as Crowding, Sharing as Sharing
from .strategies.objectives import Lexicographic as Lexicographic, Pareto as Pareto, Weighted as Weighted
from .strategies.one_to_one import Everyone as Everyone, OneToOne as OneToOne, Shuffled as Shuffled
from .strategies.programs.constants import FitConstants as FitConstants, NudgeConstant as NudgeConstant
from .strategies.programs.parsimony import Parsimony as Parsimony
from .strategies.restart import Restart as Restart
from .strategies.schedule import Schedule as Schedule
from .strategies.tours.learned_joins import LearnedJoins as LearnedJoins
from .strategies.tours.two_opt import TwoOpt as TwoOpt
from .study.baselines import (
    hill_climbing as hill_climbing,
    random_search as random_search,
    simulated_annealing as simulated_annealing,
    steepest_ascent as steepest_ascent,
)
from .study.configurations import grid as grid
from .study.outside import Outside as Outside
from .study.report import Study as Study
from .study.running import compare as compare

__version__: str
