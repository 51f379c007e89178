"""Cutting away the parts of a formula that do not pay for their nodes."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator

import numpy as np

from ..programs.primitives import DIVIDE, MULTIPLY
from .fitting import EXACT, Fit, fitted, tidied, unit_rows

#: Pruning seldom saves more nodes than this, so a formula that is further from its goal is given up.
LIKELY_SAVING = 12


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


def pruned(fit: Fit, price: float, max_size: int, goal: float, deadline: float) -> Fit:
    """Cut while that lowers the cost or the formula is too large. Gives up once the cost `goal` is out of reach."""
    for _ in range(len(fit.nodes)):
        if len(fit.nodes) == 1 or fit.cost(price) - LIKELY_SAVING * price > goal or time.time() > deadline:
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


def smaller_and_smaller(fit: Fit, deadline: float) -> Iterator[Fit]:
    """A formula, and what is left after each of its least harmful cuts."""
    yield fit
    while len(fit.nodes) > 1 and time.time() < deadline:
        cuts = Cuts(fit)
        options = (cuts.made(number) for number in cuts.harm.argsort()[:5].tolist())
        smaller = next((each for each in options if each.is_safe and len(each.nodes) < len(fit.nodes)), None)
        if smaller is None:
            return
        yield (fit := fitted(smaller, 2))
