"""The tolerance of an equality that was given none. It follows the constraint's scale, so units do not matter."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.encoding import GeneSpace
from ..core.kernels import Array
from ..core.population import Population
from ..core.reals import Real
from .batches import Evaluate, Unfinished
from .cache import Cache, entries_of
from .constraints import LOOSEST_TOLERANCE, Constraint, ConstraintSet
from .evaluation import Evaluator
from .setup import Setup, State

#: The tolerance as a share of the scale: six digits, which a simulator in single precision still has.
SHARE_OF_SCALE = 1e-6
#: Random solutions enough to show a scale.
SAMPLE = 20


class Calibration:
    """The outermost wrapper of `evaluate`. It sets the tolerances by the first population, and then only passes on."""

    def __init__(self, evaluate: Evaluate, setup: Setup, state: State, cache: Cache | None) -> None:
        assert state.evaluator.constraints
        self.evaluate, self.setup, self.cache = evaluate, setup, cache
        self.constraints: ConstraintSet = state.evaluator.constraints
        self.is_settled = state.generation >= 0
        if not self.is_settled:  # These hold if the run ends within its first population.
            self.constraints.set_tolerances(
                [_fitting(each, np.empty((0, 1)), 0.0, first_look=True) for each in setup.constraints]
            )

    def __call__(self, genomes: Array) -> Population:
        population = self.evaluate(genomes)
        if self.is_settled:
            return population
        constraints = self.constraints
        # Solutions that were supplied or repaired may lie on the equality, and tell nothing of its scale.
        first = len(population) if self.setup.repair else len(self.setup.options.get("initial", ()))
        self._settle(population.constraints[first:], constraints.columns)
        violations = constraints.violations(population.constraints)
        population = replace(population, violations=violations, limits=constraints.limits)
        if self.cache:
            self.cache.known.update(zip(population.space.identities(population.genomes), entries_of(population)))
        return population

    def settle_apart(self, rng: np.random.Generator) -> None:
        """By a random sample that belongs to no run, where the first population would be too small to tell."""
        apart = Evaluator(self.setup.caller, self.setup.constraints)
        try:
            sample = apart(self.setup.space.random(SAMPLE, rng))
        except Unfinished as unfinished:
            unfinished.rule()
        assert apart.constraints
        self._settle(sample.constraints, apart.constraints.columns)

    def _settle(self, values: Array, columns: list[int]) -> None:
        self.is_settled = True
        blocks = np.split(values.astype(float), np.cumsum(columns)[:-1], axis=1)
        pairs = zip(self.constraints.constraints, blocks)
        self.constraints.set_tolerances([_fitting(*each, self._finest_step()) for each in pairs])

    def _finest_step(self) -> float:
        """As a share of its range. An equality cannot be met more closely than the grid allows."""
        space = self.setup.space
        genes = space.coding.genes if isinstance(space, GeneSpace) else ()
        return min((1 / gene.last for gene in genes if isinstance(gene, Real) and not gene.step), default=0.0)


def _fitting(constraint: Constraint, values: Array, finest_step: float, first_look: bool = False) -> Array:
    """For each number that it returns. One tolerance serves a constraint that only later shows that it has several."""
    lower, _, stated = constraint.stated()
    wanted = np.asarray(lower, dtype=float).ravel() + np.zeros(values.shape[1])
    columns = np.broadcast_to(values.T, (len(wanted), len(values)))
    tolerances = [
        _tolerance(value, column - value, finest_step, first_look) if is_open else stated
        for value, column, is_open in zip(wanted, columns, np.resize(constraint.open_tolerances(), len(wanted)))
    ]
    return np.squeeze(tolerances)


def _tolerance(wanted: float, misses: Array, finest_step: float, first_look: bool) -> float:
    """The scale is the wanted value, or how far random solutions miss it on their shorter side if that is less.

    With neither, the equality lies in a corner whose scale cannot be seen, and it is held very tightly.
    """
    misses = misses[np.isfinite(misses) & (misses != 0)]
    if not len(misses):
        return min(SHARE_OF_SCALE * abs(wanted), LOOSEST_TOLERANCE) if wanted or first_look else LOOSEST_TOLERANCE
    shorter_side = max(min(misses.max(), -misses.min()), 0)
    typical = float(np.median(np.abs(misses)))
    scale = min((each for each in (abs(wanted), shorter_side) if each), default=0)
    scale = min(max(scale, SHARE_OF_SCALE * typical), typical)
    reachable = max(2 * np.abs(misses).max() * finest_step, 8 * np.spacing(abs(wanted)))
    return min(max(SHARE_OF_SCALE * scale, reachable), LOOSEST_TOLERANCE)
