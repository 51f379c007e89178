"""`LearnedJoins`: where an order's cost is a sum over neighbouring items, those costs can be worked out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.kernels import Array, fittest
from ...core.population import Population, join
from ...core.run import Learner, Run, new_state
from ...permutations.space import Permutation
from ..parts import Improver
from .shortening import Tour

#: Fewer items are soon searched through. With more, the samples would not fit in memory.
FEWEST_ITEMS, MOST_ITEMS = 12, 400
#: Random orders evaluated for each unknown cost: with a third to spare, least squares converges quickly.
SAMPLES_PER_JOIN, BATCH = 1.33, 1000
#: So many tours are shortened under the learned costs, each with so many kicks for an item.
TOURS, KICKS_PER_ITEM = 6, 5


@dataclass
class Attempt:
    is_made: bool = False
    spent: int = 0


@dataclass(frozen=True)
class LearnedJoins(Improver, Learner[Attempt]):
    """An improver that fits a cost to each pair of neighbours, by least squares, and shortens tours under those costs.

    It acts once, when the run has made as many evaluations as it will need itself, and only if a few
    evaluations show that the objective is such a sum, the same in both directions.
    """

    state: Attempt = new_state(Attempt)
    works_on = Permutation
    survives_restart = True

    def __call__(self, population: Population, run: Run[Permutation]) -> Population:
        length = run.space.length
        samples = int(SAMPLES_PER_JOIN * length * (length + 1) / 2)
        self.state.spent += len(population) + run.spent
        if self.state.is_made or self.state.spent < samples or not FEWEST_ITEMS <= length <= MOST_ITEMS:
            return population
        self.state.is_made = True
        if not _is_a_sum_of_joins(run):
            return population
        first, turned = _costs(np.array([order := run.space.random(1, run.rng)[0], np.roll(order, length // 2)]), run)
        # An order with two ends is a closed tour through one more item, which stands for its start and its finish.
        tour = Tour(_fitted_costs(samples, not np.isclose(first, turned, rtol=1e-12, atol=0), run))
        starts = [np.append(order.astype(np.intp), length)[: tour.size] for order in run.space.random(TOURS, run.rng)]
        tours = [tour.shortened(start, KICKS_PER_ITEM * length, run.rng) for start in starts]
        orders = [np.roll(each, -1 - each.argmax())[:length] for each in tours]
        everyone = join([population, run.evaluate(run.space.from_editable(orders))])
        return everyone.take(fittest(run.fitness_of(everyone), len(population)))


def _costs(orders: Array, run: Run[Permutation]) -> Array:
    return -run.goal.merit(run.evaluate(orders)).astype(float)


@np.errstate(invalid="ignore")
def _is_a_sum_of_joins(run: Run[Permutation]) -> bool:
    """If it is, two reversals that lie apart have effects that add up, and reversing everything has none."""
    half = run.space.length // 2
    for order in run.space.random(3, run.rng):
        left, right, both = order.copy(), order.copy(), order.copy()
        left[1 : half - 1] = both[1 : half - 1] = order[1 : half - 1][::-1]
        right[half:-1] = both[half:-1] = order[half:-1][::-1]
        costs = _costs(np.array([order, order[::-1], left, right, both]), run)
        changes = costs - costs[0]
        if not np.abs([changes[1], changes[2] + changes[3] - changes[4]]).max() < 1e-6 * np.ptp(costs):
            return False
    return True


def _fitted_costs(samples: int, has_ends: bool, run: Run[Permutation]) -> Array:
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import lsqr

    orders = run.space.random(samples, run.rng)
    costs = np.concatenate([_costs(orders[at : at + BATCH], run) for at in range(0, samples, BATCH)])
    orders, costs = orders[np.isfinite(costs)], costs[np.isfinite(costs)]
    if has_ends:
        orders = np.insert(orders, 0, run.space.length, axis=1)
    size = orders.shape[1]
    following = np.roll(orders, 1, axis=1)
    joins = (np.minimum(orders, following) * size + np.maximum(orders, following)).ravel()
    uses = csr_array((np.ones(joins.size), joins, np.arange(0, joins.size + 1, size)), (len(orders), size * size))
    fitted = lsqr(uses, (costs - costs.mean()) / (np.ptp(costs) or 1), iter_lim=150)[0].reshape(size, size)
    return _levelled(fitted + fitted.T)


def _levelled(costs: Array) -> Array:
    """A cost added to all of one item's joins changes no comparison of tours, so the fit cannot find it.

    Choosing it so that each item's two cheapest joins cost nothing makes those its nearest neighbours.
    """
    for _ in range(30):
        cheapest = np.partition(costs + np.diag(np.full(len(costs), np.inf)), 1, axis=1)[:, :2].mean(axis=1)
        costs = costs - (cheapest[:, None] + cheapest) / 2
    return costs
