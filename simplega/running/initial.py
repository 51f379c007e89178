"""`initial=`: the user's own members of the first population."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..chromosomes.chromosome import Chromosome
from ..core.bits import Bits
from ..core.encoding import GeneSpace
from ..core.kernels import Array
from ..core.reals import Real
from ..core.space import Space
from ..permutations.space import Permutation
from .calling.caller import Caller
from .constraints import Constraint
from .judge import Judge, measured_apart

#: A feasible neighbour on the grid is sought among this many random ones, up to this many steps away.
NEIGHBOURS, FURTHEST = 200, 8
RESOLVED_BITS = 44


def as_individuals(initial: Iterable[Any], space: Space) -> list[Any]:
    if isinstance(initial, str | dict) or not isinstance(initial, Iterable):
        raise TypeError(f"initial is a list of individuals. For just one, write [{initial!r}].")
    if hasattr(initial, "columns"):
        raise TypeError('Give a DataFrame\'s rows as initial=frame.to_dict("records"), or frame.to_numpy().')
    individuals = list(initial)
    takes_arrays = isinstance(space, Bits | Chromosome | Permutation) and not space.named
    if isinstance(space, Permutation) and any(
        isinstance(each, str) and each not in (space.items or ()) for each in individuals
    ):
        return individuals
    is_one_flat_array = takes_arrays and individuals and not any(map(_could_be_an_individual, individuals))
    return [individuals] if is_one_flat_array else individuals


def _could_be_an_individual(given: Any) -> bool:
    return set(given) <= set("01 ") if isinstance(given, str) else isinstance(given, Iterable)


def initial_genomes(individuals: Sequence[Any], caller: Caller, constraints: Sequence[Constraint]) -> Array:
    """A real number moves to the nearest point of its grid, unless that would take a feasible solution over a limit."""
    space = caller.space
    genomes = space.encode_each(individuals)
    if isinstance(space, GeneSpace) and any(callable(each.fn) for each in constraints):
        rounding = _Rounding(space, caller, constraints)
        for row, given in enumerate(individuals):
            if not space.is_chromosome(given) and (reals := _rounded_genes(space, given, genomes[row : row + 1])):
                genomes[row] = rounding.feasible(given, genomes[row : row + 1], reals)
    return genomes


def _rounded_genes(space: GeneSpace, given: Any, genome: Array) -> list[int]:
    """All the real genes, if any was rounded: to make up for that, another may have to move too."""
    (rounded,) = space.decode_each(genome)
    values = [space.gene_values(each) if isinstance(space, Chromosome) else [each] for each in (given, rounded)]
    reals = [at for at, gene in enumerate(space.coding.genes) if isinstance(gene, Real)]
    before, after = values
    return reals if any(before[at] != after[at] for at in reals) else []


class _Rounding:
    """This calls the constraints alone: once, and more often only if the nearest point breaks one."""

    def __init__(self, space: GeneSpace, caller: Caller, constraints: Sequence[Constraint]) -> None:
        self.space, self.is_apart = space, [callable(each.fn) for each in constraints]
        self.caller, self.judge = caller.only(self.is_apart), Judge(caller, constraints)

    def feasible(self, given: Any, nearest: Array, reals: list[int]) -> Array:
        least = self._violation(nearest, self.caller)
        if not least or self._violation(nearest, self._as_given(given)):
            return nearest[0]
        best = self.space.coding.numbers(nearest)
        # On a grid as fine as a float, a single step is lost in rounding.
        stride = np.maximum(self.space.coding.last[reals] >> RESOLVED_BITS, 1)
        for steps in _moves(len(reals)):
            trial = best.copy()
            trial[0, reals] = np.minimum(np.maximum(trial[0, reals] + steps * stride, 0), self.space.coding.last[reals])
            if (violation := self._violation(self.space.coding.genomes(trial), self.caller)) < least:
                best, least = trial, violation
            if not least:
                return self.space.coding.genomes(best)[0]
        raise ValueError(
            f"The initial solution {given!r:.200} is feasible, but no point near it on the grid is. "
            "Give its Real variables more bits, or the constraint a tolerance."
        )

    def _violation(self, genome: Array, caller: Caller) -> float:
        violations = measured_apart(caller, self.judge, genome).violations
        return float(violations[:, np.repeat(self.is_apart, self.judge.columns)].sum())

    def _as_given(self, given: Any) -> Caller:
        """Its functions get the solution as it was given, in place of the rounded one."""

        def on_given(function: Callable[..., Any], /, *alone: Any, **named: Any) -> Any:
            solution = _with_values(named or alone[0], given, self.space)
            return function(**solution) if named else function(solution)

        functions = [each._replace(call=each.call and partial(on_given, each.call)) for each in self.caller.functions]  # type: ignore[arg-type]
        return replace(self.caller, functions=functions)


def _with_values(rounded: Any, given: Any, space: GeneSpace) -> Any:
    """The solution as it was given, in the form in which a function gets the rounded one."""
    if isinstance(space, Chromosome) and not space.is_flat:
        solution = rounded.copy()
        own = solution[0] if isinstance(solution, np.ndarray) else solution  # A vectorised function gets a batch.
        for at, part in zip(space.names or range(len(space.parts)), space.parts):
            if isinstance(part, Real | Chromosome):
                own[at] = _with_values(own[at], given[at], part)
        return solution
    return (
        np.array(given, dtype=rounded.dtype).reshape(rounded.shape) if isinstance(rounded, np.ndarray) else float(given)
    )


def _moves(count: int) -> Iterator[Array]:
    """One step in each variable alone; then random steps in all, for where two limits meet at a sharp angle."""
    for gene in range(count):
        for step in (-1, 1):
            yield np.where(np.arange(count) == gene, step, 0)
    rng = np.random.default_rng(0)
    for trial in range(NEIGHBOURS):
        reach = 1 + trial * FURTHEST // NEIGHBOURS
        yield rng.integers(-reach, reach + 1, count)
