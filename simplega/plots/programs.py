"""Programs drawn as trees."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..gep.karva import Expression
from ..programs.nodes import Node, arity
from ..programs.primitives import Primitive
from ..programs.printing import infix
from ..programs.program import Program
from .style import GREY, axes_or_new, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_DRAWN_NODES = 1000


def label_of(node: Node) -> str:
    return node.name if isinstance(node, Primitive) else f"{node:.3g}" if isinstance(node, float) else node


def _layout(nodes: Sequence[Node]) -> tuple[list[float], list[int], list[list[int]]]:
    """Each node's place across, its depth and its children. Leaves are evenly spaced, and parents centred."""
    children: list[list[int]] = [[] for _ in nodes]
    across, depths = [0.0] * len(nodes), [0] * len(nodes)
    open_nodes: list[int] = []
    leaves = 0
    for index, node in enumerate(nodes):
        if open_nodes:
            parent = open_nodes.pop()
            children[parent].append(index)
            depths[index] = depths[parent] + 1
        open_nodes += [index] * arity(node)
        across[index] = leaves
        leaves += not arity(node)
    for index in reversed(range(len(nodes))):
        if children[index]:
            across[index] = (across[children[index][0]] + across[children[index][-1]]) / 2
    return across, depths, children


def _draw(trees: Sequence[Sequence[Node]], axes: Axes | None, titles: Sequence[str] = ()) -> Axes:
    if (count := sum(map(len, trees))) > MAX_DRAWN_NODES:
        raise ValueError(
            f"{count:,} nodes would be illegible; the limit is {MAX_DRAWN_NODES:,}. Print the program instead."
        )
    layouts = [_layout(nodes) for nodes in trees]
    width = sum(max(across) + 1.5 for across, _, _ in layouts)
    depth = max(max(depths) for _, depths, _ in layouts)
    axes = axes_or_new(axes, (min(max(0.75 * width, 5), 30), min(2 + 0.65 * depth, 20)))
    inches = [pixels / axes.figure.dpi for pixels in axes.bbox.size]
    size = max(min(12, 28 * inches[0] / width, 30 * inches[1] / (depth + 1)), 4)
    left = 0.0
    for number, (nodes, (across, depths, children)) in enumerate(zip(trees, layouts)):
        for index, node in enumerate(nodes):
            x, y = left + across[index], -depths[index]
            for child in children[index]:
                axes.plot([x, left + across[child]], [y, y - 1], color=GREY, linewidth=1)
            box = {"boxstyle": "round,pad=0.3", "facecolor": "#cfe6f5" if arity(node) else "#fbe7bd", "edgecolor": GREY}
            axes.text(x, y, literal(label_of(node)), ha="center", va="center", size=size, bbox=box)
        if titles:
            axes.text(left + across[0], 0.55, titles[number], ha="center", va="center", size=size)
        left += max(across) + 1.5
    axes.set(xlim=(-0.75, width - 0.75), ylim=(-depth - 0.5, 0.9 if titles else 0.5))
    axes.set_axis_off()
    return axes


def tree(program: Program, axes: Axes | None = None) -> Axes:
    return _draw([program.nodes], axes)


def genes(expression: Expression, axes: Axes | None = None) -> Axes:
    """The sub-tree of each GEP gene, and beneath them the linked formula with each gene's part in brackets."""
    if not isinstance(expression, Expression) or not expression.link:
        raise TypeError("genes draws a program from Karva. For any other, use plots.tree.")
    axes = _draw(
        [gene.nodes for gene in expression.genes], axes, [f"gene {number}" for number in range(len(expression.genes))]
    )
    parts = [
        f"[{infix([float(f'{n:.3g}') if isinstance(n, float) else n for n in gene.nodes])}]"
        for gene in expression.genes
    ]
    link = expression.link
    formula = (
        f" {link.name} ".join(parts)
        if link.precedence or len(parts) == 1
        else f"linked by {link.name}: {', '.join(parts)}"
    )
    wrapped = textwrap.fill(formula, int(axes.bbox.width / axes.figure.dpi * 12))
    axes.text(0.5, 0, literal(wrapped), transform=axes.transAxes, ha="center", va="top", size=11)
    return axes
