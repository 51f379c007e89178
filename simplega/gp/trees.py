"""`Trees`: the space of programs that a function set and a terminal set can build."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..core.checks import check_name, check_whole
from ..core.kernels import Array
from ..programs.actions import DEEPEST, ActingProgram, Action, action, refuse_as_formula
from ..programs.fast.graph import Graph, build_graph, graph_of
from ..programs.nodes import MAX_NODES, Node
from ..programs.parsing import Reader
from ..programs.primitives import LOOP, LOOP_VARIABLES, PROTECTED, Primitive, find
from ..programs.program import Program
from ..programs.space import ProgramSpace
from .forest import Forest, sizes_of
from .grammar import Grammar


def as_genomes(trees: Sequence[bytes]) -> Array:
    return np.fromiter(trees, dtype=object, count=len(trees))


class Trees(ProgramSpace):
    """Programs built from `functions` (names, or `Primitive`s) and `terminals` (variables' names, or numbers).

    `constants` adds ephemeral random constants: a range `(low, high)`, a list of values, or a function of `rng`.
    Giving `returns`, the root's type, turns typing on; `types` has those of variables that are not float.
    The first population is "ramped" half-and-half over `initial_depth`, or all "full", or all "grow".

    >>> trees = Trees(["+", "*", "/"], ["x", 1])
    >>> print(trees.parse("x * x + 1 / x"))
    x*x + pdiv(1, x)
    """

    def __init__(
        self,
        functions: Sequence[str | Primitive],
        terminals: Sequence[str | float],
        constants: Any = None,
        *,
        initial_depth: tuple[int, int] = (2, 6),
        method: str = "ramped",
        max_depth: int = 17,
        max_size: int = 1000,
        returns: Any = None,
        types: Mapping[str, Any] | None = None,
        protected: bool = True,
    ) -> None:
        if isinstance(functions, str) or isinstance(terminals, str):
            raise TypeError('Trees takes lists, as in Trees(["+", "*", "sin"], ["x", "y"]).')
        if types and returns is None:
            raise ValueError("Typed trees need the type of their result too, such as returns=float.")
        check_name("initialisation method", method, ["ramped", "full", "grow"])
        check_whole("max_depth", max_depth, 1, MAX_NODES)
        check_whole("max_size", max_size, 2, MAX_NODES)
        check_whole("The number of functions and terminals", len(functions) + len(terminals), 1, 10_000)
        if np.shape(initial_depth) != (2,):
            raise TypeError("initial_depth is the least and the greatest depth, such as (2, 6).")
        check_whole("The least initial depth", initial_depth[0], 1)
        check_whole("The greatest initial depth", initial_depth[1], initial_depth[0])
        self.functions = [each if isinstance(each, Action) else find(each, protected) for each in functions]
        self.acts = any(isinstance(function, Action) for function in self.functions)
        if len({function.name for function in set(self.functions)}) < len(set(self.functions)):
            raise ValueError("Two different functions have the same name. Rename one.")
        self.terminals = list(terminals)
        self.constants = constants
        self.types = types or {}
        self.returns = returns
        self.initial_depth = tuple(initial_depth)
        self.method = method
        self.protected = protected
        self.max_depth, self.max_size = max_depth, max_size
        self.grammar = Grammar(self.functions, terminals, constants, self.types, returns)
        self.names = self.grammar.names
        self.has_tunable_constants = isinstance(constants, tuple)
        self.least_depth = self._least_depth()

    @classmethod
    def of_actions(
        cls,
        /,
        *,
        initial_depth: tuple[int, int] = (2, 6),
        method: str = "ramped",
        max_depth: int = 17,
        max_size: int = 1000,
        **branches: int,
    ) -> Trees:
        """Programs that act: each name has a count of branches, and `Program.run` says what the names do.

        >>> program = Trees.of_actions(hop=0, skip=0, twice=1).parse("twice(hop)")
        >>> program.run(hop=lambda: "hop!", skip=lambda: "skip!", twice=lambda branch: branch() + branch())
        'hop!hop!'
        """
        check_whole("The max_depth of actions", max_depth, 1, DEEPEST)
        for name, count in branches.items():
            check_whole(f"The count of {name}'s branches", count)
            if not name.isidentifier():
                raise ValueError(f"Name the action {name!r} with letters, digits and underscores only.")
        functions = [action(name, count) for name, count in branches.items() if count]
        terminals = [name for name, count in branches.items() if not count]
        if not functions or not terminals:
            raise ValueError("A tree needs an action with no branches and one with some, as in move=0, both=2.")
        return cls(
            functions, terminals, initial_depth=initial_depth, method=method, max_depth=max_depth, max_size=max_size
        )

    def __repr__(self) -> str:
        return f"Trees({self.functions}, {self.terminals})"

    def _least_depth(self) -> int:
        """That of the shallowest tree with a function at its root."""
        for depth in range(1, min(self.max_depth, len(self.grammar.types) + 1) + 1):
            if any(self.grammar.arities[code] for code, _ in self.grammar.options(0, depth, True)):
                return depth
        raise ValueError(
            "No tree within max_depth can be built: no function returns the root's type from arguments "
            "that the terminals can supply. Add a function or a terminal of the missing type."
        )

    def random(self, count: int, rng: np.random.Generator) -> Array:
        low, high = self.initial_depth
        trees: list[bytes] = []
        seen: set[bytes] = set()
        for number in range(count):
            full = number % 2 == 0 if self.method == "ramped" else self.method == "full"
            depth = low + number // 2 % (high - low + 1) if self.method == "ramped" else high
            for _ in range(5):  # A duplicate wastes a place, but a small grammar may have nothing else.
                if (tree := self.random_tree(depth, full, rng)) not in seen:
                    break
            trees.append(tree)
            seen.add(tree)
        return as_genomes(trees)

    def random_tree(self, depth: int, full: bool, rng: np.random.Generator) -> bytes:
        """A tree with a function at its root. One that grows too large is tried again, less deep."""
        depth = min(depth, self.max_depth)
        for _ in range(1000):
            depth = max(depth, self.least_depth)
            if tree := self.grammar.grow(0, depth, rng, full=full, root_function=True, most=self.max_size):
                return tree
            depth = min(depth - 1, depth * 9 // 10)
        raise ValueError(f"No tree of these functions fits in max_size={self.max_size}. Raise it.")

    def _reader(self) -> Reader:
        own = {
            plain: find(safe)
            for plain, safe in PROTECTED.items()
            if self.protected and find(plain) not in self.functions
        }
        return Reader(self.names, own | {function.name: function for function in self.functions})

    def parse(self, text: str) -> Program:
        """Read infix text, in which /, ln and sqrt mean this space's versions of them."""
        return self._parsed(self._reader().infix(text))

    def parse_prefix(self, text: str) -> Program:
        return self._parsed(self._reader().prefix(text))

    def _parsed(self, nodes: Sequence[Node]) -> Program:
        """Any formula has a value, but only what this space allows can be run."""
        program = Program(tuple(nodes), self.names)
        return self.program(self.encode_each([program])[0]) if self.acts else program

    def program(self, genome: bytes) -> Program:
        nodes = self.grammar.decode(genome)
        if self.acts:
            return ActingProgram(nodes, self.names, tuple(self.functions))
        if LOOP in self.functions and LOOP not in nodes:  # With no loop, its variables are 0, and print as that.
            nodes = tuple(0.0 if node in LOOP_VARIABLES else node for node in nodes)
        return Program(nodes, self.names)

    def encode_each(self, solutions: Iterable[Any]) -> Array:
        programs = [self.parse(each) if isinstance(each, str) else each for each in solutions]
        for program in programs:
            if not isinstance(program, Program):
                raise TypeError(f"A tree is a Program or its text, not {program!r:.80}.")
            if self.acts and any(isinstance(node, float) for node in program.nodes):
                raise ValueError("Trees of actions do not allow numbers. Use only the names of the actions.")
            if program.size > self.max_size or (program.size > self.max_depth and program.depth > self.max_depth):
                raise ValueError(
                    f"A tree of depth {program.depth} and size {program.size} passes max_depth={self.max_depth} "
                    f"or max_size={self.max_size}. Raise the limit."
                )
        return as_genomes([self.grammar.encode(program.nodes) for program in programs])

    def editable(self, genome: bytes) -> Program:
        return self.program(genome)

    def graph(self, genomes: Array) -> Graph:
        if self.acts:
            refuse_as_formula()
        if LOOP in self.functions:
            return graph_of(list(self.decode_each(genomes)))
        forest = Forest(genomes, self.grammar)
        stages = forest.depths.max() - forest.depths
        return build_graph(
            self.grammar.primitives,
            len(self.names),
            forest.codes,
            forest.nodes["value"],
            forest.children(),
            stages,
            forest.roots,
        )

    def sizes(self, genomes: Array) -> Array:
        return sizes_of(genomes)

    def _constant_places(self, forest: Forest) -> Array:
        """Numbers among the terminals stay as they are, and so does what is encapsulated."""
        fixed = [each for each in self.terminals if not isinstance(each, str)]
        is_constant = (forest.codes == self.grammar.choices[-1][0]) & (forest.nodes["sealed"] == 0)
        return np.flatnonzero(is_constant & ~np.isin(forest.nodes["value"], fixed))

    def constants_in(self, genomes: Array) -> tuple[Array, Array]:
        places = self._constant_places(forest := Forest(genomes, self.grammar))
        return forest.roots.searchsorted(places, side="right") - 1, forest.nodes["value"][places]

    def with_constants(self, genomes: Array, values: Array) -> Array:
        forest = Forest(genomes, self.grammar)
        nodes = forest.nodes.copy()
        nodes["value"][self._constant_places(forest)] = values
        edges, joined = (np.append(forest.roots, len(nodes)) * nodes.itemsize).tolist(), nodes.tobytes()
        return as_genomes([joined[start:stop] for start, stop in zip(edges, edges[1:])])

    def text(self, genome: bytes) -> str:
        return str(self.program(genome))

    def identities(self, genomes: Array) -> list[bytes]:
        if not Forest(genomes, self.grammar).nodes["sealed"].any():
            return genomes.tolist()
        return [self.grammar.encode(self.grammar.decode(tree)) for tree in genomes]  # Without the capsules' marks.

    def to_bytes(self, genomes: Array) -> list[bytes]:
        return genomes.tolist()

    def from_bytes(self, keys: Sequence[bytes]) -> Array:
        return as_genomes(keys)

    def describe(self) -> dict[str, Any]:
        names = "functions terminals constants initial_depth method max_depth max_size returns types protected"
        return {"kind": "Trees", **{name: getattr(self, name) for name in names.split()}}
