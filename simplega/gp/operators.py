"""Operators on trees. Each replaces one slice of its parent; a child past the limits is its parent again."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.checks import check_probability, check_whole
from ..core.kernels import Array
from ..core.run import Run
from ..core.variation import Operator
from .forest import Forest, sizes_of
from .grammar import NODE
from .trees import Trees, as_genomes

#: The marks on an encapsulated subtree, which can be moved or replaced only as a whole.
CAPSULE, INSIDE_CAPSULE = 1, 2


class Splices(NamedTuple):
    """In each tree, nodes `starts` up to `stops` give way to a graft. Places count from the root's 0."""

    starts: Array
    stops: Array
    grafts: list[bytes]


class TreeOperator(Operator[Trees]):
    works_on = Trees

    @abstractmethod
    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        """For each tree, the node whose subtree is replaced (-1 for none), and what replaces it."""

    def draw(self, genomes: Array, run: Run[Trees]) -> Splices:
        space = run.space
        forest = Forest(genomes, space.grammar)
        points, grafts = self.propose(forest, space, run.rng)
        allowed = (points >= 0) & _within_limits(forest, points, grafts, space)
        starts, stops = np.where(allowed, [points - forest.roots, forest.ends[points] - forest.roots], 0)
        return Splices(starts, stops, [graft if ok else b"" for graft, ok in zip(grafts, allowed.tolist())])

    def apply(self, genomes: Array, choices: Splices, space: Trees) -> Array:
        starts, stops = (choices.starts * NODE.itemsize).tolist(), (choices.stops * NODE.itemsize).tolist()
        pieces = zip(genomes.tolist(), starts, stops, choices.grafts)
        return as_genomes([tree[:start] + graft + tree[stop:] for tree, start, stop, graft in pieces])

    def explain(self, choices: Splices, index: int, space: Trees) -> str:
        graft = choices.grafts[index]
        return f"node {choices.starts[index] + 1} becomes {space.text(graft)}" if graft else "no change fits"


def _within_limits(forest: Forest, points: Array, grafts: list[bytes], space: Trees) -> Array:
    sizes = sizes_of(grafts)
    room = space.max_depth - forest.depths[points]
    fits = forest.sizes - (forest.ends[points] - points) + sizes <= space.max_size
    # A graft is less deep than it is large, so only the large ones need measuring.
    if len(doubtful := np.flatnonzero(sizes - 1 > room)):
        fits[doubtful] &= Forest([grafts[row] for row in doubtful], space.grammar).tree_depths <= room[doubtful]
    return fits


def _reachable(forest: Forest) -> Array:
    return forest.nodes["sealed"] != INSIDE_CAPSULE


def _open_functions(forest: Forest) -> Array:
    return (forest.arities > 0) & (forest.nodes["sealed"] == 0)


def _arguments(forest: Forest, point: int) -> Array:
    places = [point + 1]
    while len(places) < forest.arities[point]:
        places.append(forest.ends[places[-1]])
    return np.array(places)


@dataclass(frozen=True)
class SubtreeCrossover(TreeOperator):
    """Exchange a subtree of each parent, of the same type.

    Half of a tree's nodes are leaves, and swapping those changes little, so a point is
    a function with probability `function_rate` (Koza 1992).
    """

    function_rate: float = 0.9
    parents = 2

    def __post_init__(self) -> None:
        check_probability("function_rate", self.function_rate)

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        allowed = _reachable(forest)
        points = self._points(forest, allowed, rng)
        if space.grammar.typed:
            mothers_type = forest.types[points[0::2]].repeat(2).repeat(forest.sizes)
            points[1::2] = self._points(forest, allowed & (forest.types == mothers_type), rng)[1::2]
        mates = points.reshape(-1, 2)[:, ::-1].ravel()
        return np.where(mates < 0, -1, points), forest.subtrees(np.maximum(mates, 0))

    def _points(self, forest: Forest, allowed: Array, rng: np.random.Generator) -> Array:
        is_function = forest.arities > 0
        functions = forest.pick(allowed & is_function, rng)
        leaves = forest.pick(allowed & ~is_function, rng)
        wants_function = rng.random(len(leaves)) < self.function_rate
        return np.where((wants_function & (functions >= 0)) | (leaves < 0), functions, leaves)


@dataclass(frozen=True)
class SubtreeMutation(TreeOperator):
    """Replace a random subtree by a newly grown one, of at most `depth`."""

    depth: int = 4

    def __post_init__(self) -> None:
        check_whole("The mutation depth", self.depth)

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        points = forest.pick(_reachable(forest), rng)
        room = np.minimum(space.max_depth - forest.depths[points], self.depth)
        return _grown(points, forest, room, space, rng)


