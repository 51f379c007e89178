"""Simple methods for a GA to be measured against. Each is a function from a space to a GA that behaves so."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.bits import BitSpace
from ..core.encoding import GeneCoding, GeneSpace, Integer
from ..core.kernels import Array, as_floats, random_below
from ..core.mutation import Flips
from ..core.population import Population
from ..core.reals import Real
from ..core.replacement import Plus
from ..core.run import Learner, Run, new_state
from ..core.space import Space
from ..core.variation import Operator, Step, Variation
from ..gp.operators import SubtreeMutation
from ..gp.trees import Trees
from ..permutations.mutation import InversionMutation
from ..permutations.space import Permutation
from ..strategies.algorithm import GA
from ..strategies.defaults.textbook import textbook
from ..strategies.genes.numbers import GeneOperator, moved
from ..strategies.one_to_one import Everyone, OneToOne
from ..strategies.parts import Improver

#: Steepest ascent looks at every neighbour up to this many; otherwise, and where they cannot be listed, at a sample.
MOST_NEIGHBOURS, SAMPLE = 5000, 100
#: Annealing's steps on a number range over this many powers of ten.
STEP_DECADES = 5
#: It sets its first temperature by this many worse neighbours.
WARMING = 20
#: It ends this many times colder. Discrete moves freeze soon; on numbers, ever smaller steps go on being taken.
DISCRETE_COOLING, COOLING_ON_NUMBERS = 20, 1000
#: With no budget, it cools over this many steps, and then over twice as many each time.
FIRST_COOLING = 1000


@dataclass(frozen=True)
class Resample(Operator[Space]):
    """Ignore the parent."""

    def draw(self, genomes: Array, run: Run[Space]) -> Array:
        return run.space.random(len(genomes), run.rng)

    def apply(self, genomes: Array, choices: Array, space: Space) -> Array:
        return choices


def random_search(space: Space) -> GA:
    """A baseline: every individual is drawn afresh."""
    return GA(100, Everyone(), variation=Resample(), elitism=0)


def _usual_mutation(space: Space) -> Any:
    if isinstance(space, Permutation | Trees):
        return InversionMutation() if isinstance(space, Permutation) else SubtreeMutation()
    if (mutation := textbook(space).get("mutation")) is None:
        raise ValueError("This space names no mutation. Give the baseline one, as in partial(baseline, mutation=...).")
    return mutation


def hill_climbing(space: Space, mutation: Any = None) -> GA:
    """A baseline: one individual, replaced by its mutant whenever that is no worse."""
    return GA(1, Everyone(), variation=mutation or _usual_mutation(space), replacement=Plus())


@dataclass(frozen=True)
class OneFlip(Flips):
    """Flip one bit of each string: a random one, or each `in_turn`."""

    in_turn: bool = False

    def draw(self, genomes: Array, run: Run[BitSpace]) -> Array:
        count, length = genomes.shape
        bits = np.arange(count) % length if self.in_turn else random_below(length, count, run.rng)
        return np.arange(0, genomes.size, length) + bits


@dataclass(frozen=True)
class EachInversion(InversionMutation):
    def draw(self, genomes: Array, run: Run[Permutation]) -> Array:
        return np.resize([*itertools.combinations(range(run.space.length), 2)], (len(genomes), 2))


@dataclass(frozen=True)
class RestartAtPeak(Improver):
    def __call__(self, population: Population, run: Run[Any]) -> Population:
        now, before = ([key.item(0) for key in run.goal.standing(each)] for each in (population, run.population))
        return population if now > before else run.evaluate(run.space.random(1, run.rng))


def steepest_ascent(space: Space, mutation: Any = None) -> GA:
    """A baseline: go to the best neighbour while that is better, and then start again at random.

    The neighbours are all single flips, or all inversions; or else a hundred mutants.
    """
    count = space.length if isinstance(space, BitSpace) else math.comb(space.length, 2)
    if mutation is None and count <= MOST_NEIGHBOURS and isinstance(space, BitSpace | Permutation):
        mutation = OneFlip(in_turn=True) if isinstance(space, BitSpace) else EachInversion()
    else:
        count, mutation = SAMPLE, mutation or (OneFlip() if isinstance(space, BitSpace) else _usual_mutation(space))
    return GA(1, Everyone(), variation=mutation, replacement=Plus(count), improver=RestartAtPeak())


@dataclass(frozen=True)
class OneStep(GeneOperator):
    """Change one gene: a number by a step of any order of size, and a choice to any other."""

    def children(self, parents: Array, coding: GeneCoding, rng: np.random.Generator) -> Array:
        steps = np.zeros(parents.shape)
        for row, (place, size, side) in enumerate(rng.random((len(parents), 3)).tolist()):
            gene = coding.genes[place := int(place * len(coding.genes))]
            own, last = int(parents[row, place]), gene.last
            if isinstance(gene, Real | Integer):
                upwards = own == 0 or (own < last and side < 0.5)
                steps[row, place] = (1 if upwards else -1) * last * max(10.0**-STEP_DECADES, 1 / (last or 1)) ** size
            else:
                steps[row, place] = (own + 1 + int(size * last)) % (last + 1) - own
        return moved(parents, steps, coding, rng)


@dataclass
class Losses:
    """By how much the first few worse neighbours were worse: in violation, and in score."""

    seen: list[list[float]] = field(default_factory=lambda: [[], []])


@dataclass(frozen=True)
class Metropolis(OneToOne, Learner[Losses]):
    """Take a worse child with probability exp(-loss / T). T falls geometrically, from the median of the first losses.

    Violation counts first, with a temperature of its own.
    """

    steps: int | None = None
    cooling: float = DISCRETE_COOLING
    state: Losses = new_state(Losses)

    def __call__(
        self, parents: Population, children: Population, picks: Array, steps: Sequence[Step], run: Run[Any]
    ) -> tuple[Population, Array]:
        (old, new) = ([as_floats(key).item(0) for key in run.goal.standing(each)[:2]] for each in (parents, children))
        if new >= old or self._forgives(int(new[0] == old[0]), old, new, run):
            return children, np.array([1])
        return parents, np.array([0])

    def _forgives(self, key: int, old: list[float], new: list[float], run: Run[Any]) -> bool:
        loss, seen = old[key] - new[key], self.state.seen[key]
        if not loss < 1e300:
            return False
        if len(seen) < WARMING:
            seen[:] = sorted([*seen, loss])
        progress = run.generation / self.steps if self.steps else math.log2(1 + run.generation / FIRST_COOLING) % 1
        return run.rng.random() < math.exp(-loss / seen[len(seen) // 2] * self.cooling ** min(progress, 1))


def simulated_annealing(space: Space, max_evaluations: int | None = None, mutation: Any = None) -> GA:
    """A baseline: one individual, which takes a worse neighbour less and less often as the budget is spent."""
    if mutation is None and isinstance(space, BitSpace):
        mutation = OneStep() if isinstance(space, GeneSpace) else OneFlip()
    steps: list[Variation] = [mutation or _usual_mutation(space)]
    has_numbers = isinstance(space, GeneSpace) and any(gene.last > COOLING_ON_NUMBERS for gene in space.coding.genes)
    rule = Metropolis(max_evaluations and int(max_evaluations), COOLING_ON_NUMBERS if has_numbers else DISCRETE_COOLING)
    return GA(1, Everyone(), variation=steps, replacement=rule)


BASELINES: dict[str, Callable[..., GA]] = {
    each.__name__: each for each in (random_search, hill_climbing, steepest_ascent, simulated_annealing)
}
