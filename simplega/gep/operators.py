"""Ferreira's operators. Each keeps functions out of the tails, so every child is a valid program."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.checks import check_probability, check_whole
from ..core.crossover import MaskCrossover, NPoint
from ..core.kernels import Array, random_below, successes
from ..core.run import Run
from ..core.space import Space
from ..core.variation import Operator, Variation
from ..programs.rates import Share
from .karva import Karva
from .notation import ARRAY_LENGTH


class KarvaOperator(Operator[Karva]):
    works_on = Karva

    def missing(self, space: Karva) -> str | None:
        """What the space lacks for this operator, if anything."""
        return None

    def check(self, space: Space) -> None:
        super().check(space)
        if isinstance(space, Karva) and (missing := self.missing(space)):
            raise ValueError(f"{self!r} needs a Karva with {missing}. Leave the operator out.")


class Changes(NamedTuple):
    rows: Array
    columns: Array
    codes: Array


@dataclass(frozen=True)
class SymbolMutation(KarvaOperator):
    """Redraw each position, with probability `per_position_rate`, from all that may stand there.

    The default changes two positions of a chromosome. The same symbol may be drawn again.
    """

    per_position_rate: float | None = None

    def __post_init__(self) -> None:
        check_probability("per_position_rate", 0 if self.per_position_rate is None else self.per_position_rate)

    def draw(self, genomes: Array, run: Run[Karva]) -> Changes:
        space = run.space
        rate = min(2 / space.length, 0.5) if self.per_position_rate is None else self.per_position_rate
        rows, columns = np.divmod(successes(len(genomes) * space.length, rate, run.rng), space.length)
        return Changes(rows, columns, space.lowest[columns] + random_below(space.choices[columns], len(rows), run.rng))

    def apply(self, genomes: Array, choices: Changes, space: Karva) -> Array:
        genomes[choices.rows, choices.columns] = choices.codes
        return genomes

    def explain(self, choices: Changes, index: int, space: Karva) -> str:
        own = choices.columns[choices.rows == index]
        return "redraw position " + ", ".join(map(str, own)) if len(own) else ""


@dataclass(frozen=True)
class ConstantMutation(SymbolMutation):
    """Redraw each entry of each gene's array with probability `per_position_rate`."""

    per_position_rate: float = 0.01

    def missing(self, space: Karva) -> str | None:
        return None if space.constants else "constants"

    def draw(self, genomes: Array, run: Run[Karva]) -> Changes:
        space = run.space
        entries = space.genes * ARRAY_LENGTH
        rows, columns = np.divmod(successes(len(genomes) * entries, self.per_position_rate, run.rng), entries)
        assert space.constants
        return Changes(rows, space.length + columns, space.constants.draw(len(rows), run.rng).view(np.int64))

    def explain(self, choices: Changes, index: int, space: Karva) -> str:
        own = [divmod(int(column) - space.length, ARRAY_LENGTH) for column in choices.columns[choices.rows == index]]
        return "redraw " + ", ".join(f"A{gene}[{digit}]" for gene, digit in own) if own else ""


class Insertions(NamedTuple):
    """Copy `lengths` symbols from `sources` in before `targets`. Positions count along the chromosome from 0."""

    sources: Array
    lengths: Array
    targets: Array


@dataclass(frozen=True)
class ISTransposition(KarvaOperator):
    """Copy a short run from any gene's head or tail into a head, anywhere but at the root.

    The symbols after it move right, and those pushed past the head's end are lost.
    """

    lengths: tuple[int, ...] = (1, 2, 3)

    def __post_init__(self) -> None:
        for length in self.lengths or [0]:
            check_whole("A transposon's length", length, 1)

    def missing(self, space: Karva) -> str | None:
        return None if space.head > 1 else "a head of 2 or more"

    def domains(self, space: Karva) -> tuple[range, range]:
        """Within a gene: where a run may lie, and where it may be inserted."""
        return range(space.coding_length), range(1, space.head)

    def draw(self, genomes: Array, run: Run[Karva]) -> Insertions:
        space = run.space
        origin, destination = self.domains(space)
        limits = np.array([[len(self.lengths)], [space.genes], [space.genes], [len(destination)]])
        which, from_gene, to_gene, place = random_below(limits, (4, len(genomes)), run.rng)
        lengths = np.minimum(self.lengths, len(origin))[which]
        starts = origin.start + random_below(len(origin) + 1 - lengths, len(genomes), run.rng)
        return Insertions(
            from_gene * space.gene_length + starts, lengths, to_gene * space.gene_length + destination.start + place
        )

    def apply(self, genomes: Array, choices: Insertions, space: Karva) -> Array:
        end = self.domains(space)[1].stop
        # Every position from a target to the end of its domain is rewritten, `steps` being how far along it is.
        rows, steps = (np.arange(end) < (end - choices.targets % space.gene_length)[:, None]).nonzero()
        sources, lengths, targets = (column[rows] for column in choices)
        genomes[rows, targets + steps] = genomes[rows, steps + np.where(steps < lengths, sources, targets - lengths)]
        return genomes

    def chosen(self, choices: Insertions, space: Karva) -> Array:
        """For a picture of it: which positions of each child hold the copy."""
        room = self.domains(space)[1].stop - choices.targets % space.gene_length
        steps = np.arange(space.length) - choices.targets[:, None]
        return (steps >= 0) & (steps < np.minimum(choices.lengths, room)[:, None])

    def explain(self, choices: Insertions, index: int, space: Karva) -> str:
        source, length, target = (column[index] for column in choices)
        return f"copy positions {source} to {source + length - 1} in before {target}" if length else "no function found"


