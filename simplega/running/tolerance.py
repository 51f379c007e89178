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
from .evaluation import Caller, Evaluator
from .returns import Function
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
        self.seed = state.seed
        self.is_settled = state.generation >= 0 and not self._has_unknown_scale()
        if not self.is_settled:  # These hold if the run ends within its first population.
            self.constraints.set_tolerances(
                [_fitting(each, np.empty((0, 1)), 0.0, first_look=True) for each in setup.constraints]
            )
        # Solutions that were supplied or repaired may lie on the equality, and tell nothing of its scale.
        self.given = len(setup.options.get("initial", ())) if state.generation < 0 else 0
        self.none_is_random = bool(setup.repair) or self.given >= setup.parts[0].size
        for each in setup.constraints if self.none_is_random else ():
            if isinstance(each.fn, str) and _equals_zero(each):
                raise ValueError(
                    f"No random solution is evaluated, so nothing shows the scale of {each.fn!r}. Give it a tolerance."
                )

    def _has_unknown_scale(self) -> bool:
        pairs = zip(self.constraints.constraints, self.constraints.tolerances)
        return any(_equals_zero(each) and not np.any(tolerance) for each, tolerance in pairs)

    def __call__(self, genomes: Array) -> Population:
        population = self.evaluate(genomes)
        if self.is_settled:
            return population
        constraints, given, self.given = self.constraints, self.given, 0
        blocks = _blocks(population.constraints, constraints.columns)
        if any(_equals_zero(each) and np.isnan(block).all() for each, block in zip(constraints.constraints, blocks)):
            return population  # Nobody is feasible at any tolerance, so it can wait for a batch that has values.
        if self.none_is_random:
            functions = self.setup.caller.functions[-len(constraints) :]
            self._settle([*map(self._sampled, constraints.constraints, functions, constraints.columns)])
        else:
            self._settle([block[given:] for block in blocks])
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
        self._settle(_blocks(sample.constraints, apart.constraints.columns))

    def _sampled(self, constraint: Constraint, function: Function, width: int) -> Array:
        """What an equality to 0 returns for random solutions. Any other has a scale in the value that it wants."""
        space, values = self.setup.space, [np.empty((0, width))]
        for genome in space.random(SAMPLE, np.random.default_rng(self.seed)) if _equals_zero(constraint) else ():
            columns, halt, _ = Caller(space, [function])(genome[None])
            if isinstance(halt, KeyboardInterrupt | SystemExit):
                raise halt
            # It may fail on a solution that was not repaired, which is no fault of the run.
            values += [column.astype(float).reshape(1, width) for column in columns if column.size == width]
        return np.concatenate(values)

    def _settle(self, blocks: list[Array]) -> None:
        self.is_settled = True
        pairs = zip(self.constraints.constraints, blocks)
        self.constraints.set_tolerances([_fitting(*each, self._finest_step()) for each in pairs])

    def _finest_step(self) -> float:
        """As a share of its range. An equality cannot be met more closely than the grid allows."""
        space = self.setup.space
        genes = space.coding.genes if isinstance(space, GeneSpace) else ()
        return min((1 / gene.last for gene in genes if isinstance(gene, Real) and not gene.step), default=0.0)


def _blocks(values: Array, columns: list[int]) -> list[Array]:
    return np.split(values.astype(float), np.cumsum(columns)[:-1], axis=1)


def _equals_zero(constraint: Constraint) -> bool:
    return bool((constraint.open_tolerances() & (constraint.limits(0)[0].ravel() == 0)).any())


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
