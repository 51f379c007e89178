"""Tuning a program's constants: by small random steps, or by least squares."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.checks import check_probability, check_whole
from ...core.kernels import Array, fittest
from ...core.population import Population, join
from ...core.run import Run
from ...core.space import Space
from ...core.variation import Operator
from ...programs.cases import Cases
from ...programs.space import Programs, ProgramSpace
from ..parts import Improver

#: A nudge's size ranges over this many powers of ten below the constant's own, so both rough and fine steps occur.
NUDGE_DECADES = 3
#: A probe's distance as a share of the constant: the root of a float's precision.
PROBE = 2**-26
#: Slopes are taken on at most this many cases, evenly spread.
MOST_CASES = 200
#: Fitting goes on while a step leaves less than this share of the squared error.
WORTHWHILE = 0.7
#: Marquardt's damping. It keeps constants that repeat each other from running off together.
DAMPING = 1e-7


def _check_constants(part: object, space: Space) -> None:
    if not isinstance(space, ProgramSpace) or not space.has_tunable_constants:
        raise ValueError(f"{type(part).__name__} needs Trees or Karva with constants=(low, high). Leave it out.")


@dataclass(frozen=True)
class NudgeConstant(Operator[ProgramSpace]):
    """Add a Gaussian step to one constant of each program. The step's size is from a thousandth of it to all of it."""

    def check(self, space: Space) -> None:
        _check_constants(self, space)

    def draw(self, genomes: Array, run: Run[ProgramSpace]) -> tuple[Array, Array]:
        """Each constant's owner, and its step."""
        owners, values = run.space.constants_in(genomes)
        order = np.lexsort((run.rng.random(len(owners)), owners))
        chosen = order[np.diff(owners[order], prepend=-1) > 0]
        sizes = (np.abs(values[chosen]) + 0.1) * 10 ** -run.rng.uniform(0, NUDGE_DECADES, len(chosen))
        steps = np.zeros(len(values))
        steps[chosen] = run.rng.normal(0, sizes)
        return owners, steps

    def apply(self, genomes: Array, choices: tuple[Array, Array], space: ProgramSpace) -> Array:
        return space.with_constants(genomes, space.constants_in(genomes)[1] + choices[1])

    def explain(self, choices: tuple[Array, Array], index: int, space: ProgramSpace) -> str:
        owners, steps = choices
        return "".join(
            f"constant {at + 1} moves by {step:.3g}" for at, step in enumerate(steps[owners == index]) if step
        )


@dataclass(frozen=True)
class FitConstants(Improver):
    """An improver that fits the constants of a `share` of the population to the `cases`, by Gauss and Newton's method.

    The fittest is always among them. Every probe counts as an evaluation, and a fit is kept only if it is better.
    """

    cases: Cases = field(repr=False)
    share: float = 0.5
    steps: int = 6

    def __post_init__(self) -> None:
        if not isinstance(self.cases, Cases):
            raise TypeError(f"FitConstants takes the Cases to fit, not {self.cases!r:.80}.")
        check_probability("FitConstants' share", self.share)
        check_whole("FitConstants' steps", self.steps, 1)

    def check(self, space: Space) -> None:
        _check_constants(self, space)

    def __call__(self, population: Population, run: Run[Any]) -> Population:
        chosen = run.rng.random(len(population)) < self.share
        chosen[fittest(run.fitness_of(population), 1)] = True
        owners, _ = run.space.constants_in(population.genomes)
        rows = np.intersect1d(np.flatnonzero(chosen), owners)
        for _ in range(self.steps):
            if not len(rows):
                break
            rows, fitted, is_promising = self._stepped(rows, population.genomes[rows], run)
            if len(rows):
                both = run.fitness_of(join([population.take(rows), trial := run.evaluate(fitted)]))
                is_better = both[len(rows) :] > both[: len(rows)]
                population = population.replaced(rows[is_better], trial.take(np.flatnonzero(is_better)))
                rows = rows[is_better & is_promising]
        return population

    def _outputs(self, genomes: Array, space: ProgramSpace) -> Array:
        every = len(self.cases) // MOST_CASES + 1
        inputs = self.cases.X[::every, self.cases.column_order(space.names)]
        return Programs(space, genomes).predict(inputs) - self.cases.y[::every]

    def _stepped(self, rows: Array, genomes: Array, run: Run[ProgramSpace]) -> tuple[Array, Array, Array]:
        """Of those that a step would help: their rows, their new genomes, and whether it would help much."""
        space = run.space
        owners, values = space.constants_in(genomes)
        probes, reach = _probes(genomes, owners, values, space)
        run.evaluate(probes)
        errors = self._outputs(np.concatenate([genomes, probes]), space)
        with np.errstate(all="ignore"):
            slopes = (errors[len(genomes) :] - errors[owners]) / reach[:, None]
            steps, left = _least_squares(slopes, errors[: len(genomes)], owners)
        helps = left < 0.999
        return rows[helps], space.with_constants(genomes, values + steps)[helps], left[helps] < WORTHWHILE


def _places_within(owners: Array) -> Array:
    """For each constant, its number within its own program."""
    return np.arange(len(owners)) - owners.searchsorted(owners)


def _probes(genomes: Array, owners: Array, values: Array, space: ProgramSpace) -> tuple[Array, Array]:
    """For each constant, a copy of its program in which it alone has moved; and how far."""
    reach = PROBE * (np.abs(values) + 0.01)
    copies = genomes[owners]
    copy_owners, moved = space.constants_in(copies)
    moved[copy_owners.searchsorted(np.arange(len(owners))) + _places_within(owners)] += reach
    return space.with_constants(copies, moved), reach


def _least_squares(slopes: Array, errors: Array, owners: Array) -> tuple[Array, Array]:
    """Each constant's step; and for each program, the share of its squared error that would be left."""
    places = _places_within(owners)
    lengths = np.linalg.norm(slopes, axis=1)
    is_usable = (lengths > 0) & (lengths < np.inf)
    jacobians = np.zeros((len(errors), places.max() + 1, errors.shape[1]))
    jacobians[owners[is_usable], places[is_usable]] = slopes[is_usable] / lengths[is_usable, None]
    errors = np.nan_to_num(errors, posinf=0, neginf=0)
    normal = jacobians @ jacobians.transpose(0, 2, 1) + DAMPING * np.eye(jacobians.shape[1])
    steps = -np.linalg.solve(normal, jacobians @ errors[:, :, None])[:, :, 0]
    left = errors + np.einsum("pc,pcr->pr", steps, jacobians)
    own = np.where(is_usable, steps[owners, places] / lengths, 0)
    return np.nan_to_num(own, posinf=0, neginf=0), np.vecdot(left, left) / np.vecdot(errors, errors)
