"""`Karva`: fixed-length chromosomes whose genes are read, level by level, as trees."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import check_whole
from ..core.kernels import Array, random_below, row_bytes
from ..programs.constants import RandomConstants
from ..programs.fast.graph import Graph, build_graph
from ..programs.nodes import MAX_NODES, Node
from ..programs.primitives import LOOP, Primitive
from ..programs.program import Program, checked_names
from ..programs.space import ProgramSpace
from . import notation
from .notation import ARRAY_LENGTH


@dataclass(frozen=True, repr=False)
class Expression(Program):
    """A program that remembers its chromosome, and the sub-tree that each gene expresses."""

    chromosome: str = field(default="", compare=False)
    genes: tuple[Program, ...] = field(default=(), compare=False)
    link: Primitive | None = field(default=None, compare=False)
    strict = True


class _Nodes(NamedTuple):
    codes: Array
    arities: Array
    values: Array
    #: Within its gene.
    positions: Array
    first_argument: Array
    #: One for each gene.
    roots: Array
    sizes: Array
    #: For each "?", the place of its constant among all the genomes' arrays.
    entries: Array


class Karva(ProgramSpace):
    """`genes` genes joined by `link`. A gene is a head of any symbols, then a tail of terminals.

    `functions` is a string of Ferreira's letters, or a list of names and `Primitive`s. `terminals` is a
    string of one-letter variables, or a list of names. `constants`, as for `Trees`, adds the terminal "?",
    a Dc domain of digits after each tail, and an array of constants for each gene. Nothing is protected.

    >>> print(Karva("+-*/Q", "abcd", head=4).parse("Q*+-abcda"))
    sqrt((a + b)*(c - d))

    A genome is a row of integers: the symbols' codes, and then the bits of the arrays' floats.
    """

    strict = True

    def __init__(
        self,
        functions: str | Sequence[str | Primitive],
        terminals: str | Sequence[str],
        head: int = 6,
        genes: int = 1,
        link: str | Primitive = "+",
        constants: Any = None,
    ) -> None:
        check_whole("head", head, 1)
        check_whole("genes", genes, 1)
        self.functions = [
            notation.function_of(each)
            for each in (functions.replace(" ", "") if isinstance(functions, str) else functions)
        ]
        self.names = checked_names([name for name in terminals if name not in (" ", "?")])
        self.head = head
        self.genes = genes
        self.link = notation.function_of(link)
        self.constants = None if constants is None else RandomConstants(constants)
        self.has_tunable_constants = isinstance(constants, tuple)
        self._check(wants_constants="?" in terminals)
        self.letters = notation.letters_for(self.functions, self.names) + ("?" if self.constants else "")
        self.arities = np.array(
            [each.arity for each in self.functions] + [0] * (len(self.letters) - len(self.functions))
        )
        # The tail is just long enough to finish a head that is all functions of the largest arity.
        self.tail = head * (int(self.arities.max()) - 1) + 1
        self.coding_length = head + self.tail
        self.gene_length = self.coding_length + (self.tail if self.constants else 0)
        self.length = genes * self.gene_length
        check_whole("The length of a chromosome", self.length + genes, 1, MAX_NODES)
        self.width = self.length + (genes * ARRAY_LENGTH if self.constants else 0)
        #: For each position, the lowest code allowed there and how many codes are.
        domains = [(0, len(self.letters))] * head + [
            (len(self.functions), len(self.letters) - len(self.functions))
        ] * self.tail
        self.lowest, self.choices = np.array(
            (domains + [(0, ARRAY_LENGTH)] * (self.gene_length - len(domains))) * genes
        ).T
        #: For each column of a genome, its gene; and the position that it travels with in a crossover.
        array_genes = np.arange(self.width - self.length) // ARRAY_LENGTH
        self.gene_of = np.concatenate([np.arange(self.length) // self.gene_length, array_genes])
        self.carriers = np.concatenate([np.arange(self.length), (array_genes + 1) * self.gene_length - 1])
        self.notation = notation.Notation(self.letters, genes, self.coding_length, self.lowest, bool(self.constants))
        self.links = _links(genes, self.link.arity)

    def on_columns(self, mask: Array) -> Array:
        return mask.take(self.carriers, axis=1) if self.constants else mask

    def _check(self, wants_constants: bool) -> None:
        if wants_constants and self.constants is None:
            raise ValueError('The terminal "?" needs values to stand for. Add constants=(-1, 1) or the like.')
        if not self.names:
            raise ValueError("Karva needs at least one variable among its terminals.")
        if LOOP in (*self.functions, self.link):
            raise ValueError("Karva has no loop. Use Trees for programs that need one.")
        if not self.functions and (self.head > 1 or self.constants):
            raise ValueError("With no functions a gene is one variable, so use head=1 and no constants.")
        if self.genes > 1 and (self.link.arity == 1 or (self.genes - 1) % (self.link.arity - 1)):
            raise ValueError(
                f"{self.link.name} takes {self.link.arity} argument(s), so it cannot link {self.genes} genes. "
                "A link of two takes any number, and a link of three takes 3, 5, 7, ..."
            )

    def __repr__(self) -> str:
        return (
            f"Karva({self.letters[: len(self.functions)]!r}, {list(self.names)}, head={self.head}, genes={self.genes})"
        )

    def symbols(self, genomes: Array) -> Array:
        """A view by individual, gene and position."""
        return genomes[:, : self.length].reshape(len(genomes), self.genes, self.gene_length)

    def arrays(self, genomes: Array) -> Array:
        """The constants, by individual, gene and digit."""
        return genomes[:, self.length :].view(float).reshape(len(genomes), self.genes, -1)

    def random(self, count: int, rng: np.random.Generator) -> Array:
        genomes = np.empty((count, self.width), dtype=np.int64)
        genomes[:, : self.length] = self.lowest + random_below(self.choices, (count, self.length), rng)
        if self.constants:
            genomes[:, self.length :] = (
                self.constants.draw(count * self.genes * ARRAY_LENGTH, rng).view(np.int64).reshape(count, -1)
            )
        return genomes

    def _expressed(self, genomes: Array) -> _Nodes:
        """The expressed symbols of the genes, one gene after another. Copies of a gene share one set."""
        genes = self.symbols(genomes).reshape(-1, self.gene_length)
        copies = np.arange(len(genes))
        if not self.constants:  # With their own arrays, hardly any two are the same.
            genes, copies = _distinct_rows(genes.astype(np.uint8))
        arities: Array = self.arities.take(genes[:, : self.head + 1], mode="clip")
        # Reading stops at the first position that no function before it needs; the tail begins with a terminal.
        needed = 1 + arities.cumsum(axis=1)
        done = needed <= np.arange(1, arities.shape[1] + 1)
        done[:, -1] = True
        sizes = needed[np.arange(len(genes)), done.argmax(axis=1)]
        roots = sizes.cumsum() - sizes
        gene = np.arange(len(genes)).repeat(sizes)
        positions = np.arange(len(gene)) - roots.take(gene)
        codes = genes.take(gene * self.gene_length + positions).astype(np.intp)
        arities = self.arities.take(codes)
        # Level by level, a node's arguments come right after those of the nodes before it.
        first_argument = arities.cumsum() - arities + gene + 1
        values, entries = np.zeros(len(codes)), np.arange(0)
        if self.constants:
            # The k-th "?" of a gene takes the k-th digit of its Dc, which picks from the gene's own array.
            marks = (codes == len(self.letters) - 1).nonzero()[0]
            owner = gene[marks]
            digits = genes[owner, self.coding_length + np.arange(len(marks)) - owner.searchsorted(owner)]
            entries = owner * ARRAY_LENGTH + digits
            values[marks] = self.arrays(genomes).take(entries)
        return _Nodes(codes, arities, values, positions, first_argument, roots[copies], sizes[copies], entries)

    def graph(self, genomes: Array) -> Graph:
        nodes = self._expressed(genomes)
        count = len(genomes)
        link = len(self.functions)
        arguments = np.arange(max(int(self.arities.max()), self.link.arity))
        children = nodes.first_argument + np.minimum(arguments[:, None], nodes.arities - 1)
        # The links become further nodes, with the code after the functions'.
        links = np.arange(len(self.links)).repeat(count)
        tops = np.concatenate([nodes.roots.reshape(count, -1).T.ravel(), len(nodes.codes) + np.arange(len(links))])
        parts = np.array(self.links, dtype=np.intp).reshape(-1, self.link.arity).T.take(arguments, axis=0, mode="clip")
        joined = tops.reshape(-1, count)[parts].reshape(len(arguments), len(links))
        return build_graph(
            [*self.functions, self.link],
            len(self.names),
            np.concatenate([nodes.codes + (nodes.codes >= link), np.full(len(links), link)]),
            nodes.values,
            np.concatenate([children, joined], axis=1),
            np.concatenate([self.coding_length - nodes.positions, self.coding_length + 1 + links]),
            tops[-count:],
        )

    def sizes(self, genomes: Array) -> Array:
        return self._expressed(genomes).sizes.reshape(-1, self.genes).sum(axis=1) + len(self.links)

    def constants_in(self, genomes: Array) -> tuple[Array, Array]:
        entries = np.unique(self._expressed(genomes).entries)
        return entries // (self.genes * ARRAY_LENGTH), self.arrays(genomes).take(entries)

    def with_constants(self, genomes: Array, values: Array) -> Array:
        rows, columns = np.divmod(np.unique(self._expressed(genomes).entries), self.genes * ARRAY_LENGTH)
        genomes = genomes.copy()
        genomes[rows, self.length + columns] = values.view(np.int64)
        return genomes

    def program(self, genome: Array) -> Expression:
        nodes = self._expressed(genome[None])
        symbols: list[Node] = [*self.functions, *self.names]
        coded = zip(nodes.codes.tolist(), nodes.values.tolist())
        meanings = [symbols[code] if code < len(symbols) else value for code, value in coded]
        parts = [tuple(meanings[at] for at in _in_prefix_order(nodes, root)) for root in nodes.roots]
        genes = tuple(Program(part, self.names) for part in parts)
        return Expression(self._linked(parts, self.link), self.names, self.text(genome), genes, self.link)

    def columns(self, genome: Array) -> list[list[int]]:
        """For each node of its program, the columns that code it: none for a link, and for a constant its entry in
        the array, its "?" and its digit."""
        nodes = self._expressed(genome[None])
        starts = np.arange(self.genes) * self.gene_length
        parts = []
        for start, root, size in zip(starts.tolist(), nodes.roots.tolist(), nodes.sizes.tolist()):
            own, digit = [[start + position] for position in range(size)], start + self.coding_length
            for position in range(size):
                if self.constants and self.letters[nodes.codes[root + position]] == "?":
                    entry = self.length + start // self.gene_length * ARRAY_LENGTH + int(genome[digit])
                    own[position] = [entry, start + position, digit]
                    digit += 1
            parts.append([own[at - root] for at in _in_prefix_order(nodes, root)])
        return list(self._linked(parts, []))

    def _linked(self, parts: list[Any], link: Any) -> tuple[Any, ...]:
        """The genes' parts as one tree in prefix order, with `link` at each join."""
        for joined in self.links:
            parts = [*parts, (link, *(node for part in joined for node in parts[part]))]
        return parts[-1]

    def text(self, genome: Array) -> str:
        return notation.written(self.notation, self.symbols(genome[None])[0], self.arrays(genome[None])[0])

    def parse(self, text: str, constants: Sequence[Sequence[float]] | None = None) -> Expression:
        """Read a chromosome. The arrays, one for each gene, are in braces in the text or in `constants`."""
        return self.program(notation.read(self.notation, text, constants))

    def encode_each(self, solutions: Iterable[Any]) -> Array:
        texts = [getattr(solution, "chromosome", solution) for solution in solutions]
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("A Karva chromosome is given as its text, or as what Karva.parse returned.")
        return np.array([notation.read(self.notation, text) for text in texts])

    def identities(self, genomes: Array) -> list[bytes]:
        """Only what a gene expresses counts."""
        nodes = self._expressed(genomes)
        symbols = np.column_stack([nodes.codes, nodes.values])
        genes = [
            symbols[root : root + size].tobytes() for root, size in zip(nodes.roots.tolist(), nodes.sizes.tolist())
        ]
        return [b"".join(genes[first : first + self.genes]) for first in range(0, len(genes), self.genes)]

    def diversity(self, genomes: Array) -> float:
        """The share of positions at which neighbours in the population differ."""
        symbols = genomes[:, : self.length]
        return np.count_nonzero(symbols[1:] != symbols[:-1]) / max(symbols[1:].size, 1)

    def to_bytes(self, genomes: Array) -> list[bytes]:
        symbols = genomes[:, : self.length].astype(np.uint8)
        return row_bytes(np.concatenate([symbols, genomes[:, self.length :].astype("<i8").view(np.uint8)], axis=1))

    def from_bytes(self, keys: Sequence[bytes]) -> Array:
        rows = np.frombuffer(b"".join(keys), dtype=np.uint8).reshape(len(keys), 8 * self.width - 7 * self.length)
        return np.concatenate([rows[:, : self.length], rows[:, self.length :].copy().view("<i8")], axis=1)

    def describe(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("functions", "head", "genes", "link")}
        return {"kind": "Karva", "terminals": self.names, "constants": self.constants and self.constants.source, **own}


def _in_prefix_order(nodes: _Nodes, root: int) -> list[int]:
    order = []
    waiting = [root]
    while waiting:
        order.append(at := waiting.pop())
        waiting += reversed(range(nodes.first_argument[at], nodes.first_argument[at] + nodes.arities[at]))
    return order


def _distinct_rows(matrix: Array) -> tuple[Array, Array]:
    """The different rows, and for each row of `matrix` its place among them."""
    places: dict[bytes, int] = {}
    copies = np.array([places.setdefault(row, len(places)) for row in row_bytes(matrix)])
    return np.frombuffer(b"".join(places), dtype=matrix.dtype).reshape(len(places), -1), copies


def _links(genes: int, arity: int) -> list[list[int]]:
    """What each link joins: genes count from 0, and the links' own results follow on.

    A link of two adds each gene in turn. A wider one joins neighbours first, so IF works in threes.
    """
    if arity == 2:
        return [[genes + link - 1 if link else 0, link + 1] for link in range(genes - 1)]
    return [list(range(link * arity, (link + 1) * arity)) for link in range((genes - 1) // max(arity - 1, 1))]