@dataclass(frozen=True)
class DcTransposition(ISTransposition):
    """IS transposition among the digits: copy a run of any Dc into a Dc, which keeps its length."""

    def missing(self, space: Karva) -> str | None:
        return None if space.constants else "constants"

    def domains(self, space: Karva) -> tuple[range, range]:
        digits = range(space.coding_length, space.gene_length)
        return digits, digits


@dataclass(frozen=True)
class RISTransposition(ISTransposition):
    """From a random place in a head, find the next function, and copy a run starting there to that gene's root."""

    def missing(self, space: Karva) -> str | None:
        return None if space.functions else "functions"

    def draw(self, genomes: Array, run: Run[Karva]) -> Insertions:
        space = run.space
        limits = np.array([[len(self.lengths)], [space.genes], [space.head]])
        which, gene, place = random_below(limits, (3, len(genomes)), run.rng)
        heads = space.symbols(genomes)[np.arange(len(genomes)), gene, : space.head]
        candidates = (heads < len(space.functions)) & (np.arange(space.head) >= place[:, None])
        starts = candidates.argmax(axis=1)
        roots = gene * space.gene_length
        lengths = np.minimum(
            np.array(self.lengths)[which], np.where(candidates.any(axis=1), space.coding_length - starts, 0)
        )
        return Insertions(roots + starts, lengths, roots)


@dataclass(frozen=True)
class GeneTransposition(KarvaOperator):
    """Move a gene other than the first to the front, with its array."""

    def missing(self, space: Karva) -> str | None:
        return None if space.genes > 1 else "two or more genes"

    def draw(self, genomes: Array, run: Run[Karva]) -> Array:
        space = run.space
        return 1 + random_below(space.genes - 1, len(genomes), run.rng)

    def apply(self, genomes: Array, choices: Array, space: Karva) -> Array:
        genes = np.arange(space.genes)
        rows = np.arange(len(genomes))[:, None]
        order = genes - (genes <= choices[:, None])
        order[:, 0] = choices
        parts = [space.symbols(genomes), space.arrays(genomes).view(np.int64)]
        return np.concatenate([part[rows, order].reshape(len(genomes), -1) for part in parts], axis=1)

    def explain(self, choices: Array, index: int, space: Karva) -> str:
        return f"gene {choices[index]} moves to the front"


@dataclass(frozen=True)
class GeneRecombination(MaskCrossover[Karva]):
    """Exchange the genes at one random place, with their arrays."""

    works_on = Karva

    def draw(self, genomes: Array, run: Run[Karva]) -> Array:
        space = run.space
        return random_below(space.genes, len(genomes) // 2, run.rng)

    def mask(self, choices: Array, space: Karva) -> Array:
        return space.gene_of[: space.length] == choices[:, None]

    def explain(self, choices: Array, index: int, space: Karva) -> str:
        return f"exchange gene {choices[index // 2]}"


def gep_operators(
    space: Karva,
    mutation: float | None = None,
    one_point: float = 0.3,
    two_point: float = 0.3,
    gene_recombination: float = 0.1,
    is_transposition: float = 0.1,
    ris_transposition: float = 0.1,
    gene_transposition: float = 0.1,
    dc_transposition: float = 0.1,
    constant_mutation: float = 0.01,
    lengths: tuple[int, ...] = (1, 2, 3),
) -> list[Variation]:
    """For `GA(variation=...)`: those of Ferreira's operators that fit the space, in her order.

    The two mutation rates are per position. The others are shares of the population.
    """
    variations: list[Variation] = [SymbolMutation(mutation)]
    if space.constants and constant_mutation:
        variations.append(ConstantMutation(constant_mutation))
    transpositions = [
        (ISTransposition(lengths), is_transposition),
        (RISTransposition(lengths), ris_transposition),
        (GeneTransposition(), gene_transposition),
        (DcTransposition(lengths), dc_transposition),
    ]
    variations += [Share(operator, rate) for operator, rate in transpositions if rate and not operator.missing(space)]
    variations += [
        Share(NPoint(cuts), rate) for cuts, rate in ((1, one_point), (2, two_point)) if rate and cuts < space.length
    ]
    return variations + (
        [Share(GeneRecombination(), gene_recombination)] if gene_recombination and space.genes > 1 else []
    )
