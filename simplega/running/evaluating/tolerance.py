"""The tolerance of an equality that was given none. It follows the constraint's scale, so units do not matter."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.encoding import GeneSpace
from ...core.kernels import Array
from ...core.population import Population
from ...core.reals import Real
from ..calling.caller import Caller
from ..constraints import LOOSEST_TOLERANCE, Constraint
from ..judge import measured_apart
from ..setup import Setup
from ..state import State

#: The tolerance as a share of the scale: six digits, which a simulator in single precision still has.
SHARE_OF_SCALE = 1e-6
#: Random solutions enough to show a scale.
SAMPLE = 20


class Tolerances:
    """They are set by the first population. Until then, an equality to 0 must hold exactly."""

    def __init__(self, setup: Setup, state: State) -> None:
        self.setup, self.state, self.judge = setup, state, state.judge
        self.is_settled = False
        genes = setup.space.coding.genes if isinstance(setup.space, GeneSpace) else []
        #: For each gene, the steps of its grid if it is a real with no step of its own; or else 0.
        self.steps = np.array([gene.last if isinstance(gene, Real) and not gene.step else 0 for gene in genes], float)
        has_log_grid = any(isinstance(gene, Real) and gene.log for gene in genes)
        self.equal_zero = [*map(_equals_zero, setup.constraints)]
        #: Which constraints are held to the scale at each solution. Noise would drown it.
        self.is_local = [
            has_log_grid and not setup.noisy and callable(each.fn) and bool(each.open_tolerances().any())
            for each in setup.constraints
        ]
        # Solutions that were supplied or repaired may lie on the equality, and tell nothing of its scale.
        self.given = len(setup.options.get("initial", ()))
        self.none_is_random = bool(setup.repair) or self.given >= setup.parts[0].size
        for each, equals_zero in zip(setup.constraints, self.equal_zero):
            if isinstance(each.fn, str) and equals_zero and (self.none_is_random or has_log_grid):
                cause = "On a log grid it varies" if has_log_grid else "No random solution is evaluated"
                raise ValueError(f"{cause}, so nothing shows the scale of {each.fn!r}. Give it a tolerance.")

    def applied_to(self, population: Population) -> Population:
        """Where the scale is local the limits show no band, so that a search aims at the equality itself."""
        population = self._settled_by(population)
        if True in self.is_local:
            is_local, wanted = self._local_equalities()
            limits = self.judge.limits
            lower, upper = (np.where(is_local, wanted, side) for side in (limits.lower, limits.upper))
            population = replace(population, limits=limits._replace(lower=lower, upper=upper))
        return population

    def _settled_by(self, population: Population) -> Population:
        """The batch as it is; but judged again, if it is the first that shows the scale."""
        is_first = self.state.generation < 0
        is_unknown = any(zero and not np.any(each) for zero, each in zip(self.equal_zero, self.judge.tolerances))
        if self.is_settled or not (is_first or is_unknown):
            self.is_settled = True
            return population
        if any(zero and np.isnan(block).all() for zero, block in zip(self.equal_zero, self._blocks(population))):
            return population  # Nobody is feasible at any tolerance, so it can wait for a batch that has values.
        if self.none_is_random:
            # They may fail on a solution that was not repaired, which is no fault of the run.
            self.settle(self._sample(replace(self.setup.caller.only(self.equal_zero), caught=(Exception,), block=1)))
        else:
            self.settle(population, self.given * is_first)
        violations = self.judge.violations(population.constraints)
        return self.narrowed(replace(population, violations=violations, limits=self.judge.limits))

    def settle(self, sample: Population | None = None, first: int = 0) -> None:
        """By these solutions from the `first` on; or else by random ones that belong to no run."""
        blocks = self._blocks(sample or self._sample(self.setup.caller))
        # An equality cannot be met more closely than the grid allows.
        finest = 1 / self.steps.max() if self.steps.any() else 0.0
        tolerances = [_fitting(each, block[first:], finest) for each, block in zip(self.setup.constraints, blocks)]
        self.judge.set_limits(self.judge.widths, tolerances)
        self.is_settled = True

    def _sample(self, caller: Caller) -> Population:
        genomes = self.setup.space.random(SAMPLE, np.random.default_rng(self.state.seed))
        return measured_apart(caller, self.judge, genomes)

    def _blocks(self, population: Population) -> list[Array]:
        return np.split(population.constraints.astype(float), np.cumsum(self.judge.columns)[:-1], axis=1)

    def narrowed(self, population: Population) -> Population:
        """Across a log grid the scale changes by decades, so no one tolerance holds.

        There a solution must also miss by less than the constraint changes when the reals move a millionth of the way.
        """
        if True not in self.is_local:
            return population
        (is_local, wanted), values = self._local_equalities(), population.constraints.astype(float)
        misses = np.fmin(np.abs(values - np.where(is_local, wanted, 0)), np.inf)
        holds = population.violations == 0
        if len(rows := np.flatnonzero((holds & is_local & (misses > 0)).any(axis=1))):
            change = np.abs(self._nearby(population.genomes[rows]) - values[rows])
            holds[rows] &= ~((misses[rows] > change) & (change > 0))
        return replace(population, violations=np.where(is_local & ~holds, misses, population.violations))

    def _local_equalities(self) -> tuple[Array, Array]:
        """For each column of the constraints, whether it is one; and the value that is wanted."""
        each = list(zip(self.setup.constraints, self.is_local, self.judge.columns))
        is_local = np.concatenate([np.resize(own.open_tolerances() & local, count) for own, local, count in each])
        return is_local, np.concatenate([np.resize(own.limits(0)[0], count) for own, _, count in each])

    def _nearby(self, genomes: Array) -> Array:
        """Each real moves towards the middle of its grid, by a share of its own so that the changes do not cancel."""
        assert isinstance(self.setup.space, GeneSpace)
        coding = self.setup.space.coding
        numbers = coding.numbers(genomes)
        shares = SHARE_OF_SCALE * np.random.default_rng(0).uniform(0.1, 1, len(self.steps))
        moves = np.array([*map(int, np.ceil(shares * self.steps))], dtype=numbers.dtype)
        moved = coding.genomes(np.where(2 * numbers > coding.last, numbers - moves, numbers + moves))
        caller = replace(self.setup.caller.only(self.is_local), caught=(Exception,))
        return measured_apart(caller, self.judge, moved).constraints.astype(float)


def first_tolerance(constraint: Constraint) -> Array:
    """What holds until a scale has been seen."""
    by_value = np.minimum(SHARE_OF_SCALE * np.abs(constraint.limits(0)[0]), LOOSEST_TOLERANCE)
    return np.where(constraint.open_tolerances(), by_value, constraint.stated()[-1])


def _equals_zero(constraint: Constraint) -> bool:
    return bool((constraint.open_tolerances() & (constraint.limits(0)[0].ravel() == 0)).any())


def _fitting(constraint: Constraint, values: Array, finest_step: float) -> Array:
    """For each number that it returns."""
    lower, stated = constraint.limits(0)[0], constraint.stated()[-1]
    wanted, is_open = (np.resize(each, values.shape[1]) for each in (lower, constraint.open_tolerances()))
    return np.array(
        [
            _tolerance(value, column - value, finest_step) if is_its_own else stated
            for value, column, is_its_own in zip(wanted, values.T, is_open)
        ]
    )


def _tolerance(wanted: float, misses: Array, finest_step: float) -> float:
    """The scale is the wanted value, or how far random solutions miss it on their shorter side if that is less.

    With neither, the equality lies in a corner whose scale cannot be seen, and it is held very tightly.
    """
    misses = misses[np.isfinite(misses) & (misses != 0)]
    if not len(misses):
        return min(SHARE_OF_SCALE * abs(wanted) or np.inf, LOOSEST_TOLERANCE)
    shorter_side = max(min(misses.max(), -misses.min()), 0)
    typical = float(np.median(np.abs(misses)))
    scale = min((each for each in (abs(wanted), shorter_side) if each), default=0)
    scale = min(max(scale, SHARE_OF_SCALE * typical), typical)
    reachable = max(2 * np.abs(misses).max() * finest_step, 8 * np.spacing(abs(wanted)))
    return min(max(SHARE_OF_SCALE * scale, reachable), LOOSEST_TOLERANCE)
