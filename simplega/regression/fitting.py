"""Fitting a formula's constants by least squares."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.kernels import Array
from .calculus import Interval, Nodes, Shape, output_range
from .simplifying import simplified

#: An unexplained share of variance below this is rounding error: the formula is exact.
EXACT = 1e-22


class Sample:
    """Rows to fit, and the box of all the data, anywhere in which a formula must be defined."""

    def __init__(
        self, X: Array, y: Array, names: Sequence[str], box: Mapping[str, Interval], emphasis: Array | None = None
    ) -> None:
        self.X, self.y, self.box = X, y, box
        self.columns = dict(zip(names, np.ascontiguousarray(X.T)))
        self.varying = [name for name, column in self.columns.items() if column.min() < column.max()]
        self.positive = [name for name in self.varying if box[name][0] > 0]
        #: What each row's error is multiplied by: the root of its weight.
        self.emphasis = np.ones(len(y)) if emphasis is None else emphasis
        self.mean = float(np.average(y, weights=self.emphasis**2)) if np.ptp(y) else float(y[0])
        self.spread = float(np.sum((self.emphasis * (y - self.mean)) ** 2)) or float(y @ y) or 1.0


class Fit:
    """A formula on a sample."""

    def __init__(self, nodes: Nodes, sample: Sample, shape: Shape | None = None) -> None:
        self.nodes = nodes
        self.sample = sample
        self.shape = shape or Shape(nodes)
        self.values = self.shape.values(nodes, sample.columns)
        self.residual = (sample.y - self.values[0]) * sample.emphasis
        #: 1 - R-square.
        self.error = float(self.residual @ self.residual) / sample.spread

    @cached_property
    def is_safe(self) -> bool:
        return self.error < math.inf and output_range(self.nodes, self.sample.box) is not None

    @cached_property
    def influences(self) -> list[Any]:
        return self.shape.influences(self.values, self.sample.emphasis)

    @cached_property
    def jacobian(self) -> tuple[Array, Array]:
        """How the output moves with each free constant, as rows of length 1; and their lengths before."""
        rows = np.array([self.influences[place] for place in self.shape.free]).reshape(-1, len(self.residual))
        return unit_rows(rows)

    def subtree(self, place: int) -> Nodes:
        return self.nodes[place : self.shape.ends[place]]

    def with_subtree(self, place: int, graft: Nodes, nodes: Nodes | None = None) -> Nodes:
        nodes = nodes or self.nodes
        return (*nodes[:place], *graft, *nodes[self.shape.ends[place] :])

    def moved(self, steps: Array) -> Nodes:
        """The formula with a step added to each free constant."""
        nodes: list[Any] = list(self.nodes)
        for place, step in zip(self.shape.free, steps.tolist()):
            nodes[place] += step
        return tuple(nodes)

    def cost(self, price: float) -> float:
        """What the search minimises: the logarithm of the error, plus a price for each node."""
        return math.log(self.error + EXACT / 100) + price * len(self.nodes) if self.is_safe else math.inf


def unit_rows(rows: Array) -> tuple[Array, Array]:
    """Rows scaled to length 1, and their lengths. A row that is zero or undefined becomes zero."""
    lengths = np.sqrt(np.vecdot(rows, rows))
    if not (usable := (lengths > 1e-150) & (lengths < np.inf)).all():
        rows = np.where(usable[:, None], rows, 0)
        lengths = np.where(usable, lengths, 1)
    return rows * (1 / lengths)[:, None], lengths


def fitted(fit: Fit, steps: int, goal: float = math.inf) -> Fit:
    """Levenberg and Marquardt's method. No step may bring a pole or a domain error into the box.

    It goes on past `steps` while the error keeps falling fast, as it does near an exact formula,
    and gives up early when the error is not on course for `goal`.
    """
    damping = 1e-7
    identity = np.eye(len(fit.shape.free))
    for step in range(8 * steps if fit.shape.free else 0):
        rows, lengths = fit.jacobian
        normal, gradient = rows @ rows.T, rows @ fit.residual
        for _ in range(5):
            trial = Fit(
                fit.moved(np.linalg.solve(normal + damping * identity, gradient) / lengths), fit.sample, fit.shape
            )
            if trial.error < fit.error and trial.is_safe:
                break
            damping = max(damping * 30, 1e-7)
        else:
            break
        gain = trial.error / fit.error
        fit = trial
        damping = max(damping / 10, 1e-13)
        if (
            gain > (0.9995 if step < steps else 0.8)
            or fit.error < EXACT * 1e-6
            or (step and fit.error * gain**10 > goal)
        ):
            break
    return fit


def tidied(fit: Fit) -> Fit:
    # Only in an exact formula do terms cancel, so only there can multiplying out pay.
    forms = [simplified(fit.nodes, fit.sample.box, expand) for expand in {False, fit.error < EXACT}]
    tidy = Fit(min(forms, key=len), fit.sample)
    return tidy if tidy.is_safe and tidy.error <= fit.error * 1.001 + EXACT / 100 else fit
