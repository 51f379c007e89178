"""The operators of the search. They are plain functions of programs, as a user's own would be."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..core.kernels import Array
from ..programs.primitives import ADD, DIVIDE, MULTIPLY, POWER
from ..programs.program import Program
from .calculus import EXP, LN, Nodes, output_range, outputs, substituted
from .fitting import EXACT, Fit, Sample, fitted, tidied, unit_rows
from .pruning import Cuts, pruned
from .terms import Stock, bent, pick, standardised

#: Terms are compared on this many rows, at this many places in a formula, this many at a time.
SCREEN_ROWS, SITES, OFFERED = 500, 6, 200
#: A useless node takes about one row's share off the error by chance. It has to gain this many.
PRICE_IN_ROWS = 3
#: Near enough to 0 to change nothing, but an exponent of exactly 0 would not be fitted.
NEUTRAL = 1e-9


class Moves:
    def __init__(self, sample: Sample, stock: Stock, max_size: int, deadline: float) -> None:
        self.sample, self.stock, self.max_size, self.deadline = sample, stock, max_size, deadline
        #: With more, a formula could pass through every row, and mean nothing.
        self.most_constants = max(len(sample.y) - 2, 1)
        #: In log error, for one node.
        self.price = self.least_price = PRICE_IN_ROWS / len(sample.y)
        self.fits: dict[Nodes, Fit] = {}
        #: For each child not yet fitted, the cost that it has to beat; and the children already tried.
        self.goals: dict[Nodes, float] = {}
        self.tried: set[Nodes] = set()
        self.repaired: dict[Nodes, Program] = {}

    def forget(self) -> None:
        self.tried = set()
        self.repaired = {}

    def fit_of(self, program: Program) -> Fit:
        """Parents are picked many times, so their values and derivatives are kept for a while."""
        fit = self.fits.pop(program.nodes, None) or Fit(program.nodes, self.sample)
        self.fits[program.nodes] = fit
        while len(self.fits) > 50:
            del self.fits[next(iter(self.fits))]
        return fit

    def _child(self, nodes: Nodes, parent: Program) -> Program:
        if len(nodes) > 3 * self.max_size + 50 or not all(
            math.isfinite(node) for node in nodes if isinstance(node, float)
        ):
            return parent
        self.goals[nodes] = self.fit_of(parent).cost(self.price)
        return Program(nodes, parent.names)

    def repair(self, program: Program) -> Program:
        """Fit the constants, simplify and prune. What cannot be made safe and small becomes the mean."""
        if program.nodes not in self.repaired:
            if len(self.repaired) > 5000:
                self.forget()
            self.repaired[program.nodes] = self._repaired(program)
        self.goals.pop(program.nodes, None)
        return self.repaired[program.nodes]

    def log_error(self, program: Program) -> float:
        return math.log(self.fit_of(program).error + EXACT / 100)

    def _repaired(self, program: Program) -> Program:
        goal = self.goals.get(program.nodes, math.inf)
        fit = Fit(program.nodes, self.sample)
        if fit.is_safe:
            fit = fitted(fit, 5, math.exp(min(goal - self.price * (len(fit.nodes) - 16), 700)))
            fit = pruned(tidied(fit), self.price, self.max_size, goal, self.deadline)
        usable = fit.is_safe and len(fit.nodes) <= self.max_size and len(fit.shape.free) <= self.most_constants
        if usable:
            self.fits[fit.nodes] = fit
        return Program(fit.nodes if usable else (self.sample.mean,), program.names)

    def grow(self, program: Program, rng: np.random.Generator) -> Program:
        """Add a term, or multiply by one, where that promises most."""
        return self._child(self._grown(self.fit_of(program), rng), program)

    def cross(self, mother: Program, father: Program, rng: np.random.Generator) -> tuple[Program, Program]:
        """Grow each parent with the other's subtrees on offer."""
        pairs = ((mother, father), (father, mother))
        first, second = (
            self._child(self._grown(self.fit_of(one), rng, self.fit_of(other)), one) for one, other in pairs
        )
        return first, second

    def regrow(self, program: Program, rng: np.random.Generator) -> Program:
        """Cut a part out, preferring those that matter little, and then grow."""
        fit = self.fit_of(program)
        if len(fit.nodes) > 1:
            cuts = Cuts(fit)
            smaller = cuts.made(int(cuts.harm.argsort()[int(rng.random() ** 1.5 * len(cuts.harm))]))
            fit = fitted(smaller, 2) if smaller.is_safe else fit
        return self._child(self._grown(fit, rng), program)

    def bend(self, program: Program, rng: np.random.Generator) -> Program:
        """Put a subtree through another function, scaled to resemble what it replaces."""
        fit = self.fit_of(program)
        places = [place for place, value in enumerate(fit.values) if np.ndim(value)]
        if not places:
            return program
        place = pick(places, rng)
        inner = place + 1 if getattr(fit.nodes[place], "arity", 0) == 1 and rng.random() < 0.7 else place
        best = fit.subtree(place)
        least = math.inf
        for _ in range(3):
            term = bent(fit.subtree(inner), fit.values[inner], rng)
            values = outputs(term, self.sample.columns)
            basis, lengths = unit_rows(np.array([values * fit.influences[place], fit.influences[place]]))
            wanted = fit.values[place] * fit.influences[place] + fit.residual
            weights = np.linalg.solve(basis @ basis.T + 1e-12 * np.eye(2), basis @ wanted)
            if (error := np.sum((wanted - weights @ basis) ** 2)) < least:
                scale, shift = (weights / lengths).tolist()
                best = (ADD, MULTIPLY, scale, *term, shift)
                least = error
        return self._child(fit.with_subtree(place, best), program)

    def loosen(self, program: Program, rng: np.random.Generator) -> Program:
        """Let exponents be fitted: those of all positive variables, or a new one on a positive subtree."""
        fit = self.fit_of(program)
        places = [
            p
            for p, value in enumerate(fit.values)
            if np.ndim(value) and (output_range(fit.subtree(p), self.sample.box) or (0,))[0] > 0
        ]
        if not places or rng.random() < 0.4:
            return self._child(self._loosened(fit.nodes), program)
        place = pick(places, rng)
        return self._child(fit.with_subtree(place, (POWER, *fit.subtree(place), 1 + NEUTRAL)), program)

    def _loosened(self, nodes: Nodes) -> Nodes:
        return substituted(nodes, {name: (POWER, name, 1 + NEUTRAL) for name in self.sample.positive})

    def _grown(self, fit: Fit, rng: np.random.Generator, donor: Fit | None = None) -> Nodes:
        terms, values, sizes = self._offer(donor or fit, rng)
        sites = _sites(fit, rng)
        if not terms or not sites:
            return fit.nodes
        directions = [fit.influences[place] * (fit.values[place] if multiplies else 1.0) for place, multiplies in sites]
        gains = -np.log1p(-_explained_shares(fit, np.array(directions), values))
        worth = gains / (sizes + 4) ** rng.uniform(0.3, 1.2)
        for choice in np.argsort(-worth, axis=None)[:20].tolist():
            (place, multiplies), term = sites[choice // len(terms)], terms[choice % len(terms)]
            graft = self._graft(fit.subtree(place), term, multiplies, rng)
            if (child := fit.with_subtree(place, graft)) not in self.tried:
                break
        self.tried.add(child)
        return child

    def _offer(self, donor: Fit, rng: np.random.Generator) -> tuple[list[Nodes], Array, Array]:
        """Some of the stock, and the donor's small subtrees."""
        stock = self.stock
        drawn = (rng.random(OFFERED if stock.terms else 0) * len(stock.terms)).astype(int)
        chosen = np.concatenate([rng.permutation(stock.always)[:OFFERED], drawn])
        places = [
            place
            for place, _, _ in donor.shape.calls
            if np.ndim(donor.values[place]) and donor.shape.ends[place] - place <= 16
        ]
        own = np.array([donor.values[place][:SCREEN_ROWS] for place in places]).reshape(
            len(places), stock.values.shape[1]
        )
        terms = [stock.terms[number] for number in chosen.tolist()] + [donor.subtree(place) for place in places]
        return (
            terms,
            np.concatenate([stock.values[chosen], standardised(own)]),
            np.array([len(term) for term in terms]),
        )

    def _graft(self, old: Nodes, term: Nodes, multiplies: bool, rng: np.random.Generator) -> Nodes:
        """The new part starts with no effect, so fitting can only improve on the parent.

        All the ways of multiplying agree to first order; only fitting can tell them apart.
        """
        if term[0] is LN and multiplies and rng.random() < 0.7:
            return (MULTIPLY, *old, POWER, *term[1:], NEUTRAL)
        if rng.random() < 0.3:
            term = self._loosened(term)
        weighted: Nodes = (MULTIPLY, 0.0, *term)
        if not multiplies:
            return (ADD, *old, ADD, *weighted, 0.0)
        factor: Any = (ADD, *weighted, 1.0)
        forms = (
            [(MULTIPLY, *old, *factor)] * 4
            + [(DIVIDE, *old, *factor)] * 2
            + [(MULTIPLY, *old, MULTIPLY, 1.0, EXP, *weighted)]
        )
        return pick([*forms, (MULTIPLY, *old, POWER, *factor, pick((0.5, -0.5, -0.5, 2.0, -2.0), rng))], rng)


def _sites(fit: Fit, rng: np.random.Generator) -> list[tuple[int, bool]]:
    """Some places, each with whether to multiply there or to add. Many are equivalent, and count once."""
    sites = []
    for place, parent in enumerate(fit.shape.parents):
        above = getattr(fit.nodes[parent], "name", "") if place else ""
        if place not in fit.shape.exponents:
            if above not in ("+", "-", "neg"):
                sites.append((place, False))
            if above not in ("*", "/", "**", "neg", "sqrt") and np.ndim(fit.values[place]):
                sites.append((place, True))
    return [sites[number] for number in rng.permutation(len(sites))[:SITES]]


def _explained_shares(fit: Fit, directions: Array, terms: Array) -> Array:
    """For each direction d and term t, the share of the residual that d * t explains, to first order.

    Only what the formula's own constants and d itself cannot already produce counts.
    """
    rows = terms.shape[1]
    own = fit.jacobian[0][:, :rows]
    strengths, mixes = np.linalg.eigh(own @ own.T)
    basis = (mixes[:, strengths > 1e-12] / np.sqrt(strengths[strengths > 1e-12])).T @ own
    directions = unit_rows(directions[:, :rows])[0]
    extra = directions - directions @ basis.T @ basis
    extra = unit_rows(extra * (np.vecdot(extra, extra) > 1e-8)[:, None])[0]
    residual = unit_rows((fit.residual[:rows] - basis.T @ (basis @ fit.residual[:rows]))[None])[0]
    residuals = residual - extra * (extra @ residual.T)
    single = directions.astype(np.float32)
    probes = np.empty((len(directions), len(basis) + 2, rows), dtype=np.float32)
    probes[:, :-2], probes[:, -2], probes[:, -1] = basis, extra, residuals
    probes *= single[:, None, :]
    overlaps = (probes.reshape(-1, rows) @ terms.T).reshape(len(directions), -1, len(terms)) ** 2
    lengths = (single * single) @ (terms * terms).T
    novel = np.maximum(lengths - overlaps[:, :-1].sum(axis=1), 1e-5 * lengths + 1e-30)
    return np.minimum(np.nan_to_num(overlaps[:, -1] / novel), 0.999)