def _grown(
    points: Array, forest: Forest, depths: Array, space: Trees, rng: np.random.Generator
) -> tuple[Array, list[bytes]]:
    grammar = space.grammar
    grafts = [
        grammar.grow(kind, depth, rng, full=False, root_function=False, most=space.max_size) or b""
        if point >= 0 and grammar.least_depth[kind] <= depth
        else b""
        for point, kind, depth in zip(points.tolist(), forest.types[points].tolist(), depths.tolist())
    ]
    return np.where(sizes_of(grafts) > 0, points, -1), grafts


@dataclass(frozen=True)
class ShrinkMutation(TreeOperator):
    """Replace a random function's subtree, other than the whole tree, by a terminal."""

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        points = forest.pick(_reachable(forest) & (forest.arities > 0) & (forest.depths > 0), rng)
        return _grown(points, forest, np.zeros_like(points), space, rng)


@dataclass(frozen=True)
class PointMutation(TreeOperator):
    """Change one node into another that takes and returns the same types. Its arguments stay."""

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        grammar = space.grammar
        points = forest.pick(forest.nodes["sealed"] == 0, rng)
        grafts = []
        for (code, _, value), subtree in zip(forest.nodes[points].tolist(), forest.subtrees(points)):
            others = [choice for choice in grammar.look_alikes(code) if choice != (code, value)]
            grafts.append(grammar.random_node(others, rng)[1] + subtree[NODE.itemsize :] if others else subtree)
        return points, grafts


@dataclass(frozen=True)
class HoistMutation(TreeOperator):
    """Make one of the parent's own subtrees the whole child, which is therefore smaller."""

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        points = forest.pick(_reachable(forest) & (forest.arities > 0) & (forest.depths > 0) & (forest.types == 0), rng)
        return np.where(points < 0, -1, forest.roots), forest.subtrees(points)


@dataclass(frozen=True)
class Permutation(TreeOperator):
    """Shuffle the arguments of one function, each among those of its own type."""

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        points = forest.pick(_open_functions(forest) & (forest.arities > 1), rng)
        return points, [self._shuffled(forest, point, rng) if point >= 0 else b"" for point in points.tolist()]

    @staticmethod
    def _shuffled(forest: Forest, point: int, rng: np.random.Generator) -> bytes:
        places = _arguments(forest, point)
        types = forest.types[places]
        places[types.argsort(kind="stable")] = places[np.lexsort((rng.random(len(places)), types))]
        return forest.nodes[point].tobytes() + b"".join(forest.subtrees(places))


@dataclass(frozen=True)
class Encapsulation(TreeOperator):
    """Seal a subtree, other than the whole tree, so that operators treat it as a single terminal."""

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        points = forest.pick(_open_functions(forest) & (forest.depths > 0), rng)
        capsules = [np.frombuffer(subtree, dtype=NODE).copy() for subtree in forest.subtrees(points)]
        for capsule in capsules:
            capsule["sealed"] = [CAPSULE] + [INSIDE_CAPSULE] * (len(capsule) - 1) if len(capsule) else []
        return points, [capsule.tobytes() for capsule in capsules]


@dataclass(frozen=True)
class Create(TreeOperator):
    """Ignore the parent, and make a new tree as for the first population."""

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        low, high = space.initial_depth
        return forest.roots, [
            space.random_tree(int(rng.integers(low, high + 1)), rng.random() < 0.5, rng) for _ in forest.roots
        ]


@dataclass(frozen=True)
class Prune(TreeOperator):
    """Replace every function at the offspring `depth` by a random terminal. List it after the other operators.

    In a typed tree, where a type has no terminal, the cut is made at the nearest ancestor that can be regrown.
    """

    depth: int

    def __post_init__(self) -> None:
        check_whole("The offspring depth", self.depth, 1)

    def propose(self, forest: Forest, space: Trees, rng: np.random.Generator) -> tuple[Array, list[bytes]]:
        too_deep = forest.tree_depths > self.depth
        grafts = [self._pruned(forest, root, space, rng) if cut else b"" for root, cut in zip(forest.roots, too_deep)]
        return np.where(too_deep, forest.roots, -1), grafts

    def _pruned(self, forest: Forest, root: int, space: Trees, rng: np.random.Generator) -> bytes:
        grammar = space.grammar
        pieces = []
        at = root
        while at < forest.ends[root]:
            symbol = grammar.symbols[forest.codes[at]]
            room = self.depth - int(forest.depths[at])
            if (
                all(grammar.least_depth[kind] < room for kind in symbol.takes)
                or grammar.least_depth[symbol.returns] > room
            ):
                pieces.append(forest.nodes[at].tobytes())
                at += 1
            else:
                grown = grammar.grow(symbol.returns, room, rng, full=False, root_function=False, most=space.max_size)
                pieces.append(grown or forest.subtrees(np.array([at]))[0])
                at = forest.ends[at]
        return b"".join(pieces)

    def explain(self, choices: Splices, index: int, space: Trees) -> str:
        return f"pruned at depth {self.depth}" if choices.grafts[index] else ""
