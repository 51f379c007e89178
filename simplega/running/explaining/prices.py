"""Which limits bind, and their prices."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from ...core.kernels import Array
from .limits import Limited
from .multipliers import Margins, NoPrices, multipliers
from .probing import Probe
from .slopes import Slopes, slopes_along, span_of

#: A limit binds if moving each real by this share of its span would reach it. The second counts if it explains more.
REACHES = (1e-9, 1e-6)
#: On a coarse grid, the best point may be this many steps from a limit that binds.
GRID_STEPS = 2
#: An answer that misses an equality, within its tolerance, may be this many times as far from the other limits.
LEVERAGE = 30
#: The slopes must balance to this share.
BALANCE = 1e-3
#: An answer is never exactly at the optimum, so a slope's size is the most that it has within this share of a span.
NEIGHBOURHOOD = 1e-2

NOT_UNIQUE = (
    "The slopes do not fix a price that is missing here. Either more limits meet than the answer needs (it is "
    "degenerate), so that easing one is not worth what tightening it costs; or a slope is too steep to measure."
)
HELD = "Prices hold while every variable but the reals stays as it is. A limit on those others alone has none."


class Prices(NamedTuple):
    #: In the user's sign; NaN where there is none.
    prices: Array
    #: How near to each limit counts as on it.
    reach: Array | float
    notes: list[str]

    @classmethod
    def none(cls, limited: Limited, reason: object, reach: Array | float = 0.0) -> Prices:
        return cls(np.full(len(limited.value), np.nan), reach, [f"No prices: {reason}."])


def prices_at(probe: Probe, limited: Limited) -> Prices:
    reals = [each for each in probe.numbers if each.is_fine]
    grid = np.array([1 / each.gene.last for each in reals])
    # Along a limit, the best point of a grid is off by the root of its step.
    tolerance = max(BALANCE, GRID_STEPS * np.sqrt(grid.max()))
    slopes = _slopes(probe)
    steepness = np.abs(np.nan_to_num(slopes.slope[:, 1:]))
    is_movable = steepness.any(axis=0)
    with np.errstate(all="ignore"):
        # To each limit: by moving one real, and by moving all at once.
        distances, gaps = limited.slack / steepness, limited.slack / steepness.sum(axis=0)
    missed = np.max(-gaps, where=is_movable, initial=0)
    outcomes: list[tuple[float, Prices]] = []
    for share in REACHES:
        reach = np.maximum(GRID_STEPS * grid, max(share, LEVERAGE * min(missed, REACHES[-1]))) @ steepness
        at_lower, at_upper = limited.sides(reach)
        is_on = at_lower | at_upper
        binds, prices = is_on & is_movable, np.zeros(len(is_on))
        # The neighbourhood ends at a limit that is said not to bind: if the optimum may lie beyond it, it may bind.
        near = np.min(distances, axis=1, where=~is_on, initial=NEIGHBOURHOOD)
        margins = Margins(tolerance, near, np.max(gaps, where=binds, initial=0))
        binding = Slopes(*(each[:, np.append(True, binds)] for each in slopes))
        try:
            prices[binds], imbalance = multipliers(binding, at_lower[binds], at_upper[binds], margins)
        except NoPrices as reason:
            outcomes.insert(0, (np.inf, Prices.none(limited, reason, reach)))
            continue
        is_constraint = np.arange(len(prices)) < len(probe.here) - 1
        prices[~is_movable & (is_on | (is_constraint & probe.has_other_genes))] = np.nan
        is_open = np.isnan(prices) & (is_movable | (not probe.has_other_genes))
        notes = [NOT_UNIQUE] * bool(is_open.any()) + [HELD] * probe.has_other_genes
        outcomes.append((imbalance, Prices(prices * probe.goal.sign + 0.0, reach, notes)))  # Adding 0 clears a -0.0.
    return min(outcomes, key=lambda outcome: outcome[0])[1]


def _slopes(probe: Probe) -> Slopes:
    """A row for each fine real; a column for the score, and then one for each limited quantity. Each is per span."""
    reals = [each for each in probe.numbers if each.is_fine]
    rows = [slopes_along(each.gene, each.value, probe.here, partial(probe.with_gene, each.place)) for each in reals]
    of_variables = np.eye(len(probe.numbers))[[each.is_fine for each in probe.numbers]]
    exact = Slopes(of_variables, 0 * of_variables, 0 * of_variables)
    slope, disagreement, curvature = np.concatenate([np.stack(rows, axis=1), exact], axis=2)
    spans = np.array([[span_of(each.gene, each.value)] for each in reals], dtype=float)
    return Slopes(slope * spans, disagreement * spans, curvature * spans**2)
