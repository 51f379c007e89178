"""From a result and its functions to an `Explanation`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...strategies.objectives import Objectives, Weighted
from ..constraints import Constraint, as_constraints
from ..options import Objective
from ..result import Result
from ..saving.same_problem import ROUNDING
from ..tightness import tightest_first
from .explanation import Explanation
from .limits import Limited
from .multipliers import NoPrices
from .prices import prices_at, reach_of
from .probing import Probe
from .slopes import slopes_at


def explain(
    objective: Objective,
    result: Result,
    constraints: Constraint | Sequence[Constraint] | None = None,
    *,
    vectorized: bool | None = None,
) -> Explanation:
    """Which constraints and bounds bind at the answer, the slack of the others, and the price of each limit.

    >>> import simplega as sg
    >>> area, fence = lambda x: x[0] * x[1], sg.Constraint(lambda x: 2 * sum(x), upper=30, name="fence")
    >>> result = sg.maximize(area, [sg.Real(0, 20)] * 2, constraints=fence, seed=1)
    >>> round(sg.explain(area, result, constraints=fence).prices["fence"], 3)
    3.75

    Give the functions that the run had. They are called as it called them, unless `vectorized` says otherwise:
    eight times for each real variable, and more where they are undefined.
    """
    if not isinstance(result, Result):
        raise TypeError("explain takes the objective, then the result: explain(objective, result, constraints=...).")
    if not result.top:
        raise ValueError("This result has no solution to explain.")
    constraints = as_constraints(constraints)
    probe = Probe(objective, result, constraints, result.vectorized if vectorized is None else vectorized)
    names = probe.judge.limits.names
    if {*names} != {*result.constraints}:
        raise ValueError(
            f"The run's constraints were {[*result.constraints]!s:.200}, and explain was given {[*names]!s:.200}. "
            "Pass the run's own: explain(objective, result, constraints=...)."
        )
    limited = Limited.of(probe, result)
    try:
        _refuse_without_slopes(probe, result)
        slopes = slopes_at(probe)
        reach = reach_of(probe) * np.nansum(np.abs(slopes.slope), axis=0)
        # A call by itself may round otherwise than one in a batch.
        then = np.array([probe.answer.score, *limited.value[: len(names)]], dtype=float)
        if not np.isclose(probe.here, then, ROUNDING, reach[: len(then)]).all():
            raise NoPrices("the functions do not give the run's values. They are noisy, or not the run's own")
        limited = limited._replace(reach=reach[1:])
        prices, notes = prices_at(probe, limited, slopes)
        if isinstance(objective, Objectives):
            notes += [f"Prices are of the {'weighted sum' if isinstance(objective, Weighted) else 'first objective'}."]
    except NoPrices as reason:
        prices, notes = np.full(len(limited.value), np.nan), [f"No prices: {reason}."]
    limits = limited.with_prices(prices)
    by_name = dict(zip(names, limits))
    tightest = {name: by_name[name] for name in tightest_first(result.constraints, result.violations, result.rulers)}
    bounds = {number.name: limit for number, limit in zip(probe.numbers, limits[len(names) :])}
    return Explanation(tightest, bounds, notes, probe.calls)


def _refuse_without_slopes(probe: Probe, result: Result) -> None:
    if not probe.reals:
        raise NoPrices("they need slopes, and so a Real on a fine grid. Whole numbers, steps and choices have none")
    then = np.array([result.constraints[name] for name in probe.judge.limits.names], dtype=float)
    if not result.feasible or probe.judge.violations(then).any():
        raise NoPrices("the answer is not feasible")
    if result.noisy:
        raise NoPrices("noise would drown the slopes")
