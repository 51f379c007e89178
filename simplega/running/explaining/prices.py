"""Which limits bind, and their prices."""

from __future__ import annotations

import numpy as np

from ...core.kernels import Array
from .limits import Limited
from .multipliers import multipliers
from .probing import Probe
from .slopes import FINE, Slopes

#: A limit binds if moving each real by this share of its span would reach it.
#: It is no more than a step, so that the probes would cross a kink on that limit.
REACH = FINE
#: On a coarse grid, the best point may be this many steps from a limit that binds.
GRID_STEPS = 2
#: The slopes must balance to this share.
BALANCE = 1e-3

NOT_FIXED = (
    "The slopes do not fix a price that is missing here. Either more limits meet than the answer needs (it is "
    "degenerate), so that easing one is not worth what tightening it costs; or it cannot be measured well enough."
)
HELD = "Prices hold while every variable but the reals stays as it is. A limit on those others alone has none."


def reach_of(probe: Probe) -> float:
    return max(REACH, *(GRID_STEPS / each.gene.last for each in probe.reals))


def prices_at(probe: Probe, limited: Limited, slopes: Slopes) -> tuple[Array, list[str]]:
    """In the user's sign, with NaN where there is none; and notes on them."""
    reach, (at_lower, at_upper) = reach_of(probe), limited.sides()
    # Along a limit, the best point of a grid is off by the root of its step.
    tolerance = max(BALANCE, np.sqrt(GRID_STEPS * reach))
    is_on, is_movable = at_lower | at_upper, limited.reach > 0
    binds, prices = is_on & is_movable, np.zeros(len(is_on))
    gap = reach * np.abs(limited.slack[binds] / limited.reach[binds]).max(initial=0)
    binding = Slopes(*(each[:, np.append(True, binds)] for each in slopes))
    prices[binds] = multipliers(binding, at_lower[binds], at_upper[binds], tolerance, reach, gap)
    prices[~is_movable & (is_on | probe.has_other_genes)] = np.nan
    is_open = np.isnan(prices) & (is_movable | (not probe.has_other_genes))
    notes = [NOT_FIXED] * bool(is_open.any()) + [HELD] * probe.has_other_genes
    return prices * probe.goal.sign + 0.0, notes  # Adding 0 clears a -0.0.
