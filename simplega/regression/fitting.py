"""Fitting a formula's constants by least squares, and cutting away the parts that do not pay for their nodes."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..programs.primitives import DIVIDE, MULTIPLY
from .calculus import Interval, Nodes, Shape, output_range
from .simplifying import simplified

#: An unexplained share of variance below this is rounding error: the formula is exact.
EXACT = 1e-22


class Sample:
    """Rows to fit, and the box of all the data, anywhere in which a formula must be defined."""

    def __init__(self, X: Array, y: Array, names: Sequence[str], box: Mapping[str, Interval]) -> None:
        self.X, self.y, self.box = X, y, box
        self.columns = dict(zip(names, np.ascontiguousarray(X.T)))
        self.ones = np.ones(len(y))
        self.spread = float(np.sum((y - y.mean()) ** 2)) or float(y @ y) or 1.0


class Fit:
    """A formula on a sample."""

    def __init__(self, nodes: Nodes, sample: Sample, shape: Shape | None = None) -> None:
        self.nodes = nodes
        self.sample = sample
        self.shape = shape or Shape(nodes)
        self.values = self.shape.values(nodes, sample.columns)
        self.residual = sample.y - self.values[0]
        #: 1 - R-square.
        self.error = float(self.residual @ self.residual) / sample.spread

    @cached_property
    def is_safe(self) -> bool:
        return self.error < math.inf and output_range(self.nodes, self.sample.box) is not None

    @cached_property
    def influences(self) -> list[Any]:
        return self.shape.influences(self.values, self.sample.ones)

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


def _plain_value(fit: Fit, place: int) -> float:
    """The value at which a constant would cost fewer nodes."""
    value = fit.values[place]
    parent = fit.shape.parents[place]
    if place in fit.shape.exponents:
        return round(2 * value) / 2
    return math.copysign(1, value) if fit.nodes[parent] in (MULTIPLY, DIVIDE) else 0.0


class Cuts:
    """Every way to replace a subtree by a constant, or a constant by a plainer one, with its estimated harm.

    To first order, a cut removes influence * value from the output; the remaining constants then make up
    what they can. That is one small least-squares problem for each node, and all are solved at once.
    """

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        free = np.array(fit.shape.free, dtype=int)
        self.places = places = np.array(
            [p for p, node in enumerate(fit.nodes) if p and (not isinstance(node, float) or p in free)]
        )
        self.is_constant = np.isin(places, free)
        self.plain = [
            _plain_value(fit, p) if constant else 0.0 for p, constant in zip(places.tolist(), self.is_constant)
        ]
        ends = np.array(fit.shape.ends)[places]
        rows = fit.jacobian[0]
        lost = np.nan_to_num(
            np.array([fit.influences[p] * (fit.values[p] - plain) for p, plain in zip(places.tolist(), self.plain)])
        )
        stand_in, self.lengths = unit_rows(np.array([fit.influences[p] for p in places.tolist()]))
        overlap = lost @ rows.T
        # A constant cannot help if it is cut too, or if it only scales what is cut.
        only_scales = overlap**2 > (1 - 1e-12) * np.vecdot(lost, lost)[:, None]
        helps = ~((free >= places[:, None]) & (free < ends[:, None])) & (~only_scales | self.is_constant[:, None])
        helps = np.column_stack([helps, ~self.is_constant])
        normal = np.ones((len(places), len(free) + 1, len(free) + 1))
        normal[:, :-1, :-1] = rows @ rows.T
        normal[:, -1, :-1] = normal[:, :-1, -1] = stand_in @ rows.T
        wanted = lost + fit.residual
        gradient = np.column_stack([wanted @ rows.T, np.vecdot(wanted, stand_in)]) * helps
        normal = normal * (helps[:, :, None] & helps[:, None, :]) + 1e-10 * np.eye(len(free) + 1)
        self.steps = np.linalg.solve(normal, gradient[:, :, None])[:, :, 0]
        left = wanted - self.steps[:, :-1] @ rows - self.steps[:, -1:] * stand_in
        errors = np.nan_to_num(np.vecdot(left, left) / fit.sample.spread, nan=np.inf)
        #: The rise in the logarithm of the error, for each node saved.
        self.harm = np.log((errors + EXACT) / (fit.error + EXACT)) / np.where(self.is_constant, 2, ends - places + 1)

    def made(self, number: int) -> Fit:
        """The formula after one of the cuts, simplified but not yet fitted."""
        fit = self.fit
        place = int(self.places[number])
        estimate = self.plain[number] + float(self.steps[number, -1] / self.lengths[number])
        # The estimates may be far off inside a nonlinear function, where the subtree's mean is a safer start.
        mean = self.plain[number] if self.is_constant[number] else float(np.mean(fit.values[place]))
        starts = [
            fit.with_subtree(place, (estimate,), fit.moved(self.steps[number, :-1] / fit.jacobian[1])),
            fit.with_subtree(place, (mean,)),
        ]
        return tidied(min((Fit(nodes, fit.sample) for nodes in starts), key=lambda start: start.cost(0)))


def pruned(fit: Fit, price: float, max_size: int, goal: float = math.inf) -> Fit:
    """Cut while that lowers the cost or the formula is too large. Gives up once `goal`, a cost, is out of reach."""
    for _ in range(len(fit.nodes)):
        if len(fit.nodes) == 1 or fit.cost(price) - 12 * price > goal:
            break
        cuts = Cuts(fit)
        must = len(fit.nodes) > max_size
        for number in cuts.harm.argsort()[: 4 if must else 2].tolist():
            if cuts.harm[number] > price and not must:
                return fit
            smaller = cuts.made(number)
            if smaller.is_safe and len(smaller.nodes) <= len(fit.nodes) and smaller.nodes != fit.nodes:
                smaller = fitted(smaller, 3)
                if must or smaller.cost(price) < fit.cost(price) + price / 2:
                    fit = smaller
                    break
        else:
            break
    return fit
