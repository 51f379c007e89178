"""Another library's optimiser as a configuration. It is counted, stopped and judged as ours are."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..chromosomes.chromosome import Chromosome
from ..core.bits import Bits
from ..core.encoding import GeneSpace, Integer, Variable
from ..core.kernels import Array
from ..core.population import Population
from ..core.reals import Real
from ..core.space import Space
from ..permutations.space import Permutation
from ..running.evolution import Evolution
from ..running.stopping import Stopped
from ..strategies.objectives import SeveralGoals

#: A point's cost and its constraints are paid for once, if they are asked for within this many points of each other.
REMEMBERED = 10_000


@dataclass(frozen=True)
class Outside:
    """A configuration that calls `optimizer(problem)`, with a `MeteredProblem`. What it returns is ignored."""

    optimizer: Callable[[MeteredProblem], object]

    def __post_init__(self) -> None:
        if not callable(self.optimizer):
            raise TypeError(f"Outside takes a function of one argument, the problem; not {self.optimizer!r}.")

    def run(self, evolution: Evolution) -> None:
        with evolution.under_way():
            try:
                self.optimizer(MeteredProblem(evolution))
                reason = "returned"
            except Stopped as stopped:
                reason = stopped.rule
            evolution.finish(reason, 0)


def on_finest_grid(space: Any) -> Any:
    """A coarse grid is the GA's own device. It would leave a method that follows slopes with none to follow."""
    if isinstance(space, Chromosome):
        parts = [on_finest_grid(part) for part in space.parts]
        return Chromosome(dict(zip(space.names, parts)) or parts)
    if not isinstance(space, GeneSpace | Bits | Permutation):
        raise ValueError("An outside optimiser works on numbers, bits or an order; not on programs.")
    return Real(space.low, space.high, log=space.log) if isinstance(space, Real) and not space.step else space


class MeteredProblem:
    """A point is a flat array with a number for each variable; a `Choice` goes by its index. Rows are several points.

    Numbers are clipped to the `bounds`, and rounded where `integers` says. A call past the budget ends the run.
    """

    def __init__(self, evolution: Evolution) -> None:
        self._evolution = evolution
        self.space: Space = evolution.setup.space
        self.seed = evolution.state.seed
        self.budget = evolution.state.stopping.max_evaluations
        own = self.space.coding.genes if isinstance(self.space, GeneSpace) else []
        self._genes = (
            own or [Integer(0, 1 if isinstance(self.space, Bits) else self.space.length - 1)] * self.space.length
        )
        self.bounds = np.array([_ends(gene) for gene in self._genes], dtype=float)
        self.integers = np.array([not isinstance(gene, Real) for gene in self._genes])
        #: Of points that were paid for lately, the costs or the constraints that have not been read yet.
        self._unread: OrderedDict[tuple[str, bytes], Array] = OrderedDict()

    def cost(self, x: ArrayLike) -> Any:
        """To be minimised, whatever the problem's direction; an array, if there are several objectives."""
        return self._read(x, "cost", "constraints")

    def constraints(self, x: ArrayLike) -> Array:
        """A number for each limit, which is at most 0 where that holds. An equality has two limits."""
        return self._read(x, "constraints", "cost")

    def _read(self, x: ArrayLike, what: str, other: str) -> Any:
        points = np.atleast_2d(np.asarray(x, dtype=float))
        if points.shape[1:] != (len(self._genes),):
            raise ValueError(f"A point here is {len(self._genes)} numbers; this has the shape {np.shape(x)}.")
        keys = [point.tobytes() for point in points]
        found = {key: self._unread.pop((what, key)) for key in keys if (what, key) in self._unread}
        if unpaid := [row for row, key in enumerate(keys) if key not in found]:
            population = self._evaluated(points[unpaid])
            values = {"cost": self._costs(population), "constraints": _excesses(population)}
            for row, asked, unasked in zip(unpaid, values[what], values[other]):
                found[keys[row]], self._unread[other, keys[row]] = asked, unasked
        while len(self._unread) > REMEMBERED:
            self._unread.popitem(last=False)
        rows = np.array([found[key] for key in keys])
        return rows if np.ndim(x) == 2 else rows[0]

    def _costs(self, population: Population) -> Array:
        goal = self._evolution.setup.goal
        costs = -np.column_stack(goal.scores(population)).astype(float)
        costs[np.isnan(costs)] = np.inf
        return costs if isinstance(goal, SeveralGoals) and costs.shape[1] > 1 else costs[:, 0]

    def _evaluated(self, points: Array) -> Population:
        points = np.clip(np.where(np.isnan(points), self.bounds[:, 0], points), *self.bounds.T)
        points = np.where(self.integers, np.rint(points), points)
        if isinstance(self.space, GeneSpace):
            numbers = [[_number(gene, value) for gene, value in zip(self._genes, point)] for point in points.tolist()]
            genomes = self.space.coding.genomes(np.array(numbers, dtype=object))
        else:
            genomes = self.space.from_editable(list(points))
        population = self._evolution.evaluator(genomes)
        self._evolution.state.best_ever.consider(population, 0)
        return population


def _excesses(population: Population) -> Array:
    limits = population.limits
    values = population.constraints.astype(float).reshape(len(population), len(limits.names))
    below, above = limits.lower - values, values - limits.upper
    return np.concatenate([below[:, limits.lower > -np.inf], above[:, limits.upper < np.inf]], axis=1)


def _ends(gene: Variable) -> tuple[float, float]:
    return (gene.low, gene.high) if isinstance(gene, Real | Integer) else (0, gene.last)


def _number(gene: Variable, value: float) -> int | None:
    return gene.number_of(value) if isinstance(gene, Real | Integer) else int(value)
